#!/usr/bin/env python3
"""Writes the rules suite: tests/scripts/write_rules.py replays/rules

The replies are worked out here, by counting runs of equal tiles, and never by the engine.
A board is a list of 16 tiles, row by row. Each case names the rule that it tests, from the list in
lib/judge/rules.c.
"""

import sys
from itertools import count, groupby, pairwise, product
from pathlib import Path

NAMES = {"L": "left", "R": "right", "U": "up", "D": "down"}
ROWS = [range(4 * row, 4 * row + 4) for row in range(4)]
COLUMNS = [range(column, 16, 4) for column in range(4)]
LANES = {"L": ROWS, "R": [r[::-1] for r in ROWS], "U": COLUMNS, "D": [c[::-1] for c in COLUMNS]}
NEIGHBOURS = [pair for lane in ROWS + COLUMNS for pair in pairwise(lane)]

# ---- The rules ----


def runs(line):
    return [(tile, len(list(run))) for tile, run in groupby(filter(None, line))]


def slid(line):
    tiles = [t for tile, n in runs(line) for t in [2 * tile] * (n // 2) + [tile] * (n % 2)]
    return (*tiles, 0, 0, 0, 0)[:4]


def pushed(board, direction):
    after, gain = list(board), 0
    for lane in LANES[direction]:
        line = [board[cell] for cell in lane]
        gain += sum(2 * tile * (n // 2) for tile, n in runs(line))
        for cell, tile in zip(lane, slid(line), strict=True):
            after[cell] = tile
    return after, gain


def is_over(board):
    return all(board) and all(board[a] != board[b] for a, b in NEIGHBOURS)


# ---- Writing a case ----


def written(board):
    return "/".join(",".join(str(board[cell]) for cell in row) for row in ROWS)


def parsed(rows):
    tiles = [int(tile) for tile in rows.replace("/", ",").split(",")]
    return tiles + [0] * (16 - len(tiles))


def laid(direction, lane, line):
    tiles = dict(zip(LANES[direction][lane % 4], line, strict=True))
    return [tiles.get(cell, 0) for cell in range(16)]


def reply(board, score, moved=""):
    # From 2048 on, an engine may call a game that is not over either won or playing.
    state = " state=over" if is_over(board) else " state=playing" if max(board) < 2048 else ""
    return f"ok board={written(board)} score={score}{moved}{state} ..."


def case(rule, comment, board, moves, tile=None):
    """Plays the moves. Spawns vary with the position, unless `tile` is given."""
    score = 0
    lines = [f"# rule={rule}", f"# {comment}", f"> new board={written(board)}", reply(board, 0)]
    for number, direction in enumerate(moves):
        after, gain = pushed(board, direction)
        moved, spawn = after != board, ""
        if moved:
            turn = sum((cell + 1) * t.bit_length() for cell, t in enumerate(board)) + 2 * number + 3
            empty = [cell for cell in range(16) if not after[cell]]
            cell = empty[turn % len(empty)]
            after[cell] = tile or (4 if turn % 7 == 0 else 2)
            spawn = f"@{cell // 4},{cell % 4}:{after[cell]}"
        board, score = after, score + gain
        lines += [f"> move {direction}{spawn}", reply(board, score, f" moved={int(moved)}")]
        if moved and is_over(board):
            break
    return "\n".join(lines)


# ---- The cases ----


def patterns():
    """One line for each way that its tiles, before and after, can be empty, equal or unequal."""
    found = {}
    for line in sorted(product((0, 2, 4, 8, 16), repeat=4), key=sum)[1:]:
        tiles = (0, *line, *slid(line))
        found.setdefault(tuple(map(tiles.index, tiles)), line)
    return sorted(found.values())


def rule_of(line):
    lengths = [n for _, n in runs(line)]
    tiles, after = [tile for tile in line if tile], [tile for tile in slid(line) if tile]
    if slid(line) == line:
        return "null-move", "Tiles at the edge with no equal neighbour stay, and nothing spawns"
    if lengths in ([4], [2, 2]):
        return "two-pairs", "Both pairs of a line merge, each once"
    if 3 in lengths:
        return "three-equal", "Of three equal tiles, the two nearest the edge merge"
    if any(a == b for a, b in pairwise(after)):
        return "merge-once", "A merged tile does not merge again in the same move"
    if any(a == b != 0 for a, b in pairwise(line)):
        return "neighbours", "Equal neighbours merge"
    if 2 in lengths:
        return "across-a-gap", "Equal tiles merge across a gap"
    if len(set(tiles)) < len(tiles):
        return "not-through", "Equal tiles do not merge through another tile"
    return "to-the-edge", "Tiles slide all the way to the edge, in order"


def line_cases(direction):
    for lane in range(4):
        board = laid(direction, lane, (0, 0, 0, 2))
        yield case("to-the-edge", "A lone tile slides in each of the four lines.", board, direction)
    for lane, line in enumerate(patterns()):
        before, after = (" ".join(str(t or ".") for t in tiles) for tiles in (line, slid(line)))
        rule, comment = rule_of(line)
        comment = f"{comment}: from the edge, {before} gives {after}"
        yield case(rule, comment, laid(direction, lane, line), direction)


def merges(exponents):
    for exponent in exponents:
        tile, direction = 2**exponent, "LRUD"[exponent % 4]
        comment = f"A merge scores its new tile: {tile} and {tile} score {2 * tile}."
        yield case("score", comment, laid(direction, exponent // 4, (0, tile, 0, tile)), direction)


# In each file, the cases that go past 2048 come last. A game that ends there may crash on them,
# which leaves the rest of the file unchecked.


def scoring():
    yield from merges(range(1, 11))
    comment = "A slide scores nothing, and nor does a spawned 4."
    yield case("score", comment, parsed("0,0,8,2"), "L", tile=4)
    comment = "Two merges in a line both score, here past 255."
    yield case("score", comment, parsed("128,128,64,64"), "L")
    for direction in NAMES:
        board = parsed("2,2,8,8/2,2,8,8/32,32,128,128/32,32,128,128")
        yield case("score", "The merges of all four lines add up.", board, direction)
    yield case("score", "The score adds up over moves.", parsed("2,2,4,8/16,0,0,0"), "LLLU")
    yield from merges(range(11, 15))
    yield case("score", "A score can pass 65535.", [8192] * 16, "L")


def null_moves():
    for direction, back in zip("LRUD", "RLDU", strict=True):
        comment = "A move that changes nothing spawns and scores nothing, however often it is made."
        board = laid(direction, 1, (2, 4, 0, 0))
        yield case("null-move", comment, board, direction * 2 + back + direction)
        for lane in range(4):
            board = [0] * 16
            for i, cells in enumerate(LANES[direction]):
                board[cells[i == lane]] = 2 ** (i + 1)
            yield case("moved", "A move counts if any one line changes.", board, direction)
    comment = "Empty cells behind the tiles do not make a move."
    yield case("null-move", comment, parsed("8,2,0,0/8,0,0,0"), "LU")
    stuck = parsed("2,4,8,16/4,8,16,32/8,16,32,64")
    yield case("null-move", "Full lines with no pair do not move.", stuck, "LRUD")


def endings():
    full = parsed("2,4,8,16/32,64,128,256/4,8,16,2/64,128,256,32")
    yield case("over", "A full board with no pair is over, and no move changes it.", full, "LRUD")
    for comment, rows in [
        ("Equal tiles on a diagonal are no pair.", "2,4,2,4/4,2,4,2/2,4,2,4/4,2,4,2"),
        ("A row's end and the next row's start are no pair.", "2,4,8,16/16,8,4,2/" * 2),
        ("The two ends of a line are no pair.", "2,4,8,2/4,8,16,4/8,16,32,8/2,4,8,2"),
    ]:
        yield case("over", comment, parsed(rows.rstrip("/")), "LU")
    for a, b in NEIGHBOURS:
        board = [512 if cell in (a, b) else tile for cell, tile in enumerate(full)]
        comment = "A full board with one pair is not over, and moves only along that pair."
        yield case("over", comment, board, "UL" if b == a + 1 else "LU")
    for hole in range(16):
        board = [0 if cell == hole else tile for cell, tile in enumerate(full)]
        yield case("over", "A board with one empty cell is not over.", board, "")
    for tile in (2, 4):
        comment = "The end is judged after the spawn, which is on the last board."
        yield case("over", comment, parsed("0,2,4,8/8,2,4,8/2,4,8,16/16,8,4,2"), "L", tile)
        comment = "The last spawn ends the game unless it makes a pair."
        yield case("over", comment, parsed("0,8,16,4/16,32,8,64/2,4,2,4/4,2,4,2"), "L", tile)
    whole_game = ("LDRDLDLU"[turn % 8] for turn in count())
    comment = "A whole game keeps to every rule, up to its end."
    yield case("over", comment, parsed("2,0,0,2"), whole_game)
    yield case("won", "Play goes on after a 2048.", parsed("1024,1024"), "LDRU")
    board = parsed("2048,4,2,4/4,2,4,2/2,4,2,4/4,2,4,2")
    yield case("over", "A game with a 2048 ends like any other.", board, "LU")


def large_tiles():
    yield from merges((15, 16))
    for direction in NAMES:
        board = laid(direction, 2, (32768, 32768, 65536, 65536))
        yield case("no-ceiling", "Tiles have no ceiling.", board, direction)
        board = laid(direction, 1, (0, 131072, 65536, 2))
        yield case(
            "no-ceiling", "Large tiles that differ slide and do not merge.", board, direction
        )
    board = parsed("65536,131072,2,4/2,32768,4,2/4,2,8,4/2,4,2,8")
    yield case("over", "Large tiles that differ are no pair.", board, "LU")


def main(folder):
    files = {
        "scoring": ("The score is the sum of all merged tiles.", scoring()),
        "null-moves": ("Which moves count.", null_moves()),
        "endings": ("When a game is over.", endings()),
        "large-tiles": ("Tiles past 32768, which four bits a cell cannot hold.", large_tiles()),
    }
    for direction, name in NAMES.items():
        files[name] = (f"Every pattern of a line, moved {name}.", line_cases(direction))
    for name, (title, cases) in files.items():
        header = f"# {title}\n# Written by tests/scripts/write_rules.py."
        (Path(folder) / f"{name}.replay").write_text("\n\n".join([header, *cases]) + "\n")


if __name__ == "__main__":
    main(sys.argv[1])

#!/usr/bin/env python3
"""Prints the `new` command that replays a game saved by the 2048verse site.

    { import_verse.py game.vrs; echo review; } | 2048-engine

The site has two formats. In both, a header gives the board's size, the first two records are the
opening tiles, and each later record is a move with the spawn that followed it. The game is played
on the engine before it is printed, so that a damaged record is found.
"""

from __future__ import annotations

import argparse
import re
import string
import sys
from pathlib import Path
from typing import NamedTuple

# In a checkout, the package need not be installed.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent.parent / "clients/python"))
from engine2048 import Engine, EngineError, EngineLost

# Each character of a record stands for seven bits: its place in the format's alphabet.
ALPHABET = string.digits + string.ascii_letters + bytes(range(0xC0, 0x100)).decode("latin-1") + "¤¾"
OLD_ALPHABET = bytes([*range(32, 127), *range(128, 161)]).decode("cp850")


class Record(NamedTuple):
    move: str
    row: int
    column: int
    tile: int
    is_space: bool = False


def decode(data: bytes) -> str:
    """Decodes a game, which is Latin-1 if the site saved it, and usually UTF-8 if it was pasted.

    Both are tried, and the text with fewer characters outside the alphabets wins. That way a
    damaged byte spoils only its own record, and the error names the right one.
    """
    known = set(ALPHABET + OLD_ALPHABET)
    readings = data.decode("utf-8-sig", "replace"), data.decode("cp1252", "replace")
    return min(readings, key=lambda text: sum(character not in known for character in text))


def split(body: str, alphabet: str, width: int) -> list[int]:
    """The bits of each record of `width` characters."""
    records = []
    for number, start in enumerate(range(0, len(body), width), 1):
        bits = 0
        for character in body[start : start + width]:
            if character not in alphabet:
                raise ValueError(f"record {number} is damaged: it holds {character!r}")
            bits = bits << 7 | alphabet.index(character)
        if start + width > len(body):
            raise ValueError(f"record {number} is cut short")
        records.append(bits)
    return records


def parse(text: str) -> tuple[int, int, list[Record]]:
    """The board's rows and columns, and the records."""
    text = re.sub("[\r\n]", "", text).lstrip()
    if not text:
        raise ValueError("it is empty")
    if header := re.match("([2-8])x([2-8])-[^_]*_", text):
        records = [
            Record("UDLR"[bits & 3], bits >> 7 & 7, bits >> 4 & 7, 2 << (bits >> 2 & 3))
            for bits in split(text[header.end() :].rstrip(), ALPHABET, 3)
        ]
        return int(header[1]), int(header[2]), records

    if size := re.search("2x4|3x3|3x4", text[:10]):
        rows, columns, body = int(size[0][0]), int(size[0][2]), text[10:]
    elif text.startswith("replay_"):
        rows, columns, body = 4, 4, text[7:]
    else:
        raise ValueError(
            f"it starts with {text[:10]!r}, but a 2048verse game is UTF-8 or Latin-1 text"
            " with a header such as '4x4-1_' or 'replay_'"
        )
    records = [
        Record("URDL"[bits >> 5], bits & 3, bits >> 2 & 3, 2 << (bits >> 4 & 1), bits == 0)
        for bits in split(body, OLD_ALPHABET, 1)
    ]
    return rows, columns, records


def opening(rows: int, columns: int, records: list[Record]) -> str:
    """The board of the first two records, in the engine's notation."""
    if len(records) < 2:
        raise ValueError(f"record {len(records) + 1} is missing: a game opens with two tiles")
    board = [[0] * columns for _ in range(rows)]
    for number, (_, row, column, tile, _) in enumerate(records[:2], 1):
        if tile > 4 or row >= rows or column >= columns or board[row][column]:
            raise ValueError(f"record {number} is damaged: no {tile} can be put at {row},{column}")
        board[row][column] = tile
    return "/".join(",".join(map(str, line)) for line in board)


def new_command(rows: int, columns: int, records: list[Record]) -> str:
    start = f"new board={opening(rows, columns, records)}"
    moves = [f"{move}@{row},{column}:{tile}" for move, row, column, tile, _ in records[2:]]
    with Engine() as engine:
        engine.ask(start)
        for played, move in enumerate(moves):
            try:
                engine.move(move)
            except EngineLost:
                raise
            except EngineError as error:
                # In the old format a space is a record. But if only spaces are left, an editor may
                # have added them, so the game ends here.
                if all(record.is_space for record in records[played + 2 :]):
                    moves = moves[:played]
                    break
                cause = re.sub(r"^line \d+: (move 1 of the list, (\S+),)?", r"\2", error.message)
                raise ValueError(f"record {played + 3} is damaged: {cause}") from None
    return f"{start} play={','.join(moves) or '-'}"


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints the `new` command for a 2048verse game.")
    parser.add_argument("file", metavar="FILE", help="the saved game, or - for standard input")
    file = parser.parse_args().file
    try:
        data = sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()
        command = new_command(*parse(decode(data)))
    except ValueError as error:
        parser.exit(2, f"{parser.prog}: {file!r}: {error}\n")
    except (EngineError, OSError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    print(command)


if __name__ == "__main__":
    main()

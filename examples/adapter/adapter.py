#!/usr/bin/env python3
"""Lets the rules suite and the audit drive game.py. Copy this, and call your own game instead:

    ./engine verify --engine 'python3 examples/adapter/adapter.py' replays/rules
    ./engine audit 'python3 examples/adapter/adapter.py'

The suite and the audit send these lines, and expect one line in reply to each:

    new board=2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,0    suite: start from these rows, with a score of 0
    move L@3,2:4    suite: move left, then put a 4 at row 3, column 2, from 0 at the top left
    new 42          audit: start a game as usual; the seed may be ignored
    move U          both: move up, and spawn as usual if that changed the board
"""

import random
import re
import sys

from game import Game, new_game

DIRECTIONS = {"L": "left", "R": "right", "U": "up", "D": "down"}


def describe(game: Game, moved: bool) -> str:
    board = "/".join(",".join(str(tile) for tile in row) for row in game.grid)
    state = "over" if game.is_over() else "won" if game.is_won() else "playing"
    return f"ok board={board} score={game.score} moved={int(moved)} state={state}"


def main() -> None:
    game = None
    for line in sys.stdin:
        if new := re.fullmatch(r"new board=([\d,/]+)", line.strip()):
            game = Game([[int(tile) for tile in row.split(",")] for row in new[1].split("/")])
            reply = describe(game, moved=False)
        elif new := re.fullmatch(r"new (\d+)", line.strip()):
            random.seed(int(new[1]))  # so that what the audit finds can be repeated
            game = new_game()
            reply = describe(game, moved=False)
        elif game and (move := re.fullmatch(r"move ([LRUD])(@(\d),(\d):(\d))?", line.strip())):
            spawn = ((int(move[3]), int(move[4])), int(move[5])) if move[2] else None
            reply = describe(game, game.play(DIRECTIONS[move[1]], spawn))
        else:
            reply = "err unknown-command the adapter takes 'new', then 'move'"
        print(reply, flush=True)  # without the flush, the reply would wait in a buffer


if __name__ == "__main__":
    main()

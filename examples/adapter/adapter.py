#!/usr/bin/env python3
"""Lets the rules suite drive game.py. Copy this, and call your own game instead:

    ./engine verify --engine 'python3 examples/adapter/adapter.py' replays/rules

The suite sends three kinds of line, and wants one line back for each:

    new board=2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,0    start from these rows, with a score of 0
    move L@3,2:4    move left, then put a 4 at row 3, column 2, counted from 0 at the top left
    move U          a move that should change nothing
"""

import re
import sys

from game import Game

DIRECTIONS = {"L": "left", "R": "right", "U": "up", "D": "down"}


def describe(game: Game, moved: bool) -> str:
    board = "/".join(",".join(str(tile) for tile in row) for row in game.grid)
    state = "over" if game.is_over() else "playing"
    return f"ok board={board} score={game.score} moved={int(moved)} state={state}"


def main() -> None:
    game = None
    for line in sys.stdin:
        if new := re.fullmatch(r"new board=([\d,/]+)", line.strip()):
            game = Game([[int(tile) for tile in row.split(",")] for row in new[1].split("/")])
            reply = describe(game, moved=False)
        elif game and (move := re.fullmatch(r"move ([LRUD])(@(\d),(\d):(\d))?", line.strip())):
            spawn = ((int(move[3]), int(move[4])), int(move[5])) if move[2] else None
            reply = describe(game, game.play(DIRECTIONS[move[1]], spawn))
        else:
            reply = "err unknown-command the adapter takes 'new board=ROWS', then 'move'"
        print(reply, flush=True)  # without the flush, the reply would wait in a buffer


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""A bot for `engine match` that plays by expectimax search.

    ./engine match 'examples/bots/expectimax.py 2'      # looks two spawns ahead

The bot has an engine of its own, which makes all the moves of one level of the tree in one call.
An afterstate is the board after a move and before its spawn. The bot plays on any size of board,
and needs NumPy. To make it yours, change `evaluate`.
"""

import argparse
import json
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# In a checkout, the package need not be installed.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent.parent / "clients/python"))
from engine2048 import VectorEnv
from engine2048.vector import Boards

Values = NDArray[np.float64]
LOST = -1e6


def evaluate(boards: Boards) -> Values:
    """Scores boards. It prefers neighbours of like size, which draws large tiles to the edges."""
    # With the boards along the last axis, each NumPy operation runs over long, unbroken rows.
    height = boards.transpose(1, 2, 0).astype(np.int16, order="C")
    height *= height
    down, across = abs(height[1:] - height[:-1]), abs(height[:, 1:] - height[:, :-1])
    roughness = down.sum((0, 1), np.int32) + across.sum((0, 1), np.int32)
    return np.asarray(-roughness, np.float64)


def move_values(env: VectorEnv, boards: Boards, depth: int) -> Values:
    """The value of each of the four moves on each board, looking `depth` spawns ahead."""
    after, _, legal = env.afterstates(boards)
    after = after.reshape(-1, *boards.shape[1:])
    if depth == 0:
        return np.where(legal, evaluate(after).reshape(-1, 4), -np.inf)
    values = np.full(legal.shape, -np.inf)
    values[legal] = spawn_values(env, after[legal.ravel()], depth)
    return values


def spawn_values(env: VectorEnv, after: Boards, depth: int) -> Values:
    """For each afterstate, the value of the best next move, averaged over all its spawns."""
    parent, row, column = np.nonzero(after == 0)
    children = np.stack([after.take(parent, axis=0)] * 2)
    children[:, np.arange(len(parent)), row, column] = [[1], [2]]  # a 2, and a 4
    replies = move_values(env, children.reshape(-1, *after.shape[1:]), depth - 1)
    with_two, with_four = replies.T.copy().max(axis=0, initial=LOST).reshape(2, -1)
    expected = with_two + (with_four - with_two) * env.four / 100
    return np.bincount(parent, expected) / np.bincount(parent)


def read_board(line: str) -> Boards:
    """The exponents of the board in a line from `match`, as text or as JSON."""
    if line.startswith("{"):
        tiles = json.loads(line)["board"]
    else:
        tiles = [row.split(",") for row in line.split()[0].removeprefix("board=").split("/")]
    return np.array([[(int(tile) >> 1).bit_length() for tile in row] for row in tiles], np.uint8)


def main() -> None:
    parser = argparse.ArgumentParser(description="An expectimax bot for `engine match`.")
    parser.add_argument("depth", type=int, nargs="?", default=2, choices=range(4), help="default 2")
    parser.add_argument("--four", type=int, default=10, help="as for the match (10)")
    arguments = parser.parse_args()
    with VectorEnv(four=arguments.four) as env:
        for line in sys.stdin:
            if "over" not in line:
                values = move_values(env, read_board(line)[None], arguments.depth)
                print("LRUD"[values.argmax()], flush=True)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Learns 2048 from nothing, by temporal-difference learning with an n-tuple network.

An afterstate is the board after a move and before its spawn. Its value, the score still to come,
is a sum of weights: one for each tuple of cells, chosen by the tiles in those cells. The learner
plays the move with the best reward plus value, and then moves the value of the afterstate before
it toward that sum. The method is Szubert and Jaśkowski's (2014). Needs NumPy.
"""

import argparse
import contextlib
import sys
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# In a checkout, the package need not be installed.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "clients/python"))
from engine2048 import EngineError, VectorEnv
from engine2048.vector import Boards

# Cells are numbered from 0, row by row. Each shape is a row and one more cell, or most of a 2x3.
SHAPES = [[0, 1, 2, 3, 4], [4, 5, 6, 7, 8], [0, 1, 2, 4, 5], [4, 5, 6, 8, 9]]
GAMES_AT_ONCE = 512
FIRST_RATE, LAST_RATE = 0.5, 0.05

# The eight turns and reflections of a shape share one table of weights.
GRID = np.arange(16).reshape(4, 4)
SYMMETRIES = [np.rot90(grid, turns).ravel() for grid in (GRID, GRID.T) for turns in range(4)]
TUPLES = np.array([symmetry[shape] for shape in SHAPES for symmetry in SYMMETRIES])
TABLE_SIZE = 16 ** len(SHAPES[0])
TABLE_STARTS = np.repeat(np.arange(len(SHAPES)) * TABLE_SIZE, len(SYMMETRIES))


def features(boards: Boards) -> NDArray[np.intp]:
    """Which weight each tuple selects on each board, in the shape (tuples, boards)."""
    cells = np.minimum(boards.reshape(-1, 16), 15).T.astype(np.int32, order="C")
    index = cells[TUPLES[:, 0]]
    for cell in TUPLES.T[1:]:
        index *= 16
        index += cells[cell]
    return np.asarray(index + TABLE_STARTS[:, None])


def learn(env: VectorEnv, weights: NDArray[np.float32], games: int, every: int) -> None:
    """Trains the weights for `games` games, and prints a line after each `every` games."""
    lanes = np.arange(env.num_envs)
    previous = np.zeros((len(TUPLES), env.num_envs), np.intp)  # each game's last afterstate
    has_moved = np.zeros(env.num_envs, np.bool_)
    scores = np.zeros(env.num_envs)
    results: list[tuple[float, bool]] = []
    shown, start = 0, time.monotonic()

    while shown < games:
        after, rewards, legal = env.afterstates()
        selected = features(after)
        values = rewards + weights.take(selected).sum(axis=0).reshape(-1, 4)
        actions = np.where(legal, values, -np.inf).argmax(axis=1)
        playing = legal[lanes, actions]

        # Move the value of each game's previous afterstate toward its target, which is 0 if the
        # game is over. When several games update the same weight, the assignment keeps only one of
        # the updates. That stops a common weight from taking hundreds of steps at once.
        targets = np.where(playing, values[lanes, actions], 0)[has_moved]
        learnt = previous[:, has_moved]
        old = weights.take(learnt)
        rate = FIRST_RATE + (LAST_RATE - FIRST_RATE) * len(results) / games
        errors = (targets - old.sum(axis=0)).astype(np.float32)
        weights[learnt] = old + rate / len(TUPLES) * errors
        previous, has_moved = selected.take(4 * lanes + actions, axis=1), playing

        boards, rewards, over, _, _ = env.step(actions)
        scores += rewards
        results += [(scores[lane], boards[lane].max() >= 11) for lane in lanes[over]]
        scores[over] = 0
        while shown < games and len(results) >= (end := min(shown + every, games)):
            score, won = np.mean(results[shown:end], axis=0)
            seconds, shown = time.monotonic() - start, end
            print(
                f"{end:7} games {seconds:4.0f} s   mean {score:6.0f}   2048 in {won:4.0%}",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains an n-tuple network to play 2048.")
    parser.add_argument("--games", type=int, default=20_000, help="games to play (20000)")
    parser.add_argument("--seed", type=int, default=1, help="the run's seed (1)")
    parser.add_argument("--out", type=Path, metavar="FILE", help="saves the weights for numpy.load")
    arguments = parser.parse_args()
    weights = np.zeros(len(SHAPES) * TABLE_SIZE, np.float32)
    try:
        with VectorEnv(GAMES_AT_ONCE) as env:
            env.reset(seed=arguments.seed)
            if arguments.out:
                arguments.out.open("ab").close()  # a bad name fails now, not after the training
            with contextlib.suppress(KeyboardInterrupt):  # Ctrl-C keeps what was learnt
                learn(env, weights, arguments.games, every=2000)
        if arguments.out:
            with arguments.out.open("wb") as file:
                np.save(file, weights)
    except (EngineError, OSError, ValueError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")


if __name__ == "__main__":
    main()

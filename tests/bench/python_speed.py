"""Times the Python package against baselines that have the rules in Python, and against release 1.

Each baseline must give the same results before it is timed. The two sides take turns, and each
figure is the ratio of their best rounds. Nothing is pinned to a core. tests/bench/python runs this.
"""

import functools
import importlib.util
import itertools
import subprocess
import sys
import time
import warnings

import numpy as np
from bots import expectimax
from engine2048 import Engine, VectorEnv

ROUNDS = 12
GAMES = 4096
DEPTH = 2


@functools.cache
def slide(row):
    """A row after a move to the left, and the gain."""
    tiles, result, gain = [tile for tile in row if tile], [], 0
    while tiles:
        result.append(tiles.pop(0))
        if tiles and tiles[0] == result[-1]:
            result[-1] = tiles.pop(0) + 1
            gain += 1 << result[-1]
    return (*result, *[0] * (len(row) - len(result))), gain


# ---- Afterstates in NumPy, with a table of all rows; for 4x4 and tiles below 32768 only ----


class RowTables:
    def __init__(self):
        rows = [row[::-1] for row in itertools.product(range(16), repeat=4)]
        self.left = np.array([slide(row)[0] for row in rows], np.uint8).view("<u4").ravel()
        right = [slide(row[::-1])[0][::-1] for row in rows]
        self.right = np.array(right, np.uint8).view("<u4").ravel()
        self.gain = np.array([slide(row)[1] for row in rows], np.float32)

    def afterstates(self, boards):
        count = len(boards)
        after = np.empty((count, 4, 4, 4), np.uint8)
        rewards, legal = np.empty((count, 4)), np.empty((count, 4), np.bool_)
        for first, lines in (0, boards), (2, self.transposed(boards)):
            words = lines.view("<u4").reshape(count, 4)
            packed = (words | words >> 4) & 0x00FF00FF
            index = ((packed | packed >> 8) & 0xFFFF).astype(np.intp)
            a, b, c, d = self.gain.take(index).T
            rewards[:, first] = rewards[:, first + 1] = a + b + c + d
            for action, table in (first, self.left), (first + 1, self.right):
                moved = table.take(index)
                legal[:, action] = (moved != words).view("<u4").ravel() != 0
                moved = moved.view(np.uint8).reshape(count, 4, 4)
                after[:, action] = self.transposed(moved) if first else moved
        return after, rewards, legal

    @staticmethod
    def transposed(boards):
        """Sixteen long copies are faster than NumPy's transpose, which makes many short ones."""
        result = np.empty_like(boards)
        for row, column in itertools.product(range(4), repeat=2):
            result[:, row, column] = boards[:, column, row]
        return result


# ---- The bot's search in plain Python, which works out each line of tiles only once ----


@functools.cache
def left(row):
    return slide(row)[0]


@functools.cache
def right(row):
    return left(row[::-1])[::-1]


@functools.cache
def roughness(line):
    return sum(abs(line[i] ** 2 - line[i - 1] ** 2) for i in range(1, len(line)))


def move_values(board, depth):
    columns = tuple(zip(*board))
    values = []
    # The evaluation and the spawns are the same on a transposed board, so none is turned back.
    for lines, move in (board, left), (board, right), (columns, left), (columns, right):
        after = tuple(map(move, lines))
        if after == lines:
            values.append(-np.inf)
        elif depth == 0:
            values.append(-sum(map(roughness, after)) - sum(map(roughness, zip(*after))))
        else:
            values.append(spawn_value(after, depth))
    return values


def spawn_value(after, depth):
    total, empty = 0, 0
    for r, row in enumerate(after):
        for c, tile in enumerate(row):
            if tile == 0:
                empty += 1
                for spawn, chance in (1, 0.9), (2, 0.1):
                    child = (*after[:r], (*row[:c], spawn, *row[c + 1 :]), *after[r + 1 :])
                    total += chance * max(expectimax.LOST, *move_values(child, depth - 1))
    return total / empty


def positions(env, moves, every):
    """Boards from a game of the bot, each as an array of one."""
    boards, found = env.reset(seed=1)[0], []
    for _ in range(moves):
        found.append(boards[:1])
        action = expectimax.move_values(env, boards[:1], 1).argmax()
        boards = env.step(np.full(env.num_envs, action))[0]
    return found[every - 1 :: every]


def plain_search(board):
    return move_values(tuple(map(tuple, board[0].tolist())), DEPTH)


def check_expectimax(env, boards):
    assert boards
    for board in boards:
        assert np.allclose(expectimax.move_values(env, board, DEPTH)[0], plain_search(board))


# ---- Timing ----


def rate(call, arguments, each=1):
    start = time.perf_counter()
    for argument in arguments:
        call(argument)
    return each * len(arguments) / (time.perf_counter() - start)


def show(label, unit, ours, name, base):
    print(f"{label:44} {ours / base:8.2f} x {name} ({ours:,.0f} {unit} a second)", flush=True)


def compare(label, unit, ours, name, baseline):
    best, base = np.max([(ours(), baseline()) for _ in range(ROUNDS)], axis=0)
    show(label, unit, best, name, base)


def time_afterstates():
    tables = RowTables()
    with VectorEnv(GAMES) as env:
        env.reset(seed=1)
        for actions in np.random.default_rng(1).integers(4, size=(60, GAMES)):
            boards = env.step(actions)[0]
        ours, theirs = env.afterstates(boards), tables.afterstates(boards)
        assert all(map(np.array_equal, ours, theirs))
        compare(
            "afterstates() of 4,096 given boards",
            "boards",
            lambda: rate(env.afterstates, [boards] * 100, GAMES),
            "NumPy",
            lambda: rate(tables.afterstates, [boards] * 50, GAMES),
        )


def time_expectimax():
    with VectorEnv() as env:
        boards = positions(env, moves=1000, every=50)
        check_expectimax(env, boards)
        compare(
            f"the expectimax bot at depth {DEPTH}",
            "moves",
            lambda: rate(lambda board: expectimax.move_values(env, board, DEPTH), boards * 10),
            "plain Python",
            lambda: rate(plain_search, boards),
        )


def time_step():
    yardstick = [".build/tests/bench/yardstick", "tables"]
    actions = list(np.random.default_rng(1).integers(4, size=(61, GAMES)))
    with VectorEnv(GAMES) as env:
        env.reset(seed=1)
        compare(
            "VectorEnv.step on 4,096 games",
            "steps",
            lambda: rate(env.step, actions * 15, GAMES),
            "tables",
            lambda: float(subprocess.check_output(yardstick).split()[1]),
        )


# ---- Release 1, whose clients were loose files, on its own engine ----


def time_pair(label, unit, pair, method, arguments, each=1):
    """Calls are timed one by one, and the median counts, so that a busy machine matters less."""
    times = [], []
    for _ in range(5 * ROUNDS):
        for side, seconds in zip(pair, times):
            seconds += [1 / rate(getattr(side, method), [argument]) for argument in arguments]
    ours, theirs = each / np.median(times, axis=1)
    show(label, unit, ours, "before", theirs)


def time_release(root):
    sys.path += [f"{root}/examples", f"{root}/examples/clients"]
    client, vector_env = map(importlib.import_module, ["client", "vector_env"])
    old = f"{root}/engine"
    with Engine() as engine, client.Engine(old) as before:
        pair = engine, before
        time_pair("Engine.new", "calls", pair, "new", range(100))
        time_pair("Engine.move", "calls", pair, "move", "LRUD" * 25)
        time_pair("Engine.ask_many", "replies", pair, "ask_many", [["status"] * 1000], 1000)

    actions = list(np.random.default_rng(1).integers(4, size=(31, GAMES)))
    with VectorEnv(GAMES) as env, vector_env.VectorEnv(GAMES, engine=old) as before:
        pair = env, before
        boards = [side.reset(seed=1)[0] for side in pair]
        time_pair("VectorEnv.step on 4,096 games", "steps", pair, "step", actions, GAMES)
        time_pair("afterstates() of 4,096 boards", "boards", pair, "afterstates", boards * 4, GAMES)
        time_pair("afterstates() of one board", "calls", pair, "afterstates", boards[0][:50])

    if importlib.util.find_spec("gymnasium"):
        from engine2048 import gym_env

        warnings.simplefilter("ignore")  # both register the same name
        sides = (gym_env, {}), (importlib.import_module("gym_env"), {"engine": old})
        one = [module.GameEnv(size=8, **settings) for module, settings in sides]
        many = [module.GameVectorEnv(GAMES, 150_000, **settings) for module, settings in sides]
        for env in one + many:
            env.reset(seed=1)
        time_pair("Gymnasium's step, one 8x8 game", "steps", one, "step", [0, 1, 2, 3] * 10)
        time_pair("Gymnasium's step, 4,096 games", "steps", many, "step", actions, GAMES)
        for env in one + many:
            env.close()


if __name__ == "__main__":
    if sys.argv[1:]:
        time_release(sys.argv[1])
    else:
        time_afterstates()
        time_expectimax()
        time_step()

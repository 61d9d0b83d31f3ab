"""Many games that move together, on the engine's `batch` and `step` commands.

VectorEnv and the Gymnasium environments are built on this module. A lane is one place in the batch:
it holds one game, and starts another when that game ends.

A Batch can be copied and pickled. Its copies share one engine process (see link.py), which holds
the games of only one of them at a time. That Batch is called the holder.
"""

from __future__ import annotations

import operator
import os
import threading
import weakref
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import digits
from .digits import Boards, Digits, Flags, Integers, Rewards
from .link import Link, Shape
from .null_moves import NullMoves
from .process import EngineError, EngineLost, StrPath

Info = dict[str, Any]

MAX_BOARDS = 65536  # in one command
# A null move changes nothing. A random policy makes 100 in a row less than once in 10^12 moves.
MAX_NULL_MOVES = 100


class Evaluation(NamedTuple):
    actions: Integers  # each board's best action, or 0 for a lost board
    values: Integers  # of each of the four actions, or 0 for one that is not legal
    unit: str


class Batch:
    """`count` lanes. Game k of lane i has the seed that `start` was given, plus i + k * count."""

    _is_closed = False

    def __init__(
        self,
        count: int,
        size: int | tuple[int, int] = (4, 4),
        four: int = 10,
        engine: StrPath | None = None,
        threads: int = 1,
        max_null_moves: int | None = MAX_NULL_MOVES,
    ) -> None:
        sides = np.ravel(size)
        if len(sides) not in (1, 2) or sides.dtype.kind not in "iu":
            raise ValueError(f"size is an integer or (rows, columns), not {size!r}")
        self.size = int(sides[0]), int(sides[-1])
        self.count, self.four = integer("num_envs", count), integer("four", four)
        limit = None if max_null_moves is None else integer("max_null_moves", max_null_moves)
        if limit is not None and limit < 1:
            raise ValueError(f"max_null_moves is at least 1, or None for no limit, not {limit}")
        self.null_moves = NullMoves(limit, np.zeros(max(self.count, 0), np.int64))
        self._link = Link(os.fspath(engine) if engine else None, integer("threads", threads))
        self._starts = b""  # the cells that each game starts from, if they were given
        self._legal = b""  # the last reply's `legal` digits; empty before `start`
        self._saved: bytes | None = None  # the games as `lanes` gives them, until they change
        self.seeds = np.zeros(0, np.int64)  # of each lane's present game
        self._link.users.add(self)
        with self._link.lock():
            self._link.open()

    def close(self) -> None:
        self._is_closed = True
        self._link.users.discard(self)
        if not self._link.users:
            self._link.close()

    # ---- Playing ----

    def start(self, seed: int, starts: Boards | None) -> Boards:
        """Starts a new game in every lane, from `starts` if given. Returns the boards."""
        cells = b"" if starts is None else bytes(digits.write_cells(starts))
        with self._lock():
            if self._link.held() is not self:
                self._save_holder()
            reader = self._link.play(self._batch_command(seed, cells), (self.count, *self.size))
            self._saved = None
            self._starts = cells
            self.null_moves = NullMoves(self.null_moves.limit, np.zeros(self.count, np.int64))
            self.seeds = (np.uint64(seed) + np.arange(self.count, dtype=np.uint64)).view(np.int64)
            return self._settle(reader)[0]

    def step(self, actions: ArrayLike) -> tuple[Boards, Rewards, Flags, Info]:
        """Makes one move in each lane. Returns the boards, rewards, games over and `info`."""
        letters = digits.write_actions(actions, self.count)
        line = b"step %b\n" % letters
        info: Info = {}

        def while_the_engine_moves() -> None:
            if b"0" in self._legal:
                ended = np.frombuffer(self._legal, np.uint8) == digits.ZERO
                np.add(self.seeds, self.count, self.seeds, where=ended)
            info["seed"] = self.seeds.copy()
            self.null_moves.note(self._legal, letters)

        with self._lock():
            self._load()
            self._saved = None
            reader = self._link.play(line, (self.count, *self.size), while_the_engine_moves)
            boards, rewards, info["action_mask"] = self._settle(reader)
            return boards, rewards, np.logical_not(reader.legal), info

    def restart(self, lanes: Flags, seed: int | None, starts: Boards | None) -> Boards:
        """Starts a new game in each flagged lane, and returns the boards of all lanes.

        With no seed, each of those lanes goes on to its next game. With a seed, it gets the game
        that `start` would give it for that seed.
        """
        with self._lock():
            self._load()
            if not lanes.any():
                return digits.read_cells(self._link.ask(b"lanes\n")[0]).reshape(-1, *self.size)
            if seed is None:
                seeds = self.seeds[lanes] + self.count
            else:
                seeds = np.flatnonzero(lanes).astype(np.int64) + seed
            flags = (lanes + digits.ZERO).tobytes()
            line = b"place %b seeds=%b" % (flags, seeds.astype(">i8").tobytes().hex().encode())
            if starts is not None:
                given = np.broadcast_to(starts, (self.count, *self.size))[lanes]
                line += b" cells=" + digits.write_cells(given) + b" spawns=" + b"0" * 8 * len(given)
            reader = self._link.play(line + b"\n", (self.count, *self.size))
            self._saved = None
            self.seeds[lanes] = seeds
            self.null_moves.forget(lanes)
            return self._settle(reader)[0]

    def masks(self) -> Flags:
        return digits.read_masks(self._legal_digits())

    def info(self) -> Info:
        return {"seed": self.seeds.copy(), "action_mask": self.masks()}

    # ---- Looking ahead, from given boards or from the games ----

    def afterstates(self, boards: ArrayLike | None) -> tuple[Boards, Rewards, Flags]:
        with self._lock():
            shape, commands = self._commands(b"expand", b"", boards)
            size = shape[-2:]
            parts = [self._link.boards(line, (count, 4, *size)).read() for line, count in commands]
        after, rewards, legal = _join(parts, np.uint8, np.float64, np.bool_)
        if len(shape) == 3 and parts:
            return after, rewards, legal
        each = (*shape[:-2], 4)
        return after.reshape(each + size), rewards.reshape(each), legal.reshape(each)

    def evaluate(self, boards: ArrayLike | None, depth: int | None) -> Evaluation:
        command = b"evaluate" if depth is None else b"evaluate depth=%d" % integer("depth", depth)
        parts, units = [], set()
        with self._lock():
            shape, commands = self._commands(command, b" four=%d" % self.four, boards)
            for line, _ in commands:
                moves, numbers, unit = self._link.ask(line)
                parts.append((digits.ACTIONS.take(moves), digits.read_values(numbers)))
                units.add(unit.tobytes().decode().split()[0])  # `unitless` may follow
        actions, values = _join(parts, np.int64, np.int64)
        common = units.pop() if len(units) == 1 else "none"
        return Evaluation(actions.reshape(shape[:-2]), values.reshape(*shape[:-2], 4), common)

    def _commands(
        self, name: bytes, rules: bytes, boards: ArrayLike | None
    ) -> tuple[Shape, list[tuple[bytes, int]]]:
        """Builds the commands that ask about the given boards, or else about this batch's games.

        Returns the shape of the boards, and a list of (command, number of boards in it).
        """
        if boards is None:
            self._load()
            return (self.count, *self.size), [(name + b"\n", self.count)]
        given = digits.check_boards(boards)
        flat = given if given.ndim == 3 else given.reshape(-1, *given.shape[-2:])
        name += b"%b size=%dx%d cells=" % (rules, *flat.shape[1:])
        commands = []
        for start in range(0, len(flat), MAX_BOARDS):
            part = flat[start : start + MAX_BOARDS]
            commands.append((b"".join([name, digits.write_cells(part), b"\n"]), len(part)))
        return given.shape, commands

    # ---- Copies. pickles.py stores this state, so its names must never change. ----

    def state(self) -> dict[str, Any]:
        with self._lock():
            if self._legal and self._saved is None:
                self._load()
                self._save_holder()
            return {
                "engine": self._link.settings(),
                "size": self.size,
                "four": self.four,
                "starts": self._starts,
                "lanes": self._saved,
                "legal": self._legal,
                "max_null_moves": self.null_moves.limit,
                "null_moves": self.null_moves.runs().astype(">i8").tobytes(),
            }

    def __reduce__(self) -> tuple[Any, ...]:
        return Batch.from_state, (self.state(),)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Batch:
        """Rebuilds a Batch from `state()`. No engine is started until one is needed."""
        batch, runs = cls.__new__(cls), _read_integers(state["null_moves"])
        batch.size, batch.four, batch.count = state["size"], state["four"], len(runs)
        batch.null_moves = NullMoves(state["max_null_moves"], runs)
        batch._starts, batch._saved, batch._legal = state["starts"], state["lanes"], state["legal"]
        seeds = batch._saved.split()[1].removeprefix(b"seeds=") if batch._saved else b""
        batch.seeds = _read_integers(bytes.fromhex(seeds.decode()))
        batch._link = Link.of(state["engine"])
        batch._link.users.add(batch)
        return batch

    def _lock(self) -> threading.RLock:
        if self._is_closed:
            raise EngineLost("the environment is closed")
        return self._link.lock()

    def _load(self) -> None:
        """Makes this batch the holder, after saving the games of the copy that was the holder."""
        if self._link.held() is self:
            return
        self._legal_digits()
        if self._saved is None:
            raise EngineLost(
                "an interrupted step, a fork or the engine's end lost the games; call reset"
            )
        self._save_holder()
        self._link.play(self._batch_command(0, self._starts), (self.count, *self.size))
        self._link.ask(b"place %b %b\n" % (b"1" * self.count, self._saved))
        self._link.holder = weakref.ref(self)

    def _save_holder(self) -> None:
        """Has the holder remember its games as text, so that the engine can take other games."""
        holder = self._link.held()
        if holder and holder._saved is None:
            fields = (field.tobytes() for field in self._link.ask(b"lanes\n"))
            holder._saved = b"cells=%b seeds=%b spawns=%b" % tuple(fields)

    # ---- Helpers ----

    def _batch_command(self, seed: int, starts: bytes) -> bytes:
        rules = b"size=%dx%d four=%d" % (*self.size, self.four)
        return b"batch %d %d %b%b\n" % (self.count, seed, rules, starts and b" cells=" + starts)

    def _settle(self, reader: digits.BoardsReader) -> tuple[Boards, Rewards, Flags]:
        """Takes in a reply that changed the games, and makes this batch the holder."""
        self._legal = reader.legal.tobytes()
        self._link.holder = weakref.ref(self)
        return reader.read()

    def _legal_digits(self) -> Digits:
        if not self._legal:
            raise EngineError("no-game", "call reset first")
        return np.frombuffer(self._legal, np.uint8)

    def starts_of(self, options: Info | None, *others: str) -> Boards | None:
        """Checks the options of a `reset`, and returns its "boards", if it has any.

        `others` names the further options that the caller accepts.
        """
        options, names = options or {}, ("boards", *others)
        if unknown := options.keys() - names:
            raise ValueError(f"reset takes {' and '.join(map(repr, names))}, not {unknown.pop()!r}")
        if "boards" not in options:
            return None
        boards = digits.check_boards(options["boards"])
        if boards.shape not in (self.size, (self.count, *self.size)):
            wanted = f"{self.size} or {(self.count, *self.size)}"
            raise ValueError(f"reset needs boards of shape {wanted}, not {boards.shape}")
        return boards


def _join(parts: Sequence[tuple[Any, ...]], *types: type) -> tuple[Any, ...]:
    """Concatenates the arrays of several replies. With no reply, gives empty arrays of `types`."""
    if len(parts) == 1:
        return parts[0]
    return tuple(map(np.concatenate, zip(*parts))) or tuple(np.zeros(0, kind) for kind in types)


def _read_integers(big_endian: bytes) -> Integers:
    return np.frombuffer(big_endian, ">i8").astype(np.int64)


def integer(name: str, value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise ValueError(f"{name} is one integer, not {value!r}") from None

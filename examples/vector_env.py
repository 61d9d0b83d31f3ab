#!/usr/bin/env python3
"""Many games of 2048 as one vector environment, in Gymnasium's shape. Needs only NumPy.

    with VectorEnv(4096) as env:
        observations, info = env.reset(seed=42)
        boards, rewards, legal = env.afterstates()  # what each of the four moves would do
        actions = np.where(legal, rewards, -1).argmax(axis=1)
        observations, rewards, terminations, truncations, info = env.step(actions)

Each call is one command to the engine: `batch`, `step` or `expand`. Their replies have a fixed
number of digits for each board, so NumPy decodes all the boards at once.

Run as a script, it plays random moves and prints its steps a second.
"""

from __future__ import annotations

import argparse
import contextlib
import io
import operator
import os
import select
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

Boards = NDArray[np.uint8]
Rewards = NDArray[np.float64]
Flags = NDArray[np.bool_]
Info = dict[str, Any]

LEFT, RIGHT, UP, DOWN = range(4)
LETTERS = bytes.maketrans(bytes(range(4)), b"LRUD")
MAX_EXPONENT = 30  # of a tile that is given to the engine
MAX_BOARDS = 65536  # in one command
POLL_SECONDS = 0.0005

# The action mask for each hex digit of `legal`, by its ASCII code.
MASKS = np.zeros((128, 4), np.bool_)
MASKS[list(b"0123456789abcdef")] = np.arange(16)[:, None] >> np.arange(4) & 1


class EngineError(RuntimeError):
    """The engine refused a command, or went away."""


def find_engine() -> str:
    """$ENGINE, else the build beside this folder, else the installed program."""
    built = Path(__file__).resolve().parent.parent / "engine"
    return os.environ.get("ENGINE") or (str(built) if built.is_file() else "2048-engine")


class VectorEnv:
    """`num_envs` games that move together.

    An observation is a board of exponents (0 is empty, 11 is 2048), an action is LEFT, RIGHT, UP
    or DOWN, and a reward is the score that the move gains. An action that the mask rules out
    changes nothing. A game that has terminated ignores its next action and starts again, as in
    Gymnasium's next-step autoreset. None is ever truncated.

    After a call that was interrupted, as by Ctrl-C, the others raise EngineError until `reset`.
    A forked process gets an engine of its own, with no games until `reset`.
    """

    def __init__(
        self,
        num_envs: int = 1,
        size: int | tuple[int, int] = (4, 4),
        four: int = 10,
        engine: str | os.PathLike[str] | None = None,
    ) -> None:
        sides = np.ravel(size)
        if len(sides) not in (1, 2) or sides.dtype.kind not in "iu":
            raise ValueError(f"size is an integer or (rows, columns), not {size!r}")
        self.size = int(sides[0]), int(sides[-1])
        self.num_envs, self.four = _integer("num_envs", num_envs), _integer("four", four)
        self._seeds = np.random.PCG64()
        self._masks: Flags | None = None
        self._engine = _Engine(engine or find_engine())

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Boards, Info]:
        """Game k of environment i is the engine's `new` with seed + i + k * num_envs.

        With no seed, one is drawn from the last seed that was given, or else from the system.
        Either way it is in info["seed"]. With options={"boards": ...}, one board or one for each
        environment, every game starts from there until the next reset.
        """
        start = self._start_option(options or {})
        first = self._seeds.random_raw() if seed is None else _integer("seed", seed)
        if self._engine.interrupted:
            self._engine.restart()
        command = b"batch %d %d size=%dx%d four=%d" % (self.num_envs, first, *self.size, self.four)
        boards, _, _ = self._play(command + start)
        if seed is not None:
            self._seeds = np.random.PCG64(first)
        return boards, {"action_mask": self._masks, "seed": first}

    def step(self, actions: ArrayLike) -> tuple[Boards, Rewards, Flags, Flags, Info]:
        """Returns observations, rewards, terminations, truncations and info."""
        self._require_games()
        chosen = np.asarray(actions)
        if chosen.shape != (self.num_envs,) or chosen.dtype.kind not in "iu":
            raise ValueError(f"step needs {self.num_envs} integers, not {chosen!r}")
        if not LEFT <= np.bitwise_or.reduce(chosen) <= DOWN:
            raise ValueError("an action is 0 (left), 1 (right), 2 (up) or 3 (down)")
        letters = chosen.astype(np.uint8).tobytes().translate(LETTERS)
        boards, rewards, over = self._play(b"step " + letters)
        return boards, rewards, over, np.zeros(len(over), np.bool_), {"action_mask": self._masks}

    def action_masks(self) -> Flags:
        """For each game, whether each of the four actions changes its board."""
        return self._require_games()

    def afterstates(self, boards: ArrayLike | None = None) -> tuple[Boards, Rewards, Flags]:
        """What each action does before its spawn: the board, the reward, and whether it is legal.

        `boards` has the shape (..., rows, columns), whatever this environment's size; by default
        they are its own games, which do not move. The results have the shapes
        (..., 4, rows, columns), (..., 4) and (..., 4). An illegal action leaves its board as it is.
        """
        if boards is None:
            self._require_games()
            shape: tuple[int, ...] = (self.num_envs, *self.size)
            cells, legal, rewards = self._engine.ask(b"expand")
        else:
            given = _exponents(boards)
            shape = given.shape
            cells, legal, rewards = self._expand(given.reshape(-1, *shape[-2:]))
        each = (*shape[:-2], 4)
        return cells.reshape(each + shape[-2:]), rewards.reshape(each), legal.reshape(each)

    def close(self) -> None:
        self._engine.close()

    def __enter__(self) -> VectorEnv:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _require_games(self) -> Flags:
        if self._masks is None:
            raise EngineError("call reset first")
        return self._masks

    def _start_option(self, options: Info) -> bytes:
        if unknown := options.keys() - {"boards"}:
            raise ValueError(f"the only option of reset is 'boards', not {unknown.pop()!r}")
        if not options:
            return b""
        boards = _exponents(options["boards"])
        if boards.shape not in (self.size, (self.num_envs, *self.size)):
            wanted = f"{self.size} or {(self.num_envs, *self.size)}"
            raise ValueError(f"reset needs boards of shape {wanted}, not {boards.shape}")
        return b" cells=" + _to_digits(boards)

    def _play(self, command: bytes) -> tuple[Boards, Rewards, Flags]:
        cells, self._masks, rewards = self._engine.ask(command)
        over = np.logical_not(self._masks.view(np.uint32).ravel())  # four flags at a time
        return cells.reshape(self.num_envs, *self.size), rewards, over

    def _expand(self, boards: Boards) -> tuple[Boards, Flags, Rewards]:
        if len(boards) == 0:
            return boards, np.zeros(0, np.bool_), np.zeros(0)
        if len(boards) <= MAX_BOARDS:
            command = b"expand size=%dx%d cells=" % boards.shape[1:]
            return self._engine.ask(command, _to_digits(boards))
        starts = range(0, len(boards), MAX_BOARDS)
        parts = [self._expand(boards[start : start + MAX_BOARDS]) for start in starts]
        cells, legal, rewards = (np.concatenate([part[k] for part in parts]) for k in range(3))
        return cells, legal, rewards


def _integer(name: str, value: Any) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise ValueError(f"{name} is one integer, not {value!r}") from None


def _exponents(boards: ArrayLike) -> Boards:
    given = np.asarray(boards)
    if given.ndim < 2 or 0 in given.shape[-2:]:
        raise ValueError(f"boards have the shape (..., rows, columns), not {given.shape}")
    if given.dtype.kind not in "iu":
        raise ValueError(f"boards hold integers, not {given.dtype}")
    if given.size and (given.max() > MAX_EXPONENT or given.dtype.kind == "i" and given.min() < 0):
        wrong = given[(given < 0) | (given > MAX_EXPONENT)][0]
        raise ValueError(f"boards hold exponents, 0 to {MAX_EXPONENT} (11 for 2048), not {wrong}")
    return given.astype(np.uint8, copy=False)


# ---- The engine's digits: 0 to 9, then a to z ----

ZERO, NINE, LETTER_GAP = np.uint8(ord("0")), np.uint8(9), np.uint8(ord("a") - ord("9") - 1)
JOIN_PAIR = np.uint16(0x1001)


def _to_digits(values: Boards) -> memoryview:
    values = values.ravel()
    digits = (values > NINE).view(np.uint8)
    digits *= LETTER_GAP
    digits += values
    digits += ZERO
    return digits.data


def _from_digits(digits: Boards) -> Boards:
    """Overwrites `digits`: a large temporary array costs more in page faults than all the work."""
    digits -= ZERO
    values = digits - LETTER_GAP  # for 0 to 9 this wraps around, so the smaller of the two is right
    np.minimum(values, digits, out=values)
    return values


def _from_hex(digits: Boards) -> Rewards:
    """A number from each eight hex digits, which one spare byte follows. Overwrites `digits`.

    It takes under half the time of bytes.fromhex.
    """
    values = _from_digits(digits)
    pairs = values[:-1].view("<u2")
    pairs *= JOIN_PAIR  # a pair's second byte becomes 16 times its first digit plus its second
    packed = digits[: len(pairs)]
    packed[:] = values[1:].view("<u2")  # narrowing keeps those bytes, faster than a slice [1::2]
    del values, pairs
    return packed.view(">u4").astype(np.float64)


class _Engine:
    """The engine's process, for the commands that reply `ok cells=... legal=... gain=...`."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = path
        self._start()

    def _start(self) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen([self._path], bufsize=0, stdin=pipe, stdout=pipe)
        self._commands = cast(io.FileIO, self._process.stdin)
        self._replies = cast(io.FileIO, self._process.stdout)
        self._buffer = bytearray(1 << 12)
        if sys.platform == "linux":
            self._poller = select.poll()
            self._poller.register(self._replies, select.POLLIN)
        self._polls_to_skip = 0
        self._owner = os.getpid()
        self._lock = threading.RLock()
        self.interrupted = False  # whether a command was sent and its reply not read

    def ask(self, *command: bytes | memoryview) -> tuple[Boards, Flags, Rewards]:
        """Sends a line, given in pieces. Returns exponents, action masks and gains."""
        if os.getpid() != self._owner:
            self.restart()
        with self._lock:
            if self._replies.closed:
                raise EngineError("the environment is closed")
            if self.interrupted:
                raise EngineError("an earlier call did not finish; call reset")
            self.interrupted = True
            self._write(b"".join([*command, b"\n"]))
            size = self._read_line()
            self.interrupted = False
            return self._decode(size)

    def restart(self) -> None:
        self.close()
        self._start()

    def close(self) -> None:
        self.interrupted = False
        with self._process:  # leaving closes the pipes and waits
            # Forked children may hold the pipe too, so its end alone would not stop the engine.
            if os.getpid() == self._owner:
                self._process.kill()

    def _write(self, line: bytes) -> None:
        rest = memoryview(line)
        with contextlib.suppress(OSError):  # the missing reply tells
            while rest:
                rest = rest[self._commands.write(rest) :]

    def _read_line(self) -> int:
        """Reads a reply into the buffer, and returns its size."""
        size = 0
        while True:
            if size == len(self._buffer):
                self._buffer = self._buffer + bytes(size)
            self._poll()
            count = self._replies.readinto(memoryview(self._buffer)[size:])
            if not count:
                raise EngineError("the engine went away")
            size += count
            if self._buffer[size - 1] == ord("\n"):
                return size

    def _poll(self) -> None:
        """Waits a moment for a reply without sleeping, since waking a core can outlast a step."""
        self._polls_to_skip -= 1
        if sys.platform == "linux" and self._polls_to_skip < 0:
            deadline = time.perf_counter() + POLL_SECONDS
            while not self._poller.poll(0):
                os.sched_yield()  # the engine may be waiting for this very core
                if time.perf_counter() > deadline:
                    # The commands are long or the machine is busy, and then sleeping is better.
                    self._polls_to_skip = 64
                    break

    def _decode(self, size: int) -> tuple[Boards, Flags, Rewards]:
        reply = self._buffer
        if not reply.startswith(b"ok cells="):
            raise EngineError(reply[:size].decode(errors="replace").strip())
        legal = reply.index(b" ", len("ok cells="))
        gain = reply.index(b" ", legal + 1)
        text = np.frombuffer(reply, np.uint8)
        return (
            _from_digits(text[len("ok cells=") : legal]),
            MASKS.take(text[legal + len(" legal=") : gain], axis=0, mode="clip"),
            _from_hex(text[gain + len(" gain=") : size]),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures the vector environment.")
    parser.add_argument("--envs", type=int, default=4096, help="games at once (4096)")
    parser.add_argument("--steps", type=int, default=5000, help="calls of step (5000)")
    parser.add_argument("--engine", help="the engine to run")
    arguments = parser.parse_args()
    try:
        with VectorEnv(arguments.envs, engine=arguments.engine) as env:
            env.reset(seed=1)
            actions = np.random.default_rng(1).integers(4, size=(61, env.num_envs))
            start = time.perf_counter()
            for step in range(arguments.steps):
                env.step(actions[step % len(actions)])
            seconds = time.perf_counter() - start
    except (EngineError, OSError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    print(f"{arguments.steps * env.num_envs / seconds:.0f} steps a second")


if __name__ == "__main__":
    main()

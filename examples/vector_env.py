#!/usr/bin/env python3
"""Many games of 2048 as one vector environment, in Gymnasium's shape. Needs only NumPy.

    with VectorEnv(4096) as env:
        observations, info = env.reset(seed=42)
        actions = info["action_mask"].argmax(axis=1)
        observations, rewards, terminations, truncations, info = env.step(actions)

Run as a script, it plays random moves and prints its steps a second.
"""

from __future__ import annotations

import argparse
import binascii
import contextlib
import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Boards = NDArray[np.uint8]
Rewards = NDArray[np.float64]
Flags = NDArray[np.bool_]
Info = dict[str, Any]

LEFT, RIGHT, UP, DOWN = range(4)
LETTERS = bytes.maketrans(bytes(range(4)), b"LRUD")

# The action mask for each hex digit of `legal`, by its ASCII code.
MASKS = np.zeros((128, 4), np.bool_)
MASKS[list(b"0123456789abcdef")] = np.arange(16)[:, None] >> np.arange(4) & 1


class EngineError(RuntimeError):
    """The engine refused a command, or went away."""


def find_engine() -> str:
    """$ENGINE, else the build beside this folder, else the installed program."""
    built = Path(__file__).resolve().parent.parent / "engine"
    return os.environ.get("ENGINE") or (str(built) if built.is_file() else "2048-engine")


def field_values(reply: bytes) -> Iterator[memoryview]:
    """The value of each name=value in a line, without the copies that split() would make."""
    end = 0
    while start := reply.find(b"=", end) + 1:
        end = reply.find(b" ", start)  # at the last field, -1: the line's ending
        yield memoryview(reply)[start:end]


class VectorEnv:
    """`num_envs` games that move together.

    An observation is a board of exponents (0 is empty, 11 is 2048), an action is LEFT, RIGHT, UP
    or DOWN, and a reward is the score that the move gains. An action that the mask rules out
    changes nothing. A game that has terminated ignores its next action and starts again, as in
    Gymnasium's next-step autoreset. None is ever truncated.
    """

    def __init__(
        self,
        num_envs: int,
        size: tuple[int, int] = (4, 4),
        four: int = 10,
        engine: str | os.PathLike[str] | None = None,
    ) -> None:
        self.num_envs, self.size, self.four = num_envs, size, four
        self._masks: Flags | None = None
        self._engine = subprocess.Popen(
            [engine or find_engine()], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Boards, Info]:
        """Game k of environment i is the engine's `new` with seed + i + k * num_envs.

        With no seed, a random one is used. Either way it is in info["seed"].
        """
        if options:
            raise ValueError("reset takes no options")
        if seed is None:
            seed = int.from_bytes(os.urandom(8), "little")
        rows, columns = self.size
        command = f"batch {self.num_envs:d} {seed:d} size={rows:d}x{columns:d} four={self.four:d}"
        boards, _, _ = self._ask(command.encode())
        return boards, {"action_mask": self._masks, "seed": seed}

    def step(self, actions: ArrayLike) -> tuple[Boards, Rewards, Flags, Flags, Info]:
        """Returns observations, rewards, terminations, truncations and info."""
        if self._masks is None:
            raise EngineError("call reset first")
        chosen = np.asarray(actions)
        if chosen.shape != (self.num_envs,) or chosen.dtype.kind not in "iu":
            raise ValueError(f"step needs {self.num_envs} integers, not {chosen!r}")
        if chosen.min() < LEFT or chosen.max() > DOWN:
            raise ValueError("an action is 0 (left), 1 (right), 2 (up) or 3 (down)")
        letters = chosen.astype(np.uint8).tobytes().translate(LETTERS)
        boards, rewards, over = self._ask(b"step " + letters)
        return boards, rewards, over, np.zeros_like(over), {"action_mask": self._masks}

    def action_masks(self) -> Flags:
        """For each game, whether each of the four actions changes its board."""
        if self._masks is None:
            raise EngineError("call reset first")
        return self._masks

    def close(self) -> None:
        # Forked children may hold the pipe too, so its end alone would not stop the engine.
        with contextlib.suppress(BrokenPipeError), self._engine:
            self._engine.terminate()

    def __enter__(self) -> VectorEnv:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _exchange(self, command: bytes) -> bytes:
        assert self._engine.stdin and self._engine.stdout
        with contextlib.suppress(BrokenPipeError):
            self._engine.stdin.write(command + b"\n")
            self._engine.stdin.flush()
        pieces: list[bytes] = []  # readline() would look at every byte
        while piece := os.read(self._engine.stdout.fileno(), 1 << 18):
            pieces.append(piece)
            if piece.endswith(b"\n"):
                return b"".join(pieces)
        raise EngineError("the engine went away")

    def _ask(self, command: bytes) -> tuple[Boards, Rewards, Flags]:
        reply = self._exchange(command)
        if not reply.startswith(b"ok "):
            raise EngineError(reply.decode(errors="replace").strip())

        cells, legal, gain = field_values(reply)
        boards = np.frombuffer(cells, np.uint8) - np.uint8(ord("0"))
        boards -= (boards > 9).view(np.uint8) * np.uint8(ord("a") - ord("0") - 10)
        digits = np.frombuffer(legal, np.uint8)
        self._masks = MASKS.take(digits, axis=0)
        rewards = np.frombuffer(binascii.unhexlify(gain), ">u4").astype(np.float64)
        return boards.reshape(self.num_envs, *self.size), rewards, digits == ord("0")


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

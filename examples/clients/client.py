#!/usr/bin/env python3
"""The engine as a Python class. Run as `client.py [SEED]`, it plays one game."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Iterable
from typing import Any

Reply = dict[str, Any]


class EngineError(Exception):
    """An `err` reply. The game is as it was, and the engine goes on."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{code}: {message}")
        self.code = code


class Engine:
    """One engine process. Each method returns the reply's fields."""

    def __init__(self, path: str | None = None) -> None:
        command = [path or os.environ.get("ENGINE") or "./engine", "--json"]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def ask(self, command: str) -> Reply:
        """Sends any one command, such as "undo", "hint" or "export"."""
        # Two lines would get two replies, and a blank line or a comment none.
        if "\n" in command or "\r" in command or not command.lstrip(" \t")[:1].isalpha():
            raise ValueError(f"not one command: {command!r}")
        assert self._process.stdin and self._process.stdout
        print(command, file=self._process.stdin, flush=True)
        line = self._process.stdout.readline()
        if not line:
            raise BrokenPipeError("the engine has stopped")
        reply: Reply = json.loads(line)
        if not reply["ok"]:
            raise EngineError(reply["error"], reply["message"])
        return reply

    def new(self, seed: int | str, **options: object) -> Reply:
        """As in new(42, size=5), or new(0, board=[[2, 0], [0, 4]]) with lists or a NumPy array."""
        words = (f"{name}={_quote(value)}" for name, value in options.items())
        return self.ask(f"new seed={_quote(seed)} {' '.join(words)}")

    def move(self, moves: str | Iterable[str]) -> Reply:
        """As in move("L"), move("LLUR") or move(["left", "up"])."""
        return self.ask("move " + (moves if isinstance(moves, str) else " ".join(moves)))

    def close(self) -> None:
        with contextlib.suppress(BrokenPipeError), self._process:
            pass  # leaving closes the pipes and waits

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _quote(value: Any) -> str:
    """One option's value, which cannot turn into another option."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, (list, tuple)):
        is_moves = all(isinstance(item, str) for item in value)
        value = " ".join(value) if is_moves else json.dumps(value, default=lambda v: v.tolist())
    if '"' in str(value):
        raise ValueError(f"not one value: {value!r}")
    return f'"{value}"'


if __name__ == "__main__":
    with Engine() as engine:
        game = engine.new(sys.argv[1] if len(sys.argv) > 1 else 42)
        while game["state"] != "over":
            game = engine.move(game["legal"][0])
        print(f"score {game['score']} in {game['moves']} moves")

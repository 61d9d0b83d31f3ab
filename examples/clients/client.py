#!/usr/bin/env python3
"""The engine as a Python class. Run as `client.py [SEED]`, it plays one game."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import sys
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Reply = dict[str, Any]


class EngineError(Exception):
    """An `err` reply. The command changed nothing, and the engine goes on."""

    def __init__(self, code: str, message: str, replies: Iterable[Reply] = ()) -> None:
        super().__init__(code, message)
        self.code, self.message, self.replies = code, message, list(replies)

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


def find_engine() -> str:
    """$ENGINE, else ./engine, else the project's build, else the installed program."""
    builds = Path("engine").absolute(), Path(__file__).resolve().parent.parent.parent / "engine"
    found = next((str(path) for path in builds if path.is_file()), "2048-engine")
    return os.environ.get("ENGINE") or found


class Engine:
    """One engine process. Each method returns the reply's fields.

    Threads may share it. A forked process gets an engine of its own, with no game yet. After a
    call that was interrupted, as by Ctrl-C, nobody knows which reply comes next, so later calls
    raise BrokenPipeError.
    """

    def __init__(self, path: str | None = None) -> None:
        self._command = [path or find_engine(), "--json"]
        self._start()

    def ask(self, command: str) -> Reply:
        """Sends any one command, such as "undo", "hint" or "export"."""
        return self.ask_many([command])[0]

    def ask_many(self, commands: Iterable[str]) -> list[Reply]:
        """Sends any number of commands without waiting between them, and returns their replies.

        All of them run. If any fails, the first error is raised, with every reply in `replies`.
        """
        if isinstance(commands, str):
            raise ValueError(f"not a list of commands: {commands!r}")
        replies = self._exchange([_line(command) for command in commands])
        for reply in replies:
            if not reply["ok"]:
                raise EngineError(reply["error"], reply["message"], replies)
        return replies

    def new(self, seed: int | str, **options: object) -> Reply:
        """As in new(42, size=5), or new(0, board=[[2, 0], [0, 4]]) with lists or a NumPy array."""
        words = (f"{name}={_quote(value)}" for name, value in options.items())
        return self.ask(f"new seed={_quote(seed)} {' '.join(words)}")

    def move(self, moves: str | Iterable[str]) -> Reply:
        """As in move("L"), move("LLUR") or move(["left", "up"])."""
        return self.ask("move " + (moves if isinstance(moves, str) else " ".join(moves)))

    def close(self) -> None:
        # Forked workers may hold the pipe too, so closing our end would not stop the engine.
        if os.getpid() == self._owner:
            if self._in_step:
                self._write(b"quit\n")
            else:
                self._process.kill()
        with contextlib.suppress(OSError), self._process:
            pass  # leaving closes the pipes and waits

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _start(self) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(self._command, stdin=pipe, stdout=pipe)
        self._owner = os.getpid()
        self._lock = threading.RLock()
        self._in_step = True  # every command that was sent has had its reply read

    def _exchange(self, lines: list[bytes]) -> list[Reply]:
        if os.getpid() != self._owner:
            self.close()
            self._start()
        with self._lock:
            if not self._in_step:
                raise BrokenPipeError("an earlier call did not finish; start a new Engine")
            self._in_step = False
            if len(lines) == 1:
                self._write(lines[0])
            elif lines:
                # The engine stops reading when its replies fill the pipe, so read while writing.
                threading.Thread(target=self._write, args=[b"".join(lines)], daemon=True).start()
            replies = [self._read() for _ in lines]
            self._in_step = True
            return replies

    def _write(self, data: bytes) -> None:
        assert self._process.stdin
        rest = memoryview(data)
        with contextlib.suppress(OSError, ValueError):  # the missing reply tells
            while rest:
                rest = rest[os.write(self._process.stdin.fileno(), rest) :]

    def _read(self) -> Reply:
        assert self._process.stdout
        line = self._process.stdout.readline()
        if not line.endswith(b"\n"):
            raise BrokenPipeError("the engine has stopped")
        reply: Reply = json.loads(line.decode())
        return reply


def _line(command: str) -> bytes:
    """A line that gets exactly one reply. Two lines would get two, and a blank or comment none."""
    if "\n" in command or "\r" in command or not command.lstrip(" \t")[:1].isalpha():
        raise ValueError(f"not one command: {command!r}")
    return command.encode() + b"\n"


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

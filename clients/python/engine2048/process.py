"""Finds the engine's program, runs it on two pipes, and turns its failures into exceptions."""

from __future__ import annotations

import errno
import io
import os
import select
import signal
import subprocess
import sys
import time
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Union, cast

StrPath = Union[str, "os.PathLike[str]"]

SPIN_SECONDS = 0.0005


class EngineError(RuntimeError):
    """An `err` reply, with the protocol's `code`. The command changed nothing."""

    def __init__(self, code: str, message: str, replies: Iterable[dict[str, Any]] = ()) -> None:
        self.args = code, message
        self.code, self.message, self.replies = code, message, list(replies)

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class EngineLost(EngineError, BrokenPipeError):
    """The games are gone, since the engine died or was closed, or a step was interrupted."""

    def __init__(self, message: str) -> None:
        super().__init__("lost", message)
        self.args = (message,)

    def __str__(self) -> str:
        return self.message


def find_engine() -> str:
    """$ENGINE, else the package's own engine, else the checkout's, else the one on the PATH."""
    package = Path(__file__).resolve().parent
    places = package / "2048-engine", package.parent.parent.parent / "engine"
    builds = (f"{place}{ending}" for place in places for ending in ("", ".exe"))
    return os.environ.get("ENGINE") or next(filter(os.path.isfile, builds), "2048-engine")


class Process:
    """An engine on two pipes. It ends at `close`, or when nothing refers to it."""

    def __init__(self, path: StrPath | None, options: list[str]) -> None:
        self._path = os.fspath(path or find_engine())
        try:
            self._child = _launch([self._path, *options])
        except OSError as error:
            advice = "build it with make, or set ENGINE to its path"
            message = f"cannot start the engine {self._path!r}: {error.strerror}; {advice}"
            raise OSError(error.errno, message) from None
        self.owner = os.getpid()
        self.close = weakref.finalize(self, _end, self._child, self.owner)
        self.close.atexit = False  # type: ignore[misc]  # other exit handlers may still need it
        self._commands = cast(io.FileIO, self._child.stdin)
        self._replies = cast(io.FileIO, self._child.stdout)
        self._lines = io.BufferedReader(self._replies)
        self._buffer = bytearray(1 << 12)
        self._spins_to_skip = self._catch_ups = 0
        if sys.platform == "linux":
            self._poller = select.poll()
            self._poller.register(self._replies, select.POLLIN)

    def write(self, data: bytes) -> None:
        try:
            sent = self._commands.write(data)
            while sent < len(data):
                sent += self._commands.write(memoryview(data)[sent:])
        except ValueError:
            pass  # the pipe was closed; the next read reports that
        except OSError as error:
            # The next read reports a broken pipe, which is EINVAL on Windows. Any other error came
            # from a signal handler, and must reach the caller.
            if error.errno not in (errno.EPIPE, errno.EINVAL):
                raise

    def read_line(self) -> bytes:
        line = self._lines.readline()
        if not line.endswith(b"\n"):
            raise self._stopped()
        return line

    def read_bulk(self) -> tuple[bytearray, int]:
        """Reads the one reply that is due, without copying it.

        Returns a buffer and the size of the reply in it. The next call overwrites the buffer.
        """
        size = 0
        while True:
            if size == len(self._buffer):
                self._buffer = self._buffer + bytes(size)
            self._spin()
            count = self._replies.readinto(memoryview(self._buffer)[size:])
            if not count:
                raise self._stopped()
            size += count
            if self._buffer[size - 1] == ord("\n"):
                return self._buffer, size

    def interrupt(self) -> None:
        """Sends `stop`. If only part of a command had been sent, the extra word makes that fail."""
        self.write(b"stop\n")

    def catch_up(self) -> None:
        """Throws away the replies that are still due after an interrupted call.

        Ctrl-C can come between any two statements, so a count of those replies could not be
        trusted. Instead, this sends a word that is no command, and reads up to the error that
        quotes it.
        """
        self._catch_ups += 1
        marker = b"marker%d" % self._catch_ups
        self.interrupt()
        self.write(marker + b"\n")
        while b"'%b' is not a command" % marker not in self.read_line():
            pass

    def unexpected_reply(self, reply: bytes | bytearray) -> EngineLost:
        """Returns the exception for a reply that does not belong to the command that was sent."""
        return EngineLost(f"{self._path!r} gave a reply that was not due: {bytes(reply[:60])!r}")

    def _stopped(self) -> EngineLost:
        self.close()
        status = self._child.wait()
        cause = f"by signal {-status}" if status < 0 else f"with status {status}"
        return EngineLost(f"the engine {self._path!r} has stopped, {cause}")

    def _spin(self) -> None:
        """Polls briefly for a reply, since sleeping and waking can take longer than a step."""
        self._spins_to_skip -= 1
        if sys.platform == "linux" and self._spins_to_skip < 0:
            deadline = time.perf_counter() + SPIN_SECONDS
            while not self._poller.poll(0):
                os.sched_yield()  # the engine may be waiting for this very core
                if time.perf_counter() > deadline:
                    # The commands are long or the machine is busy, and then sleeping is better.
                    self._spins_to_skip = 64
                    break


def _launch(command: list[str]) -> subprocess.Popen[bytes]:
    """Starts the engine shielded from Ctrl-C, so that its games survive one in a notebook."""
    pipe = subprocess.PIPE
    if sys.platform == "win32":
        group = subprocess.CREATE_NEW_PROCESS_GROUP
        return subprocess.Popen(command, 0, stdin=pipe, stdout=pipe, creationflags=group)
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # a child inherits this
    try:
        return subprocess.Popen(command, 0, stdin=pipe, stdout=pipe)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)


def _end(child: subprocess.Popen[bytes], owner: int) -> None:
    with child:  # leaving closes the pipes and waits
        # Forked workers may hold the pipe open too, so closing it here might not stop the engine.
        if os.getpid() == owner:
            child.kill()

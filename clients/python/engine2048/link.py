"""The engine process that a Batch shares with its copies.

A tree search makes thousands of copies, which is too many for a process each. The engine holds the
games of one Batch at a time, called the holder. Each of the others keeps its games as the text that
the `lanes` command gave, and restores them with `place` when it is next used.
"""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Optional

from . import digits
from .digits import Digits
from .process import EngineError, EngineLost, Process

if TYPE_CHECKING:
    from .batch import Batch

Shape = tuple[int, ...]
Task = Optional[Callable[[], None]]
Settings = tuple[Optional[str], int]  # the engine's path and threads

# Links by the id of their settings tuple. When pickle or deepcopy meets the same tuple twice, it
# makes one copy of it. So batches that shared a link before they were copied together still share
# one tuple afterwards, and find one link here.
_links: weakref.WeakValueDictionary[int, Link] = weakref.WeakValueDictionary()


class Link:
    """One shared engine. If the process is lost, a new one starts on demand, with no holder."""

    def __init__(self, path: str | None, threads: int) -> None:
        self._settings: Settings = path, threads
        self._process: Process | None = None
        self._readers: dict[int, digits.BoardsReader] = {}
        self._owner, self._is_waiting = 0, False
        self.users: weakref.WeakSet[Batch] = weakref.WeakSet()
        self.holder: weakref.ref[Batch] | None = None  # whose games are in the engine

    def settings(self) -> Settings:
        """Returns the settings for a stored state. `Link.of` finds this link again from them."""
        _links[id(self._settings)] = self
        return self._settings

    @staticmethod
    def of(settings: Settings) -> Link:
        link = _links.get(id(settings))
        if not link:
            link = _links[id(settings)] = Link(*settings)
            link._settings = settings
        return link

    def lock(self) -> threading.RLock:
        if os.getpid() != self._owner:  # this link is new, or was inherited through a fork
            self.close()
            self._lock, self._owner = threading.RLock(), os.getpid()
        return self._lock

    def held(self) -> Batch | None:
        return self.holder() if self.holder else None

    def open(self) -> Process:
        if not self._process:
            path, threads = self._settings
            self._process = Process(path, ["--threads", str(threads)])
        return self._process

    def close(self) -> None:
        process, self._process, self.holder = self._process, None, None
        self._is_waiting = False
        if process:
            process.close()

    def ask(self, line: bytes) -> tuple[Digits, Digits, Digits]:
        """Sends a command, and returns the reply's three fields, valid until the next one."""
        return digits.split(*self._exchange(line, None))

    def boards(self, line: bytes, shape: Shape, meanwhile: Task = None) -> digits.BoardsReader:
        """Sends a command whose reply has boards of this shape, and returns a reader for it.

        `meanwhile` is called while the engine works on the command.
        """
        buffer, size = self._exchange(line, meanwhile)
        reader = self._readers.get(len(shape))  # steps and afterstates often take turns
        if not reader or reader.buffer is not buffer or reader.shape != shape:
            reader = self._readers[len(shape)] = digits.BoardsReader(buffer, size, shape)
        return reader

    def play(self, line: bytes, shape: Shape, meanwhile: Task = None) -> digits.BoardsReader:
        """Like `boards`, for a command that changes the engine's games.

        The link has no holder until the caller sets one. So if the call is interrupted, no Batch
        takes the changed games for its own.
        """
        holder, self.holder = self.holder, None
        try:
            return self.boards(line, shape, meanwhile)
        except EngineError:
            self.holder = holder if self._process else None  # a refusal changes nothing
            raise

    def _exchange(self, line: bytes, meanwhile: Task) -> tuple[bytearray, int]:
        process = self.open()
        try:
            if self._is_waiting:  # the last call was interrupted
                process.catch_up()
            self._is_waiting = True
            process.write(line)
            if meanwhile:
                meanwhile()
            reply, size = process.read_bulk()
            if reply.startswith((b"ok cells=", b"ok move=")):
                self._is_waiting = False
                return reply, size
            if not reply.startswith(b"err "):
                raise process.unexpected_reply(reply[:size])
        except EngineLost:
            self.close()
            raise
        except BaseException:
            process.interrupt()  # so that it stops working on an abandoned command
            raise
        self._is_waiting = False
        _, code, message = reply[: size - 1].decode().split(" ", 2)
        raise EngineError(code, message)

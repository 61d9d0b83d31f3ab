"""The engine that a batch shares with its copies, since a tree search makes thousands of them.

It holds the games of the batch that used it last. The others keep theirs as the text of `lanes`,
which `place` brings back.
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

# Both pickle and deepcopy keep one tuple as one tuple. So copies that held the same tuple of
# settings still do, and find their link here by its id.
_links: weakref.WeakValueDictionary[int, Link] = weakref.WeakValueDictionary()


class Link:
    """An engine that was lost is replaced when it is next needed, and then has no holder."""

    def __init__(self, path: str | None, threads: int) -> None:
        self._settings: Settings = path, threads
        self._process: Process | None = None
        self._readers: dict[int, digits.BoardsReader] = {}
        self._owner, self._is_waiting = 0, False
        self.users: weakref.WeakSet[Batch] = weakref.WeakSet()
        self.holder: weakref.ref[Batch] | None = None  # whose games are in the engine

    def settings(self) -> Settings:
        """For a stored state. `Link.of` leads from them back to this link."""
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
        if os.getpid() != self._owner:  # it is new, or its engine is another process's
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
        """The reply's three fields, which hold until the next."""
        return digits.split(*self._exchange(line, None))

    def boards(self, line: bytes, shape: Shape, meanwhile: Task = None) -> digits.BoardsReader:
        """Asks for a reply that has boards of this shape."""
        buffer, size = self._exchange(line, meanwhile)
        reader = self._readers.get(len(shape))  # steps and afterstates often take turns
        if not reader or reader.buffer is not buffer or reader.shape != shape:
            reader = self._readers[len(shape)] = digits.BoardsReader(buffer, size, shape)
        return reader

    def play(self, line: bytes, shape: Shape, meanwhile: Task = None) -> digits.BoardsReader:
        """Changes the engine's games. They have no holder until the caller has caught up."""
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
                raise process.stranger(reply[:size])
        except EngineLost:
            self.close()
            raise
        except BaseException:
            process.interrupt()  # or it would go on computing for nobody
            raise
        self._is_waiting = False
        _, code, message = reply[: size - 1].decode().split(" ", 2)
        raise EngineError(code, message)

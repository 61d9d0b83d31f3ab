"""One game on one engine, with a method for each command."""

# Replies come from JSON, so each method's signature is what gives them their type.
# mypy: no-warn-return-any

from __future__ import annotations

import json
import os
import threading
from collections.abc import Iterable, Sequence
from typing import Any, Literal, Union

from . import replies
from .process import EngineError, EngineLost, Process, StrPath

Size = Union[int, str, tuple[int, int]]

_parse = json.JSONDecoder().raw_decode  # json.loads takes twice as long on a short line


class Engine:
    """One engine process. Each method returns the reply's fields, or raises EngineError.

    An option that is None is left to the engine. Threads may share an Engine, and a forked process
    gets one of its own, with no game yet. After a call that was interrupted, as by Ctrl-C, later
    calls raise EngineLost.
    """

    _stop_sent: bool  # since the last command, so that its `ok` comes before the next reply

    def __init__(
        self, path: StrPath | None = None, *, threads: int = 1, scores: StrPath | None = None
    ) -> None:
        self._path = path
        self._options = ["--json", "--threads", str(threads)]
        self._options += [] if scores is None else ["--scores", os.fspath(scores)]
        self._start()

    def close(self) -> None:
        self._lost = "the engine was closed"
        self._process.close()

    def __enter__(self) -> Engine:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # ---- Playing ----

    def new(
        self,
        seed: int | str | None = None,
        *,
        size: Size | None = None,
        four: int | None = None,
        goal: int | None = None,
        board: object = None,
        cells: object = None,
        score: int | None = None,
        play: str | Sequence[str] | None = None,
    ) -> replies.New:
        """As in new(42, size=5), new("random"), or new(board=[[2, 0], [0, 4]]) or an array."""
        rules = _words(seed=seed, size=_pair(size, "x"), four=four, goal=goal)
        moves = play if play is None or len(play) else "-"
        position = _words(board=board, cells=cells, score=score, play=moves)
        return self._call(f"new{rules}{position}")

    def move(self, moves: str | Iterable[str]) -> replies.Move:
        """As in move("L"), move("LLUR") or move(["left", "up"])."""
        return self._call("move " + (moves if isinstance(moves, str) else " ".join(moves)))

    def board(self) -> replies.Grid:
        return self._call("board")

    def status(self) -> replies.Status:
        return self._call("status")

    def undo(self, count: int = 1) -> replies.Undo:
        return self._call(f"undo {count:d}")

    def redo(self, count: int = 1) -> replies.Redo:
        return self._call(f"redo {count:d}")

    def peek(self) -> replies.Peek:
        """Each legal move's board before its spawn."""
        return self._call("peek")

    def events(self) -> replies.Events:
        """The last move's slides, merges and spawn."""
        return self._call("events")

    def export(self) -> replies.Export:
        """The whole game. Its fields, but for "ok", are arguments for `new`."""
        return self._call("export")

    # ---- Analysis ----

    def hint(self, *, depth: int | None = None, time: int | None = None) -> replies.Hint:
        """The built-in player's move, and its value of each. `time` is in milliseconds."""
        return self._call("hint" + _words(depth=depth, time=time))

    def solve(
        self,
        *,
        goal: int | None = None,
        hold: int | None = None,
        at: str | tuple[int, int] | None = None,
    ) -> replies.Values:
        """Each move's value under perfect play: the score to come, or the chance of `goal`."""
        return self._call("solve" + _words(goal=goal, hold=hold, at=_pair(at, ",")))

    def odds(
        self,
        *,
        goal: int | None = None,
        games: int | None = None,
        depth: int | None = None,
        seed: int | str | None = None,
    ) -> replies.Odds:
        """How often the built-in player makes `goal` from here."""
        return self._call("odds" + _words(goal=goal, games=games, depth=depth, seed=seed))

    def review(
        self,
        count: int = 10,
        *,
        depth: int | None = None,
        all: bool = False,
        goal: int | None = None,
    ) -> replies.Review:
        """The `count` worst mistakes so far. With `all`, a line for every turn comes first."""
        return self._call(f"review {count:d}" + _words(depth=depth, all=all, goal=goal))

    def evaluate(
        self,
        cells: str | None = None,
        *,
        size: Size | None = None,
        four: int | None = None,
        depth: int | None = None,
    ) -> replies.Evaluate:
        """`hint` for many boards, in the protocol's digits. VectorEnv.evaluate takes arrays."""
        options = _words(cells=cells, size=_pair(size, "x"), four=four, depth=depth)
        return self._call("evaluate" + options)

    def playout(
        self, games: int, *, seed: int | str | None = None, length: int | None = None
    ) -> replies.Playout:
        """The totals of so many random games after each legal move."""
        return self._call(f"playout {games:d}" + _words(seed=seed, length=length))

    def stop(self) -> None:
        """Cuts short the command that is running, from another thread or a signal handler.

        `hint` and `odds` then return what they have, and the others raise the error "stopped".
        """
        if os.getpid() == self._process.owner:
            with self._writing:
                if not self._stop_sent:
                    self._stop_sent = True
                    self._process.write(b"stop\n")

    # ---- The leaderboard, and any other command ----

    def submit(self, name: str) -> replies.Submit:
        return self._call(f"submit {name}")

    def top(
        self,
        count: int = 10,
        *,
        size: Size | None = None,
        four: int | None = None,
        seed: int | str | None = None,
        name: str | None = None,
        period: Literal["day", "week", "month", "all"] | None = None,
        games: bool = False,
        unique: bool = False,
        replay: int | None = None,
    ) -> replies.Top:
        table = _words(size=_pair(size, "x"), four=four, seed=seed, name=name, period=period)
        rows = _words(games=games, unique=unique, replay=replay)
        return self._call(f"top {count:d}{table}{rows}")

    def version(self) -> replies.Version:
        return self._call("version")

    def ask(self, command: str) -> dict[str, Any]:
        """Sends any one command."""
        return self._call(command)

    def ask_many(self, commands: Iterable[str]) -> list[dict[str, Any]]:
        """Sends any number of commands without waiting between them, and returns their replies.

        All of them run. If any fails, the first error is raised, with every reply in `replies`.
        """
        if isinstance(commands, str):
            raise ValueError(f"not a list of commands: {commands!r}")
        lines = [_line(command) for command in commands]
        return self._exchange(b"".join(lines), len(lines)) if lines else []

    # ---- The conversation ----

    def _start(self) -> None:
        self._process = Process(self._path, self._options)
        self._talking, self._writing = threading.RLock(), threading.RLock()
        self._lost = ""  # why the next reply would not be the next command's
        self._stop_sent = False

    def _call(self, command: str) -> Any:
        return self._exchange(_line(command), 1)[0]

    def _exchange(self, lines: bytes, count: int) -> list[dict[str, Any]]:
        if os.getpid() != self._process.owner:
            self._process.close()
            self._start()
        with self._talking:
            if self._lost:
                raise EngineLost(f"{self._lost}; start a new Engine")
            self._lost = "an earlier call did not finish"
            try:
                answers = self._converse(lines, count)
            except BaseException:
                self._process.close()  # or it would go on computing for nobody
                raise
            self._lost = ""
        for answer in answers:
            if not answer["ok"]:
                raise EngineError(answer["error"], answer["message"], answers)
        return answers

    def _converse(self, lines: bytes, count: int) -> list[dict[str, Any]]:
        with self._writing:
            # Until the lines are out, a `stop` would land among them.
            was_stopped, self._stop_sent = self._stop_sent, True
            if count == 1:
                self._write(lines)
        if count > 1:
            # The engine stops reading when its replies fill the pipe, so read while writing.
            writer = threading.Thread(target=self._write, args=[lines], daemon=True)
            writer.start()
        if was_stopped:
            self._read()
        if count == 1:
            return [self._read()]
        answers = [self._read() for _ in range(count)]
        writer.join()
        return answers

    def _write(self, lines: bytes) -> None:
        self._process.write(lines)
        self._stop_sent = False

    def _read(self) -> dict[str, Any]:
        line = self._process.read_line()
        if not line.startswith(b'{"ok":'):
            raise self._process.stranger(line)
        answer: dict[str, Any] = _parse(line.decode())[0]
        return answer


def _line(command: str) -> bytes:
    """A line that gets exactly one reply. Two lines would get two, and a blank or comment none."""
    if "\n" in command or "\r" in command or not command.lstrip(" \t")[:1].isalpha():
        raise ValueError(f"not one command: {command!r}")
    return command.encode() + b"\n"


def _words(**options: object) -> str:
    words = ""
    for name, value in options.items():
        if value is not None and value is not False:
            words += f" {name}={_quote(value)}"
    return words


def _pair(value: object, between: str) -> object:
    return between.join(map(str, value)) if isinstance(value, (tuple, list)) else value


def _quote(value: Any) -> str:
    """One option's value, which cannot turn into another option."""
    if isinstance(value, int):
        return "yes" if value is True else str(value)
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, (list, tuple)):
        is_moves = all(isinstance(item, str) for item in value)
        value = " ".join(value) if is_moves else json.dumps(value, default=lambda v: v.tolist())
    return '"' + str(value).replace('"', '""') + '"'

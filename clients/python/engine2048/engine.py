"""Engine, the class that runs one engine process and has a method for each of its commands."""

# A parsed JSON reply has the type Any. Each method's signature gives its reply the real type.
# mypy: no-warn-return-any

from __future__ import annotations

import json
import os
import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal, Union, overload

from . import replies
from .process import EngineError, EngineLost, Process, StrPath

Size = Union[int, str, tuple[int, int]]

_parse = json.JSONDecoder().raw_decode  # json.loads takes twice as long on a short line

# A burst of this many bytes fits in any system's pipe, with room left for a `stop`. So writing one
# never blocks.
_BURST_SIZE = 4000

# The commands that may take seconds. A plain hint or a few playouts do not.
_LONG_COMMAND = re.compile(
    rb"^[ \t]*(review|solve|odds|evaluate|playout[ \t]+\d{4}|hint[ \t](?!depth=[1-3]$)).*\n",
    re.IGNORECASE | re.MULTILINE,
)


class Engine:
    """One engine process. Each method returns the reply's fields, or raises EngineError.

    An option that is None is left to the engine. Threads may share an Engine, and a forked process
    gets one of its own, with no game yet. Ctrl-C stops the command that is running, and the game
    stays.
    """

    _stop_sent: bool  # whether a `stop` followed the last command, so its `ok` is still to be read

    def __init__(
        self, path: StrPath | None = None, *, threads: int = 1, scores: StrPath | None = None
    ) -> None:
        self._path = path
        self._options = ["--json", "--threads", str(threads)]
        self._options += [] if scores is None else ["--scores", os.fspath(scores)]
        self._is_forked = False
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
        """Starts a game, as in new(42, size=5), new("random") or new(board=[[2, 0], [0, 4]]).

        `board` may also be a NumPy array.
        """
        rules = _words(seed=seed, size=_pair(size, "x"), four=four, goal=goal)
        moves = play if play is None or len(play) else "-"
        position = _words(board=board, cells=cells, score=score, play=moves)
        return self._call(f"new{rules}{position}")

    def move(self, moves: str | Iterable[str]) -> replies.Move:
        """Plays moves, as in move("L"), move("LLUR") or move(["left", "up"])."""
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
        """The whole game. Passing its fields, except "ok", to `new` brings the game back."""
        return self._call("export")

    # ---- Analysis ----

    def hint(self, *, depth: int | None = None, time: int | None = None) -> replies.Hint:
        """The built-in player's move, and its value for each move. `time` is in milliseconds."""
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

    @overload
    def review(  # type: ignore[overload-overlap]
        self,
        count: int = 10,
        *,
        from_: int | None = None,
        depth: int | None = None,
        all: Literal[False] = False,
        goal: int | None = None,
        hold: int | None = None,
        at: str | tuple[int, int] | None = None,
    ) -> replies.Review: ...

    @overload
    def review(
        self,
        count: int = 10,
        *,
        from_: int | None = None,
        depth: int | None = None,
        all: bool,
        goal: int | None = None,
        hold: int | None = None,
        at: str | tuple[int, int] | None = None,
    ) -> replies.FullReview: ...

    def review(
        self,
        count: int = 10,
        *,
        from_: int | None = None,
        depth: int | None = None,
        all: bool = False,
        goal: int | None = None,
        hold: int | None = None,
        at: str | tuple[int, int] | None = None,
    ) -> replies.FullReview | replies.Review:
        """The `count` worst mistakes so far. With `all`, a line for every turn comes first.

        `from_` stands for the option `from`, which is a reserved word in Python.
        """
        options = _words(depth=depth, all=all, goal=goal, hold=hold, at=_pair(at, ","))
        return self._call(f"review {count:d}" + _words(**{"from": from_}) + options)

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
        """Plays `games` random games after each legal move, and returns their totals."""
        return self._call(f"playout {games:d}" + _words(seed=seed, length=length))

    def stop(self) -> None:
        """Cuts short the command that is running, from another thread or a signal handler.

        `hint` and `odds` then return what they have, and the others raise the error "stopped".
        """
        if os.getpid() == self._process.owner:
            with self._writing:
                if not self._stop_sent:
                    self._stop_sent = True
                    self._process.interrupt()

    # ---- Many games at once, in the protocol's digits. VectorEnv has them as arrays. ----

    def batch(
        self,
        lanes: int,
        seed: int | str,
        *,
        size: Size | None = None,
        four: int | None = None,
        cells: str | None = None,
    ) -> replies.Batch:
        options = _words(size=_pair(size, "x"), four=four, cells=cells)
        return self._call(f"batch {lanes:d} {_quote(seed)}{options}")

    def step(self, letters: str) -> replies.Step:
        return self._call(f"step {_quote(letters)}")

    def lanes(self) -> replies.Lanes:
        return self._call("lanes")

    def place(
        self, flags: str, *, seeds: str, cells: str | None = None, spawns: str | None = None
    ) -> replies.Step:
        return self._call(
            f"place {_quote(flags)}" + _words(seeds=seeds, cells=cells, spawns=spawns)
        )

    def expand(self, cells: str | None = None, *, size: Size | None = None) -> replies.Step:
        return self._call("expand" + _words(cells=cells, size=_pair(size, "x")))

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

        All of them run, unless Ctrl-C comes first. If any fails, the first error is raised, with
        every reply in `replies`.
        """
        if isinstance(commands, str):
            raise ValueError(f"not a list of commands: {commands!r}")
        return self._exchange(_bursts(b"".join(map(_line, commands))))

    # ---- The conversation ----

    def _start(self) -> None:
        self._process = Process(self._path, self._options)
        self._talking, self._writing = threading.RLock(), threading.RLock()
        self._lost = ""  # why the engine is gone
        self._stop_sent = self._is_waiting = False

    def _call(self, command: str) -> Any:
        return self._exchange([_line(command)])[0]

    def _exchange(self, bursts: Iterable[bytes]) -> list[dict[str, Any]]:
        if os.getpid() != self._process.owner:
            self._process.close()
            self._start()
            self._is_forked = True
        answers = []
        with self._talking:
            if self._lost:
                raise EngineLost(f"{self._lost}; start a new Engine")
            try:
                for burst in bursts:
                    answers += self._converse(burst)
            except EngineLost as error:
                self._lost = str(error)
                self._process.close()
                raise
            except BaseException:
                with self._writing:
                    self._is_waiting = self._stop_sent = True
                    self._process.interrupt()  # so that it stops working on an abandoned command
                raise
        for answer in answers:
            if not answer["ok"]:
                raise EngineError(answer["error"], self._explain(answer), answers)
        return answers

    def _explain(self, error: dict[str, Any]) -> str:
        if self._is_forked and error["error"] == "no-game":
            return f"{error['message']} (a fork gets a new engine, without its parent's games)"
        return error["message"]

    def _converse(self, lines: bytes) -> list[dict[str, Any]]:
        """Writes one burst of commands, and reads a reply for each."""
        with self._writing:
            # Setting _stop_sent makes `stop` do nothing while the lines are being written. A signal
            # handler could otherwise put it in the middle of them.
            was_stopped, self._stop_sent = self._stop_sent, True
            if self._is_waiting:  # the last call was interrupted
                self._process.catch_up()
                was_stopped = False
            self._is_waiting = True
            self._process.write(lines)
            self._stop_sent = False
        if was_stopped:
            self._read()
        answers = [self._read() for _ in range(lines.count(b"\n"))]
        self._is_waiting = False
        return answers

    def _read(self) -> dict[str, Any]:
        line = self._process.read_line()
        if not line.startswith(b'{"ok":'):
            raise self._process.unexpected_reply(line)
        answer: dict[str, Any] = _parse(line.decode())[0]
        return answer


def _line(command: str) -> bytes:
    """Encodes a command as a line, and makes sure that it will get exactly one reply.

    Two lines would get two replies, and a blank line or a comment would get none.
    """
    if "\n" in command or "\r" in command or not command.lstrip(" \t")[:1].isalpha():
        raise ValueError(f"not one command: {command!r}")
    return command.encode() + b"\n"


def _bursts(lines: bytes) -> Iterator[bytes]:
    """Splits lines into bursts, which are the pieces that can be written without reading between.

    The engine stops reading while its replies fill the pipe, so writing too much would deadlock. A
    burst is therefore short, or else a single line. A burst also ends at a command that may take
    long, because `stop` works only as the very next line.
    """
    start = 0
    while start < len(lines):
        end = lines.rfind(b"\n", start, start + _BURST_SIZE) + 1 or lines.index(b"\n", start) + 1
        if long_command := _LONG_COMMAND.search(lines, start, end):
            end = long_command.end()
        yield lines[start:end]
        start = end


def _words(**options: object) -> str:
    words = ""
    for name, value in options.items():
        if value is not None and value is not False:
            words += f" {name}={_quote(value)}"
    return words


def _pair(value: object, between: str) -> object:
    return between.join(map(str, value)) if isinstance(value, (tuple, list)) else value


def _quote(value: Any) -> str:
    """Writes an option's value as one word, quoted so that it cannot add another option."""
    if isinstance(value, int):
        return "yes" if value is True else str(value)
    if isinstance(value, str) and value.isalnum():
        return value
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, (list, tuple)):
        is_moves = all(isinstance(item, str) for item in value)
        value = " ".join(value) if is_moves else json.dumps(value, default=lambda v: v.tolist())
    return '"' + str(value).replace('"', '""') + '"'

"""The types of the engine's replies, for type checkers. A reply is a plain dict from JSON."""

from typing import Literal, Optional, TypedDict, Union

Board = list[list[int]]
Cell = list[int]  # row and column
Direction = Literal["L", "R", "U", "D"]
Choice = Literal["L", "R", "U", "D", ""]  # empty when the game is over
Grade = Literal["best", "forced", "slight", "inaccuracy", "mistake", "blunder", "unjudged"]


class Ok(TypedDict):
    ok: Literal[True]


# ---- Playing ----


class Grid(Ok):
    board: Board


class State(Grid):
    score: int
    moves: int
    state: Literal["playing", "won", "over"]
    legal: str


class New(State):
    seed: str


class Spawn(TypedDict):
    at: Cell
    tile: int


class Move(State):
    moved: int
    gain: int
    spawn: Optional[Spawn]


class Status(New):
    max: int
    empty: int
    size: str
    four: int
    goal: int


class Undo(State):
    undone: int


class Redo(State):
    redone: int


class After(TypedDict):
    kind: Literal["after"]
    dir: Direction
    board: Board
    gain: int


class Peek(Ok):
    lines: list[After]


Slide = TypedDict("Slide", {"kind": Literal["slide"], "from": Cell, "to": Cell, "tile": int})


class NewTile(Spawn):
    kind: Literal["merge", "spawn"]


class Events(Ok):
    lines: list[Union[Slide, NewTile]]


class _GivenPosition(TypedDict, total=False):
    board: Board
    score: int


class Export(Ok, _GivenPosition):
    seed: str
    size: str
    four: int
    goal: int
    play: str


# ---- Analysis ----


class Values(Ok):
    move: Choice
    left: Optional[int]
    right: Optional[int]
    up: Optional[int]
    down: Optional[int]
    unit: str


class Hint(Values):
    depth: int


class Odds(Ok):
    goal: int
    games: int
    reached: int
    chance: int
    low: int
    high: int
    depth: int
    unit: str


class _Judgement(TypedDict):
    move: int
    played: Direction
    best: Direction
    grade: Grade


class Turn(_Judgement):
    kind: Literal["turn"]
    value: Optional[int]  # value and luck are None if the engine cannot value the position
    loss: int
    luck: Optional[int]


class Mistake(_Judgement):
    kind: Literal["mistake"]
    loss: int
    board: Board


class _Unjudged(TypedDict, total=False):
    unjudged: int


class _ReviewTotals(Ok, _Unjudged):
    moves: int
    agreed: int
    loss: int
    depth: int
    unit: str
    accuracy: int
    luck: Optional[int]
    inaccuracies: int
    mistakes: int
    blunders: int


class Review(_ReviewTotals):
    lines: list[Mistake]


class FullReview(_ReviewTotals):
    """The reply to review(all=True). A line's "kind" tells mypy if it is a Turn or a Mistake."""

    lines: list[Union[Turn, Mistake]]


class _Unitless(TypedDict, total=False):
    unitless: str


class Evaluate(Ok, _Unitless):
    move: str
    value: str
    unit: str


class PlayoutTotal(TypedDict):
    kind: Literal["playout"]
    dir: Direction
    games: int
    gain: int
    moves: int


class Playout(Ok):
    lines: list[PlayoutTotal]
    move: Choice


# ---- Many games at once. Each field holds all the lanes, at a fixed width for each. ----


class Step(Ok):
    cells: str
    legal: str
    gain: str


class _RandomSeed(TypedDict, total=False):
    seed: str


class Batch(Step, _RandomSeed):
    pass


class Lanes(Ok):
    cells: str
    seeds: str
    spawns: str


# ---- The leaderboard, and the engine itself ----


class Submit(Ok):
    rank: int
    entries: int
    added: int


class _EntryGame(TypedDict, total=False):
    size: str
    four: int
    goal: int
    play: str


class Entry(_EntryGame):
    kind: Literal["entry"]
    rank: int
    score: int
    max: Optional[int]
    moves: int
    date: str
    seed: str
    name: str


class Top(Ok):
    lines: list[Entry]
    entries: int
    skipped: int
    size: str
    four: int
    period: str


class Version(Ok):
    name: str
    version: str
    protocol: int

"""Pickling and copying of environments. docs/python.md describes the stored state.

A pickle holds fixed names of its own instead of the names of private attributes, so the code is
free to rename those. Every release must load the pickles in tests/samples.
"""

from __future__ import annotations

import copy
import functools
import pickle
from types import MemberDescriptorType
from typing import Any, ClassVar, TypeVar

from .batch import Batch

State = dict[str, Any]
Self = TypeVar("Self", bound="Picklable")

FORMAT = 2


class Picklable:
    # Maps each fixed name in the stored state to the private attribute that it stands for. Any
    # other attribute is public, or Gymnasium's, or a subclass's, and is stored under its own name.
    _state_names: ClassVar[dict[str, str]]

    def __getstate__(self) -> State:
        state = dict(vars(self))
        cls: type = type(self)
        state |= {name: getattr(self, name) for name in _slots(cls) if hasattr(self, name)}
        ours = {name: state.pop(own) for name, own in self._state_names.items() if own in state}
        if isinstance(ours["games"], Batch):
            ours["games"] = ours["games"].state()
        return {**state, "engine2048": {"format": FORMAT, **ours}}

    def __setstate__(self, state: State) -> None:
        state = dict(state)
        ours = state.pop("engine2048", None) or _take_format_1(state, self._state_names)
        if ours["format"] > FORMAT:
            raise pickle.UnpicklingError("this environment was saved by a newer engine2048")
        state |= {own: ours[name] for name, own in self._state_names.items() if name in ours}
        if isinstance(ours["games"], dict):
            state[self._state_names["games"]] = Batch.from_state(ours["games"])
        for name, value in state.items():
            object.__setattr__(self, name, value)

    def __deepcopy__(self: Self, memo: dict[int, Any]) -> Self:
        """Copies the environment. A batch's state is never changed, so it is shared for speed."""
        twin = memo[id(self)] = type(self).__new__(type(self))
        state = self.__getstate__()
        if isinstance(games := state.get("engine2048", {}).get("games"), dict):
            memo[id(games)] = games
        twin.__setstate__(copy.deepcopy(state, memo))
        return twin

    def __copy__(self: Self) -> Self:
        return copy.deepcopy(self)  # a shallow copy would play the very same games


@functools.cache
def _slots(cls: type) -> list[str]:
    """The attributes that a subclass keeps in `__slots__`, where vars() does not see them."""
    members = (item for base in cls.__mro__ for item in vars(base).items())
    return [name for name, it in members if isinstance(it, MemberDescriptorType)]


# Format 1 stored each object's private attributes under their own names, listed here. Its pickles
# also refer to batch.Batch and link.Link(path, threads), so those classes must not be moved.
FORMAT_1_NAMES = {
    "games": "_games",
    "next_seed": "_next_seed",
    "seed": "_seed",
    "board": "_board",
    "boards": "_boards",
    "ended": "_over",
    "steps": "_steps",
    "max_episode_steps": "_limit",
    "out_of_time": "_truncated",
}


def _take_format_1(attributes: State, names: dict[str, str]) -> State:
    state = {
        name: attributes.pop(old)
        for name, old in FORMAT_1_NAMES.items()
        if name in names and old in attributes
    }
    # A subclass that pickles its own vars() also gets here. Its Batch is in the current format, and
    # needs no conversion.
    if isinstance(state["games"], Batch) and not hasattr(state["games"], "null_moves"):
        old = vars(state["games"])
        state["games"] = {
            "engine": old["_link"].settings(),
            "size": old["size"],
            "four": old["four"],
            "starts": old["_starts"].removeprefix(b" cells="),
            "lanes": old["_saved"],
            "legal": old["_legal"],
            "max_null_moves": None,  # format 1 had no limit, and its games must play on alike
            "null_moves": bytes(8 * old["count"]),
        }
    return {"format": FORMAT, **state}

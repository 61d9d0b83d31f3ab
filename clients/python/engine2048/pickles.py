"""How an environment is pickled and copied. docs/python.md describes the state.

The state's names never change, so the code's own names are free to. Every release must load the
pickles in tests/samples.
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
    # For each name in our part of the state, the attribute that it comes from. Any other attribute
    # is public, or Gymnasium's, or a subclass's, and is stored as Python would store it.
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
        """A search makes many copies, and nothing in a batch's state needs copying."""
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


# Format 1 was each object's attributes, by the names that they had then. It also names the classes
# batch.Batch and link.Link(path, threads), so those two must stay where they are.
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
    # A subclass that stores its own vars() also comes here, but with a Batch of today's.
    if isinstance(state["games"], Batch) and not hasattr(state["games"], "null_moves"):
        old = vars(state["games"])
        state["games"] = {
            "engine": old["_link"].settings(),
            "size": old["size"],
            "four": old["four"],
            "starts": old["_starts"].removeprefix(b" cells="),
            "lanes": old["_saved"],
            "legal": old["_legal"],
            "max_null_moves": None,  # there was no limit, and a pickle keeps its future
            "null_moves": bytes(8 * old["count"]),
        }
    return {"format": FORMAT, **state}

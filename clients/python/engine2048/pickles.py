"""How an environment is pickled and copied. docs/python.md describes the state.

The state's names never change, so the code's own names are free to. Every release must load the
pickles in tests/samples.
"""

from __future__ import annotations

import copy
import pickle
from typing import Any, ClassVar, TypeVar

from .batch import Batch

State = dict[str, Any]
Self = TypeVar("Self", bound="Picklable")

FORMAT = 2


class Picklable:
    # For each name in the state, the attribute that it comes from. Any other attribute is public,
    # or Gymnasium's, or a subclass's, and is stored as it is.
    _state_names: ClassVar[dict[str, str]]

    def __getstate__(self) -> State:
        others = dict(vars(self))
        state = {name: others.pop(own) for name, own in self._state_names.items() if own in others}
        if isinstance(state["games"], Batch):
            state["games"] = state["games"].state()
        return {"engine2048": FORMAT, **state, "attributes": others}

    def __setstate__(self, state: State) -> None:
        if "engine2048" not in state:
            state = _from_format_1(state, self._state_names)
        if state["engine2048"] > FORMAT:
            raise pickle.UnpicklingError("this environment was saved by a newer engine2048")
        if isinstance(state["games"], dict):
            state["games"] = Batch.from_state(state["games"])
        vars(self).update(state["attributes"])
        vars(self).update(
            {own: state[name] for name, own in self._state_names.items() if name in state}
        )

    def __deepcopy__(self: Self, memo: dict[int, Any]) -> Self:
        """A search makes many copies, and nothing in a batch's state needs copying."""
        twin = memo[id(self)] = type(self).__new__(type(self))
        state = self.__getstate__()
        if isinstance(state["games"], dict):
            memo[id(state["games"])] = state["games"]
        twin.__setstate__(copy.deepcopy(state, memo))
        return twin

    def __copy__(self: Self) -> Self:
        return copy.deepcopy(self)  # a shallow copy would play the very same games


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


def _from_format_1(attributes: State, names: dict[str, str]) -> State:
    state = {
        name: attributes.pop(old)
        for name, old in FORMAT_1_NAMES.items()
        if name in names and old in attributes
    }
    if isinstance(state["games"], Batch):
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
    return {"engine2048": FORMAT, **state, "attributes": attributes}

"""2048-engine from Python. The package runs the engine as a process, and holds no rule itself.

`Engine` plays and analyses one game. `VectorEnv` plays thousands at once, and needs NumPy. If
Gymnasium is installed, importing the package also registers the environment `Engine2048-v0`.
"""

from typing import TYPE_CHECKING

from . import registration, replies
from .engine import Engine
from .process import EngineError, EngineLost, find_engine

__all__ = ["DOWN", "LEFT", "RIGHT", "UP", "Engine", "EngineError", "EngineLost", "VectorEnv"]
__all__ += ["find_engine", "replies"]

LEFT, RIGHT, UP, DOWN = range(4)

if TYPE_CHECKING:
    from .vector import VectorEnv
else:

    def __getattr__(name: str) -> object:
        """Imports VectorEnv on first use, so that Engine works without NumPy."""
        if name != "VectorEnv":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .vector import VectorEnv

        return VectorEnv


registration.register()

"""2048-engine from Python. The package speaks the engine's protocol, and knows no rule.

`Engine` plays and analyses one game. `VectorEnv` plays thousands at once, and needs NumPy. Where
Gymnasium is installed, importing the package registers `Engine2048-v0`.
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
        """Imports NumPy only for those who ask for VectorEnv."""
        if name != "VectorEnv":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .vector import VectorEnv

        return VectorEnv


registration.register()

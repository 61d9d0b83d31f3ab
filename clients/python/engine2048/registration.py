"""Registers `Engine2048-v0` with Gymnasium, if Gymnasium is installed.

Gymnasium may be installed only because another package needs it, and may be very old. So no version
may make `import engine2048` fail. One that is too old is reported only when an environment is made.
"""

from __future__ import annotations

import re
from typing import Any

OLDEST_GYMNASIUM = (1, 1)


def register() -> None:
    try:
        import gymnasium
    except ImportError:
        return
    # No 4x4 game has this many legal moves: each adds at least 2 to tiles whose sum is below 2^18.
    spec: dict[str, Any] = {"max_episode_steps": 150_000}
    if _version() >= (0, 28):  # before that, it had no such argument
        spec["vector_entry_point"] = "engine2048.gym_env:GameVectorEnv"
    gymnasium.register("Engine2048-v0", "engine2048.gym_env:GameEnv", **spec)


def require_gymnasium() -> None:
    if _version() < OLDEST_GYMNASIUM:
        needed, found = (".".join(map(str, version)) for version in (OLDEST_GYMNASIUM, _version()))
        raise ImportError(
            f"Engine2048-v0 needs Gymnasium {needed} or later, and {found} is installed. "
            "Upgrade it, or use engine2048.VectorEnv, which needs only NumPy."
        )


def _version() -> tuple[int, ...]:
    import gymnasium

    return tuple(map(int, re.findall(r"\d+", gymnasium.__version__)[:2]))

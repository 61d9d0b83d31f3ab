"""Registers `Engine2048-v0` with Gymnasium 1.1 or later. Copy it together with vector_env.py.

    import gymnasium, gym_env

    env = gymnasium.make("Engine2048-v0", render_mode="ansi")
    envs = gymnasium.make_vec("Engine2048-v0", num_envs=4096)  # one engine plays them all

Both take `size`, `four` and `engine` as VectorEnv does, and have its observations, actions and
rewards, its `afterstates()`, and its option "boards" for `reset`.
"""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike
from vector_env import MAX_EXPONENT, Boards, Flags, Info, Rewards, VectorEnv

# An illegal action changes nothing, so a policy that ignores the mask might never finish. No
# 4x4 game has this many moves: each adds at least 2 to tiles that add up to less than 2^18.
MAX_EPISODE_STEPS = 150_000


class GameEnv(gymnasium.Env[Boards, Any]):
    """One game. `reset(seed=S)` starts the same one as the engine's `new S`."""

    metadata = {"render_modes": ["ansi", "human"], "render_fps": 4}

    def __init__(self, render_mode: str | None = None, **settings: Any) -> None:
        self.render_mode = _checked(render_mode)
        self._games = VectorEnv(1, **settings)
        self.observation_space = _board_space(self._games)
        self.action_space = spaces.Discrete(4)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Boards, Info]:
        boards, _ = self._games.reset(seed=_seed(seed, self.np_random), options=options)
        super().reset(seed=None if seed is None else int(seed))
        return boards[0], self._show(boards[0])

    def step(self, action: Any) -> tuple[Boards, float, bool, bool, Info]:
        if not self.action_masks().any():  # the engine would start the next game
            return self._board.copy(), 0.0, True, False, self._show(self._board)
        boards, rewards, over, _, _ = self._games.step(np.ravel(action))
        return boards[0], float(rewards[0]), bool(over[0]), False, self._show(boards[0])

    def action_masks(self) -> Flags:
        return np.array(self._games.action_masks()[0])

    def afterstates(self, boards: ArrayLike | None = None) -> tuple[Boards, Rewards, Flags]:
        if boards is None:
            after, rewards, legal = self._games.afterstates()
            return after[0], rewards[0], legal[0]
        return self._games.afterstates(boards)

    def render(self) -> Any:
        if self.render_mode == "human":
            print(draw(self._board))
        return draw(self._board) if self.render_mode == "ansi" else None

    def close(self) -> None:
        self._games.close()

    def _show(self, board: Boards) -> Info:
        self._board: Boards = board.copy()
        if self.render_mode == "human":
            self.render()
        return {"action_mask": self.action_masks().view(np.int8)}  # as `sample(mask=...)` wants it


class GameVectorEnv(gymnasium.vector.VectorEnv[Boards, Any, Any]):
    """Many games in one engine. `reset(seed=S)` gives game i the seed S + i."""

    metadata = {**GameEnv.metadata, "autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int | None = None,  # as for `gymnasium.make`, -1 is no limit too
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        self.num_envs, self.render_mode = num_envs, _checked(render_mode)
        self._limit = max_episode_steps if max_episode_steps and max_episode_steps > 0 else 1 << 62
        self._games = VectorEnv(num_envs, **settings)
        self.single_observation_space = _board_space(self._games)
        self.single_action_space = spaces.Discrete(4)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Boards, Info]:
        boards, _ = self._games.reset(seed=_seed(seed, self.np_random), options=options)
        super().reset(seed=None if seed is None else int(seed))
        self._options = {name: np.array(value) for name, value in (options or {}).items()}
        self._steps = np.zeros(self.num_envs, np.int64)
        self._ended: Flags = ~self._games.action_masks().any(axis=1)
        self._was_truncated = False
        return boards, self._show(boards)

    def step(self, actions: Any) -> tuple[Boards, Rewards, Flags, Flags, Info]:
        boards, rewards, over, _, _ = self._games.step(actions)
        if self._was_truncated and self._ended.any():
            boards = self._restart(boards, self._ended)
            rewards[self._ended] = 0
            over = ~self._games.action_masks().any(axis=1)
        self._steps += 1
        self._steps[self._ended] = 0
        truncated = self._steps >= self._limit
        self._was_truncated |= bool(truncated.any())
        self._ended = over | truncated
        return boards, rewards, over, truncated, self._show(boards)

    def action_masks(self) -> Flags:
        return self._games.action_masks()

    def afterstates(self, boards: ArrayLike | None = None) -> tuple[Boards, Rewards, Flags]:
        return self._games.afterstates(boards)

    def render(self) -> Any:
        self.action_masks()  # says so if there was no reset
        if self.render_mode == "human":
            print(*map(draw, self._boards), sep="\n")
        return tuple(map(draw, self._boards)) if self.render_mode == "ansi" else None

    def close_extras(self, **_: Any) -> None:
        if hasattr(self, "_games"):  # Gymnasium also closes an environment that failed to start
            self._games.close()

    def _restart(self, boards: Boards, ended: Flags) -> Boards:
        """The engine only restarts a game that is over, so this sets up all the boards anew.

        Its own restarts would then return to those boards, so later ones must come here too.
        """
        openings, _ = self._games.reset(options=self._options)
        boards[ended] = openings[ended]
        return self._games.reset(options={"boards": boards})[0]

    def _show(self, boards: Boards) -> Info:
        if self.render_mode:
            self._boards: Boards = boards.copy()
        if self.render_mode == "human":
            self.render()
        masks = self.action_masks().view(np.int8)
        return {"action_mask": masks, "_action_mask": np.ones(self.num_envs, np.bool_)}


def draw(board: Boards) -> str:
    """The tiles in columns, as the engine's `board` prints them."""
    rows = [[str(1 << tile if tile else 0) for tile in row] for row in board.tolist()]
    width = max(len(tile) for row in rows for tile in row)
    return "".join(" ".join(tile.rjust(width) for tile in row) + "\n" for row in rows)


def _board_space(games: VectorEnv) -> spaces.Box:
    return spaces.Box(0, MAX_EXPONENT + 1, games.size, np.uint8)  # two given tiles may merge


def _seed(seed: int | None, generator: np.random.Generator) -> int:
    """The engine's seed: the given one, or else the next from the environment's generator."""
    return int(generator.integers(1 << 63)) if seed is None else seed


def _checked(render_mode: str | None) -> str | None:
    if render_mode not in (None, "ansi", "human"):
        raise ValueError(f"render_mode is 'ansi', 'human' or None, not {render_mode!r}")
    return render_mode


gymnasium.register(
    "Engine2048-v0",
    entry_point=f"{__name__}:GameEnv",
    vector_entry_point=f"{__name__}:GameVectorEnv",
    max_episode_steps=MAX_EPISODE_STEPS,
)

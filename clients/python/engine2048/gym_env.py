"""The environment `Engine2048-v0`, for one game and for many. Needs Gymnasium 1.1 or later.

    env = gymnasium.make("engine2048:Engine2048-v0", render_mode="ansi")
    envs = gymnasium.make_vec("engine2048:Engine2048-v0", num_envs=4096)  # on one engine

Both take the settings of VectorEnv, and have its observations, actions and rewards, its
`afterstates` and `evaluate`, and its option "boards" for `reset`.
"""

from __future__ import annotations

from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from . import render
from .batch import Batch, Evaluation, integer
from .digits import MAX_EXPONENT, Boards, Flags, Rewards
from .pickles import Picklable
from .registration import require_gymnasium
from .vector import Info, VectorEnv

require_gymnasium()

DRAW = {"ansi": render.text, "human": render.text, "rgb_array": render.picture}


class Discrete(spaces.Discrete):  # type: ignore[type-arg]  # it is generic only from 1.2 on
    """The space of one game's actions. `sample` also takes the booleans of `action_masks`."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if isinstance(mask, np.ndarray) and mask.dtype == np.bool_:
            mask = mask.view(np.int8)
        return super().sample(mask, probability)


class GameEnv(Picklable, gymnasium.Env[Boards, Any]):
    """One game. `reset(seed=S)` starts the same one as the engine's `new S`."""

    metadata = {"render_modes": list(DRAW), "render_fps": 4}
    _state_names = {"games": "_games", "seed": "_seed", "board": "_board", "ended": "_over"}

    def __init__(self, render_mode: str | None = None, **settings: Any) -> None:
        self.render_mode = _checked(render_mode)
        self._games = Batch(1, **settings)
        self.observation_space = _board_space(self._games.size)
        self.action_space = Discrete(4)
        self._over = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Boards, Info]:
        starts = self._games.starts_of(options)
        own = _draw_seed(self.np_random) if seed is None else integer("seed", seed)
        boards = self._games.start(own, starts)
        super().reset(seed=None if seed is None else own)
        # Gymnasium's own vectors store a Python int in an int64, which a larger seed overflows.
        self._seed = own if own < 1 << 63 else np.uint64(own)
        return boards[0], self._show(boards[0], self.action_masks())

    def step(self, action: Any) -> tuple[Boards, float, bool, bool, Info]:
        if self._over:  # the engine would start the next game
            return (
                self._board.copy(),
                0.0,
                True,
                False,
                self._show(self._board, self.action_masks()),
            )
        boards, rewards, over, info = self._games.step(np.ravel(action))
        shown = self._show(boards[0], info["action_mask"][0])
        is_stuck = self._games.null_moves.stuck is not None
        return boards[0], float(rewards[0]), bool(over[0]), is_stuck, shown

    def action_masks(self) -> Flags:
        return self._games.masks().ravel()

    def afterstates(self, boards: ArrayLike | None = None) -> tuple[Boards, Rewards, Flags]:
        after, rewards, legal = self._games.afterstates(boards)
        return (after[0], rewards[0], legal[0]) if boards is None else (after, rewards, legal)

    def evaluate(self, boards: ArrayLike | None = None, *, depth: int | None = None) -> Evaluation:
        actions, values, unit = result = self._games.evaluate(boards, depth)
        return Evaluation(actions[0], values[0], unit) if boards is None else result

    def render(self) -> Any:
        self.action_masks()  # says so if there was no reset
        if self.render_mode == "human":
            return print(render.text(self._board))
        return DRAW[self.render_mode](self._board) if self.render_mode else None

    def close(self) -> None:
        self._games.close()

    def _show(self, board: Boards, legal: Flags) -> Info:
        self._board: Boards = board.copy()
        mask = legal.view(np.int8)  # as `sample(mask=...)` wants it
        self._over = 1 not in mask.tobytes()
        if self.render_mode == "human":
            self.render()
        return {"action_mask": mask, "seed": self._seed}


class Actions(spaces.MultiDiscrete):
    """The space of one action for each game. `sample` also takes info["action_mask"] as it is."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if not isinstance(mask, np.ndarray) or probability is not None:
            return super().sample(mask, probability)
        if mask.shape != (len(self.nvec), 4):
            raise ValueError(f"the mask needs the shape {(len(self.nvec), 4)}, not {mask.shape}")
        return np.where(mask, self.np_random.random(mask.shape), -1).argmax(axis=1)


class GameVectorEnv(Picklable, gymnasium.vector.VectorEnv[Boards, Any, Any]):
    """Many games in one engine, seeded as in VectorEnv. `reset` also takes "reset_mask"."""

    metadata = {**GameEnv.metadata, "autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}
    _state_names = {
        "games": "_games",
        "boards": "_boards",
        "steps": "_steps",
        "max_episode_steps": "_limit",
        "ended": "_ended",
        "out_of_time": "_out_of_time",
    }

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
        self.single_observation_space = _board_space(self._games.size)
        self.single_action_space = Discrete(4)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = Actions(np.full(num_envs, 4))
        self._steps = np.zeros(num_envs, np.int64)
        self._ended = np.zeros(num_envs, np.bool_)  # VectorEnv will start these again by itself
        self._out_of_time = np.zeros(num_envs, np.bool_)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Boards, Info]:
        is_full = "reset_mask" not in (options or {})
        own = _draw_seed(self.np_random) if seed is None and is_full else seed
        boards, info = self._games.reset(seed=own, options=options)
        super().reset(seed=None if seed is None else int(seed))
        lanes = np.asarray((options or {}).get("reset_mask", True))
        self._steps[lanes] = self._out_of_time[lanes] = self._ended[lanes] = False
        self._ended |= ~info["action_mask"].any(axis=1)
        return boards, self._show(boards, info)

    def step(self, actions: Any) -> tuple[Boards, Rewards, Flags, Flags, Info]:
        boards, rewards, over, stuck, info = self._games.step(actions)
        self._steps += 1
        self._steps[self._ended] = 0
        if self._out_of_time.any() and (cut := self._out_of_time & ~self._ended).any():
            boards, info = self._games.reset(options={"reset_mask": cut})
            rewards[cut] = self._steps[cut] = stuck[cut] = 0
            over[cut] = ~info["action_mask"][cut].any(axis=1)
        self._ended, self._out_of_time = over | stuck, self._steps >= self._limit
        return boards, rewards, over, stuck | self._out_of_time, self._show(boards, info)

    def action_masks(self) -> Flags:
        return self._games.action_masks()

    def afterstates(self, boards: ArrayLike | None = None) -> tuple[Boards, Rewards, Flags]:
        return self._games.afterstates(boards)

    def evaluate(self, boards: ArrayLike | None = None, *, depth: int | None = None) -> Evaluation:
        return self._games.evaluate(boards, depth=depth)

    def render(self) -> Any:
        self.action_masks()  # says so if there was no reset
        if self.render_mode == "human":
            return print(*map(render.text, self._boards), sep="\n")
        return tuple(map(DRAW[self.render_mode], self._boards)) if self.render_mode else None

    def close_extras(self, **_: Any) -> None:
        if hasattr(self, "_games"):  # Gymnasium also closes an environment that failed to start
            self._games.close()

    def _show(self, boards: Boards, info: Info) -> Info:
        if self.render_mode:
            self._boards: Boards = boards.copy()
        if self.render_mode == "human":
            self.render()
        everywhere = np.ones(self.num_envs, np.bool_)
        masks = info["action_mask"].view(np.int8)
        return {**info, "action_mask": masks, "_action_mask": everywhere, "_seed": everywhere}


def _board_space(size: tuple[int, int]) -> spaces.Box:
    return spaces.Box(0, MAX_EXPONENT + 1, size, np.uint8)  # two of the largest may merge


def _draw_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(1 << 63))


def _checked(render_mode: str | None) -> str | None:
    if render_mode is not None and render_mode not in DRAW:
        raise ValueError(f"render_mode is None or one of {list(DRAW)}, not {render_mode!r}")
    return render_mode

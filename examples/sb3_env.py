#!/usr/bin/env python3
"""Trains the PPO of stable-baselines3 on many games in one engine.

That library does not accept Gymnasium's vector environments, and its own vectors step one game at a
time. GameVecEnv wraps engine2048.VectorEnv in the library's VecEnv interface. Copy the class into
your own program.
"""

# mypy: allow-subclassing-any, disable-error-code="import-not-found"

from __future__ import annotations

import argparse
from typing import Any

import numpy as np
from engine2048 import VectorEnv
from engine2048.vector import Boards, Flags, Info, Rewards
from gymnasium import spaces
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecEnv, VecMonitor, VecNormalize


class GameVecEnv(VecEnv):
    """Takes the settings of VectorEnv. A game that ends starts again within the same step."""

    render_mode = None

    def __init__(self, num_envs: int, **settings: Any) -> None:
        self.games = VectorEnv(num_envs, **settings)
        super().__init__(num_envs, spaces.Box(0, 31, self.games.size, np.uint8), spaces.Discrete(4))

    def reset(self) -> Boards:
        boards, _ = self.games.reset(seed=self._seeds[0])
        self._reset_seeds()
        return boards

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Boards, Rewards, Flags, list[Info]]:
        boards, rewards, terminated, truncated, _ = self.games.step(self._actions)
        done = terminated | truncated
        infos: list[Info] = [{} for _ in range(self.num_envs)]
        for game in np.flatnonzero(done):
            infos[game]["terminal_observation"] = boards[game]
            infos[game]["TimeLimit.truncated"] = bool(truncated[game])
        if done.any():
            boards, _ = self.games.reset(options={"reset_mask": done})
        return boards, rewards, done, infos

    def action_masks(self) -> Flags:
        """sb3-contrib's MaskablePPO asks for these, through env_method."""
        return self.games.action_masks()

    def close(self) -> None:
        self.games.close()

    # The library expects one environment object for each game. Here this object stands for all.

    def env_method(self, name: str, *arguments: Any, indices: Any = None, **options: Any) -> Any:
        results = getattr(self, name)(*arguments, **options)
        return [results[game] for game in self._get_indices(indices)]

    def get_attr(self, name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, name) for _ in self._get_indices(indices)]

    def set_attr(self, name: str, value: Any, indices: Any = None) -> None:
        setattr(self, name, value)

    def env_is_wrapped(self, wrapper: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]


def main() -> None:
    parser = argparse.ArgumentParser(description="Trains PPO on 2048, and prints its mean score.")
    parser.add_argument("--steps", type=int, default=1_000_000)
    steps = parser.parse_args().steps

    env = VecNormalize(VecMonitor(GameVecEnv(256)), norm_obs=False)  # scales the rewards
    settings = {"n_steps": 64, "batch_size": 512, "n_epochs": 4, "gamma": 0.95}
    model = PPO("MlpPolicy", env, learning_rate=1e-3, seed=1, **settings).learn(steps)
    score, _ = evaluate_policy(model, env, n_eval_episodes=256, deterministic=False)
    print(f"mean score {score:.0f} after {model.num_timesteps} steps")
    env.close()


if __name__ == "__main__":
    main()

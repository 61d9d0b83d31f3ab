"""Many games of 2048 as one vector environment, in Gymnasium's shape. Needs only NumPy."""

from __future__ import annotations

import hashlib
import secrets

import numpy as np
from numpy.typing import ArrayLike

from .batch import MAX_NULL_MOVES, Batch, Evaluation, Info, integer
from .digits import Boards, Flags, Rewards
from .pickles import Picklable
from .process import StrPath

__all__ = ["Boards", "Evaluation", "Flags", "Info", "Rewards", "VectorEnv"]


class VectorEnv(Picklable):
    """`num_envs` games that move together.

    An observation is a board of exponents (0 is empty, 11 is 2048), an action is LEFT, RIGHT, UP
    or DOWN, and a reward is the score that the move gains. An action that the mask rules out
    changes nothing, and after `max_null_moves` of those in a row the game is truncated. A game that
    has terminated or been truncated ignores its next action and starts again, as in Gymnasium's
    next-step autoreset. info["seed"] has each game's own seed, for the engine's `new`.

    A copy or a pickle gets the same spawns. After a step that was interrupted, as by Ctrl-C, and in
    a forked process, there are no games until `reset`. Only `evaluate` uses `threads`.
    """

    _state_names = {"games": "_games", "next_seed": "_next_seed"}

    def __init__(
        self,
        num_envs: int = 1,
        size: int | tuple[int, int] = (4, 4),
        four: int = 10,
        engine: StrPath | None = None,
        threads: int = 1,
        max_null_moves: int | None = MAX_NULL_MOVES,
    ) -> None:
        self._games = Batch(num_envs, size, four, engine, threads, max_null_moves)
        self.num_envs, self.size, self.four = self._games.count, self._games.size, self._games.four
        self._next_seed = secrets.randbits(64)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Boards, Info]:
        """Starts new games, and returns their boards and info.

        With no seed, the games follow from the last seed given, or are random if there was none.

        options["boards"] is one board, or one for each environment. Every game starts from its
        board until the next full reset.

        options["reset_mask"] is a flag for each environment. Only the flagged games start again,
        and "boards" then applies only to the games that start in this call.
        """
        starts = self._games.starts_of(options, "reset_mask")
        first = _spread(self._next_seed if seed is None else integer("seed", seed))
        if options and "reset_mask" in options:
            lanes = np.asarray(options["reset_mask"])
            if lanes.shape != (self.num_envs,) or lanes.dtype != np.bool_:
                raise ValueError(f"reset_mask needs {self.num_envs} booleans, not {lanes!r}")
            boards = self._games.restart(lanes, None if seed is None else first, starts)
        else:
            boards = self._games.start(first, starts)
            self._next_seed = _spread(first)
        return boards, self._games.info()

    def step(self, actions: ArrayLike) -> tuple[Boards, Rewards, Flags, Flags, Info]:
        """Returns observations, rewards, terminations, truncations and info."""
        games = self._games
        were_stuck = games.null_moves.stuck
        boards, rewards, over, info = games.step(actions)
        if were_stuck is not None:  # the engine restarts finished games, but not truncated ones
            boards, info = games.restart(were_stuck, None, None), games.info()
            rewards[were_stuck] = 0
            over = ~info["action_mask"].any(axis=1)
        stuck = games.null_moves.stuck
        truncated = np.zeros(self.num_envs, np.bool_) if stuck is None else stuck.copy()
        return boards, rewards, over, truncated, info

    def action_masks(self) -> Flags:
        """For each game, whether each of the four actions changes its board."""
        return self._games.masks()

    def afterstates(self, boards: ArrayLike | None = None) -> tuple[Boards, Rewards, Flags]:
        """What each action does before its spawn: the board, the reward, and whether it is legal.

        `boards` has the shape (..., rows, columns), whatever this environment's size; by default
        they are its own games, which do not move. The results have the shapes
        (..., 4, rows, columns), (..., 4) and (..., 4). An illegal action leaves its board as it is.
        """
        return self._games.afterstates(boards)

    def evaluate(self, boards: ArrayLike | None = None, *, depth: int | None = None) -> Evaluation:
        """The engine's `hint` for each board. `boards` is as for `afterstates`.

        Returns the best actions, in the shape (...), the values, in the shape (..., 4), and the
        unit of those values.
        """
        return self._games.evaluate(boards, depth)

    def close(self) -> None:
        self._games.close()

    def __enter__(self) -> VectorEnv:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _spread(seed: int) -> int:
    """Hashes the user's seed into the seed of a run's first game.

    A run's games have consecutive seeds, so without the hash, runs 1 and 2 would share nearly all
    their games. The result is below 2^62, which leaves room to count up within an int64.
    """
    if seed < 0:
        raise ValueError(f"a seed is not negative, as {seed} is")
    return int.from_bytes(hashlib.sha256(b"%d" % seed).digest()[:8], "big") >> 2

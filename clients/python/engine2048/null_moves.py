"""Counts each game's null moves in a row, so that a stuck policy can be truncated.

A null move is one that changes nothing. Counting them takes several NumPy operations, which would
slow every step. But if the longest run so far is 5, no game can reach a limit of 100 in the next 94
steps. So each step is only noted, and the notes are counted when some game might have reached the
limit.
"""

from __future__ import annotations

import numpy as np

from . import digits
from .digits import Flags, Integers

MOST_NOTED = 100  # steps, which bounds the memory

# Whether a move is null, indexed by the ASCII codes of the game's `legal` digit and of the move's
# letter. A game that is over starts again at any move, so none of its moves is null.
IS_NULL = np.zeros((128, 128), np.bool_)
IS_NULL[:, digits.LETTERS] = ~digits.MASKS
IS_NULL[digits.ZERO] = False


class NullMoves:
    def __init__(self, limit: int | None, runs: Integers) -> None:
        self.limit = limit
        self._runs = runs  # as they were before the noted steps
        self._noted: list[tuple[bytes, bytes]] = []
        self._look_at_runs()

    def note(self, legal: bytes, letters: bytes) -> None:
        """Notes one step: the `legal` digits from before it, and the letters of its moves."""
        if self.limit:
            self._noted.append((legal, letters))
            if len(self._noted) >= self._steps_to_limit:
                self._count()

    def runs(self) -> Integers:
        self._count()
        return self._runs

    def forget(self, lanes: Flags) -> None:
        self.runs()[lanes] = 0
        self._look_at_runs()

    def _count(self) -> None:
        """Brings the runs up to date from the noted steps.

        It walks back from the latest step, and drops each lane at its first move that was not null.
        Lanes that are left at the end add the run that they had before the notes.
        """
        if not self._noted:
            return
        runs, lanes = np.zeros_like(self._runs), np.arange(len(self._runs))
        while self._noted and len(lanes):
            legal, letters = (np.frombuffer(text, np.uint8)[lanes] for text in self._noted.pop())
            lanes = lanes[IS_NULL[legal, letters]]
            runs[lanes] += 1
        runs[lanes] += self._runs[lanes]
        self._runs, self._noted = runs, []
        self._look_at_runs()

    def _look_at_runs(self) -> None:
        to_go = self.limit - int(self._runs.max(initial=0)) if self.limit else MOST_NOTED
        self._steps_to_limit = min(to_go, MOST_NOTED)
        # The lanes that have reached the limit, or None if none has.
        self.stuck: Flags | None = self._runs >= self.limit if self.limit and to_go <= 0 else None

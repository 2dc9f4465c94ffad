"""The checks of `_model/audit.py` that a batch of games can make, by playing a turn again.

Chance from outside `luck` would be shared by all the games of a batch, so it must be refused.
"""

from __future__ import annotations

import numpy as np

from tossup._model.audit import FlipWatch, SourceLine, idle_flip
from tossup._model.diagnostics import StrictLuck, blame
from tossup._model.replay import unrepeatable
from tossup._solvers.numeric.batches import Arrays, Batch
from tossup.luck import Luck
from tossup.turn import Turn

REPEATS = 12  # of one game's turn
FEW, MANY = 16, 4_096  # games, to find a flip that `Side` reports, and to see if it matters


class BatchAudit(Arrays):
    """It has a generator of its own, so the simulation's games do not depend on it."""

    def __init__(self, turn: Turn) -> None:
        super().__init__(turn, np.random.default_rng(0), "game.simulate()")
        self._watch = FlipWatch()
        self.luck = StrictLuck(Luck(self._watch.watching(self._discrete), self._requests))

    def check(self, batch: Batch) -> None:
        """Raise at the first slip in a turn from these states."""
        once = self._results(batch, 1)
        if any(self._results(batch, 1) != once for _ in range(REPEATS)):
            blame(unrepeatable(), self._turn, batch.shape)
        self._results(batch, FEW)
        for line in list(self._watch.suspects):
            if self._results(batch, MANY) == self._results(batch, MANY, line):
                blame(idle_flip(*line), self._turn, batch.shape)
        self._watch.suspects.clear()

    def _results(self, batch: Batch, games: int, fixed: SourceLine | None = None) -> list[object]:
        self._generator, self._watch.fixed = np.random.default_rng(0), fixed
        some = Batch(batch.shape, games, [np.resize(each, games) for each in batch.columns])
        return [(to.first(), to.size, to.total_score(), self._depth) for to in self.take_turn(some)]

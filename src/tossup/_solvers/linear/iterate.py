"""The power method, mass <- mass P, in floating point, for proven lower bounds on absorption.

Every number is 0 or more, so a sum of k rounded products is within k + 2 units in the last place of
the truth. Each result is shrunk by more than that, and so is never too large.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from tossup._model.graph import Row
from tossup._progress import Progress

ULP = 2.0**-52
NEGLIGIBLE = 1e-140  # anything smaller is dropped, so that no product underflows
FINEST = Fraction(1, 10**11)  # below this, the shrinking uses up the tolerance
BATCH = 16  # turns


def iterate(rows: Sequence[Row], leaving: float, most_moves: int) -> dict[int, Fraction]:
    """At least this much mass reaches each absorbing node. Less than `leaving` is still moving."""
    import numpy as np

    lengths = np.array([len(row.targets) for row in rows])
    sources = np.repeat(np.arange(len(rows)), lengths)
    targets = np.array([target for row in rows for target in row.targets])
    chances = np.array([int(weight) / int(row.total) for row in rows for weight in row.weights])
    chances[chances < NEGLIGIBLE] = 0
    chances *= 1 - (np.bincount(targets)[targets] + 4) * ULP
    absorbing = np.flatnonzero(lengths == 0)
    mass, rested = np.zeros(len(rows)), np.zeros(len(absorbing))
    mass[0], turns = 1, 0
    with Progress("Narrowing the bounds", unit="turns") as progress:
        while mass.sum() >= leaving and turns * (len(targets) + 2_000) < most_moves:
            for _ in range(BATCH):
                mass[:] = np.bincount(targets, mass[sources] * chances, len(rows))
                rested += mass[absorbing]
                mass[absorbing] = 0
                mass[mass < NEGLIGIBLE] = 0
            turns += BATCH
            progress.update(turns)
    rested *= 1 - (turns + 2) * ULP
    return {int(node): Fraction(share) for node, share in zip(absorbing, rested, strict=True)}

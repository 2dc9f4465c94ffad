"""What a simulation remembers of its games, in memory that does not grow with their number."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from tossup.turn import Outcome

if TYPE_CHECKING:
    from tossup._solvers.numeric.batches import Batch

RationalScore = int | Fraction

MOST_KEPT = 10**6  # continuous outcomes


class Moments(NamedTuple):
    """How many numbers there are, their mean, and the sum of their squared distances from it."""

    games: int = 0
    mean: float = 0.0
    squares: float = 0.0

    @classmethod
    def of_counts(cls, counts: Collection[tuple[RationalScore, int]]) -> Moments:
        if not (games := sum(count for _, count in counts)):
            return cls()
        mean = float(sum(value * count for value, count in counts) / games)
        return cls(games, mean, sum((value - mean) ** 2 * count for value, count in counts))

    @classmethod
    def of_array(cls, values: Any, games: int) -> Moments:
        """The values are an array, or one float for all the games."""
        if type(values) is float:
            return cls(games, values)
        mean = float(values.mean())
        return cls(games, mean, float(((values - mean) ** 2).sum()))

    def pooled(self, other: Moments) -> Moments:
        """The moments of both lots together, by the formula of Chan, Golub and LeVeque."""
        if not self.games or not other.games:
            return self if self.games else other
        games, step = self.games + other.games, other.mean - self.mean
        between = step * step * self.games * other.games / games
        mean = self.mean + step * other.games / games
        return Moments(games, mean, self.squares + other.squares + between)

    @property
    def variance(self) -> float:
        return self.squares / (self.games - 1) if self.games > 1 else math.nan


class Tally:
    """Discrete outcomes and scores are counted, and continuous ones are summed up as `Moments`.

    Each game with a continuous outcome is also `kept` with the same chance, `share_kept`.
    """

    def __init__(self, games: int) -> None:
        self.games, self.turns, self.flips = games, 0, 0
        self.counts: dict[Outcome, int] = defaultdict(int)
        self.lengths: dict[int, int] = defaultdict(int)
        self.scores: dict[RationalScore, int] = defaultdict(int)
        self.drawn_scores = self.drawn_outcomes = Moments()
        self.kept: list[Batch] = []
        self.share_kept = min(1.0, MOST_KEPT / max(games, 1))

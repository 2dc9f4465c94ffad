"""What many games came to: shares, means and their confidence intervals."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from typing import TYPE_CHECKING

from tossup import _document as display
from tossup._model import events
from tossup._model.events import Event
from tossup._model.frozen import Frozen, FrozenDict
from tossup._model.rules import in_order
from tossup._model.values import exact
from tossup._solvers.tally import Moments, RationalScore, Tally
from tossup.errors import TossupError
from tossup.turn import Outcome

if TYPE_CHECKING:
    from tossup._model.values import Number


class Simulation(Frozen):
    """The tally of many games. Made by `game.simulate(games)`.

    `counts` maps each outcome to its count, and `unfinished` counts the games that were cut off.
    `lengths` maps a number of turns to the games that ended then. `turns` and `flips` are means
    over all the games, each counted as far as it got. Where outcomes are continuous there are no
    `counts`, but `sample` is an array of the outcomes: all of them, or about a million at random.

    >>> from tossup import End, Game
    >>> tally = Game(lambda state, luck: End(luck.flip()), start=0).simulate(10**6, seed=1)
    >>> low, high = tally.interval("H", confidence=0.999)
    >>> low < 1 / 2 < high
    True
    """

    def __init__(self, tally: Tally) -> None:
        self._tally, self.games = tally, tally.games
        self.unfinished = self.games - sum(tally.lengths.values())
        self.lengths = FrozenDict(sorted(tally.lengths.items()))
        self.turns, self.flips = (
            total / self.games if self.games else math.nan for total in (tally.turns, tally.flips)
        )
        self._counts = FrozenDict((each, tally.counts[each]) for each in in_order(tally.counts))
        self._scores = Moments.of_counts(tally.scores.items()).pooled(tally.drawn_scores)

    @property
    def counts(self) -> dict[Outcome, int]:
        """The number of games that had each outcome."""
        return self._counts

    def share(self, outcome: Event) -> float:
        """The fraction of the games that had this outcome, or event: an estimate of its chance."""
        wins, _, games = self._count(outcome)
        return wins / games if games else math.nan

    def interval(self, outcome: Event, confidence: float = 0.95) -> tuple[float, float]:
        """Wilson's confidence interval for the chance of an outcome or event.

        The upper end allows that every game that was cut off might have had this outcome.
        """
        z, (wins, losses, games) = _normal_quantile(confidence), self._count(outcome)
        return _wilson_low(wins, games, z), 1 - _wilson_low(losses, games, z)

    def _count(self, event: Event) -> tuple[int, int, int]:
        """The games that ended in the event, those that ended outside it, and all of them."""
        wins = sum(self._counts[outcome] for outcome in events.matching(event, self._counts))
        return wins, self.games - wins - self.unfinished, self.games

    @property
    def payoff(self) -> float:
        """The mean outcome, where outcomes are numbers. A game that was cut off pays 0."""
        return _mean(self._payoffs())

    def payoff_interval(self, confidence: float = 0.95) -> tuple[float, float]:
        """A confidence interval for the expected payoff, by the normal approximation."""
        return _around_mean(self._payoffs(), confidence)

    def _amounts(self) -> list[tuple[RationalScore, int]]:
        amounts: list[tuple[RationalScore, int]] = []
        for outcome, games in self._counts.items():
            if (amount := events.payoff(outcome)).free_symbols:
                raise TossupError(
                    f"The outcome {display.brief(outcome)} has a symbol, so it has no average. "
                    "Build the game with a number in its place, or use game.solve().payoff."
                )
            amounts.append((Fraction(float(amount)), games))
        return amounts

    def _payoffs(self) -> Moments:
        counted = Moments.of_counts([(0, self.unfinished), *self._amounts()])
        return counted.pooled(self._tally.drawn_outcomes)

    def _require_ends(self) -> None:
        if self.unfinished or not self.games:
            raise TossupError(
                f"Only {self.games - self.unfinished:,} of {self.games:,} games ended, so their "
                "outcomes say too little. Raise max_turns, or ask for .payoff or .share(event)."
            )

    @property
    def mean(self) -> float:
        """The mean outcome. For this and the next five, all the games must have ended."""
        self._require_ends()
        return self.payoff

    @property
    def variance(self) -> float:
        """The sample variance of the outcome."""
        self._require_ends()
        return self._payoffs().variance

    @property
    def sd(self) -> float:
        """The square root of the variance."""
        return math.sqrt(self.variance)

    def cdf(self, x: Number) -> float:
        """The share of the outcomes that were at most x."""
        values, shares = self._steps()
        below = bisect_right(values, x if isinstance(x, float) else _float(x))
        return float(shares[below - 1]) if below else 0.0

    def quantile(self, q: Number) -> float:
        """The least outcome whose `cdf` is at least q."""
        if not 0 <= (level := _float(q)) <= 1:
            raise TossupError(f"A quantile needs a chance from 0 to 1, not {display.brief(q)}.")
        values, shares = self._steps()
        return float(values[bisect_left(shares, level)])

    @property
    def median(self) -> float:
        """The least outcome whose `cdf` is at least 1/2."""
        return self.quantile(0.5)

    def _steps(self) -> tuple[Sequence[float], Sequence[float]]:
        """The outcomes in increasing order, and the share that were each or less."""
        self._require_ends()
        values, counts = zip(*sorted(self._amounts()), strict=True)
        return [*map(float, values)], [below / self.games for below in accumulate(counts)]

    @property
    def score(self) -> float:
        """The mean total score, with each game counted as far as it got."""
        return _mean(self._scores)

    def score_interval(self, confidence: float = 0.95) -> tuple[float, float]:
        """A confidence interval for the expected score, by the normal approximation."""
        return _around_mean(self._scores, confidence)

    def __repr__(self) -> str:
        places = max(4, len(str(self.games)) // 2 + 1)
        rows, notes = self._table(places)
        if self.unfinished:
            notes.append(
                f"{self.unfinished:,} of {self.games:,} games were cut off before they ended. "
                "Raise max_turns to let them go on. If as many are cut off then, they may never "
                "end: see game.long_run(), or game.solve(repeats_beyond=k) for a walk that drifts."
            )
        if self._scores.mean or self._scores.squares:
            mean, low, high = (
                display.rough(x, places) for x in (self.score, *self.score_interval())
            )
            notes.append(f"Mean score {mean}, with a 95% interval of {low} to {high}.")
        return display.text_table(rows, notes)

    def _table(self, places: int) -> tuple[list[tuple[str, ...]], list[str]]:
        shown = list(self.counts)[: display.ROWS_SHOWN]
        rows: list[tuple[str, ...]] = [("outcome", "games", "share", "95% interval")]
        for name, outcome in zip(display.labels(shown), shown, strict=True):
            share, low, high = (
                f"{display.to_places(value, places):f}"
                for value in (self.share(outcome), *self.interval(outcome))
            )
            rows.append((name, f"{self.counts[outcome]:,}", share, f"{low} to {high}"))
        return rows, display.left_out(len(self.counts))


def _float(number: object) -> float:
    if getattr(read := exact(number), "free_symbols", None):
        raise TossupError(f"A simulation needs a number, not {read}. For a formula, use solve().")
    return float(read)


def _normal_quantile(confidence: float) -> float:
    from statistics import NormalDist

    level = exact(confidence)
    if not isinstance(level, Fraction) or not 0 < level < 1:
        raise TossupError(
            f"The confidence must lie between 0 and 1, such as 0.95, not {confidence!r}."
        )
    return -NormalDist().inv_cdf(float((1 - level) / 2))


def _mean(moments: Moments) -> float:
    return moments.mean if moments.games else math.nan


def _around_mean(moments: Moments, confidence: float) -> tuple[float, float]:
    z = _normal_quantile(confidence)
    if moments.games < 2:
        return -math.inf, math.inf
    reach = z * math.sqrt(moments.variance / moments.games)
    return moments.mean - reach, moments.mean + reach


def _wilson_low(wins: int, games: int, z: float) -> float:
    if not wins:
        return 0.0
    spread = z * math.sqrt(wins * (games - wins) / games + z * z / 4)
    return (wins + z * z / 2 - spread) / (games + z * z)

"""The simulation of a game whose outcomes are continuous, and so cannot be counted.

Means and variances use every game. Shares and quantiles use the sample, in which each game has the
same chance to be; the interval of a share is as wide as the size of the sample makes it.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, partial
from numbers import Real
from typing import Any, NoReturn

import numpy as np

from tossup import _document as display
from tossup._model import events
from tossup._model.events import Event
from tossup._solvers.numeric.batches import BLANK
from tossup._solvers.tally import RationalScore, Tally
from tossup.errors import TossupError
from tossup.simulation import Simulation
from tossup.turn import Outcome

TRIED = 20  # outcomes on which an event is tried with every check


class Sample(Simulation):
    """A `Simulation` with continuous outcomes. `sample` holds them, in a random order.

    It is an array of numbers, with a row for each outcome if they are all tuples of numbers.

    >>> from tossup import End, Game
    >>> tally = Game(lambda state, luck: End(luck.uniform()), start=0).simulate(10**5, seed=1)
    >>> round(tally.mean, 2), round(tally.share(lambda x: x < 1 / 4), 2), len(tally.sample)
    (0.5, 0.25, 100000)
    """

    def __init__(self, tally: Tally, generator: np.random.Generator) -> None:
        super().__init__(tally)
        self._cut_off = int(generator.binomial(self.unfinished, tally.share_kept))
        self._atoms = {x: generator.binomial(n, tally.share_kept) for x, n in self._counts.items()}
        self._seed = generator.integers(2**63)

    @property
    def counts(self) -> NoReturn:
        raise TossupError(
            "The outcomes are continuous, so they have no counts. Use .share(lambda x: x < 1/2), "
            ".mean or .sample, or draw them with show.density(simulation)."
        )

    @cached_property
    def sample(self) -> Any:
        """The outcomes: all of them, or about a million at random."""
        parts = [(each.shape.outcome, each.columns, each.size) for each in self._tally.kept]
        parts += [(outcome, (), games) for outcome, games in self._atoms.items()]
        arrays = [_as_floats(*part) for part in parts]
        if any(each is None for each in arrays) or len({x.shape[1:] for x in arrays}) > 1:
            arrays = [np.fromiter(self._outcomes(), dtype=object)]
        sample = np.random.default_rng(self._seed).permutation(np.concatenate(arrays))
        sample.flags.writeable = False
        return sample

    def _drawn(self) -> list[Outcome]:
        """The continuous outcomes that were kept, as Python's own values."""
        drawn: list[Outcome] = []
        for batch in self._tally.kept:
            columns = [column.tolist() for column in batch.columns]
            if batch.shape.outcome is BLANK:
                drawn += columns[0]
            else:
                drawn += (batch.filled(row).outcome for row in zip(*columns, strict=True))
        return drawn

    def _outcomes(self) -> list[Outcome]:
        return self._drawn() + [x for x, games in self._atoms.items() for _ in range(games)]

    def _count(self, event: Event) -> tuple[int, int, int]:
        if not events.is_test(event, self._counts):
            events.matching(event, [*self._counts, self._tally.kept[0].shape.outcome])
            if isinstance(event, str):  # A condition in quotes is refused only among numbers.
                events.matching(event, [*self._counts, 0])
            if not self._is_drawn(event):
                return super()._count(event)
            event = partial(operator.eq, float(event))  # type: ignore[arg-type]
        drawn, test = self._drawn(), event
        assert callable(test)
        events.matching(test, drawn[:TRIED])
        wins = sum(map(bool, map(test, drawn)))
        wins += sum(self._atoms[outcome] for outcome in events.matching(test, self._atoms))
        ended = len(drawn) + sum(self._atoms.values())
        return wins, ended - wins, ended + self._cut_off

    def _is_drawn(self, event: Event) -> bool:
        """Whether a formula in the draws came to just this number, as 0 times a draw does."""
        plain = (each.columns[0] for each in self._tally.kept if each.shape.outcome is BLANK)
        return isinstance(event, Real) and any(float(event) in column for column in plain)

    def _amounts(self) -> list[tuple[RationalScore, int]]:
        for batch in self._tally.kept:
            if batch.shape.outcome is not BLANK:
                events.payoff(batch.shape.outcome)  # which refuses a tuple
        return super()._amounts()

    def _steps(self) -> tuple[Sequence[float], Sequence[float]]:
        self._require_ends()
        self._amounts()
        values: Any = np.sort(self.sample.astype(float))
        shares: Any = np.arange(1, len(values) + 1) / len(values)
        return values, shares

    def _table(self, places: int) -> tuple[list[tuple[str, ...]], list[str]]:
        sample, rows = self.sample, list[tuple[str, ...]]()
        notes = [f"{self.games:,} games, with continuous outcomes."]
        if self._tally.share_kept < 1:
            notes.append(f"Shares and quantiles use {len(sample):,} of them, taken at random.")
        if sample.dtype == object or not len(sample):
            return [("some outcomes",), *((display.brief(x),) for x in sample[:5])], notes
        for i, values in enumerate(sample.reshape(len(sample), -1).T):
            is_whole = sample.ndim == 1 and not self.unfinished and self.games > 1
            centre = (self.mean, self.sd) if is_whole else (values.mean(), values.std())
            spread = np.quantile(values, [0.025, 0.5, 0.975], method="inverted_cdf")
            figures = (display.rough(float(x), places) for x in (*centre, *spread))
            rows.append((f"outcome[{i}]" if sample.ndim > 1 else "outcome", *figures))
            if is_whole:
                low, high = (display.rough(x, places + 1) for x in self.payoff_interval())
                notes.append(f"The mean has a 95% interval of {low} to {high}.")
        return [("", "mean", "sd", "2.5%", "median", "97.5%"), *rows], notes


def _as_floats(shape: Outcome, columns: Sequence[Any], games: int) -> Any:
    """An array of the outcomes, if they are numbers or tuples of numbers, and otherwise None."""
    parts, rest = shape if isinstance(shape, tuple) else [shape], iter(columns)
    if not parts or not all(x is BLANK or isinstance(x, int | float | Fraction) for x in parts):
        return None
    arrays = [next(rest) if x is BLANK else np.full(games, float(x)) for x in parts]
    return np.stack(arrays, axis=1) if isinstance(shape, tuple) else arrays[0]

"""Proven bounds for a game with continuous draws, by bisecting boxes.

Each draw is F⁻¹(U) for a uniform U of its own, so a game is a point of the unit cube, and the
chance of a *box* in that cube is its volume. The game is played on many boxes at once, in interval
arithmetic. A box that takes every fork one way adds its volume to a lower bound. One that straddles
a fork is halved, the heaviest first. In d dimensions, a gap of ε needs about ε^(1 - d) boxes.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, NoReturn

import numpy as np

from tossup._model.arithmetic import RoundedDown
from tossup._model.continuous import laws
from tossup._model.continuous.laws import Law
from tossup._model.continuous.stand_in import Backend, StandIn, stand_ins
from tossup._model.diagnostics import blame
from tossup._model.draws.odds import Odds, Option, Options
from tossup._model.draws.requests import Requests
from tossup._model.replay import MAX_PATHS, too_many_paths
from tossup._model.rules import read_result
from tossup._progress import Progress
from tossup._solvers.numeric import intervals
from tossup._solvers.numeric.intervals import Interval
from tossup._solvers.numeric.quantiles import enclosing_quantiles, number
from tossup.errors import RuleError
from tossup.luck import Luck
from tossup.turn import End, Outcome, State, Turn

WORK = "game.bounds()"
OVERHEAD = 1_000  # one operation costs as much as this many boxes more
AT_ONCE = 2**14  # boxes
MOST_HALVINGS = 52  # of one side, so that its ends are exact floats

Script = tuple[Any, ...]  # the way that each fork has gone


class Boxes(NamedTuple):
    """Side j of box i goes from `lows[i, j]`, and has length 2 ** -`halvings[i, j]`."""

    lows: Any
    halvings: Any

    def part(self, which: Any) -> Boxes:
        if type(which) is slice:
            return Boxes(self.lows[which], self.halvings[which])
        return Boxes(*(each.compress(which, axis=0) for each in self))

    def with_sides(self, sides: int) -> Boxes:
        """The same boxes in more dimensions: each new side is the whole of 0 to 1."""
        if (more := sides - self.lows.shape[1]) <= 0:
            return self
        return Boxes(*(np.pad(each, ((0, 0), (0, more))) for each in self))

    def halved(self, sides: int) -> Boxes:
        """Each box, cut across the longest of the sides whose bits are set."""
        among = np.array([side for side in range(sides.bit_length()) if sides >> side & 1])
        at = np.arange(len(self.lows)), among[self.halvings[:, among].argmin(axis=1)]
        uppers, halvings = self.lows.copy(), self.halvings.copy()
        halvings[at] += 1
        uppers[at] += np.ldexp(1.0, -halvings[at])
        halves = Boxes(np.concatenate([self.lows, uppers]), np.concatenate([halvings, halvings]))
        is_exact = halvings[at] <= MOST_HALVINGS  # the others are left in the gap for ever
        return halves if is_exact.all() else halves.part(np.tile(is_exact, 2))

    def volume(self) -> Fraction:
        boxes = np.bincount(self.halvings.sum(axis=1)).tolist()
        return Fraction(sum(n << k for k, n in enumerate(reversed(boxes))), 1 << len(boxes) - 1)


class _BoxesSplit(BaseException):
    """The boxes have gone different ways. No `except Exception` in a turn may swallow this."""


class _TooMuchWork(BaseException):
    """The search has used up its allowance."""


class BoxSearch(Backend):
    """`known` is the chance that is proved for each outcome, and `gap` is the rest."""

    def __init__(self, turn: Turn, start: State, most_work: int) -> None:
        self._turn, self._start, self._most_work = turn, start, most_work
        self._luck = Luck(self._discrete, Requests(RoundedDown(WORK), self))
        self.known: dict[Outcome, Fraction] = defaultdict(Fraction)
        self.gap, self.work, self.reachable = Fraction(1), 0, 1.0
        cube = Boxes(np.zeros((1, 0)), np.zeros((1, 0), np.int8))
        self._waiting: dict[Script, tuple[Fraction, list[Boxes]]] = {(): (Fraction(1), [cube])}
        self._changed: dict[Script, None] = {}

    def reach(self, goal: Fraction) -> bool:
        """Try to make the gap this small. If it fails, `reachable` guesses what would succeed."""
        history: list[tuple[int, float]] = []
        with Progress("Bounding", unit="steps") as progress, np.errstate(all="ignore"):
            try:
                while self.gap > goal and self._waiting:
                    self._play_heaviest(len(history))
                    progress.update(self.work)
                    self.reachable = float(self.gap)
                    history.append((self.work, self.reachable))
                    if self.work > self._most_work / 10:
                        self.reachable *= self.work / self._most_work  # as in two dimensions
                        self.reachable = max(self.reachable, _forecast(history, self._most_work))
                        if _forecast(history, 10 * self._most_work) > goal:
                            break
            except _TooMuchWork:
                self.reachable = float(self.gap)
        return self.gap <= goal

    def _play_heaviest(self, level: int) -> None:
        """Play on until every box that is left has a chance below 2 ** -level."""
        self._changed = dict.fromkeys(self._waiting)
        while self._changed:
            del self._changed[script := next(iter(self._changed))]
            weight, lots = self._waiting[script]
            most = level + math.log2(weight.numerator) - math.log2(weight.denominator)
            self._spend(0)
            if most < 0:
                continue
            sides = max(each.lows.shape[1] for each in lots)
            boxes = Boxes(
                *map(np.concatenate, zip(*(x.with_sides(sides) for x in lots), strict=True))
            )
            is_heavy = boxes.halvings.sum(axis=1) <= most
            del self._waiting[script]
            if not is_heavy.all():
                self._waiting[script] = weight, [boxes.part(~is_heavy)]
                boxes = boxes.part(is_heavy)
            for first in range(0, len(boxes.lows), AT_ONCE):
                self._play(script, weight, boxes.part(slice(first, first + AT_ONCE)))

    def _play(self, script: Script, weight: Fraction, boxes: Boxes) -> None:
        self._script, self._weight, self._boxes = script, weight, boxes
        self._forks = self._draws = 0
        state = result = self._start
        try:
            while not isinstance(result, End):
                self._spend(0)
                result = self._turn(state := result, self._luck)
                if not stand_ins(result):
                    result = read_result(result)
            if stand_ins(result):
                raise RuleError(
                    f"the outcome is continuous, but {WORK} gives the chances of separate "
                    "outcomes. End with a comparison, such as End(x < 1/2), or use game.simulate()."
                )
        except _BoxesSplit:
            return
        except Exception as error:
            blame(error, self._turn, state)
        self.known[result.outcome] += (chance := weight * boxes.volume())
        self.gap -= chance

    def _spend(self, boxes: int) -> None:
        self.work += boxes + OVERHEAD
        if self.work > self._most_work:
            raise _TooMuchWork

    def _wait(self, script: Script, weight: Fraction, boxes: Boxes) -> None:
        self._spend(boxes.lows.size)
        if len(boxes.lows):
            self._waiting.setdefault(script, (weight, []))[1].append(boxes)
            self._changed[script] = None

    def _fork(self, ways: Callable[[], Any], sides: int) -> Any:
        """The way of a fork. `ways()` has a whole number for each box, or NaN if it straddles."""
        if self._forks == len(self._script):
            found = np.broadcast_to(ways(), len(self._boxes.lows))
            self._spend(len(found))
            if not (found == found[0]).all():
                self._part(found, sides)
            self._script += (int(found[0]),)
        self._forks += 1
        return self._script[self._forks - 1]

    def _part(self, ways: Any, sides: int) -> NoReturn:
        straddles = np.isnan(ways)
        for way in np.unique(ways[~straddles]):
            self._wait((*self._script, int(way)), self._weight, self._boxes.part(ways == way))
        if sides:
            self._wait(self._script, self._weight, self._boxes.part(straddles).halved(sides))
        raise _BoxesSplit

    def is_less(self, first: Interval, second: Interval) -> bool:
        def ways() -> Any:
            return np.where(
                first.high < second.low, 1, np.where(first.low >= second.high, 0, np.nan)
            )

        return first is not second and bool(self._fork(ways, first.sides | second.sides))

    def floor(self, value: Interval) -> int:
        def ways() -> Any:
            whole = np.floor(value.low)
            return np.where(whole == np.floor(value.high), whole, np.nan)

        return self._fork(ways, value.sides)

    def _discrete(self, kind: str, odds: Odds, options: Options[Option], /) -> Option:
        """The hook of `luck`. Every box goes each way, with its share of the weight."""
        self._spend(0)
        if odds.paths > MAX_PATHS:
            raise too_many_paths(MAX_PATHS, kind)
        if not odds.picks:
            odds.list_picks()
        if len(odds.picks) == 1:
            return options[odds.picks[0]]
        if self._forks == len(self._script):
            for pick, weight in zip(odds.picks, odds.weights, strict=True):
                chance = Fraction(int(weight), int(odds.total))
                self._wait((*self._script, pick), self._weight * chance, self._boxes)
            raise _BoxesSplit
        self._forks += 1
        return options[self._script[self._forks - 1]]

    def constant(self, value: Any) -> Interval:
        return _constant(value)

    def apply(self, name: str, *values: Interval) -> Interval:
        self._spend(len(self._boxes.lows))
        return getattr(intervals, name)(*values)

    def score(self, value: Interval) -> None:
        """A score has no bearing on the chances."""

    def _side(self, law: Law | None = None) -> StandIn:
        """A new side of the boxes: uniform from 0 to 1, or passed through a law's quantiles."""
        side, self._draws = self._draws, self._draws + 1
        self._boxes = boxes = self._boxes.with_sides(self._draws)
        self._spend(boxes.lows.size)
        lows = boxes.lows[:, side]
        levels = Interval(lows, lows + np.ldexp(1.0, -boxes.halvings[:, side]), 1 << side)
        return StandIn(self, enclosing_quantiles(law, levels) if law else levels)

    def draw(self, law: Law) -> Any:
        if law.kind == "density":
            return self._side(law)
        first, *rest = (StandIn(self, self.value(each)) for each in law.parameters)
        if law.kind == "uniform":
            is_unit = [*map(type, law.parameters)] == [int, int] and law.parameters == (0, 1)
            return self._side() if is_unit else first + (rest[0] - first) * self._side()
        if law.kind == "exponential":
            return self._side(law) / first
        if law.kind == "normal":
            return first + rest[0] * self._side(law)
        count, level = 0, self._side()
        below = term = np.exp(-first)
        while not level < below:
            count += 1
            below += (term := term * first / count)
        return count

    def heads(self, flips: int, chance: Interval) -> int:
        p: Any = StandIn(self, chance)
        level, below = self._side(), 0
        for count in range(flips):
            below += math.comb(flips, count) * p**count * (1 - p) ** (flips - count)
            if level < below:
                return count
        return flips


@lru_cache(maxsize=256)
def _constant(value: Any) -> Interval:
    """A float stands for what `solve` takes it for, such as 1/10 or π, and otherwise for itself."""
    near, meant = number(value, WORK), laws.constant(value)
    return intervals.widened([np.float64(near)], 0) if meant is None else intervals.constant(meant)


def _forecast(history: list[tuple[int, float]], work: int) -> float:
    """The gap after this much work, if it goes on shrinking as a power of the work."""
    now, gap = history[-1]
    then, wider = next((each for each in reversed(history) if each[0] <= now / 4), history[0])
    return gap * (gap / wider) ** math.log(work / now, now / then) if then < now else 0

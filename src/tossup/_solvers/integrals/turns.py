"""A turn with its continuous draws integrated out, which any discrete solver can take.

The paths that lead to one state or End become one move. Its chance is the sum of their integrals,
and its score is their mean score. A choice ends a stage of the turn in the same way: the next stage
has the chances of its moves given that choice, and given what the chooser was told.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import sympy as sp
from sympy import Expr

from tossup._model.continuous.stand_in import StandIn, stand_ins
from tossup._model.moves import Move
from tossup._solvers.integrals.backend import Formulas, PathLister, SkipPath
from tossup._solvers.integrals.cases import Case, in_cases
from tossup._solvers.integrals.closed import NoFormula
from tossup._solvers.integrals.integrate import facts, total
from tossup._solvers.integrals.paths import CarriedDraw, TurnPath, holds_draw
from tossup._solvers.integrals.region import ONE
from tossup._solvers.integrals.simplify import NOT_FINITE, tidy
from tossup.chooser import RIVAL, YOU, Chooser
from tossup.errors import RuleError, TossupError
from tossup.luck import Luck
from tossup.turn import End, State, Turn

MoveOdds = tuple[tuple[Move, ...], tuple[Expr, ...]]  # the moves, and their chances
Scoring = Callable[[Callable[[int], Expr]], Expr]  # a move's score, from the moments of its paths'


def mean_score(moment: Callable[[int], Expr]) -> Expr:
    """A move scores the mean of its paths' scores, which leaves expected totals unchanged."""
    return moment(1)


def moves_of(
    paths: Sequence[TurnPath],
    scoring: Scoring | None = mean_score,
    case: Case | None = None,
    *,
    is_whole: bool = True,
) -> MoveOdds:
    """The moves that can happen. Unless the paths are a whole turn, their chances are scaled."""

    def summed(group: Iterable[TurnPath], power: int) -> Expr:
        parts = [(path, path.score**power if power else ONE) for path in group]
        return total(parts, case) if case else in_cases(partial(total, parts), facts(paths))

    groups: dict[tuple[State | End, int, Expr | None], list[TurnPath]] = {}
    for path in paths:
        fixed = sp.S.Zero if not scoring else None if holds_draw(path.score) else path.score
        groups.setdefault((path.to, path.flips, fixed), []).append(path)
    moves, chances = [], []
    for (to, flips, fixed), group in groups.items():
        if (chance := ONE if is_whole and len(groups) == 1 else summed(group, 0)) == 0:
            continue

        def moment(k: int, group: Any = group, chance: Expr = chance, fixed: Any = fixed) -> Expr:
            if fixed is not None:
                return fixed**k
            return mass if (mass := summed(group, k)) in NOT_FINITE else tidy(mass / chance)

        moves.append(Move(to, flips, scoring(moment) if scoring else sp.S.Zero))
        chances.append(chance)
    whole = sp.Add(*chances)
    if not is_whole:
        chances = [chance / whole for chance in chances]
    elif whole != 1:
        _check_total(whole)
    # The arithmetic knows no identities, so the longest chance is written as 1 minus the rest.
    last = max(range(len(chances)), key=lambda n: _size(chances[n]))
    moves.append(moves.pop(last))
    del chances[last]
    return tuple(moves), (*chances, 1 - sp.Add(*chances))


def _size(chance: Expr) -> tuple[int, int]:
    return (0, 0) if chance.is_Rational else (1 + chance.count(sp.Integral), sp.count_ops(chance))


def _check_total(whole: Expr) -> None:
    """The chances were found one by one, so that they add up to 1 is a check on them all."""
    symbols = sorted(whole.free_symbols, key=str)
    if symbols and not whole.replace(sp.exp, lambda _: ONE).is_rational_function():
        return  # it may be 1 only in its own case
    value = whole.xreplace({s: sp.Rational(31 + 7 * n, 97) for n, s in enumerate(symbols)})
    if (gap := abs(value.evalf(20) - 1)) is sp.nan or gap > 1e-12:
        raise TossupError(
            "The chances of one turn do not add up to 1. Check that each rate is above 0 and each "
            "low is below its high, whatever the symbols stand for: declare them positive=True."
        )


def take(moves: MoveOdds, luck: Luck) -> State | End:
    """Make one of the moves."""
    to, flips, score = luck.choose(moves[0], chances=moves[1])
    if flips:
        luck.heads(flips, 1)
    if score != 0:
        luck.score(score)
    return to


class _Asking(BaseException):
    """A choice, which ends a stage. The arguments are the side, the options and what it knows."""


class _Pending(NamedTuple):
    side: int
    options: tuple[Hashable, ...]
    knowing: Hashable


class Integrated:
    """The discrete turn. With `is_paid`, an outcome that is a draw is added to the score."""

    def __init__(self, turn: Turn, *, is_paid: bool = False) -> None:
        self.__name__ = getattr(turn, "__name__", "turn")
        self._turn, self._is_paid, self._sides = turn, is_paid, 0
        self._made: tuple[tuple[_Pending, Hashable], ...] = ()
        self._listers: dict[Hashable, PathLister] = {}
        self._stages: dict[Hashable, tuple[MoveOdds, bool]] = {}

    def __call__(self, state: State, luck: Luck, *choosers: Chooser) -> State | End:
        self._sides, self._made = len(choosers), ()
        while True:
            if (state, self._made) not in self._stages:
                self._stages[state, self._made] = self._stage(state)
            moves, is_sure = self._stages[state, self._made]
            to = moves[0][0].to if is_sure else take(moves, luck)
            if type(to) is not _Pending:
                return to
            option = choosers[to.side == RIVAL].choose(to.options, knowing=to.knowing)
            self._made += ((to, option),)

    def _stage(self, state: State) -> tuple[MoveOdds, bool]:
        """The moves that follow the choices made, and whether that is a choice with no luck."""
        if self._made not in self._listers:
            self._listers[self._made] = PathLister(self._take, self._turn)
        paths = (lister := self._listers[self._made])(state)
        if len(self._stages).bit_count() < 2:  # audit at powers of 2: any may be the last
            lister.audit()
        for path in (path for path in paths if path.is_continuous):
            if type(path.to) is not End:
                raise CarriedDraw
            raise NoFormula("only solve takes an outcome that is a continuous draw")
        paths = [
            p._replace(score=sp.S.Zero, flips=0) if type(p.to) is _Pending else p for p in paths
        ]
        moves = moves_of(paths, is_whole=not self._made)
        if any(move.score in NOT_FINITE for move in moves[0]):
            raise NoFormula("the score of one turn has no finite mean")
        return moves, len(paths) == 1 and type(paths[0].to) is _Pending and not paths[0].variables

    def _take(self, backend: Formulas, state: State, luck: Luck) -> State | End:
        waiting = list(self._made)

        def decide(side: int, options: tuple[Hashable, ...], knowing: Hashable) -> Hashable:
            if stand_ins((options, knowing)):
                raise RuleError(
                    "a choice is made knowing a continuous draw, and best play for that is not "
                    "offered. Try a threshold t, which may be a symbol: game.following(lambda "
                    "state, x: ... if x > t else ...). Or tell the chooser less, as knowing=x > t."
                )
            if not waiting:
                raise _Asking(side, options, knowing)
            choice, option = waiting.pop(0)
            if choice != (side, options, knowing):
                raise SkipPath
            return option

        choosers = [Chooser(side, decide) for side in (YOU, RIVAL)[: self._sides]]
        try:
            result = self._turn(state, luck, *choosers)
        except _Asking as asking:
            return _Pending(*asking.args)
        if waiting:
            raise SkipPath
        if self._is_paid and type(result) is End and type(result.outcome) is StandIn:
            luck.score(result.outcome)
            return End(0)
        return result

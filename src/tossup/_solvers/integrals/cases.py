"""An answer with symbols may come in cases, as Pr(U < t) is 0, t or 1.

A computation asks its `Case` for the sign of any formula in the symbols. If either is possible, the
case takes one, and the computation is run again for the other. Its result holds throughout the
case, since it would take the same branches there. A *wall* is a formula that must be positive.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import sympy as sp
from sympy import Expr, Symbol
from sympy.core.relational import Relational

from tossup._solvers.integrals.closed import NoFormula
from tossup._solvers.integrals.region import EVERYWHERE, ONE, Region, cut, linear_form
from tossup._solvers.integrals.simplify import NOT_FINITE
from tossup.errors import TossupError

Result = TypeVar("Result")
Walls = tuple[Expr, ...]
AtPoint = Callable[[Mapping[Symbol, Expr]], Expr]

MOST_CASES, MOST_SECONDS = 100, 60  # of processor time


class Case:
    """The values of the symbols for which the `facts` and the `walls` are all positive."""

    def __init__(self, facts: Walls, walls: Walls, deadline: float) -> None:
        self.facts, self.walls, self._deadline = facts, walls, deadline
        self.others: list[Walls] = []
        self.memo: dict[object, Any] = {}  # what has been worked out in this case
        self._region: Region = EVERYWHERE.within([*facts, *walls]) or EVERYWHERE

    def check_time(self) -> None:
        """Refuse work that has gone on for too long, over all its cases."""
        if time.process_time() > self._deadline:
            raise NoFormula(f"its integrals take more than {MOST_SECONDS} seconds")

    def sign(self, formula: Expr) -> int:
        """1 or -1, or 0 if the formula is 0 throughout."""
        if formula.is_number:
            if formula.is_extended_positive or formula.is_extended_negative:
                return 1 if formula.is_extended_positive else -1
            if formula == 0 or formula.equals(0):
                return 0
            raise NoFormula(f"the sign of {formula} could not be found")
        if formula not in self.memo:
            if all(atom.is_Symbol or atom is ONE for atom in linear_form(formula)[0]):
                return self._side(formula) if linear_form(formula)[0] else 0
            sign = 1
            for factor in sp.Mul.make_args(sp.factor(formula)):
                is_power = factor.is_Pow and factor.exp.is_Integer
                base, power = factor.args if is_power else (factor, 1)
                sign *= self._sign_of_factor(base) if power % 2 else 1
            self.memo[formula] = sign
        return self.memo[formula]

    def _sign_of_factor(self, factor: Expr) -> int:
        if factor.is_number:
            return self.sign(factor)
        if factor.is_nonnegative or factor.is_nonpositive:
            return 1 if factor.is_nonnegative else -1
        x, *others = factor.free_symbols
        if others or (polynomial := factor.as_poly(x)) is None:
            return self._side(factor)
        sign = self.sign(polynomial.LC())
        for root in _real_roots(polynomial):
            sign *= self._side(x - root)
        return sign

    def _side(self, wall: Expr) -> int:
        above, below = cut(self._region, wall), cut(self._region, -wall)
        if above and below:
            self.others.append((*self.walls, -wall))
            self._region, self.walls = above, (*self.walls, wall)
        return 1 if above else -1

    def resolved(self, formula: Expr) -> Expr:
        """The formula with each Piecewise replaced by the piece that holds in this case."""

        def holds(test: Relational) -> Any:
            if isinstance(test, sp.Eq | sp.Ne):
                return sp.S(isinstance(test, sp.Ne))
            return test.func(self.sign(test.lhs - test.rhs), 0)

        def piece(*pieces: Any) -> Expr:
            tests = ((e, test.replace(lambda t: t.is_Relational, holds)) for e, test in pieces)
            return next((e for e, test in tests if test == sp.true), sp.nan)

        return formula.replace(sp.Piecewise, piece) if formula.has(sp.Piecewise) else formula


def _real_roots(polynomial: sp.Poly) -> list[Expr]:
    if polynomial.domain in (sp.ZZ, sp.QQ):
        return polynomial.real_roots()
    roots = sp.roots(polynomial, multiple=True)
    if len(roots) < polynomial.degree() or any(root.is_real is None for root in roots):
        raise NoFormula(f"the roots of {polynomial.as_expr()} could not be found")
    return [root for root in roots if root.is_real]


def every_case(
    work: Callable[[Case], Result], facts: Iterable[Expr] = ()
) -> list[tuple[Walls, Result]]:
    """The walls of each case in which the facts are positive, and what the work gives there."""
    known, found, deadline = tuple(facts), [], time.process_time() + MOST_SECONDS
    waiting: list[Walls] = [()]
    while waiting:
        case = Case(known, waiting.pop(), deadline)
        result = work(case)
        found.append((case.walls, result))
        waiting += case.others
        if len(found) + len(waiting) > MOST_CASES:
            raise NoFormula(f"its formula has more than {MOST_CASES} cases")
    return found


def in_cases(
    work: Callable[[Case], Expr], facts: Sequence[Expr] = (), at: AtPoint | None = None
) -> Expr:
    """What the work gives, as one formula for all the cases."""
    return joined(every_case(work, facts), at, facts)


class FormulaPiece(NamedTuple):
    """A formula, and the interval in which it holds."""

    formula: Expr
    low: Expr
    high: Expr


def intervals(
    cases: Sequence[tuple[Walls, Expr]], x: Symbol, facts: Sequence[Expr] = ()
) -> list[FormulaPiece] | None:
    """The cases as intervals of x from left to right, or None if that is not what they are."""
    by_low = {}
    for walls, formula in cases:
        ends: dict[bool, list[Expr]] = {True: [], False: []}
        for wall in needed(walls, facts):
            if not (slope := wall.diff(x)).is_number or slope == 0:
                return None
            ends[bool(slope > 0)].append(sp.expand(x - wall / slope))
        if any(len(side) > 1 and sp.Tuple(*side).free_symbols for side in ends.values()):
            return None
        low, high = max(ends[True], default=-sp.oo), min(ends[False], default=sp.oo)
        if not (high - low).is_extended_nonpositive:
            if low in by_low:
                return None
            by_low[low] = FormulaPiece(formula, low, high)
    highs = {piece.high for piece in by_low.values()}
    pieces = [by_low.pop(next(low for low in by_low if low not in highs))]
    while pieces[-1].high in by_low:
        pieces.append(by_low.pop(pieces[-1].high))
    return None if by_low else pieces


def needed(walls: Sequence[Expr], facts: Sequence[Expr]) -> list[Expr]:
    """The walls, less those that follow from the others."""
    kept = list(dict.fromkeys(walls))
    for wall in list(kept):
        if not EVERYWHERE.within([*facts, *(other for other in kept if other != wall), -wall]):
            kept.remove(wall)
    return kept


def joined(
    cases: Sequence[tuple[Walls, Expr]], at: AtPoint | None = None, facts: Sequence[Expr] = ()
) -> Expr:
    """One formula for all the cases. Where it jumps, `at` finds its value at the very point.

    >>> t = sp.Symbol("t")
    >>> in_cases(lambda case: t if case.sign(t**2 - 1) < 0 else t**3)
    Piecewise((t**3, t <= -1), (t, t <= 1), (t**3, True))
    """
    formulas = {formula for _, formula in cases}
    if len(cases) == 1 or (len(formulas) == 1 and not (at and formulas & {*NOT_FINITE})):
        return cases[0][1]
    x = _last_symbol(sp.Tuple(*(wall for walls, _ in cases for wall in walls)))
    if (pieces := intervals(cases, x, facts)) is None:
        return _in_several_symbols(cases, facts)
    tested = []
    for (formula, _, end), (following, _, _) in pairwise(pieces):
        left, right = (each.subs(x, end) for each in (formula, following))
        if formula == following and not left.has(sp.zoo, *NOT_FINITE):
            continue
        value = right if left == 0 and not right.has(sp.nan, sp.zoo) else left
        if at and (value.has(sp.zoo, *NOT_FINITE) or not _is_same(left, right)):
            value = _at_point(at, {x: end})
        tested.append((formula, x <= end if _is_same(value, left) else x < end))
        if not _is_same(value, left) and not _is_same(value, right):
            tested.append((value, x <= end))
    return sp.Piecewise(*tested, (pieces[-1].formula, True))


def _last_symbol(formula: Expr) -> Symbol:
    """The variable of a cdf, if it is there, and otherwise the last in the alphabet."""
    return max(formula.free_symbols, key=lambda symbol: (symbol.is_Dummy, symbol.name))


def _at_point(at: AtPoint, point: Mapping[Symbol, Expr]) -> Expr:
    try:
        return at(point)
    except TossupError:  # the game or the question makes no sense there
        return sp.nan


def _is_same(first: Expr, second: Expr) -> bool:
    if first == second or not sp.Tuple(first, second).has(sp.Integral, sp.nan, sp.zoo, sp.oo):
        return bool(first == second or sp.expand(first - second) == 0)
    gap = first - second
    return bool(gap.is_number and gap.evalf(20, chop=1e-15) == 0)


def _in_several_symbols(cases: Sequence[tuple[Walls, Expr]], facts: Sequence[Expr]) -> Expr:
    """A boundary goes with the side on which the last symbol is larger, as a cdf needs."""

    def test(wall: Expr) -> Any:
        if not (slope := wall.diff(x := _last_symbol(wall))).is_number:
            return wall >= 0
        edge = sp.expand(x - wall / slope)
        return x >= edge if slope > 0 else x < edge

    tests: dict[Expr, list[Any]] = {}
    for walls, formula in cases:
        tests.setdefault(formula, []).append(sp.And(*map(test, needed(walls, facts))))
    *others, last = sorted(tests, key=lambda formula: len(tests[formula]))
    return sp.Piecewise(*((formula, sp.Or(*tests[formula])) for formula in others), (last, True))

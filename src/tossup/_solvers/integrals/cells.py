"""A region as cells a < x < b, g(x) < y < h(x), and so on: cylindrical decomposition.

A wall is a formula whose sign matters. Going outwards, solve each wall for the innermost variable;
where two of those solutions cross, or one stops being real, is a wall for the other variables.
Going inwards, the solutions keep their order between walls, so one point decides a whole cell.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise

import sympy as sp
from sympy import Expr, Symbol
from sympy.core.relational import Relational

from tossup._solvers.integrals.closed import NoFormula, at_point, between
from tossup._solvers.integrals.quadrature import Limit, Point, real_value
from tossup._solvers.integrals.zeros import singularities, span, zeros
from tossup.errors import TossupError

Cell = tuple[Limit, ...]  # innermost first
MOST_PLACES = 40  # for one variable
TINY = sp.Rational(1, 10**24)


def wall(inequality: Relational) -> Expr:
    """The formula that is positive where the inequality holds."""
    return inequality.gts - inequality.lts


def cells(
    variables: Sequence[Symbol], walls: Sequence[Expr], creases: Iterable[Expr] = ()
) -> list[Cell]:
    """The cells, outermost variable first, where all the walls are positive.

    Cells also end where one of the `creases` is 0, such as where the integrand is not smooth.
    """
    return _Decomposition(variables, walls, list(creases)).lift({})


class _Decomposition:
    def __init__(self, variables: Sequence[Symbol], walls: Sequence[Expr], creases: list[Expr]):
        self._variables, self._walls, self._creases = variables, walls, creases
        self._ranges = {x: limits_of(x, walls) for x in variables}
        self._places: dict[Symbol, list[Expr]] = {}
        waiting = [*walls, *creases]
        for x in reversed(variables):
            waiting = self._project(waiting, x)

    def _project(self, walls: list[Expr], x: Symbol) -> list[Expr]:
        """Note the places where x meets a wall, and return the walls of the outer variables."""
        places = [end for end in self._ranges[x] if end.is_finite]
        outer: list[Expr] = []
        for formula in dict.fromkeys(g for f in walls for g in (f, *singularities(f))):
            found, others = zeros(formula, x, self._ranges) if formula.has(x) else ([], [formula])
            places += [place for place in found if self._may_be_in_range(place, x)]
            outer += others
        self._places[x] = places = sorted(set(places), key=lambda p: (sp.count_ops(p), str(p)))
        if len(places) > MOST_PLACES:
            raise NoFormula("its region has too many pieces")
        outer += [g for place in places for g in singularities(place)]
        outer += [a - b for a, b in combinations(places, 2)]
        return [f for f in outer if not f.is_number]

    def _may_be_in_range(self, place: Expr, x: Symbol) -> bool:
        low, high = self._ranges[x]
        if place.is_number:
            value = real_value(place, {})
            return value is not None and bool(low < value < high)
        least, most = span(place, self._ranges)
        return not (most <= low or least >= high)

    def lift(self, point: Point) -> list[Cell]:
        """The cells of the variables that the point leaves open."""
        if len(point) == len(self._variables):
            values = [real_value(f, point) for f in self._walls]
            # A value that cancels to 0 has no digits left, and SymPy cannot compare it.
            ties = [v for v in values if v is not None and (v.is_zero or not v.is_comparable)]
            if any(v < 0 for v in values if v is not None and v not in ties):
                return []
            if ties:
                raise NoFormula("it compares two formulas that are equal over a range of draws")
            if None in values:
                raise TossupError(
                    "The turn compares a value that, for some draws, is not a real number. "
                    "Test a draw before taking its root or log."
                )
            return [()]
        x = self._variables[len(point)]
        strips: list[tuple[Expr, Expr, list[Cell]]] = []
        for (a, low), (b, high) in pairwise(self._in_order(x, point)):
            inner = self.lift({**point, x: between(a, b)})
            if inner and strips and strips[-1][2] == inner and self._is_smooth(inner, point, x, a):
                low = strips.pop()[0]
            strips.append((low, high, inner))
        return [(*cell, (x, low, high)) for low, high, inner in strips for cell in inner]

    def _in_order(self, x: Symbol, point: Point) -> list[tuple[Expr, Expr]]:
        low, high = self._ranges[x]
        found = [(end, end) for end in (low, high) if end.is_infinite]
        for place in self._places[x]:
            value = real_value(place, point)
            if value is None or not value.is_finite or not low - TINY < value < high + TINY:
                continue
            if all(abs(value - other) > TINY for other, _ in found):
                found.append((value, at_point(place, point)))
        return sorted(found, key=lambda pair: pair[0])

    def _is_smooth(self, inner: list[Cell], point: Point, x: Symbol, value: Expr) -> bool:
        """Whether two strips with the same inner limits can be joined at this value of x."""
        ends = [end for cell in inner for _, *pair in cell for end in pair]
        point = {**point, x: value}
        creases = [*self._creases, *(g for end in ends for g in singularities(end))]
        values = [real_value(f, point) for f in creases if f.free_symbols <= set(point)]
        return all(v is not None and abs(v) > 1e-12 for v in values)


def limits_of(x: Symbol, walls: Sequence[Expr]) -> tuple[Expr, Expr]:
    """The bounds on x that its sign and the straight walls in x alone give."""
    low, high = sp.S.Zero if x.is_nonnegative else -sp.oo, sp.oo
    for f in walls:
        if f.free_symbols == {x} and (slope := f.diff(x)).is_number and slope != 0:
            place = sp.expand(-f.subs(x, 0) / slope)
            low, high = (max(low, place), high) if slope > 0 else (low, min(high, place))
    return low, high

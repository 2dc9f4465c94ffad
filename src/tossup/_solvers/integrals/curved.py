"""The integral of a formula over a region with curved walls, as a sum of iterated integrals.

Symbols that are not integrated, such as the x of a distribution function, are the outermost
variables of the decomposition into cells. So the answer comes in cases, one for each of theirs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import permutations

import sympy as sp
from sympy import Expr, Symbol
from sympy.core.relational import Relational
from sympy.simplify.fu import TR8

from tossup._solvers.integrals.cells import Cell, cells, limits_of, wall
from tossup._solvers.integrals.closed import (
    NoFormula,
    at_point,
    definite,
    inside,
    within_budget,
)
from tossup._solvers.integrals.simplify import NOT_FINITE, tidy
from tossup._solvers.integrals.zeros import singularities

ValuesByCell = list[tuple[Expr, Cell]]
MOST_DRAWS, MOST_CELLS, ORDERS_TRIED = 3, 60, 2


def integrate_region(
    f: Expr,
    variables: Sequence[Symbol],
    inequalities: Sequence[Relational],
    given: Sequence[Relational] = (),
    *,
    evaluate: bool = True,
) -> Expr:
    """The integral of f where the inequalities hold. `given` is what is known about the symbols.

    It is `oo` or `-oo` if it diverges. f must have one sign, or else be absolutely integrable.

    >>> b, c = sp.symbols("b c")
    >>> integrate_region(1, [b, c], [b > 0, b < 1, c > 0, c < 1, b**2 > 4 * c])
    1/12
    >>> integrate_region(1, [b, c], [b > 0, b < 1, c > 0, c < 1, b**2 > 4 * c], evaluate=False)
    Integral(1, (c, 0, b**2/4), (b, 0, 1))
    """
    region = _CurvedIntegral(f, variables, inequalities, given)
    cases, found = region.best()
    if not evaluate:
        cases = region.cases(found, lambda f, *limits, points: sp.Integral(f, *limits))
    return region.joined(cases)


def by_cells(
    f: Expr, variables: Sequence[Symbol], inequalities: Sequence[Relational], *outer: Symbol
) -> ValuesByCell:
    """The integral as a function of the outer variables: its formula on each of their cells."""
    region = _CurvedIntegral(f, variables, inequalities, (), outer)
    return region.without_symbols(region.best()[0], len(outer))


class _CurvedIntegral:
    def __init__(
        self,
        f: Expr,
        variables: Sequence[Symbol],
        inequalities: Sequence[Relational],
        given: Sequence[Relational],
        outer: Sequence[Symbol] = (),
    ) -> None:
        if len(variables) > MOST_DRAWS:
            raise NoFormula(f"it has a curved formula in more than {MOST_DRAWS} continuous draws")
        # A test of the symbols alone is kept as it is, since it may matter whether it is strict.
        kept = [i for i in map(sp.sympify, inequalities) if i.has(*variables, *outer)]
        self._condition = sp.And(*(i for i in inequalities if i not in kept))
        f = sp.sympify(f)
        symbols = sorted(sp.Tuple(f, *kept).free_symbols - {*variables, *outer}, key=str)
        known = [wall(i) for i in given if i.free_symbols and i.free_symbols <= set(symbols)]
        roots = [g for g in sp.Tuple(f, *kept).atoms(sp.Pow) if g.exp.is_Rational and g.exp.q > 1]
        bases = {g.base for g in roots if g.free_symbols and g.free_symbols <= set(symbols)}
        known += sorted(bases, key=str)
        symbols += outer
        walls = [*map(wall, kept), *known]
        real = {x: _real(x, walls) for x in (*symbols, *variables)}
        self._names = {new: old for old, new in real.items()}
        self._symbols, self._variables = [real[s] for s in symbols], [real[x] for x in variables]
        self._f = _fewer_angles(f.xreplace(real))
        self._walls, self._known = (
            [_fewer_angles(g.xreplace(real)) for g in gs] for gs in (walls, known)
        )

    def best(self) -> tuple[ValuesByCell, list[Cell]]:
        """The integral and its cells, in an order of integration that has a closed form if any."""
        options, failure, fallback = [], None, None
        for order in permutations(self._variables):
            try:
                work = partial(cells, [*self._symbols, *order], self._walls, self._creases())
                cut = within_budget(work, times=6)
            except NoFormula as error:
                failure = failure or error
                continue
            if cut is None:
                failure = NoFormula("its region is too intricate to cut into pieces")
                break
            options.append(cut)
            if _cost(cut) <= (0, 1, 4):  # no order is much simpler
                break
        for found in sorted(options, key=_cost)[:ORDERS_TRIED]:
            try:
                if len(found) > MOST_CELLS:
                    raise NoFormula("its region has too many pieces")
                cases = self.cases(found, definite)
            except NoFormula as error:
                failure = error
                continue
            if not any(value.has(sp.Integral) for value, _ in cases):
                return cases, found
            fallback = fallback or (cases, found)
        if fallback is None:
            raise failure or AssertionError
        return fallback

    def _creases(self) -> Iterator[Expr]:
        """Where f is not smooth, and where its integral may start to diverge."""
        f, variables = self._f, self._variables
        yield from (g for g in singularities(f) if g.has(*variables))
        yield from (power.exp + 1 for power in f.atoms(sp.Pow) if power.base.has(*variables))
        yield from (n + 1 for x in variables for n in sorted(_orders(f, x), key=str))
        for term in sp.Add.make_args(sp.expand(f)):
            exponent = sp.Add(*(g.exp for g in sp.Mul.make_args(term) if isinstance(g, sp.exp)))
            for x in variables:
                is_bounded = all(end.is_finite for end in limits_of(x, self._walls))
                if exponent.has(x) and exponent.is_polynomial(x) and not is_bounded:
                    yield sp.LC(exponent, x)

    def cases(self, found: list[Cell], integral: Callable[..., Expr]) -> ValuesByCell:
        """The sum of the integrals over the cells, for each cell of the symbols."""
        n, cases = len(self._variables), []
        groups: dict[Cell, list[Cell]] = {}
        for cell in found:
            groups.setdefault(cell[n:], []).append(cell[:n])
        for outer, group in groups.items():
            points = inside(outer)
            parts = [
                integral(at_point(self._f, inside(cell, points)[0]), *cell, points=points)
                for cell in group
            ]
            infinite = [part for part in parts if part in NOT_FINITE]
            value = tidy(sp.Add(*(infinite or parts))) if integral is definite else sp.Add(*parts)
            cases.append((value, outer))
        return cases

    def without_symbols(self, cases: ValuesByCell, n: int) -> ValuesByCell:
        """The cases by their n innermost variables, provided that the others make no cases."""
        whole = cells(self._symbols[:-n], self._known)
        if self._condition not in (sp.true, sp.false) or any([c[n:]] != whole for _, c in cases):
            raise NoFormula(
                "the loop's equation changes its form with the size of a symbol (give it a "
                "value, or declare it positive if it is)"
            )
        named = (sp.Tuple(value, cell[:n]).xreplace(self._names) for value, cell in cases)
        return [(value, tuple(map(tuple, cell))) for value, cell in named if self._condition]

    def joined(self, cases: ValuesByCell) -> Expr:
        """The cases as one formula."""
        whole = cells(self._symbols, self._known)
        edges = {(x, end) for x, *ends in whole[0] for end in ends} if len(whole) == 1 else set()
        pieces = []
        for value, cell in sorted(cases, key=lambda case: case[0] in NOT_FINITE):
            tests = []
            for x, low, high in reversed(cell):
                for end, test, strict in ((low, sp.Ge, sp.Gt), (high, sp.Le, sp.Lt)):
                    if end.is_finite is not False and (x, end) not in edges:
                        # A formula holds at its end by continuity, unless it is singular there.
                        is_open = value.subs(x, end).has(sp.zoo, *NOT_FINITE)
                        tests.append((strict if is_open else test)(x, end, evaluate=False))
            pieces.append((value.xreplace(self._names), sp.And(*tests).xreplace(self._names)))
        return sp.Piecewise((sp.Piecewise(*pieces, (0, True)), self._condition), (0, True))


def _orders(f: Expr, x: Symbol) -> set[Expr]:
    """The powers of x that f may behave like, near 0 or far out."""
    if f.is_Add:
        return set().union(*(_orders(term, x) for term in f.args))
    if f.is_Mul:
        first, rest = (_orders(part, x) for part in f.as_two_terms())
        return {m + n for m in first for n in rest}
    if f.is_Pow and not f.exp.has(x):
        return {n * f.exp for n in _orders(f.base, x)}
    return {sp.S.One if f == x else sp.S.Zero}


def _fewer_angles(f: Expr) -> Expr:
    """Products of sines and cosines as sums, where that leaves fewer, as in a chord's length."""

    def size(g: Expr) -> int:
        return len(g.atoms(sp.sin, sp.cos))

    return f.replace(
        lambda g: g.is_Add and size(g) > 1,
        lambda g: min(g, sp.expand(TR8(sp.expand(g))), key=size),
    )


def _real(x: Symbol, walls: Sequence[Expr]) -> Symbol:
    """A copy of x that SymPy knows to be real, and positive if it is."""
    if limits_of(x, walls)[0].is_nonnegative:
        return sp.Dummy(x.name, positive=True)
    return sp.Dummy(x.name, real=True)


def _cost(found: list[Cell]) -> tuple[int, int, int]:
    ends = [end for cell in found for _, *pair in cell for end in pair if not end.is_number]
    hard = sum(not end.is_polynomial() for end in ends)
    return hard, len(found), sum(map(sp.count_ops, ends))

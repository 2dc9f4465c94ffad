"""The renewal equation: the first-step equation of a loop that carries one number x.

    f(x) = gain(x) + sum of integrals of kernel(x, y) f(y) dy + sum of chance(x) f(x + shift)

Each limit of an integral is fixed or is x + shift, and each kernel is a sum of products a(x) b(y).
Cut the line into pieces that the shifts carry on to one another. On each, the integrals W of b f
obey linear differential equations: this is the method of steps. Their constants solve a linear
system, and if it has one solution then so has the equation, which makes it the game's own value.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cmp_to_key
from itertools import pairwise
from typing import NamedTuple

import sympy as sp
from sympy import Expr, Symbol
from sympy.utilities.iterables import strongly_connected_components

from tossup._solvers.integrals.closed import (
    NoFormula,
    antiderivative,
    at_point,
    definite,
    inside,
    one_sided_limit,
    within_budget,
)
from tossup._solvers.integrals.paths import Drawn
from tossup._solvers.integrals.quadrature import quadrature, real_value
from tossup._solvers.integrals.simplify import tidy

X, Y = Drawn("x", real=True), sp.Dummy("y", real=True)
_T = sp.Dummy("t", real=True)  # the distance along a piece
MOST_PIECES = 40


class Piece(NamedTuple):
    """The states of one form whose number lies from low to high."""

    form: Hashable
    low: Expr
    high: Expr

    @property
    def origin(self) -> Expr:
        return next((end for end in (self.low, self.high) if not end.is_infinite), sp.S.Zero)

    def covers(self, other: Piece) -> bool:
        """Whether the other piece lies within this one."""
        if self.form != other.form:
            return False
        return compare(self.low, other.low) <= 0 and compare(other.high, self.high) <= 0


class Transition(NamedTuple):
    """From a piece to states of the form `to`, with y between two ends, or at just one."""

    start: Piece
    to: Hashable
    kernel: Expr
    ends: tuple[Expr, ...]


Gains = Sequence[tuple[Piece, Expr]]  # a function of X: the sum of those that apply
Values = dict[Piece, Expr]


def compare(a: Expr, b: Expr) -> int:
    """The sign of a - b, which must not depend on the value of a symbol."""
    if a == b or (gap := sp.expand(a - b)) == 0:
        return 0
    if gap.is_extended_positive or gap.is_extended_negative:
        return 1 if gap.is_extended_positive else -1
    raise NoFormula(f"it is not known which of {a} and {b} is larger")


in_order = cmp_to_key(compare)


class Renewal:
    """The equation of some moves, on pieces fine enough for them and for the given gains."""

    def __init__(self, ranges: Sequence[Piece], moves: Sequence[Transition], gains: Gains) -> None:
        self.pieces = _cut([*ranges, *(piece for piece, _ in gains)], moves)
        self.moves = {p: [m for m in moves if m.start.covers(p)] for p in self.pieces}

    def on_pieces(self, gains: Gains) -> Values:
        """The total gain on each piece."""
        return {p: sp.Add(*(g for where, g in gains if where.covers(p))) for p in self.pieces}

    def step(self, f: Values) -> Values:
        """The mean of f one turn later, over the games that go on."""
        return {
            p: tidy(
                sp.Add(*(definite(g, *span, points=points_in(p, g, *span)) for g, span in terms))
            )
            for p in self.pieces
            for terms in [self._terms(p, f)]
        }

    def solve(self, gain: Values, discount: Expr = sp.S.One) -> Values:
        """The one f with f = gain + discount * step(f)."""
        unknown = {p: sp.Dummy() for p in self.pieces}
        integrals: dict[tuple[Piece, Expr], tuple[Symbol, Symbol]] = {}  # W(t), and W at the end
        sides = []
        for p in self.pieces:
            side = sp.Add(*(self._in_integrals(p, m, unknown, integrals) for m in self.moves[p]))
            sides.append((gain[p] + discount * side).subs(X, p.origin + _T) - unknown[p])
        f = dict(zip(self.pieces, _only_solution(sides, list(unknown.values())), strict=True))
        slopes = {w: b.subs(Y, p.origin + _T) * f[p] for (p, b), (w, _) in integrals.items()}
        scales = {w: _exponential(b.subs(Y, _T)) for (_, b), (w, _) in integrals.items()}
        general, constants = _general_solution(slopes, scales)
        constants += [whole for _, whole in integrals.values()]
        conditions = []
        for (p, _), (w, whole) in integrals.items():
            conditions.append(_at_end(general[w], p.low - p.origin, "+", constants))
            conditions.append(_at_end(general[w], p.high - p.origin, "-", constants) - whole)
        fixed = dict(zip(constants, _only_solution(conditions, constants), strict=True))
        found = {p: f[p].xreplace(general).xreplace(fixed).subs(_T, X - p.origin) for p in f}
        found = {p: tidy(value) for p, value in found.items()}
        self._confirm(found, gain, discount)
        return found

    def _parts(self, p: Piece, move: Transition) -> Iterator[tuple[Piece, Expr, Expr]]:
        """The pieces that the move reaches from p, with the limits of y in each."""
        lows, highs = (
            [sp.expand(end.subs(X, x)) for end in (move.ends[0], move.ends[-1])]
            for x in (p.low, p.high)
        )
        reach = Piece(move.to, lows[0], highs[1])
        for q in self.pieces:
            if reach.covers(q):
                low, high = move.ends[0], move.ends[-1]
                yield (
                    q,
                    low if low.has(X) and compare(q.low, lows[0]) == 0 else q.low,
                    high if high.has(X) and compare(q.high, highs[1]) == 0 else q.high,
                )

    def _terms(self, p: Piece, f: Values) -> list[tuple[Expr, list[tuple[Symbol, Expr, Expr]]]]:
        """The terms of step(f) on p: each is a formula, and its limits if it is an integrand."""
        return [
            (m.kernel * f[q].subs(X, low), [])
            if len(m.ends) == 1
            else (m.kernel * f[q].subs(X, Y), [(Y, low, high)])
            for m in self.moves[p]
            for q, low, high in self._parts(p, m)
        ]

    def _in_integrals(
        self,
        p: Piece,
        move: Transition,
        unknown: Mapping[Piece, Symbol],
        integrals: dict[tuple[Piece, Expr], tuple[Symbol, Symbol]],
    ) -> Expr:
        """The move's term in the equation. It adds to `integrals` those that it needs."""
        total = sp.S.Zero
        for q, low, high in self._parts(p, move):
            if len(move.ends) == 1:
                return move.kernel * unknown[q]
            for term in sp.Add.make_args(sp.expand(move.kernel)):
                a, b = sp.separatevars(term).as_independent(Y, as_Add=False)
                if b.has(X):
                    raise NoFormula("its integral equation does not become a differential equation")
                w, whole = integrals.setdefault((q, b), (sp.Dummy(), sp.Dummy()))
                total += a * ((w if high.has(X) else whole) - (w if low.has(X) else 0))
        return total

    def _confirm(self, f: Values, gain: Values, discount: Expr) -> None:
        """Substitute f in the integral equation, by quadrature at a few points of each piece."""
        for p in self.pieces:
            terms = self._terms(p, f)
            for point in points_in(p, f[p], gain[p], discount, *(g for g, _ in terms))[:2]:
                parts = [
                    quadrature(g.xreplace(point), (tuple(sp.Tuple(*span[0]).xreplace(point)),))
                    if span
                    else real_value(g, point)
                    for g, span in terms
                ]
                left, right = real_value(f[p] - gain[p], point), None
                if all(part is not None for part in parts):
                    right = discount.xreplace(point) * sp.Add(*parts)
                if left is None or right is None or not abs(left - right) < 1e-9 * (1 + abs(left)):
                    raise NoFormula("no solution of its integral equation could be confirmed")


def points_in(p: Piece, *formulas: object) -> list[dict[Symbol, Expr]]:
    """Some values of X in the piece. Other symbols are between 0 and 1, as chances must be."""
    symbols = sorted(sp.Tuple(p.low, p.high, *formulas).free_symbols - {X, Y}, key=str)
    values = [{s: sp.Rational(n, 7 + 4 * k) for k, s in enumerate(symbols)} for n in (2, 3)]
    return [dict(point) for point in inside([(X, p.low, p.high)], values)]


def _cut(ranges: Sequence[Piece], moves: Sequence[Transition]) -> list[Piece]:
    cuts: dict[Hashable, set[Expr]] = {}
    for p in (*ranges, *(move.start for move in moves)):
        cuts.setdefault(p.form, set()).update((sp.expand(p.low), sp.expand(p.high)))
    shifts = []
    for move in moves:
        for end in move.ends:
            if not end.has(X):
                cuts[move.to].add(sp.expand(end))
            elif (shift := sp.expand(end - X)).has(X):
                raise NoFormula("the next number's limits are not fixed, nor x plus a constant")
            else:
                image = Piece(move.to, move.start.low + shift, move.start.high + shift)
                shifts += [(move.start, move.to, shift), (image, move.start.form, -shift)]
    count = 0
    while count < (count := sum(map(len, cuts.values()))):
        if count - len(cuts) > MOST_PIECES:
            raise NoFormula(f"its integral equation has more than {MOST_PIECES} pieces")
        for start, to, shift in shifts:
            within = [c for c in cuts[start.form] if start.covers(Piece(start.form, c, c))]
            cuts[to].update(c if c.is_infinite else sp.expand(c + shift) for c in within)
    return [Piece(f, *ends) for f in cuts for ends in pairwise(sorted(cuts[f], key=in_order))]


def _exponential(b: Expr) -> Expr:
    return sp.Mul(*(sp.exp(g.exp.diff(_T) * _T) for g in sp.Mul.make_args(b) if g.func == sp.exp))


def _general_solution(
    slopes: Mapping[Symbol, Expr], scales: Mapping[Symbol, Expr]
) -> tuple[dict[Symbol, Expr], list[Symbol]]:
    """Solve W' = A W + r by variation of constants, for a few W at a time."""
    links = [(w, other) for w in slopes for other in slopes if slopes[w].has(other)]
    general: dict[Symbol, Expr] = {}
    constants: list[Symbol] = []
    for group in strongly_connected_components((list(slopes), links)):
        right = sp.Matrix([slopes[w].xreplace(general) for w in group])
        a, r = right.jacobian(group), right.xreplace(dict.fromkeys(group, sp.S.Zero))
        if len(group) == 1:  # an integrating factor
            flow = sp.Matrix([sp.exp(_primitive(a[0]))])
            back = sp.Matrix([1 / flow[0]])
        else:  # the coefficients must be constant, once the kernels' exponentials are taken out
            s = sp.diag(*(scales[w] for w in group))
            a = sp.expand(s.inv() * (a * s - s.diff(_T)))
            power = None if a.has(_T) else within_budget((a * _T).exp)
            if power is None:
                raise NoFormula("no solution was found to its differential equations")
            flow, back = s * power, power.subs(_T, -_T) * s.inv()
        new = [sp.Dummy() for _ in group]
        solved = flow * (sp.Matrix(new) + (back * r).applyfunc(_primitive))
        general.update(zip(group, map(sp.expand, solved), strict=True))
        constants += new
    return general, constants


def _primitive(f: Expr) -> Expr:
    if (found := antiderivative(f, _T)) is None:
        raise NoFormula("no solution was found to its differential equation")
    return at_point(found, dict.fromkeys(found.free_symbols, sp.S.Half))


def _at_end(f: Expr, end: Expr, side: str, constants: Sequence[Symbol]) -> Expr:
    """The limit of f at an end of its piece, which must be finite whatever the constants are."""
    if not end.is_infinite and not (value := f.subs(_T, end)).has(sp.nan, sp.zoo):
        return sp.expand(value)
    parts = [(c, f.diff(c)) for c in constants] + [(1, f.subs(dict.fromkeys(constants, 0)))]
    limits = [(c, one_sided_limit(sp.powsimp(g), _T, end, side)) for c, g in parts]
    if any(limit is None or limit.is_infinite for _, limit in limits):
        raise NoFormula("its integral equation is singular")
    return sp.Add(*(c * limit for c, limit in limits))


def _only_solution(sides: Sequence[Expr], unknowns: Sequence[Symbol]) -> list[Expr]:
    """The one solution of the linear equations `side = 0`."""
    if not unknowns:
        return []
    # With its constant terms in, linsolve would put the coefficients over their denominators.
    split = [sp.expand(side).as_independent(*unknowns, as_Add=True) for side in sides]
    names = [sp.Dummy() for _ in sides]
    named = [name + terms for name, (_, terms) in zip(names, split, strict=True)]
    solutions = list(sp.linsolve(named, unknowns))
    if not solutions or solutions[0].has(*unknowns):
        raise NoFormula("its equations have no single solution, as when a game may never end")
    constants = {name: constant for name, (constant, _) in zip(names, split, strict=True)}
    return list(solutions[0].xreplace(constants))

"""The integral of a monomial times an exponential over a polytope, one simplex at a time.

A point of a simplex is the sum of λ_i times its corner v_i. By the Hermite-Genocchi formula, the
integral of exp(c·x) Π λ_i**a_i is its determinant, times Π a_i!, times the divided difference of
exp at the numbers c·v_i, each taken a_i + 1 times. A ray r gives a factor (-c·r)**-(a + 1) instead.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from operator import mul
from typing import Any

import sympy as sp
from sympy import Expr

from tossup._model.arithmetic import ZERO, Ratio
from tossup._model.polynomials import arithmetic_for
from tossup._solvers.integrals.cases import Case
from tossup._solvers.integrals.closed import NoFormula
from tossup._solvers.integrals.polytope import WHOLE, Numbers, Polytope, Vector, determinant

MOST_TERMS = 2_000_000  # in one integral, over all its simplices


class _Formulas(Numbers):
    """Coordinates that are polynomials in symbols and irrationals. The case knows their signs."""

    def __init__(self, entries: Sequence[Expr], case: Case) -> None:
        self.arithmetic, self._case = arithmetic_for(entries), case
        self._signs: dict[str, int] = {}

    def sign(self, number: Any) -> int:
        if (key := str(number)) not in self._signs:
            self._signs[key] = self._case.sign(self.arithmetic.value(number, 1))
        return self._signs[key]

    def reduced(self, vector: Sequence[Any]) -> Vector:
        common = self.arithmetic.gcd(*vector)
        common, one = common * self.sign(common), self.arithmetic.one
        return tuple(one * x // common for x in vector)

    def wall(self, entries: Sequence[Expr]) -> Vector:
        weights, total = self.arithmetic.over_one_total([*map(self.arithmetic.ratio, entries)])
        return tuple(weight * self.sign(total) for weight in weights)


def over_polytope(
    polytope: Polytope,
    walls: tuple[tuple[Expr, ...], ...],
    powers: tuple[int, ...],
    slopes: tuple[Expr, ...],
    case: Case,
) -> Expr:
    """The integral of Π x**power exp(Σ slope x), once walls with symbols have cut the polytope."""
    if (polytope, walls) not in case.memo:
        part: Polytope | None = polytope
        numbers = _Formulas([entry for wall in walls for entry in wall], case)
        for wall in walls:
            part = part and part.cut(numbers.wall(wall), numbers)
        case.memo[polytope, walls] = _measured(part, numbers if walls else WHOLE)
    if (key := (polytope, walls, powers, slopes)) not in case.memo:
        simplices, numbers = case.memo[polytope, walls]
        case.memo[key] = _over_simplices(simplices, numbers, powers, slopes, case)
    return case.memo[key]


Simplices = list[tuple[list[Vector], Any]]  # the corners of each, and its determinant


def _measured(polytope: Polytope | None, numbers: Numbers) -> tuple[Simplices, Numbers]:
    found, one = [], numbers.arithmetic.one
    for corners in polytope.simplices() if polytope else ():
        rows = corners if numbers is WHOLE else [tuple(one * x for x in v) for v in corners]
        size = determinant(rows)
        found.append((rows, size * numbers.sign(size)))
    return found, numbers


def _over_simplices(
    simplices: Simplices,
    numbers: Numbers,
    powers: Sequence[int],
    slopes: Sequence[Expr],
    case: Case,
) -> Expr:
    arithmetic, degree, is_flat = numbers.arithmetic, sum(powers), not any(slopes)
    if len(simplices) * math.comb(degree + len(powers), degree) > MOST_TERMS:
        raise NoFormula(f"one of its integrals has more than {MOST_TERMS:,} terms")
    exponents: dict[int, Expr] = {}
    sums: dict[Any, Ratio] = {}  # by the exponents at the points and along the rays
    for corners, size in simplices:
        case.check_time()
        scales = [corner[0] or 1 for corner in corners]
        if is_flat and not all(corner[0] for corner in corners):
            return sp.oo
        for corner, scale in () if is_flat else zip(corners, scales, strict=True):
            if id(corner) not in exponents:
                point = [arithmetic.value(x, scale) for x in corner[1:]]
                exponent = sp.Add(*map(mul, slopes, point))
                exponents[id(corner)] = exponent if exponent.is_Rational else sp.cancel(exponent)
        for times, coefficient in _expanded(corners, powers).items():
            top = size * coefficient * math.prod(map(math.factorial, times))
            bottom = math.prod(scale ** (n + 1) for scale, n in zip(scales, times, strict=True))
            nodes: Counter[tuple[bool, Expr]] = Counter()
            for corner, n in () if is_flat else zip(corners, times, strict=True):
                nodes[bool(corner[0]), exponents[id(corner)]] += n + 1
            key = frozenset(nodes.items())
            sums[key] = arithmetic.add(sums.get(key, ZERO), (top, bottom))
    if is_flat:
        return arithmetic.value(*sums.get(frozenset(), ZERO)) / math.factorial(degree + len(powers))
    terms = []
    for key, ratio in sums.items():
        rays = [(-exponent, n) for (is_point, exponent), n in key if not is_point]
        if any(case.sign(rate) <= 0 for rate, _ in rays):
            return sp.oo
        points = frozenset((exponent, n) for (is_point, exponent), n in key if is_point)
        along = sp.Mul(*(rate**-n for rate, n in rays))
        terms.append(arithmetic.value(*ratio) * along * _divided_difference(points))
    return sp.Add(*terms)


def _expanded(corners: Sequence[Vector], powers: Sequence[int]) -> dict[tuple[int, ...], Any]:
    """The monomial as a polynomial in the λ."""
    terms: dict[tuple[int, ...], Any] = {(0,) * len(corners): 1}
    for axis, power in enumerate(powers, 1):
        for _ in range(power):
            before, terms = terms, {}
            for times, coefficient in before.items():
                for n, corner in enumerate(corners):
                    if corner[axis]:
                        key = (*times[:n], times[n] + 1, *times[n + 1 :])
                        terms[key] = terms.get(key, 0) + coefficient * corner[axis]
    return terms


@lru_cache(maxsize=4096)
def _divided_difference(nodes: frozenset[tuple[Expr, int]]) -> Expr:
    """The divided difference of exp at nodes with these multiplicities, as a sum of residues."""
    total = sp.S.Zero
    for node, times in nodes:
        series = [1 / sp.factorial(k) for k in range(times)]  # of exp(z) / Π (z + gap)**n about 0
        for other, n in nodes - {(node, times)}:
            gap = node - other
            factor = [(-1) ** k * math.comb(n + k - 1, k) / gap ** (n + k) for k in range(times)]
            series = [sp.Add(*map(mul, series, factor[k::-1])) for k in range(times)]
        total += sp.exp(node) * series[-1]
    return total

"""Where a formula can change sign, as one variable moves and the others stay fixed.

The method is to factorise, square away roots, and undo one function at a time. The list of places
may hold extra ones, which do no harm, but it misses none: a formula that cannot be solved is
refused. SymPy's `solve` makes no such promise.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from itertools import combinations, product

import sympy as sp
from sympy import Expr, Symbol

from tossup._solvers.integrals.closed import NoFormula

Ranges = Mapping[Symbol, tuple[Expr, Expr]]
MOST_PERIODS, MOST_DEGREE = 8, 24
_UNSOLVED = "a comparison of its draws cannot be solved for one of them in closed form"
_INVERSES = {
    sp.exp: sp.log,
    sp.log: sp.exp,
    sp.asin: sp.sin,
    sp.acos: sp.cos,
    sp.atan: sp.tan,
    sp.asinh: sp.sinh,
}


def singularities(f: Expr) -> Iterator[Expr]:
    """Formulas such that f is smooth, and stays real or not, wherever none of them is 0."""
    for part in sp.preorder_traversal(f):
        if part.is_number:
            continue
        if part.is_Pow and not (part.exp.is_integer and part.exp.is_nonnegative):
            yield part.base
        elif isinstance(part, sp.log | sp.Abs):
            yield part.args[0]
        elif isinstance(part, sp.asin | sp.acos):
            yield from (part.args[0] - 1, part.args[0] + 1)
        elif isinstance(part, sp.tan | sp.cot):
            yield (sp.cos if isinstance(part, sp.tan) else sp.sin)(part.args[0])
        elif isinstance(part, sp.Min | sp.Max):
            yield from (a - b for a, b in combinations(part.args, 2))
        elif isinstance(part, sp.core.relational.Relational):
            yield part.lhs - part.rhs
        elif isinstance(part, sp.floor | sp.ceiling | sp.Mod | sp.sign | sp.atan2):
            raise NoFormula("a formula in its draws jumps")


def zeros(f: Expr, x: Symbol, ranges: Ranges) -> tuple[list[Expr], list[Expr]]:
    """The values of x at which f may be 0, and the factors met on the way that are free of x."""
    places: list[Expr] = []
    others: list[Expr] = []
    waiting = [f]
    for _ in range(200):
        if not waiting:
            return places, others
        for factor in _factors(waiting.pop()):
            if not factor.has(x):
                others.append(factor)
            elif factor.is_polynomial(x):
                polynomial = sp.Poly(factor, x)
                others.append(polynomial.LC())
                places += _roots(polynomial)
            else:
                waiting += _simpler(factor, x, ranges)
    raise NoFormula(_UNSOLVED)


def span(f: Expr, ranges: Ranges) -> tuple[Expr, Expr]:
    """Rough bounds on the real values of f."""
    if f.is_number and f.is_real:
        return f, f
    if f.is_Add:
        least, most = zip(*(span(term, ranges) for term in f.args), strict=True)
        return sp.Add(*least), sp.Add(*most)
    if f.is_Mul or (f.is_Pow and f.exp.is_Integer and f.exp > 0):
        left, right = f.as_two_terms() if f.is_Mul else (f.base, f / f.base)
        corners = product(span(left, ranges), span(right, ranges))
        products = [a * b if a and b else sp.S.Zero for a, b in corners]
        return min(products), max(products)
    if isinstance(f, sp.asin | sp.atan):
        return -sp.pi / 2, sp.pi / 2
    if isinstance(f, sp.acos):
        return sp.S.Zero, sp.pi
    is_root = f.is_Pow and f.exp == sp.S.Half
    return ranges.get(f, (sp.S.Zero if is_root or f.is_nonnegative else -sp.oo, sp.oo))


def _factors(f: Expr) -> list[Expr]:
    top = sp.together(f).as_numer_denom()[0]
    factors = (g.base if g.is_Pow else g for g in sp.Mul.make_args(sp.factor(top)))
    return [g for g in factors if not (g.is_number or g.is_positive or g.is_negative)]


def _roots(polynomial: sp.Poly) -> list[Expr]:
    degree, (a, *middle, c) = polynomial.degree(), polynomial.all_coeffs()
    if degree == 1:
        return [sp.expand(-c / a)]
    if not any(middle):
        root = sp.root(-c / a, degree)
        return [root, -root if degree % 2 == 0 else -sp.root(c / a, degree)]
    if degree == 2:
        root = sp.sqrt(sp.factor_terms(sp.expand(middle[0] ** 2 - 4 * a * c)))
        return [sp.expand((sign * root - middle[0]) / (2 * a)) for sign in (-1, 1)]
    if not any(middle[::2]) and degree == 4:
        squares = _roots(sp.Poly([a, middle[1], c], polynomial.gen))
        return [sign * sp.sqrt(square) for square in squares for sign in (-1, 1)]
    if degree <= MOST_DEGREE and (polynomial.domain.is_ZZ or polynomial.domain.is_QQ):
        return polynomial.real_roots()
    raise NoFormula(_UNSOLVED)


def _simpler(f: Expr, x: Symbol, ranges: Ranges) -> list[Expr]:
    """Formulas with one function fewer, of which one is 0 wherever f is."""
    parts = [g for g in sp.Poly(f).gens if g.has(x)]
    k = sp.Dummy()
    for part in parts:
        if isinstance(part, sp.Abs):
            return [f.xreplace({part: sign * part.args[0]}) for sign in (-1, 1)]
        if isinstance(part, sp.Min | sp.Max):
            return [f.xreplace({part: option}) for option in part.args]
    if len(parts) == 1 and not (plain := f.subs(parts[0], k)).has(x) and plain.is_polynomial(k):
        values, others = zeros(plain, k, ranges)
        real = [value for value in values if value.is_extended_real is not False]
        return others + [g for value in real for g in _undo(parts[0], value, x, ranges)]
    for part in parts:
        if part.is_Pow and part.exp.is_Rational and part.exp.q > 1:
            base, q = part.base, part.exp.q
            plain = f.replace(
                lambda g: g.is_Pow and g.base == base and (g.exp * q).is_Integer,  # noqa: B023
                lambda g: k ** (g.exp * q),  # noqa: B023
            )
            if plain.is_polynomial(k):
                return [sp.resultant(plain, sp.together(k**q - base).as_numer_denom()[0], k)]
    angles = {part.args[0] for part in parts if isinstance(part, sp.sin | sp.cos)}
    if len(angles) == 1 and len(parts) == 2 and x not in parts:
        angle = angles.pop()
        plain = f.subs(sp.cos(angle), k)
        if plain.has(k) and plain.is_polynomial(k):
            return [sp.resultant(plain, k**2 + sp.sin(angle) ** 2 - 1, k)]
    free, logs = sp.expand(f).as_independent(x, as_Add=True)
    terms = [term.as_coeff_Mul() for term in sp.Add.make_args(logs)]
    if all(isinstance(g, sp.log) for _, g in terms):
        return [sp.Mul(*(g.args[0] ** c for c, g in terms)) - sp.exp(-free)]
    raise NoFormula(_UNSOLVED)


def _undo(part: Expr, value: Expr, x: Symbol, ranges: Ranges) -> list[Expr]:
    """Formulas of which one is 0 wherever the part has this value."""
    if part.is_Pow:  # a base of 1 or an exponent of 0 gives 1, whatever x is
        if not part.base.has(x):
            return [part.exp - sp.log(value) / sp.log(part.base), part.base - 1]
        if not part.exp.has(x):
            return [part.base - value ** (1 / part.exp), part.exp]
    u = part.args[0]
    if part.func in _INVERSES:
        inverse = _INVERSES[part.func](value)
        return [] if inverse.has(sp.zoo, sp.I) else [u - inverse]
    if isinstance(part, sp.sin):
        angles = [sp.asin(value), sp.pi - sp.asin(value)]
    elif isinstance(part, sp.cos):
        angles = [sp.acos(value), 2 * sp.pi - sp.acos(value)]
    elif isinstance(part, sp.tan | sp.cot):
        angle = sp.atan(value) if isinstance(part, sp.tan) else sp.pi / 2 - sp.atan(value)
        angles = [angle, sp.pi + angle]
    else:
        raise NoFormula(_UNSOLVED)
    least, most = span(sp.expand(u / (2 * sp.pi)), ranges)
    if most - least > MOST_PERIODS:
        raise NoFormula(f"a sine of a draw goes through more than {MOST_PERIODS} periods")
    # Each angle lies between -1/4 and 1 of a turn.
    turns = range(math.floor(least) - 1, math.floor(most + sp.S.One / 4) + 1)
    return [u - angle - 2 * sp.pi * n for angle in angles if not angle.has(sp.I) for n in turns]

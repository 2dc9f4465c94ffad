"""A polynomial times exponentials, as a sum of terms c Π x**power exp(slope x)."""

from __future__ import annotations

import math
from collections.abc import Sequence

import sympy as sp
from sympy import Expr, Symbol

from tossup._solvers.integrals.closed import NoFormula
from tossup._solvers.integrals.paths import draws_in

ExpMonomial = tuple[tuple[Symbol, int, Expr], ...]  # each variable, with its power and its slope

MOST_TERMS = 20_000


def is_term_in(f: Expr, x: Symbol) -> bool:
    """Whether f is such a sum in x, with slopes that hold no draw."""
    if f == x or not f.has(x):
        return True
    if f.is_Add or f.is_Mul:
        return all(is_term_in(part, x) for part in f.args)
    base, power = f.as_base_exp()
    if power.is_Integer and power > 1:
        return is_term_in(base, x)
    return not draws_in(base) and not draws_in(power.diff(x))


def terms_of(f: Expr, variables: Sequence[Symbol]) -> dict[ExpMonomial, Expr]:
    """The coefficient of each term.

    >>> x, t = sp.symbols("x t")
    >>> terms_of((t + x) * sp.exp(1 - t * x), [x])
    {((x, 0, -t),): E*t, ((x, 1, -t),): E}
    """
    zero = sp.S.Zero
    if not f.has(*variables):
        return {tuple((x, 0, zero) for x in variables): f}
    if f in variables:
        return {tuple((x, int(x == f), zero) for x in variables): sp.S.One}
    base, power = f.as_base_exp()
    if f.is_Add:
        pairs = [pair for part in f.args for pair in terms_of(part, variables).items()]
    elif f.is_Mul or power.is_Integer:
        half = len(f.args) // 2 if f.is_Mul else power // 2
        halves = (f.args[:half], f.args[half:]) if f.is_Mul else ([base**half], [f / base**half])
        first, second = (terms_of(sp.Mul(*part), variables) for part in halves)
        if math.prod(map(len, (first, second))) > 5 * MOST_TERMS:
            raise NoFormula(f"one of its formulas has more than {MOST_TERMS:,} terms")
        pairs = [
            (tuple((x, m + n, a + b) for (x, m, a), (_, n, b) in zip(s, t, strict=True)), c * d)
            for s, c in first.items()
            for t, d in second.items()
        ]
    else:
        term = tuple((x, 0, power.diff(x) * sp.log(base)) for x in variables)
        pairs = [(term, f.xreplace(dict.fromkeys(variables, zero)))]
    terms: dict[ExpMonomial, Expr] = {}
    for term, coefficient in pairs:
        terms[term] = terms.get(term, 0) + coefficient
    return {term: coefficient for term, coefficient in terms.items() if coefficient != 0}

"""Sum a formula over Poisson counts that are compared with numbers.

Values are taken one at a time until each comparison is settled for all larger ones. What is left is
a tail: the whole sum less its first terms. If N has mean m, then E[N**k z**N] is exp(m(z - 1))
times the Touchard polynomial T_k(mz).
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import sympy as sp
from sympy import Expr, Symbol

from tossup._solvers.integrals.closed import NoFormula
from tossup._solvers.integrals.paths import Variable
from tossup._solvers.integrals.region import ONE, linear_form
from tossup._solvers.integrals.terms import is_term_in, terms_of

MOST_VALUES = 5_000


def over_counts(
    f: Expr, counts: Sequence[Variable], walls: Sequence[Expr]
) -> tuple[Expr, list[Expr]]:
    """E[f; the walls of the counts], given the other draws; and the other walls."""
    laws, steps = dict(counts), 0
    own = [wall for wall in walls if wall.has(*laws)]
    if any(atom is not ONE and atom not in laws for wall in own for atom in linear_form(wall)[0]):
        raise NoFormula("only a count or a sum of counts can be compared, and only with a number")

    def from_least(f: Expr, walls: Sequence[Expr], least: Mapping[Symbol, int]) -> Expr:
        nonlocal steps
        parts: list[Expr] = []
        least = dict(least)
        while True:
            open_walls = []
            for wall in walls:
                form, _ = linear_form(wall)
                is_in = sum(c * least.get(atom, 1) for atom, c in form.items()) > 0
                if any((c > 0) != is_in for atom, c in form.items() if atom is not ONE):
                    open_walls.append(wall)
                elif not is_in:
                    return sp.Add(*parts)
            if not open_walls:
                for n, low in least.items():
                    f = _tail(f, Variable(n, laws[n]), low)
                return sp.Add(f, *parts)
            if (steps := steps + 1) > MOST_VALUES:
                raise NoFormula(f"its Poisson counts take more than {MOST_VALUES:,} sets of values")
            # A count that a wall keeps down has few values, so it goes first.
            slopes = {n: [linear_form(w)[0].get(n, 0) for w in open_walls] for n in least}
            n = min((n for n in least if any(slopes[n])), key=lambda n: min(slopes[n]) >= 0)
            value = {n: sp.S(least[n])}
            rest = {m: low for m, low in least.items() if m != n}
            inner = from_least(f.xreplace(value), [w.xreplace(value) for w in open_walls], rest)
            parts.append(laws[n].density(value[n]) * inner)
            least[n] += 1

    if any(len({c > 0 for a, c in linear_form(w)[0].items() if a in laws}) > 1 for w in own):
        raise NoFormula("two Poisson counts are compared with each other")
    summed = from_least(f, own, dict.fromkeys(laws, 0))
    if summed.has(sp.zoo, sp.nan):
        raise ZeroDivisionError("division by a Poisson count that can be 0")
    return summed, [wall for wall in walls if wall not in own]


def _tail(f: Expr, count: Variable, least: int) -> Expr:
    """E[f; N >= least]."""
    n, law = count
    if not is_term_in(f, n):
        raise NoFormula("a Poisson count is used in a formula that is not a polynomial")
    (mean,), whole = law.parameters, sp.S.Zero
    for ((_, power, slope),), coefficient in terms_of(f, [n]).items():
        z = sp.exp(slope)
        whole += coefficient * sp.exp(mean * (z - 1)) * sp.bell(power, n).subs(n, mean * z)
    return whole - sp.Add(*(f.subs(n, k) * law.density(sp.S(k)) for k in range(least)))

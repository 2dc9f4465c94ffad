"""The standard form of an answer. SymPy's `simplify` is slow, and its results vary in form."""

from __future__ import annotations

import math
from itertools import combinations

import sympy as sp
from sympy import Expr

NOT_FINITE = (sp.oo, -sp.oo, sp.nan)
MOST_DEGREE = 60


def tidy(formula: Expr) -> Expr:
    """The formula as a sum of simple terms, or factorised if that is shorter."""
    if formula.is_Atom or formula.has(sp.Integral):
        return formula
    formula = _right_angles(_cancelled(formula) if formula.has(sp.exp) else formula)
    formula = formula.replace(sp.erfc, lambda u: 1 - sp.erf(u))
    formula = formula.replace(sp.log, lambda u: sp.expand_log(sp.log(u), factor=True))
    formula = _without_squared_sines(formula)
    expanded = sp.powsimp(sp.expand(formula, power_exp=False), combine="exp").replace(
        sp.exp, lambda u: sp.exp(u if u.is_polynomial() else min(u, sp.factor(u), key=sp.count_ops))
    )
    if formula.is_number or formula.has(*NOT_FINITE):
        return formula if sp.denom(formula).has(sp.Add, sp.cos) else expanded
    exponentials = list(expanded.atoms(sp.exp))
    terms = sp.collect(expanded, exponentials, sp.factor, exact=True) if exponentials else expanded
    return min(terms, sp.factor(expanded), formula, key=sp.count_ops)


def _right_angles(formula: Expr) -> Expr:
    """Use asin(a) + asin(b) = pi/2, for positive a and b with a**2 + b**2 = 1."""
    acute = sorted((u for u in formula.atoms(sp.asin) if u.args[0].is_positive), key=str)
    pairs = [(u, v) for u, v in combinations(acute, 2) if u.args[0] ** 2 + v.args[0] ** 2 == 1]
    return formula.xreplace({v: sp.pi / 2 - u for u, v in pairs})


def _cancelled(formula: Expr) -> Expr:
    """SymPy takes exp(-1), E and exp(2) for unrelated numbers. Write them as powers of one."""
    if not any(
        p.exp.is_negative and p.base.is_Add and p.has(sp.exp, sp.E) for p in formula.atoms(sp.Pow)
    ):
        return formula
    formula = sp.expand_power_exp(formula)
    powers = {p: p.as_base_exp()[1].as_coeff_Mul() for p in formula.atoms(sp.exp, type(sp.E))}
    root = math.lcm(*(c.q for c, _ in powers.values()))
    if any(abs(c * root) > MOST_DEGREE for c, _ in powers.values()):
        return formula
    names = {unit: sp.Dummy(positive=True) for _, unit in powers.values()}
    plain = sp.factor(formula.xreplace({p: names[u] ** (c * root) for p, (c, u) in powers.items()}))
    return plain.xreplace({name: sp.exp(unit / root) for unit, name in names.items()})


def _without_squared_sines(formula: Expr) -> Expr:
    """As (a + b sin u) / c, where a, b and c have only cos u, so that all that can cancel does."""
    for sine in sorted((s for s in formula.atoms(sp.sin) if s.is_number), key=str):
        s = sp.Dummy()
        top, bottom = sp.together(formula.xreplace({sine: s})).as_numer_denom()
        if top.is_polynomial(s) and bottom.is_polynomial(s):
            circle = s**2 + sp.cos(sine.args[0]) ** 2 - 1
            other = sp.rem(bottom, circle, s).subs(s, -s)
            top, bottom = (sp.rem(sp.expand(g * other), circle, s) for g in (top, bottom))
            formula = sp.cancel(top / bottom).xreplace({s: sine})
    return formula

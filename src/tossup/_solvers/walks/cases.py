"""The cases of a walk with symbols: each tail's drift may be positive, zero or negative."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

import sympy
from sympy import Expr
from sympy.logic.boolalg import Boolean

from tossup._solvers.walks.walk import Walk

_RELATIONS = {1: sympy.Gt, 0: sympy.Eq, -1: sympy.Lt}


class DriftCase(NamedTuple):
    """The sign of each tail's mean step outwards, and when the signs are those."""

    signs: dict[int, int]
    condition: Boolean


def cases(walk: Walk) -> list[DriftCase]:
    """The cases that can happen while every move has a chance above 0."""
    drifts = {side: tail.drift for side, tail in walk.tails.items() if tail.drift_decides}
    settled = {side: -1 for side in walk.tails if side not in drifts}
    found = []
    for signs in product(*map(_possible_signs, drifts.values())):
        pairs = list(zip(drifts.values(), signs, strict=True))
        if len(pairs) == 2 and all(drift.free_symbols for drift, _ in pairs):
            ratio = sympy.cancel(pairs[0][0] / pairs[1][0])
            if ratio.is_number and signs[0] != sympy.sign(ratio) * signs[1]:
                continue
        condition = sympy.And(*(_sign_is(*pair) for pair in pairs if pair[0].free_symbols))
        if _can_hold(condition, walk.chances):
            found.append(DriftCase(settled | dict(zip(drifts, signs, strict=True)), condition))
    return found


def piecewise(values: Sequence[Expr], conditions: Sequence[Boolean]) -> Expr:
    """One expression for all the cases. Those with the same value share a piece."""
    pieces: dict[Expr, Boolean] = {}
    for value, condition in zip(values, conditions, strict=True):
        pieces[value] = (pieces[value] | condition).simplify() if value in pieces else condition
    *first, (last, _) = pieces.items()
    return sympy.Piecewise(*first, (last, True))


def _possible_signs(drift: Expr) -> list[int]:
    if drift.free_symbols:
        return list(_RELATIONS)
    return [0] if drift.equals(0) else [int(sympy.sign(drift.evalf(30)))]


def _sign_is(drift: Expr, sign: int) -> Boolean:
    """The condition, as in p > 1/2 where the drift is linear."""
    symbol = min(drift.free_symbols, key=str)
    slope = drift.diff(symbol).expand()
    if not slope.is_number:
        return _RELATIONS[sign](drift, 0)
    return _RELATIONS[sign * int(sympy.sign(slope))](symbol, (symbol - drift / slope).expand())


def _can_hold(condition: Boolean, chances: Sequence[Expr]) -> bool:
    """False only if it is proved that the condition makes some move's chance 0 or less."""
    if len(symbols := condition.free_symbols) != 1:
        return condition is not sympy.false
    (symbol,) = symbols
    moving = [chance for chance in chances if chance.free_symbols == symbols]
    sides = [relation.lhs - relation.rhs for relation in condition.atoms(sympy.Rel)]
    # Signs change only at zeros and poles, so those and a point in each gap decide.
    marks = {sympy.S.Zero}
    for value in (*sides, *moving):
        for part in sympy.together(value).as_numer_denom():
            polynomial = part.as_poly(symbol)
            if polynomial is None or not polynomial.domain.is_ZZ:
                return True
            roots = polynomial.ground_roots()
            if len(roots) < polynomial.sqf_part().count_roots():
                return True
            marks.update(roots)
    ordered = sorted(marks)
    gaps = [ordered[0] - 1, *((a + b) / 2 for a, b in pairwise(ordered)), ordered[-1] + 1]
    return any(
        all(chance.subs(symbol, point).is_positive for chance in moving)
        and condition.subs(symbol, point)
        for point in (*ordered, *gaps)
    )

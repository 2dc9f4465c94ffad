"""The one way to find a definite integral: a closed form that quadrature confirms, or an Integral.

An antiderivative comes from a few textbook rules, or else from SymPy's `integrate` under a budget.
The budget counts function calls rather than seconds, so a slow machine gives the same answer.
"""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from types import FrameType
from typing import TypeVar

import sympy as sp
from sympy import Expr, Symbol
from sympy.core.cache import clear_cache
from sympy.integrals.manualintegrate import manualintegrate

from tossup._solvers.integrals.quadrature import (
    MOST_HALVINGS,
    DefiniteIntegral,
    Limit,
    Point,
    agrees,
    quadrature,
    real_value,
)
from tossup._solvers.integrals.simplify import NOT_FINITE, tidy
from tossup.errors import TossupError

Result = TypeVar("Result")
BUDGET = 1_000_000  # function calls for one attempt by SymPy: about a second
SHARES = (sp.Rational(5, 13), sp.Rational(1, 29), sp.Rational(30, 31), sp.Rational(12, 17))
_BY_PARTS = (sp.log, sp.asin, sp.acos, sp.atan, sp.asinh, sp.erf)
_MAY_DIVERGE = (
    "no closed form was found for an integral over its draws, and it may be infinite, "
    "in which case a simulated average would mislead"
)
_NOT_PLAIN = (sp.Integral, sp.I, sp.RootSum, sp.Limit, sp.AccumBounds, sp.hyper, sp.floor)


class NoFormula(TossupError):
    """`solve` has no exact method for this game. The argument is the reason."""

    def __str__(self) -> str:
        return (
            f"There is no exact answer here, because {self.args[0]}. Use game.bounds(1e-3) for "
            "proven bounds, or game.simulate(100_000) for an estimate."
        )


class _OverBudget(BaseException):
    """Not an Exception, since SymPy catches those."""


def within_budget(work: Callable[[], Result], times: float = 1) -> Result | None:
    """What the work returns, or None if SymPy gives up or spends so many times the BUDGET."""
    calls = 0

    def count(frame: FrameType, event: str, argument: object) -> None:
        nonlocal calls
        calls += 1
        # An error in a generator that is being closed would be ignored.
        if calls > times * BUDGET and not frame.f_code.co_flags & inspect.CO_GENERATOR:
            raise _OverBudget

    if times <= 1:  # a larger budget is only a backstop, which good work comes nowhere near
        clear_cache()  # or the count would depend on what was worked out before
    tracer = sys.gettrace()
    sys.settrace(count)
    try:
        return work()
    except TossupError:
        raise
    except (_OverBudget, Exception):  # SymPy gives up with errors of many kinds
        return None
    finally:
        sys.settrace(tracer)


def definite(f: Expr, *limits: Limit, points: Sequence[Point] = ()) -> Expr:
    """The iterated integral of f, which must be smooth strictly between its limits.

    Other symbols take the values in `points` for the check, or else positive values.

    >>> x, y = sp.symbols("x y", positive=True)
    >>> definite(x / (1 - x), (x, 0, sp.S.Half)), definite(x**x * y, (y, 0, 1), (x, 0, 1))
    (-1/2 + log(2), Integral(x**x/2, (x, 0, 1)))
    """
    f, left = sp.sympify(f), [tuple(sp.sympify(limit)) for limit in limits]
    if not points:
        symbols = sorted(sp.Integral(f, *left).free_symbols, key=str)
        points = [{s: sp.S(n + 2 * k) for k, s in enumerate(symbols)} for n in (2, 3)]
    while left and f not in NOT_FINITE:
        work = f, left[0], inside(left[1:], points)
        # Limits are slow, so a pole with a small factor is looked for only if all else fails.
        inner = _divergence(*work, least=1e9) or _closed(*work)
        if inner is None and not (inner := _divergence(*work, least=0)):
            return _unevaluated(f, left, points)
        f, left = inner, left[1:]
    return f


def inside(limits: Sequence[Limit], points: Sequence[Point] = ({},)) -> list[Point]:
    """A few rational points strictly within the limits, some near their ends."""
    found: list[Point] = []
    for n in range(len(SHARES) if limits else len(points)):
        point = dict(points[n % len(points)])
        for depth, (x, low, high) in enumerate(reversed(limits)):
            share = SHARES[(n + depth * (n + 1)) % len(SHARES)] + sp.Rational(depth, 211)
            point[x] = between(real_value(low, point), real_value(high, point), share)
        found.append(point)
    return found


def between(low: Expr | None, high: Expr | None, share: Expr = SHARES[0]) -> Expr:
    """A rational number about this share of the way from low to high, which may be infinite."""
    if low is None or high is None or not low < high:
        raise NoFormula("the limits of its integral could not be put in order")
    if low == -sp.oo:
        return 5 * share - 2 if high == sp.oo else -between(-high, sp.oo, share)
    width = 3 if high == sp.oo else high - low
    return sp.Rational(low + share * width).limit_denominator(int(1000 / width) + 1000)


def at_point(f: Expr, point: Point) -> Expr:
    """f with each Abs, Min, Max and Piecewise replaced by the case that holds at the point."""

    def case(part: Expr) -> Expr:
        if isinstance(part, sp.Piecewise):
            return next((e for e, holds in part.args if holds.xreplace(point) == sp.true), sp.nan)
        options = (part.args[0], -part.args[0]) if isinstance(part, sp.Abs) else part.args
        best = min if isinstance(part, sp.Min) else max
        return best(options, key=lambda option: real_value(option, point) or 0)

    return f.replace(lambda part: isinstance(part, sp.Abs | sp.Min | sp.Max | sp.Piecewise), case)


def _closed(f: Expr, limit: Limit, points: Sequence[Point]) -> Expr | None:
    x, low, high = limit
    if f == 0 or (not f.has(x) and (high - low).is_finite):
        return f and f * (high - low)
    interior = inside([limit], points)
    if (primitive := antiderivative(f, x)) is None:
        return None
    primitive = at_point(primitive, interior[0]).replace(
        sp.log, lambda u: sp.log(-u if (real_value(u, interior[0]) or 0) < 0 else u)
    )
    top = _end(primitive, x, high, "-", points)
    if top is None or (bottom := _end(primitive, x, low, "+", points)) is None:
        return None

    def agrees_between_ends() -> bool:
        least, most = real_value(low, points[0]), real_value(high, points[0])
        a, b = (between(least, most, share) for share in SHARES[1:3])
        return bool(agrees(primitive.subs(x, b) - primitive.subs(x, a), f, (x, a, b), points[0]))

    if top.is_infinite or bottom.is_infinite:  # quadrature can confirm only a finite part
        infinite = sum(end for end in (top, -bottom) if end.is_infinite)
        return infinite if agrees_between_ends() else None
    if (result := tidy(at_point(top - bottom, points[0]))).has(*_NOT_PLAIN):
        return None
    if False in (verdicts := [agrees(result, f, limit, point) for point in points]):
        return None
    # An end may be too steep for quadrature. Powers can be trusted there, since they cannot jump.
    is_confirmed = verdicts.count(None) < len(points) / 2
    is_algebraic = not primitive.atoms(sp.Function)
    return result if is_confirmed or (is_algebraic and agrees_between_ends()) else None


def _divergence(f: Expr, limit: Limit, points: Sequence[Point], least: float) -> Expr:
    """oo, -oo or nan if f is as large as c/(x - end) at an end, or as c/x at infinity; else 0.

    An end near which |f| is below `least` is passed over.
    """

    def at_end(g: Expr, end: Expr, side: str) -> Expr:
        inwards = sp.S(1 if side == "+" else -1)
        near = -100 * inwards if end.is_infinite else end + inwards / 10**12
        if least and not abs(real_value(g, {x: near.evalf(40)}) or 0) > least:
            return sp.S.Zero
        size = one_sided_limit(g * inwards * (-x if end.is_infinite else x - end), x, end, side)
        return size * sp.oo if size and size.is_extended_real else sp.S.Zero

    x, ends = limit[0], list(zip(limit[1:], "+-", strict=True))
    found = {sp.Add(*(at_end(f.xreplace(p), e.xreplace(p), s) for e, s in ends)) for p in points}
    if len(found) > 1 and not least:
        raise NoFormula(_MAY_DIVERGE)
    return found.pop() if len(found) == 1 else _divergence(f, limit, points, least=0)


def _end(f: Expr, x: Symbol, end: Expr, side: str, points: Sequence[Point]) -> Expr | None:
    """The limit of f as x tends to the end."""
    if not end.is_infinite:
        value = _factor_radicals(f.subs(x, end), points[0])
        value = value.replace(lambda g: g.is_Pow and g.base == 0, lambda g: g.xreplace(points[0]))
        if (number := real_value(value, points[0])) is not None and number.is_finite:
            return value

    def limit(g: Expr, point: Point) -> Expr | None:
        return one_sided_limit(g.xreplace(point), x, end.xreplace(point), side)

    def settled(g: Expr) -> Expr:
        """A term's limit if that is one number at all the points, and otherwise the term."""
        if end.is_infinite and (plain := g.subs(x, end)).is_comparable and plain.is_finite:
            return plain  # as for atan(x), whose limit SymPy is slow to find
        first = limit(g, points[0])
        if first is None or first.is_infinite:
            return g
        # The limit can turn on the sign of a symbol, which only the points know.
        others = (limit(g, point) for point in points[1:])
        return first if all(other == first for other in others) else g

    terms = (sp.powsimp(term) for term in sp.Add.make_args(sp.expand(f)))
    split = (term.as_independent(x, as_Add=False) for term in terms)
    f = sp.Add(*(constant * settled(g) for constant, g in split))
    if (first := limit(f, points[0])) is None:
        return None
    values = {first, *(limit(f, point) for point in points[1:])}
    if any(value is None or value.is_infinite for value in values):
        return values.pop() if len(values) == 1 else None
    return limit(f, {})


@lru_cache(maxsize=1024)
def one_sided_limit(f: Expr, x: Symbol, end: Expr, side: str) -> Expr | None:
    value = within_budget(lambda: sp.limit(f, x, end, side)) if f.has(x) else f
    if value is None or value in (sp.oo, -sp.oo):
        return value
    return None if value.has(*_NOT_PLAIN, sp.zoo, sp.nan, sp.oo, -sp.oo) else value


def antiderivative(f: Expr, x: Symbol) -> Expr | None:
    """An antiderivative that has not been checked, or None."""
    total = sp.S.Zero
    for term in sp.Add.make_args(sp.expand(_factor_radicals(f), log=False)):
        constant, part = sp.factor_terms(term).as_independent(x, as_Add=False)
        if (primitive := _of_term(sp.powsimp(part, combine="exp"), x)) is None:
            return None
        total += constant * primitive
    return total


@lru_cache(maxsize=1024)
def _of_term(f: Expr, x: Symbol) -> Expr | None:
    powers, rest = sp.sift(sp.Mul.make_args(f), lambda g: g.as_base_exp()[0] == x, binary=True)
    n, g = sp.Add(*(power.as_base_exp()[1] for power in powers)), sp.Mul(*rest)
    if g == 1 and not n.has(x):
        return sp.log(x) if n == -1 else x ** (n + 1) / (n + 1)
    if n.is_Integer and n >= 0:
        if isinstance(g, sp.exp) and not (rate := g.exp.diff(x)).has(x):
            return g * sum((-1) ** k * (x**n).diff(x, k) / rate ** (k + 1) for k in range(n + 1))
        if isinstance(g, sp.exp) and not (curve := g.exp.diff(x, 2)).has(x, sp.I):
            slope = rate.subs(x, 0)
            peak = sp.sqrt(sp.pi) / 2 * sp.exp(g.exp.subs(x, 0) - slope**2 / (2 * curve))
            falling, rising = (
                function(scale * (x + slope / curve)) / scale
                for function, scale in (
                    (sp.erf, sp.sqrt(-curve / 2)),
                    (sp.erfi, sp.sqrt(curve / 2)),
                )
            )
            before, last = sp.S.Zero, peak * sp.Piecewise((falling, curve < 0), (rising, True))
            for k in range(n):  # from the derivative of x**k * g
                before, last = last, (x**k * g - k * before - slope * last) / curve
            return last
        base, power = g.as_base_exp()
        if base.has(x) and not (step := base.diff(x)).has(x) and not power.has(x):
            u = sp.Dummy(positive=True)
            found = antiderivative(((u - base.subs(x, 0)) / step) ** n * u**power / step, u)
            return None if found is None else found.subs(u, base)
        if isinstance(base, _BY_PARTS) and power.is_Integer and power > 0:
            u = x ** (n + 1) / (n + 1)
            other = antiderivative(u * g.diff(x), x)
            return None if other is None else u * g - other
    # Meijer's G-functions are the source of most of SymPy's wrong integrals.
    general = partial(sp.integrate, meijerg=False, conds="none")
    for method in (general,) if f.is_rational_function(x) else (manualintegrate, general):
        # With erf, what a substitution or parts will not do at once seldom has a closed form.
        found = within_budget(partial(method, f, x), 0.1 if f.has(sp.erf) else 1)
        if found is not None and not found.has(sp.Integral, sp.RootSum):
            return found
    return None


def _factor_radicals(f: Expr, point: Point | None = None) -> Expr:
    """sqrt(1 + 1/x**2) as sqrt(x**2 + 1)/x, for positive x."""

    def simpler(root: Expr) -> Expr:
        top, bottom = sp.together(root.base).as_numer_denom()
        if not (bottom.xreplace(point) if point else bottom).is_positive:
            return root
        return sp.factor_terms(sp.expand(top)) ** root.exp / bottom**root.exp

    return f.replace(lambda g: g.is_Pow and g.exp.is_Rational and g.exp.q == 2, simpler)


def _unevaluated(f: Expr, limits: Sequence[Limit], points: Sequence[Point]) -> Expr:
    if len(limits) not in MOST_HALVINGS:
        raise NoFormula("no closed form was found for any part of its triple integral")
    for point in points:
        at = tuple((x, low.xreplace(point), high.xreplace(point)) for x, low, high in limits)
        if quadrature(f.xreplace(point), at, 20) is None:
            raise NoFormula(_MAY_DIVERGE)
    return DefiniteIntegral(f, *limits)

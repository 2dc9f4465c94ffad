"""Integrals as numbers, by mpmath's tanh-sinh quadrature, which copes with singular ends."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import mpmath
import sympy as sp
from sympy import Expr, Symbol

Limit = tuple[Symbol, Expr, Expr]  # a variable, from and to. Lists of them go innermost first
Point = Mapping[Symbol, Expr]

CHECK_BITS = 36  # to which a closed form must agree with quadrature: about 11 digits
MOST_HALVINGS = {1: 9, 2: 5}  # of the step, for a single and a double integral


class DefiniteIntegral(sp.Integral):
    """An integral with no closed form. It evaluates by quadrature, even if it is double."""

    def _eval_evalf(self, prec: int) -> Expr | None:
        if self.free_symbols:
            return None
        value = quadrature(self.function, tuple(map(tuple, self.limits)), prec)
        return None if value is None else sp.Float(value, precision=prec)


@lru_cache(maxsize=256)
def quadrature(f: Expr, limits: tuple[Limit, ...], bits: int = CHECK_BITS) -> Any:
    """The integral as an mpmath number, or None if the sums do not settle on a real value."""
    variables = [x for x, _, _ in reversed(limits)]
    integrand = _compiled(variables, f)
    ends = [_compiled(variables[:n], limit[1:]) for n, limit in enumerate(reversed(limits))]

    def from_level(halvings: int, *outer: Any) -> tuple[Any, Any]:
        def inner(x: Any) -> Any:
            if len(outer) + 1 < len(limits):
                return from_level(halvings, *outer, x)[0]
            try:
                value = integrand(*outer, x)
            except ZeroDivisionError:  # a node has been rounded on to a singular end
                return 0
            return value if mpmath.isfinite(value) else 0

        span = [mpmath.re(end) for end in ends[len(outer)](*outer)]
        return mpmath.quad(inner, span, maxdegree=halvings, error=True)

    # Twice the bits, since a singularity such as 1/sqrt(1 - x) costs half of them.
    with mpmath.workprec(2 * bits + 10):
        previous = mpmath.inf
        for halvings in range(2, MOST_HALVINGS[len(limits)] + 1 + max(bits // 64, 0)):
            try:
                value, error = from_level(halvings)
            except (OverflowError, ZeroDivisionError):
                return None
            tolerance = mpmath.ldexp(abs(value), -bits) + mpmath.ldexp(1, -2 * bits)
            # mpmath's estimate of the error is hopeful, so the last two sums must agree too.
            slack = 0 if len(limits) == 1 else bits // 3
            settled = abs(value - previous) <= mpmath.ldexp(tolerance, slack)
            if settled and error <= tolerance and abs(value) < 1e100:
                return mpmath.re(value) if abs(mpmath.im(value)) <= tolerance else None
            previous = value
    return None


def agrees(formula: Expr, f: Expr, limit: Limit, point: Point) -> bool | None:
    """Whether the formula is the integral of f, with the point's values for the other symbols.

    It is None if quadrature cannot tell, as when f is as steep as x**-0.9 at 0.
    """
    x, low, high = limit
    value = quadrature(f.xreplace(point), ((x, low.xreplace(point), high.xreplace(point)),))
    claimed = real_value(formula, point)
    if claimed is None or not claimed.is_finite:
        return False
    if value is None:
        return None
    return bool(abs(claimed - value) <= abs(value) * 2.0 ** (4 - CHECK_BITS) + 1e-20)


def real_value(formula: Expr, point: Point) -> Expr | None:
    """The formula's value to 30 digits, or None if it is not real there."""
    value = formula.xreplace(point).evalf(30)
    if value.is_Number:
        return None if value is sp.nan else value
    real, imaginary = value.as_real_imag()
    return real if real.is_Number and imaginary.is_Float and abs(imaginary) < 1e-25 else None


def _compiled(variables: Sequence[Symbol], formula: Any) -> Callable[..., Any]:
    roots = {root: root.evalf(200) for root in sp.Tuple(formula).atoms(sp.CRootOf)}
    formula = sp.sympify(formula).xreplace(roots)
    return sp.lambdify(variables, formula, [{"exp": _exp}, "mpmath"], docstring_limit=0)


def _exp(u: Any) -> Any:
    """mpmath would work without end on exp(-exp(x)), at the nodes that are far out."""
    is_huge = mpmath.mag(u) > 4 * mpmath.mp.prec
    return mpmath.exp(mpmath.sign(mpmath.re(u)) * mpmath.inf if is_huge else u)

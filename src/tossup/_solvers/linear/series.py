"""P(T = n) for a chain whose states lie along a line, as the series of E[z**T] = a(z) / b(z).

`absorb` finds the polynomials a and b, and power-series division gives the coefficients. That takes
a few products of polynomials, where p_(k+1) = p_k P takes one for every state at every turn.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from tossup._model import arithmetic
from tossup._model.arithmetic import ZERO, Ratio
from tossup._model.graph import Graph, Row
from tossup._solvers.linear.absorb import absorb
from tossup._solvers.linear.shape import is_narrow

LEAST_STATES = 50
TURNS_A_STATE = 3


def is_quicker(graph: Graph, turns: int) -> bool:
    """Whether this way suits the game."""
    rows = graph.rows
    return (
        LEAST_STATES <= len(rows) <= turns // TURNS_A_STATE
        and not graph.arithmetic.generators
        and arithmetic.flint() is not None
        and is_narrow(rows, range(len(rows)))
    )


def endings(graph: Graph) -> Iterator[Ratio]:
    """The chances that the game ends on turn 1, 2, ..., until all the rest are 0."""
    from sympy import Dummy

    from tossup._model.polynomials import OneVariable

    z = Dummy()
    polynomials = OneVariable((z,))
    step, _ = polynomials.ratio(z)
    # Here z is the usual variable divided by `total`, so every coefficient is a whole number.
    factors, total = graph.arithmetic.over_one_total([(1, row.total) for row in graph.rows])
    rows = [
        Row(row.targets, [step * (weight * factor) for weight in row.weights], 1)
        for row, factor in zip(graph.rows, factors, strict=True)
    ]
    ends = graph.outcomes.values()
    mass = absorb(rows, polynomials, 0, dict.fromkeys(ends, min(ends, default=0)))
    numerator, denominator = polynomials.reduced(*polynomials.sum([*mass.values()] or [ZERO]))
    scale = graph.arithmetic.long_one
    for weight in _coefficients(numerator // step, denominator):
        scale *= total
        yield weight, scale


def _coefficients(numerator: Any, denominator: Any) -> Iterator[int]:
    """Long division from the lowest power up, a block at a time. The divisor starts with ±1."""
    block = len(denominator) + LEAST_STATES
    inverse, known = denominator.truncate(1), 1
    while known < block:  # Newton's method
        known = min(2 * known, block)
        inverse = inverse.mul_low(2 - denominator.mul_low(inverse, known), known)
    while numerator:
        quotient = inverse.mul_low(numerator, block)
        yield from (quotient[power] for power in range(block))
        numerator = (numerator - quotient * denominator).right_shift(block)

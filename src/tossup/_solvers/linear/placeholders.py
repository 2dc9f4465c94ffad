"""Absorption chances in several symbols, with a new variable for each factor such as 1 - a.

Multiplied out, (1 - a)**n (1 - b)**n has n * n terms, but u**n v**n has one. The factors are put
back once, in the answer. Until then a row's weights do not add up to its total, so elimination
could not recognise a closed class, and the game must have none.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import prod
from typing import Any, cast

from sympy import Dummy

from tossup._model.arithmetic import Arithmetic
from tossup._model.graph import ABSORBING, Row
from tossup._model.polynomials import FlintPolynomials
from tossup._solvers.linear.absorb import SMALL, Mass, absorb
from tossup._solvers.linear.shape import components

MOST_PLACEHOLDERS = 6
TRIED = 200  # the states on which both ways are tried
LEAST_GAIN = 2


def absorb_if_shorter(
    rows: Sequence[Row], arithmetic: Arithmetic, kept: Mapping[int, int] | None
) -> Mass | None:
    """What `absorb` gives from the start, or None if placeholders would not help."""
    if not isinstance(arithmetic, FlintPolynomials) or len(rows) < 2 * TRIED:
        return None
    for part in components(rows, [0]):
        if len(part) > SMALL or not any(rows[state].weight_leaving(part) for state in part):
            return None
    placeholders = _Placeholders(arithmetic)
    try:
        short = [placeholders.row(row) for row in rows]
    except _TooMany:
        return None
    if LEAST_GAIN * _trial(short, placeholders.arithmetic) > _trial(rows, arithmetic):
        return None
    mass = absorb(short, placeholders.arithmetic, 0, kept)
    put_back = placeholders.put_back
    return {node: (put_back(ratio[0]), put_back(ratio[1])) for node, ratio in mass.items()}


def _trial(rows: Sequence[Row], arithmetic: Arithmetic) -> int:
    """The size of the mass that leaves the first states."""
    first = [*rows[:TRIED], *[ABSORBING] * (len(rows) - TRIED)]
    return sum(
        arithmetic.size(part) for mass in absorb(first, arithmetic).values() for part in mass
    )


class _TooMany(Exception):
    pass


class _Placeholders:
    def __init__(self, plain: FlintPolynomials) -> None:
        self._one: Any = plain.one
        spare = [Dummy() for _ in range(MOST_PLACEHOLDERS)]
        self.arithmetic = FlintPolynomials((*plain.generators, *spare))
        self._variables = cast(Any, self.arithmetic.one).context().gens()
        self._meanings = list(cast(Any, plain.one).context().gens())  # of the variables in use
        self._written: dict[str, Any] = {}

    def row(self, row: Row) -> Row:
        return row._replace(weights=[*map(self._write, row.weights)], total=self._write(row.total))

    def _write(self, weight: Any) -> Any:
        if (key := str(weight)) not in self._written:
            content, factors = (self._one * weight).factor()
            powers = (self._variable(factor) ** power for factor, power in factors)
            self._written[key] = prod(powers, start=self.arithmetic.one * content)
        return self._written[key]

    def _variable(self, factor: Any) -> Any:
        if factor not in self._meanings:
            if len(self._meanings) == len(self._variables):
                raise _TooMany
            self._meanings.append(factor)
        return self._variables[self._meanings.index(factor)]

    def put_back(self, polynomial: Any) -> Any:
        unused = [self._one] * (len(self._variables) - len(self._meanings))
        return polynomial.compose(*self._meanings, *unused)

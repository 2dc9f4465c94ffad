"""Every way that a turn with continuous draws can go, as plain data.

The value of a stand-in is a SymPy formula in the draws. A comparison that can go either way is one
more fork for the ordinary `Replay`, so a path is a region, and its chance is an integral over that.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

import sympy as sp
from sympy import Expr, Symbol

from tossup._model.continuous.laws import Law
from tossup._model.continuous.stand_in import parts_of_type, with_parts
from tossup._model.rules import read_result
from tossup._solvers.integrals.region import EVERYWHERE, ONE, Region, linear_form
from tossup.errors import TossupError
from tossup.turn import End, State


class CarriedDraw(TossupError):
    """A turn returns a state that holds a continuous draw, so the states cannot be listed."""

    def __str__(self) -> str:
        return (
            "The game keeps a continuous draw in its state, so its states cannot be listed. Make "
            "those turns one turn, or use game.bounds(1e-3) or game.simulate(100_000)."
        )


class Drawn(sp.Dummy):
    """The symbol of a draw, which is never one of the user's."""


def draws_in(formula: Expr) -> frozenset[Symbol]:
    """The draws on which a formula depends."""
    return frozenset(s for s in formula.free_symbols if type(s) is Drawn)


@cache
def symbol_of_draw(place: int, *, is_count: bool) -> Symbol:
    """x1, x2, ... for the draws on a path, or n1, n2, ... for those that are Poisson counts."""
    return Drawn(f"n{place}", integer=True) if is_count else Drawn(f"x{place}", real=True)


class Variable(NamedTuple):
    """A draw. The parameters of its law are SymPy's, and may hold earlier draws."""

    symbol: Symbol
    law: Law


@lru_cache(maxsize=1024)
def support_walls(variable: Variable) -> tuple[Expr, ...]:
    """Formulas that are positive just where the draw can fall."""
    x, (low, high) = variable.symbol, variable.law.support()
    if variable.law.kind == "poisson":
        return (x + sp.S.Half,)
    return tuple(wall for wall, end in ((x - low, low), (high - x, high)) if not end.is_infinite)


@lru_cache(maxsize=1 << 14)
def walls_of(left: Expr, right: Expr) -> tuple[Expr, Expr]:
    """A formula that is positive if left >= right, and one that is positive if left < right.

    Equality has chance 0, except among counts, whose walls are put halfway between their values.
    """
    gap = right - left
    form, scale = linear_form(gap)
    counts = {atom: c for atom, c in form.items() if not atom.is_number}
    if counts and all(type(atom) is Drawn and atom.is_integer for atom in counts):
        gap = sp.expand(gap * scale / math.gcd(*counts.values()))
        rest, whole = gap.as_independent(*counts, as_Add=True)
        gap = whole + sp.ceiling(rest) - sp.S.Half
    elif any(x.is_integer for x in draws_in(gap)):
        # No sum is taken over such a wall. The slack keeps a tie listed, so that it is refused.
        return sp.Rational(1, 10**9) - gap, gap
    elif not counts and (gap.is_zero or not gap.is_Rational):
        gap = ONE if gap.is_positive else -ONE
    return -gap, gap


class Inequality(NamedTuple):
    """`left < right`, and whether that holds on the path."""

    left: Expr
    right: Expr
    holds: bool

    @property
    def wall(self) -> Expr:
        return walls_of(self.left, self.right)[self.holds]


class TurnPath(NamedTuple):
    """`weight` is the chance of its discrete draws, which may depend on the continuous ones.

    `to` is a state or an End, with a formula in place of each stand-in.
    """

    variables: tuple[Variable, ...]
    comparisons: tuple[Inequality, ...]
    weight: Expr
    to: State | End
    score: Expr = sp.S.Zero
    flips: int = 0
    turns: int = 1  # more, if it goes through states that hold draws

    @property
    def walls(self) -> list[Expr]:
        """Formulas that are all positive just on this path, the supports first."""
        supports = [wall for variable in self.variables for wall in support_walls(variable)]
        return supports + [comparison.wall for comparison in self.comparisons]

    @property
    def region(self) -> Region | None:
        return EVERYWHERE.within(self.walls)

    def where(self, wall: Expr) -> TurnPath:
        """The part of the path on which a formula is positive."""
        return self._replace(comparisons=(*self.comparisons, Inequality(sp.S.Zero, wall, True)))

    @property
    def is_continuous(self) -> bool:
        """Whether `to` holds a draw."""
        return holds_draw(self.to)

    @property
    def symbols(self) -> set[Symbol]:
        """The user's own symbols."""
        parts = [self.weight, self.score, *self.walls, *parts_of_type(self.to, Expr)]
        parts += [law.density(x) for x, law in self.variables]
        return {s for part in parts for s in part.free_symbols - draws_in(part)}

    def at(self, values: Mapping[Symbol, Expr]) -> TurnPath:
        """The path with values in place of symbols."""

        def put(part: Any) -> Any:
            return part.xreplace(values) if isinstance(part, Expr) else part

        variables = tuple(
            Variable(x, Law(kind, tuple(map(put, given)))) for x, (kind, given) in self.variables
        )
        comparisons = tuple(Inequality(put(a), put(b), holds) for a, b, holds in self.comparisons)
        to = read_result(with_parts(self.to, put))
        return TurnPath(variables, comparisons, put(self.weight), to, put(self.score), *self[-2:])


def holds_draw(result: object) -> bool:
    """Whether a formula, a state or an End depends on a draw."""
    return any(map(draws_in, parts_of_type(result, Expr)))

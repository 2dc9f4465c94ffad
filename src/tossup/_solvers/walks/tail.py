"""The part of a walk beyond its edge, where every state takes the same steps.

Let r be the chance of ever getting one step back. The walk skips no state on its way back, so
getting back j steps has chance r**j, and one turn gives

    r = sum of chance(step) * r**(step + 1).

The chance of getting back within n turns rises to r from 0, and by induction never passes a root
that is not negative. So r is the smallest such root.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from math import comb

import sympy
from sympy import Expr, Poly

from tossup._model.moves import Move, Moves
from tossup._model.question import Total
from tossup.errors import TossupError
from tossup.turn import End

MoveReward = Callable[[Move], Expr]
RewardMoments = tuple[Expr, ...]  # P(A), E[reward; A] and E[reward**2; A], for an event A

REWARDS: dict[Total, MoveReward] = {
    "turns": lambda move: sympy.S.One,
    "flips": lambda move: sympy.Integer(move.flips),
    "score": lambda move: move.score,
}


class Tail:
    """In `steps`, a move that is no End leads to its distance outwards: -1 is one step back."""

    def __init__(self, steps: Moves, side: int) -> None:
        self.steps, self.side = steps, side
        totals: dict[int | End, Expr] = {}
        for move, chance in steps.items():
            totals[move.to] = _simple(totals.get(move.to, 0) + chance)
        self.onward = {to: chance for to, chance in totals.items() if not isinstance(to, End)}
        self.ends = {to: chance for to, chance in totals.items() if isinstance(to, End)}
        self.comes_back = -1 in self.onward
        self.drift = _simple(sympy.Add(*(step * chance for step, chance in self.onward.items())))

    @property
    def drift_decides(self) -> bool:
        """Whether the mean step decides if the walk is sure to come back."""
        return self.comes_back and not self.ends and max(self.onward) > 0

    def next_chance(self, r: Expr) -> Expr:
        """The right-hand side of the equation for r."""
        return sympy.Add(*(chance * r ** (step + 1) for step, chance in self.onward.items()))

    def root(self, drift_sign: int) -> Expr:
        """The chance of ever getting one step back, where the mean step has this sign."""
        if not self.comes_back:
            return sympy.S.Zero
        return self._root_below_one if self.ends or drift_sign > 0 else sympy.S.One

    @cached_property
    def _root_below_one(self) -> Expr:
        x = sympy.Dummy("r")
        if self.ends:
            polynomial = Poly(self.next_chance(x) - x, x)
        else:  # with the factor 1 - r taken out
            outwards = (c * x**j for step, c in self.onward.items() for j in range(1, step + 1))
            polynomial = Poly(self.onward[-1] - sympy.Add(*outwards), x)
        if all(coefficient.is_Rational for coefficient in polynomial.coeffs()):
            return next(root for root in polynomial.real_roots() if root.evalf(30) > 0).expand()
        if polynomial.degree() > 2:
            raise TossupError(
                f"The chance of coming back is the root of an equation of degree "
                f"{polynomial.degree()}, which is solved only where the chances are fractions. "
                "Put fractions in their place, as with solution.at(p=...), or use "
                "game.bounds(1e-9)."
            )
        return smaller_root(polynomial)

    def passage(self, r: Expr, reward: MoveReward, order: int) -> dict[End | None, RewardMoments]:
        """The moments of the reward up to one step back (under None), or to each End before that.

        Each moment has a first-step equation that is linear in itself, given the lower ones.
        """
        ending = sympy.Add(*self.ends.values())
        chances = {None: r} | {end: c / ending * (1 - r) for end, c in self.ends.items()}
        if not any(reward(move) != 0 for move in self.steps):
            return {to: (chance, *[sympy.S.Zero] * order) for to, chance in chances.items()}
        moves = [
            (move.to, [chance * reward(move) ** k for k in range(order + 1)])
            for move, chance in self.steps.items()
        ]
        onward = [(step, each) for step, each in moves if not isinstance(step, End)]
        x = sympy.Dummy("x")
        slack = 1 - self.next_chance(x).diff(x).subs(x, r)
        back = [r, *[sympy.S.Zero] * order]
        for k in range(1, order + 1 if self.comes_back else 0):
            rest = (_of_sum(each, *[back] * (step + 1))[k] for step, each in onward)
            back[k] = sympy.cancel(sympy.Add(*rest) / slack)
        moments: dict[End | None, RewardMoments] = {None: tuple(back)}
        again = [_of_sum(each, *[back] * j) for step, each in onward for j in range(step + 1)]
        for end in self.ends:
            found = [chances[end], *[sympy.S.Zero] * order]
            for k in range(1, order + 1):
                at_once = [each[k] for to, each in moves if to == end]
                later = [_of_sum(each, found)[k] for each in again]
                found[k] = sympy.cancel(sympy.Add(*at_once, *later) / self.leaving(r))
            moments[end] = tuple(found)
        return moments

    def leaving(self, r: Expr) -> Expr:
        """One over the expected number of turns until the walk is one step back, or ends."""
        again = (c * r**j for step, c in self.onward.items() for j in range(step + 1))
        return 1 - sympy.Add(*again)

    def marked(self, mark: MoveReward) -> Tail:
        """The tail with each chance multiplied by `mark(move)`, such as z for E[z**T]."""
        return Tail({move: c * mark(move) for move, c in self.steps.items()}, self.side)


def smaller_root(polynomial: Poly) -> Expr:
    """The least positive root of a line or parabola that is above 0 at 0, and falling."""
    c, b, a = (*polynomial.all_coeffs()[::-1], 0)[:3]
    if a == 0:
        return sympy.factor(-c / b)
    return sympy.together((-b - sympy.sqrt(sympy.factor(b * b - 4 * a * c))) / (2 * a))


def _of_sum(first: Sequence[Expr], *others: Sequence[Expr]) -> Sequence[Expr]:
    """The moments of a sum of independent rewards, by the binomial theorem."""
    for other in others:
        first = [
            sympy.Add(*(comb(k, j) * first[j] * other[k - j] for j in range(k + 1)))
            for k in range(len(first))
        ]
    return first


def _simple(value: Expr) -> Expr:
    return value if value.is_Rational else sympy.factor(value)

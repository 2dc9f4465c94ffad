"""The answers to an infinite walk, for one sign of each tail's drift (its mean step outwards).

Censoring replaces each excursion into a tail by one move, which returns with the tail's chance r.
That leaves a finite chain, whose answers are rational functions of r.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cached_property

import sympy
from sympy import Expr, Symbol
from sympy.polys.polyerrors import NotInvertible

from tossup._model.moves import Move
from tossup._solvers.walks.finite import FiniteChain, OutcomeSet
from tossup._solvers.walks.tail import MoveReward, RewardMoments, smaller_root
from tossup._solvers.walks.walk import Walk
from tossup.errors import TossupError
from tossup.turn import End, Outcome


class Censored:
    """The walk as a finite chain. An irrational root stays a symbol until the end."""

    def __init__(self, walk: Walk, signs: Mapping[int, int]) -> None:
        self._walk, self._signs = walk, signs
        self._symbols: dict[Expr, Symbol] = {}
        self._roots = {
            side: self._as_symbol(tail.root(signs[side])) for side, tail in walk.tails.items()
        }

    def _as_symbol(self, root: Expr) -> Expr:
        return root if root.is_Rational else self._symbols.setdefault(root, sympy.Dummy("r"))

    @cached_property
    def _chances(self) -> FiniteChain:
        return self._chain(_nothing, 0)

    def _chain(self, reward: MoveReward, order: int, at: int | None = None) -> FiniteChain:
        passages = {}
        for side, tail in self._walk.tails.items():
            earns = at is None and not self._is_critical(side)
            passages[side] = tail.passage(self._roots[side], reward if earns else _nothing, order)

        def moments(state: int, move: Move, chance: Expr) -> RewardMoments:
            amount = reward(move) if at in (None, state) else sympy.S.Zero
            return tuple(chance * amount**k for k in range(order + 1))

        return FiniteChain(self._walk, passages, moments, order)

    def chance(self, event: OutcomeSet, condition: OutcomeSet = None) -> Expr:
        """The chance of an event, given a condition that it lies within."""
        return self._finished(self._mass(event) / self._mass(condition))

    def never(self) -> Expr:
        """The chance of no End."""
        return self._finished(1 - self._mass(self._walk.outcomes))

    def payoff(self, amounts: Mapping[Outcome, Expr], condition: OutcomeSet) -> Expr:
        """The expected amount, where each outcome has one."""
        total = sympy.Add(*(amount * self._mass([outcome]) for outcome, amount in amounts.items()))
        return self._finished(total / self._mass(condition))

    def _mass(self, event: OutcomeSet) -> Expr:
        return self._chances.moments(event)[0]

    def total(
        self, reward: MoveReward, event: OutcomeSet, order: int, at: int | None = None
    ) -> Expr:
        """The mean (order 1) or variance (2) of the total reward, given the event.

        With `at`, only the turns from that state of the middle earn anything.
        """
        earned = set()
        for state in self._unending(event):
            moves = self._walk.rules(state) if at in (None, state) else {}
            mean = sympy.Add(*(chance * reward(move) for move, chance in moves.items()))
            # If the walk escapes, the total has the mean's sign, by the law of large numbers.
            has_trend = self._escapes(self._walk.side(state)) and mean.is_nonzero
            earned |= {mean} if has_trend else set(map(reward, moves))
        if earned - {0}:
            return _infinite(earned - {0}, order)
        chance, first, *second = self._chain(reward, order, at).moments(event)
        mean = first / chance
        return self._finished(second[0] / chance - mean**2 if second else mean)

    def _is_critical(self, side: int) -> bool:
        """Whether the walk is sure to come back from this side, but in no finite mean time."""
        return self._signs[side] == 0

    def _escapes(self, side: int) -> bool:
        """Whether the walk may stay on this side for ever."""
        return side != 0 and self._roots[side] != 1 and not self._walk.tails[side].ends

    def _unending(self, event: OutcomeSet) -> set[int]:
        """The states at or beyond which the expected turns are infinite, given this event."""
        walk, chain = self._walk, self._chances
        live = chain.leading_to(event)
        found = {s for s in live if walk.side(s) and self._is_critical(walk.side(s))}
        if event is None:
            found.update(state for state in walk.states if self._escapes(walk.side(state)))
            found.update(chain.recurrent())
        return found

    def generating_function(
        self, z: Symbol, event: Collection[Outcome], condition: OutcomeSet
    ) -> Expr:
        """The chance of the event in a walk that survives each turn only with chance z."""
        passages: dict[int, dict[End | None, RewardMoments]] = {}
        roots = {}
        for side, tail in self._walk.tails.items():
            x, marked = sympy.Dummy("x"), tail.marked(lambda move: z)
            polynomial = sympy.Poly(marked.next_chance(x) - x, x)
            if tail.comes_back and polynomial.degree() > 2:
                raise TossupError(
                    "This walk's generating function is the root of an equation of degree "
                    f"{polynomial.degree()}, since it can go out more than 1 in a turn. Use "
                    "solution.lengths(n) for its coefficients."
                )
            roots[x] = smaller_root(polynomial) if tail.comes_back else sympy.S.Zero
            back = x if tail.comes_back else sympy.S.Zero
            passages[side] = {None: (back,)}
            for end, chance in marked.ends.items():
                passages[side][end] = (chance / marked.leaving(back),)
        chain = FiniteChain(self._walk, passages, lambda state, move, chance: (z * chance,), 0)
        found = chain.moments(event)[0]
        return sympy.factor(found.xreplace(roots)) / self.chance(condition)

    def _finished(self, value: Expr) -> Expr:
        """The value with each root put in. A number is written as a polynomial in its roots."""
        roots = {symbol: root for root, symbol in self._symbols.items()}
        if value.is_Rational:
            return value
        if self._walk.symbols or not all(chance.is_Rational for chance in self._walk.chances):
            value = sympy.factor(value).xreplace(roots)
            return sympy.factor(value) if value.free_symbols else sympy.simplify(value)
        return sympy.expand(_as_polynomial(value, roots).xreplace(roots)) if roots else value


def _as_polynomial(value: Expr, roots: Mapping[Symbol, Expr]) -> Expr:
    """A ratio of polynomials in the roots, with the denominator rationalised for each in turn."""
    ring = sympy.ring(list(roots), sympy.QQ)[0]
    least = [sympy.minimal_polynomial(root, symbol) for symbol, root in roots.items()]
    relations = [*map(ring, least)]
    numerator, denominator = (
        ring(part).rem(relations) for part in sympy.together(value).as_numer_denom()
    )
    for symbol, relation in zip(roots, least, strict=True):
        # Two roots may be related, and then one's conjugate can make the denominator 0.
        with suppress(NotInvertible):
            inverse = sympy.together(sympy.invert(denominator.as_expr(), relation, symbol))
            top, bottom = (ring(part).rem(relations) for part in inverse.as_numer_denom())
            if bottom:
                numerator, denominator = (numerator * top).rem(relations), bottom
    return numerator.as_expr() / denominator.as_expr()


def _nothing(move: object) -> Expr:
    return sympy.S.Zero


def _infinite(earned: set[Expr], order: int) -> Expr:
    if all(amount.is_positive for amount in earned):
        return sympy.oo
    if all(amount.is_negative for amount in earned):
        return sympy.oo if order == 2 else -sympy.oo
    amounts = ", ".join(sorted(map(str, earned))[:4])
    raise TossupError(
        f"The walk spends infinitely many turns, on average, where it scores {amounts}. Unless "
        "those have one sign, its gains and losses may both be infinite, and then the expected "
        "score is undefined. Score the gains and the losses in separate games."
    )

"""Exact chances as weights over one total, in which sums and products need no reducing."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import TYPE_CHECKING, NamedTuple

from tossup._document import brief
from tossup._model import convolve
from tossup._model.arithmetic import Arithmetic, Weight
from tossup._model.canonical import as_outcome
from tossup._model.rules import in_order
from tossup.errors import TossupError
from tossup.turn import Outcome

if TYPE_CHECKING:
    from sympy import Expr

MOST_PAIRS = 10_000_000  # of outcomes, in a sum that is worked out pair by pair
MOST_BITS = 10**9  # in all the weights of one distribution


def arithmetic_of(values: Iterable[Expr]) -> Arithmetic:
    """The smallest arithmetic that holds these SymPy values."""
    from tossup._model.polynomials import arithmetic_for

    return arithmetic_for(value for value in values if not value.is_Rational)


def dot(chances: Sequence[Expr], amounts: Sequence[Expr]) -> Expr:
    """The sum of each chance times its amount."""
    arithmetic = arithmetic_of([*chances, *amounts])
    pairs = zip(map(arithmetic.ratio, chances), map(arithmetic.ratio, amounts), strict=True)
    return arithmetic.value(*arithmetic.sum([(a * c, b * d) for (a, b), (c, d) in pairs]))


class Weights(NamedTuple):
    """Outcome `x` has chance `of[x] / total`."""

    of: dict[Outcome, Weight]
    total: Weight
    arithmetic: Arithmetic

    @classmethod
    def read(cls, chances: Mapping[Outcome, Expr], *others: Expr) -> Weights:
        """The weights of some chances, in an arithmetic that holds the other values too."""
        arithmetic = arithmetic_of([*chances.values(), *others])
        if not arithmetic.generators:  # a long distribution has few different denominators
            denominators = {chance.q for chance in chances.values()}
            factors, total = arithmetic.over_one_total([(1, q) for q in denominators])
            factor = dict(zip(denominators, factors, strict=True))
            return cls({x: c.p * factor[c.q] for x, c in chances.items()}, total, arithmetic)
        weights, total = arithmetic.over_one_total([*map(arithmetic.ratio, chances.values())])
        return cls(dict(zip(chances, weights, strict=True)), total, arithmetic)

    def chances(self) -> dict[Outcome, Expr]:
        """The chances in lowest terms, in order."""
        value, of = self.arithmetic.value, self.of
        return {outcome: value(of[outcome], self.total) for outcome in in_order(of) if of[outcome]}

    def pooled(self, name: Callable[[Outcome], Outcome]) -> Weights:
        """The outcomes renamed, with those that get one name added together."""
        pooled: dict[Outcome, Weight] = {}
        for outcome, weight in self.of.items():
            new = name(outcome)
            pooled[new] = pooled.get(new, 0) + weight
        return self._replace(of=pooled)

    def scaled(self, factor: object) -> Weights:
        """Each outcome times the factor."""
        return self.pooled(lambda x: as_outcome(x * factor))

    def plus(self, other: Weights) -> Weights:
        """The sum of two independent draws."""
        if (scale := _common_denominator([*self.of, *other.of])) > 1:
            return self.scaled(scale).plus(other.scaled(scale)).scaled(Fraction(1, scale))
        total, arithmetic = self.total * other.total, self.arithmetic
        first, second = self._dense(), other._dense()
        if first and second and not arithmetic.generators:
            self._check_size(len(first) + len(second), arithmetic.size(total))
            sums = convolve.product([*map(int, first)], [*map(int, second)])
            return Weights(dict(enumerate(sums, min(self.of) + min(other.of))), total, arithmetic)
        if len(self.of) * len(other.of) > MOST_PAIRS:
            raise _too_large(f"more than {MOST_PAIRS:,} pairs of outcomes to add")
        found: dict[Outcome, Weight] = {}
        for x, weight in self.of.items():
            for y, by in other.of.items():
                try:
                    both = x + y
                except TypeError:
                    raise TossupError(
                        f"The outcomes {brief(x)} and {brief(y)} cannot be added. "
                        "Give them values first, with .map(...)."
                    ) from None
                found[both] = found.get(both, 0) + weight * by
            self._check_size(10 * len(found), 1_000)
        return Weights(found, total, arithmetic).pooled(as_outcome)

    def times(self, n: int) -> Weights:
        """The sum of `n` independent draws, for `n` of 1 or more."""
        if (scale := _common_denominator(self.of)) > 1:
            return self.scaled(scale).times(n).scaled(Fraction(1, scale))
        arithmetic = self.arithmetic
        if (dense := self._dense()) and len(self.of) <= 100:
            bits = n * (arithmetic.size(self.total) + 32 * n * len(arithmetic.generators))
            self._check_size(n * (len(dense) - 1) + 1, bits)
            sums = convolve.power(dense, n)
            return Weights(dict(enumerate(sums, n * min(self.of))), self.total**n, arithmetic)
        if n == 1:
            return self
        self._check_size(n, n * arithmetic.size(self.total))
        half = self.times(n // 2)
        return half.plus(half).plus(self) if n % 2 else half.plus(half)

    def _dense(self) -> list[Weight]:
        """A weight for every whole number in the range, if most of them are outcomes."""
        if not self.of or any(type(outcome) is not int for outcome in self.of):
            return []
        span = range(min(self.of), max(self.of) + 1)
        return (
            [self.of.get(x, 0) for x in span] if span.stop - span.start <= 4 * len(self.of) else []
        )

    @staticmethod
    def _check_size(outcomes: int, bits: int) -> None:
        if outcomes * bits > MOST_BITS:
            raise _too_large("too many outcomes, or fractions that are too long")


def _common_denominator(outcomes: Collection[Outcome]) -> int:
    """The least common denominator, or 1 for other outcomes. Whole numbers add far quicker."""
    if all(isinstance(x, int | Fraction) for x in outcomes):
        return lcm(*{x.denominator for x in outcomes})
    return 1


def _too_large(cause: str) -> TossupError:
    return TossupError(
        f"That sum has {cause}. Add fewer draws, or work with means and variances, which add up."
    )

"""Many dice in one draw: their sum, or their faces in rising order.

The weights of the sum of n dice are the coefficients of (1 + x + ... + x^(sides - 1))^n. The weight
of a sorted throw with k_i dice on face i is the multinomial coefficient n! / (k_1! k_2! ...).
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, combinations_with_replacement
from math import comb, prod
from random import Random

from tossup._model.convolve import power
from tossup._model.draws.odds import TOO_MANY_TO_LIST, Odds, check_size
from tossup.errors import RuleError

MOST_DICE_THROWN = 1_000_000


def _throw(random: Random, n: int, sides: int) -> Iterator[int]:
    if n > MOST_DICE_THROWN:
        raise RuleError(
            f"luck is asked to throw more than {MOST_DICE_THROWN:,} dice at once. "
            "If the number grows without end, end the game once it is large."
        )
    return (random.randrange(sides) for _ in range(n))


def _multinomial(faces: tuple[int, ...]) -> int:
    counts = Counter(faces).values()
    return prod(map(comb, accumulate(counts), counts))


class DiceTotal(Odds):
    """The sum of `n` dice whose faces are counted from 0."""

    __slots__ = ("n", "sides")

    def __init__(self, n: int, sides: int) -> None:
        super().__init__(n * (sides - 1) + 1)
        self.n, self.sides = n, sides

    def list_picks(self) -> None:
        n, sides = self.n, self.sides
        # Each weight is worked out from one for every side.
        check_size(self.paths * min(sides, self.paths), n * sides.bit_length() + 1_000)
        self._keep(range(self.paths), power([1] * sides, n) if n else [1], sides**n)

    def sample(self, random: Random) -> int:
        return sum(_throw(random, self.n, self.sides))


class SortedDice(Odds):
    """The faces of `n` dice, counted from 0, in rising order."""

    __slots__ = ("n", "sides")

    def __init__(self, n: int, sides: int) -> None:
        super().__init__(comb(n + sides - 1, n) if min(n, sides) < 60 else TOO_MANY_TO_LIST)
        self.n, self.sides = n, sides

    def list_picks(self) -> None:
        check_size(self.paths, 1_000 * self.n)
        picks = list(combinations_with_replacement(range(self.sides), self.n))
        self._keep(picks, list(map(_multinomial, picks)), self.sides**self.n)

    def sample(self, random: Random) -> tuple[int, ...]:
        return tuple(sorted(_throw(random, self.n, self.sides)))

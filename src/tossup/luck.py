"""The ways in which a turn asks for luck.

Each method says what can come up and with what odds, and hands that to one hook, which decides.
The solver's hook tries every possibility in turn; the hook of `play` throws real dice.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, overload

from tossup._document import brief
from tossup._model.continuous import laws
from tossup._model.continuous.laws import Law
from tossup._model.continuous.stand_in import StandIn
from tossup._model.draws import requests
from tossup._model.draws.cards import Deal, Hand
from tossup._model.draws.dice import DiceTotal, SortedDice
from tossup._model.draws.odds import FAIR_COIN, FAIR_DIE, Binomial, Hook, Option, Tuples
from tossup._model.draws.requests import Requests, in_sequence, number_of
from tossup.errors import RuleError

if TYPE_CHECKING:
    from tossup._model.values import Number
    from tossup.density import Density

FAIR, SIX = Fraction(1, 2), 6

_INDEXED = frozenset({list, tuple, str})


class Luck:
    """The second argument of a turn, and the only source of chance in a game.

    A chance may be an int, a Fraction, a float such as `1/3`, text such as `"40%"`, or any SymPy
    number or expression.

    >>> from tossup import End, Game
    >>> def turn(state, luck):
    ...     return End(luck.flip() == "H" and luck.roll() == 6)
    >>> Game(turn, start=0).solve().chance(True)
    1/12
    """

    __slots__ = ("_draw", "_known", "_requests")

    def __init__(self, draw: Hook, made: Requests) -> None:
        self._draw, self._requests, self._known = draw, made, made.known

    def flip(self, p: Number | StandIn = FAIR) -> str:
        """`"H"` with chance `p`, and otherwise `"T"`. Counts as one flip."""
        if p is FAIR:
            return self._draw("flip", FAIR_COIN, "HT")
        if type(p) is StandIn:
            return "H" if laws.heads(1, p) else "T"
        return self._draw("flip", self._requests.coin(p), "HT")

    def heads(self, n: int, p: Number | StandIn = FAIR) -> int:
        """The number of heads in `n` flips. Counts as `n` flips, but has only `n + 1` paths."""
        n = number_of("flips", n, 0, "heads({})")
        if type(p) is StandIn:
            return laws.heads(n, p)
        coin = FAIR_COIN if p is FAIR else self._requests.coin(p)
        return self._draw("heads", self._requests.odds(Binomial, n, coin), range(n + 1))

    def roll(self, sides: int = SIX) -> int:
        """A fair die: a whole number from 1 to `sides`. Counts as no flip."""
        if sides is SIX:
            return self._draw("roll", FAIR_DIE, (1, 2, 3, 4, 5, 6))
        if type(sides) is not int or sides < 1:
            sides = number_of("sides", sides, 1, "roll({})")
        odds = self._known.get(sides) or self._requests.uniform(sides)
        return self._draw("roll", odds, range(1, sides + 1))

    def choose(
        self,
        options: Sequence[Option],
        *,
        weights: Iterable[Number] | None = None,
        chances: Iterable[Number] | None = None,
    ) -> Option:
        """One of the options. Counts as no flip.

        They are equally likely, unless they have relative `weights` (such as the cards left in a
        deck) or `chances` that add up to 1. Options may repeat; one of weight 0 never comes up.
        """
        if type(options) in _INDEXED:
            size = len(options)
        else:
            if type(options) is not range:
                options = in_sequence(options, "options")
            size = requests.length(options)
        # A solver makes this call millions of times, so a request that is known goes straight on.
        odds = None
        if chances is None and (weights is None or type(weights) is tuple):
            try:  # noqa: SIM105 (suppress() would double the cost)
                odds = self._known[size if weights is None else weights]
            except (KeyError, TypeError):
                pass
        if odds is None or odds.paths != size:
            odds = self._requests.choice(size, weights, chances)
        return self._draw("choose", odds, options)

    def total(self, n: int, sides: int = 6) -> int:
        """The sum of `n` dice, with one path for each sum."""
        n = number_of("dice", n, 0, "total({})")
        sides = number_of("sides", sides, 1, "total(n, {})")
        odds = self._requests.odds(DiceTotal, n, sides)
        return self._draw("total", odds, range(n, n * sides + 1))

    def sorted_dice(self, n: int, sides: int = 6) -> tuple[int, ...]:
        """The faces of `n` dice, lowest first. For dice that you can tell apart, `roll` each.

        >>> from tossup import End, Game
        >>> Game(lambda state, luck: End(luck.sorted_dice(2)), 0).solve().chance((1, 6))
        1/18
        """
        n = number_of("dice", n, 0, "sorted_dice({})")
        sides = number_of("sides", sides, 1, "sorted_dice(n, {})")
        odds = self._requests.odds(SortedDice, n, sides)
        return self._draw("sorted_dice", odds, Tuples(range(1, sides + 1)))

    def deal(self, cards: Sequence[Option], n: int) -> tuple[Option, ...]:
        """`n` cards without replacement, in the order dealt. `cards` is left as it was.

        Equal cards share a path, so ranks alone have far fewer paths than ranks with suits.

        >>> from tossup import End, Game
        >>> Game(lambda state, luck: End(luck.deal("AAQQQ", 2)), 0).solve().chance(("Q", "A"))
        3/10
        """
        return self._cards("deal", Deal, cards, number_of("cards", n, 0, "deal(cards, {})"))

    def shuffle(self, cards: Sequence[Option]) -> tuple[Option, ...]:
        """All the cards, in a random order. Use what it returns: `cards` is left as it was.

        >>> from tossup import End, Game
        >>> Game(lambda state, luck: End(luck.shuffle("AAQQQ").index("A")), 0).solve().payoff
        1
        """
        return self._cards("shuffle", Deal, cards, None)

    def hand(self, cards: Sequence[Option], n: int) -> tuple[Option, ...]:
        """`n` cards without replacement, for one player who does not care in what order they came.

        They are sorted by their first places in `cards`, so there are far fewer paths than in
        `deal`. Use `deal` to share cards among players, or to ask which came first.

        >>> from tossup import End, Game
        >>> Game(lambda state, luck: End(luck.hand("AAQQQ", 2).count("A")), 0).solve().chance(1)
        3/5
        """
        return self._cards("hand", Hand, cards, number_of("cards", n, 0, "hand(cards, {})"))

    def _cards(
        self, method: str, make: type[Deal], cards: Sequence[Option], n: int | None
    ) -> tuple[Option, ...]:
        requests.require_result_used(sys._getframe(2), method)  # noqa: SLF001
        kinds, size, counts = requests.deck(cards, method)
        odds = self._requests.odds(make, size if n is None else n, size, counts)
        return self._draw(method, odds, Tuples(kinds))

    def uniform(self, low: Number | StandIn = 0, high: Number | StandIn = 1) -> Any:
        """A number from `low` to `high`, with no part of that range likelier than another.

        Use it as a number: in arithmetic, comparisons, `min`, `max`, `sorted` and NumPy's
        functions. The arguments of any continuous draw may be symbols or earlier draws.
        """
        ends = (
            laws.argument(low, "low of luck.uniform"),
            laws.argument(high, "high of luck.uniform"),
        )
        if laws.is_below(ends[1], ends[0]):
            raise RuleError(
                f"luck.uniform({brief(low)}, {brief(high)}) has low above high. "
                "Give the smaller number first."
            )
        return ends[0] if laws.is_same(*ends) else self._requests.continuous(Law("uniform", ends))

    def exponential(self, rate: Number | StandIn = 1) -> Any:
        """The wait for something that happens at random at this rate. Its mean is `1 / rate`."""
        read = laws.not_negative(rate, "rate of luck.exponential")
        if laws.is_same(read, 0):
            raise RuleError(
                "the rate of luck.exponential is 0, so the wait would never end. "
                "Give a rate above 0, or leave that wait out."
            )
        return self._requests.continuous(Law("exponential", (read,)))

    def normal(self, mean: Number | StandIn = 0, sd: Number | StandIn = 1) -> Any:
        """A number from the bell curve with this mean and standard deviation."""
        read = (
            laws.argument(mean, "mean of luck.normal"),
            laws.not_negative(sd, "sd of luck.normal"),
        )
        if laws.is_same(read[1], 0):
            return read[0]
        return self._requests.continuous(Law("normal", read))

    def poisson(self, mean: Number | StandIn) -> Any:
        """A count of things that happen at random, with this mean.

        `solve` takes a count that is compared with numbers, scored or returned as the outcome.
        """
        read = laws.not_negative(mean, "mean of luck.poisson")
        return 0 if laws.is_same(read, 0) else self._requests.continuous(Law("poisson", (read,)))

    @overload
    def draw(self, distribution: Mapping[Option, Number]) -> Option: ...
    @overload
    def draw(self, distribution: Density) -> Any: ...
    def draw(self, distribution: Any) -> Any:
        """One outcome of a distribution. So a solved game's `chances` can be a step in another.

        A `Density` serves too, and so does a dict with chances that add up to 1 or with counts.
        """
        if parts := getattr(distribution, "_mixture", None):
            part = (
                self.choose(list(parts), chances=parts.values()) if len(parts) > 1 else [*parts][0]
            )
            return self._requests.continuous(part) if type(part) is Law else part
        return self._draw("draw", self._requests.distribution(distribution), list(distribution))

    def score(self, amount: Number | StandIn) -> None:
        """Add to a running score, which is no part of the state. It may be negative or a symbol."""
        if type(amount) is StandIn:
            amount.backend.score(amount.value)
        else:
            self._draw("score", self._requests.odds(requests.score, amount), (None,))

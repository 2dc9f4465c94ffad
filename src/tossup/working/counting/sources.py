"""Each kind of draw as the working writes it: what came up, and the factors of its chance.

one option, or a class of them    its share
k heads in n flips                C(n, k) p^k (1 - p)^(n - k)
cards in the order dealt          for each, those of its class left, over all that are left
a hand                            the product of C(in the class, in the hand), over C(N, n)
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self, cast

import sympy
from sympy import Expr

from tossup._document import count, label, labels
from tossup._document.spans import Words
from tossup._model.arithmetic import Arithmetic
from tossup._model.draws.cards import Deal, Hand
from tossup._model.draws.odds import Binomial, Odds, Uniform
from tossup.working.field import tidy
from tossup.working.shown import Shown, choose, number, powers

Pick = tuple[int, ...]  # the options that came up in one draw


class OptionClass(NamedTuple):
    """Options that a question treats alike. Those of one `family` can change places in a path.

    `peers` counts the classes of that draw which have the same `weight`.
    """

    family: Hashable
    members: frozenset[int]
    name: str
    weight: Expr
    peers: int


@dataclass(frozen=True, eq=False)
class Branch:
    """What one draw gave, with each die, card or coin replaced by its class of options."""

    source: "Source"
    results: tuple[OptionClass, ...]

    @cached_property
    def factors(self) -> list[Shown]:
        return self.source.factors(self.results)

    @property
    def name(self) -> str:
        return ", ".join(result.name for result in self.results)


class Source:
    """A draw of one option. `weights` are their chances, or how many there are of each."""

    size = 1  # the things that are drawn at once
    merges = is_ordered = is_independent = True

    def __init__(self, values: Sequence[object], weights: Sequence[Expr]) -> None:
        self.values, self.weights = values, weights
        distinct = list(dict.fromkeys(map(repr, values)))
        self.names = labels(values) if len(distinct) == len(values) else list(map(label, values))
        self.picks: Sequence[Pick] = [(option,) for option in range(len(values))]

    @classmethod
    def die(cls, sides: int) -> Self:
        return cls(range(1, sides + 1), [sympy.S.One] * sides)

    @staticmethod
    def of(odds: Odds, values: Sequence[object], arithmetic: Arithmetic) -> "Source":
        """The source for a draw whose picks had these values."""
        if isinstance(odds, Deal):
            return (_Hand if isinstance(odds, Hand) else _Deal)(odds, values)
        if isinstance(odds, Binomial):
            chances = [arithmetic.value(weight, odds.coin.total) for weight in odds.coin.weights]
            return _Heads(odds.flips, *map(number, chances))
        if isinstance(odds, Uniform):
            return Source(values, [sympy.S.One] * len(values))
        return Source(values, [arithmetic.value(weight, odds.total) for weight in odds.weights])

    def about(self) -> Words:
        """What a reader needs to know, to see where its factors come from."""
        return ()

    @property
    def unit_chances(self) -> list[Expr]:
        """The chance of each option, for one die, card or coin."""
        whole = sympy.Add(*self.weights)
        return [weight / whole for weight in self.weights]

    def units(self, pick: Pick) -> Pick:
        """The option that each die, card or coin showed."""
        return pick

    def arranged(self, options: Iterable[int]) -> Pick:
        return tuple(options if self.is_ordered else sorted(options))

    def factors(self, results: Sequence[OptionClass]) -> list[Shown]:
        weight = results[0].weight
        return [number(weight) / len(self.weights) if weight.is_Integer else number(weight)]

    def branches(self, classes: Sequence[int], depth: int) -> dict[int, Branch]:
        """Each result that the classes tell apart, by the place of the first pick that gives it."""
        members: dict[int, list[int]] = {}
        for option, first in enumerate(classes):
            members.setdefault(first, []).append(option)
        weights = {c: tidy(sum(self.weights[o] for o in held)) for c, held in members.items()}
        peers = Counter(weights.values())
        family = (depth, self) if isinstance(self, _Deal) else self  # cards keep to their own deal
        results = {
            c: OptionClass(family, frozenset(held), self._name(held), weights[c], peers[weights[c]])
            for c, held in members.items()
        }
        places: dict[Pick, int] = {}
        for place, pick in enumerate(self.picks):
            places.setdefault(self.arranged(classes[option] for option in pick), place)
        return {at: Branch(self, tuple(map(results.__getitem__, p))) for p, at in places.items()}

    def _name(self, members: Sequence[int]) -> str:
        inside = list(dict.fromkeys(self.names[option] for option in members))
        outside = [name for name in dict.fromkeys(self.names) if name not in set(inside)]
        if len(inside) > 2 and len(outside) == 1:
            return f"not {outside[0]}"
        values = sorted({v for option in members if type(v := self.values[option]) is int})
        if len(values) == len(inside) > 3 and values[-1] - values[0] + 1 == len(values):
            inside = [str(values[0]), "...", str(values[-1])]
        elif len(inside) > 4:
            inside = [*inside[:2], f"and {len(inside) - 2:,} more"]
        return inside[0] if len(inside) == 1 else "{" + ", ".join(inside) + "}"


class _Heads(Source):
    merges = False

    def __init__(self, flips: int, heads: Shown, tails: Shown) -> None:
        # No two counts have the same formula, so no two are peers.
        super().__init__(
            [count(k, "head") for k in range(flips + 1)], list(map(sympy.Integer, range(flips + 1)))
        )
        self.size, self._coin = flips, (heads, tails)

    @property
    def unit_chances(self) -> list[Expr]:
        return [side.value for side in self._coin]

    def units(self, pick: Pick) -> Pick:
        return (0,) * pick[0] + (1,) * (self.size - pick[0])

    def about(self) -> Words:
        if self.size == 1:
            return ()
        return (f" The number of heads in {self.size:,} flips has the binomial distribution.",)

    def factors(self, results: Sequence[OptionClass]) -> list[Shown]:
        (k,), n, (heads, tails) = results[0].members, self.size, self._coin
        raised = [(heads, n)] if heads == tails else [(heads, k), (tails, n - k)]
        return [choose(n, k)] * (0 < k < n) + [side**times for side, times in raised if times]


class _Deal(Source):
    is_independent = False

    def __init__(self, odds: Deal, hands: Sequence[object]) -> None:
        picks = cast(Sequence[Pick], odds.picks)
        cards: dict[int, object] = {}
        for pick, hand in zip(picks, cast(Sequence[Sequence[object]], hands), strict=True):
            cards.update(zip(pick, hand, strict=True))
        counts = list(map(sympy.Integer, odds.counts or [1] * odds.size))
        super().__init__([cards[kind] for kind in range(len(counts))], counts)
        self.picks, self.size, self._deck = picks, odds.n, odds.size

    def about(self) -> Words:
        return (f" Each draw from the {self._deck:,} leaves one fewer for the next.",)

    def factors(self, results: Sequence[OptionClass]) -> list[Shown]:
        return [
            number(result.weight - results[:at].count(result)) / (self._deck - at)
            for at, result in enumerate(results[: self._deck - 1])
        ]


class _Hand(_Deal):
    is_ordered = False

    def about(self) -> Words:
        every, what = choose(self._deck, self.size), f"{self.size:,} from {self._deck:,}"
        return (" All ", every, f" ways to choose {what} are equally likely.")

    def factors(self, results: Sequence[OptionClass]) -> list[Shown]:
        ways = (choose(int(result.weight), k) for result, k in Counter(results).most_common())
        return [powers(ways) / choose(self._deck, self.size)]

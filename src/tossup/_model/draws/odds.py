"""One draw, as the hook of `Luck` sees it: what can come up, and how likely each thing is."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from random import Random
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from tossup._model.arithmetic import Weight
from tossup.errors import RuleError, TooManyPaths

if TYPE_CHECKING:
    from tossup._model.values import Exact

Option = TypeVar("Option")
Option_co = TypeVar("Option_co", covariant=True)

FEW_FLIPS = 200  # more heads than this are sampled with one binomial draw
MOST_FLIPS = 10**18
MOST_BITS = 10**10  # in all the weights of one draw
TOO_MANY_TO_LIST = 10**18  # counting paths stops here


def check_size(paths: int, bits: int) -> None:
    """Refuse to list a draw whose weights would fill the memory."""
    if paths * bits > MOST_BITS:
        raise TooManyPaths(
            f"one draw has exact odds that would take more than {MOST_BITS // 8_000_000:,} MB. "
            "Draw fewer at once, give a simpler chance such as 1/2, or use game.simulate()."
        )


class Odds:
    """`picks[i]` comes up with chance `weights[i] / total`, which is never 0.

    A draw that may be large knows its number of `paths` at once, and has no picks until it is
    told to `list_picks`. So one that is too large to list can still be sampled.
    """

    __slots__ = ("flips", "flips_each", "paths", "picks", "score", "total", "weights")

    def __init__(self, paths: int, flips: int = 0) -> None:
        self.paths, self.flips = paths, flips
        self.picks: Sequence[Hashable] = ()
        self.weights: tuple[Weight, ...] = ()
        self.total: Weight = 1
        self.flips_each: tuple[int, ...] = ()
        self.score: int | Exact = 0

    def list_picks(self) -> None:
        """Work out `picks`, `weights` and `total`."""
        raise NotImplementedError

    def sample(self, random: Random) -> Hashable:
        """A pick, at random. The weights must be numbers."""
        if not self.picks:
            self.list_picks()
        ticket = random.randrange(int(self.total))
        for pick, weight in zip(self.picks, self.weights, strict=True):
            ticket -= int(weight)
            if ticket < 0:
                return pick
        return self.picks[-1]  # irrational chances were rounded down

    def _keep(self, picks: Sequence[Hashable], weights: Sequence[Weight], total: Weight) -> None:
        if not all(weights):
            picks = [pick for pick, weight in zip(picks, weights, strict=True) if weight]
            weights = [weight for weight in weights if weight]
        self.picks, self.weights, self.total = picks, tuple(weights), total
        if self.flips:
            self.flips_each = (self.flips,) * len(picks)


class Options(Protocol[Option_co]):
    """What a pick stands for."""

    def __getitem__(self, pick: Any, /) -> Option_co: ...


class Tuples(Generic[Option]):
    """Options for a pick that is a tuple of places."""

    def __init__(self, options: Sequence[Option]) -> None:
        self._options = options

    def __getitem__(self, pick: tuple[int, ...]) -> tuple[Option, ...]:
        return tuple(map(self._options.__getitem__, pick))


class Hook(Protocol):
    """Decides a draw: returns `options[pick]` for one pick. `kind` is the method of `Luck`."""

    def __call__(self, kind: str, odds: Odds, options: Options[Option], /) -> Option: ...


class Weighted(Odds):
    """The places in a list of weights."""

    __slots__ = ()

    def __init__(self, weights: Sequence[Weight], total: Weight, flips: int = 0) -> None:
        self.paths, self.flips, self.flips_each, self.score = len(weights), flips, (), 0
        self._keep(tuple(range(len(weights))), weights, total)


FAIR_COIN = Weighted([1, 1], 2, flips=1)


class Score(Odds):
    """An amount to add to the score, which goes to the hook as a draw with one pick."""

    __slots__ = ()

    def __init__(self, amount: int | Exact) -> None:
        super().__init__(1)
        self._keep([0], [1], 1)
        self.score = amount

    def sample(self, random: Random) -> int:
        return 0


class Uniform(Odds):
    """The numbers from 0 to `paths - 1`, all equally likely."""

    __slots__ = ()

    def list_picks(self) -> None:
        self._keep(tuple(range(self.paths)), [1] * self.paths, self.paths)

    def sample(self, random: Random) -> int:
        return random.randrange(self.paths)


FAIR_DIE = Uniform(6)


class Binomial(Odds):
    """The number of heads in some flips of a coin."""

    __slots__ = ("coin",)

    def __init__(self, flips: int, coin: Odds) -> None:
        super().__init__(flips + 1 if len(coin.picks) == 2 else 1, flips)
        self.coin = coin

    def list_picks(self) -> None:
        flips, coin = self.flips, self.coin
        if len(coin.picks) == 1:
            return self._keep([flips if coin.picks[0] == 0 else 0], [1], 1)
        heads, tails = coin.weights
        bits = (coin.total - 1).bit_length() if isinstance(coin.total, int) else flips
        check_size(flips, flips * bits)
        weights = [tails**flips]
        for count in range(flips):
            weights.append(weights[-1] * ((flips - count) * heads) // ((count + 1) * tails))
        self._keep(range(flips + 1), weights, coin.total**flips)

    def sample(self, random: Random) -> int:
        flips, coin = self.flips, self.coin
        if flips <= FEW_FLIPS:
            return sum(coin.sample(random) == 0 for _ in range(flips))
        if flips > MOST_FLIPS:
            raise RuleError(
                "luck.heads is asked for more than 10**18 flips. "
                "If the number grows without end, end the game once it is large."
            )
        from numpy.random import default_rng

        p = int(coin.weights[0]) / int(coin.total) if coin.picks[0] == 0 else 0
        return int(default_rng(random.randrange(1 << 128)).binomial(flips, p))

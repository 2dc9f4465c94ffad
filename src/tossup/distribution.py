"""A distribution gives each outcome its probability. Everything else is a sum over those."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from itertools import accumulate, islice
from math import inf
from typing import TYPE_CHECKING, Any, Self

from tossup._document import ROWS_SHOWN, brief
from tossup._document.chances import chance_table
from tossup._document.formula import as_formula
from tossup._model import events
from tossup._model.chances import from_weights
from tossup._model.events import Event
from tossup._model.frozen import FrozenDict
from tossup._model.functions import applied
from tossup._model.rules import in_order, read_outcome
from tossup._model.sums import Weights, dot
from tossup._model.symbols import checked_variable, symbols_in
from tossup._model.values import count, to_sympy
from tossup.errors import RuleError, TossupError
from tossup.random_variable import RandomVariable
from tossup.turn import End, Outcome, State

if TYPE_CHECKING:
    from sympy import Expr

    from tossup._model.values import Exact, Number

MOST_SIDES = 1_000_000

_GIVE_VALUES = "Give each outcome a value first, with .map(...)."


class Distribution(RandomVariable, FrozenDict[Outcome, "Expr"]):
    """A read-only dict from each outcome to its exact chance. Weights are scaled to add up to 1.

    An *event* is an outcome, or a function from an outcome to true or false. `a + b` and `a - b`
    are the sum and difference of independent draws. The chances of a game that may never end add
    up to less than 1, and the rest is `never`.

    >>> urn = Distribution({"red": 2, "blue": 1})
    >>> urn.chance("red")
    2/3
    >>> two = die() + die()
    >>> two.mean, two.variance, two.given(lambda total: total > 10)
    (7, 35/6, {11: 2/3, 12: 1/3})
    >>> (die(4).total(9) - die(6).total(6)).chance(lambda lead: lead > 0)
    48679795/84934656
    >>> two.median, two.sd, two.cdf(4), die(2).generating_function()
    (7, sqrt(210)/6, 1/6, z**2/2 + z/2)
    """

    def __init__(self, weights: Mapping[Outcome, Number]) -> None:
        if not isinstance(weights, Mapping) or not weights:
            raise TossupError(
                f"A distribution needs a dict of outcomes and weights, not {brief(weights)}. "
                'Write Distribution({"red": 2, "blue": 1}), or Distribution(Counter(values)).'
            )
        try:
            scaled = from_weights(list(weights.values()))
        except RuleError as error:
            cause = str(error).split(". ")[0]
            raise TossupError(
                f"In this distribution {cause}. Give weights of 0 or more, not all 0."
            ) from None
        chances: dict[Outcome, Exact] = {}
        for outcome, chance in zip(map(read_outcome, weights), scaled, strict=True):
            chances[outcome] = chances.get(outcome, 0) + chance
        super().__init__({x: to_sympy(chances[x]) for x in in_order(chances) if chances[x] != 0})

    def __eq__(self, other: object) -> Any:
        if not isinstance(other, Mapping):
            return events.EqualityResult(False)
        return len(self) == len(other) and all(x in self and self[x] == other[x] for x in other)

    def __ne__(self, other: object) -> Any:
        return not self == other if isinstance(other, Mapping) else events.EqualityResult(True)

    def _within(self, event: Event) -> Weights:
        outcomes = events.matching(event, self, states=isinstance(self, StateDistribution))
        return Weights.read({x: self[x] for x in outcomes})

    def chance(self, event: Event) -> Expr:
        """The probability of an event."""
        weights = self._within(event)
        return weights.arithmetic.value(sum(weights.of.values()), weights.total)

    def given(self, event: Event) -> Self:
        """The conditional distribution: each chance within the event, over the event's own."""
        weights = self._within(event)
        if not weights.of:
            raise events.impossible(event, self)
        return self._of(weights._replace(total=sum(weights.of.values())).chances())

    def map(self, function: Callable[[Outcome], Outcome]) -> Distribution:
        """The distribution of `function(outcome)`."""
        self._check_function(function)
        pooled = Weights.read(self).pooled(lambda x: read_outcome(applied(function, x)))
        return Distribution._of(pooled.chances())

    @property
    def never(self) -> Expr:
        """The chance of no outcome at all: 0, unless this is a game that may never end."""
        weights = Weights.read(self)
        rest = weights.arithmetic.value(weights.total - sum(weights.of.values()), weights.total)
        return rest if rest.is_rational_function() else rest.simplify()

    @property
    def mean(self) -> Expr:
        """The expected value: the sum of each outcome times its chance."""
        return events.rounded_like(self, dot([*self.values()], self._amounts("mean")))

    @property
    def variance(self) -> Expr:
        """The expected square, less the square of the mean."""
        amounts = self._amounts("variance")
        mean, squares = dot([*self.values()], amounts), [amount**2 for amount in amounts]
        return events.rounded_like(self, dot([*self.values(), to_sympy(-1)], [*squares, mean**2]))

    def cdf(self, x: Number) -> Expr:
        """The chance of an outcome of at most x. For a symbol it is a step function."""
        from sympy import Piecewise

        steps = self._steps("cdf")
        if x in (inf, -inf):
            return steps[-1][1] if steps and x == inf else to_sympy(0)
        limit = to_sympy(read_outcome(x))
        if limit.is_number:
            return next((below for at, below in reversed(steps) if at <= limit), to_sympy(0))
        return Piecewise(*((below, limit >= at) for at, below in reversed(steps)), (0, True))

    def _quantile(self, q: Expr) -> Expr:
        for outcome, below in self._steps("quantile"):
            if (reached := (below - q).is_nonnegative) is None:
                raise TossupError(
                    f"That quantile depends on whether {below} is at least {q}. "
                    "Put numbers in place of the symbols first."
                )
            if reached:
                return events.rounded_like(self, outcome)
        raise TossupError(
            f"With chance {brief(self.never)} the game never ends, so no outcome's cdf reaches "
            f"{q}. For the games that do end, use .given(lambda outcome: True) first."
        )

    def _steps(self, wanted: str) -> list[tuple[Expr, Expr]]:
        """Each outcome in increasing order, with the chance of that outcome or less."""
        weights = Weights.read(self)
        amounts = {x: events.amount(x, wanted, _GIVE_VALUES) for x in self}
        with suppress(TypeError):
            order = sorted(self, key=amounts.__getitem__)
            totals = accumulate(weights.of[x] for x in order)
            value = weights.arithmetic.value
            return [
                (amounts[x], value(w, weights.total)) for x, w in zip(order, totals, strict=True)
            ]
        raise TossupError(
            f"The outcomes {brief(list(self))} have no order, so there is no {wanted}. "
            "Put numbers in place of the symbols first."
        )

    def mgf(self, t: Number | None = None) -> Expr:
        """The moment generating function E[exp(tX)], at a number or a symbol, by default t."""
        from sympy import Add, exp

        amounts, t = self._amounts("mgf"), self._argument(t, "t")
        terms = (p * exp(t * x) for x, p in zip(amounts, self.values(), strict=True))
        return events.rounded_like(self, Add(*terms))

    def generating_function(self, z: Number | None = None) -> Expr:
        """The probability generating function E[z**X], at a number or a symbol, by default z."""
        from sympy import Add

        amounts, z = self._amounts("generating_function"), self._argument(z, "z")
        if others := [x for x in amounts if not x.is_integer]:
            raise TossupError(
                f"A generating function needs whole numbers for outcomes, not {others[0]}. "
                "Use .mgf(t) instead."
            )
        return to_sympy(Add(*(p * z**x for x, p in zip(amounts, self.values(), strict=True))))

    def _argument(self, value: Number | None, name: str) -> Expr:
        if value is not None:
            return to_sympy(value)
        return checked_variable(None, symbols_in([*self, *self.values()]), name)

    def _amounts(self, wanted: str) -> list[Expr]:
        self._check_ending(wanted)
        return [events.amount(outcome, wanted, _GIVE_VALUES) for outcome in self]

    def distance(self, other: Mapping[Outcome, Number]) -> Expr:
        """The total variation distance: the most by which the two differ on any event."""
        other = other if isinstance(other, Distribution) else Distribution(other)
        gaps = [self.get(x, 0) - other.get(x, 0) for x in self | other]
        gaps.append(self.never - other.never)
        return dot([abs(gap) for gap in gaps], [to_sympy("1/2")] * len(gaps))

    def total(self, n: int) -> Distribution:
        """The distribution of the sum of `n` independent draws."""
        if not (n := count("The number of draws", n, 0)):
            return Distribution({0: 1})
        return Distribution._of(Weights.read(self).times(n).chances())

    def __add__(self, other: Distribution | Outcome) -> Distribution:
        if isinstance(other, RandomVariable) and not isinstance(other, Distribution):
            return other + self
        other = _as_distribution(other)
        first, second = Weights.read(self, *other.values()), Weights.read(other, *self.values())
        return Distribution._of(first.plus(second).chances())

    def __radd__(self, other: Outcome) -> Distribution:
        return _as_distribution(other) + self

    def __neg__(self) -> Distribution:
        return self._scaled(-1)

    def __sub__(self, other: Distribution | Outcome) -> Distribution:
        return self + -(other if isinstance(other, RandomVariable) else _as_distribution(other))

    def _scaled(self, factor: Exact) -> Distribution:
        for outcome in (x for x in self if type(x) is not int):
            events.amount(outcome, "arithmetic with it", _GIVE_VALUES)
        return Distribution._of(Weights.read(self).scaled(factor).chances())

    def _repr_latex_(self) -> str:
        shown = dict(islice(self.items(), ROWS_SHOWN))
        return as_formula([chance_table(shown, len(self), self.never)])


def _as_distribution(value: Outcome) -> Distribution:
    if isinstance(value, Distribution):
        return value
    return Distribution(value if isinstance(value, Mapping) else {read_outcome(value): 1})


def from_chances(chances: Mapping[Outcome, Expr]) -> Distribution:
    """A distribution of chances that the solver has found, just as they are."""
    return Distribution._of(chances)  # noqa: SLF001 (of this module)


def die(sides: int = 6) -> Distribution:
    """The distribution of one roll of a fair die.

    >>> die().variance
    35/12
    """
    sides = count("The number of sides", sides, 1)
    if sides > MOST_SIDES:
        raise TossupError(f"A die may have at most {MOST_SIDES:,} sides. Use fewer, or simulate.")
    return from_chances(dict.fromkeys(range(1, sides + 1), 1 / to_sympy(sides)))


class StateDistribution(Distribution):
    """A distribution of states, in which a game that has ended stays at its `End`.

    From `game.after(n)`, `score` is the mean score of those turns. From `game.long_run()`, the
    chances are shares of time, and `score` is the mean score a turn.
    """

    _score: Expr | None = None

    @classmethod
    def of(
        cls,
        chances: Mapping[State | End, Expr],
        score: Expr | None = None,
        order: Collection[State] = (),
    ) -> Self:
        """The chances that a solver has found, in this order or else sorted, with the Ends last."""
        read = {read_outcome(node): chance for node, chance in chances.items()}
        states = in_order(node for node in read if type(node) is not End)
        ends = map(End, in_order(node.outcome for node in read if type(node) is End))
        made = cls._of({node: read[node] for node in order or [*states, *ends] if node in read})
        made._score = score  # noqa: SLF001 (of this class)
        return made

    @property
    def score(self) -> Expr:
        """The mean score."""
        if self._score is None:
            raise AttributeError("Only the result of game.after(n) or game.long_run() has a score.")
        return self._score

"""Questions that ask for a game made from a fair coin.

`describe` runs in the student's process, and turns their game into plain data. `solve` runs in the
grader's, which so never calls the student's code.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor
from typing import TypedDict

import sympy

from tossup import End, Game, Luck, Solution
from tossup._model.draws.odds import FAIR_COIN, Odds, Option, Options
from tossup._model.replay import Replay
from tossup._model.state_space import explore
from tossup.course.answers import read_answer
from tossup.course.names import casefolded
from tossup.course.questions import Question, as_code
from tossup.errors import RuleError, TooManyStates, TossupError, Unrepeatable

MAX_STATES = 20_000
_TOLERANCES = [Fraction(1, 10**digits) for digits in (6, 3, 2, 1)]
_PLACES = 10**8

PlainMove = tuple[int | str, str, int]  # a state's number or an outcome, the chance, the flips


@dataclass(kw_only=True)
class Design(Question):
    """Asks for a game whose only luck is a fair coin, and whose outcomes have the given chances.

    A right game that takes more than `max_flips` flips on average earns half the points.

    >>> Design(name="even", title="An even game", points=2, text="Win half the time.",
    ...        key={"H": "1/2", "T": "1/2"}, max_flips=1,
    ...        model="even = Game(lambda state, luck: End(luck.flip()), start=0)").key
    {'H': 1/2, 'T': 1/2}
    """

    key: Mapping[str, sympy.Expr]
    max_flips: int | None = None
    kind = "design"

    def __post_init__(self) -> None:
        super().__post_init__()
        self.key = {outcome: read_answer(value) for outcome, value in self.key.items()}
        if sum(self.key.values()) != 1:
            raise TossupError(f"The chances in the key of {self.name} must add up to 1.")

    def stub(self) -> str:
        turn = f"{self.name}_turn"
        return f"def {turn}(state, luck): ...\n\n\n{self.name} = ...  # Game({turn}, start=...)"

    def checks(self) -> str:
        limit = "" if self.max_flips is None else f", max_flips={self.max_flips}"
        return f"check.design({self.name}, {as_code(list(self.key))}{limit})"


class Description(TypedDict, total=False):
    """Has one key: why the game is unfair, bounds on each outcome, or the moves of each state."""

    unfair: str
    bounds: dict[str, list[float]]
    rows: list[list[PlainMove]]


class _Unfair(RuleError):
    """A draw is no fair coin."""


class _FairCoins(Replay):
    """Refuses any draw but a fair coin. An even choice between two things counts as a flip."""

    def draw(self, kind: str, odds: Odds, options: Options[Option], /) -> Option:
        if odds.paths == 2 and not odds.picks:
            odds.list_picks()
        if not odds.flips and len(odds.picks) == 2 and odds.weights[0] == odds.weights[1]:
            return super().draw(kind, FAIR_COIN, [options[pick] for pick in odds.picks])
        value = super().draw(kind, odds, options)
        if not _is_fair(odds):
            chance = self.requests.arithmetic.value(odds.weights[0], odds.total)
            raise _Unfair(
                f"luck.{kind} gives {value!r} with chance {chance}, which is not a fair coin. "
                "Use luck.flip()."
            )
        return value


def _is_fair(odds: Odds) -> bool:
    n = odds.flips
    return len(odds.picks) == n + 1 and odds.weights[0] * 2**n == odds.total


def describe(game: object) -> Description:
    """The game as data that JSON can carry."""
    if not isinstance(game, Game):
        raise TossupError(f"This is a {type(game).__name__}, not a Game(turn, start).")
    try:
        graph = explore(game.turn, game.start, MAX_STATES, _FairCoins)
    except (_Unfair, Unrepeatable) as fault:
        return {"unfair": str(fault)}
    except TooManyStates:
        return {"bounds": _bounds(Game(game.turn, game.start))}
    names: dict[int, int | str] = {node: i for i, node in enumerate(graph.states.values())}
    names |= {end: str(outcome) for outcome, end in graph.outcomes.items()}
    return {
        "rows": [
            [
                (names[to], str(graph.value(weight, row.total)), row.flips[i] if row.flips else 0)
                for i, (to, weight) in enumerate(zip(row.targets, row.weights, strict=True))
            ]
            for row in graph.rows
            if row.targets
        ]
    }


def _bounds(game: Game) -> dict[str, list[float]]:
    for tolerance in _TOLERANCES:
        try:
            found = game.bounds(tolerance, max_states=MAX_STATES)
        except TossupError:
            continue
        return {
            str(end): [floor(low * _PLACES) / _PLACES, ceil(high * _PLACES) / _PLACES]
            for end, (low, high) in found.chances.items()
        }
    return {}


def about_bounds(bounds: dict[str, list[float]]) -> str:
    """What is known of a game that is too large to solve exactly."""
    found = "; ".join(f"{end!r} {low:.8f} to {high:.8f}" for end, (low, high) in bounds.items())
    known = f"Bounds on its chances: {found}." if found else "No useful bounds could be found."
    return f"This game has over {MAX_STATES:,} states, perhaps infinitely many. {known}"


def solve(rows: Sequence[Sequence[PlainMove]]) -> Solution:
    """The solution of a described game, with its outcomes in small letters."""
    chances = [[Fraction(chance) for _, chance, _ in row] for row in rows]
    for row, row_chances in zip(rows, chances, strict=True):  # A description may be made up.
        for (_, _, flips), chance in zip(row, row_chances, strict=True):
            if pow(2, max(flips, 0), chance.denominator):
                raise TossupError(f"The chance {chance} cannot come from {flips} flips of a coin.")

    def turn(state: int, luck: Luck) -> Hashable:
        to, _, flips = rows[state][luck.choose(range(len(rows[state])), chances=chances[state])]
        if flips:
            luck.heads(flips, 1)  # Counts the flips without branching again.
        return End(casefolded(to)) if isinstance(to, str) else to

    return Game(turn, 0).solve()

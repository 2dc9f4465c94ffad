"""The questions that can be asked about a game. Each is a small frozen value.

A public function reads its arguments into one of these. A solver answers it, and `tossup.working`
puts it into words and equations. `Question[T]` is a question whose answer has the type T.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from tossup._document import brief
from tossup.errors import TossupError
from tossup.turn import Outcome, State

if TYPE_CHECKING:
    from sympy import Expr, Symbol

    from tossup._model.events import Event

Answer = TypeVar("Answer")
Total = Literal["turns", "flips", "score"]  # what adds up over the turns of a game


class _NotGiven:
    def __repr__(self) -> str:
        return "<not given>"


NOT_GIVEN: Any = _NotGiven()  # the default of an optional event or state: None may be an outcome


@dataclass(frozen=True)
class Question(Generic[Answer]):
    """Something to find out about a game."""


@dataclass(frozen=True)
class Chance(Question["Expr"]):
    """The chance that the game ends in the event."""

    event: Event


@dataclass(frozen=True)
class ChanceByState(Question[dict[State, "Expr"]]):
    """The chance of the event from each state."""

    event: Event


class Chances(Question[Mapping[Outcome, "Expr"]]):
    """The chance of each outcome that can happen."""


class Never(Question["Expr"]):
    """The chance that the game goes on for ever."""


class Payoff(Question["Expr"]):
    """The expected outcome. Best play adds the score to it."""


@dataclass(frozen=True)
class Mean(Question["Expr"]):
    """The expectation of a total."""

    total: Total


@dataclass(frozen=True)
class Variance(Question["Expr"]):
    """The variance of a total."""

    total: Total


@dataclass(frozen=True)
class Visits(Question["Expr"]):
    """The expected number of turns that begin in the state."""

    state: State


@dataclass(frozen=True)
class Lengths(Question[list["Expr"]]):
    """The chance that the game lasts n turns, for each n from `least` to `most`."""

    least: int
    most: int


@dataclass(frozen=True)
class TurnsGeneratingFunction(Question["Expr"]):
    """E[z**turns], over the games that end in the event, or over all that end."""

    z: Symbol
    event: Event = NOT_GIVEN


class LongRunShares(Question[Mapping[State, "Expr"]]):
    """The share of time that the game spends in each state."""


class PayoffVariance(Question["Expr"]):
    """The variance of the outcome."""


@dataclass(frozen=True)
class Given(Question["Expr"]):
    """A question about just those games that end in the `condition`."""

    asked: Chance | Payoff | PayoffVariance
    condition: Event


@dataclass(frozen=True)
class After(Question[Any]):
    """A question about the first so many turns: the state that they lead to, or their score."""

    asked: Chance | Chances | Mean
    turns: int | Expr


def read_goal(event: Event) -> Chance | Payoff:
    """What best play is for."""
    return Payoff() if event is NOT_GIVEN else Chance(event)


def read_question(
    outcome: Event = NOT_GIVEN,
    length: str | None = None,
    score: bool = False,
    visits: State = NOT_GIVEN,
    long_run: bool = False,
    *,
    required_by: str = "",
) -> Question[Any]:
    """The one question in a user's arguments. With none, it is the chances of all the outcomes.

    `required_by` names a function that needs a question.

    >>> read_question(length="flips")
    Mean(total='flips')
    """
    if length not in (None, "turns", "flips"):
        hint = " For the expected score, pass score=True." if length == "score" else ""
        raise TossupError(f'length must be "turns" or "flips", not {length!r}.{hint}')
    _require_flags(score=score, long_run=long_run)
    possible: list[tuple[bool, str, Question[Any]]] = [
        (outcome is not NOT_GIVEN, "an outcome", Chance(outcome)),
        (length is not None, "a length", Mean("flips" if length == "flips" else "turns")),
        (score, "the score", Mean("score")),
        (visits is not NOT_GIVEN, "visits", Visits(visits)),
        (long_run, "the long run", LongRunShares()),
    ]
    asked = {name: question for is_asked, name, question in possible if is_asked}
    if len(asked) > 1:
        first, second, *_ = asked
        raise TossupError(f"Ask one question at a time: give {first} or {second}, not both.")
    if required_by and not asked:
        raise TossupError(
            f"Say what to find: {required_by}(game, outcome) for the chance of an outcome, or "
            f'{required_by}(game, length="turns") or length="flips" for an expected length. '
            "The other questions are score=True, visits=state and long_run=True."
        )
    return next(iter(asked.values()), Chances())


def refine_question(
    asked: Question[Any],
    payoff: bool = False,
    variance: bool = False,
    given: Event = NOT_GIVEN,
    after: int | Expr | None = None,
) -> Question[Any]:
    """What `read_question` found, with the further arguments that `derive` takes.

    >>> refine_question(read_question(length="turns"), variance=True)
    Variance(total='turns')
    """
    _require_flags(payoff=payoff, variance=variance)
    if isinstance(asked, Chances) and (payoff or variance):
        asked = PayoffVariance() if variance else Payoff()
    elif isinstance(asked, Mean) and variance and not payoff:
        asked = Variance(asked.total)
    elif payoff or variance:
        raise TossupError(
            "Ask one question at a time. payoff=True stands alone, and variance=True stands alone "
            "or goes with length= or score=True."
        )
    if given is not NOT_GIVEN:
        if not isinstance(asked, Chance | Payoff | PayoffVariance):
            raise TossupError(
                "given= goes with an event, payoff=True or variance=True. For any other "
                "conditional answer, ask game.solve().given(event)."
            )
        asked = Given(asked, given)
    if after is None:
        return asked
    if not (
        isinstance(asked, Chance | Chances) or (isinstance(asked, Mean) and asked.total == "score")
    ):
        raise TossupError(
            "after= goes with a state, an event or score=True. For any other answer, ask the "
            "distribution game.after(n)."
        )
    return After(asked, after)


def _require_flags(**flags: object) -> None:
    for name, flag in flags.items():
        if not isinstance(flag, bool):
            raise TossupError(f"{name} must be True or False, not {brief(flag)}.")

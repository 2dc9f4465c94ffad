"""An event is an outcome, or a function from an outcome to true or false.

An outcome that the game does not have has chance 0. But a value that looks like a slip for some
other event is refused, since 0 would be a wrong answer to the question that was meant.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Hashable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from tossup._document import brief
from tossup._model.canonical import Quotient, Unfit, as_outcome
from tossup._model.functions import applied
from tossup._model.modules import if_imported
from tossup._model.rules import in_order
from tossup._model.spelling import as_text, is_slip
from tossup._model.values import to_sympy
from tossup.errors import TossupError
from tossup.turn import End, Outcome

if TYPE_CHECKING:
    from sympy import Expr

Event = Hashable | Callable[[Outcome], object]

_SEVERAL = "To ask about several outcomes, write chance(lambda outcome: outcome in ...)."
_CONDITION = "Write a condition as a function, such as lambda x: x > 3."


class EqualityResult(int):
    """The result of `distribution == 3`, marked so that it is not taken for an outcome."""

    def __repr__(self) -> str:
        return repr(bool(self))


def is_test(event: object, outcomes: Collection[Outcome]) -> bool:
    """Whether the event is a function, and not an outcome that happens to be callable."""
    sympy = if_imported("sympy")
    if not callable(event) or (sympy and isinstance(event, sympy.Basic)):
        return False
    return not (isinstance(event, Hashable) and event in outcomes)


def matching(event: Any, outcomes: Collection[Outcome], *, states: bool = False) -> list[Outcome]:
    """The outcomes in which the event happens. With `states`, they are states and Ends."""
    if is_test(event, outcomes):
        return [outcome for outcome in outcomes if _holds(event, outcome)]
    outcome = read_event(event)
    if isinstance(outcome, End) and not states and not any(type(x) is End for x in outcomes):
        outcome = outcome.outcome
    if type(outcome) is bool and not all(x in (0, 1) for x in outcomes):
        _check_truth_value(outcome, outcomes)
    if outcome in outcomes:
        return [outcome]
    _check_absent(outcome, outcomes)
    return []


def read_event(event: object) -> Any:
    """The canonical form of an event, as far as it can be checked without the outcomes."""
    sympy = if_imported("sympy")
    try:
        read = as_outcome(event)
    except Unfit as fault:
        raise TossupError(f"The outcome asked for is {fault} {_SEVERAL}") from None
    if isinstance(read, EqualityResult):
        raise TossupError(f"Comparing a distribution with a value makes no event. {_CONDITION}")
    if sympy and isinstance(read, sympy.logic.boolalg.Boolean | sympy.Set) and not read.is_Symbol:
        raise TossupError(f"{read} is not an event, as it names no outcome. {_CONDITION}")
    return read


def _check_truth_value(event: bool, outcomes: Collection[Outcome]) -> None:
    """Python finds True equal to 1, but a die's chance of True is not its chance of 1."""
    if not any(type(x) is bool for x in outcomes) and (
        event in outcomes or not any(type(x) is End for x in outcomes)
    ):
        raise TossupError(
            f"The event is just {event}, as if a comparison had been made too soon, and the "
            f"outcomes are {brief(in_order(outcomes)[:20])}. {_CONDITION}"
        )


def _check_absent(event: Outcome, outcomes: Collection[Outcome]) -> None:
    """Refuse a value that is not an outcome, if it is likely to stand for something else."""
    absent = f"There is no outcome {brief(event)}."
    if _holds_outcomes(event, outcomes) and not any(_holds_outcomes(x, outcomes) for x in outcomes):
        raise TossupError(f"{absent} {_SEVERAL}")
    is_condition = isinstance(event, str) and re.search("[<>=]|^(even|odd)$", event)
    if is_condition and outcomes and all(isinstance(x, int | Quotient) for x in outcomes):
        raise TossupError(f"{absent} {_CONDITION}")
    text = as_text(event)
    for real in outcomes:
        if type(real) is not int or str(real) == text:
            bare = real.outcome if type(real) is End and type(event) is not End else real
            if bare == event or is_slip(event, bare):
                raise TossupError(
                    f"{absent} Did you mean {brief(real)}? If you meant what you wrote, ask with "
                    f"lambda x: {'not isinstance(x, End) and ' * (bare is not real)}"
                    f"x == {brief(event)}."
                )


def _holds_outcomes(value: object, outcomes: Collection[Outcome]) -> bool:
    if isinstance(value, range):
        return any(type(x) is int and x in value for x in outcomes)
    return isinstance(value, tuple | frozenset) and any(part in outcomes for part in value)


def _holds(event: Callable[[Outcome], object], outcome: Outcome) -> bool:
    verdict = applied(event, outcome)
    if type(verdict) is bool:
        return verdict
    with suppress(TypeError, ValueError, Unfit):  # an undecided inequality, or a collection
        if verdict is not None and (not verdict or as_outcome(verdict) == 1):
            return bool(verdict)
    raise TossupError(
        f"The event returned {'nothing' if verdict is None else brief(verdict)} for the outcome "
        f"{brief(outcome)}. Make it return True or False. For x == 1 or 2, write x in (1, 2)."
    )


class Impossible(TossupError):
    """A condition has chance 0."""


def impossible(event: Event, outcomes: Collection[Outcome]) -> Impossible:
    """The error for conditioning on what cannot happen."""
    what = "That event" if is_test(event, outcomes) else f"The outcome {brief(event)}"
    those = brief(in_order(outcomes)[:20])
    return Impossible(
        f"{what} cannot happen, so nothing can be conditioned on it. "
        + (f"Choose among the outcomes that can: {those}." if outcomes else "The game never ends.")
    )


def amount(outcome: Outcome, wanted: str, cure: str) -> Expr:
    """An outcome as a number or a formula."""
    if not isinstance(outcome, str):
        with suppress(TossupError):
            return to_sympy(outcome)
    raise TossupError(
        f"The outcome {brief(outcome)} is not a number, so there is no {wanted}. {cure}"
    )


def payoff(outcome: Outcome) -> Expr:
    """What a game pays for ending this way."""
    cure = "End the game with End(amount), or ask for the chance of an outcome."
    return amount(outcome, "expected payoff", cure)


def rounded_like(outcomes: Collection[Outcome], answer: Expr) -> Expr:
    """A decimal if some outcome is a float such as math.log(2), so as not to pass for exact."""
    return answer.evalf(15) if any(isinstance(x, float) for x in outcomes) else answer

"""Questions about an outcome, given the paths that end the game, with the chance of each."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import Any

import sympy as sp
from sympy import Expr, Symbol

from tossup._document import brief
from tossup._model import events
from tossup._model.events import Event
from tossup._model.functions import applied
from tossup._model.rules import in_order, read_outcome
from tossup._solvers.integrals.backend import continued
from tossup._solvers.integrals.cases import in_cases
from tossup._solvers.integrals.integrate import facts, total
from tossup._solvers.integrals.paths import TurnPath
from tossup._solvers.integrals.region import ONE
from tossup.errors import TossupError
from tossup.turn import End, Outcome

Paths = Sequence[TurnPath]


def expectation(paths: Paths, f: Callable[[Outcome], Expr] = lambda _: ONE) -> Expr:
    """The sum of E[f(outcome); path]. With no f, it is the chance of the paths."""
    once = cache(f)
    parts = [(path, once(path.to.outcome)) for path in paths]

    def at_point(values: Mapping[Symbol, Expr]) -> Expr:
        return expectation(at(paths, values), lambda outcome: f(outcome).xreplace(values))

    return in_cases(lambda case: total(parts, case), facts(paths), at_point)


def mean(paths: Paths, f: Callable[[Outcome], Expr]) -> Expr:
    """The same, but refused if it is infinite in both directions."""
    return existing(expectation(paths, f), "outcome")


def existing(value: Expr, what: str) -> Expr:
    """The value, unless it is `nan`, as a mean that does not exist is."""
    if value is sp.nan:
        raise TossupError(
            f"The mean of the {what} does not exist: its positive and negative parts are both "
            "infinite. Ask for a median or a chance instead."
        )
    return value


def impossible() -> events.Impossible:
    """The error for a condition of chance 0."""
    return events.Impossible(
        "That event has chance 0, so nothing can be conditioned on it. A continuous draw never "
        "equals one given number: ask for a range, such as lambda x: 0.4 < x < 0.6."
    )


def atoms(paths: Paths) -> dict[Outcome, Expr]:
    """The chance of each outcome that is not a draw."""
    groups: dict[Outcome, list[TurnPath]] = {}
    for path in (path for path in paths if not path.is_continuous):
        groups.setdefault(path.to.outcome, []).append(path)
    chances = {outcome: expectation(groups[outcome]) for outcome in in_order(groups)}
    return {outcome: chance for outcome, chance in chances.items() if chance != 0}


def mapped(paths: Paths, function: Callable[[Outcome], Any]) -> list[TurnPath]:
    """The paths with `function(outcome)` for their outcomes."""
    drawn, fixed = sp.sift(paths, lambda path: path.is_continuous, binary=True)
    ends = (End(read_outcome(applied(function, path.to.outcome))) for path in fixed)
    fixed = [path._replace(to=end) for path, end in zip(fixed, ends, strict=True)]
    return fixed + continued(drawn, function)


def tested(paths: Paths, event: Event, listed: Collection[Outcome]) -> list[tuple[TurnPath, bool]]:
    """The paths, split where the event needs it, and whether it holds on each.

    `listed` has all the outcomes that are not draws.
    """
    drawn, fixed = sp.sift(paths, lambda path: path.is_continuous, binary=True)
    inside, is_test = set(events.matching(event, listed)), events.is_test(event, listed)
    if drawn and isinstance(event, bool | str) and event not in listed:
        raise TossupError(
            f"The outcome is a continuous draw, and is never {brief(event)}. "
            "Write a condition as a function, such as lambda x: x > 3."
        )
    wanted = None if is_test else events.read_event(event)

    def with_verdict(outcome: Outcome) -> tuple[bool, Outcome]:
        verdict = event(outcome) if is_test else outcome == wanted  # type: ignore[operator]
        if type(verdict).__name__ not in ("bool", "bool_", "BooleanTrue", "BooleanFalse"):
            raise TossupError(
                f"The event returned {'nothing' if verdict is None else brief(verdict)}. "
                "Make it return True or False, as lambda x: x > 3 does."
            )
        return bool(verdict), outcome

    parts: list[Any] = [(path, *path.to.outcome) for path in continued(drawn, with_verdict)]
    found = [(path, path.to.outcome in inside) for path in fixed]
    return found + [(path._replace(to=End(outcome)), holds) for path, holds, outcome in parts]


def at(paths: Paths, values: Mapping[Symbol, Expr]) -> list[TurnPath]:
    """The paths that are left when values take the place of symbols."""
    setting = ", ".join(f"{symbol} = {value}" for symbol, value in values.items())
    for need in facts(paths):
        if need.xreplace(values).is_nonpositive:
            raise TossupError(
                f"With {setting}, a draw makes no sense. Choose values that make {need} positive."
            )
    found = [path.at(values) for path in paths]
    if found and all({sp.zoo, sp.nan} & {*sp.Mul.make_args(path.weight)} for path in found):
        raise impossible()  # they were divided by the chance of a condition
    found = [path for path in found if path.weight != 0 and path.region]
    if any(path.weight.is_negative for path in found):
        raise TossupError(f"With {setting}, a chance is negative. Keep every chance from 0 to 1.")
    return found

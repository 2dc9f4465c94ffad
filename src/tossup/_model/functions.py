"""Call a user's function of an outcome, as `chance`, `given` and `map` do.

In Python, 1/10 is not in {0.1} and End(4) != 4, so an event could be false by mistake. The function
is therefore also called on a *twin* of the outcome: a copy that records any such comparison.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from tossup._document import brief
from tossup._model.canonical import ATOMS, Quotient, with_leaves
from tossup.errors import TossupError
from tossup.turn import End, Outcome


def applied(function: Callable[[Outcome], object], outcome: Outcome) -> object:
    """A user's function of an outcome. If it fails, its error names the outcome."""
    if type(outcome) is End:
        return _applied_to_end(function, outcome)
    hits: list[object] = []
    twin = outcome if type(outcome) in ATOMS else with_leaves(outcome, partial(_as_decimal, hits))
    if twin is not outcome:
        with suppress(Exception):
            found = function(twin)
            if hits:
                return found
    try:
        return function(outcome)
    except Exception as error:
        error.add_note(f"This happened with the outcome {brief(outcome)}.")
        raise


class _Decimal(Quotient):
    """A number that hashes as its float does, so that 1/10 is found in the set {0.1, 0.2}."""

    hits: list[object]

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(float(self))

    def __eq__(self, other: object) -> bool:
        if (equal := Quotient(self) == other) and isinstance(other, float):
            self.hits.append(other)
        return equal


def _as_decimal(hits: list[object], value: object) -> object:
    if type(value) is Quotient and value.denominator.bit_count() > 1:
        value = _Decimal(value)
        value.hits = hits
    return value


class _Unwrapped(End):
    """An End that also equals its outcome. If that changes a result, the function forgot Ends."""

    def __hash__(self) -> int:
        return hash(self.outcome)

    def __eq__(self, other: object) -> bool:
        self.confused = vars(self).get("confused") or self.outcome == other
        return bool(self.outcome == other or super().__eq__(other))


def _applied_to_end(function: Callable[[Outcome], object], end: End) -> object:
    error = TossupError(
        f"The function was handed {brief(end)}, a game that has ended, and took it for a state. "
        "Test isinstance(x, End) first, and use x.outcome."
    )
    try:
        found = function(end)
    except (TypeError, AttributeError, LookupError) as failure:
        raise error from failure
    twin, other = _Unwrapped(end.outcome), found
    with suppress(Exception):
        other = function(twin)
    if vars(twin).get("confused") and other != found:
        raise error
    return found

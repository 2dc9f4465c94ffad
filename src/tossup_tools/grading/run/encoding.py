"""An encoded answer is the value of a student's variable, as plain data that JSON can hold.

It is made in the student's own process, so no object of theirs reaches the grader.
"""

import ast
from collections.abc import Callable, Mapping
from typing import TypedDict, cast

import sympy

from tossup._model.values import is_rounded
from tossup.course import designs
from tossup.course.answers import read_answer
from tossup.course.choice import as_items
from tossup.course.equations import as_lines
from tossup.course.names import casefolded, is_blank
from tossup.course.strategies import Pick, match_arguments, read_picks
from tossup.course.tabulated import as_entries, as_rows
from tossup.errors import TossupError

_LONGEST = 20_000
_TIDY = 200


class EncodedAnswer(TypedDict, total=False):
    """What an answer's variable held. The keys depend on the kind of question."""

    blank: bool
    error: str
    text: str  # An exact answer, whole or in parts, and whether Python had rounded any of it.
    parts: dict[str, str]
    floats: bool
    printed: str  # The same with its floats as Python prints them, and not as fractions.
    grid: list[list[str]]  # A matrix, with "" for a blank entry.
    lines: list[str]  # Equations, or the options chosen.
    rows: list[list[designs.PlainMove]]  # A design, as `designs.describe` gives it.
    bounds: dict[str, list[float]]
    unfair: str
    picks: list[Pick]  # A strategy, and whether its arguments may have been meant otherwise.
    guessed: bool


BLANK: EncodedAnswer = {"blank": True}


def may_change(request: str, value: object, last_look: bool) -> bool:
    """Whether an answer can differ from what it was, without having been assigned again.

    A game or a function can, when a name in its rules is reused.
    """
    kind = request.partition(" ")[0]
    has_rules = kind in ("design", "strategy")
    return isinstance(value, list | dict | set) or kind == "matrix" or (has_rules and last_look)


def encode(request: str, value: object) -> EncodedAnswer:
    """An answer as JSON, given its question's `request()`."""
    found = _encode(request, value, _text)
    if found.get("floats"):
        found["printed"] = as_typed(_encode(request, value, _as_printed))
    return found


def _encode(request: str, value: object, text: Callable[[object], str]) -> EncodedAnswer:
    kind, _, details = request.partition(" ")
    if is_blank(value):
        return BLANK
    try:
        if kind == "design":
            description = cast(EncodedAnswer, designs.describe(value))
            if "rows" in description:
                # Solved here too, under the limits, so that a hard game cannot hang the grader.
                _ = designs.solve(description["rows"]).flips
            return description
        if kind == "equations":
            lines = [line[:_LONGEST] for line in as_lines(value)]
            return {"lines": lines} if lines else BLANK
        if kind == "strategy":
            decisions, names = ast.literal_eval(details)
            rule, guessed = match_arguments(value, decisions, names)
            return {"picks": read_picks(rule, decisions), "guessed": guessed}
        if kind == "choice":
            return {"lines": items} if (items := as_items(value)) else BLANK
        if kind == "approximate":
            return {"text": str(value) if isinstance(value, float) else text(value)}
        if kind == "chances":
            entries = as_entries(value)
            parts = {name: text(entry) for name, entry in entries.items()}
            return (
                {"parts": parts, "floats": any(map(is_rounded, entries.values()))}
                if parts
                else BLANK
            )
        if kind == "matrix":
            rows = as_rows(value)
            grid = [["" if is_blank(entry) else text(entry) for entry in row] for row in rows]
            floats = any(is_rounded(entry) for row in rows for entry in row)
            return {"grid": grid, "floats": floats} if any(map(any, grid)) else BLANK
        if isinstance(value, Mapping):
            parts = {casefolded(k): text(v) for k, v in value.items() if not is_blank(v)}
            floats = any(map(is_rounded, value.values()))
            return {"parts": parts, "floats": floats} if parts else BLANK
        return {"text": text(value), "floats": is_rounded(value)}
    except MemoryError:
        raise
    except Exception as error:
        cause = "" if isinstance(error, TossupError) else f"{type(error).__name__}: "
        return {"error": f"{cause}{error}"[:500]}


def as_typed(found: EncodedAnswer) -> str:
    """An answer that could not be judged, for a person to read."""
    parts = [f"{name}: {text}" for name, text in found.get("parts", {}).items()]
    rows = [", ".join(row) for row in found.get("grid", [])]
    return found.get("text") or "\n".join([*found.get("lines", []), *parts, *rows])


def _as_printed(value: object) -> str:
    return str(value)[:_LONGEST] if is_rounded(value) else _text(value)


def _text(value: object) -> str:
    if isinstance(value, str):
        return value[:_LONGEST]
    exact = read_answer(value)
    return str(exact if len(str(exact)) < _TIDY else sympy.factor(exact))[:_LONGEST]

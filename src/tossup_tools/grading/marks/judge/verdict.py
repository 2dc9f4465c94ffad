"""A verdict is one answer's automatic mark and comment, with any reason to ask a person."""

from dataclasses import dataclass

import sympy

from tossup.course.answers import other_readings, read_answer, readings, same_answer
from tossup.course.formulas.tokens import p
from tossup.course.questions import Question
from tossup.errors import Ambiguous, TossupError

ROUNDED = "It differs from the exact answer only as much as Python's floats do."
CLOSE = "Close, but not exact. If you rounded, give the fraction itself."
_FLOAT_ERROR = sympy.Rational(1, 10**10)
_CANCELLATION = sympy.Rational(1, 10**14)  # The error of a difference does not shrink with it.
_BIASES = [sympy.Rational(2, 7), sympy.Rational(7, 11)]


@dataclass
class Verdict:
    """`points` is None until a person gives them; `ask` is why a person should look.

    `answer` is the exact value that was judged. If it came from floats, `printed` shows those.
    """

    points: float | None
    comment: str
    answer: str = ""
    ask: str = ""
    printed: str = ""


def share(question: Question, right: int, out_of: int) -> float:
    return question.points if right == out_of else round(question.points * right / out_of, 2)


def compare(text: str, key: sympy.Expr, floats: bool) -> tuple[bool, str]:
    """Whether a value is right and, if it is wrong on one reading but right on another, why."""
    try:
        if same_answer(text, key):
            return True, ""
        given = read_answer(text)
        if strays := given.free_symbols - key.free_symbols - {p}:
            return False, f"The question has no {min(map(str, strays))} in it."
        if floats and but_for_floats(given, key):
            return False, ROUNDED
        why = f"It was read as {given}, but may have been meant another way."
        return False, why * any(same_answer(meant, key) for meant in other_readings(text))
    except Ambiguous as error:
        meant = [*readings(text), *other_readings(text)]
        agree = len(readings(text)) > 1 and all(_is_surely_wrong(value, key) for value in meant)
        return False, "" if agree else str(error)
    except TossupError as error:
        return False, str(error)


def _is_surely_wrong(value: sympy.Expr, key: sympy.Expr) -> bool:
    try:
        return value.free_symbols <= key.free_symbols | {p} and not same_answer(value, key)
    except TossupError:
        return False


def is_close(text: str, key: sympy.Expr) -> bool:
    """Whether a wrong number is within 1% of the key, as a rounded one is."""
    given = next(iter(readings(text)), sympy.nan)
    is_number = given.is_real and key.is_real and not (given.free_symbols or key.free_symbols)
    return bool(is_number and 0 < abs(given - key) <= abs(key) / 100)


def but_for_floats(given: sympy.Expr, key: sympy.Expr) -> bool:
    """Whether an answer may be right working that Python rounded, which only a person can tell."""
    letters = sorted(given.free_symbols | key.free_symbols, key=str)
    for bias in _BIASES:
        at = {x: bias if x == p else bias.q + place for place, x in enumerate(letters)}
        value, true = given.subs(at), key.subs(at)
        if not (value.is_real and true.is_real):
            return False
        if abs(value - true) > _FLOAT_ERROR * abs(true) + _CANCELLATION:
            return False
    return True

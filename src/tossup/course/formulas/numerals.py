"""Numbers as people write them: decimal commas, thousands, 1e-3 and recurring decimals."""

import re
from fractions import Fraction

from tossup.course.formulas import limits
from tossup.errors import Ambiguous, TossupError

TAIL = r"(?:<[0-9]+>|\.{3,}|[eE][-+]?[0-9]+)?"
BRACKETED = r"[0-9]+[.,][0-9]*\([0-9]+\)"
NUMERAL = re.compile(
    rf"{BRACKETED}|[0-9]*[.,]<[0-9]+>|[0-9]+\.[eE][-+]?[0-9]+"
    rf"|(?:[0-9]+(?:[.,][0-9]+)*|\.[0-9]+){TAIL}(?:\.(?![.0-9]))?"
)
NUMERAL_WITHOUT_COMMAS = re.compile(r"[0-9]+(?:\.[0-9]+)?")


def numeral_value(text: str) -> Fraction:
    """The exact value of something that `NUMERAL` matched. 3,744 is in thousands, as in the book.

    >>> numeral_value("0,625"), numeral_value("0.1666...")
    (Fraction(5, 8), Fraction(1, 6))
    """
    if match := re.fullmatch(r"(\d*)[.,](\d*)([<(])(\d+)[>)]\.?", text):
        whole, fixed, bracket, block = match.groups()
        value = _recurring(whole, fixed, block)
        if bracket == "(" and fixed:
            raise Ambiguous(text, f"({value})", f"{whole}.{fixed}*{block}")
        return value
    if text.endswith("..."):
        return _continued(text)
    digits, _, exponent = text.removesuffix(".").lower().partition("e")
    if abs(int(exponent or 0)) > limits.DIGITS:
        limits.too_large(f"a number may have at most {limits.DIGITS:,} digits")
    return _decimal(digits) * Fraction(10) ** int(exponent or 0)


def _decimal(text: str) -> Fraction:
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text):
        return Fraction(text.replace(",", ""))
    if re.fullmatch(r"\d*[.,]?\d*", text):
        return Fraction(text.replace(",", "."))
    if re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?", text):
        return Fraction(text.replace(".", "").replace(",", "."))
    raise TossupError(f"'{text}' is not a number. Write one number, such as 5/8 or 0.625.")


def _recurring(whole: str, fixed: str, block: str) -> Fraction:
    return (int(whole + fixed or 0) + Fraction(int(block), 10 ** len(block) - 1)) / 10 ** len(fixed)


def _continued(text: str) -> Fraction:
    """Dots stand for a block that is plainly repeating: 0.333... or 0.4545..., not 0.447..."""
    match = re.fullmatch(r"(\d*)[.,](\d{0,20}?)(?:(\d)\3\3+|(\d{2,20}?)\4+)\.+", text)
    if not match:
        raise TossupError(
            f"'{text}' does not show how its digits go on. Write the exact value, such as 5/11."
        )
    return _recurring(match[1], match[2], match[3] or match[4])

"""Read a number as the person who typed it meant it.

A float stands for its decimal if that is short. Otherwise it stands for the first convergent p/q
of its continued fraction that is too close to be a coincidence: q² |x - p/q| ≤ 1/1000.
"""

from __future__ import annotations

import math
import numbers
import re
import sys
from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard

from tossup._document import brief
from tossup._model.modules import if_imported
from tossup.errors import TossupError

if TYPE_CHECKING:
    from sympy import Expr, Symbol

    Number: TypeAlias = int | float | Fraction | Decimal | str | Expr  # as a user may write one
    Exact: TypeAlias = Fraction | Expr

ROUNDING = 1e-15  # the relative error that a few operations leave in a float
DRIFT = 1e-12  # the same for long sums and cancellation, allowed only near a simple fraction
COINCIDENCE = 1e-3

_DECIMAL = r"(?:\d{1,2000}(?:\.\d{0,2000})?|\.\d{1,2000})(?:[eE][+-]?\d{1,4})?"
_NUMBER = rf"([+-]?{_DECIMAL})\s*(?:/\s*({_DECIMAL}))?\s*(%?)"


def exact(value: object) -> Exact:
    """A Fraction if the value is rational, and otherwise a SymPy expression free of floats.

    >>> exact(1 - 0.9), exact("40%"), exact(1 / 3)
    (Fraction(1, 10), Fraction(2, 5), Fraction(1, 3))
    """
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, str):
        return _from_text(value)
    if is_expression(value):
        return _from_sympy(value)
    if isinstance(value, Decimal) and value.is_finite():
        return _from_text(str(value))
    if isinstance(value, numbers.Real | Decimal):
        # Going through the text reads NumPy's short floats as they print.
        return _from_float(float(str(value)))
    if type(value).__name__ in ("bool", "bool_", "BooleanTrue", "BooleanFalse"):  # NumPy's, SymPy's
        return Fraction(bool(value))
    raise TossupError(f'{brief(value)} is not a number. Write one such as 1/3, 0.25 or "40%".')


def amount(value: object) -> Exact:
    """The same as `exact`, for what is not a chance, so that a float may stand for 0 or 1."""
    meant = meaning(float(value)) if isinstance(value, float) and math.isfinite(value) else None
    return exact(value) if meant is None else meant


def to_sympy(value: object) -> Expr:
    """The same as `exact`, but always a SymPy value."""
    read = exact(value)
    return rational(read.numerator, read.denominator) if isinstance(read, Fraction) else read


def rational(numerator: int, denominator: int) -> Expr:
    """The SymPy number for a fraction in lowest terms, which prints however long it is."""
    digits = max(numerator.bit_length(), denominator.bit_length()) // 3 + 1
    if 0 < sys.get_int_max_str_digits() < digits:
        sys.set_int_max_str_digits(digits)
    return _without_gcd()(numerator, denominator)


@cache
def _without_gcd() -> Callable[[int, int], Expr]:
    from sympy import Rational

    # The method is from SymPy 1.14, and a browser may have 1.13.
    return getattr(Rational, "from_coprime_ints", lambda p, q: Rational(p, q, 1))


def is_rounded(value: object) -> bool:
    """Whether the value is, or holds, a float."""
    if is_expression(value):
        return bool(value.has(sys.modules["sympy"].Float))
    return isinstance(value, numbers.Real) and not isinstance(value, numbers.Rational)


def is_symbol(value: object) -> TypeGuard[Symbol]:
    """Whether the value is a single SymPy symbol."""
    return is_expression(value) and bool(value.is_Symbol)


def whole(value: Any, least: int) -> int | None:
    """The value as an int, if it is a whole number no smaller than `least`. 1e6 counts."""
    if type(value) is int:
        return value if value >= least else None
    is_real = isinstance(value, numbers.Real)
    return int(value) if is_real and least <= value < math.inf and value == int(value) else None


def count(name: str, value: object, least: int) -> int:
    """A whole-number argument, checked."""
    number = whole(value, least)
    if number is None:
        raise TossupError(f"{name} must be a whole number, {least} or more, not {brief(value)}.")
    return number


def is_expression(value: object) -> TypeGuard[Expr]:
    """Whether the value is a SymPy number or formula. Asking does not load SymPy."""
    sympy = if_imported("sympy")
    return sympy is not None and isinstance(value, sympy.Expr) and not value.is_Matrix


@lru_cache(maxsize=4096)
def meaning(value: float) -> Fraction | None:
    """The fraction that a finite float stands for, or None if it seems to be irrational.

    >>> meaning(100.1 - 100), meaning(35 / 3), meaning(0.1 + 0.2 - 0.3), meaning(2**0.5)
    (Fraction(1, 10), Fraction(35, 3), Fraction(0, 1), None)
    """
    binary, decimal = Fraction(value), Decimal(repr(value))
    digits = len("".join(map(str, decimal.as_tuple().digits)).strip("0"))
    if digits <= 12:
        return Fraction(decimal)
    if abs(value) < DRIFT / 10 and binary.denominator <= 2**60:  # what is left of a subtraction
        return Fraction(0)
    ulp = Fraction(math.ulp(value))
    for near in filter(None, _convergents(binary)):
        error, q = abs(near - binary), near.denominator
        drift = (DRIFT if q <= 1000 and digits > 14 else ROUNDING) * max(1, abs(value))
        if error <= drift and q * q * max(error, ulp) <= COINCIDENCE:
            return near
    if digits <= 15:
        return Fraction(decimal)
    return binary if _is_short(binary) or abs(value) < 2**53 and value.is_integer() else None


def is_exact_in_binary(value: float) -> bool:
    """Whether a finite float is just the number that it stands for, as 0.375 is and 0.1 is not."""
    return _is_short(Fraction(value)) or meaning(value) == Fraction(value)


def _convergents(value: Fraction) -> Iterator[Fraction]:
    (a, b), p, q, last_p, last_q = value.as_integer_ratio(), 1, 0, 0, 1
    while b:
        term, a, b = a // b, b, a % b
        p, q, last_p, last_q = term * p + last_p, term * q + last_q, p, q
        yield Fraction(p, q)


def _is_short(binary: Fraction) -> bool:
    """Whether a float leaves so many of its 53 bits unused that it was not rounded."""
    return len(f"{abs(binary.numerator):b}".strip("0")) <= 40


def _from_float(value: float) -> Fraction:
    if not math.isfinite(value):
        raise TossupError(f"{value} is not a finite number. Look for a division by zero.")
    if -ROUNDING < value < 0:
        return Fraction(0)
    meant = meaning(value)
    # A chance that is nearly 0 or 1 makes a different game from one that is 0 or 1.
    if meant is None or (meant in (0, 1) and 0 < value < 1 - ROUNDING / 2):
        return Fraction(value) if _is_short(Fraction(value)) else Fraction(repr(value))
    return meant


def _from_text(text: str) -> Fraction:
    match = re.fullmatch(_NUMBER, text.strip().replace("\N{MINUS SIGN}", "-"))
    if not match:
        raise TossupError(
            f'{brief(text)} is not a number. Write one such as "1/3", "0.25" or "40%", '
            'or make a symbol with sympy.Symbol("p").'
        )
    numerator, denominator = Fraction(match[1]), Fraction(match[2] or 1)
    if not denominator:
        raise TossupError(f"{brief(text)} divides by zero. Check the number below the line.")
    return numerator / denominator / (100 if match[3] else 1)


def _from_sympy(value: Expr) -> Fraction | Expr:
    import sympy

    plain = value.xreplace({i: sympy.Dummy() for i in value.atoms(sympy.Integral)})  # may run to oo
    if plain.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo):
        raise TossupError(f"{value} is not a finite number. Look for a division by zero.")
    value = value.xreplace({part: to_sympy(float(part)) for part in value.atoms(sympy.Float)})
    if value.is_Rational:
        return Fraction(value.p, value.q)
    if (value.is_number and value.is_real is False) or (value.free_symbols and value.has(sympy.I)):
        raise TossupError(f"{value} is not a real number. Look for a root of something negative.")
    return value

"""Arithmetic as a person sets it down: C(10, 2) * (1/12)**2 * (11/12)**8, not yet multiplied out.

Each piece keeps its exact value, so `checked` can refuse a line whose sides differ.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache
from typing import TypeAlias

import sympy
from sympy import Expr

from tossup._document.printers import with_phi
from tossup._document.rounding import decimal_suffix, too_long
from tossup._document.spans import Maths, Span, name_of
from tossup.working.agreement import confirm

MOST_PIECES = 12  # a longer sum or product shows only its first three pieces and its last
EASY = 100  # a fraction with a larger denominator is followed by its decimal

Operand: TypeAlias = "Shown | Expr | int"


class Binding(IntEnum):
    """How tightly a formula holds together, which decides where brackets are needed."""

    SUM, PRODUCT, FRACTION, POWER, ATOM = range(5)


@dataclass(frozen=True)
class Shown(Maths):
    """A formula as it is written, and its value. Its operators write, and reduce nothing.

    >>> (1 - (number(10) / 12) ** 4).plain
    '1 - (10/12)**4'
    """

    latex: str = field()
    value: Expr
    binding: Binding = Binding.ATOM

    def within(self, binding: Binding) -> "Shown":
        """The formula, in brackets if it holds together less tightly than this."""
        if self.binding >= binding:
            return self
        return Shown(f"({self.plain})", rf"\left({self.latex}\right)", self.value)

    def __sub__(self, other: Operand) -> "Shown":
        return total([self], less=[other])

    def __rsub__(self, other: int) -> "Shown":
        return total([other], less=[self])

    def __mul__(self, other: Operand) -> "Shown":
        return product([self, other])

    def __truediv__(self, other: Operand) -> "Shown":
        above, below = self.within(Binding.PRODUCT).plain, number(other)
        if self.binding > Binding.SUM and "/" in above:
            above = f"({above})"
        plain = f"{above}/{below.within(Binding.POWER).plain}"
        latex = rf"\frac{{{self.latex}}}{{{below.latex}}}"
        if re.fullmatch(r"[\d/]+", self.plain + below.plain):  # a fraction of fractions
            latex = rf"\frac{{{self.plain}}}{{{below.plain}}}"
        return Shown(plain, latex, self.value / below.value, Binding.FRACTION)

    def __pow__(self, exponent: int) -> "Shown":
        if exponent == 1:
            return self
        base = self.within(Binding.ATOM)
        latex = f"{base.latex}^{{{exponent}}}"
        return Shown(f"{base.plain}**{exponent}", latex, base.value**exponent, Binding.POWER)


@lru_cache(maxsize=1024, typed=True)
def number(value: Operand) -> Shown:
    """A value, written as SymPy has it. What is already written stays as it is."""
    if isinstance(value, Shown):
        return value
    value = sympy.sympify(value)
    if too_long(value):
        return Shown(name_of(value), rf"\text{{about }}{sympy.latex(value.evalf(6))}", value)
    maths = Maths.of(value)
    if with_phi(value).is_Add or maths.plain.startswith("-"):
        binding = Binding.SUM
    elif value.is_Rational and not value.is_Integer:
        binding = Binding.FRACTION
    else:
        binding = Binding.ATOM if value.is_Atom else Binding.PRODUCT
    return Shown(maths.plain, maths.latex, value, binding)


def named(name: Span | Expr, value: Expr) -> Shown:
    """A name, such as Pr(A) or an unknown, for a value."""
    name = name if isinstance(name, Span) else number(name)
    return Shown(name.plain, name.latex, value)


def choose(n: int, k: int) -> Shown:
    return Shown(f"C({n}, {k})", rf"\binom{{{n}}}{{{k}}}", sympy.Integer(math.comb(n, k)))


def factorial(n: int) -> Shown:
    return Shown(f"{n}!", f"{n}!", sympy.factorial(n))


def orders(repeats: Iterable[int]) -> list[Shown]:
    """The multinomial coefficient for things that are repeated so many times, as factors."""
    repeats = sorted(repeats)
    if sum(repeats) == len(repeats) > 1:
        return [factorial(len(repeats)) if len(repeats) > 2 else number(2)]
    return [choose(sum(repeats[at:]), each) for at, each in enumerate(repeats[:-1])]


def product(factors: Iterable[Operand]) -> Shown:
    shown = list(map(number, factors))
    if len(shown) < 2:
        return shown[0] if shown else number(1)
    pieces = []
    for factor in shown:
        plain = factor if factor.binding == Binding.PRODUCT else factor.within(Binding.POWER)
        pieces.append(Span(plain.plain, factor.within(Binding.PRODUCT).latex))
    value = sympy.Mul(*(factor.value for factor in shown))
    pieces = _abridged(pieces, Span("...", r"\cdots"))
    return Shown(*_joined(pieces, " * ", r" \times "), value, Binding.PRODUCT)


def powers(factors: Iterable[Operand]) -> Shown:
    """A product in which a factor that is repeated becomes a power, and a plain 1 is left out."""
    repeats = Counter(factor for factor in map(number, factors) if factor.plain != "1")
    return product(factor**times for factor, times in repeats.items())


def total(added: Iterable[Operand], less: Iterable[Operand] = ()) -> Shown:
    """The sum of some terms, less some others."""
    terms = [("+", number(term)) for term in added] + [("-", number(term)) for term in less]
    if len(terms) < 2 and not (terms and terms[0][0] == "-"):
        return terms[0][1] if terms else number(0)
    pieces: list[Span] = []
    for sign, term in terms:
        pieces.append(_signed(sign, term, is_first=not pieces))
    value = sympy.Add(*(term.value if sign == "+" else -term.value for sign, term in terms))
    pieces = _abridged(pieces, Span(f" {sign} ...", rf" {sign} \cdots"))
    return Shown(*_joined(pieces), value, Binding.SUM)


def linear(terms: Iterable[tuple[Expr, Operand]]) -> Shown:
    """A sum such as 1/3 + (2/3) P_1, of coefficients times 1, an unknown or another such sum.

    A sum that is put in for an unknown stays in its brackets, for SymPy too.
    """
    pieces: list[Span] = []
    values, is_nested = [], False
    for coefficient, factor in terms:
        sign = "-" if coefficient.as_coeff_Mul()[0].is_negative else "+"
        size, term = number(-coefficient if sign == "-" else coefficient), number(factor)
        is_sum = isinstance(factor, Shown) and coefficient != 1
        values.append(sympy.Mul(coefficient, term.value, evaluate=not is_sum))
        is_nested |= isinstance(factor, Shown)
        if factor == 1:
            term = size.within(Binding.PRODUCT if sign == "-" else Binding.SUM)
        elif is_sum:
            term = term.within(Binding.ATOM)
        plain, latex = term.plain, term.latex
        if factor != 1 and size.value != 1:
            plain = f"{size.within(Binding.ATOM).plain}*{plain}"
            latex = size.within(Binding.PRODUCT).latex + (" " if is_sum else r"\, ") + latex
        pieces.append(_signed(sign, Shown(plain, latex, term.value), is_first=not pieces))
    value = sympy.Add(*values, evaluate=not is_nested)
    return Shown(*_joined(pieces or [number(0)]), value, Binding.SUM)


def _signed(sign: str, term: Shown, is_first: bool) -> Span:
    lead = sign.strip("+") if is_first else f" {sign} "
    term = term.within(Binding.PRODUCT) if lead else term
    return Span(lead + term.plain, lead + term.latex)


def _joined(pieces: list[Span], plain: str = "", latex: str = "") -> tuple[str, str]:
    return plain.join(each.plain for each in pieces), latex.join(each.latex for each in pieces)


def _abridged(pieces: list[Span], gap: Span) -> list[Span]:
    return pieces if len(pieces) <= MOST_PIECES else [*pieces[:3], gap, pieces[-1]]


def is_unwieldy(value: Expr) -> bool:
    """Whether it is a fraction whose digits nobody would write out, though it has a decimal."""
    return bool(value.is_Rational and value.q > 10**20 and not too_long(value))


def decimal(value: Expr) -> Span:
    """What follows a number whose size is not plain at a glance, such as " ≈ 0.2361"."""
    is_easy = value.is_Rational and (value.q <= EASY or too_long(value))
    plain = "" if is_easy else decimal_suffix(value)
    mantissa, _, exponent = plain.replace("≈", r"\approx").partition("e")
    return Span(plain, mantissa + (exponent and rf" \times 10^{{{int(exponent)}}}"))


@dataclass(eq=False)
class Line:
    """A line of working: its first and last sides in SymPy, and all its sides typeset."""

    left: Expr
    right: Expr
    maths: Maths

    def equation(self) -> sympy.Eq:
        return sympy.Eq(self.left, self.right, evaluate=False)


def stated(left: Operand, *sides: Operand) -> Line:
    """An equation in unknowns, such as P_0 = 1/3 + (2/3) P_1."""
    first, last = number(left), number(sides[-1]).value
    maths = first.equals(*{side.plain: side for side in map(number, sides)}.values())
    is_irrational = last.is_number and not last.is_rational
    return Line(first.value, last, maths.then(decimal(last)) if is_irrational else maths)


def checked(left: Shown, *sides: Shown) -> Line:
    """A line such as Pr(A) = 1 - (5/6)**4 = 671/1296, whose sides must all have one value."""
    for side in sides:
        confirm(side.value, left.value)
    last = [] if sides and is_unwieldy(left.value) else [number(left.value)]
    maths = left.equals(*{side.plain: side for side in (*sides, *last)}.values())
    return Line(sympy.Symbol(left.plain), left.value, maths.then(decimal(left.value)))

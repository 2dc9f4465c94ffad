"""Builds SymPy values, but refuses first a step whose result would be too large, as 9^9^9 is."""

import math
from functools import lru_cache

import sympy

from tossup.course.formulas import intervals, limits
from tossup.course.formulas.algebra import Algebra
from tossup.course.formulas.functions import FUNCTIONS
from tossup.errors import TossupError


class Calculator:
    """The operations that one answer may use."""

    def __init__(self) -> None:
        self.algebra = Algebra()
        self.roots = 0
        self.root_index = 1

    def checked(self, value: sympy.Expr) -> sympy.Expr:
        self.algebra.ratio(value).check_size()
        if value.is_Rational or value.free_symbols:
            return value
        if _height(value) > limits.IRRATIONAL_HEIGHT:
            limits.too_large(
                f"an irrational number may have at most {limits.IRRATIONAL_HEIGHT} levels"
            )
        # Given a number whose sign is hard to see, SymPy may search for its minimal polynomial.
        if value.is_Add and not intervals.sign(value, {}, self.algebra.budget):
            if self.algebra.is_zero(value):
                return sympy.S.Zero
            limits.too_large("its terms cancel to more than 35 digits")
        return value

    def sum(self, terms: list[sympy.Expr]) -> sympy.Expr:
        return self._combine(sympy.Add, terms)

    def product(self, factors: list[sympy.Expr]) -> sympy.Expr:
        return self._combine(sympy.Mul, factors)

    def _combine(self, operation: type[sympy.Expr], parts: list[sympy.Expr]) -> sympy.Expr:
        if len(parts) == 1:
            return parts[0]
        self.algebra.ratio(operation(*parts, evaluate=False)).check_size()
        return self.checked(operation(*parts))

    def power(self, base: sympy.Expr, exponent: sympy.Expr) -> sympy.Expr:
        if exponent.is_Rational and exponent > 0 and exponent.q > 1 and self.algebra.is_zero(base):
            return sympy.S.Zero
        if not exponent.is_Integer:
            self._count_root(base, exponent)
        small_power_of_e = base == sympy.E and exponent.is_number and abs(exponent) <= limits.DEGREE
        # The limit on roots is for surds. A power of e, such as e^(-7/20), is never one.
        if exponent.is_Rational and not exponent.is_Integer and base != sympy.E:
            self._check_root(base, exponent.q)
        elif not exponent.is_Rational and not exponent.free_symbols and not small_power_of_e:
            raise TossupError("An exponent must be a fraction or a formula such as n - 1.")
        self.algebra.power(base, exponent).check_size()
        return self.checked(base**exponent)

    def log(self, value: sympy.Expr) -> sympy.Expr:
        self._count_root(value)
        if self.algebra.is_zero(value) or self._is_negative(value):
            raise TossupError("Only a positive number has a logarithm. Check the signs.")
        return self.checked(sympy.log(value))

    def function(self, name: str, value: sympy.Expr) -> sympy.Expr:
        self._count_root(value)
        if name in ("sinh", "cosh"):
            self.power(sympy.E, value)  # It refuses a huge one.
        return self.checked(FUNCTIONS[name](value))

    def factorial(self, value: sympy.Expr) -> sympy.Expr:
        return self.checked(sympy.Integer(math.factorial(_small_whole_number(value))))

    def _count_root(self, *inside: sympy.Expr) -> None:
        self.roots += 1
        if self.roots > limits.ROOTS or max(map(_root_nesting, inside)) >= limits.ROOT_NESTING:
            limits.too_large(
                f"it may have {limits.ROOTS} roots, logarithms and powers such as 2^n, "
                f"nested at most {limits.ROOT_NESTING} deep"
            )
        self._check_digits(inside[0], limits.ROOT_DIGITS)

    def _check_root(self, base: sympy.Expr, index: int) -> None:
        self.root_index = math.lcm(self.root_index, index)
        if self.root_index > limits.ROOT_INDEX:
            limits.too_large(f"its roots together may go as far as a {limits.ROOT_INDEX}th root")
        self._check_digits(base, limits.ROOT_DIGITS // (index - 1))
        if self._is_negative(base):
            raise TossupError("This answer takes a root of a negative number. Check the signs.")

    def _check_digits(self, value: sympy.Expr, digits: int) -> None:
        if any(max(abs(part.p), part.q) >= 10**digits for part in value.atoms(sympy.Rational)):
            limits.too_large(f"a number in this root, power or logarithm may have {digits} digits")

    def _is_negative(self, value: sympy.Expr) -> bool:
        return not value.free_symbols and intervals.sign(value, {}, self.algebra.budget) < 0


def binomial(top: sympy.Expr, bottom: sympy.Expr) -> sympy.Expr:
    return sympy.Integer(math.comb(_small_whole_number(top), _small_whole_number(bottom)))


def permutations(top: sympy.Expr, bottom: sympy.Expr) -> sympy.Expr:
    return sympy.Integer(math.perm(_small_whole_number(top), _small_whole_number(bottom)))


def _small_whole_number(value: sympy.Expr) -> int:
    if not (value.is_Integer and 0 <= value <= limits.DIGITS):
        raise TossupError(
            f"Factorials and binomial coefficients need whole numbers from 0 to {limits.DIGITS:,}."
        )
    return int(value)


@lru_cache(maxsize=1024)
def _height(value: sympy.Expr) -> int:
    return 1 + max(map(_height, value.args)) if value.args else 0


def _root_nesting(value: sympy.Expr) -> int:
    is_root = value.is_Function or (value.is_Pow and not value.exp.is_Integer)
    return bool(is_root) + max(map(_root_nesting, value.args), default=0)

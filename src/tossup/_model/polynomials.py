"""The arithmetic of odds with symbols in them: polynomials with whole-number coefficients.

Whatever is not a sum, product or whole power, be it `p` or `sqrt(2)`, is one generator.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cmp_to_key
from typing import TYPE_CHECKING, Any

import sympy
from sympy import Expr

from tossup._model import arithmetic
from tossup._model.arithmetic import Arithmetic, NewGenerators, Ratio, Weight
from tossup._model.symbols import distinct
from tossup._model.values import rational

if TYPE_CHECKING:
    from tossup._model.values import Exact

MOST_TERMS_FACTORED = 16  # longer polynomials are no easier to read in factors


def arithmetic_for(values: Iterable[Exact]) -> Arithmetic:
    """The smallest arithmetic that holds all these exact values."""
    found, pending = set(), [sympy.S(value) for value in values]
    while pending:
        part = pending.pop()
        if part.is_Add or part.is_Mul:
            pending += part.args
        elif part.is_Pow and part.exp.is_Integer:
            pending.append(part.base)
        elif not part.is_Rational:
            found.add(part)
    if not found:
        return Arithmetic()
    distinct({symbol for part in found for symbol in part.free_symbols})
    generators = tuple(sorted(found, key=sympy.default_sort_key))
    if not arithmetic.flint():
        return SympyPolynomials(generators)
    return (FlintPolynomials if len(generators) > 1 else OneVariable)(generators)


class Polynomials(Arithmetic):
    """What the polynomial types share. A subclass supplies `one` and the variables."""

    def __init__(self, generators: tuple[Expr, ...], variables: Sequence[Any], one: Any) -> None:
        self.generators, self.one = generators, one
        self.drawn: set[Exact] = set()
        self._variables = dict(zip(generators, variables, strict=True))
        self._has_constants = any(generator.is_number for generator in generators)

    def _irrational_odds(self, chances: Sequence[Exact]) -> tuple[list[Weight], Weight]:
        self.drawn.update(chances)
        try:
            return self.over_one_total([self._ratio(sympy.S(chance)) for chance in chances])
        except KeyError:
            raise NewGenerators(chances) from None

    def ratio(self, value: int | Exact) -> Ratio:
        return self._ratio(sympy.S(value))

    def _ratio(self, value: Expr) -> Ratio:
        if value.is_Rational:
            return self.one * value.p, self.one * value.q
        if value.is_Add:
            weights, total = self.over_one_total([self._ratio(term) for term in value.args])
            return sum(weights), total
        if value.is_Mul:
            numerator = denominator = self.one
            for top, bottom in map(self._ratio, value.args):
                numerator, denominator = numerator * top, denominator * bottom
            return numerator, denominator
        if value.is_Pow and value.exp.is_Integer:
            numerator, denominator = self._ratio(value.base)[:: 1 if value.exp > 0 else -1]
            return numerator ** abs(value.exp.p), denominator ** abs(value.exp.p)
        return self._variables[value], self.one

    def gcd(self, first: Any, *others: Any) -> Weight:
        common: Any = self.one * first
        for other in others:
            common = common.gcd(self.one * other)
            if common == 1:
                break
        return common

    def size(self, value: Any) -> int:
        return 32 * len(value)

    def over_one_total(self, ratios: Sequence[Ratio]) -> tuple[list[Weight], Weight]:
        one = self.one
        return super().over_one_total([(one * ratio[0], one * ratio[1]) for ratio in ratios])

    def add(self, first: Ratio, second: Ratio) -> Ratio:
        return super().add((first[0], self.one * first[1]), (second[0], self.one * second[1]))

    def value(self, numerator: Weight, denominator: Weight) -> Expr:
        if not numerator:
            return sympy.S.Zero
        common = self.gcd(denominator, numerator)
        top, tops = self._factors(self.one * numerator // common)
        bottom, bottoms = self._factors(self.one * denominator // common)
        scale = rational(top if bottom > 0 else -top, abs(bottom))
        powers = [*tops, *((factor, -power) for factor, power in bottoms)]
        formula = sympy.Mul(scale, *(sympy.Pow(factor, power) for factor, power in powers))
        return _tidy_constants(formula) if self._has_constants else formula

    def _factors(self, polynomial: Weight) -> tuple[int, list[tuple[Expr, int]]]:
        """A whole number, and factors whose lowest terms are positive, as in 2 - p."""
        is_short = len(self._terms(polynomial)) <= MOST_TERMS_FACTORED
        content, factors = self._factor(polynomial) if is_short else (1, [(polynomial, 1)])
        written = []
        for factor, power in factors:
            terms = self._terms(factor)
            sign = 1 if terms[min(terms, key=lambda powers: (sum(powers), powers))] > 0 else -1
            content *= sign**power
            signed = {powers: sign * int(coefficient) for powers, coefficient in terms.items()}
            written.append((self._expression(signed), int(power)))
        return int(content), written

    def _expression(self, terms: dict[tuple[int, ...], int]) -> Expr:
        if all(generator.is_Symbol for generator in self.generators):
            return _unevaluated(terms, self.generators)
        products = ((c, *map(sympy.Pow, self.generators, powers)) for powers, c in terms.items())
        return sympy.Add(*(sympy.Mul(*product) for product in products))

    def _factor(self, polynomial: Any) -> tuple[int, list[tuple[Weight, int]]]:
        return polynomial.factor()

    def _terms(self, polynomial: Any) -> dict[tuple[int, ...], int]:
        raise NotImplementedError


class OneVariable(Polynomials):
    """flint's dense polynomials, much the fastest."""

    def __init__(self, generators: tuple[Expr, ...]) -> None:
        from flint import fmpz_poly

        super().__init__(generators, [fmpz_poly([0, 1])], fmpz_poly([1]))

    def _terms(self, polynomial: Any) -> dict[tuple[int, ...], int]:
        return {(power,): c for power, c in enumerate(polynomial.coeffs()) if c}


class FlintPolynomials(Polynomials):
    """flint's sparse polynomials in several variables."""

    def __init__(self, generators: tuple[Expr, ...]) -> None:
        from flint import fmpz_mpoly_ctx

        ring = fmpz_mpoly_ctx.get(("x", len(generators)), "lex")
        super().__init__(generators, ring.gens(), ring.constant(1))

    def _terms(self, polynomial: Any) -> dict[tuple[int, ...], int]:
        return {tuple(map(int, powers)): c for powers, c in polynomial.terms()}


class SympyPolynomials(Polynomials):
    """SymPy's own ring, for where flint is missing."""

    def __init__(self, generators: tuple[Expr, ...]) -> None:
        ring, *variables = sympy.ring(sympy.symbols(f"x:{len(generators)}"), sympy.ZZ)
        super().__init__(generators, variables, ring.one)

    def _factor(self, polynomial: Any) -> tuple[int, list[tuple[Weight, int]]]:
        return polynomial.factor_list()

    def _terms(self, polynomial: Any) -> dict[tuple[int, ...], int]:
        return dict(polynomial)


def _unevaluated(terms: dict[tuple[int, ...], int], symbols: Sequence[Expr]) -> Expr:
    """A polynomial with no like terms to gather. Searching for them takes longer than solving."""
    canonical = cmp_to_key(sympy.Basic.compare)
    used = {pair for powers in terms for pair in enumerate(powers) if pair[1]}
    factor = {(i, power): sympy.Pow(symbols[i], power, evaluate=power < 2) for i, power in used}
    rank = {pair: n for n, pair in enumerate(sorted(used, key=lambda p: canonical(factor[p])))}
    products = []
    # SymPy's comparison is slow, and a list that is nearly in order needs few comparisons.
    for _, c, powers in sorted((-powers.count(0), c, powers) for powers, c in terms.items()):
        pairs = sorted(used.intersection(enumerate(powers)), key=rank.__getitem__)
        factors = [factor[pair] for pair in pairs]
        products.append(sympy.Mul(*([] if c == 1 else [c]), *factors, evaluate=False))
    return sympy.Add(*sorted(products, key=canonical), evaluate=False)


def _tidy_constants(formula: Expr) -> Expr:
    """Use what the ring did not know, such as that sqrt(2) squared is 2."""
    if formula.is_number and formula.is_algebraic:
        tidy = sympy.radsimp(formula).expand()
        # Only square roots can be cleared from below the line. Otherwise keep one fraction.
        return tidy if tidy.as_numer_denom()[1].is_Rational else sympy.together(tidy)
    return sympy.factor(formula, extension=True) if _has_roots(formula) else formula


def _has_roots(formula: Expr) -> bool:
    roots = [power for power in formula.atoms(sympy.Pow) if not power.exp.is_Integer]
    return bool(roots) and all(root.is_number and root.is_algebraic for root in roots)

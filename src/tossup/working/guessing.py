"""Shapes of formula, each fitted exactly to a sequence by the method of undetermined coefficients.

A shape's coefficients c solve a linear system A c = 0, whose rows are made from the values. The
shape fits if the null space of A is a line, and A has rows to spare.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal, localcontext
from functools import lru_cache, partial
from itertools import pairwise, product
from typing import Any

import sympy
from sympy import Expr, Symbol
from sympy.polys.matrices import DomainMatrix

from tossup.working.field import tidy

SPARE = 4  # a shape must fit this many more values than it has coefficients to choose
MOST_COEFFICIENTS = 14
DIGITS = 400  # in the decimals that rule a shape out
CANCELLED = Decimal("1e-100")  # a difference this much smaller than its terms may be 0

Values = Mapping[int, Expr]  # evenly spaced
Shape = Callable[[Values, Symbol], Expr | None]
MatrixOf = Callable[[Sequence[Any]], Sequence[Sequence[Any]]]  # A, from exact values or decimals


def sample_point(values: Sequence[Expr]) -> dict[Symbol, Expr]:
    """An unremarkable small number for each symbol."""
    symbols = sorted({symbol for value in values for symbol in value.free_symbols}, key=str)
    return {symbol: sympy.Rational(17 + 6 * at, 211) for at, symbol in enumerate(symbols)}


def _relation(matrix_of: MatrixOf, terms: Sequence[Expr]) -> list[Expr] | None:
    """The one linear relation between the columns, if there is just one and rows are to spare."""
    if not _may_be_related(matrix_of, terms):
        return None
    matrix = sympy.Matrix(matrix_of(terms))
    # A null space that is too large shows far sooner in numbers than in symbols.
    for trial in (matrix.xreplace(sample_point(terms)), matrix):
        found = DomainMatrix.from_Matrix(trial, field=True, extension=True).nullspace()
        if found.shape[0] != 1:
            return None
    return list(found.to_Matrix())


def _may_be_related(matrix_of: MatrixOf, terms: Sequence[Expr]) -> bool:
    """False if there are no rows to spare, or Gaussian elimination in decimals finds full rank.

    Most shapes do not fit, and this shows it hundreds of times sooner than exact arithmetic.
    """
    decimals = _decimals(tuple(terms))
    with localcontext(prec=DIGITS):
        rows = matrix_of(decimals or terms)
        if not rows or len(rows) < len(rows[0]) - 1 + SPARE:
            return False
        rows = rows[: len(rows[0]) + SPARE] if decimals else []
        while pivot := max(rows, key=lambda row: abs(row[0]), default=None):
            if not pivot[0]:
                break
            if len(pivot) == 1:
                return False
            rows = [_eliminated(row, pivot) for row in rows if row is not pivot]
    return True


def _eliminated(row: Sequence[Decimal], pivot: Sequence[Decimal]) -> list[Decimal]:
    ratio = Decimal(row[0]) / pivot[0]
    changes = ((old, old - ratio * above) for old, above in zip(row[1:], pivot[1:], strict=True))
    return [new if abs(new) > CANCELLED * abs(old) else Decimal(0) for old, new in changes]


@lru_cache(maxsize=8)
def _decimals(terms: tuple[Expr, ...]) -> list[Decimal]:
    """The terms at the sample point, or none if one of them is not a real number there."""
    point = sample_point(terms)
    numbers = [term.xreplace(point).evalf(DIGITS, chop=not term.is_Rational) for term in terms]
    are_real = all(number.is_Float or number == 0 for number in numbers)
    return [Decimal(str(number)) for number in numbers] if are_real else []


def rational_function(values: Values, n: Symbol) -> Expr | None:
    """P(n) / Q(n), of the least total degree, from the equations P(m) - value * Q(m) = 0."""

    def matrix_of(p_degree: int, q_degree: int, terms: Sequence[Any]) -> list[list[Any]]:
        return [
            [*(m**i for i in range(p_degree + 1)), *(-term * m**i for i in range(q_degree + 1))]
            for m, term in zip(values, terms, strict=True)
        ]

    terms, most = list(values.values()), min(MOST_COEFFICIENTS, len(values) - SPARE)
    # Lower degrees fit only if some pair of the highest degrees does.
    highest = (partial(matrix_of, most - 1 - degree, degree) for degree in range(most))
    if not any(_may_be_related(each, terms) for each in highest):
        return None
    for degree in range(most):
        for p_degree in reversed(range(degree + 1)):
            if found := _relation(partial(matrix_of, p_degree, degree - p_degree), terms):
                top, bottom = found[: p_degree + 1], found[p_degree + 1 :]
                p, q = (sum(c * n**i for i, c in enumerate(each)) for each in (top, bottom))
                return sympy.factor(p / q)
    return None


def fibonacci_ratio(values: Values, n: Symbol) -> Expr | None:
    """A fixed multiple of a Fibonacci or Lucas number, or of one over another."""
    if len(values) <= SPARE or not all(value.is_Rational and value for value in values.values()):
        return None
    numbers = {sympy.S.One: [sympy.S.One] * len(values)}
    for shift, kind in product((0, 1, -1, 2, -2), (sympy.fibonacci, sympy.lucas)):
        numbers[kind(n + shift)] = [kind(m + shift) for m in values]
    for top, bottom in product(numbers, repeat=2):
        triples = zip(values.values(), numbers[top], numbers[bottom], strict=True)
        scales = (value * below / above for value, above, below in triples)
        if (scale := next(scales)).is_Rational and all(other == scale for other in scales):
            return scale * top / bottom
    return None


def linear_recurrence(values: Values, n: Symbol) -> Expr | None:
    """A sum of powers: each value is a fixed combination of those before it."""

    def windows(order: int, terms: Sequence[Any]) -> list[Sequence[Any]]:
        return [terms[at : at + order + 1] for at in range(len(terms) - order)]

    terms = list(values.values())
    for order in range(1, MOST_COEFFICIENTS // 2 + 1):
        if (found := _relation(partial(windows, order), terms)) and 0 not in (found[0], found[-1]):
            powers = _powers(found, terms, _position(values, n))
            return None if powers is None else _sum_of_powers(powers, values, n)
    return None


def reciprocal_of_recurrence(values: Values, n: Symbol) -> Expr | None:
    """One over a sum of powers."""
    if 0 in values.values():
        return None
    found = linear_recurrence({m: 1 / value for m, value in values.items()}, n)
    return None if found is None else 1 / found


def ratio_of_powers(values: Values, n: Symbol) -> Expr | None:
    """(a + b r**n) / (1 + c r**n), in which each value is one Möbius function of the last.

    The ratio of two solutions of one second-order recurrence has this shape, however much
    cancelling has hidden them.
    """
    terms = list(values.values())
    found = _relation(lambda terms: [[x, 1, -x * y, -y] for x, y in pairwise(terms)], terms)
    if not found:
        return None
    a, b, c, d = found  # the next value is (a x + b) / (c x + d)
    recurrence, position = [a * d - b * c, -a - d, sympy.S.One], _position(values, n)
    top = _powers(recurrence, [terms[0], a * terms[0] + b], position)
    bottom = _powers(recurrence, [sympy.S.One, c * terms[0] + d], position)
    if not top or not bottom or len(bottom) < 2 or 0 in bottom or 0 in bottom.values():
        return None
    point = sample_point(terms)
    small = min(bottom, key=lambda root: abs(root.xreplace(point).evalf()))
    scale = bottom[small]
    top, bottom = (
        {_neat(root / small): part / scale for root, part in powers.items()}
        for powers in (top, bottom)
    )
    return _sum_of_powers(top, values, n) / _sum_of_powers(bottom, values, n)


def _position(values: Values, n: Symbol) -> Expr:
    """Where n comes among the values, counting from 0."""
    first, second, *_ = values
    return (n - first) / sympy.Integer(second - first)


def _powers(recurrence: list[Expr], terms: list[Expr], m: Expr) -> dict[Expr, Expr] | None:
    """Term m as the sum of `coefficient * root**m`, by the residues of its generating function."""
    x, order = sympy.Dummy("x"), len(recurrence) - 1
    monic = [sympy.cancel(coefficient / recurrence[-1]) for coefficient in recurrence]
    roots = sympy.roots(sympy.Poly(monic[::-1], x), cubics=False, quartics=False)
    if sum(roots.values()) < order:
        if not all(coefficient.is_Rational for coefficient in monic):
            return None
        roots = dict(sympy.Poly(monic[::-1], x).all_roots(multiple=False))
    top = sum(monic[j] * terms[i] * x ** (j - i - 1) for j in range(order + 1) for i in range(j))
    characteristic = sympy.Poly(monic[::-1], x).as_expr()
    powers = {}
    for root, times in roots.items():
        others = sympy.prod((x - other) ** k for other, k in roots.items() if other != root)
        part = top / (characteristic.diff(x) if times == 1 else others)
        for _ in range(times - 1):
            part = part.diff(x) + part * m / x
        powers[root] = _neat(part.subs(x, root) / sympy.factorial(times - 1))
    return powers


def _sum_of_powers(powers: dict[Expr, Expr], values: Values, n: Symbol) -> Expr:
    shift, exponent = _position(values, n).expand().as_coeff_Add()
    if not shift.is_Integer:
        shift, exponent = sympy.S.Zero, shift + exponent
    terms = (_neat(part * root**shift) * _neat(root) ** exponent for root, part in powers.items())
    return sympy.Add(*terms)


def _neat(value: Expr) -> Expr:
    if value.has(sympy.CRootOf):
        return value
    return tidy(value) if value.free_symbols else sympy.radsimp(value).expand()


def guesses(values: Values, n: Symbol) -> Iterator[Expr]:
    """The formulas that fit, simplest first. Odd and even n may each have their own."""
    plain: list[Shape] = [rational_function, fibonacci_ratio]
    powers: list[Shape] = [linear_recurrence, ratio_of_powers, reciprocal_of_recurrence]
    halves = [{m: value for m, value in values.items() if m % 2 == odd} for odd in (1, 0)]
    for shapes in (plain, powers):
        if (whole := _first_fit(shapes, values, n)) is not None:
            yield whole
        elif (odd := _first_fit(shapes, halves[0], n)) is not None and (
            even := _first_fit([*plain, *powers], halves[1], n)
        ) is not None:
            yield sympy.Piecewise((odd, sympy.Eq(sympy.Mod(n, 2), 1)), (even, True))


def _first_fit(shapes: Sequence[Shape], values: Values, n: Symbol) -> Expr | None:
    fits = (shape(values, n) for shape in shapes)
    return next((fit for fit in fits if fit is not None), None)

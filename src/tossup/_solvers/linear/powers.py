"""The distribution after n turns as a formula in n, by partial fractions.

Let P be the transition matrix and c its characteristic polynomial. By Cauchy's formula, an entry of
P**n is the sum of the residues of

    x**n a(x) / c(x),

where a is that entry of the adjugate of xI - P. A root r of c, repeated m times, gives the terms
binomial(n, k) r**(n - k) t[m - 1 - k] for k below m, where t is the Taylor series at r of
(x - r)**m a(x) / c(x). The arithmetic is modulo r's minimal polynomial, so it needs no radicals.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from math import factorial
from typing import Any

import sympy
from sympy import Expr, Matrix
from sympy.polys.matrices import DomainMatrix

from tossup._model.graph import Graph
from tossup._model.polynomials import arithmetic_for
from tossup._model.state_space import explore
from tossup._model.symbols import distinct
from tossup._model.values import to_sympy
from tossup._solvers.linear.n_step import Reached
from tossup.errors import TooManyStates, TossupError
from tossup.turn import End, State, Turn

MOST_STATES = 16
MOST_STATES_WITH_SYMBOLS = 6
MOST_SYMBOLS_IN_CASES = 3  # with more, eigenvalues can coincide in too many ways to list

_N = sympy.Dummy("n", integer=True, nonnegative=True)  # so that no assumption of the user's is used


class _NoFormula(Exception):
    """Its argument says what the chain has that prevents one."""


def after_any_number(turn: Turn, start: State, n: Expr) -> Reached:
    """The chance of each state or End after n turns, and their mean score, for any n from 0 on."""
    try:
        graph = explore(turn, start, MOST_STATES)
        distinct({*graph.symbols, *n.free_symbols})
        if len(graph.outcomes) > MOST_STATES:
            raise _NoFormula(f"more than {MOST_STATES} outcomes")
        matrix = graph.matrix()
        if matrix.free_symbols and matrix.rows > MOST_STATES_WITH_SYMBOLS:
            raise _NoFormula(f"symbols and more than {MOST_STATES_WITH_SYMBOLS} states")
        if len(matrix.free_symbols) > 1 and all(x.is_Symbol for x in graph.arithmetic.generators):
            # A quick test: a factor of degree over 2 with numbers means one with symbols too.
            symbols = enumerate(sorted(matrix.free_symbols, key=str), 30)
            _first_row(matrix.xreplace({x: sympy.Rational(1, sympy.prime(i)) for i, x in symbols}))
        chances = _by_cases(matrix, [*filter(None, matrix)])
        score = _score(graph, matrix)
    except (TooManyStates, _NoFormula) as error:
        cause = error if isinstance(error, _NoFormula) else f"more than {MOST_STATES} states"
        raise TossupError(
            f"The chain has {cause}, so there is no short formula in {n}. "
            "Give a number of turns, as in game.after(10), or numbers in place of symbols."
        ) from None
    nodes = [*graph.states, *map(End, graph.outcomes)]
    in_n = (_put(n, chance) for chance in chances)
    reached = {node: chance for node, chance in zip(nodes, in_n, strict=True) if chance != 0}
    return reached, _put(n, score)


def _put(n: Expr, formula: Expr) -> Expr:
    """The formula at n, with like terms gathered. A lone symbol in n is a whole number.

    So at 2*k, the terms in (1/2)**n and (-1/2)**n become one in (1/4)**k.
    """
    if isinstance(formula, sympy.Piecewise):
        return sympy.Piecewise(*((_put(n, piece), where) for piece, where in formula.args))
    symbol, k = min(n.free_symbols, key=str), sympy.Dummy("k", integer=True)
    shift, slope = n.subs(symbol, 0), n.diff(symbol)
    if not (slope.is_Integer and shift.is_Integer and slope > 0):
        return formula.xreplace({_N: n})

    def written(value: Expr) -> Expr:  # a number of turns is large, so n - 1 is better than 1 - n
        return sympy.factor(value) if value.has(symbol) else value

    def in_k(part: Expr) -> Expr:
        if isinstance(part, sympy.KroneckerDelta):
            turn = (sum(part.args) - _N - shift) / slope
            return sympy.KroneckerDelta(k, turn) if turn.is_Integer else sympy.S.Zero
        base = part.base ** (part.exp / _N)
        raised = sympy.expand(base**slope) if base.is_number else base**slope
        return written(base) ** shift * written(raised) ** k

    formula = formula.replace(
        lambda part: isinstance(part, sympy.KroneckerDelta) or (part.is_Pow and part.exp.has(_N)),
        in_k,
    )
    terms: dict[Expr, list[Expr]] = {}
    for term in sympy.Add.make_args(formula.xreplace({_N: slope * k + shift})):
        coefficient, varying = term.as_independent(k, as_Add=False)
        terms.setdefault(varying, []).append(coefficient)
    sums = {v: some[0] if len(some) == 1 else sympy.factor(sum(some)) for v, some in terms.items()}
    return sympy.Add(*(written(c) * varying for varying, c in sums.items())).xreplace({k: symbol})


def _score(graph: Graph, matrix: Matrix) -> Expr:
    """With g the mean score of a turn, the nth power of [[P, g], [0, 1]] sums P**k g for k < n."""
    gains = sympy.zeros(matrix.rows, 1)
    for place, node in enumerate(graph.states.values()):
        row = graph.rows[node]
        moves = zip(row.weights, row.scores, strict=False)
        gains[place] = sympy.Add(*(graph.value(w, row.total) * to_sympy(x) for w, x in moves))
    if not any(gains):
        return sympy.S.Zero
    bordered = sympy.diag(matrix, 1)
    bordered[:-1, -1] = gains
    return _by_cases(bordered, [*filter(None, matrix)])[-1]


def _by_cases(matrix: Matrix, chances: Sequence[Expr]) -> list[Expr]:
    """The first row of the power, with a piece for each way that eigenvalues can coincide."""
    row = _first_row(matrix)
    if not 0 < len(matrix.free_symbols) <= MOST_SYMBOLS_IN_CASES:
        return row
    poles = [_poles(entry) for entry in row]
    pieces: list[list[tuple[Expr, Any]]] = [[] for _ in row]
    for pole in sorted(set().union(*poles), key=sympy.default_sort_key):
        linear = [x for x in sorted(pole.free_symbols, key=str) if sympy.degree(pole, x) == 1]
        if not linear:
            continue
        value = _tidy(linear[0] - pole / pole.diff(linear[0]))
        there = [sympy.cancel(chance.subs(linear[0], value)) for chance in chances]
        if _can_be_positive(there):
            special = _by_cases(matrix.subs(linear[0], value), there)
            for own, entry_poles, entry in zip(pieces, poles, special, strict=True):
                own += [(entry, sympy.Eq(linear[0], value))] if pole in entry_poles else []
    return [sympy.Piecewise(*own, (entry, True)) for own, entry in zip(pieces, row, strict=True)]


def _poles(formula: Expr) -> set[Expr]:
    """The irreducible polynomials in the game's symbols by which the formula divides."""
    bases = {power.base for power in formula.atoms(sympy.Pow) if power.exp.is_negative}
    divisors = (base for base in bases if base.free_symbols and base.is_polynomial())
    return {factor for base in divisors for factor, _ in sympy.factor_list(base)[1]}


def _can_be_positive(chances: Sequence[Expr]) -> bool:
    """Whether all are, at one of many scattered points."""
    if any(chance.has(sympy.zoo, sympy.nan) or chance.is_nonpositive for chance in chances):
        return False
    symbols = sorted(sympy.Tuple(*chances).free_symbols, key=str)
    evaluate = sympy.lambdify(symbols, list(chances), "mpmath", dummify=True)
    scatter = random.Random(0)
    points = ([scatter.random() * 4 ** (i % 5 - 1) for _ in symbols] for i in range(500))
    return any(all(x.imag == 0 and x.real > 0 for x in evaluate(*point)) for point in points)


def _first_row(matrix: Matrix) -> list[Expr]:
    exact = DomainMatrix.from_Matrix(matrix, extension=True).to_dense()
    coefficients, field = exact.charpoly(), exact.domain.get_field()
    ring, x = sympy.ring([sympy.Dummy("x")], field)
    characteristic = ring.from_list([field.convert(c, exact.domain) for c in coefficients])
    # Horner's rule gives the first row of the adjugate, a power of x at a time.
    first = DomainMatrix.eye(matrix.rows, exact.domain).to_dense()[0, :]
    row, adjugate = first * exact.domain.zero, [ring.zero] * matrix.rows
    for coefficient in coefficients[:-1]:
        row = row * exact + first * coefficient
        terms = (field.convert(entry, exact.domain) for entry in row.to_list_flat())
        adjugate = [sum_so_far * x + term for sum_so_far, term in zip(adjugate, terms, strict=True)]
    numerator = sympy.numer(sympy.together(characteristic.as_expr()))
    options = {"extension": True} if field.is_AlgebraicField else {}
    factors = [
        (ring(factor).monic(), repeats)
        for factor, repeats in sympy.factor_list(numerator, **options)[1]
        if factor.has(ring.symbols[0])
    ]
    if (degree := max(factor.degree() for factor, _ in factors)) > 2:
        raise _NoFormula(f"eigenvalues that solve an equation of degree {degree}")
    return [
        sympy.Add(*(_residues(entry, characteristic, *factor) for factor in factors))
        for entry in adjugate
    ]


def _residues(numerator: Any, denominator: Any, factor: Any, repeats: int) -> Expr:
    """The residues of x**n * numerator / denominator at the roots of one irreducible factor."""
    ring = factor.ring
    upper = _taylor(numerator, factor, repeats)
    lower = _taylor(denominator, factor, 2 * repeats)[repeats:]
    inverse, _ = lower[0].half_gcdex(factor)
    series: list[Any] = []
    for k, term in enumerate(upper):
        known = sum((lower[k - j] * series[j] for j in range(k)), ring.zero)
        series.append((term - known) * inverse % factor)
    if factor == ring.gens[0]:  # the root 0 matters only in the first few turns
        deltas = (sympy.KroneckerDelta(_N, k) for k in range(repeats))
        return sympy.Add(*(_tidy(t.as_expr()) * next(deltas) for t in reversed(series)))
    # Gather the terms by powers of n, with each r**-k taken into its coefficient.
    reciprocal, _ = ring.gens[0].half_gcdex(factor)
    gathered = [ring.zero] * repeats
    for k, term in enumerate(reversed(series)):
        binomial = sympy.Poly(sympy.ff(_N, k) / factorial(k), _N)
        for (power,), c in binomial.terms():
            gathered[power] += term * reciprocal**k * ring(c) % factor
    return sympy.Add(
        *(
            coefficient * _N**power * root**_N
            for power, term in enumerate(gathered)
            for root, coefficient in _at_roots(term, factor)
        )
    )


def _taylor(polynomial: Any, factor: Any, terms: int) -> list[Any]:
    """The first coefficients of its Taylor series at a root of the factor."""
    found = []
    for k in range(terms):
        found.append(polynomial % factor)
        polynomial = polynomial.diff(factor.ring.gens[0]) / (k + 1)
    return found


def _at_roots(line: Any, factor: Any) -> list[tuple[Expr, Expr]]:
    """Each root of a monic factor of degree 1 or 2, and the value there of a line."""
    x, field = factor.ring.gens[0], factor.ring.domain

    def written(value: Any) -> Expr:
        return sympy.factor_terms(_tidy(field.to_sympy(value)))

    if factor.degree() == 1:
        return [(written(-factor.coeff(1)), written(line.coeff(1)))]
    centre = -factor.coeff(x) / 2
    square = centre * centre - factor.coeff(1)  # the roots are centre ± sqrt(square)
    radical = sympy.sqrt(written(square))
    level = written(line.coeff(1) + line.coeff(x) * centre)
    slope = written(line.coeff(x) * square) / radical
    return [(written(centre) + sign * radical, level + sign * slope) for sign in (-1, 1)]


def _tidy(value: Expr) -> Expr:
    """The value as a solution would write it, with 1 - p and not -(p - 1)."""
    arithmetic = arithmetic_for([value])
    return arithmetic.value(*arithmetic.ratio(value))

"""E[f; path]: the integral of a formula over a path, against the densities of its draws.

The draws may be integrated in any order if f has one sign (Tonelli), or if E|f| is finite (Fubini).
So the positive and negative parts of f are first tested apart, unless f plainly has a mean.

Poisson counts are summed first. Draws that meet only linear walls and polynomials times
exponentials are integrated over polytopes. The rest go in independent groups to `normal` or
`curved`.
"""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import sympy as sp
from sympy import Expr, Symbol

from tossup._solvers.integrals import curved, normal
from tossup._solvers.integrals.cases import Case, in_cases, needed
from tossup._solvers.integrals.closed import NoFormula
from tossup._solvers.integrals.paths import TurnPath, Variable, draws_in, holds_draw, support_walls
from tossup._solvers.integrals.poisson import over_counts
from tossup._solvers.integrals.polytope import Polytope
from tossup._solvers.integrals.region import EVERYWHERE, ONE, linear_form
from tossup._solvers.integrals.simplex import over_polytope
from tossup._solvers.integrals.simplify import NOT_FINITE, tidy
from tossup._solvers.integrals.terms import ExpMonomial, is_term_in, terms_of


def integral(path: TurnPath, f: Expr = ONE) -> Expr:
    """E[f; path], with the path's weight. It is `oo` or `-oo` if it diverges, and `nan` if both."""
    return in_cases(partial(total, [(path, f)]), facts([path]))


def total(parts: Iterable[tuple[TurnPath, Expr]], case: Case) -> Expr:
    """The sum of E[f; path] in one case of the symbols."""
    values = [_integral(path, f, case) for path, f in parts]
    infinite = [value for value in values if not value.is_Rational and value in NOT_FINITE]
    return sp.Add(*infinite) if infinite else tidy(sp.Add(*values))


def variance(mean: Expr, square: Expr) -> Expr:
    """The expected square less the square of the mean, in each case of the symbols."""

    def in_case(case: Case) -> Expr:
        second = case.resolved(square)
        return second if second is sp.oo else tidy(second - case.resolved(mean) ** 2)

    return in_cases(in_case)


def facts(paths: Iterable[TurnPath]) -> list[Expr]:
    """Formulas in the symbols that the laws need to be positive, such as a rate.

    A draw that is made only for some values of a symbol says nothing of the others.
    """
    found: dict[Expr, None] = {}
    for variables, comparisons, *_ in paths:
        for place, variable in enumerate(variables):
            if (need := must_be_positive(variable)).free_symbols and not holds_draw(need):
                later = [x for x, _ in variables[place:]]
                earlier = [c.wall for c in comparisons if not c.wall.has(*later)]
                if not any(wall.has(*need.free_symbols) for wall in earlier):
                    found[need] = None
    return list(found)


@lru_cache(maxsize=1024)
def must_be_positive(variable: Variable) -> Expr:
    """A law's rate, mean or sd, or the length of its range."""
    kind, parameters = variable.law
    need = parameters[-1] - parameters[-2] if kind in ("uniform", "density") else parameters[-1]
    return ONE if need is sp.oo or need.has(sp.oo, -sp.oo) else need


def _integral(path: TurnPath, f: Expr, case: Case) -> Expr:
    case.check_time()
    if signs := _infinite_parts(path, f := case.resolved(f), case):
        return sp.Add(*(sign * sp.oo for sign in signs))
    return _iterated(path, f, case)


@lru_cache(maxsize=1024)
def has_moments(f: Expr, variables: tuple[Variable, ...]) -> bool:
    """Whether f is a polynomial in draws whose moments are all finite, so that its own are."""
    heavy: set[Symbol] = set()

    def is_light(g: Expr) -> bool:
        return not (draws := draws_in(g)) or (not draws & heavy and bool(g.is_polynomial(*draws)))

    for x, law in variables:
        sizes = law.support() if law.kind == "density" else law.parameters
        sizes = (1 / sizes[0],) if law.kind == "exponential" else sizes
        if any(size.is_infinite or not is_light(size) for size in sizes):
            heavy.add(x)
    return is_light(f)


def _infinite_parts(path: TurnPath, f: Expr, case: Case) -> set[int]:
    """The signs of those parts of f, positive and negative, whose mean on the path is infinite."""
    if f is ONE or has_moments(f, path.variables) or not (region := path.region):
        return set()
    constant, f = f.as_independent(*draws_in(f), as_Add=False)
    if constant != 1:
        return {sign * case.sign(constant) for sign in _infinite_parts(path, f, case)} - {0}
    terms = sp.Add.make_args(sp.expand(f, power_exp=False, log=False))
    if len(terms) > 1 and not f.is_nonnegative:
        infinite = {term: signs for term in terms if (signs := _infinite_parts(path, term, case))}
        signs = set[int]().union(*infinite.values())
        if len(signs) < 2 or _are_independent(path, infinite):  # so that they cannot cancel
            return signs
    factors = [factor.as_base_exp() for factor in sp.Mul.make_args(f)]
    if all(math.inf not in map(abs, region.range(base**power)) for base, power in factors):
        return set()
    waves = [base**n for base, n in factors if isinstance(base, sp.sin | sp.cos) and n.is_positive]
    if waves and not _infinite_parts(path, f / sp.Mul(*waves), case):
        return set()
    for base, n in factors:  # z**N alternates in sign if z is negative
        if n.is_integer and holds_draw(n) and not holds_draw(base) and case.sign(base) < 0:
            return {1, -1} if _infinite_parts(path, f / base**n * (-base) ** n, case) else set()
    parts = [(path, 1)]
    for base in (base for base, n in factors if n.is_odd):
        sides = [side for side in (1, -1) if path.where(side * base).region]
        parts = [
            (part.where(side * base) if len(sides) > 1 else part, sign * side)
            for part, sign in parts
            for side in sides
        ]
    return {sign for part, sign in parts if _iterated(part, f, case) is sp.oo}


def _are_independent(path: TurnPath, formulas: Collection[Expr]) -> bool:
    links = [*map(draws_in, [path.weight, *path.walls, *formulas]), *map(_linked, path.variables)]
    return all(sum(f.has(*group) for f in formulas) < 2 for group in _groups(links))


def _iterated(path: TurnPath, f: Expr, case: Case) -> Expr:
    """The integral, in whichever order is easiest. It is `oo` if it diverges, in either way."""
    if (key := (path.weight, f)) not in case.memo:
        case.memo[key] = case.resolved(path.weight * f)
    f, variables, walls = case.memo[key], path.variables, path.walls
    odd = [wall for wall in walls if not _kind(wall).is_plain]  # curved, irrational or symbolic
    if f == 0 or any(case.sign(wall) <= 0 for wall in odd if not _kind(wall).draws):
        return sp.S.Zero
    if odd:
        walls = [wall for wall in walls if _kind(wall).draws]
    if counts := [variable for variable in variables if variable.law.kind == "poisson"]:
        variables = tuple(variable for variable in variables if variable not in counts)
        f, walls = over_counts(f, counts, walls)
    bent = frozenset(_kind(wall).draws for wall in odd if not _kind(wall).is_linear)
    easy, flat = variables, walls
    if hard := _not_polyhedral(f, variables, bent):
        links = [_kind(wall).draws for wall in walls] + [*map(_linked, variables)]
        hard = frozenset().union(*(group for group in _groups(links) if group & hard))
        easy = tuple(variable for variable in variables if variable.symbol not in hard)
        flat = [wall for wall in walls if not _kind(wall).draws & hard]
    if (blocks := _blocks(flat, [wall for wall in odd if wall in flat])) is None:
        return sp.S.Zero
    values = [(c, _polyhedral(term, blocks, case)) for term, c in _terms(f, easy).items() if c]
    if all(value is not sp.oo for _, value in values):
        if (result := sp.Add(*[c * value for c, value in values])) == 0 or not hard:
            return result
        # What is left is a product, with a factor for each independent group of draws.
        rest, result = sp.factor_terms(result).as_independent(*hard, as_Add=False)
        factors, parts = sp.Mul.make_args(result), []
        for group in _groups([*links, *(_kind(factor).draws for factor in factors)]):
            if group <= hard:
                own = tuple(variable for variable in variables if variable.symbol in group)
                inner = sp.Mul(*(factor for factor in factors if factor.has(*group)))
                parts.append(_curved(inner, own, tuple(w for w in walls if w.has(*group)), case))
        if not any(part in NOT_FINITE for part in parts):
            return sp.Mul(rest, *parts)
    return _iterated(path._replace(weight=ONE), ONE, case) and sp.oo  # the path may be empty


class _Kind(NamedTuple):
    draws: frozenset[Symbol]
    is_linear: bool  # in the draws
    is_plain: bool  # and its coefficients are rational numbers


@lru_cache(maxsize=1 << 14)
def _kind(wall: Expr) -> _Kind:
    draws = draws_in(wall)
    if draws and all(atom is ONE or atom in draws for atom in linear_form(wall)[0]):
        return _Kind(draws, True, True)
    return _Kind(draws, not any(sp.expand(wall).diff(x).has(*draws) for x in draws), False)


def _linked(variable: Variable) -> frozenset[Symbol]:
    """The draw, and those on which its law depends."""
    return _kind(variable.law.density(variable.symbol)).draws | {variable.symbol}


def _groups(links: Iterable[frozenset[Symbol]]) -> list[frozenset[Symbol]]:
    """The connected components."""
    groups: list[frozenset[Symbol]] = []
    for link in filter(None, links):
        touching = [group for group in groups if group & link]
        groups = [group for group in groups if not group & link] + [link.union(*touching)]
    return groups


@lru_cache(maxsize=1024)
def _not_polyhedral(
    f: Expr, variables: tuple[Variable, ...], bent: Collection[frozenset[Symbol]]
) -> frozenset[Symbol]:
    parts = [f, *(law.density(x) for x, law in variables)]
    found = {x for x, _ in variables if not all(is_term_in(part, x) for part in parts)}
    return frozenset(found.union(*bent, (x for x, law in variables if law.kind == "normal")))


@lru_cache(maxsize=1024)
def _terms(f: Expr, variables: tuple[Variable, ...]) -> dict[ExpMonomial, Expr]:
    density = sp.Mul(*(law.density(x) for x, law in variables))
    return terms_of(f * density, [x for x, _ in variables])


Blocks = list[tuple[Polytope, tuple[Expr, ...], tuple[tuple[Expr, ...], ...]]]


def _blocks(walls: Sequence[Expr], odd: Sequence[Expr]) -> Blocks | None:
    """For each set of linked draws: its polytope, its draws, and the `odd` walls among them."""
    region = EVERYWHERE.within([wall for wall in walls if wall not in odd] if odd else walls)
    if region is None:
        return None
    blocks = list({id(block): block for block in region.blocks.values()}.values())
    if odd:
        links = [frozenset(block.atoms[1:]) for block in blocks] + [_kind(w).draws for w in odd]
        blocks = [region.block(sorted(group, key=str)) for group in _groups(links)]
    return [
        (polytope, atoms[1:], tuple(_coefficients(w, atoms[1:]) for w in odd if w.has(*atoms[1:])))
        for polytope, atoms, _ in blocks
    ]


def _polyhedral(term: ExpMonomial, blocks: Blocks, case: Case) -> Expr:
    """The integral of one term is a product, with a factor for each block."""
    of_draw, values = {x: (power, slope) for x, power, slope in term}, []
    for polytope, draws, walls in blocks:
        powers, slopes = zip(*map(of_draw.__getitem__, draws), strict=True)
        values.append(over_polytope(polytope, walls, powers, slopes, case))
    return sp.oo if sp.oo in values else sp.Mul(*values)


@lru_cache(maxsize=1 << 14)
def _coefficients(wall: Expr, draws: tuple[Symbol, ...]) -> tuple[Expr, ...]:
    wall = sp.expand(wall)
    return wall.xreplace(dict.fromkeys(draws, sp.S.Zero)), *(wall.diff(x) for x in draws)


def _curved(f: Expr, variables: tuple[Variable, ...], walls: tuple[Expr, ...], case: Case) -> Expr:
    supports = [wall for variable in variables for wall in support_walls(variable)]
    if f == 1 and set(walls) <= set(supports):
        return ONE
    walls = (*supports, *needed([wall for wall in walls if wall not in supports], supports))
    return case.resolved(_in_all_cases(f, variables, walls, case.facts))


@lru_cache(maxsize=256)
def _in_all_cases(
    f: Expr, variables: tuple[Variable, ...], walls: tuple[Expr, ...], known: tuple[Expr, ...]
) -> Expr:
    draws, given = tuple(x for x, _ in variables), tuple(k > 0 for k in known)
    if all(law.kind == "normal" for _, law in variables):
        standard: dict[Symbol, Expr] = {}
        for x, (_, (mean, sd)) in variables:
            standard[x] = mean.xreplace(standard) + sd.xreplace(standard) * x
        try:
            inside = tuple(wall.xreplace(standard) for wall in walls)
            return normal.expectation(f.xreplace(standard), draws, inside, given)
        except NoFormula:
            if len(draws) > 2:
                raise
    f *= sp.Mul(*(law.density(x) for x, law in variables))
    # A density's area may be an Integral. Left in f, it would be worked out at each node.
    scale = sp.Mul(*(g for g in sp.Mul.make_args(f) if g.has(sp.Integral) and not g.free_symbols))
    value = curved.integrate_region(f / scale, draws, [w > 0 for w in walls], given)
    return value if value in NOT_FINITE else scale * value

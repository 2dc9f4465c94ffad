"""E[f(Z); the inequalities hold], for independent standard normals Z.

A linear comparison is a half-space a.Z + b > 0, and a.Z is itself normal. A factor exp(t.Z) moves
the mean to t. A factor Z_i goes by Stein's lemma, E[Z_i g(Z)] = E[dg/dZ_i], in which a half-space
adds a term on its boundary. Then only the chance of the half-spaces is left. What is not linear
is cut down to the few directions that matter, or to a length or ratio, and integrated.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

import sympy as sp
from sympy import Expr, Symbol
from sympy.core.relational import Relational

from tossup._solvers.integrals.cases import Walls
from tossup._solvers.integrals.closed import NoFormula
from tossup._solvers.integrals.curved import integrate_region
from tossup._solvers.integrals.simplify import tidy

Normals = tuple[Symbol, ...]
Facts = tuple[Relational, ...]  # what is known about the symbols
MOST_DEGREE = 12  # of a moment


def expectation(f: Expr, zs: Normals, walls: Walls, given: Facts = ()) -> Expr:
    """The mean of f where the walls are positive, and of 0 elsewhere.

    >>> x, y = zs = sp.symbols("x y")
    >>> expectation(sp.S.One, zs, (x, x + y)), expectation(x, zs, (x - y,))
    (3/8, 1/(2*sqrt(pi)))
    """
    walls = tuple(map(sp.expand, walls))
    terms = [_split(term, zs) for term in sp.Add.make_args(sp.expand(f))]
    if all(_has_degree(1, g, zs) for g in walls) and None not in terms:
        value = sp.Add(*(_tilted(*term, zs, walls, given) for term in terms if term))
    elif len(zs) > 1 and not walls and isinstance(f, sp.exp) and _has_degree(2, f.exp, zs):
        value = _of_quadratic(f.exp, zs)
    else:
        value = _integrated(f, zs, walls, given)
    value = sp.piecewise_fold(value.replace(sp.Min, lambda *u: sp.Min(*u).rewrite(sp.Piecewise)))
    if isinstance(value, sp.Piecewise):
        return sp.Piecewise(*((tidy(formula), test) for formula, test in value.args))
    return tidy(value)


def density(z: Expr) -> Expr:
    """The standard normal density."""
    return sp.exp(-(z**2) / 2) / sp.sqrt(2 * sp.pi)


def _has_degree(most: int, f: Expr, zs: Normals) -> bool:
    return f.is_polynomial(*zs) is True and sp.total_degree(sp.expand(f), *zs) <= most


def _of_quadratic(q: Expr, zs: Normals) -> Expr:
    """E[exp(q)] for q = c + b.Z + Z.HZ/2, which is finite if I - H is positive definite."""
    m = sp.eye(len(zs)) - sp.hessian(q, zs)
    b = sp.Matrix([_offset(q.diff(z), zs) for z in zs])
    value = sp.exp(_offset(q, zs) + b.dot(m.adjugate() * b) / (2 * m.det())) / sp.sqrt(m.det())
    is_finite = sp.And(*(m[:k, :k].det() > 0 for k in range(1, len(zs) + 1)))
    return sp.Piecewise((value, is_finite), (sp.oo, True))


def _dot(f: Expr, g: Expr, zs: Normals) -> Expr:
    """The covariance of two linear formulas."""
    return sp.factor(sp.expand(sum(f.diff(z) * g.diff(z) for z in zs)))


def _offset(f: Expr, zs: Normals) -> Expr:
    return f.xreplace(dict.fromkeys(zs, sp.S.Zero))


def _split(term: Expr, zs: Normals) -> tuple[Expr, Expr] | None:
    """The term as a polynomial and a linear exponent, if it has that form."""
    powers, rest = sp.sift(sp.Mul.make_args(term), lambda g: isinstance(g, sp.exp), binary=True)
    exponent, polynomial = sp.Add(*(power.exp for power in powers)), sp.Mul(*rest)
    if not (polynomial.is_polynomial(*zs) and _has_degree(1, exponent, zs)):
        return None
    return polynomial, exponent


def _tilted(p: Expr, exponent: Expr, zs: Normals, walls: Walls, given: Facts) -> Expr:
    """E[p exp(exponent); walls], by completing the square."""
    shift = {z: z + exponent.diff(z) for z in zs}
    scale = sp.exp(_offset(exponent, zs) + _dot(exponent, exponent, zs) / 2)
    return scale * _mean(p.xreplace(shift), zs, [g.xreplace(shift) for g in walls], given)


def _mean(p: Expr, zs: Normals, walls: Sequence[Expr], given: Facts) -> Expr:
    """E[p; all the walls are positive], for a polynomial p."""
    units: dict[Expr, Expr] = {}  # of each direction, the wall that binds
    condition = sp.true
    for g in map(sp.expand, walls):
        if (variance := _dot(g, g, zs)) == 0:
            condition &= _offset(g, zs) > 0
            continue
        sd = sp.sqrt(variance)
        direction = sp.Add(*(sp.simplify(g.diff(z) / sd) * z for z in zs))
        units[direction] = sp.Min(units.get(direction, sp.oo), _offset(g, zs) / sd)
    for direction, offset in units.items():
        if -direction in units:
            condition &= offset + units[-direction] > 0
    if condition == sp.false:
        return sp.S.Zero
    polynomial = sp.Poly(p, *zs)
    if units and polynomial.total_degree() > MOST_DEGREE:
        raise NoFormula(f"it needs a moment of normal draws beyond the {MOST_DEGREE}th")
    tight = tuple(direction + offset for direction, offset in units.items())
    total = sp.Add(*(c * _moment(powers, zs, tight, given) for powers, c in polynomial.terms()))
    return sp.Piecewise((total, condition), (0, True))


@lru_cache(maxsize=4096)
def _moment(powers: tuple[int, ...], zs: Normals, walls: Walls, given: Facts) -> Expr:
    """E[the monomial; walls], where each wall has variance 1."""
    if not any(powers):
        return _chance(zs, walls, given)
    i = next(i for i, power in enumerate(powers) if power)
    lower = [(*powers[:i], powers[i] - k, *powers[i + 1 :]) for k in (1, 2)]
    total = (powers[i] - 1) * _moment(lower[1], zs, walls, given) if powers[i] > 1 else sp.S.Zero
    rest = sp.Mul(*(z**power for z, power in zip(zs, lower[0], strict=True)))
    for g in walls:
        if g.has(zs[i]):
            on_wall = {z: z - g.diff(z) * g for z in zs}
            others = [h.xreplace(on_wall) for h in walls if h != g]
            boundary = _mean(rest.xreplace(on_wall), zs, others, given)
            total += g.diff(zs[i]) * density(_offset(g, zs)) * boundary
    return total


def _chance(zs: Normals, walls: Walls, given: Facts) -> Expr:
    """The chance that all the walls, each of variance 1, are positive."""
    offsets = [_offset(g, zs) for g in walls]
    if len(walls) < 2:
        return sp.Mul(*((1 + sp.erf(b / sp.sqrt(2))) / 2 for b in offsets))
    links = {(g, h): _dot(g, h, zs) for g, h in combinations(walls, 2)}
    groups = sp.utilities.iterables.connected_components(
        (walls, [pair for pair, correlation in links.items() if correlation != 0])
    )
    if len(groups) > 1:
        return sp.Mul(*(_chance(zs, tuple(group), given) for group in groups))
    if list(links.values()) == [-1]:
        return sp.Add(*(_chance(zs, (g,), given) for g in walls)) - 1
    if len(walls) <= 3 and not any(b != 0 for b in offsets):  # Sheppard's formula
        angles = sp.Add(*map(sp.asin, links.values()))
        return (1 + 2 * angles / sp.pi) / 2 ** len(walls)
    return _integrated(sp.S.One, zs, walls, given)


def _integrated(f: Expr, zs: Normals, walls: Sequence[Expr], given: Facts) -> Expr:
    parts = _fewer_directions(sp.Tuple(f, *walls), zs)
    used = sorted(parts.free_symbols - (sp.Tuple(f, *walls).free_symbols - set(zs)), key=str)
    r = sp.Dummy("r", positive=True)
    if (n := len(used)) > 1:
        rest = r**2 - sp.Add(*(z**2 for z in used[1:]))
        radial = sp.Tuple(*(sp.expand(sp.expand(g).subs(used[0] ** 2, rest)) for g in parts))
        if not radial.has(*used):  # the length has the chi distribution
            half = sp.Rational(n, 2)
            chi = r ** (n - 1) * sp.exp(-(r**2) / 2) / 2 ** (half - 1) / sp.gamma(half)
            return integrate_region(radial[0] * chi, [r], [g > 0 for g in radial[1:]], given)
    if n == 2:
        ratio, total = sp.Dummy("ratio", real=True), []
        for y in (r, -r):
            f, *sides = map(sp.factor, parts.xreplace({used[0]: ratio * y, used[1]: y}))
            sides = [sp.Mul(*(h for h in sp.Mul.make_args(g) if not h.is_positive)) for g in sides]
            if sp.Tuple(f, *sides).has(r):
                break
            cauchy = 1 / (sp.pi * (1 + ratio**2))  # only the ratio matters, and the sign of y
            total.append(integrate_region(f * cauchy / 2, [ratio], [g > 0 for g in sides], given))
        else:
            return sp.Add(*total)
    weight = sp.Mul(*map(density, used))
    return integrate_region(parts[0] * weight, used, [g > 0 for g in parts[1:]], given)


def _fewer_directions(parts: sp.Tuple, zs: Normals) -> sp.Tuple:
    """The formulas in fewer standard normals, if they depend on only a few sums of these."""
    zs = tuple(z for z in zs if parts.has(z))
    # Each gradient is a sum of functions of Z times constant vectors, which span all that matters.
    vectors: dict[tuple[int, Expr], list[Expr]] = {}
    for n, part in enumerate(parts):
        for i, z in enumerate(zs):
            for term in sp.Add.make_args(sp.expand(part.diff(z))):
                constant, function = term.as_independent(*zs, as_Add=False)
                vectors.setdefault((n, function), [sp.S.Zero] * len(zs))[i] += constant
    basis = sp.Matrix(list(vectors.values())).T.columnspace(simplify=True)
    if len(basis) == len(zs):
        return parts
    axes = sp.GramSchmidt(basis, orthonormal=True)
    point = sum(
        (sp.Dummy(f"z{n}", real=True) * e for n, e in enumerate(axes)), sp.zeros(len(zs), 1)
    )
    turned = parts.xreplace(dict(zip(zs, point, strict=True)))
    return sp.Tuple(*map(sp.expand, turned))

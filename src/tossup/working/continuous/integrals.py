"""E[f; region] as it is worked by hand.

One normal sum is standardised, and one Poisson count is summed. Anything else is an iterated
integral of f times the densities, taken one variable at a time from the inside.
"""

from collections.abc import Sequence
from typing import NamedTuple

import sympy
from sympy import Expr

from tossup._document.spans import Maths, Words
from tossup._solvers.integrals.closed import NoFormula, antiderivative, definite, inside
from tossup._solvers.integrals.curved import MOST_DRAWS, integrate_region
from tossup._solvers.integrals.integrate import facts
from tossup._solvers.integrals.paths import TurnPath, draws_in
from tossup.working.continuous.regions import Letters, WeightedRegion
from tossup.working.prose import say
from tossup.working.shown import Binding, Shown, factorial, number, powers, total

MOST_COUNTS = 200  # terms of a Poisson sum


class Summand(NamedTuple):
    """One part of a sum, written in several ways, each nearer to its value than the last.

    It is part of the sum only where the game's symbols meet the `condition`.
    """

    words: Words
    sides: Sequence[Shown]
    condition: Expr = sympy.true


def terms_of(region: WeightedRegion, letters: Letters) -> list[Summand]:
    """The region's part of the answer. It raises NoFormula if there is no short way to write it."""
    path, f = region.path, region.path.weight * region.amount
    kinds = {law.kind for _, law in path.variables}
    if not kinds:
        if path.comparisons:
            raise NoFormula("it depends on a comparison of symbols")
        return [Summand((), [powers([region.amount, path.weight])])]
    laws = sympy.Tuple(*(p for _, law in path.variables for p in law.parameters))
    if not draws_in(f) and not draws_in(laws):
        if not path.comparisons:
            return [Summand((), [number(f)])]
        methods = {"normal": (_normal, _polar), "poisson": (_poisson,)}.get("".join(kinds), ())
        if term := next(filter(None, (method(path, letters) for method in methods)), None):
            return [term if f == 1 else term._replace(sides=[number(f) * s for s in term.sides])]
    if "poisson" in kinds or ("normal" in kinds and len(path.variables) > 1):
        kind = "Poisson counts" if "poisson" in kinds else "several normal draws"
        raise NoFormula(f"no one sum or integral covers this use of {kind}")
    if len(path.variables) > MOST_DRAWS:
        raise NoFormula(f"it is an integral over {len(path.variables)} draws")
    density = sympy.Mul(*(law.density(x) for x, law in path.variables)).xreplace(letters.lower)
    f, several = f.xreplace(letters.lower), len(path.variables) > 1
    words: Words = ("Integrate ", *(Maths.of(f), " times ") * bool(f != 1))
    words += ("the joint density, " if several else "the density, ", Maths.of(density))
    words += (", from the inside outwards." if several else ".",)
    variables = [letters.lower[x] for x, _ in path.variables]
    walls = [wall.xreplace(letters.lower) > 0 for wall in path.walls]
    known = [fact > 0 for fact in facts([path])]
    found = integrate_region(f * density, variables, walls, known, evaluate=False)
    cases = found.args if isinstance(found, sympy.Piecewise) else [(found, sympy.true)]
    return [
        Summand(words, _integrated(part), condition)
        for value, condition in cases
        for part in sympy.Add.make_args(value)
        if part != 0
    ]


def _integrated(term: Expr) -> list[Shown]:
    times, integral = term.as_coeff_Mul()
    if not isinstance(integral, sympy.Integral):
        raise NoFormula("its cases are not one integral each")
    f, limits = times * integral.function, [tuple(limit) for limit in integral.limits]
    symbols = sorted(integral.free_symbols, key=str)
    points = [{s: sympy.Rational(n + k, 7) for k, s in enumerate(symbols)} for n in (2, 3)]
    stages: list[Maths] = []
    while limits:
        stages.append(Maths.of(sympy.Integral(f, *limits)))
        x, low, high = innermost = limits.pop(0)
        if not limits and f.has(x) and (primitive := antiderivative(f, x)) is not None:
            g, a, b = map(Maths.of, (primitive, low, high))
            plain = f"[{g.plain} for {x} from {a.plain} to {b.plain}]"
            latex = rf"\left[{g.latex}\right]_{{{a.latex}}}^{{{b.latex}}}"
            stages += [Maths(plain, latex)] * _fits(primitive, f, x)
        f = definite(f, innermost, points=inside(limits, points))
        if f.has(sympy.Integral):
            f = sympy.Integral(f, *limits) if limits else f
            break
    return [Shown(stage.plain, stage.latex, f, Binding.PRODUCT) for stage in stages]


def _fits(primitive: Expr, f: Expr, x: sympy.Symbol) -> bool:
    """Whether it is plainly an antiderivative, with no jump or branch that could matter."""
    is_plain = all(
        isinstance(g, sympy.exp | sympy.sin | sympy.cos) for g in primitive.atoms(sympy.Function)
    )
    return is_plain and sympy.expand(primitive.diff(x) - f) == 0


def _range(path: TurnPath) -> tuple[Expr, Expr, Expr] | None:
    """A linear formula and its two bounds, if the comparisons say no more than that."""
    draws = [x for x, _ in path.variables]
    sums = [c.wall.expand().as_independent(*draws, as_Add=True) for c in path.comparisons]
    if any(draws_in(part.diff(x)) or part == 0 for _, part in sums for x in draws):
        return None
    subject = sums[0][1].primitive()[1]
    subject = -subject if subject.could_extract_minus_sign() else subject
    lows: list[Expr] = []
    highs: list[Expr] = []
    for rest, part in sums:
        if not (slope := sympy.cancel(part / subject)).is_number:
            return None
        (lows if slope > 0 else highs).append(-rest / slope)
    if lows and highs and not (sympy.Min(*highs) - sympy.Max(*lows)).is_positive:
        return None
    return subject, sympy.Max(-sympy.oo, *lows), sympy.Min(sympy.oo, *highs)


def _normal(path: TurnPath, letters: Letters) -> Summand | None:
    if not (found := _range(path)):
        return None
    subject, low, high = found
    slopes = [(subject.diff(x), *law.parameters) for x, law in path.variables if subject.has(x)]
    mean = sympy.Add(*(slope * centre for slope, centre, _ in slopes))
    spreads = total(number(abs(slope) * sd) ** 2 for slope, _, sd in slopes)
    sd = sympy.sqrt(spreads.value)
    words: Words = ()
    if not subject.is_Symbol:
        words = say("A sum of independent normal draws is normal, and their variances add. ")
        words += say("So {} has mean {} and variance {}. ", letters.maths(subject), mean, spreads)
    words += ("Take away the mean and divide by the standard deviation. ", Maths("Phi", r"\Phi"))
    words += (" is the standard normal distribution function.",)

    def phi(z: Shown) -> Shown:
        value = (1 + sympy.erf(z.value / sympy.sqrt(2))) / 2
        return Shown(f"Phi({z.plain})", rf"\Phi\left({z.latex}\right)", value)

    def standard(end: Expr) -> Shown:
        return (number(end) - mean) / sd

    sides = []
    for written in (standard, lambda end: number(standard(end).value)):
        upper = number(1) if high.is_infinite else phi(written(high))
        sides.append(upper if low.is_infinite else upper - phi(written(low)))
    return Summand(words, sides)


def _polar(path: TurnPath, letters: Letters) -> Summand | None:
    """Two like normal draws with mean 0, in a wedge at the origin or in a disc or ring round it."""
    (mean, sd), *others = {law.parameters for _, law in path.variables}
    if len(path.variables) != 2 or others or mean != 0 or path.symbols:
        return None
    (x, y), r = (v.symbol for v in path.variables), sympy.Symbol("r", positive=True)
    walls = [c.wall.expand() for c in path.comparisons]
    rings = [wall.subs(x**2, r**2 - y**2).expand() for wall in walls]
    words = say("The joint density depends only on the distance $r$ from the origin")
    if not draws_in(sympy.Tuple(*rings)):
        density = r * sympy.exp(-(r**2) / (2 * sd**2)) / sd**2
        words += say(". In polar coordinates, integrating over the angle leaves {}.", density)
        found = integrate_region(density, [r], [ring > 0 for ring in rings], evaluate=False)
        return Summand(words, _integrated(found))
    normals = [sympy.Matrix([wall.coeff(x), wall.coeff(y)]) for wall in walls]
    is_wedge = len(walls) == 2 and not any(draws_in(n) for n in normals)
    if not is_wedge or any(n.dot([x, y]) != wall for n, wall in zip(normals, walls, strict=True)):
        return None
    angle = number(sympy.acos(-normals[0].normalized().dot(normals[1].normalized())))
    words += (", so every direction is equally likely. The region is a wedge ",)
    words += say("with its tip at the origin and an angle of {}.", angle)
    return Summand(words, [angle / (2 * sympy.pi)])


def _poisson(path: TurnPath, letters: Letters) -> Summand | None:
    if not (found := _range(path)) or not (found[1].is_number and found[2].is_number):
        return None
    subject, low, high = found
    means = [law.parameters[0] for x, law in path.variables if subject.has(x)]
    if any(subject.diff(x) not in (0, 1) for x, _ in path.variables):
        return None
    least = int(sympy.ceiling(sympy.Max(low, 0)))
    values = range(least) if high.is_infinite else range(least, int(sympy.floor(high)) + 1)
    if len(values) > MOST_COUNTS:
        return None
    mean = number(sympy.Add(*means))
    words: Words = ()
    if len(means) > 1:
        words = say("A sum of independent Poisson counts is Poisson, here with mean {}. ", mean)
    words += ("Add the probabilities of the values of ", letters.maths(subject))
    words += (" that fail, and take that from 1." if high.is_infinite else ".",)
    terms = [powers([sympy.exp(-mean.value), mean**k / factorial(k)]) for k in values]
    return Summand(words, [total([1], less=terms) if high.is_infinite else total(terms)])

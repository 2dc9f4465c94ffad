"""An event of one turn as a few regions, in words and inequalities.

A turn's comparisons may cut the event finer than it needs, as `max` does. Paths are joined where
the walls that they all obey shut out every other path, and a wall that adds nothing is dropped.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import sympy
from sympy import Expr, Symbol

from tossup._document.spans import Maths, Words, listing
from tossup._solvers.integrals.paths import Inequality, TurnPath, Variable
from tossup._solvers.integrals.region import EVERYWHERE
from tossup.working.shown import number

MOST_JOINED = 40  # paths


class WeightedRegion(NamedTuple):
    """A path, and what is integrated over it beside its weight and its densities."""

    path: TurnPath
    amount: Expr


def joined(inside: Sequence[WeightedRegion], outside: Sequence[TurnPath]) -> list[WeightedRegion]:
    """The same event, in as few regions as the order of the turn's comparisons suggests."""
    if len(inside) + len(outside) > MOST_JOINED:
        return list(inside)
    kinds = sympy.sift(inside, lambda r: (r.path.variables, r.path.weight, r.amount))
    everything = [*outside, *(region.path for region in inside)]
    return [
        region._replace(path=_pruned(region.path))
        for alike in kinds.values()
        for region in _joined(alike, everything, 0)
    ]


def _joined(
    some: Sequence[WeightedRegion], paths: Sequence[TurnPath], depth: int
) -> Iterator[WeightedRegion]:
    members = [region.path for region in some]
    if len(members) == 1 or all(len(path.comparisons) < depth for path in members):
        yield from some
        return
    tests = dict.fromkeys(test for path in members for test in path.comparisons)
    shared = (t for t in tests if all(_is_empty(*path.walls, _opposite(t)) for path in members))
    hull = members[0]._replace(comparisons=tuple(shared))
    others = [path for path in paths if not any(path is member for member in members)]
    if all(_is_empty(*a.walls, *b.walls) for a, b in combinations(members, 2)) and all(
        _is_empty(*hull.walls, *other.walls) for other in others
    ):
        yield some[0]._replace(path=hull)
        return
    for part in sympy.sift(some, lambda region: region.path.comparisons[: depth + 1]).values():
        yield from _joined(part, paths, depth + 1)


def _pruned(path: TurnPath) -> TurnPath:
    for test in path.comparisons:
        rest = path._replace(comparisons=tuple(t for t in path.comparisons if t != test))
        if _is_empty(*rest.walls, _opposite(test)):
            path = rest
    return path


def _opposite(test: Inequality) -> Expr:
    return test._replace(holds=not test.holds).wall


def _is_empty(*walls: Expr) -> bool:
    return EVERYWHERE.within(list(walls)) is None


class Letters:
    """X, Y, Z for the draws, and x, y, z for their values, apart from the game's own symbols."""

    def __init__(self, paths: Sequence[TurnPath]) -> None:
        taken = {str(symbol).lower() for path in paths for symbol in path.symbols}
        draws = list(dict.fromkeys(x for path in paths for x, _ in path.variables))
        self.upper: dict[Symbol, Symbol] = {}
        self.lower: dict[Symbol, Symbol] = {}
        for at, x in enumerate(draws, 1):
            letters = ("nmk" if x.is_integer else "xyzuvw") if len(draws) <= 3 else ""
            name = next((letter for letter in letters if letter not in taken), f"x_{at}")
            taken.add(name)
            self.upper[x], self.lower[x] = (Symbol(n, real=True) for n in (name.upper(), name))

    def maths(self, formula: Expr) -> Maths:
        return Maths.of(sympy.sympify(formula).xreplace(self.upper))

    def laws(self, variables: Sequence[Variable]) -> Words:
        """What each draw is, as a sentence."""
        words: Words = ()
        for group in sympy.sift(variables, lambda variable: variable.law).values():
            names = listing(self.maths(x) for x, _ in group)
            words += ("; " * bool(words), *names, " is " if len(group) == 1 else " are ")
            words += self._law(group[0])
        parameters = sympy.Tuple(*(p for _, law in variables for p in law.parameters))
        if len(variables) > 1 and not parameters.has(*self.upper):
            words += (". The draws are independent",)
        return (*words, ". ") if words else ()

    def _law(self, variable: Variable) -> Words:
        x, law = variable
        first, last = self.maths(law.parameters[0]), self.maths(law.parameters[-1])
        low, high = map(self.maths, law.support())
        density = Maths.of(law.density(x).xreplace(self.lower))
        return {
            "uniform": ("uniform from ", low, " to ", high),
            "exponential": ("exponential with rate ", first),
            "normal": ("normal with mean ", first, " and standard deviation ", last),
            "poisson": ("Poisson with mean ", first),
            "density": ("drawn with density ", density, " from ", low, " to ", high),
        }[law.kind]

    def conditions(self, path: TurnPath) -> Words:
        """Where the path is taken, and with what chance there."""
        tests, has_counts = [], any(law.kind == "poisson" for _, law in path.variables)
        for left, right, holds in path.comparisons:
            is_turned = not left.has(*self.upper)  # so that the draws are on the left
            a, b = (self.maths(side) for side in (left, right)[:: -1 if is_turned else 1])
            plain = ("<" if holds != is_turned else ">") + "=" * (not holds and has_counts)
            latex = {"<=": r"\le", ">=": r"\ge"}.get(plain, plain)
            tests.append(Maths(f"{a.plain} {plain} {b.plain}", f"{a.latex} {latex} {b.latex}"))
        match path.comparisons:  # a count that is tested for equality is compared twice
            case [(a, b, False), (c, d, False)] if (a, b) == (d, c):
                x, k = map(self.maths, sorted((a, b), key=lambda side: side.is_number))
                tests = [Maths(f"{x.plain} = {k.plain}", f"{x.latex} = {k.latex}")]
        words = ("where ", *listing(tests)) if tests else ("for any draws",)
        if path.weight == 1:
            return words
        weight = number(path.weight.xreplace(self.upper))
        return (*words, ", if the other draws also go right, which has probability ", weight)

"""The mean and variance of an amount that is a sum, with one term for each of some like draws.

Means always add, and variances add if the draws are independent. So n flips with chance p have mean
n p and variance n p (1 - p), with no need for the binomial distribution.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import sympy
from sympy import Expr

from tossup._document.spans import Maths, Words
from tossup._model.replay import Leaf
from tossup.working.counting.tree import Subtree, TurnTree
from tossup.working.derivation import DerivationStep, Steps
from tossup.working.field import tidy
from tossup.working.prose import say
from tossup.working.shown import Line, Shown, checked, named, number, total

MOST_PATHS = 10_000


def as_a_sum(
    tree: TurnTree, amount: Callable[[Leaf], Expr], opening: Words, is_variance: bool
) -> Steps:
    """The working, if the amount is such a sum."""
    if tree.root is None or len(tree.sources) != 1:
        return []
    (source,) = tree.sources.values()
    paths = [(drawn, amount(leaf)) for drawn, leaf in islice(_paths(tree.root), MOST_PATHS + 1)]
    size = len(paths[0][0])
    if size < 2 or len(paths) > MOST_PATHS or any(len(drawn) != size for drawn, _ in paths):
        return []
    if is_variance and not source.is_independent:
        return []
    if (adds := _each_adds(paths, len(source.unit_chances))) is None:
        return []
    chances = dict.fromkeys(sorted(adds, key=sympy.default_sort_key), sympy.S.Zero)
    for value, chance in zip(adds, source.unit_chances, strict=True):
        chances[value] = tidy(chances[value] + chance)
    mean, square = (total(number(x) ** k * p for x, p in chances.items()) for k in (1, 2))

    def lines(plain: str, latex: str, of_one: Shown) -> tuple[Line, Line]:
        """For one draw, Y, and then for the sum, X."""
        one = named(Maths(plain, latex), tidy(of_one.value))
        name, times = Maths(plain.replace("Y", "X"), latex.replace("Y", "X")), number(size) * one
        return checked(one, of_one), checked(named(name, tidy(times.value)), times)

    words = say("{}It is the sum of {} terms, one for each draw. ", opening, size)
    words += say("Each has the distribution of the first, $Y$. Means add.")
    steps = [DerivationStep(words, *lines("E[Y]", "E[Y]", mean))]
    if is_variance:
        both = lines("Var(Y)", r"\operatorname{Var}(Y)", square - number(tidy(mean.value)) ** 2)
        steps.append(DerivationStep("The draws are independent, so variances add too.", *both))
    return steps


def _paths(node: Subtree, above: tuple[int, ...] = ()) -> Iterator[tuple[tuple[int, ...], Leaf]]:
    """The options that came up on each path, and its end."""
    if isinstance(node, Leaf):
        yield above, node
    else:
        for pick, child in zip(node.source.picks, node.children, strict=True):
            yield from _paths(child, above + node.source.units(pick))


def _each_adds(paths: Sequence[tuple[tuple[int, ...], Expr]], options: int) -> list[Expr] | None:
    """What each option adds to the amount, if that is all there is to it."""
    if options > 60:
        return None
    adds = sympy.symbols(f"y:{options}", cls=sympy.Dummy)
    rows = {(tuple(sorted(drawn)), value) for drawn, value in paths}
    if len({drawn for drawn, _ in rows}) < len(rows):
        return None
    # The least varied draws come first, and usually settle it.
    ordered = sorted(rows, key=lambda row: (len(set(row[0])), row[0]))
    equations = [
        sympy.Add(*(adds[o] for o in drawn)) - value for drawn, value in ordered[: 4 * options]
    ]
    found = next(iter(sympy.linsolve(equations, adds)), None)
    if found is None or found.has(*adds):
        return None
    is_sum = all(sympy.Add(*(found[o] for o in drawn)) == value for drawn, value in ordered)
    return list(found) if is_sum else None

"""The value of every node, by block back-substitution over the strongly connected components.

The values solve the first-step equations x = gain + P x. With a gain of 1 at an End, they are the
chances of ending there. With a gain of 1 in every state, they are the expected turns.
"""

from __future__ import annotations

from collections.abc import Sequence

from tossup._model.arithmetic import ZERO, Arithmetic, Ratio, Weight
from tossup._model.graph import Row
from tossup._progress import Progress, without_garbage_collection
from tossup._solvers.linear import refine
from tossup._solvers.linear.eliminate import Elimination
from tossup._solvers.linear.shape import components


def values(rows: Sequence[Row], gains: Sequence[Ratio], arithmetic: Arithmetic) -> list[Ratio]:
    """The expected total gain from each node. Gains in a closed class are not counted."""
    found = list(gains)
    done = 0
    with without_garbage_collection(), Progress("Solving", len(rows), "states") as progress:
        for component in reversed(components(rows, range(len(rows)))):
            inside, first = set(component), component[0]
            if len(inside) == 1 and len(onward := set(rows[first].targets) - inside) == 1:
                # One state with one successor: x = a + b x(next), with no gcd of long numbers.
                found[first] = _by_next(
                    rows[first], first, gains[first], found[onward.pop()], arithmetic
                )
            else:
                known = [
                    _known_part(rows[s], gains[s], inside, found, arithmetic) for s in component
                ]
                solved = _solved(rows, component, known, arithmetic)
                for state, value in zip(component, solved, strict=True):
                    found[state] = value
            done += len(component)
            progress.update(done)
    return found


def _by_next(row: Row, state: int, gain: Ratio, onward: Ratio, arithmetic: Arithmetic) -> Ratio:
    leaving = row.weight_leaving({state})
    moving = sum(w for to, w in zip(row.targets, row.weights, strict=True) if to != state)
    if not leaving:
        return ZERO
    one = arithmetic.one
    long = one * onward[0], one * onward[1]
    return arithmetic.times_plus(long, (moving, leaving), (gain[0] * row.total, gain[1] * leaving))


def _known_part(
    row: Row, gain: Ratio, inside: set[int], found: Sequence[Ratio], arithmetic: Arithmetic
) -> Ratio:
    """The gain, and the part of the value that comes from later components, times the total."""
    known = (gain[0] * row.total, gain[1])
    for target, weight in zip(row.targets, row.weights, strict=True):
        numerator, denominator = found[target]
        if numerator and target not in inside:
            term = (weight * numerator, denominator)
            known = arithmetic.add(known, term) if known[0] else term
    return known


def _solved(
    rows: Sequence[Row], component: list[int], known: list[Ratio], arithmetic: Arithmetic
) -> list[Ratio]:
    inside = set(component)
    leaving = [rows[state].weight_leaving(inside) for state in component]
    if not any(leaving) or not any(part[0] for part in known):
        return [ZERO] * len(component)
    if len(component) == 1:
        return [arithmetic.reduced(known[0][0], known[0][1] * leaving[0])]
    shares, scale = arithmetic.over_one_total(known)
    constants = dict(zip(component, shares, strict=True))
    if refined := refine.solve(rows, component, constants, arithmetic, transposed=False):
        numerators, denominator = refined
        denominator *= scale
        return [(numerator, denominator) for numerator in numerators]
    found = _substituted_backwards(rows, constants, arithmetic)
    return [(found[state][0], found[state][1] * scale) for state in component]


def _substituted_backwards(
    rows: Sequence[Row], constants: dict[int, Weight], arithmetic: Arithmetic
) -> dict[int, Ratio]:
    """Keep each pivot's equation. The last has no unknown left, and gives the one before it."""
    elimination = Elimination(rows, list(constants), arithmetic)
    unit = elimination.spare_node  # a node worth 1, whose weight is the equation's constant
    for state, terms in elimination.terms.items():
        for target in [target for target in terms if target not in constants]:
            del terms[target]
        if constants[state]:
            terms[unit] = constants[state]
    found: dict[int, Ratio] = {unit: (arithmetic.one, arithmetic.one)}
    for pivot, terms, total in reversed(list(elimination.pivots())):
        numerator, denominator = arithmetic.sum(
            [(w * found[to][0], found[to][1]) for to, w in terms.items()]
        )
        found[pivot] = arithmetic.reduced(numerator, denominator * total)
    return found

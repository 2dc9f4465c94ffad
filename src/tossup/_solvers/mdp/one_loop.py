"""A short cut for a component whose cycles all pass through its first node, as in Pig.

Call that node's worth x. Under one policy every other worth is a + b x, found in a single pass of
backward induction, and the first node's own equation gives x = a / (1 - b). Floats choose the
policy, by Newton's method on x. It counts only if no option is better, which is checked in whole
numbers over one denominator. Pig alone takes a fifth of the time of general policy iteration.
"""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from math import inf, lcm
from operator import mul
from typing import NamedTuple

from tossup._model.arithmetic import big
from tossup._model.graph import Row
from tossup._model.positions import Position, mean_score
from tossup._solvers.mdp.evaluation import Number
from tossup.chooser import RIVAL

MOST_ROUNDS = 30

Subgame = Mapping[int, Position]


class Solved(NamedTuple):
    """Each node's worth, the places of its best options, and x as a float."""

    numerators: dict[int, int]
    denominator: int
    best: dict[int, list[int]]
    estimate: float


def solve(component: Subgame, known: Mapping[int, Number], estimate: float) -> Solved | None:
    """Best play, or None if the component is of another shape, can stall, or defeats floats."""
    successors = {
        node: {to for row in position.rows for to in row.targets}
        for node, position in component.items()
    }
    in_order = _last_first(component, successors)
    if in_order is None:
        return None
    exits = {node: known[node] for node in set().union(*successors.values()) - component.keys()}
    try:
        picks, x = _newton(in_order, {node: float(w) for node, w in exits.items()}, estimate)
    except (OverflowError, ZeroDivisionError):
        return None
    return _prove(in_order, picks, exits, x)


def _last_first(
    component: Subgame, successors: Mapping[int, set[int]]
) -> dict[int, Position] | None:
    """Each node after those that it leads to, apart from the first node, which comes last."""
    first, *others = component
    inside = set(others)
    in_order: dict[int, Position] = {}
    path = {first: iter(successors[first] & inside)}
    while path:
        for target in path[node := next(reversed(path))]:
            if target in path:
                return None
            if target not in in_order:
                path[target] = iter(successors[target] & inside)
                break
        else:
            in_order[node] = component[node]
            del path[node]
    sure_to_return = {first}
    for node, position in in_order.items():
        if any(sure_to_return.issuperset(row.targets) for row in position.rows):
            if node == first:
                return None
            sure_to_return.add(node)
    return in_order


def _newton(in_order: Subgame, exits: dict[int, float], x: float) -> tuple[list[int], float]:
    """Improve the policy until it stops changing. A worth's imaginary part is its slope, b."""
    *_, first = in_order
    worths: dict[int, complex] = dict(exits)
    picks: list[int] = []
    for _ in range(MOST_ROUNDS):
        worths[first], before, picks, margin = complex(x, 1), picks, [], inf
        for node, (side, _, rows) in in_order.items():
            top, pick = 0j, 0
            for place, row in enumerate(rows):
                if row.total == 1:
                    worth = worths[row.targets[0]]
                else:
                    ahead = map(worths.__getitem__, row.targets)
                    worth = sum(map(mul, ahead, row.weights)) / int(row.total)
                if row.scores:
                    worth += float(mean_score(row))
                if place:
                    lead = (worth.real - top.real) * side
                    margin = min(margin, abs(lead))
                if not place or lead > 0:
                    top, pick = worth, place
            worths[node] = top
            picks.append(pick)
        step = (worths[first].real - x) / (1 - worths[first].imag)
        x += step
        if abs(step) < margin or picks == before:  # as b <= 1, no worth moves more than x
            break
    return picks, x


def _prove(
    in_order: Subgame, picks: list[int], exits: dict[int, Number], estimate: float
) -> Solved | None:
    """The policy's exact worths, if no option beats it. Each is a numerator over `scale`."""
    *_, first = in_order
    scores = {
        (node, place): mean_score(row)
        for node, position in in_order.items()
        for place, row in enumerate(position.rows)
        if row.scores
    }
    scale = big(lcm(*(score.denominator for score in scores.values())))
    for worth in exits.values():
        if scale % worth.denominator:
            scale *= (worth * scale).denominator
    # Every product of totals along a path divides `common`, so each division below is exact.
    products = dict.fromkeys([first, *exits], 1)
    for node, (_, _, rows) in in_order.items():
        products[node] = lcm(
            *[int(r.total) * lcm(*map(products.__getitem__, r.targets)) for r in rows]
        )
    common = products[first]
    scale *= common
    outside = {node: w.numerator * (scale // w.denominator) for node, w in exits.items()}

    a, b = outside | {first: 0}, dict.fromkeys(exits, 0) | {first: common}
    for (node, position), pick in zip(in_order.items(), picks, strict=True):
        row = position.rows[pick]
        a[node] = _mean(row, a) + _scaled(scores.get((node, pick)), scale)
        b[node] = _mean(row, b)
    leaving = common - b[first]

    # x = a * common / (leaving * scale), so multiply the scale by `leaving` to keep it whole.
    scale, x = scale * leaving, a[first] * common
    worths = {node: worth * leaving for node, worth in outside.items()} | {first: x}
    best = {}
    for (node, (side, _, rows)), pick in zip(in_order.items(), picks, strict=True):
        found = [_mean(row, worths) for row in rows]
        for place, row in enumerate(rows):
            if row.scores:
                found[place] += _scaled(scores[node, place], scale)
        top = worths[node] = min(found) if side == RIVAL else max(found)
        if found[pick] != top:
            return None
        best[node] = [place for place, worth in enumerate(found) if worth == top]
    return Solved({node: worths[node] for node in in_order}, scale, best, estimate)


def _mean(row: Row, worths: Mapping[int, int]) -> int:
    if row.total == 1:
        return worths[row.targets[0]]
    ahead = map(worths.__getitem__, row.targets)
    is_even = row.total == len(row.targets)
    return sum(ahead if is_even else map(mul, ahead, row.weights)) // int(row.total)


def _scaled(score: Fraction | None, scale: int) -> int:
    return scale * score.numerator // score.denominator if score else 0

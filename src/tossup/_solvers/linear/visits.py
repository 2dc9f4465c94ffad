"""Expected visits, the stationary distribution and the period.

The visits solve y = entering + y Q: the equation for values, with every move reversed. A closed
class's stationary distribution is the visits in one return to a state, over their sum.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd

from tossup._model.arithmetic import ZERO, Arithmetic, Ratio, Weight, times
from tossup._model.graph import Row
from tossup._solvers.linear import rewards
from tossup._solvers.linear.values import values


def visits(
    rows: Sequence[Row], states: Sequence[int], start: int, arithmetic: Arithmetic, *, trip: bool
) -> dict[int, Ratio]:
    """The expected turns that begin in each of these states, before the game leaves them.

    With `trip`, the count also stops at the first return to the start.
    """
    place = {state: index for index, state in enumerate(states)}
    sources: list[list[int]] = [[] for _ in states]
    weights: list[list[Weight]] = [[] for _ in states]
    for state, index in place.items():
        for target, weight in zip(rows[state].targets, rows[state].weights, strict=True):
            if target in place and not (trip and target == start):
                sources[place[target]].append(index)
                weights[place[target]].append(weight)
    # The unknowns are visits over totals, so that the weights stay as they are.
    totals = [arithmetic.one * rows[state].total for state in states]
    gains = [ZERO] * len(states)
    gains[place[start]] = (arithmetic.one, totals[place[start]])
    found = values([*map(Row, sources, weights, totals)], gains, arithmetic)
    return {s: (found[i][0] * totals[i], found[i][1]) for s, i in place.items()}


def stationary(
    rows: Sequence[Row], closed_class: Sequence[int], arithmetic: Arithmetic
) -> dict[int, Ratio]:
    """Each state's share of time: its visits in one round trip, over the trip's length."""
    trip = visits(rows, closed_class, closed_class[0], arithmetic, trip=True)
    shares, _ = arithmetic.over_one_total(list(trip.values()))
    length = sum(shares)
    return {state: (share, length) for state, share in zip(trip, shares, strict=True)}


def score_a_turn(rows: Sequence[Row], shares: dict[int, Ratio], arithmetic: Arithmetic) -> Ratio:
    """The mean score of a turn, when each node has this share of the turns."""
    scored = (node for node in shares if rows[node].scores)
    means = {
        n: rewards.mean(rows[n], rewards.score(rows[n], arithmetic), arithmetic) for n in scored
    }
    return arithmetic.sum([times(shares[node], mean) for node, mean in means.items()])


def period(rows: Sequence[Row], component: Sequence[int]) -> int | None:
    """The greatest common divisor of the lengths of the component's loops, if it has any."""
    inside, depth, divisor = set(component), {component[0]: 0}, 0
    waiting = [component[0]]
    for state in waiting:
        for target in inside.intersection(rows[state].targets):
            if target in depth:
                divisor = gcd(divisor, depth[state] + 1 - depth[target])
            else:
                depth[target] = depth[state] + 1
                waiting.append(target)
    return divisor or None

"""Where play can go on for ever.

An *end component* is a set of positions, with some of their options, that is strongly connected
and that those options never leave. The maximal ones are found by the usual refinement: drop every
option that may leave its strongly connected component, and repeat until none does.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from tossup._model.graph import ABSORBING, Row
from tossup._solvers.linear.shape import components
from tossup._solvers.mdp.evaluation import Action

SMALL = 12  # positions in a closed set that is looked for at once, without a further round

Actions = Sequence[Sequence[Action]]


def in_end_components(actions: Actions, allowed: Iterable[Iterable[int]]) -> list[set[int]]:
    """Of each position's allowed options, those that belong to an end component."""
    kept = [set(places) for places in allowed]
    while True:
        rows = [
            Row([to for place in places for to in actions[node][place].row.targets], (), 1)
            for node, places in enumerate(kept)
        ]
        labels = [-1] * (len(actions) + 1)
        for label, nodes in enumerate(components([*rows, ABSORBING], range(len(actions)))):
            for node in nodes:
                labels[node] = label
        if not _drop_leaving(actions, kept, labels):
            return kept


def _drop_leaving(actions: Actions, kept: list[set[int]], labels: list[int]) -> bool:
    """Drop the options that lead to another label, and say whether there were any.

    That may leave a small closed set. Nothing comes back from it, so the options that enter it go
    too. Otherwise a line of positions that can each wait would take a round for each position.
    """
    entering: dict[int, list[tuple[int, int]]] = defaultdict(list)
    leaving = []
    for node, places in enumerate(kept):
        for place in places:
            for target in actions[node][place].row.targets:
                entering[target].append((node, place))
                if labels[target] != labels[node] or not kept[target]:
                    leaving.append((node, place))
    any_left = bool(leaving)
    while leaving:
        node, place = leaving.pop()
        if place in kept[node]:
            kept[node].remove(place)
            closed = _reachable(actions, kept, node)
            for target in closed:
                leaving += [option for option in entering[target] if option[0] not in closed]
    return any_left


def _reachable(actions: Actions, kept: list[set[int]], start: int) -> list[int]:
    """The positions that can be reached from the start, or none if there are too many."""
    found = [start]
    for node in found:
        for place in kept[node]:
            for target in actions[node][place].row.targets:
                if target == len(actions) or len(found) > SMALL:
                    return []
                if target not in found:
                    found.append(target)
    return found

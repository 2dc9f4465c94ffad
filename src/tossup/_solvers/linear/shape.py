"""A chain's graph: strongly connected components, closed classes and reachability."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from tossup._model.graph import Row

NARROW = 8  # the most states that a move along a thin strip passes over


def is_narrow(rows: Sequence[Row], states: Sequence[int]) -> bool:
    """Whether these states, numbered breadth first, lie along a line or a thin strip."""
    if len(states) <= 2 * NARROW:
        return True
    for state in states[:: len(states) // 61 + 1]:
        furthest = max((to for to in rows[state].targets if rows[to].targets), default=0)
        passed = (bool(rows[node].targets) for node in range(state, furthest))
        if any(count > NARROW for count in accumulate(passed, initial=0)):
            return False
    return True


def components(rows: Sequence[Row], roots: Iterable[int]) -> list[list[int]]:
    """The strongly connected components below the roots, each before all that it leads to.

    Absorbing nodes are left out. This is Tarjan's algorithm with a stack of its own, so that no
    chain is too deep for it.
    """
    finished = len(rows) + 1
    # 0 until visited; then the lowest place on `waiting` that it reaches.
    low = [0 if row.targets else finished for row in rows]
    waiting: list[int] = []
    found: list[list[int]] = []
    for root in roots:
        if low[root]:
            continue
        waiting.append(root)
        low[root] = 1
        walk: list[tuple[int, int, Iterator[int]]] = [(root, 1, iter(rows[root].targets))]
        while walk:
            state, place, targets = walk[-1]
            for target in targets:
                if not low[target]:
                    waiting.append(target)
                    low[target] = len(waiting)
                    walk.append((target, len(waiting), iter(rows[target].targets)))
                    break
                if low[target] < low[state]:
                    low[state] = low[target]
            else:
                walk.pop()
                if low[state] == place:
                    found.append(sorted(waiting[place - 1 :]))
                    del waiting[place - 1 :]
                    for member in found[-1]:
                        low[member] = finished
                else:
                    parent = walk[-1][0]
                    low[parent] = min(low[parent], low[state])
    return found[::-1]


def is_closed(rows: Sequence[Row], component: Sequence[int]) -> bool:
    """Whether no move leaves the component."""
    inside = set(component)
    return all(inside.issuperset(rows[state].targets) for state in component)


def closed_classes(rows: Sequence[Row], start: int) -> list[list[int]]:
    """The components that can be reached from the start, and never left."""
    return [component for component in components(rows, [start]) if is_closed(rows, component)]


def leading_to(successors: Iterable[Iterable[int]], goals: Iterable[int]) -> dict[int, int]:
    """The nodes that can reach a goal, nearest first, each with the next on a shortest way there.

    A goal's next node is itself. This is breadth-first search along the reversed edges.
    """
    sources: dict[int, list[int]] = {}
    for node, targets in enumerate(successors):
        for target in targets:
            sources.setdefault(target, []).append(node)
    found = {goal: goal for goal in goals}
    waiting = list(found)
    for target in waiting:
        for node in sources.get(target, ()):
            if node not in found:
                found[node] = target
                waiting.append(node)
    return found


def trapped(rows: Sequence[Row]) -> set[int]:
    """The states from which no path leads to an absorbing node."""
    absorbing = [node for node, row in enumerate(rows) if not row.targets]
    return set(range(len(rows))).difference(leading_to((row.targets for row in rows), absorbing))

"""The coarsest lumping, by partition refinement with Hopcroft's smaller-half rule: O(m log n)."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from sympy import Expr, sift

from tossup.working.field import Element, Field


class Edge(NamedTuple):
    source: Any
    target: Any
    chance: Expr
    label: Hashable = None


def coarsest_lumping(edges: Iterable[Edge], kind: Callable[[Any], Hashable]) -> dict[Any, int]:
    """A block number for each node, with as few blocks as can be.

    Nodes in one block are of one kind, and send the same total into each block under each label.
    """
    arrivals: dict[Hashable, list[Edge]] = {}
    for edge in edges:
        arrivals.setdefault(edge.source, [])
        arrivals.setdefault(edge.target, []).append(edge)
    field = Field(edge.chance for some in arrivals.values() for edge in some)
    blocks = [set(nodes) for nodes in sift(arrivals, kind).values()]
    block_of = {node: number for number, nodes in enumerate(blocks) for node in nodes}
    waiting = dict.fromkeys(range(len(blocks)))
    while waiting:
        splitter, _ = waiting.popitem()
        totals: dict[Hashable, dict[Hashable, Element]] = defaultdict(dict)
        for target in blocks[splitter]:
            for node, _, chance, label in arrivals[target]:
                field.accumulate(totals[node], label, field.element[chance])
        touched: dict[int, dict[Hashable, set[Hashable]]] = defaultdict(lambda: defaultdict(set))
        for node, total in totals.items():
            touched[block_of[node]][frozenset(total.items())].add(node)
        for block, by_total in touched.items():
            pieces = list(by_total.values())
            if sum(map(len, pieces)) == len(blocks[block]):
                pieces.remove(max(pieces, key=len))
            family = [block]
            for piece in pieces:
                for node in piece:
                    blocks[block].remove(node)
                    block_of[node] = len(blocks)
                family.append(len(blocks))
                blocks.append(piece)
            if block not in waiting:
                # Totals into the largest piece follow from the others' by subtraction.
                family.remove(max(family, key=lambda number: len(blocks[number])))
            waiting.update(dict.fromkeys(family))
    return block_of

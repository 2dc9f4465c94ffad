"""Absorption chances from one start, by state elimination.

The mass of a node is the chance of being there. It comes to rest at an End, or in a closed class,
for which one of its states stands. Each strongly connected component is taken in topological order:
its visits solve y = inflow + y Q, and its outflow is y times the moves that leave it.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress

from tossup._model.arithmetic import ONE, Arithmetic, Ratio, Weight
from tossup._model.graph import Row
from tossup._progress import Progress, without_garbage_collection
from tossup._solvers.linear import refine
from tossup._solvers.linear.eliminate import Elimination
from tossup._solvers.linear.shape import components, is_narrow

Mass = dict[int, Ratio]

BATCH = 512
SMALL = 4  # states


def absorb(
    rows: Sequence[Row],
    arithmetic: Arithmetic,
    start: int = 0,
    kept: Mapping[int, int] | None = None,
) -> Mass:
    """The mass that comes to rest at each node.

    `kept` saves work: the mass of an absorbing node may then be put at `kept[node]`, or left out
    if it has no entry.
    """
    if not rows[start].targets:
        return {start: (arithmetic.one, arithmetic.one)}
    nodes = range(len(rows))
    with without_garbage_collection(), Progress("Solving", len(rows), "states") as progress:
        if is_narrow(rows, nodes):
            # Pushing mass down a long line would handle its longest numbers at every step.
            states = [node for node in nodes if rows[node].targets]
            inflow = {start: (arithmetic.one, arithmetic.one)}
            return _eliminated(
                Elimination(rows, states, arithmetic, kept), inflow, arithmetic, progress
            )
        masses = _Masses(rows, arithmetic)
        masses.add(start, (arithmetic.one, arithmetic.one))
        # Try the nodes in order first: in many games every move leads to a later one.
        for first in range(start, len(rows), BATCH):
            if not masses.push(nodes[first : first + BATCH]):
                break
            progress.update(first)
        else:
            return masses.take(masses.holders())
        done = 0
        for component in components(rows, masses.holders()):
            if len(component) == 1 and component[0] not in rows[component[0]].targets:
                masses.push(component)
            else:
                inflow = masses.take(component)
                outflow = _refined(rows, component, inflow, arithmetic) or _eliminated(
                    Elimination(rows, component, arithmetic, kept), inflow, arithmetic, progress
                )
                for target, share in outflow.items():
                    masses.add(target, share)
            done += len(component)
            progress.update(done)
        return masses.take(masses.holders())


class _Masses:
    """The mass at node i is `_shares[i] / _scales[i]`. A node with no mass has the scale 0."""

    def __init__(self, rows: Sequence[Row], arithmetic: Arithmetic) -> None:
        self._rows, self._arithmetic = rows, arithmetic
        self._shares: list[Weight] = [0] * len(rows)
        self._scales: list[Weight] = [0] * len(rows)

    def holders(self) -> list[int]:
        """The nodes that have mass."""
        return list(compress(range(len(self._rows)), self._scales))

    def add(self, node: int, mass: Ratio) -> None:
        """Put more mass at a node."""
        if self._scales[node]:
            mass = self._arithmetic.add((self._shares[node], self._scales[node]), mass)
        self._shares[node], self._scales[node] = mass

    def take(self, nodes: Iterable[int]) -> Mass:
        """Remove the mass of these nodes."""
        shares, scales = self._shares, self._scales
        taken = {node: (shares[node], scales[node]) for node in nodes if scales[node]}
        for node in taken:
            shares[node] = scales[node] = 0
        return taken

    def push(self, nodes: Iterable[int]) -> bool:
        """Move each state's mass one turn on. Stops with False if any went to an earlier state."""
        rows, shares, scales = self._rows, self._shares, self._scales
        forwards = True
        for node in nodes:
            row = rows[node]
            if not (targets := row.targets) or not (scale := scales[node]):
                continue
            share, scale, weights = shares[node], scale * row.total, row.weights
            shares[node] = scales[node] = move = 0
            for target in targets:  # zip or enumerate would cost a third more
                part = share * weights[move]
                move += 1  # noqa: SIM113
                if not (held := scales[target]):
                    shares[target], scales[target] = part, scale
                    if target <= node and rows[target].targets:
                        forwards = False
                elif held == scale:
                    shares[target] = shares[target] + part
                else:
                    self.add(target, (part, scale))
            if not forwards:
                break
        return forwards


def _eliminated(
    elimination: Elimination, inflow: Mass, arithmetic: Arithmetic, progress: Progress
) -> Mass:
    """The outflow, read from an *entrance*: an extra node whose row is the inflow."""
    entrance = elimination.spare_node
    # Long fractions are kept out of a small component's gcds: each state gets its own entrance.
    apart = len(elimination.terms) <= SMALL
    if apart:
        for node, state in enumerate(inflow, entrance):
            elimination.add_entrance(node, {state: arithmetic.one}, arithmetic.one)
    else:
        shares, total = arithmetic.over_one_total(list(inflow.values()))
        elimination.add_entrance(entrance, dict(zip(inflow, shares, strict=True)), total)
    for done, _ in enumerate(elimination.pivots()):
        if not done & 15:
            progress.update(done)
    outflow: Mass = {}
    for node, (numerator, denominator) in enumerate(inflow.values() if apart else [ONE], entrance):
        denominator = denominator * elimination.totals[node]
        for target, weight in elimination.terms[node].items():
            share = numerator * weight, denominator
            outflow[target] = arithmetic.add(outflow[target], share) if target in outflow else share
    return outflow


def _refined(
    rows: Sequence[Row], component: list[int], inflow: Mass, arithmetic: Arithmetic
) -> Mass | None:
    """The outflow of a large component by iterative refinement, or None if that fails."""
    if len(component) < refine.LEAST_REFINED:
        return None
    inside = set(component)
    if not any(rows[state].weight_leaving(inside) for state in component):
        return {component[0]: arithmetic.sum(list(inflow.values()))}
    shares, scale = arithmetic.over_one_total(list(inflow.values()))
    entering = dict(zip(inflow, shares, strict=True))
    solved = refine.solve(rows, component, entering, arithmetic, transposed=True)
    if solved is None:
        return None
    visits, denominator = solved  # each is a state's expected visits over its row's total
    outflow: dict[int, Weight] = {}
    for state, visit in zip(component, visits, strict=True):
        for target, weight in zip(rows[state].targets, rows[state].weights, strict=True):
            if target not in inside:
                outflow[target] = outflow.get(target, 0) + visit * weight
    denominator *= scale
    return {target: (share, denominator) for target, share in outflow.items()}

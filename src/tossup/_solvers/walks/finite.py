"""The censored chain of an infinite walk, in which one move from a tail state is a whole passage.

A *passage* lasts until the walk is one step back, or ends. If it does neither, it has drifted away.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from functools import cache
from math import comb

import sympy
from sympy import Expr

from tossup._model.arithmetic import ONE, ZERO, Ratio, times
from tossup._model.graph import ABSORBING, Row
from tossup._model.moves import Move
from tossup._model.polynomials import arithmetic_for
from tossup._solvers.linear.shape import closed_classes
from tossup._solvers.linear.values import values
from tossup._solvers.walks.tail import RewardMoments
from tossup._solvers.walks.walk import Walk
from tossup.turn import End, Outcome

OutcomeSet = Collection[Outcome] | None  # None is every game, even one that never ends


class FiniteChain:
    """Each move has its chance and, up to `order`, the moments of what it earns."""

    def __init__(
        self,
        walk: Walk,
        passages: Mapping[int, Mapping[End | None, RewardMoments]],
        moments: Callable[[int, Move, Expr], RewardMoments],
        order: int,
    ) -> None:
        self._states, self._order = walk.states, order
        self._nodes: list[int | End] = [*walk.states, *map(End, walk.outcomes)]
        number = {node: at for at, node in enumerate(self._nodes)}
        moves = []
        for state in walk.states:
            if side := walk.side(state):
                row = [(to or state - side, each) for to, each in passages[side].items()]
            else:
                row = [(m.to, moments(state, m, c)) for m, c in walk.middle[state].items()]
            moves.append([(number[to], each) for to, each in row if each[0] != 0])
        numbers = {value for row in moves for _, each in row for value in each}
        self._arithmetic = arithmetic_for(numbers)
        ratio = cache(self._arithmetic.ratio)
        self._moves = [[(to, [*map(ratio, each)]) for to, each in row] for row in moves]
        self._rows = [self._row(row) for row in self._moves]
        self._rows += [ABSORBING] * (len(walk.outcomes) + 1)  # the last is for what drifts away

    def _row(self, moves: list[tuple[int, list[Ratio]]]) -> Row:
        weights, total = self._arithmetic.over_one_total([each[0] for _, each in moves])
        targets = [to for to, _ in moves]
        if lost := total - sum(weights):
            return Row([*targets, len(self._nodes)], [*weights, lost], total)
        return Row(targets, weights, total)

    def _chances(self, event: OutcomeSet) -> list[Ratio]:
        if event is None:
            return [ONE] * len(self._rows)
        wins = [isinstance(node, End) and node.outcome in event for node in self._nodes]
        gains = [ONE if is_win else ZERO for is_win in (*wins, False)]
        return values(self._rows, gains, self._arithmetic)

    def moments(self, event: OutcomeSet) -> list[Expr]:
        """E[total**k; event] from the start, for k from 0 to the order.

        The total is one move's reward plus the rest, so the binomial theorem gives each moment as
        the value of a gain made of the lower ones.
        """
        found = [self._chances(event)]
        for k in range(1, self._order + 1):
            gains = [
                self._arithmetic.sum(
                    [
                        times((comb(k, j), 1), times(each[k - j], lower[to]))
                        for to, each in row
                        for j, lower in enumerate(found)
                    ]
                )
                for row in self._moves
            ]
            gains += [ZERO] * (len(self._rows) - len(gains))
            found.append(values(self._rows, gains, self._arithmetic))
        return [sympy.S(self._arithmetic.value(*by_node[0])) for by_node in found]

    def leading_to(self, event: OutcomeSet) -> list[int]:
        """The states from which the event can happen."""
        chances = zip(self._states, self._chances(event), strict=False)
        return [state for state, chance in chances if chance[0]]

    def recurrent(self) -> list[int]:
        """The states that the walk, once there, comes back to for ever."""
        return [self._states[node] for nodes in closed_classes(self._rows, 0) for node in nodes]

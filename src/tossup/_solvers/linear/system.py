"""The linear equations of an absorbing Markov chain, and the solutions found so far.

Let Q be the chances of the moves between transient states, and N = (I - Q)**-1 the fundamental
matrix. A row of N holds the expected visits from one start, and gives the absorption chances
(`absorb`). N times a column of gains holds their expected total from every start (`values`).
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence

from tossup._model.arithmetic import ONE, ZERO, Ratio
from tossup._model.graph import ABSORBING, Graph, Row
from tossup._solvers.linear import rewards
from tossup._solvers.linear.absorb import Mass, absorb
from tossup._solvers.linear.rewards import Reward
from tossup._solvers.linear.shape import components, is_closed
from tossup._solvers.linear.values import values
from tossup._solvers.linear.visits import visits

# With more outcomes than this, the first few questions are answered one event at a time.
FEW_OUTCOMES = 16
SINGLE_QUESTIONS = 3


class LinearSystem:
    """Answers from node 0 use `absorb`. Those from other nodes use `values`, which finds all."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._rows, self._arithmetic = graph.rows, graph.arithmetic
        self.conditioned: dict[frozenset[int], LinearSystem] = {}  # given each set of Ends
        self._everywhere: Mass | None = None
        self._never: Ratio | None = None
        self._chances: dict[frozenset[int], Ratio] = {}
        self._values: dict[Hashable, list[Ratio]] = {}
        self._visits: dict[int, dict[int, Ratio]] = {}

    def reachable(self, start: int) -> Graph:
        """Just the part of the graph that a game from this start can meet."""
        return self.graph.restarted(start) if start else self.graph

    def absorption(self, start: int) -> Mass:
        """The mass that comes to rest at each End, and in each closed class."""
        if start:
            return absorb(self._rows, self._arithmetic, start)
        if self._everywhere is None:
            self._everywhere = self._absorb(self._rows, None)
        return self._everywhere

    def chance(self, ends: frozenset[int], start: int) -> Ratio:
        """The chance of finishing at one of these Ends."""
        if start:
            return self.chances_by_node(ends)[start]
        if ends not in self._chances:
            is_one_of_few = len(self._chances) < SINGLE_QUESTIONS and not self._everywhere
            if is_one_of_few and len(self.graph.outcomes) > FEW_OUTCOMES:
                mass = self._absorb(self._rows, dict.fromkeys(ends, min(ends, default=0)))
            else:
                mass = self.absorption(0)
            self._chances[ends] = self._arithmetic.sum([mass[end] for end in ends if end in mass])
        return self._chances[ends]

    def chances(self, start: int) -> Mass:
        """The chance of each End that can be reached."""
        ends = self.graph.outcomes.values()
        if start and len(ends) <= FEW_OUTCOMES:
            mass = {end: self.chance(frozenset([end]), start) for end in ends}
        else:
            mass = self.absorption(start)
        return {end: mass[end] for end in ends if mass.get(end, ZERO)[0]}

    def never(self, start: int) -> Ratio:
        """The chance of finishing at no End."""
        if self._never is None:
            self.chance(frozenset(), 0)
        assert self._never is not None
        if not start or not self._never[0]:
            return self._never
        numerator, denominator = self.chance(frozenset(self.graph.outcomes.values()), start)
        return denominator - numerator, denominator

    def mean(self, reward: Reward, start: int) -> Ratio:
        """The expected total reward, up to an End or a closed class."""
        if start or reward in self._values:
            return self.means_by_node(reward)[start]
        # Each turn sends its reward, like extra mass, to a node of its own.
        gains, scale = self._arithmetic.over_one_total(
            [(gain[0] * row.total, gain[1]) for row, gain in self._gains(reward)]
        )
        tally = len(self._rows)
        rows = [
            Row((*row.targets, tally), (*row.weights, gain), row.total) if gain else row
            for row, gain in zip(self._rows, gains, strict=True)
        ]
        numerator, denominator = self._absorb([*rows, ABSORBING], {tally: tally}).get(tally, ZERO)
        return numerator, denominator * scale

    def variance(self, reward: Reward, start: int) -> Ratio:
        """The variance of the total reward."""
        means, arithmetic = self.means_by_node(reward), self._arithmetic
        return self._by_node(
            ("variance", reward),
            lambda: [
                rewards.added_variance(row, node, reward, means, arithmetic)
                for node, row in enumerate(self._rows)
            ],
        )[start]

    def visits(self, start: int) -> dict[int, Ratio]:
        """The expected visits to each state that can be reached, and is in no closed class."""
        if start not in self._visits:
            rows, met = self._rows, components(self._rows, [start])
            passing = sorted(
                state for states in met if not is_closed(rows, states) for state in states
            )
            self._visits[start] = (
                visits(rows, passing, start, self._arithmetic, trip=False) if passing else {}
            )
        return self._visits[start]

    def values(self, gains: Sequence[Ratio]) -> list[Ratio]:
        """The expected total of these gains, from each node."""
        return values(self._rows, gains, self._arithmetic)

    def chances_by_node(self, ends: frozenset[int]) -> list[Ratio]:
        """The chance of finishing at one of these Ends, from each node."""
        nodes = range(len(self._rows))
        return self._by_node(ends, lambda: [ONE if node in ends else ZERO for node in nodes])

    def means_by_node(self, reward: Reward) -> list[Ratio]:
        """The expected total reward from each node."""
        return self._by_node(reward, lambda: [gain for _, gain in self._gains(reward)])

    def _gains(self, reward: Reward) -> list[tuple[Row, Ratio]]:
        return [
            (row, rewards.mean(row, reward(row, self._arithmetic), self._arithmetic))
            for row in self._rows
        ]

    def _by_node(self, question: Hashable, gains: Callable[[], list[Ratio]]) -> list[Ratio]:
        if question not in self._values:
            self._values[question] = self.values(gains())
        return self._values[question]

    def _absorb(self, rows: Sequence[Row], kept: dict[int, int] | None) -> Mass:
        mass = None
        if len(self._arithmetic.generators) > 1:
            from tossup._solvers.linear.placeholders import absorb_if_shorter  # which loads SymPy

            mass = absorb_if_shorter(rows, self._arithmetic, kept)
        mass = mass or absorb(rows, self._arithmetic, 0, kept)
        self._never = self._arithmetic.sum([mass[node] for node in mass if rows[node].targets])
        return mass

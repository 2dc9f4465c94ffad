"""The solver of a game with finitely many states: an absorbing Markov chain.

It turns each question about states and outcomes into one about the numbered nodes of a
`LinearSystem`, and each ratio that comes back into a SymPy value.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any

from tossup._document import brief
from tossup._model import events, question
from tossup._model.events import Event
from tossup._model.graph import Graph
from tossup._model.question import NOT_GIVEN, Question, Total
from tossup._model.rules import in_order
from tossup._model.symbols import distinct
from tossup._model.values import to_sympy
from tossup._solvers.linear import length, rewards
from tossup._solvers.linear.conditioned import Conditioned
from tossup._solvers.linear.long_run import infinite_total
from tossup._solvers.linear.rewrite import substituted, with_scores
from tossup._solvers.linear.system import LinearSystem
from tossup.errors import TossupError
from tossup.turn import Outcome, State

if TYPE_CHECKING:
    from sympy import Expr, Symbol


class FiniteSolver:
    """The game from one node of a system. `explore_from` serves a start that the system lacks."""

    def __init__(
        self, system: LinearSystem, explore_from: Callable[[State], Graph], start: int = 0
    ) -> None:
        self._system, self._explore_from, self._start = system, explore_from, start
        self.outcomes = system.graph.outcomes
        self._value = system.graph.arithmetic.value

    @classmethod
    def of(cls, graph: Graph, explore_from: Callable[[State], Graph]) -> FiniteSolver:
        """The solver that starts at the graph's first node."""
        return cls(LinearSystem(graph), explore_from)

    @cached_property
    def _graph(self) -> Graph:
        """Just what can be reached from this start."""
        return self._system.reachable(self._start)

    def graph(self) -> Graph:
        return self._graph

    @property
    def symbols(self) -> set[Symbol]:
        return {*self._graph.symbols, *self._graph.symbols_in_outcomes}

    def answer(self, asked: Question[Any]) -> Any:
        match asked:
            case question.Chance(event):
                return self._value(*self._system.chance(self._ends_in(event), self._start))
            case question.ChanceByState(event):
                return self._by_state(event)
            case question.Chances():
                return self._chances
            case question.Never():
                return self._value(*self._system.never(self._start))
            case question.Payoff():
                return self._payoff()
            case question.Mean(total):
                return self._moment(total, is_variance=False)
            case question.Variance(total):
                return self._moment(total, is_variance=True)
            case question.Visits(state):
                return self._visits(state)
            case question.Lengths(least, most):
                length.check_size(self._graph, most, keeping_all=least < most)
                return length.lengths(self._graph, least, most)
            case question.TurnsGeneratingFunction(z, event):
                ends = (
                    self.outcomes if event is NOT_GIVEN else events.matching(event, self.outcomes)
                )
                return length.generating_function(self._graph, z, set(ends))
        raise NotImplementedError(asked)

    def given(self, event: Event) -> FiniteSolver:
        system, ends = self._system, self._ends_in(event)
        if not system.chances_by_node(ends)[self._start][0]:
            raise events.impossible(event, self._graph.outcomes)
        if ends not in system.conditioned:
            system.conditioned[ends] = Conditioned(system, ends)
        return FiniteSolver(system.conditioned[ends], self._explore_from, self._start)

    def from_state(self, state: State) -> FiniteSolver:
        if (node := self._system.graph.states.get(state)) is not None:
            return FiniteSolver(self._system, self._explore_from, node)
        return FiniteSolver.of(self._explore_from(state), self._explore_from)

    def at(self, values: Mapping[Symbol, Expr]) -> FiniteSolver:
        explore_from = self._explore_from
        return FiniteSolver.of(
            substituted(self._graph, values), lambda state: substituted(explore_from(state), values)
        )

    def _ends_in(self, event: Event) -> frozenset[int]:
        return frozenset(self.outcomes[x] for x in events.matching(event, self.outcomes))

    def _by_state(self, event: Event) -> dict[State, Expr]:
        chances = self._system.chances_by_node(self._ends_in(event))
        nodes = self._system.graph.states
        return {s: self._value(*chances[nodes[s]]) for s in in_order(self._graph.states)}

    @cached_property
    def _chances(self) -> Mapping[Outcome, Expr]:
        mass, ends = self._system.chances(self._start), self.outcomes
        possible = in_order(outcome for outcome, end in ends.items() if end in mass)
        return {outcome: self._value(*mass[ends[outcome]]) for outcome in possible}

    def _payoff(self) -> Expr:
        from sympy import Add, factor

        amounts = {outcome: events.payoff(outcome) for outcome in self._graph.outcomes}
        total = Add(*(amounts[outcome] * chance for outcome, chance in self._chances.items()))
        distinct(total.free_symbols)
        return events.rounded_like(amounts, to_sympy(total if total.is_Rational else factor(total)))

    def _moment(self, total: Total, *, is_variance: bool) -> Expr:
        system, start, reward = self._system, self._start, rewards.OF_TOTAL[total]
        if total == "score" and system.graph.irrational_scores:
            system, start = self._holding_scores, 0
        # Finding the mean first finds the chance of never ending in the same pass.
        found = None if is_variance else system.mean(reward, start)
        if system.never(start)[0] and (infinite := infinite_total(system.graph, reward, start)):
            return abs(infinite) if is_variance else infinite
        return system.graph.arithmetic.value(*found or system.variance(reward, start))

    @cached_property
    def _holding_scores(self) -> LinearSystem:
        return LinearSystem(with_scores(self._graph))

    def _visits(self, state: State) -> Expr:
        from sympy import oo

        if state not in self._graph.states:
            _check_unvisited(state, self._system.graph)
            return to_sympy(0)
        found = self._system.visits(self._start).get(self._system.graph.states[state])
        return self._value(*found) if found else oo


def _check_unvisited(state: State, graph: Graph) -> None:
    """A square that is never reached has 0 visits. A name that looks like a slip is refused."""
    if state in graph.states:
        return
    if state in graph.outcomes:
        raise TossupError(
            f"{brief(state)} is an outcome, so no turn begins there. "
            f"For the chance of ending there, use chance({brief(state)})."
        )
    if not any(_is_alike(state, real) for real in graph.states):
        raise TossupError(
            f"No turn begins in the state {brief(state)}. "
            f"Choose one of the game's states: {brief(tuple(graph.states)[:20])}."
        )


def _is_alike(first: object, second: object) -> bool:
    """Whether they differ only in their numbers."""
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(map(_is_alike, first, second))
    return first == second or (isinstance(first, Real) and isinstance(second, Real))

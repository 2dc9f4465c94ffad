"""The state space of a game: its states and Ends, numbered as they are met, and their rows.

A *node* is a state or an End, and node 0 is the start. To *expand* a state is to replay its turn,
number whatever is new, and keep the `Row` of odds. Nothing is expanded until a solver asks, so the
space may be infinite. Every solver walks a `StateSpace`, which applies the limits and the audit.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import islice, repeat
from operator import itemgetter
from typing import TypeVar

from tossup._model.advice import about_symbols
from tossup._model.arithmetic import Arithmetic, NewGenerators
from tossup._model.audit import Audit
from tossup._model.diagnostics import blame
from tossup._model.draws.requests import Requests
from tossup._model.graph import ABSORBING, Graph, Row
from tossup._model.limits import Limits
from tossup._model.replay import Replay
from tossup._model.rules import read_result
from tossup._progress import Progress, without_garbage_collection
from tossup.errors import RuleError, TooManyStates, TossupError
from tossup.turn import End, Outcome, State, Turn

Result = TypeVar("Result")

MOST_GENERATORS = 200
LONGEST_BATCH = 500  # the nodes that are expanded between two looks at the limits


class StateSpace:
    """`nodes` is in the order of the numbers, which `states` and `outcomes` look up.

    >>> replay = Replay(lambda x, luck: x + luck.roll(2), Requests(Arithmetic()))
    >>> space = StateSpace(replay, 10, Limits())
    >>> space.row(0).targets, space.row(2).targets, space.nodes
    ([1, 2], [3, 4], [10, 11, 12, 13, 14])
    """

    def __init__(self, replay: Replay, start: State, limits: Limits) -> None:
        self.replay, self.limits = replay, limits
        self.nodes: list[State | End] = [start]
        self.states: dict[State, int] = {start: 0}
        self.outcomes: dict[Outcome, int] = {}
        self.rows: dict[int, Row] = {}
        self._audit = Audit(replay)

    def row(self, node: int) -> Row:
        """The row of a node, which is expanded if it has not been."""
        if node not in self.rows:
            self.expand([node])
        return self.rows[node]

    def expand(self, nodes: Iterable[int], *, needs_all: bool = False) -> None:
        """Work out these nodes' rows. If all are needed, states farther on count for the limits."""
        try:
            self._expand(nodes)
            self.limits.check(self.states)
            if needs_all and self.limits.should_look_ahead():
                self.limits.look_ahead(self.replay, self.states, len(self._expanded_states()))
        except TooManyStates:
            self.audit()  # a stray use of `random` makes too many states, but has another cure
            raise

    def expand_all(self) -> None:
        """Expand every node that can be reached, breadth first, and audit the rules."""
        done, waiting = 0, map(itemgetter(0), enumerate(self.nodes))  # it grows as it is read
        with Progress("Finding states", unit="states") as progress:
            while done < len(self.nodes):
                size = 4 + min(done // 16, LONGEST_BATCH)
                self.expand(islice(waiting, size), needs_all=True)
                done += size
                progress.update(len(self.states))
        self.audit()

    def number(self, result: State, source: State) -> int:
        """The number of what a turn from the source returned, once that is in canonical form."""
        try:
            result = read_result(result)
        except RuleError as error:
            blame(error, self.replay.turn, source)
        size = len(self.nodes)
        if type(result) is End:
            node = self.outcomes.setdefault(result.outcome, size)
        else:
            node = self.states.setdefault(result, size)
        if node == size:
            self.nodes.append(result)
        return node

    def audit(self) -> None:
        """Raise if the rules have luck or memory of their own, or misuse a draw."""
        self._audit.check(self.nodes, self._expanded_states(), self._goes_as_before)

    def graph(self) -> Graph:
        """All that has been met. A state that has not been expanded has the row of an End."""
        rows = [*map(self.rows.get, range(len(self.nodes)), repeat(ABSORBING))]
        graph = Graph(self.nodes, rows, self.replay.requests.arithmetic)
        graph.states, graph.outcomes = self.states, self.outcomes
        return graph

    def newest(self) -> State:
        """The state that was met last."""
        return next(reversed(self.states))

    # A game with choices has its own version of the next three methods.

    def _expand(self, nodes: Iterable[int]) -> None:
        row, most = self.replay.row, self.limits.most_states
        rows, states, values = self.rows, self.states, self.nodes
        for node in nodes:
            state = values[node]
            rows[node] = ABSORBING if type(state) is End else row(state, self)
            if len(states) > most:
                return

    def _expanded_states(self) -> Sequence[int]:
        return [node for node, row in self.rows.items() if row is not ABSORBING]

    def _goes_as_before(self, node: int) -> bool:
        return self.replay.row(self.nodes[node], self) == self.rows[node]


def explore(
    turn: Turn,
    start: State,
    max_states: int,
    replay: Callable[[Turn, Requests], Replay] = Replay,
) -> Graph:
    """The graph of a game with finitely many states."""

    def attempt(arithmetic: Arithmetic) -> Graph:
        space = StateSpace(replay(turn, Requests(arithmetic)), start, Limits(max_states))
        try:
            space.expand_all()
        except TooManyStates:
            so_far = space.graph()
            in_use = {*so_far.symbols, *so_far.symbols_in_outcomes}
            if advice := about_symbols(turn, space.newest(), in_use):
                raise TooManyStates(f"The game's states go on and on. {advice}") from None
            raise
        return space.graph()

    with without_garbage_collection():
        return in_fitting_arithmetic(attempt)


def in_fitting_arithmetic(work: Callable[[Arithmetic], Result]) -> Result:
    """Do the work in whole numbers, and start again with polynomials as each symbol turns up."""
    arithmetic = Arithmetic()
    while True:
        try:
            return work(arithmetic)
        except NewGenerators as news:
            from tossup._model.polynomials import arithmetic_for

            arithmetic = arithmetic_for([*arithmetic.generators, *news.chances])
        if len(arithmetic.generators) > MOST_GENERATORS:
            raise TossupError(
                f"The game's chances use more than {MOST_GENERATORS} symbols and irrational "
                "numbers. Use fewer, or try game.bounds(1e-9) or game.simulate(10_000)."
            )

"""A game is one turn and a place to start."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from tossup._document import brief
from tossup._model.following import Plan, count_choosers, rules_for, written_in
from tossup._model.free_variables import unchanging
from tossup._model.graph import Graph
from tossup._model.limits import MAX_STATES
from tossup._model.matrices import MatrixTurn, as_written, read_matrix
from tossup._model.paths import Path, list_paths
from tossup._model.question import NOT_GIVEN, read_goal
from tossup._model.rules import check_turn, read_state
from tossup._model.state_space import explore, in_fitting_arithmetic
from tossup._model.values import count
from tossup._solvers.linear.long_run import long_run
from tossup._solvers.linear.matrix import MatrixSolver
from tossup._solvers.linear.n_step import after
from tossup._solvers.linear.solver import FiniteSolver
from tossup.bounds import Bounds, bound
from tossup.chain import Chain
from tossup.distribution import StateDistribution
from tossup.errors import ContinuousDraw
from tossup.play import Play, play
from tossup.simulate import simulate
from tossup.simulation import Simulation
from tossup.solution import Solution
from tossup.strategy import Best, optimise
from tossup.turn import State, Turn

if TYPE_CHECKING:
    from sympy import Expr

    from tossup._model.events import Event
    from tossup._model.values import Number

Result = TypeVar("Result")

MAX_TURNS = 10_000


class Game:
    """A game of chance. `turn(state, luck)` returns the next state, or `End(outcome)`.

    States and outcomes are any hashable values, and a state is never None. A turn takes all its
    chance from `luck` and remembers nothing but its state.

    >>> from tossup import End
    >>> def turn(seat, luck):
    ...     move = luck.choose([-1, +1, "stop"])
    ...     return End(seat) if move == "stop" else (seat + move) % 5
    >>> Game(turn, start=0).solve().chance(0)
    5/11
    """

    def __init__(self, turn: Turn, start: State) -> None:
        check_turn(turn)
        self.turn, self.start = turn, read_state(start)

    @classmethod
    def from_matrix(
        cls,
        rows: Iterable[Iterable[Number]],
        states: Iterable[State] | None = None,
        start: State = None,
    ) -> Game:
        """A textbook's Markov chain: `rows[i][j]` is the chance of going from state i to state j.

        The states are 0, 1, 2, ... unless named, and the start is the first unless given. To
        enter an absorbing state ends the game, with that state as its outcome; `after`, `long_run`
        and `chain` keep it as a state. A state that is named `End(outcome)` ends the game too.

        >>> ruin = Game.from_matrix([[1, 0, 0], ["1/3", 0, "2/3"], [0, 0, 1]], start=1)
        >>> ruin.solve().by_state(2), ruin.after(5)
        ({0: 0, 1: 2/3, 2: 1}, {0: 1/3, 2: 2/3})
        """
        turn = MatrixTurn(read_matrix(rows, states))
        game = cls(turn, next(iter(turn.matrix)) if start is None else start)
        turn.node(game.start)  # refuses a start that is not a state
        return game

    def __repr__(self) -> str:
        return f"Game({getattr(self.turn, '__name__', 'turn')}, start={brief(self.start)})"

    def solve(self, max_states: int = MAX_STATES, *, repeats_beyond: int | None = None) -> Solution:
        """The exact answers, for a game with at most `max_states` states.

        For an infinite walk on the whole numbers, `repeats_beyond=k` promises that all states above
        `k` take the same steps with the same chances, as do all below `-k`, and that no step there
        comes back by more than 1. A walk that breaks the promise is refused. Answers may be
        algebraic numbers, and with a symbol they are piecewise. It has no `chain` or `by_state`.

        >>> from tossup import End
        >>> def turn(x, luck):
        ...     x += luck.choose([-1, +1, +1])
        ...     return End("fell") if x == 0 else x
        >>> Game(turn, start=1).solve(repeats_beyond=1).chance("fell")
        1/2
        """
        if repeats_beyond is not None:
            from tossup._solvers.walks.solver import WalkSolver  # which loads SymPy

            return Solution(WalkSolver.of(self.turn, self.start, repeats_beyond))
        explore_from = partial(explore, self.turn, max_states=count("max_states", max_states, 1))
        if isinstance(self.turn, MatrixTurn):
            return Solution(MatrixSolver(self.turn, self.start))
        try:
            graph = explore_from(self.start)
        except ContinuousDraw:
            graph = None
        if graph is None:
            from tossup._solvers.integrals.solver import solver_for  # which loads SymPy

            return Solution(solver_for(self.turn, self.start, count("max_states", max_states, 1)))
        return Solution(FiniteSolver.of(graph, unchanging(explore_from, self.turn)))

    def after(self, n: int | Expr, *, max_states: int = MAX_STATES) -> StateDistribution:
        """The distribution of the state after `n` turns. A finished game counts as its `End`.

        The game may be infinite. For a small chain, `n` may be a symbol, or a formula such as 2*n,
        and may occur in the chances. The result's `score` is the mean score of those turns.
        To ask about many starts, count the turns in the state and use one `solve().by_state`.

        >>> Game(lambda x, luck: x + luck.choose([-1, 1]), start=0).after(2)
        {-2: 1/4, 0: 1/2, 2: 1/4}
        """
        turn = as_written(self.turn)
        if getattr(n, "free_symbols", None):
            from tossup._solvers.linear.powers import after_any_number  # which loads SymPy

            return self._in_order(*_discrete(turn, lambda t: after_any_number(t, self.start, n)))
        turns, max_states = count("The number of turns", n, 0), count("max_states", max_states, 1)
        return self._in_order(*_discrete(turn, lambda t: after(t, self.start, turns, max_states)))

    def long_run(self, max_states: int = MAX_STATES) -> StateDistribution:
        """The share of time that the game spends in each state, on average, from this start.

        Its `score` is the mean score a turn. Periodic and reducible chains have one too.

        >>> Game.from_matrix([["1/2", "1/2"], [1, 0]], ["dry", "wet"], "dry").long_run()
        {'dry': 2/3, 'wet': 1/3}
        """
        return self._in_order(*long_run(self._graph(max_states)))

    def _graph(self, max_states: int) -> Graph:
        limit = count("max_states", max_states, 1)
        return _discrete(as_written(self.turn), lambda turn: explore(turn, self.start, limit))

    def _in_order(self, chances: dict[State, Expr], score: Expr) -> StateDistribution:
        """A matrix's states keep the order that they were given in."""
        order = self.turn.matrix if isinstance(self.turn, MatrixTurn) else ()
        return StateDistribution.of(chances, score, order)

    def best(
        self,
        event: Event = NOT_GIVEN,
        *,
        tolerance: Number | None = None,
        max_states: int | None = None,
    ) -> Best[Game]:
        """Best play, for a turn with a chooser, `turn(state, luck, you)`, and perhaps a `rival`.

        You make the event's chance as large as you can or, with no event, the expected payoff plus
        score. The rival makes it as small as it can. The value is exact or, with a `tolerance`,
        a pair of proven bounds; a game may then have 1,000,000 states, not 250,000.
        """
        if max_states is None:
            max_states = MAX_STATES if tolerance is None else 4 * MAX_STATES
        sides, limit = count_choosers(self.turn), count("max_states", max_states, 1)
        solved = _discrete(
            self.turn,
            lambda turn: optimise(turn, sides, self.start, read_goal(event), tolerance, limit),
            is_paid=event is NOT_GIVEN,
        )
        return Best(*solved, lambda rule: Game(written_in(self.turn, [rule] * sides), self.start))

    def following(self, strategy: Plan | None, *, rival: Plan | None = NOT_GIVEN) -> Game:
        """The ordinary game in which this strategy makes the choices.

        A mapping is keyed like `best.strategy`. A function is given the state, then each `knowing`
        and choice so far this turn, as many as it has parameters without defaults; and `options`
        if it has that parameter.
        The rival follows the same strategy unless it is given its own. `None` leaves one side
        free, so that `best()` finds its best reply.

        >>> from tossup import End
        >>> def turn(rolls_left, luck, you):
        ...     face = luck.roll()
        ...     if rolls_left == 1 or you.choose(["keep", "again"], knowing=face) == "keep":
        ...         return End(face)
        ...     return rolls_left - 1
        >>> def sixes_only(rolls_left, face):
        ...     return "keep" if face == 6 else "again"
        >>> Game(turn, start=3).following(sixes_only).solve().payoff
        307/72
        """
        rules = rules_for(count_choosers(self.turn), strategy, rival)
        return Game(written_in(self.turn, rules), self.start)

    def bounds(self, tolerance: Number, *, max_states: int = 100_000) -> Bounds:
        """Proven bounds at most `tolerance` apart, where `solve` has no answer.

        The game may have infinitely many states, or a few continuous draws.
        """
        return bound(self.turn, self.start, tolerance, count("max_states", max_states, 1))

    def simulate(
        self, games: int, seed: int | None = None, *, max_turns: int = MAX_TURNS
    ) -> Simulation:
        """Play many games, each for at most `max_turns` turns. A seed makes it repeatable."""
        games, max_turns = count("The number of games", games, 0), count("max_turns", max_turns, 1)
        return simulate(self.turn, self.start, games, _seed(seed), max_turns)

    def play(self, seed: int | None = None, *, max_turns: int = MAX_TURNS) -> Play:
        """Play one game, and keep a trace of it."""
        return play(self.turn, self.start, _seed(seed), count("max_turns", max_turns, 1))

    def chain(self, max_states: int = MAX_STATES) -> Chain:
        """Every state of the game and the moves between them, unsolved."""
        if isinstance(turn := as_written(self.turn), MatrixTurn):
            return Chain(turn.graph())
        return Chain(self._graph(max_states))

    def paths(self, state: State) -> list[Path]:
        """Every way that one turn from this state can go, draw by draw.

        A path has `to`, `chance`, `flips` and `draws`; a draw has `kind`, `value`, `chance` and
        `flips`.

        >>> from tossup import End
        >>> game = Game(lambda state, luck: End(luck.flip("1/3")), start=0)
        >>> [(path.draws[0].value, path.chance) for path in game.paths(0)]
        [('H', 1/3), ('T', 2/3)]
        """
        return in_fitting_arithmetic(partial(list_paths, self.turn, read_state(state)))


def _discrete(turn: Turn, work: Callable[[Turn], Result], *, is_paid: bool = False) -> Result:
    """`work(turn)` or, if that meets a continuous draw, the same with those integrated out."""
    with suppress(ContinuousDraw):
        return work(turn)
    from tossup._solvers.integrals.turns import Integrated  # which loads SymPy

    return work(Integrated(turn, is_paid=is_paid))


def _seed(seed: object) -> int | None:
    return None if seed is None else count("The seed", seed, 0)

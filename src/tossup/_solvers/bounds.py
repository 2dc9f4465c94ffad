"""Lower bounds on the chance of each End, from a part of the state space.

Start with mass 1 at the start, and let each turn share it out by the chances. Mass that has reached
an End is a lower bound on that End's chance. Three methods move it, each rounding down: solving the
nearest states exactly, pushing on the heaviest states, and the power method in floating point.
"""

from __future__ import annotations

import sys
from fractions import Fraction

from tossup._model.arithmetic import RoundedDown
from tossup._model.draws.requests import Requests
from tossup._model.graph import ABSORBING, Row
from tossup._model.limits import Limits
from tossup._model.replay import Replay
from tossup._model.state_space import StateSpace
from tossup._progress import Progress
from tossup._solvers.linear.absorb import absorb
from tossup._solvers.linear.iterate import FINEST, iterate
from tossup._solvers.linear.shape import is_narrow, trapped
from tossup.errors import TooManyStates
from tossup.turn import End, State, Turn

MOST_EXACT = 1_024  # states that are solved exactly, unless they lie along a line
MOVES_A_STATE = 60  # times `max_states`: the moves that `_follow_mass` may make
FLOAT_MOVES = 15_000  # times `max_states`: the moves that the power method may make
LISTED_MOVES = 15  # times `max_states`: the entries in the power method's matrix
PATHS_A_STATE = 15  # times `max_states`: the paths listed in turns that have several draws
FIRST_MOVES = 30_000  # enough for most infinite games
FIRST_ITERATED = 16_384  # states
BITS_A_MOVE = 256  # a move with longer odds counts as several, for its time and memory


class LowerBounds:
    """`known` is the mass known to reach each End, or a state from which the game never ends.

    `gap` is the rest. Mass is kept to `digits` places, rounded down.
    """

    def __init__(
        self, turn: Turn, start: State, goal: Fraction, digits: int, max_states: int
    ) -> None:
        self._goal, self._unit, self._max_states = goal, 10**digits, max_states
        self._arithmetic = RoundedDown("game.bounds()", digits)
        limits = Limits(max_states)
        limits.most_states = sys.maxsize  # here only the states that are expanded count
        self.space = StateSpace(Replay(turn, Requests(self._arithmetic)), start, limits)
        self.rows: dict[int, Row] = {}  # those that the methods so far have needed
        self.known: dict[int, Fraction] = {}
        self.gap = Fraction(1)
        self.narrow = True

    @property
    def has_long_turns(self) -> bool:
        """Whether the turns have had more paths in all than the limit allows."""
        return self.space.replay.paths_listed > PATHS_A_STATE * max(self._max_states, 10_000)

    def _row(self, state: int) -> Row:
        if state not in self.rows:
            if self.has_long_turns:
                raise TooManyStates
            self.rows[state] = self.space.row(state)
        return self.rows[state]

    def _rows_so_far(self) -> list[Row]:
        """Mass that reaches a state not yet listed goes no further."""
        return [self.rows.get(node, ABSORBING) for node in range(len(self.space.nodes))]

    def _accept(self, known: dict[int, Fraction]) -> bool:
        gap = 1 - sum(known.values(), Fraction(0))
        if gap <= self.gap:
            self.known, self.gap = known, gap
        return self.gap <= self._goal

    def solve_nearest(self) -> bool:
        """Solve the nearest states exactly, ever more of them. This suits slow, narrow games."""
        states, size, moves = self.space.states, 16, 0
        waiting = (n for n, node in enumerate(self.space.nodes) if type(node) is not End)
        with Progress("Finding states", unit="states") as progress:
            while True:
                while len(self.rows) < min(size, len(states), self._max_states):
                    moves += len(self._row(next(waiting)).targets)
                    progress.update(len(self.rows))
                listed, rows = len(self.rows), self._rows_so_far()
                self.narrow = len(states) - listed <= 16 and is_narrow(rows, list(self.rows))
                if not self.narrow and len(states) > listed and moves > 8 * MOST_EXACT:
                    return False
                if self._accept(self._absorbed(rows, exactly=listed == len(states))):
                    return True
                if listed in (len(states), self._max_states):
                    return False
                if not self.narrow and listed >= MOST_EXACT:
                    return False
                size *= 4

    def _absorbed(self, rows: list[Row], *, exactly: bool) -> dict[int, Fraction]:
        kept = {end: end for end in self.space.outcomes.values()}
        never_ending = trapped(rows)
        if 0 in never_ending:
            return {0: Fraction(1)}
        for state in never_ending:
            rows[state], kept[state] = ABSORBING, state
        mass, unit = absorb(rows, self._arithmetic, 0, kept), self._unit
        return {
            node: Fraction(int(numerator), int(denominator))
            if exactly
            else Fraction(int(numerator * unit // denominator), unit)
            for node, (numerator, denominator) in mass.items()
            if node in kept
        }

    def spread_widely(self) -> bool:
        """Try the methods for a game whose states do not lie along a line, the cheapest first."""
        return (
            self._follow_mass(min(FIRST_MOVES, self._max_states))
            or self._power_method()
            or self._follow_mass(MOVES_A_STATE * self._max_states)
        )

    def _power_method(self) -> bool:
        """The power method. It doubles the states while that halves the gap or leaves fewer out."""
        if self._goal < FINEST:
            return False
        states, before = self.space.states, dict(self.rows)
        waiting = (n for n, node in enumerate(self.space.nodes) if type(node) is not End)
        size, room = FIRST_ITERATED, LISTED_MOVES * self._max_states
        gap, unlisted = self.gap, len(states)
        while True:
            while len(self.rows) < min(size, len(states), self._max_states) and room > 0:
                room -= _cost(self._row(next(waiting)))
            rows = self._rows_so_far()
            certain = trapped(rows).union(self.space.outcomes.values())
            rows = [ABSORBING if node in certain else row for node, row in enumerate(rows)]
            mass = iterate(rows, float(self._goal) / 2, FLOAT_MOVES * self._max_states)
            if self._accept({node: mass[node] for node in certain}):
                return True
            is_closing = 2 * self.gap < gap or len(states) - len(self.rows) < unlisted
            if len(self.rows) < size or not is_closing:
                self.rows = before  # so that they do not count against the next way
                return False
            size, gap, unlisted = 2 * size, self.gap, len(states) - len(self.rows)

    def _follow_mass(self, most_moves: int) -> bool:
        """Move on the mass of each state that has at least half the mean, rounding down."""
        unit, nodes = self._unit, self.space.nodes
        moving: dict[int, int] = {0: unit}
        resting: dict[int, int] = {}
        never_ending: set[int] = set()
        moves, next_look = 0, 1_000
        with Progress("Narrowing the bounds", unit="moves") as progress:
            while moving:
                heavy = sum(moving.values()) // (2 * len(moving))
                for state in [state for state, share in moving.items() if share >= heavy]:
                    share = moving.pop(state)
                    if state in never_ending:
                        resting[state] = resting.get(state, 0) + share
                        continue
                    row = self._row(state)
                    total = int(row.total)
                    for target, weight in zip(row.targets, row.weights, strict=True):
                        pile = resting if type(nodes[target]) is End else moving
                        pile[target] = pile.get(target, 0) + share * int(weight) // total
                    moves += _cost(row)
                    if self._is_spent(moves, most_moves):
                        break
                progress.update(moves)
                if moves > next_look:
                    never_ending, next_look = trapped(self._rows_so_far()), 4 * moves
                gap = unit - sum(resting.values())
                if gap <= self._goal * unit or self._is_spent(moves, most_moves):
                    break
        return self._accept({node: Fraction(share, unit) for node, share in resting.items()})

    def _is_spent(self, moves: int, most_moves: int) -> bool:
        return moves > most_moves or len(self.rows) >= self._max_states


def _cost(row: Row) -> int:
    return len(row.targets) * (1 + int(row.total).bit_length() // BITS_A_MOVE)

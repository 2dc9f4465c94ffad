"""The state space of a game with choices, in which a node has a row for each option.

The usual turn has at most one choice, made before any draw, and `OpeningReplay` lists it.
Any other is replayed as a tree, and each later choice in it becomes a `Midturn` node.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction

from tossup._document import brief
from tossup._model.arena import Arena, Midturn
from tossup._model.arithmetic import Arithmetic, Weight
from tossup._model.choice_tree import Decision, Lottery, Tree, TreeReplay, changing_options
from tossup._model.draws.requests import Requests
from tossup._model.graph import Row
from tossup._model.limits import Limits
from tossup._model.opening import OpeningReplay
from tossup._model.positions import FINISHED, NOBODY, Position, Positions
from tossup._model.situations import Situation
from tossup._model.state_space import StateSpace
from tossup.chooser import NAMES
from tossup.errors import RuleError, TossupError
from tossup.turn import End, State, Turn

_CURE = (
    "Best play needs them all: if there are infinitely many, end the game at some limit. "
    "Otherwise keep only what matters for the future in the state, give a tolerance=, or raise "
    "max_states."
)


def explore(turn: Turn, sides: int, start: State, max_states: int) -> Arena:
    """The arena of a game with finitely many states."""
    space = ChoiceSpace(turn, sides, start, Limits(max_states, _CURE))
    space.expand_all()
    space.check_knowing()
    return Arena(space.nodes, space.positions, space.states, space.outcomes, space.midturn)


class ChoiceSpace(StateSpace):
    """Nodes are expanded in order, into `positions`."""

    replay: TreeReplay

    def __init__(self, turn: Turn, sides: int, start: State, limits: Limits) -> None:
        requests = Requests(_Fractions())
        super().__init__(TreeReplay(turn, sides, requests), start, limits)
        self._opening = OpeningReplay(turn, sides, requests)
        self._audit.replays.append(self._opening)
        self.positions = Positions()
        self.midturn: dict[int, dict[Situation, int]] = {}
        self._waiting: dict[int, Position] = {}  # for Midturn nodes that are yet to be expanded
        self._options = 0
        self._tree_hashes: dict[int, int] = {}
        # For each choice with `knowing`: whether it ever hides anything, and two of its states.
        self._with_knowing: dict[tuple[Situation, Hashable], tuple[bool, list[State]]] = {}

    def check_knowing(self) -> None:
        """Refuse a `knowing` that could only be meant to hide the state, which is never hidden."""
        for (situation, _), (hides, states) in self._with_knowing.items():
            if not hides and len(states) == 2:
                call = f"{NAMES[situation.side]}.choose"
                raise TossupError(
                    f"{call} is given the same knowing= in the states {brief(states[0])} and "
                    f"{brief(states[1])}, before any draw in the turn. But a chooser always sees "
                    "the whole state. To keep a secret, draw it in the same turn as the choice. "
                    "If the state is no secret, leave out knowing=."
                )

    def _expand(self, nodes: Iterable[int]) -> None:
        batch: list[Position] = []
        values, states, opening = self.nodes, self.states, self._opening.position
        options, most_options = self._options, self.limits.most_options
        most_states = self.limits.most_states
        for node in nodes:
            state = values[node]
            if type(state) is End:
                position = FINISHED
            elif type(state) is Midturn:
                position = self._waiting.pop(node)
            else:
                position = opening(state, self) or self._tree_position(node)
            batch.append(position)
            options += len(position[1])
            if options > most_options or len(states) > most_states:
                break
        self.positions.extend(batch)
        self._options = options
        self.limits.check_options(options)

    def _expanded_states(self) -> Sequence[int]:
        expanded = len(self.positions)
        return [node for node in self.states.values() if node < expanded]

    def _goes_as_before(self, node: int) -> bool:
        state = self.nodes[node]
        if node in self._tree_hashes:
            return _hash(self.replay.tree(state)) == self._tree_hashes[node]
        first, again = self.positions[node], self._opening.position(state, self)
        if again and first.options != again.options:
            fault = changing_options(Situation(first.side), first.options, again.options)
            raise TossupError(f"In state {brief(state)} {fault}")
        return again is not None and first.rows == [row._replace(flips=()) for row in again.rows]

    def _tree_position(self, node: int) -> Position:
        state = self.nodes[node]
        opening, forks, at = tree = self.replay.tree(state)
        self._tree_hashes[node] = _hash(tree)
        for choice, hides in self.replay.with_knowing.items():
            ever_hides, states = self._with_knowing.get(choice, (False, []))
            self._with_knowing[choice] = ever_hides or hides, [*states[:1], state]
        opens_with_choice = list(opening) == [0]
        inner = [node] if opens_with_choice else []
        for fork in forks[len(inner) :]:
            inner.append(len(self.nodes))
            self.nodes.append(Midturn(state, fork.situation))
        self.midturn[node] = {situation: inner[number] for situation, number in at.items()}

        def row(lottery: Lottery) -> Row:
            scale = math.lcm(*(chance.denominator for chance in lottery.values()))
            weights = [p.numerator * (scale // p.denominator) for p in lottery.values()]
            targets = [
                inner[to] if isinstance(to, int) else self.number(to.to, state) for to in lottery
            ]
            scores = [0 if isinstance(to, int) else to.score for to in lottery]
            return Row(targets, weights, sum(weights), scores=scores if any(scores) else ())

        def position(fork: Decision) -> Position:
            return Position(fork.situation.side, fork.options, [*map(row, fork.lotteries)])

        self._waiting.update(zip(inner, map(position, forks), strict=True))
        return (
            self._waiting.pop(node) if opens_with_choice else Position(NOBODY, (), [row(opening)])
        )


def _hash(tree: Tree) -> int:
    lotteries = [tree.opening, *(lottery for fork in tree.forks for lottery in fork.lotteries)]
    moves = [(to, *p.as_integer_ratio()) for lottery in lotteries for to, p in lottery.items()]
    return hash((*moves, *(fork[:2] for fork in tree.forks)))


class _Fractions(Arithmetic):
    """Whole-number odds. Which option is best would depend on a symbol's value."""

    def _irrational_odds(self, chances: Sequence[object]) -> tuple[list[Weight], Weight]:
        odd = next(chance for chance in chances if not isinstance(chance, Fraction))
        raise RuleError(f"a chance is {not_a_fraction(odd)}")


def not_a_fraction(value: object) -> str:
    """The end of the message for a symbol, or an irrational number."""
    return (
        f"{brief(value)}, but game.best compares options, and needs whole numbers or fractions. "
        "Put one in its place; game.following(strategy).solve() can then give a formula."
    )

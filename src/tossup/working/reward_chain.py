"""A Markov reward chain: a game's moves, and what each turn gains, as one question sees them.

The answer from each state solves x = gain + P x. For a chance, a turn's gain is the chance of
ending at once in the way that is asked for; for a mean, it is the mean amount of that turn.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any, cast

import sympy
from sympy import Expr

from tossup import End, Game, Solution, TossupError
from tossup._document import brief, label, labels
from tossup._document.spans import Name
from tossup._model.moves import MoveReader, Moves
from tossup._model.question import Chance, Mean, Question, Variance, Visits
from tossup._solvers.linear.shape import leading_to
from tossup.working.field import Element, Field
from tossup.working.lumping import Edge, coarsest_lumping
from tossup.working.question import Wording, endings_for, require_game, wanted_outcomes, wording

Transitions = dict[int | End, Element]  # the chance of each next group or ending
Scores = Mapping[Hashable, Moves]


@dataclass(frozen=True)
class RewardChain:
    """Numbered groups of states. Group 0 holds the start; a group's first state stands for it."""

    asked: Question[Any]
    groups: list[tuple[Hashable, ...]]
    rows: list[Transitions]
    gains: list[Element]  # what one turn adds to the answer: the constant in each equation
    endings: dict[Hashable, End]
    winning: End | None  # the ending whose chance is asked for, if the game has it
    symbols: tuple[sympy.Symbol, ...]
    field: Field
    solved: Callable[[Hashable], Expr]  # a state's answer, by the solver's own route
    infinite_gain: frozenset[Hashable] = frozenset()  # states whose passage has an infinite mean

    @classmethod
    def of(
        cls, game: Game, asked: Question[Any], max_states: int, solution: Solution | None = None
    ) -> "RewardChain":
        """The chain with a group for each state. Pass the game's `solution` if it is to hand."""
        require_game(game)
        solution = solution or game.solve(max_states=max_states)
        listed = solution.chain
        if game.start not in listed.states:
            game.paths(game.start)  # refuses a matrix that starts in an absorbing state
        states = sorted(listed.states, key=lambda state: state != game.start)

        def gain(state: Hashable) -> Expr:
            if asked in (Mean("score"), Mean("flips")):
                return listed.score(state) if asked == Mean("score") else listed.flips(state)
            return sympy.Integer(int(asked in (Mean("turns"), Visits(state))))

        moves = {state: listed.moves(state) for state in states}
        gains = [gain(state) for state in states]
        return cls.from_moves(asked, moves, gains, listed.outcomes, listed.symbols, solution)

    @classmethod
    def from_moves(
        cls,
        asked: Question[Any],
        moves: Mapping[Hashable, Mapping[Hashable, Expr]],
        amounts: Sequence[Expr],
        outcomes: Sequence[Hashable],
        symbols: Sequence[sympy.Symbol],
        solution: Solution,
    ) -> "RewardChain":
        """A state's gain is its amount, plus its chance of ending at once as the question asks."""
        if isinstance(asked, Visits) and asked.state not in list(moves):
            raise TossupError(
                f"No turn begins in the state {brief(asked.state)}, so it has no visits. "
                f"Choose one of the game's states: {brief(tuple(moves)[:20])}."
            )
        field = Field([*amounts, *(chance for row in moves.values() for chance in row.values())])
        number = {state: index for index, state in enumerate(moves)}
        endings, wanted = endings_for(asked, outcomes), wanted_outcomes(asked, outcomes)
        winning = next((endings[outcome] for outcome in wanted), None)
        rows: list[Transitions] = [{} for _ in moves]
        gains = [field.element[amount] for amount in amounts]
        for index, (row, chances) in enumerate(zip(rows, moves.values(), strict=True)):
            for to, chance in chances.items():
                target = endings.get(to.outcome, to) if isinstance(to, End) else number[to]
                field.accumulate(row, target, field.element[chance])
            if winning in row:
                gains[index] += row[winning]

        def solved(state: Hashable) -> Expr:
            answer = (solution.from_state(state) if number[state] else solution)._answer  # noqa: SLF001 (questions are not public)
            if isinstance(asked, Variance):
                return answer(asked) + answer(Mean(asked.total)) ** 2
            return answer(Chance(wanted.__contains__) if isinstance(asked, Chance) else asked)

        groups: list[tuple[Hashable, ...]] = [(state,) for state in moves]
        return cls(asked, groups, rows, gains, endings, winning, tuple(symbols), field, solved)

    @cached_property
    def states(self) -> list[Hashable]:
        """The state that stands for each group."""
        return [group[0] for group in self.groups]

    @cached_property
    def index_of(self) -> dict[Hashable, int]:
        """The group of every state."""
        return {state: index for index, group in enumerate(self.groups) for state in group}

    @cached_property
    def wording(self) -> Wording:
        return wording(self.asked, self.endings)

    def name(self, place: Hashable) -> Name:
        """What a state, or the outcome of an End, is called. No two of either are called alike."""
        return Name(self._names[place])

    @cached_property
    def _names(self) -> dict[Hashable, str]:
        names = dict(zip(self.index_of, labels(list(self.index_of)), strict=True))
        return names | dict(zip(map(End, self.endings), labels(list(self.endings)), strict=True))

    def edges(self, scores: Scores | None = None) -> Iterator[Edge]:
        """Every move, to a group or an ending. Given `scores`, each is labelled with its score."""
        for index, row in enumerate(self.rows):
            if not scores:
                yield from (Edge(index, to, self.field.written(c)) for to, c in row.items())
                continue
            for (to, _, score), chance in scores[self.states[index]].items():
                target = self.endings[to.outcome] if isinstance(to, End) else self.index_of[to]
                yield Edge(index, target, chance, score)

    def merged(self, scores: Scores | None = None) -> "RewardChain":
        """The smallest chain that answers the same question turn for turn.

        Given `scores`, it also keeps the chance of each score on the way to each group.
        """
        states, indices = self.states, range(len(self.rows))

        def kind(node: int | End) -> Hashable:
            if isinstance(node, End):
                return node
            return self.field.written(self.gains[node]), states[node] in self.infinite_gain

        block = coarsest_lumping(self.edges(scores), kind)
        classes = [
            sorted(members, key=lambda index: (index != 0, _simplicity(states[index])))
            for members in sympy.sift(indices, block.__getitem__).values()
        ]
        number = {index: new for new, members in enumerate(classes) for index in members}
        rows: list[Transitions] = [{} for _ in classes]
        for row, members in zip(rows, classes, strict=True):
            for to, chance in self.rows[members[0]].items():
                self.field.accumulate(row, to if isinstance(to, End) else number[to], chance)
        groups = [tuple(states[index] for index in members) for members in classes]
        gains = [self.gains[members[0]] for members in classes]
        return replace(self, groups=groups, rows=rows, gains=gains)

    def reading_order(self) -> list[int]:
        """The groups by size if the states are numbers, or else outwards from the start."""
        numbers = [cast(float, state) for state in self.states if isinstance(state, Real)]
        indices = list(range(len(self.groups)))
        return sorted(indices, key=numbers.__getitem__) if len(numbers) == len(indices) else indices

    def leading_to(self, targets: Iterable[int]) -> set[int]:
        """The targets, and every group from which one of them can be reached."""
        successors = ([to for to in row if not isinstance(to, End)] for row in self.rows)
        return set(leading_to(successors, targets))

    def trapped(self) -> set[int]:
        """The groups from which the game never ends."""
        exits = (i for i, row in enumerate(self.rows) if any(isinstance(to, End) for to in row))
        return set(range(len(self.rows))) - self.leading_to(exits)

    def worthless(self) -> set[int]:
        """The groups whose answer is 0: the outcome is out of reach, or nothing is to be gained."""
        gaining = (index for index, gain in enumerate(self.gains) if gain)
        return set(range(len(self.rows))) - self.leading_to(gaining)

    def infinite(self) -> dict[int, Expr]:
        """The groups whose answer is infinite, with that answer. Only a score can be -oo."""
        at_once = {self.index_of[state] for state in self.infinite_gain}
        infinite = self.leading_to(at_once | self.trapped() - self.leading_to(self.worthless()))
        # The solver refuses a score that has no expectation.
        may_fall = self.asked == Mean("score") and (infinite or self.trapped())
        falls = may_fall and self.solved(self.states[0]).has(-sympy.oo)
        return dict.fromkeys(infinite, -sympy.oo if falls else sympy.oo)


def read_scores(game: Game, chain: RewardChain) -> Scores:
    """Each state's moves, with their scores."""
    read = MoveReader(game.turn)
    return {state: read(state) for state in chain.states}


def has_scores(scores: Scores) -> bool:
    return any(move.score != 0 for moves in scores.values() for move in moves)


def _simplicity(state: object) -> tuple[object, ...]:
    """A sort key that prefers 1 to 4 and to -1, and a short name to a long one."""
    if isinstance(state, Real):
        return (0, abs(state), state < 0)
    if isinstance(state, tuple):
        return (2, len(state), tuple(map(_simplicity, state)))
    text = state if isinstance(state, str) else label(state)
    return (1, len(text), text)

"""The working for the chance of an event, and for Pr(A | B) = Pr(A and B) / Pr(B)."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sympy import Expr

from tossup import End, Game, Solution
from tossup._document.spans import Maths, Span, Words
from tossup._model.events import Event, matching
from tossup._model.question import Chance, LongRunShares, Question
from tossup._model.replay import Leaf
from tossup._solvers.interface import Solver
from tossup.working.counting.accounts import Account, account, along, drawn, small_tree
from tossup.working.counting.moves import move_table
from tossup.working.counting.routes import by_routes
from tossup.working.counting.tree import TurnTree
from tossup.working.derivation import Derivation, DerivationStep, Steps, concluded, condensed
from tossup.working.difference import between_walls
from tossup.working.first_step import System
from tossup.working.long_run import Balance, long_run
from tossup.working.naming import Names
from tossup.working.prose import described, event_names, pr, say
from tossup.working.question import NamedChance
from tossup.working.reward_chain import RewardChain
from tossup.working.shown import Shown, checked, named, number, total
from tossup.working.solving import MOST_CONFIRMED, by_first_steps
from tossup.working.typical import coordinates
from tossup.working.walks import by_passages, censored

DEFINITION = "By the definition of conditional probability,"


def divided(both: Shown, given: Shown, result: Shown, rule: Words | str = DEFINITION) -> Steps:
    """The last step of a conditional chance or mean."""
    return [DerivationStep(rule, checked(result, both / given, number(both.value) / given.value))]


@dataclass
class Worker:
    """A game and the options of `derive`, with the methods that derive a chance."""

    game: Game
    merged: bool
    names: Names
    all_states: bool
    max_states: int
    repeats_beyond: int | None

    @cached_property
    def solution(self) -> Solution:
        return self.game.solve(self.max_states, repeats_beyond=self.repeats_beyond)

    @property
    def solver(self) -> Solver:
        return self.solution._solver  # noqa: SLF001 (questions and solvers are not public)

    @cached_property
    def _moves(self) -> dict[Hashable, dict[Hashable, Expr]]:
        """Each state's moves, or none if the user has asked for equations."""
        if self.all_states or self.names is not None or self.repeats_beyond is not None:
            return {}
        return {state: self.solution.chain.moves(state) for state in self.solution.chain.states}

    @cached_property
    def tree(self) -> TurnTree | None:
        """The paths of the game, if it is always over in one turn."""
        first = self._moves.get(self.game.start)
        if first and all(isinstance(to, End) for to in first):
            return TurnTree(self.game.turn, self.game.start)
        return None

    def _event_names(self) -> tuple[Maths, Maths, Maths, Maths]:
        sources = self.tree.sources.values() if self.tree and self.tree.root else ()
        options = (name for s in sources for name in s.names)
        return event_names([*self.solution.chances, *self._moves, *options])

    def system(self, chain: RewardChain) -> System:
        return System(chain.merged() if self.merged else chain, self.names)

    def by_equations(self, asked: Question[Any]) -> Derivation:
        """Set up an equation for each state, and solve them."""
        if self.repeats_beyond is not None:
            chain, passages = censored(self.game, asked, self.repeats_beyond, with_roots=True)
            return by_passages(self.system(chain), passages, self.all_states)
        if isinstance(asked, LongRunShares):
            return long_run(Balance(self.game, self.names, self.max_states))
        chain = RewardChain.of(self.game, asked, self.max_states, self.solution)
        system = self.system(chain)
        if len(system.order) < len(chain.rows) <= MOST_CONFIRMED and coordinates(system):
            # To merge mirror images would hide a difference equation.
            whole = System(chain, self.names)
            system = whole if not self.all_states and between_walls(whole) else system
        return by_first_steps(system, self.game, self.all_states)

    def account(self, inside: Collection[Hashable]) -> Account | None:
        """The chance of these outcomes as a sum over paths or routes, if that is short."""
        ends = frozenset(map(End, inside))
        if self.tree:
            return account(self.tree, lambda leaf: leaf.to in ends)
        if not ends or self.game.start not in self._moves:
            return None
        return by_routes(self._moves, self.game.start, ends.__contains__)

    def chance(self, event: Event) -> Derivation:
        """Pr(A)."""
        inside = matching(event, self.solution.chances) if self._moves else []
        if not inside or not (found := self.account(inside)):
            return self.by_equations(Chance(event))
        a = self._event_names()[0]
        opening = say("Let {} be {}. ", a, described(event, inside))
        return concluded(*self._by_account(found, inside, a, opening))

    def _by_account(
        self, found: Account, inside: Collection[Hashable], name: Span, opening: Words
    ) -> tuple[Steps, Shown]:
        result = named(pr(name), self.solution.chance(frozenset(inside).__contains__))
        moves = [] if self.tree else move_table(self.game.turn, self._moves)
        return [found.step(opening, result, moves)], result

    def steps(
        self, inside: Collection[Hashable], name: Span, opening: Words, letters: str = "PQRWX"
    ) -> tuple[Steps, Shown]:
        """Find the chance of these outcomes, for a longer working."""
        if found := self.account(inside):
            return self._by_account(found, inside, name, opening)
        asked = NamedChance(frozenset(inside).__contains__, name, letters)
        part = replace(self, all_states=False).by_equations(asked)
        result = named(pr(name), part.answer)
        line = checked(result, named(part.unknowns[self.game.start], part.answer))
        last = DerivationStep("That is the probability from the start.", line)
        return [*condensed(part, opening), last], result

    def conditional(self, event: Event, condition: Event) -> Derivation:
        """Pr(A | B). Where B splits into its parts with A and without, that is Bayes' rule."""
        in_a, in_b = (matching(each, self.solution.chances) for each in (event, condition))
        answer = self.solution.given(condition).chance(frozenset(in_a).__contains__)
        in_both = frozenset(in_a) & frozenset(in_b)
        a, b, a_and_b, a_given_b = self._event_names()
        only_b = Maths(f"{b.plain} but not {a.plain}", rf"{a.latex}^c \cap {b.latex}")
        result = named(pr(a_given_b), answer)
        opening = say("Let {} be {}, and ", a, described(event, in_a))
        opening += say("{} {}. ", b, described(condition, in_b, role="given"))

        def verdict(leaf: Leaf) -> Span | None:
            outcome = leaf.to.outcome
            return a_and_b if outcome in in_both else only_b if outcome in in_b else None

        if not (self.tree and (cases := small_tree(self.tree, verdict))):
            steps, given = self.steps(in_b, b, opening + say("First take {}. ", b))
            more, both = self.steps(in_both, a_and_b, say("Now take {}. ", a_and_b), "QRWX")
            return concluded(steps + more + divided(both, given, result), result)
        with_a, without = along(cases, a_and_b), along(cases, only_b)
        both, rest = named(pr(a_and_b), with_a.value), named(pr(only_b), without.value)
        given = named(pr(b), both.value + rest.value)
        tree = drawn(cases, {a_and_b: (a_and_b,), only_b: (only_b,), None: ("not ", b)})
        words = (*opening, "Draw the tree, and multiply the probabilities along each path.")
        split = checked(given, total([both, rest]), total([both.value, rest.value]))
        steps = [
            DerivationStep(words, tree, checked(both, with_a), checked(rest, without)),
            DerivationStep("Add these, by the law of total probability.", split),
        ]
        return concluded(steps + divided(both, given, result, "Bayes' rule gives"), result)

"""The solver of a game whose states are discrete, but whose turns make continuous draws.

It lists each state's paths once. With the draws integrated out, that is a finite Markov chain, one
for each case of the symbols. An outcome that is a draw has the density of the paths that end with
it, each weighted by the expected visits to its state.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property, partial
from itertools import count
from typing import TYPE_CHECKING, Any

import sympy as sp
from sympy import Expr, Symbol

from tossup._model import events, question
from tossup._model.continuous.stand_in import stand_ins
from tossup._model.events import Event
from tossup._model.free_variables import unchanging
from tossup._model.graph import Graph
from tossup._model.limits import Limits
from tossup._model.moves import Move
from tossup._model.question import NOT_GIVEN, Question
from tossup._model.rules import in_order
from tossup._model.state_space import explore
from tossup._model.symbols import distinct
from tossup._solvers.integrals import outcomes
from tossup._solvers.integrals.backend import MOST_PATHS, Formulas, PathLister, turn_paths
from tossup._solvers.integrals.carried import LoopSolver
from tossup._solvers.integrals.cases import Case, Walls, every_case, joined
from tossup._solvers.integrals.closed import NoFormula
from tossup._solvers.integrals.integrate import facts
from tossup._solvers.integrals.loops import Loop
from tossup._solvers.integrals.paths import CarriedDraw, TurnPath, holds_draw
from tossup._solvers.integrals.simplify import NOT_FINITE, tidy
from tossup._solvers.integrals.turns import Scoring, mean_score, moves_of, take
from tossup._solvers.linear.solver import FiniteSolver
from tossup.density import Density
from tossup.luck import Luck
from tossup.turn import End, Outcome, State, Turn

if TYPE_CHECKING:
    from tossup._solvers.interface import Solver

MOST_TURNS_CARRIED, MOST_CARRIED = 12, 40_000  # on one path, and on all

Listing = Mapping[State, list[TurnPath]]


class Ending(Enum):
    """What the chain has in place of an outcome."""

    DRAW = "a continuous outcome"
    OTHER = "an outcome outside the condition"

    def __repr__(self) -> str:
        return f"<{self.value}>"

    __str__ = __repr__


@dataclass(frozen=True)
class Carrying:
    """Stands for a state that holds a draw: the game will reach `to` after `turns_left` turns."""

    turns_left: int
    to: State | End


def solver_for(turn: Turn, start: State, max_states: int) -> Solver:
    """The solver of a game that has been seen to make a continuous draw."""
    list_from = partial(_listing, turn, max_states=max_states)
    with suppress(CarriedDraw):
        return IntegralSolver(list_from(start, most_turns=0), start, unchanging(list_from, turn))
    # The state holds a draw. Follow it through a few turns, unless it is one number in a loop.
    loop: Loop | NoFormula
    try:
        loop = Loop(unchanging(lambda case: turn_paths(turn, *case), turn), start)
    except NoFormula as reason:
        loop = reason
    if isinstance(loop, NoFormula) or loop.depth() <= MOST_TURNS_CARRIED:
        with suppress(CarriedDraw, NoFormula):
            return IntegralSolver(list_from(start), start, unchanging(list_from, turn))
    if isinstance(loop, NoFormula):
        raise loop
    return LoopSolver(loop)


def _listing(
    turn: Turn, start: State, max_states: int, most_turns: int = MOST_TURNS_CARRIED
) -> Listing:
    def take_turns(backend: Formulas, state: State, luck: Luck) -> State | End:
        """A state that holds a draw cannot be listed, so the path goes straight on from it."""
        while type(state := turn(state, luck)) is not End and stand_ins(state):
            if not holds_draw(to := backend.path_to(state).to):
                return to
            backend.turns += 1
            if backend.turns > most_turns or next(carried) > MOST_CARRIED:
                raise CarriedDraw
        return state

    lister, carried = PathLister(take_turns, turn), count()
    cure = "Use game.bounds(1e-3) or game.simulate(100_000)."
    listing, met, limits, size = {}, {start: 0}, Limits(max_states, cure), 0
    for state in (waiting := [start]):
        listing[state] = lister(state)
        for path in (path for path in listing[state] if type(path.to) is not End):
            if met.setdefault(path.to, len(waiting)) == len(waiting):
                waiting.append(path.to)
        limits.check(met)
        if (size := size + len(listing[state])) > MOST_PATHS:
            raise NoFormula(f"its turns have more than {MOST_PATHS:,} paths in all")
    lister.audit()
    return listing


class IntegralSolver:
    """A conditioned solver's listing has `Ending.OTHER` for the outcomes that are left out."""

    def __init__(
        self,
        listing: Listing,
        start: State,
        list_from: Callable[[State], Listing],
        *,
        is_conditioned: bool = False,
    ) -> None:
        self._listing, self._start, self._list_from = listing, start, list_from
        self._paths = [path for paths in listing.values() for path in paths]
        endings = [path for path in self._paths if type(path.to) is End]
        ends = dict.fromkeys(path.to for path in endings)
        self.is_carrying = any(path.turns > 1 for path in self._paths)
        self._is_one_turn = all(type(path.to) is End for path in listing[start])
        self._is_conditioned = is_conditioned
        self.outcomes = [end.outcome for end in ends if not holds_draw(end)]
        self._is_continuous = len(self.outcomes) < len(ends)
        self.outcomes = [outcome for outcome in self.outcomes if outcome is not Ending.OTHER]

    @cached_property
    def symbols(self) -> set[Symbol]:
        return set(distinct({symbol for path in self._paths for symbol in path.symbols}))

    def answer(self, asked: Question[Any]) -> Any:
        match asked:
            case question.ChanceByState() | question.Visits() if self.is_carrying:
                raise CarriedDraw
            case question.Chances() if self._is_continuous:
                return self._density
            case question.Payoff() if self._is_continuous:
                return outcomes.mean(self._ending_paths(), events.payoff)
            case question.Chance(event) | question.ChanceByState(event):
                solver, test = self._deciding(event)
                return solver._of_chain(type(asked)(test))  # noqa: SLF001 (of this class)
            case question.TurnsGeneratingFunction(z, event) if event is not NOT_GIVEN:
                solver, test = self._deciding(event)
                return solver._of_chain(type(asked)(z, test))  # noqa: SLF001
            case question.Mean("score") | question.Variance("score"):
                is_variance = isinstance(asked, question.Variance)
                found = every_case(partial(self._score, is_variance=is_variance), self._facts)
                return self._joined(found, asked)
        return self._of_chain(asked)

    def graph(self) -> Graph:
        if self.is_carrying:
            raise CarriedDraw
        return self._chain(None, mean_score).graph()

    def given(self, event: Event) -> IntegralSolver:
        if self.answer(question.Chance(event)) == 0:
            raise outcomes.impossible()
        listing = self._split(event, lambda outcome, holds: outcome if holds else Ending.OTHER)
        return self._with(listing, is_conditioned=True)

    def from_state(self, state: State) -> IntegralSolver:
        listing = self._listing if state in self._listing else self._list_from(state)
        return IntegralSolver(listing, state, self._list_from)

    def at(self, values: Mapping[Symbol, Expr]) -> IntegralSolver:
        def put(listing: Listing) -> Listing:
            return {state: outcomes.at(paths, values) for state, paths in listing.items()}

        return IntegralSolver(
            put(self._listing),
            self._start,
            lambda s: put(self._list_from(s)),
            is_conditioned=self._is_conditioned,
        )

    def _split(self, event: Event, label: Callable[[Outcome, bool], Outcome]) -> Listing:
        """The listing with each ending split by the event, and given the outcome of its label."""
        listing = {}
        for state, paths in self._listing.items():
            ends, others = sp.sift(paths, _has_outcome, binary=True)
            tested = outcomes.tested(ends, event, self.outcomes)
            listing[state] = others + [
                p._replace(to=End(label(p.to.outcome, x))) for p, x in tested
            ]
        return listing

    def _deciding(self, event: Event) -> tuple[IntegralSolver, Callable[[Outcome], bool]]:
        """A game with discrete outcomes, and a test of those that has the event's chance."""
        if not self._is_continuous:
            return self, set(events.matching(event, self.outcomes)).__contains__
        listing = self._split(event, lambda _, holds: holds)
        return self._with(listing, is_conditioned=self._is_conditioned), lambda x: x is True

    def _with(self, listing: Listing, *, is_conditioned: bool) -> IntegralSolver:
        return IntegralSolver(listing, self._start, self._list_from, is_conditioned=is_conditioned)

    @cached_property
    def _facts(self) -> list[Expr]:
        return facts(self._paths)

    def _chain(self, case: Case | None, scoring: Scoring | None = None) -> FiniteSolver:
        @cache
        def moves(state: State) -> Any:
            if type(state) is Carrying:
                return (Move(_after(state.turns_left, state.to), 0, sp.S.Zero),), (1,)
            paths, drawn = self._listing[state], End(Ending.DRAW)
            if self._is_continuous:
                paths = [p._replace(to=drawn) if p.is_continuous else p for p in paths]
            if self.is_carrying:
                paths = [path._replace(to=_after(path.turns, path.to)) for path in paths]
            return moves_of(paths, scoring, case)

        explore_from = partial(
            explore, lambda s, luck: take(moves(s), luck), max_states=sys.maxsize
        )
        chain = FiniteSolver.of(explore_from(self._start), explore_from)
        if self._is_conditioned:
            return chain.given(lambda outcome: outcome is not Ending.OTHER)
        return chain

    @cached_property
    def _chains(self) -> list[tuple[Walls, FiniteSolver | None]]:
        def chain(case: Case) -> FiniteSolver | None:
            try:
                return self._chain(case)
            except events.Impossible:  # in this case of the symbols, the condition cannot happen
                return None

        return every_case(chain, self._facts)

    def _of_chain(self, asked: Question[Any]) -> Any:
        found = [(walls, chain.answer(asked) if chain else sp.nan) for walls, chain in self._chains]
        return self._joined(found, asked)

    def _joined(self, found: list[tuple[Walls, Any]], asked: Question[Any]) -> Any:
        """One answer for all the cases. It may be a formula, a list of them or a dict."""

        def part(answer: Any, key: Any) -> Expr:
            if isinstance(answer, Expr):
                return _neat(answer)
            return _neat(answer.get(key, sp.S.Zero) if isinstance(answer, Mapping) else answer[key])

        def formula(key: Any) -> Expr:
            cases = [(walls, part(answer, key)) for walls, answer in found]
            return joined(cases, lambda at: part(self.at(at).answer(asked), key), self._facts)

        several = [answer for _, answer in found if not isinstance(answer, Expr)]
        if several and isinstance(several[0], Mapping):
            return {key: formula(key) for key in in_order({k: 0 for a in several for k in a})}
        return [*map(formula, range(len(several[0])))] if several else formula(None)

    def _score(self, case: Case, *, is_variance: bool) -> Expr:
        """The score's mean, or its variance Var(E[S | moves]) + E[Var(S | moves)]."""
        infinite = []

        def finite(value: Expr) -> Expr:
            infinite.extend([value] * (value in NOT_FINITE))
            return sp.S.Zero if value in NOT_FINITE else value

        def spread(moment: Callable[[int], Expr]) -> Expr:
            return tidy(finite(moment(2)) - finite(moment(1)) ** 2)

        try:
            means = self._chain(case, lambda moment: finite(moment(1)))
        except events.Impossible:
            return sp.nan
        value = means.answer((question.Variance if is_variance else question.Mean)("score"))
        if is_variance:
            value += self._chain(case, spread).answer(question.Mean("score"))
        if infinite and self._is_conditioned:
            raise NoFormula("the score of one turn has no finite mean or variance")
        drift = [value] * (value in NOT_FINITE and not is_variance)  # of a game that never ends
        total = outcomes.existing(sp.Add(*infinite, *drift), "score")
        return value if not infinite else abs(total) if is_variance else total

    def _ending_paths(self) -> list[TurnPath]:
        """The paths that end the game, each with the chance that the game goes that way."""
        whole = IntegralSolver(self._listing, self._start, self._list_from)
        share = sp.S.One
        if self._is_conditioned:
            share = whole._of_chain(question.Chance(lambda outcome: outcome is not Ending.OTHER))
        found = []
        for state in [self._start] if self._is_one_turn else self._listing:
            if ends := [*filter(_has_outcome, self._listing[state])]:
                visits = sp.S.One if self._is_one_turn else whole._visits(state)
                found += [path._replace(weight=path.weight * visits / share) for path in ends]
        return [path for path in found if path.weight != 0]

    def _visits(self, state: State) -> Expr:
        """The expected visits, or 0 if they are infinite, since no game then ends from there."""

        def visits(chain: FiniteSolver | None) -> Expr:
            if not chain or state not in chain.graph().states:
                return sp.S.Zero
            return chain.answer(question.Visits(state)).xreplace({sp.oo: sp.S.Zero})

        return joined([(walls, visits(chain)) for walls, chain in self._chains], None, self._facts)

    @cached_property
    def _density(self) -> Any:
        never = sp.S.Zero if self._is_one_turn else self.answer(question.Never())
        return Density.of(self._ending_paths(), never)


def _after(turns: int, to: State | End) -> State | End:
    return to if turns == 1 else Carrying(turns - 1, to)


def _has_outcome(path: TurnPath) -> bool:
    return type(path.to) is End and path.to.outcome is not Ending.OTHER


def _neat(formula: Expr) -> Expr:
    """The chain's arithmetic puts everything over one line, which hides 1 - exp(-t)."""
    if not formula.atoms(sp.Function, sp.NumberSymbol):
        return formula
    return min(tidy(formula), formula, key=sp.count_ops)

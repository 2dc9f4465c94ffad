"""The solver of a loop that carries one continuous number.

Each question is an integral equation, f = gain + (the mean of f one turn later).
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, NoReturn

import sympy as sp
from sympy import Expr, Symbol

from tossup._model import events, question
from tossup._model.events import Event
from tossup._model.question import NOT_GIVEN, Question
from tossup._solvers.integrals import outcomes
from tossup._solvers.integrals.closed import NoFormula
from tossup._solvers.integrals.loops import FirstStep, Loop, PathsByForm
from tossup._solvers.integrals.paths import CarriedDraw, TurnPath, holds_draw
from tossup._solvers.integrals.renewal import Gains
from tossup._solvers.integrals.simplify import tidy
from tossup._solvers.interface import Solver
from tossup.density import Density
from tossup.turn import End, Outcome, State

MOST_LENGTHS = 40


class LoopSolver:
    """The games that end in all the `conditions`, of a loop that carries one number."""

    def __init__(self, loop: Loop, conditions: Sequence[Event] = ()) -> None:
        self._loop, self._conditions = loop, conditions
        self._ends = {f: [p for p in ps if type(p.to) is End] for f, ps in loop.paths.items()}
        found = [path.to.outcome for paths in self._ends.values() for path in paths]
        self._is_continuous = any(map(holds_draw, found))
        self.outcomes: Collection[Outcome] = dict.fromkeys(x for x in found if not holds_draw(x))
        self.symbols = {s for paths in loop.paths.values() for path in paths for s in path.symbols}

    def answer(self, asked: Question[Any]) -> Any:
        loop = self._loop
        match asked:
            case question.Never():
                return tidy(1 - self._total(loop.gains(_one, self._endings())) / self._mass)
            case question.Chances() if self._is_continuous:
                games = loop.as_whole_games(self._endings())
                shares = [path._replace(weight=path.weight / self._mass) for path in games]
                return Density.of(shares, self.answer(question.Never()))
            case question.Chances():
                chances = {x: self.answer(question.Chance(x)) for x in self.outcomes}
                return {x: chance for x, chance in chances.items() if chance != 0}
            case question.Variance("turns"):  # T = 1 + T', so T**2 = (2 T - 1) + T'**2
                going = self._going()
                turns = loop.solve(going).items()
                gains = [*((p, 2 * f) for p, f in turns), *((p, -f) for p, f in going)]
                mean = self._total(going) / self._mass
                return tidy(self._total(gains) / self._mass - mean**2)
            case question.Payoff():
                mean = tidy(self._total(self._gains(asked)) / self._mass)
                return events.rounded_like(self.outcomes, mean)
            case question.Lengths(least, most):
                return self._lengths(most)[least:]
            case question.TurnsGeneratingFunction(z, event):
                ends = self._endings() if event is NOT_GIVEN else self._endings(event)
                return tidy(z * loop.solve(loop.gains(_one, ends), z)[loop.start] / self._mass)
        return tidy(self._total(self._gains(asked)) / self._mass)

    def first_steps(self, asked: Question[Any]) -> list[FirstStep]:
        """The equations behind a chance, a payoff or a mean, for the working."""
        return self._loop.first_steps(self._gains(asked))

    def _gains(self, asked: Question[Any]) -> Gains:
        """What one turn adds to the answer, from each state."""
        match asked:
            case question.Chance(event):
                return self._loop.gains(_one, self._endings(event))
            case question.Payoff():
                return self._loop.checked_gains(
                    lambda p: events.payoff(p.to.outcome), self._endings()
                )
            case question.Mean("turns"):
                return self._going()
            case question.Mean("score") if not self._conditions:
                return self._loop.checked_gains(lambda path: path.score)
            case question.Mean("flips") if not self._conditions:
                return self._loop.gains(lambda path: sp.S(path.flips))
        raise NoFormula(
            "of a loop that carries a continuous number, solve gives only the chance of an event, "
            "the payoff, the law of the turns and, with no condition, the mean score"
        )

    def _total(self, gains: Gains) -> Expr:
        return self._loop.solve(gains)[self._loop.start]

    def _going(self) -> Gains:
        """The chance, from each state, that the game will meet the conditions."""
        if not self._conditions:
            return self._loop.gains(_one)
        return list(self._loop.solve(self._loop.gains(_one, self._endings())).items())

    @cached_property
    def _mass(self) -> Expr:
        return self._total(self._loop.gains(_one, self._endings())) if self._conditions else _one()

    def _lengths(self, most: int) -> list[Expr]:
        if most > MOST_LENGTHS:
            raise NoFormula(f"a loop with a continuous number is followed for {MOST_LENGTHS} turns")
        renewal = self._loop.renewal(gains := self._loop.gains(_one, self._endings()))
        lasts, found = renewal.on_pieces(gains), [sp.S.Zero]
        for n in range(most):
            lasts = renewal.step(lasts) if n else lasts
            found.append(tidy(lasts[self._loop.start] / self._mass))
        return found

    def _endings(self, *more: Event) -> PathsByForm:
        """The paths that end the game in these events, and in the conditions."""
        ends = self._ends
        for event in (*self._conditions, *more):
            ends = {form: self._where(form, paths, event) for form, paths in ends.items()}
        return ends

    def _where(self, form: Hashable, paths: list[TurnPath], event: Event) -> list[TurnPath]:
        x = self._loop.carried(form)
        whole = [path._replace(variables=(x, *path.variables)) for path in paths]
        tested = outcomes.tested(whole, event, self.outcomes)
        return [path._replace(variables=path.variables[1:]) for path, holds in tested if holds]

    def graph(self) -> NoReturn:
        raise CarriedDraw

    def given(self, event: Event) -> Solver:
        if self.answer(question.Chance(event)) == 0:
            raise outcomes.impossible()
        return LoopSolver(self._loop, (*self._conditions, event))

    def from_state(self, state: State) -> Solver:
        return LoopSolver(Loop(self._loop.paths_of, state, self._loop.values))

    def at(self, values: Mapping[Symbol, Expr]) -> Solver:
        loop = self._loop
        return LoopSolver(Loop(loop.paths_of, loop.start.form, {**loop.values, **values}))


def _one(path: TurnPath | None = None) -> Expr:
    return sp.S.One

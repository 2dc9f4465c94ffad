"""The moves from one state at a time, with SymPy chances, for endless walks and the working."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from tossup._model.arithmetic import Arithmetic, NewGenerators, Weight
from tossup._model.draws.requests import Requests
from tossup._model.limits import Limits
from tossup._model.replay import Replay
from tossup._model.state_space import StateSpace, in_fitting_arithmetic
from tossup._model.values import to_sympy
from tossup.turn import End, State, Turn

if TYPE_CHECKING:
    from sympy import Expr


class Move(NamedTuple):
    """Where a turn leads, and what it flips and scores on the way."""

    to: State | End
    flips: int
    score: Expr


Moves = Mapping[Move, "Expr"]  # with the chance of each


class MoveReader:
    """Called with a state, it gives the moves from there."""

    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self._space: StateSpace | None = None

    def __call__(self, state: State) -> Moves:
        if self._space:
            with suppress(NewGenerators):
                return self._read(self._space, state)
        return in_fitting_arithmetic(partial(self._begin, state))

    def _begin(self, state: State, arithmetic: Arithmetic) -> Moves:
        self._space = StateSpace(Replay(self._turn, Requests(arithmetic)), state, Limits())
        self._value, self._audit_at = self._space.graph().value, 1
        return self._read(self._space, state)

    def _read(self, space: StateSpace, state: State) -> Moves:
        row = space.row(space.number(state, state))
        if len(space.rows) >= self._audit_at:  # any call may be the last, so audit as rows mount up
            space.audit()
            self._audit_at *= 8
        weights: dict[Move, Weight] = {}
        for at, (target, weight) in enumerate(zip(row.targets, row.weights, strict=True)):
            flips, score = (each[at] if each else 0 for each in (row.flips, row.scores))
            move = Move(space.nodes[target], int(flips), to_sympy(score))
            weights[move] = weights.get(move, 0) + weight
        return {move: self._value(weight, row.total) for move, weight in weights.items()}

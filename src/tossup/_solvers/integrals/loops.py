"""A game whose state carries one continuous number, as the moves of an integral equation.

A *form* is a state with X in place of its number. The turn is replayed once for each form, over
the range that X can reach there. On a path that carries on with y = slope * draw + rest, that draw
is changed for y and the others are integrated out, which leaves a kernel in X and Y. A state with
no number in it is a form too: its X is made up, and is uniform from 0 to 1.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import sympy as sp
from sympy import Expr, Symbol

from tossup._model.continuous.laws import Law
from tossup._model.continuous.stand_in import parts_of_type, with_parts
from tossup._solvers.integrals import outcomes
from tossup._solvers.integrals.closed import NoFormula, definite
from tossup._solvers.integrals.curved import by_cells
from tossup._solvers.integrals.integrate import has_moments
from tossup._solvers.integrals.paths import (
    TurnPath,
    Variable,
    holds_draw,
    symbol_of_draw,
)
from tossup._solvers.integrals.renewal import (
    Gains,
    Piece,
    Renewal,
    Transition,
    Values,
    X,
    Y,
    in_order,
    points_in,
)
from tossup._solvers.integrals.simplify import NOT_FINITE, tidy
from tossup.turn import End, State

MOST_REPLAYS = 30  # one for each form, and one more each time that its range grows
Lister = Callable[[tuple[State, list[Variable]]], list[TurnPath]]  # a turn's paths from a form
PathsByForm = dict[Hashable, list[TurnPath]]  # by form
PathReward = Callable[[TurnPath], Expr]


class FirstStep(NamedTuple):
    """The equation of one piece, for the working. `ode` is None if none has one unknown alone."""

    state: State  # with X for its number, if it has one
    low: Expr
    high: Expr
    equation: sp.Eq
    ode: sp.Eq | None
    condition: sp.Eq | None  # what the equation says at an end of the piece
    solution: sp.Eq


class Loop:
    """The forms that can be reached from the start, with their paths and moves."""

    def __init__(self, paths_of: Lister, start: State, values: Mapping[Symbol, Expr] = {}) -> None:
        self.paths_of, self.values = paths_of, values
        self.start = Piece(start, sp.S.Zero, sp.S.One)
        self.ranges: dict[Hashable, Piece] = {start: self.start}
        self.paths: PathsByForm = {}
        self._moves: dict[Hashable, list[Transition]] = {}
        self._solved: dict[Hashable, Values] = {}
        waiting = {start: None}
        for _ in range(MOST_REPLAYS):
            del waiting[form := next(iter(waiting))]
            paths = paths_of((form, [self.carried(form)]))
            self.paths[form] = outcomes.at(paths, values) if values else paths
            onward = [path for path in self.paths[form] if type(path.to) is not End]
            self._moves[form] = [move for path in onward for move in self._moves_on(form, path)]
            waiting.update({move.to: None for move in self._moves[form] if self._widen(move)})
            if not waiting:
                return
        raise NoFormula(
            "a state that holds a continuous draw takes too many forms, or its number has no "
            "bound (to count turns or points, leave them out of the state and use .turns or .score)"
        )

    def carried(self, form: Hashable) -> Variable:
        """X, as if it were drawn from its range."""
        return Variable(X, Law("density", (sp.S.One, Y, *self.ranges[form][1:])))

    def _widen(self, move: Transition) -> bool:
        """Make room for where the move leads, and say whether there was too little."""
        ends = [sp.expand(end.subs(X, x)) for end in move.ends for x in move.start[1:]]
        ends += (old := self.ranges.get(move.to, ()))[1:]
        self.ranges[move.to] = Piece(move.to, min(ends, key=in_order), max(ends, key=in_order))
        return self.ranges[move.to] != old

    def _moves_on(self, form: Hashable, path: TurnPath) -> Iterator[Transition]:
        numbers = {part for part in parts_of_type(path.to, Expr) if holds_draw(part)}
        if len(numbers) > 1:
            raise NoFormula("its state holds several draws, for too many turns or paths")
        to = with_parts(path.to, lambda part: X if holds_draw(part) else part)
        y = numbers.pop() if numbers else None
        if y is None or not y.has(*(x for x, _ in path.variables)):
            ends = (sp.S.Zero, sp.S.One) if y is None else (y,)
            if y is not None and sp.expand(y - X).has(X):
                raise NoFormula("a turn changes the number in the state other than by adding")
            for start, chance in self._mean(form, path, sp.S.One):
                yield Transition(start, to, chance, ends)
            return
        draws = [x for x, _ in path.variables]
        linear = [x for x in draws if y.has(x) and not y.diff(x).has(x)]
        if not linear:
            raise NoFormula("the number in the state is not linear in any draw")
        slope = y.diff(changed := linear[-1])
        f, walls = self._integrand(form, path)
        change = {changed: sp.expand((Y - y.subs(changed, 0)) / slope)}
        f, inside = f.xreplace(change) / sp.Abs(slope), [g.xreplace(change) > 0 for g in walls]
        others = [x for x in draws if x != changed]
        for kernel, ((_, *span), (_, low, high)) in by_cells(f, others, inside, X, Y):
            if any(sp.expand(end).diff(X) not in (0, 1) for end in span):
                raise NoFormula("the next number's limits are not fixed, nor x plus a constant")
            yield Transition(Piece(form, low, high), to, kernel, tuple(span))

    def _integrand(self, form: Hashable, path: TurnPath) -> tuple[Expr, list[Expr]]:
        if any(law.kind == "poisson" for _, law in path.variables):
            raise NoFormula("a loop that carries a continuous number has a Poisson count too")
        f = path.weight * sp.Mul(*(law.density(x) for x, law in path.variables))
        return f, path._replace(variables=(self.carried(form), *path.variables)).walls

    def _mean(self, form: Hashable, path: TurnPath, reward: Expr) -> Gains:
        """E[reward; path], as a function of X."""
        f, walls = self._integrand(form, path)
        found = by_cells(f * reward, [x for x, _ in path.variables], [g > 0 for g in walls], X)
        if any(value in NOT_FINITE for value, _ in found):
            raise NoFormula("one turn of its loop has no finite mean")
        return [(Piece(form, low, high), value) for value, ((_, low, high),) in found]

    @cached_property
    def moves(self) -> list[Transition]:
        return [move for moves in self._moves.values() for move in moves]

    def gains(self, reward: PathReward, paths: PathsByForm | None = None) -> Gains:
        """The mean reward of one turn, from each state."""
        found: list[tuple[Piece, Expr]] = []
        for form, own in (paths or self.paths).items():
            if len(rewards := {*map(reward, own)}) == 1 and not holds_draw(*rewards) and not paths:
                found.append((self.ranges[form], rewards.pop()))
                continue
            found += [g for p in own if reward(p) != 0 for g in self._mean(form, p, reward(p))]
        return found

    def checked_gains(self, reward: PathReward, paths: PathsByForm | None = None) -> Gains:
        """The same, once |reward| is known to have a finite total, so that no ∞ - ∞ is hidden."""

        def size(path: TurnPath) -> Expr:
            if has_moments(reward(path), path.variables):
                return sp.S.Zero
            factors = filter(holds_draw, sp.Mul.make_args(reward(path)))
            return sp.Mul(*(g if isinstance(g, sp.exp) else abs(g) for g in factors))

        if any(size(path) != 0 for own in (paths or self.paths).values() for path in own):
            self.solve(self.gains(size, paths))
        return self.gains(reward, paths)

    def renewal(self, gains: Gains) -> Renewal:
        return Renewal(list(self.ranges.values()), self.moves, gains)

    def solve(self, gains: Gains, discount: Expr = sp.S.One) -> Values:
        """The mean total of the gains, from each state."""
        if (key := (tuple(gains), discount)) not in self._solved:
            renewal = self.renewal(gains)
            self._solved[key] = renewal.solve(renewal.on_pieces(gains), discount)
        return self._solved[key]

    @cached_property
    def visits(self) -> Values:
        """The density of the turns that begin at each x. Its equation has the moves reversed."""
        back, swap = [], {X: Y, Y: X}
        for (form, low, high), to, kernel, ends in self.moves:
            if len(ends) == 1:
                before = X - (shift := ends[0] - X)
                start = Piece(to, low + shift, high + shift)
                back.append(Transition(start, form, kernel.subs(X, before), (before,)))
                continue
            walls = [b - a for a, b in ((low, X), (X, high), (ends[0], Y), (Y, ends[1]))]
            inside = [g.xreplace(swap) > 0 for g in walls if not g.has(sp.oo)]
            for f, ((_, *span), (_, a, b)) in by_cells(kernel.xreplace(swap), [], inside, X, Y):
                back.append(Transition(Piece(to, a, b), form, f, tuple(span)))
        renewal = Renewal(list(self.ranges.values()), back, [])
        return renewal.solve(renewal.on_pieces([(self.start, sp.S.One)]))

    def as_whole_games(self, ends: Mapping[Hashable, list[TurnPath]]) -> list[TurnPath]:
        """Last turns, each with a first draw for its x and with the chance of ending that way."""
        found, x = [], symbol_of_draw(1, is_count=False)
        for piece, visits in self.visits.items():
            if not ends[piece.form] or visits == 0:
                continue
            mass = definite(visits, (X, *piece[1:]), points=points_in(piece, visits))
            first = Variable(x, Law("density", (visits.subs(X, Y) / mass, Y, *piece[1:])))
            for path in (path.at({X: x}) for path in ends[piece.form]):
                variables = (first, *path.variables)
                found.append(path._replace(variables=variables, weight=path.weight * mass))
        return [path for path in found if path.region]

    def depth(self) -> float:
        """The most turns for which the state can go on holding a draw."""
        forms = set(filter(holds_draw, self.ranges))
        for turns in range(1, len(self.ranges) + 2):
            if not forms:
                return turns
            forms = {m.to for form in forms for m in self._moves[form] if holds_draw(m.to)}
        return math.inf

    def first_steps(self, gains: Gains) -> list[FirstStep]:
        """The equations whose solution is the mean total of the gains."""
        renewal = self.renewal(gains)
        solved, gain = self.solve(gains), renewal.on_pieces(gains)
        x, y = sp.symbols("x y", real=True)
        carrying = [form for form in self.ranges if holds_draw(form)]
        plain = [form for form in self.ranges if form not in carrying]

        def unknown(form: Hashable, number: Expr) -> Expr:
            if form in plain:
                return Symbol("f_start" if form == self.start.form else f"c_{plain.index(form)}")
            return sp.Function("f" + f"_{carrying.index(form) + 1}" * (len(carrying) > 1))(number)

        def term(move: Transition) -> Expr:
            if move.to in plain or len(move.ends) == 1:
                return move.kernel * unknown(move.to, move.ends[0])
            factor, rest = sp.separatevars(move.kernel).as_independent(Y, as_Add=False)
            return factor * sp.Integral(rest.subs(Y, y) * unknown(move.to, y), (y, *move.ends))

        steps: list[FirstStep] = []
        for p in renewal.pieces:
            left = unknown(p.form, x)
            right = (tidy(gain[p]) + sp.Add(*map(term, renewal.moves[p]))).xreplace({X: x})
            ode, condition = _differentiated(left, right, x, p)
            state = with_parts(p.form, lambda part: x if part is X else part)
            solution = sp.Eq(left, solved[p].xreplace({X: x}), evaluate=False)
            equation = sp.Eq(left, right, evaluate=False)
            steps.append(FirstStep(state, p.low, p.high, equation, ode, condition, solution))
        return steps


def _differentiated(left: Expr, right: Expr, x: Symbol, p: Piece) -> tuple[Any, Any]:
    """Differentiate, and use the equation itself to get rid of an integral that is left."""
    moving = [part for part in right.atoms(sp.Integral) if part.has(x)]
    if not moving or not left.has(x):
        return None, None
    slope = right.diff(x)
    for part in sorted(moving, key=str)[:1]:
        k = sp.Dummy()
        plain = right.xreplace({part: k})
        slope = slope.xreplace({part: (left - plain.subs(k, 0)) / plain.diff(k)})
    slope = sp.powsimp(sp.expand(slope))
    if any(part.has(x) for part in slope.atoms(sp.Integral)):
        return None, None
    ends = [end for end in (p.high, p.low) if not end.is_infinite]
    values = [(end, right.subs(x, end).replace(_is_empty, lambda _: sp.S.Zero)) for end in ends]
    end, value = min(values, key=lambda pair: pair[1].count(sp.Integral), default=(None, None))
    condition = None if end is None else sp.Eq(left.subs(x, end), value, evaluate=False)
    return sp.Eq(left.diff(x), slope, evaluate=False), condition


def _is_empty(part: Expr) -> bool:
    return isinstance(part, sp.Integral) and part.limits[0][1] == part.limits[0][2]

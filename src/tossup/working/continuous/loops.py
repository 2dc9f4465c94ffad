"""The working for a loop that carries a number x: f(x) = gain(x) + the mean of f a turn later."""

from numbers import Rational
from typing import Any

import sympy
from sympy import Expr

from tossup import TossupError
from tossup._document.spans import Maths, Name
from tossup._model.question import Chance, Mean, Payoff, Question
from tossup._solvers.integrals.carried import LoopSolver
from tossup._solvers.integrals.loops import FirstStep
from tossup.working.agreement import agree
from tossup.working.derivation import Derivation, DerivationStep, in_a_sentence
from tossup.working.events import Worker
from tossup.working.prose import joined, say
from tossup.working.question import wording
from tossup.working.shown import Line, named, stated

X = sympy.Symbol("x", real=True)


def _line(equation: sympy.Eq, piece: FirstStep | None = None, start: Expr | None = None) -> Line:
    """An equation, and where it holds: on its piece, with any end that is the `start`."""
    left = Maths.of(equation.lhs)
    if isinstance(equation.lhs, sympy.Derivative):
        name = Maths.of(equation.lhs.expr.func(X))
        left = Maths(name.plain.replace("(", "'("), name.latex.replace(r"{\left(", r"'{\left("))
    line = left.equals(Maths.of(equation.rhs))
    if piece and equation.lhs.has(X):
        low, high = Maths.of(piece.low), Maths.of(piece.high)
        a, b = ("<=" if end == start else "<" for end in (piece.low, piece.high))
        where = f"{low.latex} {a} x {b} {high.latex}".replace("<=", r"\le")
        plain = f", for {low.plain} {a} x {b} {high.plain}"
        line = line.then(Maths(plain, rf" \\ &\qquad \text{{for }} {where}"))
    return Line(equation.lhs, equation.rhs, line)


def by_integral_equation(worker: Worker, asked: Question[Any]) -> Derivation:
    """The first-step equation, the differential equation that it gives, and its solution."""
    solver = worker.solver
    assert isinstance(solver, LoopSolver)
    if not isinstance(asked, Chance | Mean | Payoff):
        raise TossupError(
            "A loop that carries a number has working for a probability, a payoff or a mean. "
            "Ask game.solve() for a variance or a conditional answer."
        )
    answer, pieces = solver.answer(asked), solver.first_steps(asked)
    first = next(p for p in pieces if p.state == worker.game.start and not p.equation.lhs.has(X))
    home = next((piece for piece in pieces if _covers(piece, first)), None)
    start = sympy.sympify(first.state) if home else None
    in_use = {str(symbol) for piece in pieces for symbol in piece.equation.free_symbols}
    letters = [c for c in ("pqrs" if isinstance(asked, Chance) else "mabs") if c not in in_use]
    unknown = home.equation.lhs.subs(X, start) if home else sympy.Symbol([*letters, "f_0"][0])

    def renamed(part: Any) -> Any:
        return part.xreplace({first.equation.lhs: unknown}) if isinstance(part, sympy.Eq) else part

    pieces = [FirstStep(*map(renamed, piece)) for piece in pieces if not (home and piece is first)]
    carrying = [piece for piece in pieces if piece.equation.lhs.has(X)]
    plain = [piece for piece in pieces if piece not in carrying]

    question = wording(asked).phrase
    states = {piece.equation.lhs: piece.state for piece in (*carrying, *plain)}
    lets = (
        say("{} be {} from state {}", f, "the same" if n else question, X if s == X else Name.of(s))
        for n, (f, s) in enumerate(states.items())
    )
    opening = ("Let ", *joined(lets, ", and let "), ". Look one turn ahead: add what the turn ")
    opening += ("gains to the mean of that value over the state that comes next.",)
    steps = [DerivationStep(opening, *(_line(p.equation, p, start) for p in (*carrying, *plain)))]
    if smooth := [piece for piece in carrying if piece.ode is not None]:
        words = (
            "Differentiate, by the fundamental theorem of calculus. The integral equation itself "
            "gives the value at one end."
        )
        lines = (_line(e, p) for p in smooth for e in (p.ode, p.condition) if e is not None)
        steps.append(DerivationStep(words, *lines))
    words = "Solve these linear differential equations" if len(smooth) > 1 else "Solve"
    words += ", and check by putting the solution into the integral equation."
    steps.append(DerivationStep(words, *(_line(p.solution, p, start) for p in carrying)))
    if plain:
        words = f"Substitute this solution into the remaining equation{'s' * (len(plain) > 1)}."
        steps.append(DerivationStep(words, *(_line(p.solution) for p in plain)))
    if home:
        steps.append(DerivationStep(say("Put in the start, {}.", start), stated(unknown, answer)))
    conclusion = in_a_sentence(question, named(unknown, answer))
    return Derivation(steps, answer, {first.state: unknown}, {first.state: answer}, conclusion)


def _covers(piece: FirstStep, first: FirstStep) -> bool:
    """Whether the start needs no unknown of its own, since it is just one value of this x."""
    if piece.state != X or not isinstance(first.state, Rational):
        return False
    start = sympy.sympify(first.state)
    return (
        bool((start - piece.low).is_nonnegative and (piece.high - start).is_nonnegative)
        and sympy.expand(piece.equation.rhs.subs(X, start) - first.equation.rhs) == 0
        and agree(piece.solution.rhs.subs(X, start), first.solution.rhs)
    )

"""From a user's question to the method that a person would use for it."""

from collections.abc import Hashable
from contextlib import suppress
from typing import Any

from sympy import Expr

from tossup import Game, TossupError
from tossup._model.following import has_choices
from tossup._model.question import (
    NOT_GIVEN,
    After,
    Chance,
    Chances,
    Given,
    LongRunShares,
    Mean,
    Payoff,
    PayoffVariance,
    Question,
    Variance,
    read_question,
    refine_question,
)
from tossup._solvers.linear.solver import FiniteSolver
from tossup._solvers.walks.solver import WalkSolver
from tossup.errors import ContinuousDraw
from tossup.working.derivation import Derivation
from tossup.working.events import Worker
from tossup.working.moments import of_outcome, of_total
from tossup.working.n_step import after_turns
from tossup.working.naming import Names
from tossup.working.optimality import work_backwards
from tossup.working.question import require_game


def derive(
    game: Game,
    outcome: Hashable = NOT_GIVEN,
    *,
    given: Hashable = NOT_GIVEN,
    payoff: bool = False,
    variance: bool = False,
    after: int | Expr | None = None,
    length: str | None = None,
    score: bool = False,
    visits: Hashable = NOT_GIVEN,
    long_run: bool = False,
    repeats_beyond: int | None = None,
    merged: bool = True,
    names: Names = None,
    all_states: bool = False,
    max_states: int = 20_000,
) -> Derivation:
    """Answer a question with working that you could hand in.

    Ask any question that `equations` takes, or `payoff=True` for the mean of the outcome, or
    `variance=True` for its variance. Beside `length` or `score`, `variance=True` asks for the
    variance of that. `given=event` makes a chance, or the outcome's mean or variance, conditional.
    With `after=n`, for a number or a symbol, it finds the chance of a state or event after n turns,
    or with `score=True` the mean score of those turns.

    A game of one turn is worked by counting, by a tree, or as a sum of products.

    >>> from tossup import End, Game
    >>> four_rolls = Game(lambda state, luck: End(6 in [luck.roll() for _ in range(4)]), 0)
    >>> derive(four_rolls, True)  # doctest: +ELLIPSIS
    1. Let A be the event that the outcome is True. ... we get (not 6, not 6, not 6, not 6).
         Pr(A) = 1 - (5/6)**4 = 671/1296 ≈ 0.5177
    So Pr(A) is 671/1296 ≈ 0.5177.

    With continuous draws it gives the regions and their integrals or, for a loop that carries a
    number, the integral equation and its differential equation.

    A longer game is worked by its routes if it only moves forwards, and otherwise by first-step
    equations. `repeats_beyond`, `merged` and `names` are as for `equations`, but states are merged
    unless you say otherwise or ask for the long run. With `all_states=True` it always sets up the
    equations, and finds every unknown. A game with choices is worked backwards to best play, for
    the outcome or, with none, for the expected payoff plus score.

    >>> def turn(seat, luck):
    ...     move = luck.choose([-1, +1, "stop"])
    ...     return End(seat) if move == "stop" else (seat + move) % 5
    >>> derivation = derive(Game(turn, start=0), 0)
    >>> [step.result for step in derivation.steps[1:]]
    [Eq(P_2, P_1/2), Eq(P_1, 2*P_0/5), Eq(P_0, 5/11)]
    >>> derivation.steps[2]
    Substitute for P_2 in the equation for P_1. Gather P_1 on the left, and divide.
         P_1 = (1/3)*P_0 + (1/3)*((1/2)*P_1)
         (5/6)*P_1 = (1/3)*P_0
         P_1 = (2/5)*P_0

    A long derivation displays its first and last steps, and keeps them all in `steps`. Past 200
    unknowns or 500 steps it gives the typical equation, the first steps and the solver's answer,
    and says what is left out. Steps with symbols hold where every chance lies strictly between 0
    and 1.
    """
    require_game(game)
    asked = read_question(outcome, length, score, visits, long_run)
    asked = refine_question(asked, payoff, variance, given, after)
    if has_choices(game.turn):
        is_goal = isinstance(asked, Chance | Chances | Payoff | Mean) and not score
        if not is_goal or repeats_beyond is not None:
            raise TossupError(
                "In a game with choices that depends on how it is played. Ask it of "
                "game.best().game, or of game.following(strategy)."
            )
        return work_backwards(game, outcome, length, names, max_states)
    worker = Worker(game, merged, names, all_states, max_states, repeats_beyond)
    if isinstance(asked, Chances):
        raise TossupError(
            "Say what to find: derive(game, outcome) for the probability of an outcome, or "
            'derive(game, length="turns") or length="flips" for an expected length. The other '
            "questions are payoff=True, variance=True, score=True, visits=state, after=n and "
            "long_run=True."
        )
    is_solved = not isinstance(asked, After | LongRunShares)  # those need no solution to exist
    if not is_solved or isinstance(worker.solver, FiniteSolver | WalkSolver):
        with suppress(ContinuousDraw):
            return _discrete(worker, asked)
    from tossup.working.continuous.deriving import with_draws  # which few games need

    return with_draws(worker, asked, lambda integrated: _discrete(integrated, asked))


def _discrete(worker: Worker, asked: Question[Any]) -> Derivation:
    match asked:
        case After():
            return after_turns(worker.game, asked, worker.max_states)
        case Chance(event):
            return worker.chance(event)
        case Given(Chance(event), condition):
            return worker.conditional(event, condition)
        case Given(moment, condition):
            return of_outcome(worker, isinstance(moment, PayoffVariance), condition)
        case Payoff() | PayoffVariance():
            return of_outcome(worker, isinstance(asked, PayoffVariance))
        case Mean() | Variance():
            return of_total(worker, asked)
    return worker.by_equations(asked)

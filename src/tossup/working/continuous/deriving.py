"""The method for a game with continuous draws, which depends on where the draws go.

A game of one turn             integrals over regions
Discrete states                each move's chance is an integral; then it is a discrete game
A number kept in the state     an integral equation, and the differential equation from it
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sympy import Expr

from tossup import End, Game, TossupError
from tossup._document.spans import Maths, Words
from tossup._model import events
from tossup._model.continuous.stand_in import stand_ins
from tossup._model.question import Chance, Given, Mean, Payoff, PayoffVariance, Question, Variance
from tossup._solvers.integrals.backend import turn_paths
from tossup._solvers.integrals.carried import LoopSolver
from tossup._solvers.integrals.simplify import tidy
from tossup._solvers.integrals.solver import IntegralSolver
from tossup._solvers.integrals.turns import Integrated
from tossup.luck import Luck
from tossup.turn import Turn
from tossup.working.continuous.loops import by_integral_equation
from tossup.working.continuous.one_turn import Draws, value_of
from tossup.working.derivation import Derivation, Steps, concluded, preceded
from tossup.working.events import Worker, divided
from tossup.working.moments import B, Moment
from tossup.working.prose import described, event_names, place_name, pr, say, upright
from tossup.working.shown import Shown, named

MOST_MOVES = 2  # whose integrals are shown


def with_draws(
    worker: Worker, asked: Question[Any], discrete: Callable[[Worker], Derivation]
) -> Derivation:
    """`discrete` answers the same question about a game that has no continuous draws."""
    game, turn = worker.game, worker.game.turn
    is_of_ending = isinstance(asked, Chance | Given | Payoff | PayoffVariance)
    if is_of_ending or isinstance(asked, Mean | Variance):
        if isinstance(worker.solver, LoopSolver):
            return by_integral_equation(worker, asked)
        if isinstance(worker.solver, IntegralSolver) and worker.solver.is_carrying:
            if isinstance(asked, Mean | Variance) and asked.total == "turns":
                raise TossupError(
                    "The turns of a game that keeps its draws for a while have no working. Count "
                    "them in the state, end with End(n), and derive that with payoff=True."
                )
            turn = _joined(turn)
    draws = Draws(turn_paths(turn, game.start))
    if all(type(path.to) is End for path in draws.paths):
        if is_of_ending:
            return _of_ending(worker, draws, asked)
        if isinstance(asked, Mean | Variance) and asked.total == "score":
            moment = Moment("the score", isinstance(asked, Variance))
            return _moments(draws, moment, worker.solver.answer(asked))
    rest = discrete(replace(worker, game=Game(Integrated(turn), game.start)))
    return preceded(_moves(game, draws), rest)


def _joined(turn: Turn) -> Turn:
    """The turn, repeated until the game ends or its state holds no draw."""

    def turns(state: Any, luck: Luck) -> Any:
        while type(state := turn(state, luck)) is not End and stand_ins(state):
            pass
        return state

    return turns


def _of_ending(worker: Worker, draws: Draws, asked: Question[Any]) -> Derivation:
    solution, steps, given = worker.solution, [], None
    a, b, a_and_b, a_given_b = event_names(path.to.outcome for path in draws.paths)
    conditions = [asked.condition] if isinstance(asked, Given) else []
    if isinstance(asked, Given):
        solution, asked = solution.given(asked.condition), asked.asked
        b, verdicts = b if isinstance(asked, Chance) else B, draws.tested(*conditions)
        opening = say("{}Let {} be {}. ", draws.laws(), b, described(conditions[0], role="given"))
        steps = draws.chance(verdicts, given := named(pr(b), value_of(verdicts)), opening)
    if not isinstance(asked, Chance):
        moment = Moment("the outcome", isinstance(asked, PayoffVariance), bool(given))
        answer = solution.chances.variance if moment.is_variance else solution.payoff
        return preceded(steps, _moments(draws, moment, answer, given, *conditions))
    result = named(pr(a_given_b if given else a), solution.chance(asked.event))
    verdicts = draws.tested(*conditions, asked.event)
    opening = say("Let {} be {}", a, described(asked.event))
    if not given:
        return concluded(draws.chance(verdicts, result, (*draws.laws(), *opening, ". ")), result)
    both = named(pr(a_and_b), value_of(verdicts))
    steps += draws.chance(verdicts, both, opening + say(", and take {}. ", a_and_b))
    return concluded(steps + divided(both, given, result), result)


def _moments(
    draws: Draws, moment: Moment, answer: Expr, given: Shown | None = None, *condition: events.Event
) -> Derivation:
    verdicts, steps, means = draws.tested(*condition), [], []
    inside, is_score = [path for path, holds in verdicts if holds], moment.what == "the score"
    amounts = {p: p.score if is_score else events.payoff(p.to.outcome) for p in inside}
    first, *others = set(amounts.values())
    moment = replace(moment, letter="W" if others else str(draws.letters.upper.get(first, "W")))
    opening = say("Let $W$ be {}. It", moment.what)
    opening = opening if moment.letter == "W" else (moment.what.capitalize(),)
    opening += say(", counted only within $B$, is" if given else " is")
    opening = draws.laws() * (not given) + opening
    for k in moment.powers:
        raised = {path: amount**k for path, amount in amounts.items()}
        name = moment.mean(k)
        within = Maths(name.plain.replace(" |", ";"), name.latex.replace(r" \mid", ";"))
        mean = named(within, value_of(verdicts, raised))
        steps += draws.mean(verdicts, raised, mean, opening if k == 1 else ("Its square is",))
        means.append(named(name, tidy(mean.value / given.value)) if given else mean)
        if given:
            steps += divided(mean, given, means[-1], say("Divide by the probability of $B$."))
    if moment.is_variance and not means[-1].value.is_infinite:
        steps.append(moment.variance_step(*means))
    return moment.concluded(steps, answer)


def _moves(game: Game, draws: Draws) -> Steps:
    """The chances of the first moves from the start."""
    places = list(dict.fromkeys(path.to for path in draws.paths))
    steps: Steps = []
    opening: Words = (*draws.laws(), "Find the probability of each move from ")
    opening += (place_name(game.start), "; the last takes what is left, and other states are ")
    opening += ("treated alike. ",)
    for to in places[:-1][:MOST_MOVES] if any(path.variables for path in draws.paths) else ():
        verdicts, text = [(path, path.to == to) for path in draws.paths], f"to {place_name(to)}"
        result = named(pr(upright(text)), value_of(verdicts))
        steps += draws.chance(verdicts, result, (*opening, f"Take the move {text}. "))
        opening = ()
    return steps

"""An endless walk's equations: a fixed point for each tail, and first steps for the rest.

If a turn in a tail goes k steps out with chance p(k), the chance r of ever getting one step back
is the least root, not below 0, of r = the sum over k of p(k) r**(k + 1).
"""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import sympy
from sympy import Expr, Symbol

from tossup import End, Game, Solution, TossupError
from tossup._document.spans import listing
from tossup._model.moves import Move
from tossup._model.question import Chance, LongRunShares, Mean, Question, Visits
from tossup._model.values import count
from tossup._solvers.walks.cases import cases
from tossup._solvers.walks.promise import whole_state
from tossup._solvers.walks.solver import WalkSolver
from tossup._solvers.walks.tail import REWARDS, MoveReward
from tossup._solvers.walks.walk import Walk
from tossup.working.agreement import confirm
from tossup.working.derivation import Derivation, DerivationStep
from tossup.working.first_step import System
from tossup.working.passage import Passage
from tossup.working.prose import say
from tossup.working.question import require_game, wanted_outcomes, wording
from tossup.working.reward_chain import RewardChain
from tossup.working.shown import number, stated
from tossup.working.solving import first_step
from tossup.working.substitution import substitute

_NO_RETURN = End(object())  # where a passage goes if it does not get back


def censored(
    game: Game, asked: Question[Any], edge: int, with_roots: bool
) -> tuple[RewardChain, list[Passage]]:
    """The finite chain in which a state in a tail is worth t, plus r times the one before it.

    With `with_roots`, an r or t that is a fraction is put in at once.
    """
    if isinstance(asked, LongRunShares):
        raise TossupError(
            "The long run is found only for a game with finitely many states. "
            "Leave out repeats_beyond, and give the walk a wall."
        )
    require_game(game)
    edge = count("repeats_beyond", edge, 0)
    if isinstance(asked, Visits):
        edge = max(edge, abs(whole_state(asked.state, "is asked about")))
    solver = WalkSolver.of(game.turn, game.start, edge)
    solution, walk = Solution(solver), solver.walk
    if asked == Mean("score"):
        solver.answer(asked)  # refuses a score that has no expectation
    wins = set(map(End, wanted_outcomes(asked, walk.outcomes)))

    def amount(move: Move) -> Expr:
        return REWARDS[asked.total](move) if isinstance(asked, Mean) else sympy.S.Zero

    by_side = _passages(walk, asked, lambda move: amount(move) + int(move.to in wins))
    moves: dict[Hashable, dict[Hashable, Expr]] = {state: {} for state in walk.states}
    gains, infinite_gain = [], set()
    for state in walk.states:
        row = moves[state]
        if side := walk.side(state):
            passage = by_side[side]
            r = passage.root if with_roots and passage.root.is_Rational else passage.r
            row |= {state - side: r} if passage.root != 0 else {}
            row |= {_NO_RETURN: 1 - r} if passage.root != 1 else {}
            is_plain = passage.total == 0 or (with_roots and passage.total.is_Rational)
            gains.append(passage.total if is_plain else passage.t)
            infinite_gain |= {state} if passage.total.is_infinite else set()
        else:
            for move, chance in walk.middle[state].items():
                row[move.to] = row.get(move.to, 0) + chance
            earned = sympy.Add(*(c * amount(move) for move, c in walk.middle[state].items()))
            gains.append(earned + int(asked == Visits(state)))
    passages = list(dict.fromkeys(by_side.values()))
    symbols = [*walk.symbols, *(symbol for each in passages for symbol in (each.r, each.t))]
    chain = RewardChain.from_moves(asked, moves, gains, walk.outcomes, symbols, solution)
    return replace(chain, infinite_gain=frozenset(infinite_gain)), passages


def _passages(walk: Walk, asked: Question[Any], reward: MoveReward) -> dict[int, Passage]:
    """The passage for each side. Tails that mirror each other share one."""
    taken = {symbol.name for symbol in walk.symbols}
    free = ([name for name in names if name not in taken] for names in ("rsxyab", "tuvwcd"))
    symbols = [(Symbol(r), Symbol(t)) for r, t in zip(*free, strict=False)]
    places = {1: f"above {walk.edge}", -1: f"below {-walk.edge}"}
    sides = sorted(walk.tails, reverse=True)
    is_mirrored = len(sides) == 2 and walk.tails[1].steps == walk.tails[-1].steps
    until = " until the walk gets one step back, or ends."
    if isinstance(asked, Chance):
        until = " before the walk gets one step back."
    gains, ways = (*wording(asked, walk.outcomes).phrase, until), cases(walk)
    passages = {}
    for at, side in enumerate(sides[:1] if is_mirrored else sides):
        where = " or ".join(places.values()) if is_mirrored else places[side]
        passages[side] = Passage(walk.tails[side], ways, reward, symbols[at], where, gains)
    return dict.fromkeys(sides, passages[1]) if is_mirrored else passages


def by_passages(system: System, passages: list[Passage], all_states: bool) -> Derivation:
    """Work each passage, then the censored chain, and put in any r and t that are left."""
    chain, note = system.chain, " From a state that repeats, look a whole passage ahead."
    steps = [step for passage in passages for step in passage.steps()]
    steps.append(first_step(system, note=note * bool(passages)))
    more, values = substitute(system, [0, *system.order] if all_states else [0])
    known = {s: value for p in passages for s, value in ((p.r, p.root), (p.t, p.total))}
    waiting = {s for value in values.values() for s in value.free_symbols} & known.keys()
    lines = []
    for index in sorted(values, key=lambda index: (index == 0, system.position[index])):
        if values[index].free_symbols & waiting:
            put_in, values[index] = values[index].xreplace(known), chain.solved(chain.states[index])
            confirm(put_in, values[index])
            lines.append(stated(system.symbols[index], values[index]))
        elif index == 0:
            confirm(values[0], chain.solved(chain.states[0]))
    if lines:
        names = listing(map(number, sorted(waiting, key=str)))
        more.append(DerivationStep(say("Put in what was found for {}.", names), *lines))
    return system.derivation(steps + more, values)

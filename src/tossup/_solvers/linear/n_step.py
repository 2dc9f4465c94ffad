"""The distribution after n turns, by p_(k+1) = p_k P. States are expanded as mass reaches them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tossup._model.arithmetic import Arithmetic, Weight
from tossup._model.draws.requests import Requests
from tossup._model.limits import Limits
from tossup._model.replay import Replay
from tossup._model.state_space import StateSpace, in_fitting_arithmetic
from tossup._model.sums import dot
from tossup._model.values import to_sympy
from tossup._progress import Progress, without_garbage_collection
from tossup._solvers.linear.length import one_turn
from tossup.errors import TossupError
from tossup.turn import End, State, Turn

if TYPE_CHECKING:
    from sympy import Expr

    from tossup._model.values import Exact

Reached = tuple[dict[State | End, "Expr"], "Expr"]

MOST_MOVES = 100_000_000
BITS_A_MOVE = 4_000  # a move with longer odds counts as several

_CURE = "Ask about fewer turns, keep less in the state, or raise max_states."


def after(turn: Turn, start: State, turns: int, max_states: int) -> Reached:
    """The chance of each state or End after so many turns, and the mean score of those turns."""

    def attempt(arithmetic: Arithmetic) -> Reached:
        replay = Replay(turn, Requests(arithmetic))
        return _followed(StateSpace(replay, start, Limits(max_states, _CURE)), turns)

    with without_garbage_collection():
        return in_fitting_arithmetic(attempt)


def _followed(space: StateSpace, turns: int) -> Reached:
    arithmetic, nodes, rows = space.replay.requests.arithmetic, space.nodes, space.rows
    mass: dict[int, Weight] = {0: arithmetic.long_one}
    scale, spent = arithmetic.long_one, 0
    scored: dict[Exact, Weight] = {}  # the expected times that each amount is scored, over `scale`
    with Progress("Following the game", turns, "turns") as progress:
        for done in range(turns):
            playing = [node for node in mass if type(nodes[node]) is not End]
            if not playing:
                break
            space.expand([node for node in playing if node not in rows])
            moving = {node: mass.pop(node) for node in playing}
            moved, finer = one_turn(rows.__getitem__, moving, arithmetic)
            scored = {amount: share * finer for amount, share in scored.items()}
            if any(rows[node].scores for node in playing):
                to_amounts = {n: rows[n]._replace(targets=rows[n].scores) for n in playing}  # type: ignore[arg-type]
                by_amount, _ = one_turn(to_amounts.__getitem__, moving, arithmetic)
                for amount, share in by_amount.items():
                    scored[amount] = scored.get(amount, 0) + share
            for end, share in mass.items():
                moved[end] = moved.get(end, 0) + share * finer
            moves = len(mass) + sum(len(rows[node].targets) for node in playing)
            mass, scale = moved, scale * finer
            cost = (moves + 20) * (1 + arithmetic.size(scale) // BITS_A_MOVE)
            spent += cost
            if spent > MOST_MOVES // 200 and spent + cost * (turns - done) > MOST_MOVES:
                raise TossupError(
                    f"{turns:,} turns are too many to follow exactly. Ask about fewer, use "
                    "game.long_run() for where the game settles, or a symbol for a small chain."
                )
            progress.update(done)
    space.audit()
    chances = {nodes[node]: arithmetic.value(mass[node], scale) for node in sorted(mass)}
    times = [arithmetic.value(share, scale) for share in scored.values()]
    return chances, dot(times, [*map(to_sympy, scored)]) if scored else to_sympy(0)

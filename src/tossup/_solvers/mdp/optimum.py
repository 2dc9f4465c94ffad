"""The optimum of a game with choices: each position's *worth*, or value, and its best options.

Worths solve Bellman's equation v = max (r + P v), with min for the rival. They are the limit as the
discount of a turn vanishes: the expected payoff plus score. A score that never stops is refused.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from importlib.util import find_spec
from typing import TYPE_CHECKING, Protocol, TypeAlias

from tossup._document import brief, decimal_suffix, to_places
from tossup._document.rounding import too_long
from tossup._model.arena import Arena, Midturn
from tossup._model.graph import ABSORBING, Row
from tossup._model.limits import MAX_STATES
from tossup._model.values import exact, rational
from tossup._solvers.linear.shape import closed_classes
from tossup._solvers.mdp.exact import ExactOptimum
from tossup.errors import TossupError

if TYPE_CHECKING:
    from sympy import Expr

    Worth: TypeAlias = Expr | tuple[Expr, Expr]  # exact, or a pair of bounds

FINEST = Fraction(1, 10**13)
MOST_WITHOUT_SCIPY = 10_000  # states, which are then solved exactly


class Optimum(Protocol):
    """What is known of each node, once the arena is solved."""

    def worth(self, node: int) -> Worth:
        """Its worth under best play."""

    def worth_of(self, row: Row) -> Worth:
        """The worth of one of its options, with best play afterwards."""

    def best(self, node: int) -> Sequence[int]:
        """The places of its best options. The first is the one to take."""


def exactly(arena: Arena, payoffs: dict[int, Fraction]) -> ExactOptimum:
    """The exact optimum, given the payoff at each End."""
    nodes = range(len(arena.positions))
    optimum = ExactOptimum(arena, [node for node in nodes if node not in payoffs], payoffs)
    if optimum.stalls and any(arena.positions.scores):
        played = [
            ABSORBING if node in payoffs else arena.positions.rows(node)[optimum.best(node)[0]]
            for node in nodes
        ]
        for node in (node for found in closed_classes(played, 0) for node in found):
            if played[node].scores:
                raise _no_total(arena.nodes[node])
    return optimum


def _no_total(node: object) -> TossupError:
    state = node.state if isinstance(node, Midturn) else node
    return TossupError(
        f"The score can grow without end: best play can come back to the state {brief(state)} for "
        "ever, scoring as it goes, so there is no expected total. End the game after some number "
        "of turns, or give each turn a chance of being the last."
    )


def within(arena: Arena, payoffs: dict[int, Fraction], tolerance: Fraction) -> Optimum:
    """The optimum as bounds. What floats cannot settle is left to the exact method."""
    if find_spec("scipy") is None:  # as in a browser, until a cell imports it
        if len(arena.states) > MOST_WITHOUT_SCIPY:
            raise TossupError(
                f"Best play in over {MOST_WITHOUT_SCIPY:,} states needs SciPy. In a browser, put "
                "`import scipy` above this line. Elsewhere, install it with pip install scipy."
            )
        return _AsBounds(exactly(arena, payoffs))
    from tossup._solvers.mdp.bounded import BoundedOptimum  # which loads SciPy

    try:
        return BoundedOptimum(arena, payoffs, tolerance)
    except ArithmeticError:
        if len(arena.states) > MAX_STATES:
            raise TossupError(
                "Floats cannot settle this game: either the tolerance is too fine for its payoffs, "
                "or the score can grow without end. Ask for a larger tolerance, or end the game "
                "wherever it could score for ever."
            ) from None
    return _AsBounds(exactly(arena, payoffs))


class _AsBounds:
    def __init__(self, optimum: ExactOptimum) -> None:
        self._optimum, self.best = optimum, optimum.best

    def worth(self, node: int) -> Worth:
        return (self._optimum.worth(node),) * 2

    def worth_of(self, row: Row) -> Worth:
        return (self._optimum.worth_of(row),) * 2


def checked_tolerance(tolerance: object) -> Fraction:
    """The tolerance as a fraction, if floats can meet it."""
    width = exact(tolerance)
    if not isinstance(width, Fraction) or width < FINEST:
        raise TossupError(
            f"The tolerance must be a number such as 1e-9, and at least {float(FINEST)}, not "
            f"{brief(tolerance)}. Leave it out for the exact answer."
        )
    return width


def in_words(worth: Worth) -> str:
    """A worth for a sentence. Bounds are rounded outwards, so that they stay bounds."""
    if isinstance(worth, tuple):
        half = rational(1, 2 * 10**12)
        low, high = to_places(worth[0] - half, 12), to_places(worth[1] + half, 12)
        return f"between {low:f} and {high:f}"
    if too_long(worth) or len(str(worth)) > 40:
        return f"a long fraction, about {to_places(worth, 6):f}"
    return f"{worth}{decimal_suffix(worth)}"

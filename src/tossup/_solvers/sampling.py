"""One turn of many games at once.

If n games are in a state whose moves have chances p₁, ..., pₖ, the numbers that take each move are
multinomial with parameters (n; p₁, ..., pₖ). One such draw stands for n turns.
"""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from tossup._document import brief
from tossup._model.arithmetic import RoundedDown
from tossup._model.draws.requests import Requests
from tossup._model.limits import Limits
from tossup._model.replay import MAX_PATHS, Replay
from tossup._model.sampler import Sampler
from tossup._model.state_space import StateSpace
from tossup._progress import Progress
from tossup._solvers.tally import RationalScore
from tossup.errors import ContinuousDraw, TooManyPaths, TossupError
from tossup.turn import End, State, Turn

if TYPE_CHECKING:
    from tossup._model.values import Exact

Place = tuple[State | End, RationalScore]  # where a game is, and what it has scored

MOST_BITS = 400_000_000  # in the rows that are remembered, with BITS_A_MOVE more for each move
BITS_A_MOVE = 2_000
ALWAYS_LISTED = 16  # states, so that the audit has some to look at
FEW_PATHS = 64


class _Multinomial(NamedTuple):
    """One turn: each place it can lead with the flips and score on the way, and their chances."""

    branches: tuple[tuple[State | End, int, RationalScore], ...]
    chances: tuple[float, ...]


class BatchSimulator:
    """Moves the games in a state with one multinomial draw, unless it is cheaper to play each.

    It leaves the games that make a continuous draw in `handed_over`, with their picks so far.
    """

    def __init__(self, turn: Turn, start: State, seed: int | None, progress: Progress) -> None:
        import numpy as np

        self.generator, self._progress = np.random.default_rng(seed), progress
        self._sampler = Sampler(turn, random.Random(seed), "game.simulate()")
        self._turn = turn
        self._start_afresh(start)
        self.handed_over: list[tuple[Place, int, list[object]]] = []
        self._continuous: set[State] = set()
        self._too_long = 0  # the largest limit on paths that some turn has exceeded
        self._ever_listed = self.turns = self.flips = 0

    def _start_afresh(self, state: State) -> None:
        replay = Replay(self._turn, Requests(RoundedDown("game.simulate()")))
        self.space = StateSpace(replay, state, Limits())
        self._listed: dict[State, _Multinomial] = {}
        self._bits = 0

    def take_turn(self, playing: Mapping[Place, int]) -> dict[Place, int]:
        """How many games arrive at each place, given how many are in each now."""
        arrived: dict[Place, int] = defaultdict(int)
        sampler, flips = self._sampler, 0
        alike = defaultdict(list)  # states with the same chances share one call to NumPy
        for (state, score), here in playing.items():
            if odds := self._multinomial(state, here):
                alike[odds.chances].append((odds.branches, score, here))
                self.turns += here
                continue
            for played in range(here):
                if state in self._continuous:
                    self.handed_over.append(((state, score), here - played, []))
                    break
                try:
                    result = sampler.take_turn(state)
                except ContinuousDraw:
                    self._continuous.add(state)
                    self.handed_over.append(((state, score), 1, sampler.picks.copy()))
                    continue
                arrived[result, score + _number(sampler.score, state)] += 1
                flips += sampler.flips
                self.turns += 1
                self._progress.update(self.turns)
        for chances, group in alike.items():
            draws = self.generator.multinomial([here for _, _, here in group], chances).tolist()
            for (branches, score, _), draw in zip(group, draws, strict=True):
                for (result, cost, gain), went in zip(branches, draw, strict=True):
                    if went:
                        arrived[result, score + gain] += went
                        flips += cost * went
        self.flips += flips
        self._progress.update(self.turns)
        return arrived

    def _multinomial(self, state: State, games: int) -> _Multinomial | None:
        if state in self._listed:
            return self._listed[state]
        if state in self._continuous:
            return None
        if games <= self._too_long or (games == 1 and self._ever_listed >= ALWAYS_LISTED):
            return None
        if self._bits > MOST_BITS:
            self.space.audit()
            self._start_afresh(state)
        self.space.replay.most_paths = limit = min(MAX_PATHS, max(FEW_PATHS, games))
        try:
            self._listed[state] = self._list(state)
        except ContinuousDraw:
            self._continuous.add(state)
        except TooManyPaths:
            self._too_long = min(limit, MAX_PATHS - 1)
        finally:
            self.space.replay.most_paths = MAX_PATHS
        return self._listed.get(state)

    def _list(self, state: State) -> _Multinomial:
        row, nodes = self.space.row(self.space.number(state, state)), self.space.nodes
        self._ever_listed += 1
        self._bits += len(row.targets) * (BITS_A_MOVE + int(row.total).bit_length())
        chances: dict[tuple[State | End, int, RationalScore], float] = defaultdict(float)
        for at, target in enumerate(row.targets):
            score = _number(row.scores[at], state) if row.scores else 0
            branch = nodes[target], row.flips[at] if row.flips else 0, score
            chances[branch] += int(row.weights[at]) / int(row.total)
        # NumPy gives the last branch whatever rounding leaves over, so that is the likeliest.
        branches = tuple(sorted(chances, key=chances.__getitem__))
        return _Multinomial(branches, tuple(min(1.0, chances[branch]) for branch in branches))


def _number(score: int | Exact, state: State) -> RationalScore:
    if isinstance(score, int | Fraction):
        return score
    if score.free_symbols:
        raise TossupError(
            f"In state {brief(state)} the turn scores {brief(score)}, but game.simulate() needs "
            "numbers. Build the game with a number in its place, or use game.solve() for a formula."
        )
    return Fraction(float(score))

"""Play games to their ends in batches, from the turn at which they first draw a number."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from tossup._model.continuous.stand_in import StandIn
from tossup._solvers.numeric.audit import BatchAudit
from tossup._solvers.numeric.batches import BLANK, Arrays, Batch, joined
from tossup._solvers.tally import Moments, Tally
from tossup.errors import TossupError
from tossup.turn import End, State, Turn

if TYPE_CHECKING:
    from random import Random

    from numpy.random import Generator

    from tossup._progress import Progress
    from tossup._solvers.sampling import Place

BATCH = 2**18  # games: enough to pay for running the turn once for each path
MOST_GAMES = 10**10
AUDITED = 4  # shapes of state


class ContinuousGames:
    """Adds games to a tally. Those whose states differ only in their draws move together."""

    def __init__(
        self, turn: Turn, generator: Generator, tally: Tally, max_turns: int, progress: Progress
    ) -> None:
        self._arrays = Arrays(turn, generator, "game.simulate()")
        self._generator, self._tally, self._progress = generator, tally, progress
        self._max_turns = max_turns
        self._audit = BatchAudit(turn)
        self._audited: set[State] = set()
        # Once a large block has been freed, glibc keeps each batch's memory for the next.
        # Otherwise it hands the pages back, and fetching them again takes half of the time.
        np.empty(15 * BATCH)

    def finish(self, place: Place, games: int, picks: Sequence[Any], length: int) -> None:
        """Play from turn number `length`, in which the `picks` have been drawn already."""
        if self._tally.games > MOST_GAMES:
            raise TossupError(
                f"A game with continuous draws can be simulated at most {MOST_GAMES:,} times, "
                "as each needs numbers of its own. Ask for fewer games."
            )
        for done in range(0, games, BATCH):
            playing = [Batch(place[0], min(BATCH, games - done), score=float(place[1]))]
            for now in range(length, self._max_turns + 1):
                if not (playing := self._take_turn(playing, now, picks if now == length else ())):
                    break
            for cut_off in playing:
                self._score(cut_off)

    def _take_turn(self, playing: list[Batch], length: int, picks: Sequence[Any]) -> list[Batch]:
        tally, arrivals = self._tally, defaultdict(list)
        for batch in playing:
            if len(self._audited) < AUDITED and batch.shape not in self._audited:
                self._audited.add(batch.shape)
                self._audit.check(batch)
            for arrived in self._arrays.take_turn(batch, picks):
                tally.turns += arrived.size
                tally.flips += arrived.flips * arrived.size
                arrivals[arrived.shape].append(arrived)
                self._progress.update(tally.turns)
        going_on = []
        for batch in map(joined, arrivals.values()):
            if isinstance(batch.shape, End):
                self._end(batch, length)
            else:
                going_on.append(batch)
        return going_on

    def _score(self, batch: Batch) -> None:
        scores = Moments.of_array(batch.score, batch.size)
        self._tally.drawn_scores = self._tally.drawn_scores.pooled(scores)

    def _end(self, batch: Batch, length: int) -> None:
        tally = self._tally
        tally.lengths[length] += batch.size
        self._score(batch)
        if not batch.columns:
            tally.counts[batch.shape.outcome] += batch.size
            return
        if batch.shape.outcome is BLANK:
            outcomes = Moments.of_array(batch.columns[0], batch.size)
            tally.drawn_outcomes = tally.drawn_outcomes.pooled(outcomes)
        kept = self._generator.random(batch.size) < tally.share_kept
        if kept.any() or not tally.kept:
            columns = [column[kept] for column in batch.columns]
            tally.kept.append(Batch(batch.shape, len(columns[0]), columns))


def play_on(
    turn: Turn, place: tuple[State, Any], picks: Sequence[Any], source: Random, turns: int
) -> Iterator[tuple[State, tuple[Any, ...], Batch]]:
    """For each further turn of one game: its state, what luck gave, and where that led."""
    arrays = Arrays(turn, np.random.default_rng(source.getrandbits(128)), "game.play()")
    batch = Batch(place[0], 1, score=arrays.constant(place[1]))
    for _ in range(turns):
        state, (batch,), picks = batch.first(), arrays.take_turn(batch, picks), ()
        draws = (arrays.numbers(x).item() if type(x) is StandIn else x for x in arrays.shown)
        yield state, tuple(draws), batch
        if isinstance(batch.shape, End):
            return

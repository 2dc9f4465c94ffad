"""The limits on a state space: how many states, how large, and how many options and paths.

To expand a state takes every path of its turn, but to meet a new state takes only one. So after a
second, `look_ahead` counts states by random walks. If they pass a limit, the game is refused early.
"""

from __future__ import annotations

import random
import sys
import time
from collections.abc import Hashable, Iterator
from itertools import count, islice

from tossup._document import brief
from tossup._model.advice import SAME_DRAWS, for_a_walk
from tossup._model.diagnostics import blame
from tossup._model.draws.odds import Odds, Option, Options, Uniform
from tossup._model.replay import MAX_DRAWS, MAX_PATHS, Replay, endless_turn, too_many_paths
from tossup._model.rules import read_result
from tossup.chooser import RIVAL, YOU, Chooser
from tossup.errors import TooManyStates, warn
from tossup.luck import Luck
from tossup.turn import End, State

MAX_STATES = 250_000
BYTES_A_STATE = 1_600  # times `max_states`, this is the limit for all the states together
OPTIONS_A_STATE, PATHS_A_STATE = 8, 200  # multiplied in the same way
LARGEST_STATE = 4_000_000  # bytes
LOOK_AHEAD_AFTER, LOOK_AHEAD_FOR = 1.0, 12.0  # seconds of processor time
RESTARTS = 10_000  # the states that a look ahead can go back to
SPARE_MISSES = 5_000  # it gives up after this many turns find nothing new, plus 1 in 4 of all
WIDE_TURN, SLOW_GAME = 1_000, 1_000_000  # paths

_CURE = (
    "If they are endless but the game is sure to end, use game.bounds(1e-9) or "
    "game.simulate(10_000), or ask about the first n turns with game.after(n). "
    "Otherwise keep only what matters for the future in the state, or raise max_states."
)


class Limits:
    """With no `max_states` there are none. `cure` is the solver's own advice, if it has any."""

    def __init__(self, max_states: int = sys.maxsize, cure: str = "") -> None:
        self.most_states, self._cure = max_states, cure
        self.most_options = OPTIONS_A_STATE * max(max_states, MAX_STATES)
        self._most_paths = PATHS_A_STATE * max(max_states, MAX_STATES)
        self._room = BYTES_A_STATE * max(max_states, MAX_STATES)
        self._largest = LARGEST_STATE if max_states < sys.maxsize else sys.maxsize
        self._measured = 1
        wait = LOOK_AHEAD_AFTER if max_states < sys.maxsize else float("inf")
        self._look_at = time.process_time() + wait

    def check(self, states: dict[State, int]) -> None:
        """Raise if the states are too many, or too large, as those that keep a history become."""
        found = len(states)
        if found > self.most_states:
            raise self._too_many(next(reversed(states)))
        if found > self._measured + self._measured // 32:
            newest, neighbour = islice(reversed(states), 2)
            size = _bytes(newest, neighbour)
            self._room -= size * (found - self._measured)
            self._measured = found
            if self._room < 0 or size > self._largest:
                raise TooManyStates(
                    f"The game's states keep growing: after {found:,} of them they are too "
                    f"large to hold, such as {brief(newest)}. {self._cure or _CURE}"
                )

    def check_options(self, options: int) -> None:
        """Raise if a game's choices have too many options in all."""
        if options > self.most_options:
            raise TooManyStates(
                f"The game's choices have more than {self.most_options:,} options in all. Offer "
                "fewer, such as stakes in larger units; end the game at some goal; or raise "
                f"max_states, which allows {OPTIONS_A_STATE} options for each state."
            )

    def should_look_ahead(self) -> bool:
        """Whether `LOOK_AHEAD_AFTER` seconds have passed, and there has been no look ahead yet."""
        return time.process_time() > self._look_at

    def look_ahead(self, replay: Replay, states: dict[State, int], expanded: int) -> None:
        """Raise if random walks show that a limit is passed. Warn if the game is merely slow."""
        self._look_at = float("inf")
        found, probe = len(states), _RandomWalk(replay)
        for found in probe.from_states(states):  # noqa: B007
            if found > self.most_states:
                raise self._too_many(next(reversed(states)))
            self.check_options(probe.options)
            if probe.paths > self._most_paths:
                raise TooManyStates(
                    f"The game's turns have more than {self._most_paths:,} paths in all. Draw only "
                    "what matters, as luck.flip(1 / n) does for luck.roll(n) == 1; use "
                    "game.simulate(10_000); or raise max_states."
                )
        paths = replay.paths_listed // expanded
        if paths > WIDE_TURN and paths * found > SLOW_GAME:
            warn(
                f"This will be slow: the game has at least {found:,} states, and a turn has about "
                f"{paths:,} paths. {SAME_DRAWS}"
            )

    def _too_many(self, state: State) -> TooManyStates:
        return TooManyStates(
            f"The game has more than {self.most_states:,} states, such as {brief(state)}. "
            f"{self._cure or for_a_walk(state) + _CURE}"
        )


def _bytes(state: State, neighbour: State) -> int:
    """The memory that a state takes, leaving out the parts that it shares with its neighbour."""
    size = sys.getsizeof(state)
    if isinstance(state, tuple) and isinstance(neighbour, tuple):
        shared = set(map(id, neighbour))
        size += sum(sys.getsizeof(part) for part in state[:16] if id(part) not in shared)
    return size


class _RandomWalk:
    """A random walk over the states, which repeats its last picks while they find new states."""

    def __init__(self, replay: Replay) -> None:
        self._turn, self._luck = replay.rules, Luck(self._draw, replay.requests)
        self._choosers = [Chooser(side, self._decide) for side in (YOU, RIVAL)[: replay.sides]]
        self._random = random.Random(0)
        self._script: list[float] = []
        self._depth = self._options = self._widest = 0
        self.options = self.paths = 0  # the new states have at least so many in all

    def from_states(self, states: dict[State, int]) -> Iterator[int]:
        """The number of states so far, now and then as it grows."""
        seen = set(map(hash, states))  # different hashes prove different states, in less memory
        restarts = list(islice(reversed(states), RESTARTS))
        state, is_new, misses = restarts[0], False, 0
        deadline = time.process_time() + LOOK_AHEAD_FOR
        for turns in count():
            result = self._take_turn(state)
            if is_new:
                self.options += self._options
                self.paths += self._widest
                if turns < RESTARTS or not turns % 16:
                    yield len(seen)
            if is_new := type(result) is not End and (name := hash(result)) not in seen:
                seen.add(name)
                state = result
                if len(restarts) < RESTARTS:
                    restarts.append(state)
                elif not turns % 8:
                    restarts[turns // 8 % RESTARTS] = state
            else:
                misses += 1
                if misses > SPARE_MISSES + turns // 4:
                    return
                self._script.clear()
                state = state if misses % 4 else self._random.choice(restarts)
            if sys.getsizeof(state) > LARGEST_STATE // 100 or (
                not turns % 256 and time.process_time() > deadline
            ):
                return

    def _take_turn(self, state: State) -> State | End:
        self._depth = self._options = self._widest = 0
        try:
            return read_result(self._turn(state, self._luck, *self._choosers))
        except Exception as error:
            blame(error, lambda state, luck: self._turn(state, luck, *self._choosers), state)

    def _place(self, size: int) -> int:
        depth = self._depth
        self._depth = depth + 1
        if depth == len(self._script):
            if depth > MAX_DRAWS:
                raise endless_turn()
            self._script.append(self._random.random())
        return int(self._script[depth] * size)

    def _draw(self, kind: str, odds: Odds, options: Options[Option], /) -> Option:
        if odds.paths > self._widest:
            self._widest = odds.paths
            if odds.paths > MAX_PATHS:
                raise too_many_paths(MAX_PATHS)
        if type(odds) is Uniform:  # which need not be listed
            return options[self._place(odds.paths)]
        if not odds.picks:
            odds.list_picks()
        return options[odds.picks[self._place(len(odds.picks))]]

    def _decide(self, side: int, options: tuple[Hashable, ...], knowing: Hashable) -> Hashable:
        if len(options) > MAX_PATHS:
            raise too_many_paths(MAX_PATHS, "option")
        self._options += len(options)
        return options[self._place(len(options))]

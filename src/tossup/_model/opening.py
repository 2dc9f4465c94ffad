"""A short cut for the usual turn with choices: one that opens with its only choice, or has none.

Such a turn needs no tree. It is an ordinary turn for each option, and is replayed as one. Any other
turn, and any misuse of a chooser, is left to `TreeReplay`.
"""

from __future__ import annotations

from collections.abc import Hashable
from types import FunctionType
from typing import Any

from tossup._model.draws.odds import Score
from tossup._model.draws.requests import Requests
from tossup._model.positions import NOBODY, Position
from tossup._model.replay import ANY_FORK, MAX_PATHS, NO_FORK, Numbering, Replay
from tossup.chooser import RIVAL, UNSAID, YOU, Chooser
from tossup.luck import Luck
from tossup.turn import End, State, Turn

_new = tuple.__new__


class _NotAnOpening(BaseException):
    """The turn needs a tree. No `except Exception` in a turn may swallow this."""


class OpeningReplay(Replay):
    """Lists the turn once for each option, taking the one at `place`."""

    def __init__(self, turn: Turn, sides: int, requests: Requests) -> None:
        choosers = tuple(_OpeningChooser(side, self) for side in (YOU, RIVAL)[:sides])
        with_choosers = _with_last_arguments(turn, choosers)

        def from_the_start(state: State, luck: Luck) -> State | End:
            self.may_choose = True
            return with_choosers(state, luck)

        super().__init__(from_the_start, requests)
        self.one_fork_turn = with_choosers
        self.side, self.place, self.may_choose = NOBODY, 0, True
        self.option: Hashable = None
        self._options: tuple[Hashable, ...] = ()  # those of the latest choice, in any state
        self.listed: list[Hashable] = []  # the same, to compare with a list
        self._offered: dict[Any, tuple[Hashable, ...]] = {}  # so that equal options share memory

    def position(self, state: State, space: Numbering) -> Position | None:
        """The position at this state, or None if the turn needs a tree."""
        self.side, self.place, self.may_choose = NOBODY, 0, True
        try:
            rows = [self.row(state, space)]
            options = self._options if self.side else ()
            while (place := len(rows)) < len(options):
                self.place, self.may_choose = place, True
                rows.append(self.row(state, space))
        except (_NotAnOpening, TypeError):  # the tree's chooser explains wrong arguments
            return None
        return _new(Position, (self.side, options, rows))

    def offer(self, listed: list[Any]) -> None:
        """Note options that differ from the latest."""
        options = tuple(listed)
        if self.side or len(options) > MAX_PATHS:
            raise _NotAnOpening
        try:
            self._options = self._offered.setdefault((options, type(options[-1])), options)
        except TypeError:
            raise _NotAnOpening from None
        self.listed = listed.copy()

    def has_drawn(self) -> bool:
        """Whether any fork so far is more than a score."""
        forks = (self.first, *self._script[: self._depth])
        return any(odds is not NO_FORK and type(odds) is not Score for odds in forks)


class _OpeningChooser(Chooser):
    """A chooser that reads its option straight from the replay, since best play calls it most."""

    __slots__ = ("_replay",)

    def __init__(self, side: int, replay: OpeningReplay) -> None:
        self._side, self._replay = side, replay

    # Python calls a function faster if it has no *stray and no keyword-only parameter.
    def choose(self, options: Any, knowing: Any = UNSAID) -> Any:  # type: ignore[override]
        replay = self._replay
        # A path that has yet to reach the fork repeats the first path, and so makes its choice.
        if replay.expected is replay.first:
            return replay.option
        if knowing is not UNSAID or not replay.may_choose:
            raise _NotAnOpening
        if replay.expected is not ANY_FORK and replay.has_drawn():
            raise _NotAnOpening
        if type(options) is not list or not options:
            options = list(self._checked(options, ()))
        if options != replay.listed or type(options[-1]) is not type(replay.listed[-1]):
            replay.offer(options)
        replay.side, replay.may_choose, replay.option = self._side, False, options[replay.place]
        return replay.option


def _with_last_arguments(turn: Turn, choosers: tuple[Chooser, ...]) -> Turn:
    """The turn as a function of the state and luck. Defaults are quicker than a wrapper."""
    if type(turn) is not FunctionType or hasattr(turn, "__wrapped__"):
        return lambda state, luck: turn(state, luck, *choosers)
    defaults = (*choosers, *(turn.__defaults__ or ()))
    copy = FunctionType(turn.__code__, turn.__globals__, None, defaults, turn.__closure__)
    copy.__kwdefaults__ = turn.__kwdefaults__
    return copy

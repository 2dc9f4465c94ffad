"""The audit: checks of a turn for mistakes that would give a wrong answer and no error.

- A call to a random number generator changes that generator's state.
- Memory outside the state, such as a counter, makes a state's row differ when it is replayed.
  A global total that is far from its goal may change no row, so `bytecode` looks for one too.
- `luck.flip == "H"` raises in that replay, whose `StrictLuck` has methods that may only be called.
- `if luck.flip():` and `luck.flip() == "heads"` are noted by `Side`. They are refused if no row
  changes when that flip is made to give only heads.
"""

from __future__ import annotations

import random
import sys
from collections.abc import Callable, Sequence
from enum import Enum
from itertools import islice
from types import BuiltinMethodType, CodeType
from typing import Any

from tossup._document import brief
from tossup._model.bytecode import holds_method, running_total
from tossup._model.canonical import ATOMS
from tossup._model.diagnostics import METHODS, StrictLuck, blame
from tossup._model.draws.odds import Hook, Odds, Options
from tossup._model.free_variables import values_read
from tossup._model.modules import if_imported
from tossup._model.replay import Replay, unrepeatable
from tossup.errors import RuleError, Unrepeatable
from tossup.luck import Luck
from tossup.turn import End, State

SourceLine = tuple[CodeType, int]

STATES_REPLAYED = 256
MOST_PATHS_REPLAYED = 20_000
LEAST_REPLAYS = 30  # a stray coin then goes unseen about once in 2**30 tries

_MISSPELT_SIDES = frozenset({0, 1, "h", "t", "head", "heads", "tail", "tails"})


class Audit:
    """Made before the turn is first replayed, so that it can note the state of each generator."""

    def __init__(self, replay: Replay) -> None:
        self._replay, self.replays = replay, [replay]  # all that `goes_as_before` uses
        read = [value for value in values_read(replay.rules) if type(value) not in ATOMS]
        self._codes = [value for value in read if isinstance(value, CodeType)]
        self._generators = _generators_among(read)
        self._before = _states_of(self._generators)
        self._flips = FlipWatch()

    def check(
        self, nodes: Sequence[State], expanded: Sequence[int], goes_as_before: Callable[[int], bool]
    ) -> None:
        """Raise at the first slip. `goes_as_before` expands a node again, and compares."""
        if _states_of(self._generators) != self._before:
            self._find_generator(nodes, expanded, goes_as_before)
        if expanded and (name := running_total(self._codes)):
            counter = Unrepeatable(
                f"the turn changes {name}, which is outside it. Take all chance from luck, and "
                "keep any counter or total in the state: a turn is replayed, not played in order."
            )
            blame(counter, self._replay.turn, nodes[expanded[0]])
        lucks = [replay.luck for replay in self.replays]
        for replay in self.replays:
            replay.luck = StrictLuck(Luck(self._flips.watching(replay.draw), replay.requests))
        try:
            self._replay_sample(nodes, expanded, goes_as_before)
            for line, state in list(self._flips.suspects.items()):
                self._flips.fixed = line
                if self._changes_nothing(expanded, goes_as_before):
                    blame(idle_flip(*line), self._replay.turn, state)
        finally:
            self._flips.fixed = None
            for replay, luck in zip(self.replays, lucks, strict=True):
                replay.luck = luck

    def _find_generator(
        self, nodes: Sequence[State], expanded: Sequence[int], expand: Callable[[int], bool]
    ) -> None:
        # Twice, since a turn that seeds a generator leaves it in the same state each time.
        for node in expanded:
            once, twice = ((expand(node), _states_of(self._generators))[1] for _ in "12")
            if once != twice:
                stray = Unrepeatable(
                    "the turn uses a random number generator, which cannot be replayed. Take all "
                    "chance from luck, not from random: luck.flip, luck.roll or luck.choose."
                )
                blame(stray, self._replay.turn, nodes[node])

    def _replay_sample(
        self, nodes: Sequence[State], expanded: Sequence[int], goes_as_before: Callable[[int], bool]
    ) -> None:
        replay, sample = self._replay, expanded
        is_large = len(expanded) > STATES_REPLAYED or replay.paths_listed > MOST_PATHS_REPLAYED
        is_partial = is_large and not holds_method(self._codes, METHODS)
        if is_partial and len(expanded) > STATES_REPLAYED:
            half = STATES_REPLAYED // 2
            sample = [*expanded[:half], *expanded[: half : -(len(expanded) // half)]]
        began, calls = replay.paths_listed, 0
        while sample and calls < LEAST_REPLAYS:
            for node in sample:
                self._flips.state = state = nodes[node]
                size, before = len(nodes), replay.paths_listed
                # One extra call, in case a counter's period divides the number of paths.
                first = [next(replay.paths(state))]
                if not goes_as_before(node):
                    blame(_why_different(nodes[size:]), replay.turn, state)
                calls += 1
                # Differences can cancel in the sum of many paths, so compare some one by one.
                if replay.paths_listed - before > LEAST_REPLAYS:
                    calls += LEAST_REPLAYS
                    once, twice = ([*islice(replay.paths(state), LEAST_REPLAYS)] for _ in "12")
                elif calls < LEAST_REPLAYS:
                    calls += 1
                    once, twice = first, [next(replay.paths(state))]
                else:
                    continue
                if once != twice:
                    blame(unrepeatable(), replay.turn, state)
                if is_partial and replay.paths_listed - began > MOST_PATHS_REPLAYED:
                    return

    def _changes_nothing(self, nodes: Sequence[int], goes_as_before: Callable[[int], bool]) -> bool:
        try:
            return all(map(goes_as_before, nodes))
        except Exception:  # with heads every time the turn has taken another course
            return False


class FlipWatch:
    """Notes each line whose flip `Side` reports, with the state. The `fixed` line gives heads."""

    def __init__(self) -> None:
        self.suspects: dict[SourceLine, State] = {}
        self.fixed: SourceLine | None = None
        self.state: State = None

    def watching(self, hook: Hook) -> Hook:
        """The same hook, but with flips that report to this watch."""

        def draw(kind: str, odds: Odds, options: Options[Any], /) -> Any:
            value = hook(kind, odds, options)
            if kind != "flip" or len(odds.picks) == 1:
                return value
            caller = sys._getframe(2)  # noqa: SLF001 (documented, despite its name)
            line = caller.f_code, caller.f_lineno
            side = Side("H" if line == self.fixed else value)
            side.report = lambda: self.suspects.setdefault(line, self.state)
            return side

        return draw


class Side(str):
    """What a flip shows. It reports a test that is the same for both "H" and "T"."""

    report: Callable[[], object]
    __hash__ = str.__hash__

    def __bool__(self) -> bool:
        self.report()
        return True

    def __eq__(self, other: object) -> bool:
        if type(other) in (str, int, bool) and other not in ("H", "T"):
            spelling = other.lower() if isinstance(other, str) else other
            if spelling in _MISSPELT_SIDES:
                self.report()
        return str.__eq__(self, other)

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)

    def __ne__(self, other: object) -> bool:
        return not self == other  # noqa: SIM201 (this defines !=)


def idle_flip(code: CodeType, line: int) -> RuleError:
    return RuleError(
        f'the flip on line {line}, in {code.co_name}, never changes anything. It gives "H" or '
        '"T", which both count as true, so test luck.flip() == "H".'
    )


def _generators_among(values: Sequence[object]) -> list[Any]:
    """Those among the values, or behind a method such as `rng.choice`, and the shared ones."""
    owners = [v.__self__ if isinstance(v, BuiltinMethodType) else v for v in values]
    found = [random, *(value for value in owners if type(value) is random.Random)]
    if numpy := if_imported("numpy.random"):
        found += [numpy, *(v for v in owners if type(v) in (numpy.RandomState, numpy.Generator))]
    return found


def _states_of(generators: Sequence[Any]) -> list[object]:
    states: list[object] = []
    for each in generators:
        if hasattr(each, "getstate"):
            states.append(each.getstate())
            continue
        is_older = hasattr(each, "get_state")
        state = each.get_state(legacy=False) if is_older else each.bit_generator.state
        parts = (*state["state"].values(), state.get("has_uint32"), state.get("has_gauss"))
        states.append([bytes(part) if hasattr(part, "shape") else part for part in parts])
    return states


def _why_different(new_nodes: Sequence[State | End]) -> RuleError:
    for node in new_nodes:
        if _equals_only_itself(node.outcome if isinstance(node, End) else node):
            return RuleError(
                f"the turn returned {brief(node)}, which never equals a copy of itself. "
                "Use a tuple, or a class made with @dataclass(frozen=True)."
            )
    return unrepeatable()


def _equals_only_itself(value: object) -> bool:
    if isinstance(value, tuple | frozenset):
        return any(map(_equals_only_itself, value))
    return value is not None and type(value).__eq__ is object.__eq__ and not isinstance(value, Enum)

"""List every way that one turn can go, by replaying it once for each path.

A *fork* is any point at which a turn can go several ways: a draw, or a choice. It is described by
an `Odds`. A *path* takes one pick at each fork that it meets. The *script* holds the forks of the
current path, and the index of the pick taken at each. This is depth-first search: the last fork
with picks left moves to its next. It assumes only that the same picks give the same result.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, NamedTuple, Protocol

from tossup._model.advice import FEWER_PATHS
from tossup._model.arithmetic import Weight
from tossup._model.canonical import ATOMS
from tossup._model.diagnostics import blame
from tossup._model.draws.odds import Odds, Option, Options, Weighted
from tossup._model.draws.requests import Requests
from tossup._model.graph import Row
from tossup._model.rules import read_result
from tossup.errors import TooManyPaths, Unrepeatable
from tossup.luck import Luck
from tossup.turn import End, State, Turn

if TYPE_CHECKING:
    from tossup._model.values import Exact

MAX_PATHS = 100_000
MAX_DRAWS = 1_000  # on one path
MAX_CALLS = 3_000_000  # the draws on all the paths of a turn

ANY_FORK, _SCRIPTED = Odds(0), Odds(0)  # what is expected before the first fork, and after a second
NO_FORK = Weighted([1], 1)
_new = tuple.__new__  # a third of the time that Row(...) or Leaf(...) takes


class Numbering(Protocol):
    """The nodes so far, and the number of each state. `number` reads and adds any other result."""

    nodes: list[State | End]
    states: dict[State, int]

    def number(self, result: State, source: State) -> int: ...


class Leaf(NamedTuple):
    """The end of one path: where it leads, with chance `weight / total`, its flips and score."""

    to: State | End
    weight: Weight
    total: Weight
    flips: int
    score: int | Exact


def unrepeatable() -> Unrepeatable:
    """The error for a turn that does not do the same thing twice."""
    return Unrepeatable(
        "the turn did different things when replayed with the same luck. Take all chance from "
        "luck, not from random, and keep any counter in the state, not outside the function."
    )


def endless_turn() -> TooManyPaths:
    """The error for a turn that keeps calling luck."""
    return TooManyPaths(
        f"the turn called luck more than {MAX_DRAWS:,} times, as a loop such as "
        'while luck.flip() == "H" does. Make that loop a turn: flip once, and return '
        "a state that remembers how far you have got."
    )


def _long_turn() -> TooManyPaths:
    return TooManyPaths(
        f"one turn has so many long paths that they make more than {MAX_CALLS:,} draws in all. If "
        "it has a loop, make that loop a turn: draw once, and return a state that remembers how "
        "far you have got."
    )


def too_many_paths(limit: int, kind: str = "") -> TooManyPaths:
    """The error for a turn that is too big to list, with the cure for its kind of draw."""
    cure = f"{FEWER_PATHS[kind]}, " if kind in FEWER_PATHS else ""
    return TooManyPaths(
        f"one turn has more than {limit:,} paths, which is the limit. Split it into shorter "
        f"turns, {cure}or use game.simulate()."
    )


class Replay:
    """`draw` is the hook of `luck`. `turn` is the user's `rules`, with any choosers filled in."""

    def __init__(self, turn: Turn, requests: Requests) -> None:
        self.turn = self.rules = self.one_fork_turn = turn
        self.requests, self.sides = requests, 0
        self.luck = Luck(self.draw, requests)
        self.most_paths = MAX_PATHS
        self._script: list[Odds] = []
        self._places: list[int] = []
        self.paths_listed = 0  # by `paths`, and so not by the short cut in `row`
        self._depth = 0
        # A turn with one fork needs no script: only the fork to expect, and the pick to take there.
        self.expected: Odds | None = None
        self._pick: Hashable = None
        self.first: Odds = NO_FORK

    def draw(self, kind: str, odds: Odds, options: Options[Option], /) -> Option:
        """The hook: what the script says, or the first pick of a fork that is new to it."""
        if odds is self.expected:
            self.expected = None
            return options[self._pick]
        if self.expected is ANY_FORK:
            self.expected, self.first = None, odds
        else:
            depth = self._depth
            self._depth, self.expected = depth + 1, _SCRIPTED
            if depth < len(self._script):
                if self._script[depth] is not odds:
                    raise unrepeatable()
                return options[odds.picks[self._places[depth]]]
            if depth >= MAX_DRAWS:
                raise endless_turn()
            self._script.append(odds)
            self._places.append(0)
        if odds.paths > self.most_paths:
            is_single = kind in ("roll", "choose", "total")
            raise too_many_paths(self.most_paths, "" if is_single else kind)
        if not odds.picks:
            odds.list_picks()
        return options[odds.picks[0]]

    def row(self, state: State, space: Numbering) -> Row:
        """One turn from this state, with its results numbered in the space."""
        turn, luck, known = self.one_fork_turn, self.luck, space.states
        if self._script:
            del self._script[:], self._places[:]
        self.expected, self.first, self._depth = ANY_FORK, NO_FORK, 0
        targets: list[int] = []
        try:  # Most turns have at most one fork. Exploring spends its time in this loop.
            result = turn(state, luck)
            odds = self.first
            if not (self._depth or odds.score):
                for self._pick in odds.picks:  # noqa: B020
                    if targets:
                        self.expected = odds
                        result = turn(state, luck)
                        if self.expected is not None:
                            break
                    if (node := known.get(result)) is None:
                        kind = type(result)
                        if kind is int or (kind is tuple and ATOMS.issuperset(map(type, result))):
                            node = known[result] = len(space.nodes)  # it is canonical already
                            space.nodes.append(result)
                        else:
                            node = space.number(result, state)
                    targets.append(node)
                else:
                    return _new(Row, (targets, odds.weights, odds.total, odds.flips_each, ()))
        except Exception as error:
            failure: Exception | None = error
        else:
            failure = None
        row = self._gathered(state, space)  # this meets a failure again, and can say more about it
        if failure:
            blame(failure, turn, state)
        return row

    def _gathered(self, state: State, space: Numbering) -> Row:
        """The row of any turn. Paths with the same result, flips and score become one move."""
        leaves = list(self.paths(state))
        weights, total = self.requests.arithmetic.over_one_total(
            [(leaf.weight, leaf.total) for leaf in leaves]
        )
        moves: dict[tuple[State | End, int, Exact], Weight] = {}
        for leaf, weight in zip(leaves, weights, strict=True):
            move = leaf.to, leaf.flips, leaf.score
            moves[move] = moves.get(move, 0) + weight
        results, flips, scores = zip(*moves, strict=True)
        counts = flips if any(flips) else (), scores if any(scores) else ()
        targets = [space.number(to, state) for to in results]
        return Row(targets, tuple(moves.values()), total, *counts)

    def paths(self, state: State) -> Iterator[Leaf]:
        """Each path in turn."""
        script, places = self._script, self._places
        del script[:], places[:]
        so_far: list[tuple[Weight, Weight, int, Exact]] = [(1, 1, 0, 0)]  # after each fork
        self.expected, self.first, calls = None, NO_FORK, 0
        try:
            for _ in range(self.most_paths):
                self._depth = 0
                result = self.turn(state, self.luck)
                if self._depth != len(script):
                    raise unrepeatable()
                if (calls := calls + self._depth) > MAX_CALLS:
                    raise _long_turn()
                self.paths_listed += 1
                result = read_result(result)
                weight, total, flips, score = so_far[-1]
                for depth in range(len(so_far) - 1, len(script)):
                    odds = script[depth]
                    weight, total = weight * odds.weights[places[depth]], total * odds.total
                    flips, score = flips + odds.flips, score + odds.score
                    so_far.append((weight, total, flips, score))
                yield _new(Leaf, (result, weight, total, flips, score))
                while script and places[-1] + 1 == len(script[-1].picks):
                    del script[-1], places[-1]
                if not script:
                    return
                places[-1] += 1
                del so_far[len(script) :]
            raise too_many_paths(self.most_paths, self._commonest_kind(state))
        except Exception as error:
            self._depth = 0
            blame(error, self.turn, state, self.luck)

    def _commonest_kind(self, state: State) -> str:
        """The kind of draw that does most to multiply the paths of this turn."""
        paths: dict[str, int] = {"": 1}

        def first_pick(kind: str, odds: Odds, options: Options[Option], /) -> Option:
            paths[kind] = paths.get(kind, 1) * odds.paths
            return self.draw(kind, odds, options)

        del self._script[:], self._places[:]
        self._depth = 0
        self.turn(state, Luck(first_pick, self.requests))
        return max(paths, key=paths.__getitem__)

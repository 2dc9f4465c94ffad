"""One turn as a tree of draws, and that tree with the results that a question treats alike merged.

Two options of a draw are *alike* if exchanging one for the other never changes the verdict. So for
"at least one six", a die has two *classes* of face: 6, and not 6. Equal subtrees are found by
numbering them from the leaves upwards, as in a reduced decision diagram.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, TypeAlias

from sympy import Expr

from tossup._document import label
from tossup._model.arithmetic import Arithmetic
from tossup._model.draws.dice import DiceTotal, SortedDice
from tossup._model.draws.requests import Requests
from tossup._model.paths import Call, Tracer
from tossup._model.replay import Leaf
from tossup._model.state_space import in_fitting_arithmetic
from tossup.turn import State, Turn
from tossup.working.counting.sources import Branch, Pick, Source

DEEPEST = 100  # draws on one path
MOST_THROWS = 8_000  # of several dice, for them to be followed one die at a time

Verdict = Callable[[Leaf], Hashable]
Traced = tuple[Leaf, list[Call]]


class DrawNode(NamedTuple):
    """A draw, and what follows each of its picks."""

    source: Source
    children: Sequence["Subtree"]


Subtree: TypeAlias = DrawNode | Leaf


class MergedPath(NamedTuple):
    """A path through merged classes, and the verdict at its end."""

    branches: tuple[Branch, ...]
    verdict: Hashable


class TurnTree:
    """Every path of one turn. The `root`, which fills in `sources`, is None if one is too long."""

    def __init__(self, turn: Turn, state: State) -> None:
        def trace(arithmetic: Arithmetic) -> list[Traced]:
            self._requests = Requests(arithmetic)
            return list(Tracer(turn, self._requests).traced(state))

        self.paths = in_fitting_arithmetic(trace)
        self.sources: dict[Hashable, Source] = {}

    @cached_property
    def root(self) -> Subtree | None:
        is_deep = max(len(calls) for _, calls in self.paths) > DEEPEST
        return None if is_deep else self._grown(self.paths, 0)

    @cached_property
    def leaves(self) -> list[tuple[Leaf, Expr]]:
        """The end of each path, with its chance."""
        chances = {(leaf.weight, leaf.total) for leaf, _ in self.paths}
        value = {pair: self._requests.arithmetic.value(*pair) for pair in chances}
        return [(leaf, value[leaf.weight, leaf.total]) for leaf, _ in self.paths]

    @property
    def is_one_draw(self) -> bool:
        """Whether its chances can be read straight from the rules."""
        return not isinstance(root := self.root, DrawNode) or (
            root.source.size == 1 and not any(isinstance(each, DrawNode) for each in root.children)
        )

    def _grown(self, paths: Sequence[Traced], depth: int) -> Subtree:
        leaf, calls = paths[0]
        if len(calls) == depth:
            return leaf
        groups = [list(group) for _, group in groupby(paths, lambda path: path[1][depth].position)]
        children = [self._grown(group, depth + 1) for group in groups]
        call, odds = calls[depth], calls[depth].odds
        if len(children) == 1:
            return children[0]
        if isinstance(odds, DiceTotal | SortedDice) and odds.sides**odds.n <= MOST_THROWS:
            return self._dice(odds, dict(zip(odds.picks, children, strict=True)), ())
        values = [group[0][1][depth].value for group in groups]
        return DrawNode(self._source(call, values), children)

    def _dice(
        self, odds: DiceTotal | SortedDice, after: dict[Hashable, Subtree], faces: Pick
    ) -> Subtree:
        if len(faces) == odds.n:
            return after[sum(faces) if isinstance(odds, DiceTotal) else tuple(sorted(faces))]
        if odds.sides not in self.sources:
            self.sources[odds.sides] = Source.die(odds.sides)
        children = [self._dice(odds, after, (*faces, face)) for face in range(odds.sides)]
        return DrawNode(self.sources[odds.sides], children)

    def _source(self, call: Call, values: Sequence[object]) -> Source:
        """The same object for the same odds and options, wherever they are drawn."""
        key = len(values) if call.kind == "roll" else (call.odds, *map(label, values))
        if key not in self.sources:
            self.sources[key] = Source.of(call.odds, values, self._requests.arithmetic)
        return self.sources[key]


class MergedPaths:
    """A tree's paths as one question sees them. Unless `merged`, each option is its own class."""

    def __init__(self, root: Subtree, verdict: Verdict, *, merged: bool = True) -> None:
        self._verdict = verdict
        self._shapes: dict[Hashable, int] = {}
        self._forks: dict[int, tuple[Hashable, tuple[int, ...]]] = {}
        self._verdicts: dict[int, Hashable] = {}
        self._seen: dict[tuple[int, int], int] = {}
        self._slots: dict[tuple[int, Source], list[tuple[int, ...]]] = defaultdict(list)
        self._root = self._number(root, 0)
        self._branches: dict[Hashable, dict[int, Branch]] = {}
        for (depth, source), rows in self._slots.items():
            futures = list(zip(*rows, strict=True))
            if not merged or len(set(futures)) > 1:
                classes = _alike(source, futures) if merged else range(len(source.names))
                self._branches[depth, source] = source.branches(classes, depth)

    def _number(self, node: Subtree, depth: int) -> int:
        """The same number for equal subtrees."""
        if (id(node), depth) not in self._seen:
            size = len(self._shapes)
            if isinstance(node, Leaf):
                verdict = self._verdict(node)
                found = self._shapes.setdefault((None, verdict), size)
                self._verdicts[found] = verdict
            else:
                children = tuple(self._number(child, depth + 1) for child in node.children)
                shape, size = ((depth, node.source), children), len(self._shapes)
                if (found := self._shapes.setdefault(shape, size)) == size:
                    self._forks[found] = shape
                    self._slots[depth, node.source].append(children)
            self._seen[id(node), depth] = found
        return self._seen[id(node), depth]

    def __iter__(self) -> Iterator[MergedPath]:
        return self._below(self._root, ())

    def _below(self, node: int, above: tuple[Branch, ...]) -> Iterator[MergedPath]:
        if node in self._verdicts:
            yield MergedPath(above, self._verdicts[node])
            return
        slot, children = self._forks[node]
        if slot not in self._branches:  # a draw that makes no difference
            yield from self._below(children[0], above)
            return
        for place, branch in self._branches[slot].items():
            yield from self._below(children[place], (*above, branch))


def _alike(source: Source, futures: Sequence[Hashable]) -> Sequence[int]:
    """For each option, the first that is like it. `futures` says what follows each pick."""
    options = range(len(source.names))
    if not source.merges:
        return options
    after = dict(zip(source.picks, futures, strict=True))
    if source.size == 1:
        first: dict[Hashable, int] = {}
        return [first.setdefault(after[option,], option) for option in options]
    holding: dict[int, list[Pick]] = defaultdict(list)
    for pick in after:
        for option in set(pick):
            holding[option].append(pick)

    def can_replace(old: int, new: int) -> bool:
        for pick in holding[old]:
            changed = list(pick)
            changed[pick.index(old)] = new
            if source.arranged(changed) not in after and new in pick:  # none is left: swap them
                changed[pick.index(new)] = old
            if after.get(source.arranged(changed), after[pick]) != after[pick]:
                return False
        return True

    classes: list[int] = []
    for option in options:
        like = (other for other in dict.fromkeys(classes) if can_replace(option, other))
        classes.append(next(like, option))
    # Single exchanges only suggest the classes. They stand if they decide what follows.
    decided: dict[Pick, Hashable] = {}
    for pick, future in after.items():
        if decided.setdefault(source.arranged(classes[o] for o in pick), future) != future:
            return options
    return classes

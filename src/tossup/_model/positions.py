"""The positions of a game with choices: who chooses at each, and a row of odds for each option."""

from __future__ import annotations

from array import array
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, chain
from typing import Any, NamedTuple

from tossup._model.arithmetic import Weight
from tossup._model.graph import Row

NOBODY = 0  # the side at a position where luck alone moves


class Position(NamedTuple):
    """A point where `side` takes one of the `options`, and the matching row says what follows.

    Where nobody chooses there is one row and no option. An End has neither.
    """

    side: int
    options: tuple[Hashable, ...]
    rows: Sequence[Row]


FINISHED = Position(NOBODY, (), ())


class Positions:
    """A list of positions in compressed sparse row form, which takes a fifth of the memory.

    Node `n` has the rows from `first_row[n]` up to `first_row[n + 1]`, and row `r` has the
    `targets` from `first_move[r]` up to `first_move[r + 1]`. Flips are not kept.
    """

    def __init__(self) -> None:
        self.sides = array("b")
        self.options: list[tuple[Hashable, ...]] = []
        # Unsigned arrays are filled far more quickly than signed ones.
        self.first_row, self.first_move, self.targets = array("I", [0]), array("I", [0]), array("I")
        # One entry for each row. Rows that come from the same draw share these objects.
        self.weights: list[Sequence[Weight]] = []
        self.totals: list[Weight] = []
        self.scores: list[Sequence[Any]] = []

    def extend(self, batch: Sequence[Position]) -> None:
        """Add the positions of the next nodes."""
        if not batch:
            return
        sides, options, rows = zip(*batch, strict=True)
        self.sides.extend(sides)
        self.options += options
        _add_lengths(self.first_row, rows)
        if any(rows):
            targets, weights, totals, _, scores = zip(*chain.from_iterable(rows), strict=True)
            _add_lengths(self.first_move, targets)
            self.targets.fromlist(list(chain.from_iterable(targets)))
            self.weights += weights
            self.totals += totals
            self.scores += scores

    def __len__(self) -> int:
        return len(self.sides)

    def __getitem__(self, node: int) -> Position:
        return Position(self.sides[node], self.options[node], self.rows(node))

    def __iter__(self) -> Iterator[Position]:
        return map(self.__getitem__, range(len(self)))

    def rows(self, node: int) -> list[Row]:
        """The row of each option."""
        first, targets = self.first_move, self.targets
        return [
            Row(
                targets[first[row] : first[row + 1]].tolist(),
                self.weights[row],
                self.totals[row],
                (),
                self.scores[row],
            )
            for row in range(self.first_row[node], self.first_row[node + 1])
        ]

    def successors(self, node: int) -> Sequence[int]:
        """The targets of all the node's rows."""
        first_row, first_move = self.first_row, self.first_move
        return self.targets[first_move[first_row[node]] : first_move[first_row[node + 1]]]


def _add_lengths(starts: array[int], parts: Iterable[Sequence[object]]) -> None:
    starts.fromlist(list(accumulate(map(len, parts), initial=starts.pop())))


def mean_score(row: Row) -> Fraction:
    """What a row is expected to score."""
    if not row.scores:
        return Fraction(0)
    scored = sum(int(w) * score for w, score in zip(row.weights, row.scores, strict=True))
    return Fraction(scored, int(row.total))

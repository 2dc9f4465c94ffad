"""Where a walk that is said to repeat might not: the states at which to check that promise.

Rules that change from some state on are found by any state far enough out. A single wall, as in
`x == goal`, is found in two ways: by the numbers that the turn can read, and by playing the turn
with a `_Probe` for the state, which records each comparison that is made with it.
"""

from __future__ import annotations

import math
import operator
import random
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from itertools import product
from numbers import Real
from typing import Any

from tossup._model.free_variables import values_read
from tossup._model.moves import MoveReader
from tossup.errors import TossupError
from tossup.luck import Luck
from tossup.turn import Turn

NEAREST = 300  # states, all of which are checked
FAR = 2**62
MOST_NUMBERS = 5_000
MOST_COMBINED = (20, 7)  # numbers that are combined by one operation, and by two
MOST_COMPARISONS = 2_000  # in one turn
MOST_PROBES = 30

StateFunction = Callable[[int], Any]  # of the state
ComparedSides = tuple[StateFunction, StateFunction]


def suspects(turn: Turn, first: int, steps: Collection[int]) -> Iterator[int]:
    """States farther out than `first`, on the same side. The likeliest to differ come first."""
    side, edge = (1 if first > 0 else -1), abs(first)
    yield from range(first + side, first + side * NEAREST, side)
    round_numbers = [*(2**i for i in range(20)), *(10**i for i in range(7))]
    scatter = random.Random(0).sample(range(10**6), 20)
    landings = {*round_numbers, *_numbers(turn), *_turning_points(turn, side, edge)}
    sizes = {size - step for size in landings for step in {-1, 0, 1, *steps}}
    yield from (side * size for size in sorted({*sizes, *scatter}) if size >= edge + NEAREST)


def _numbers(turn: Turn) -> set[int]:
    """The sizes of the numbers that the turn can read and, if they are few, of formulas in them."""
    read: list[Any] = []
    for value in values_read(turn):
        read += [value.start, value.stop, value.step] if isinstance(value, range) else [value]
    sizes: list[Any] = [abs(x) for x in read if isinstance(x, Real)]
    numbers = {int(size) for size in sizes if size < math.inf}
    if len(numbers) > MOST_NUMBERS:
        raise TossupError(
            f"The turn reads more than {MOST_NUMBERS:,} numbers, too many to check that the walk "
            "repeats. Leave out repeats_beyond if it has a wall, or use game.bounds(1e-9)."
        )
    operands = tuple(numbers)
    for most in MOST_COMBINED:
        for low, high in map(sorted, product(numbers, operands if len(operands) <= most else ())):
            numbers |= {high + low, high - low, high * low, high // (low or 1)}
    return numbers


def _turning_points(turn: Turn, side: int, edge: int) -> set[int]:
    """The sizes at which a comparison changes its answer. Beyond each, new ones may be made."""
    found, waiting = set(), [edge]
    for size in waiting:
        for left, right in _comparisons(turn, side * size):
            with suppress(ArithmeticError, TypeError):
                point = _first_change(left, right, side, size)
                if point and point not in found:
                    found.add(point)
                    waiting += [point, point + 1] if len(waiting) < MOST_PROBES else []
    return found


def _first_change(left: StateFunction, right: StateFunction, side: int, size: int) -> int | None:
    """Where the two sides next change their order, by doubling and then bisection."""

    def order(size: int) -> int:
        first, second = left(side * size), right(side * size)
        return int(bool(first > second)) - int(bool(first < second))

    here, stride = order(size), 1
    while order(size + stride) == here:
        if (stride := 2 * stride) > FAR:
            return None
    return size + bisect_left(range(stride), True, key=lambda step: order(size + step) != here)


def _comparisons(turn: Turn, state: int) -> list[ComparedSides]:
    made: list[ComparedSides] = []

    def watched(_: object, luck: Luck) -> int:
        turn(_Probe.of(state, lambda x: x, made), luck)
        return 0

    with suppress(Exception):  # only what it compared matters; the real state is played later
        MoveReader(watched)(state)
    return made


def _formula(value: object) -> StateFunction:
    return value.formula if isinstance(value, _Probe) else lambda _: value


class _Probe(int):
    """A whole number that knows how it was worked out from the state."""

    formula: StateFunction
    made: list[ComparedSides]

    @classmethod
    def of(cls, value: int, formula: StateFunction, made: list[ComparedSides]) -> _Probe:
        probe = cls(value)
        probe.formula, probe.made = formula, made
        return probe

    def __hash__(self) -> int:
        return hash(int(self))


def _tracked(operation: Callable[..., Any], *, reflected: bool = False) -> Callable[..., Any]:
    def method(self: _Probe, *others: object) -> Any:
        operands = (*others, self) if reflected else (self, *others)
        result = operation(*(int(x) if isinstance(x, _Probe) else x for x in operands))
        formulas = [_formula(operand) for operand in operands]
        if type(result) is int:
            return _Probe.of(result, lambda x: operation(*(f(x) for f in formulas)), self.made)
        if isinstance(others[0], Real) and operation.__name__ in _COMPARISONS:
            if len(self.made) > MOST_COMPARISONS:
                raise OverflowError  # as when `x in range(...)` tries each member in turn
            self.made.append((formulas[0], formulas[1]))
        return result

    return method


_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
for _name in (*_COMPARISONS, "add", "sub", "mul", "floordiv", "mod", "neg", "abs"):
    setattr(_Probe, f"__{_name}__", _tracked(getattr(operator, _name)))
for _name in ("add", "sub", "mul"):
    setattr(_Probe, f"__r{_name}__", _tracked(getattr(operator, _name), reflected=True))

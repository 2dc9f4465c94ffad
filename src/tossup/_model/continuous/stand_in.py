"""A continuous draw is a stand-in, and a comparison of it is a fork.

The stand-in does what a number does, but knows nothing itself. It hands each operation to a
*backend*, whose values are formulas (`solve`), arrays (`simulate`) or intervals (`bounds`).
"""

from __future__ import annotations

import math
import numbers
from abc import ABC, abstractmethod
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import partialmethod
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from tossup._model.canonical import Quotient
from tossup._model.values import is_expression
from tossup.errors import RuleError
from tossup.turn import End

if TYPE_CHECKING:
    from tossup._model.continuous.laws import Law

FUNCTIONS = ("sqrt", "exp", "log", "sin", "cos", "tan", "arcsin", "arccos", "arctan")

Part = TypeVar("Part")
_HALF = Fraction(1, 2)


class Backend(ABC):
    """One way of working with draws. It has its own type of value."""

    @abstractmethod
    def draw(self, law: Law) -> Any:
        """A new draw, as the turn is to see it. Each parameter is a number or a `StandIn`."""

    @abstractmethod
    def constant(self, number: Any) -> Any:
        """The value of a number or a SymPy formula, as the user wrote it."""

    @abstractmethod
    def apply(self, name: str, *values: Any) -> Any:
        """The value of an operator or one of the `FUNCTIONS`, by NumPy's name for it."""

    @abstractmethod
    def is_less(self, first: Any, second: Any) -> bool:
        """Whether first < second on this path. The other comparisons follow from it."""

    @abstractmethod
    def floor(self, value: Any) -> int:
        """The whole part, on this path."""

    @abstractmethod
    def heads(self, flips: int, chance: Any) -> int:
        """The number of heads in some flips of a coin whose chance is a value from 0 to 1."""

    @abstractmethod
    def score(self, value: Any) -> None:
        """Add to the score."""

    def is_equal(self, first: Any, second: Any) -> bool:
        """Whether first == second on this path."""
        return not self.is_less(first, second) and not self.is_less(second, first)

    def value(self, number: Any) -> Any:
        """The value of a stand-in or of a number."""
        if type(number) is not StandIn:
            return self.constant(number)
        if number.backend is not self:
            raise RuleError(
                "the turn uses a draw that was kept from another turn. Keep it in the state."
            )
        return number.value


def _operator(name: str) -> tuple[Callable[[StandIn, Any], Any], Callable[[StandIn, Any], Any]]:
    """The methods for `x + y` and for `y + x`, where x is a stand-in."""

    def applied(backend: Backend, first: Any, second: Any) -> Any:
        return StandIn(backend, backend.apply(name, backend.value(first), backend.value(second)))

    return (
        lambda x, y: applied(x.backend, x, y) if _is_number(y) else NotImplemented,
        lambda x, y: applied(x.backend, y, x) if _is_number(y) else NotImplemented,
    )


class StandIn:
    """A number that depends on continuous draws. `value` is the backend's own."""

    __slots__ = ("backend", "value")

    def __init__(self, backend: Backend, value: Any) -> None:
        self.backend, self.value = backend, value

    def __repr__(self) -> str:
        return "<a draw>"

    def __format__(self, spec: str) -> NoReturn:
        raise RuleError("the turn writes a continuous draw as text. Keep it as a number.")

    def __str__(self) -> str:
        return format(self)

    def _apply(self, name: str) -> StandIn:
        return StandIn(self.backend, self.backend.apply(name, self.value))

    __add__, __radd__ = _operator("add")
    __sub__, __rsub__ = _operator("subtract")
    __mul__, __rmul__ = _operator("multiply")
    __truediv__, __rtruediv__ = _operator("divide")
    __pow__, __rpow__ = _operator("power")

    def __pos__(self) -> StandIn:
        return self

    conjugate = __pos__  # for np.std and np.var

    def __neg__(self) -> StandIn:
        return self._apply("negative")

    def __abs__(self) -> StandIn:
        return self._apply("absolute")

    def _is_less(self, first: Any, second: Any, other: Any) -> Any:
        """Whether first < second, of which one is this stand-in and the other is `other`."""
        if type(other) is not StandIn:
            if not _is_number(other):
                return NotImplemented
            if _is_infinite(other):
                return bool(other > 0) == (other is second)
        return self.backend.is_less(self.backend.value(first), self.backend.value(second))

    def __lt__(self, other: Any) -> Any:
        return self._is_less(self, other, other)

    def __gt__(self, other: Any) -> Any:
        return self._is_less(other, self, other)

    def __le__(self, other: Any) -> Any:
        return not self > other if _is_number(other) else NotImplemented

    def __ge__(self, other: Any) -> Any:
        return not self < other if _is_number(other) else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not _is_number(other) or _is_infinite(other):
            return False
        return self.backend.is_equal(self.value, self.backend.value(other))

    def __bool__(self) -> bool:
        return self != 0

    def __floor__(self) -> int:
        return self.backend.floor(self.value)

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __trunc__(self) -> int:
        return math.ceil(self) if self < 0 else math.floor(self)

    __int__ = __trunc__

    def __round__(self, digits: int | None = None) -> int | Fraction:
        if digits is not None:
            scale = Fraction(10) ** digits
            return Quotient(round(self * scale) / scale)  # so that 3/10 == 0.3
        halfway: Any = self + _HALF
        nearest: int = math.floor(halfway)
        return nearest - 1 if nearest % 2 and halfway == nearest else nearest

    def __floordiv__(self, other: Any) -> Any:
        return math.floor(self / other)

    def __rfloordiv__(self, other: Any) -> Any:
        return math.floor(other / self)

    def __mod__(self, other: Any) -> Any:
        return self - other * (self // other)

    def __rmod__(self, other: Any) -> Any:
        return other - self * (other // self)

    def __float__(self) -> NoReturn:
        raise RuleError(
            "the turn asks for the float of a draw, as float(x) and math.sqrt(x) do, but a draw "
            "stands for all its values at once. Leave out float, and use NumPy's functions: "
            "np.sqrt, np.hypot, np.exp, np.log, np.sin and np.cos."
        )

    def __index__(self) -> NoReturn:
        raise RuleError(
            "the turn uses a draw as a whole number, as range(x) and cards[x] do. "
            "Write int(x), or compare it with numbers."
        )

    def __hash__(self) -> NoReturn:
        raise RuleError(
            "a continuous draw is used as a key of a dict, a member of a set or an argument of "
            "SymPy, but it has infinitely many values. Compare it with numbers, or round it first. "
            "For a function of it use NumPy's, such as np.sqrt."
        )

    def _sympy_(self) -> NoReturn:
        """SymPy then leaves `t < x` and `t + x` to the stand-in."""
        from sympy import SympifyError

        raise SympifyError("a draw. Use NumPy's functions on it, such as np.sqrt, not SymPy's")

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        import numpy as np

        name = ufunc.__name__
        if method != "__call__" or options or name not in _UFUNCS:
            raise RuleError(
                f"np.{name} cannot be used on a draw in this way. "
                f"Use arithmetic, comparisons, np.hypot, np.{', np.'.join(FUNCTIONS)}."
            )
        if any(isinstance(each, list | tuple) or getattr(each, "ndim", 0) for each in inputs):
            arrays = [np.array(each, dtype=object) for each in inputs]
            return np.frompyfunc(_UFUNCS[name], len(inputs), 1)(*arrays)
        plain = (x.item() if isinstance(x, np.generic | np.ndarray) else x for x in inputs)
        return _UFUNCS[name](*plain)


for _name in FUNCTIONS:  # NumPy calls these on an array of stand-ins
    setattr(StandIn, _name, partialmethod(StandIn._apply, _name))  # noqa: SLF001

_UFUNCS: dict[str, Callable[..., Any]] = {
    **{name: getattr(StandIn, name) for name in FUNCTIONS},
    "add": lambda x, y: x + y,
    "subtract": lambda x, y: x - y,
    "multiply": lambda x, y: x * y,
    "divide": lambda x, y: x / y,
    "power": pow,
    "floor_divide": lambda x, y: x // y,
    "remainder": lambda x, y: x % y,
    "negative": lambda x: -x,
    "absolute": abs,
    "square": lambda x: x * x,
    "hypot": lambda x, y: (x * x + y * y).sqrt(),
    "maximum": max,
    "minimum": min,
    "floor": math.floor,
    "ceil": math.ceil,
    "less": lambda x, y: x < y,
    "less_equal": lambda x, y: x <= y,
    "greater": lambda x, y: x > y,
    "greater_equal": lambda x, y: x >= y,
    "equal": lambda x, y: x == y,
    "not_equal": lambda x, y: x != y,
}


def _is_number(value: object) -> bool:
    """Whether a stand-in can be combined with the value."""
    return isinstance(value, (int, float, StandIn, numbers.Real, Decimal)) or is_expression(value)


def _is_infinite(number: object) -> bool:
    if isinstance(number, float):
        return math.isinf(number)
    return type(number) is not int and is_expression(number) and bool(number.is_infinite)


def with_parts(result: Any, change: Callable[[Any], Any]) -> Any:
    """A state or an End, with `change` applied to each part that is not a tuple."""
    if type(result) is End:
        return End(with_parts(result.outcome, change))
    if isinstance(result, tuple):
        return tuple.__new__(type(result), [with_parts(part, change) for part in result])
    return change(result)


def parts_of_type(result: object, kind: type[Part]) -> list[Part]:
    """The parts of a state or an End that are of this type, alone or in tuples."""
    if type(result) is End:
        return parts_of_type(result.outcome, kind)
    if isinstance(result, tuple):
        return [found for part in result for found in parts_of_type(part, kind)]
    return [result] if isinstance(result, kind) else []


def stand_ins(result: object) -> list[StandIn]:
    """The stand-ins in a state or an End."""
    return parts_of_type(result, StandIn)

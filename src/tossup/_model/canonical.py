"""The canonical form of a state or an outcome, in which equal values are one key of a dict.

NumPy's and SymPy's numbers and truth values become Python's, inside tuples, frozensets and frozen
dataclasses too. In an outcome every rational number becomes an int or a `Quotient`. A state keeps
its Python types, since the turn goes on to compute with it.
"""

from __future__ import annotations

import dataclasses
import math
import operator
from collections.abc import Callable
from copy import copy
from decimal import Decimal
from fractions import Fraction
from functools import partialmethod
from typing import Any

from tossup._document import brief
from tossup._model.modules import if_imported
from tossup._model.values import (
    exact,
    is_exact_in_binary,
    is_expression,
    is_rounded,
    meaning,
    to_sympy,
)
from tossup.turn import End, Outcome, State

ATOMS = frozenset({int, str, bool, type(None)})  # values of these types are canonical already

_HASHABLE_FORM = {"list": "tuple(...)", "set": "frozenset(...)", "dict": "tuple(sorted(d.items()))"}


class Unfit(Exception):
    """A value cannot be a state or an outcome. Its message completes "The state is ..."."""


class Quotient(Fraction):
    """A Fraction that reads any float it meets as it was meant, so that 3/10 <= 0.3."""

    __slots__ = ()
    __hash__ = Fraction.__hash__

    def __repr__(self) -> str:
        return str(self)

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec[-1:] in tuple("efg%") else format(str(self), spec)


def _reading_floats(name: str) -> Callable[..., object]:
    plain = getattr(Fraction, name)

    def method(self: Fraction, *others: object) -> object:
        read = [as_outcome(x) if isinstance(x, Decimal) or is_rounded(x) else x for x in others]
        found = plain(Fraction(self), *(Fraction(x) if type(x) is Quotient else x for x in read))
        return Quotient(found) if type(found) is Fraction else found

    return method


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
    setattr(Quotient, f"__r{_name}__", _reading_floats(f"__r{_name}__"))
    setattr(Quotient, f"__{_name}__", _reading_floats(f"__{_name}__"))
for _name in ("eq", "lt", "le", "gt", "ge", "neg", "abs", "round"):
    setattr(Quotient, f"__{_name}__", _reading_floats(f"__{_name}__"))
for _name in ("sqrt", "exp", "log", "log2", "log10", "sin", "cos"):  # NumPy's functions call these
    setattr(Quotient, _name, partialmethod(getattr(math, _name)))


def as_state(value: object) -> State:
    """The canonical form of a state. A float that has been rounded is refused."""
    try:
        return with_leaves(value, _in_state)
    except RecursionError:  # a state that holds the one before it; each layer was read when new
        return value


def as_outcome(value: object) -> Outcome:
    """The canonical form of an outcome.

    >>> as_outcome((0.1 + 0.2, 6 / 2, Decimal("2.50"), "tie"))
    (3/10, 3, 5/2, 'tie')
    """
    return with_leaves(value, _number)


def with_leaves(value: Any, leaf: Callable[[Any], object], *, is_hashed: bool = False) -> Any:
    """The value with `leaf` applied to each part, or the same object if nothing changes."""
    kind = type(value)
    if kind in ATOMS or (kind is tuple and ATOMS.issuperset(map(type, value))):
        return value
    try:
        if not is_hashed:  # hashing a tuple has hashed its parts
            hash(value)
    except TypeError:
        name = kind.__name__
        cure = _HASHABLE_FORM.get(name, "numbers, strings, tuples and frozensets throughout")
        raise Unfit(
            f"a {name} whose contents can change: {brief(value)}. Use {cure} instead."
        ) from None
    if isinstance(value, End):
        return End(as_outcome(value.outcome))
    if isinstance(value, tuple | frozenset):
        parts = [with_leaves(part, leaf, is_hashed=kind is tuple) for part in value]
        if all(map(operator.is_, parts, value)):
            return value
        return (tuple if isinstance(value, tuple) else frozenset).__new__(kind, parts)
    if dataclasses.is_dataclass(kind) and kind.__eq__ is not object.__eq__:
        for name in [f.name for f in dataclasses.fields(kind) if f.compare and f.hash is not False]:
            if (new := with_leaves(old := getattr(value, name), leaf)) is not old:
                object.__setattr__(value := copy(value), name, new)
        return value
    if kind.__name__ in ("generator", "coroutine"):
        raise Unfit(
            f"a {kind.__name__}. "
            "Use return, not yield, in a plain function, and tuple(...) round a loop."
        )
    if value != value:
        raise Unfit(f"{brief(value)}, which does not equal itself. Look for a division by zero.")
    return leaf(_in_python(value))


def _in_python(value: Any) -> Any:
    numpy, sympy = if_imported("numpy"), if_imported("sympy")
    if numpy and isinstance(value, numpy.generic):
        # Going through the text reads NumPy's short floats as they print.
        return float(str(value)) if isinstance(value, numpy.floating) else value.item()
    if sympy and isinstance(value, sympy.Basic):
        if value is sympy.true or value is sympy.false:
            return bool(value)
        if value.is_Float:
            return float(value)
        if value.is_Rational and not value.is_Integer:
            return Fraction(value.p, value.q)
    return value


def _in_state(value: Any) -> State:
    if isinstance(value, float) and math.isfinite(value) and not is_exact_in_binary(value):
        raise Unfit(
            f"inexact: it has the float {value!r}. Sums of such floats drift, so that 0.1 + 0.2 "
            'is not 0.3. Count in whole units, such as cents, or use fractions.Fraction("0.1").'
        )
    return value


def _number(value: Any) -> Outcome:
    if isinstance(value, float):
        meant = meaning(float(value)) if math.isfinite(value) else None
        value = value if meant is None else meant
    elif isinstance(value, Decimal) and value.is_finite():
        value = exact(value)
    elif is_expression(value) and (value.is_Rational or is_rounded(value)):
        value = to_sympy(value)
        value = exact(value) if value.is_Rational else value
    if isinstance(value, Fraction) and value.denominator == 1:
        return value.numerator
    if isinstance(value, Fraction) and type(value) is not Quotient:
        return Quotient(value)
    return value

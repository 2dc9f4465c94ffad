"""What a user's function reads from outside itself: its globals, closure and defaults.

A solution may have to call the rules again, for a start that it has not met. By then a notebook
may have changed a variable that they read, and they would describe another game.
"""

from __future__ import annotations

import dis
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, lru_cache, partial
from types import CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any, TypeVar

from tossup._document import brief
from tossup._model.continuous.stand_in import stand_ins
from tossup._model.functions import applied
from tossup.errors import TossupError

Result = TypeVar("Result")

_ATOMS = frozenset({int, float, str, bool, type(None)})
_COLLECTIONS = (list, tuple, set, frozenset)


def values_read(function: object) -> list[object]:
    """The constants, code and other plain values that the function can reach, in a fixed order."""
    found: list[object] = []
    waiting, seen = [function], set()
    for value in waiting:
        if type(value) in _ATOMS:
            found.append(value)
        elif id(value) not in seen:
            seen.add(id(value))
            if (parts := _parts(value)) is None:
                found.append(value)
            else:
                waiting += parts
    return found


def unchanging(function: Callable[[Any], Result], rules: object) -> Callable[[Any], Result]:
    """The function, which calls the rules, but refusing once a value that they read has changed."""
    before = values_read(rules)

    def checked(argument: Any) -> Result:
        nonlocal before
        now = values_read(rules)
        if len(now) != len(before) or not all(map(_is_same, now, before)):
            raise TossupError(
                f"This solution has not yet met {brief(argument)}, and a variable that the game "
                "reads has changed since it was solved. Solve the game again, or build it in a "
                "function that takes the variable as an argument."
            )
        try:
            return function(argument)
        finally:
            before = values_read(rules)  # the rules may keep a cache of their own

    return checked


def remembered(function: Callable[[Any], Result], arguments: Iterable[Any]) -> Callable[[Any], Any]:
    """The function as it is now: what it gives for these arguments, and later for any other."""
    known = {argument: applied(function, argument) for argument in arguments}
    later = cache(unchanged := unchanging(function, function))

    def recalled(argument: Any) -> Any:
        if stand_ins(argument):
            return unchanged(argument)
        return known[argument] if argument in known else later(argument)

    return recalled


def _is_same(first: object, second: object) -> bool:
    return first is second or (first == second) is True


def _parts(value: Any) -> Iterable[object] | None:
    """What the value holds, or None if it is to be taken whole."""
    if isinstance(value, _COLLECTIONS):
        return value
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, FunctionType):
        return _read_by(value)
    if isinstance(value, MethodType):
        return value.__func__, value.__self__
    if isinstance(value, partial):
        return value.func, value.args, value.keywords
    if isinstance(value, property):
        return (value.fget,)
    owner = value if isinstance(value, type | ModuleType) else type(value)
    name = owner.__name__ if isinstance(owner, ModuleType) else owner.__module__
    is_wrapper = name.startswith("tossup.") and owner is not value and callable(value)
    if owner is SimpleNamespace or is_wrapper or not _is_library(name):
        slots = [getattr(value, slot, None) for slot in getattr(owner, "__slots__", ())]
        named = getattr(value, "__dict__", {})
        own = [named[key] for key in named if not key.startswith("__") or key == "__call__"]
        return [*slots, *own, type(value), *getattr(value, "__bases__", ())]
    if name == "numpy" and owner is not value and hasattr(value, "tolist"):
        return (value.tolist(),)
    return (value.__wrapped__,) if name == "functools" and hasattr(value, "__wrapped__") else None


def _read_by(function: FunctionType) -> list[object]:
    code, namespace = function.__code__, function.__globals__
    parts: list[object] = [code, function.__defaults__, function.__kwdefaults__]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # a variable that has no value yet
            parts.append(cell.cell_contents)
    if not _is_library(namespace.get("__name__", "")):
        names, constants = _named_in(code)
        parts += [*constants, *map(namespace.get, names)]
    return parts


@lru_cache(maxsize=256)
def _named_in(code: CodeType) -> tuple[list[str], list[object]]:
    """The globals and the constants in some code, and in the functions that it defines."""
    names = [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]
    constants: list[object] = []
    for constant in code.co_consts:
        inner = _named_in(constant) if isinstance(constant, CodeType) else ([], [constant])
        names += inner[0]
        constants += inner[1]
    return names, constants


@cache
def _is_library(module: str) -> bool:
    file = getattr(sys.modules.get(module), "__file__", None) or ""
    package = module.partition(".")[0]
    return package != "__main__" and (
        package in sys.stdlib_module_names or package == "tossup" or "-packages" in file
    )

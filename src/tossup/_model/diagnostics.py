"""Say what is wrong with a turn that has failed, in the game's own terms where we can."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cached_property, partial
from typing import NoReturn

from tossup._document import brief
from tossup._model.advice import about_symbols
from tossup.errors import RuleError, TossupError
from tossup.luck import Luck
from tossup.turn import State, Turn

METHODS = [name for name in vars(Luck) if not name.startswith("_")]

_EXAMPLES = {
    "flip": 'luck.flip() or luck.flip("1/3")',
    "heads": 'luck.heads(3) or luck.heads(3, "1/3")',
    "roll": "luck.roll() or luck.roll(20)",
    "choose": 'luck.choose(["a", "b"]) or luck.choose(["a", "b"], weights=[2, 1])',
    "total": "luck.total(3) or luck.total(3, sides=20)",
    "uniform": "luck.uniform() or luck.uniform(2, 5), once for each number",
    "exponential": "luck.exponential() or luck.exponential(rate=2)",
    "normal": "luck.normal() or luck.normal(mean=170, sd=10)",
    "sorted_dice": "luck.sorted_dice(3) or luck.sorted_dice(3, sides=20)",
}
_USES_OF_A_VALUE = (
    "bool hash str format index int float len iter getitem contains neg lt le gt ge "
    "add radd sub rsub mul rmul truediv rtruediv floordiv rfloordiv mod rmod pow rpow"
)


def _usage(name: str) -> str:
    _, *parameters = inspect.signature(getattr(Luck, name)).parameters.values()
    required = [parameter.name for parameter in parameters if parameter.default is parameter.empty]
    return f"luck.{name}({', '.join(required)})"


def _every_method() -> str:
    *others, last = map(_usage, METHODS)
    return f"Use {', '.join(others)} or {last}."


def _slip(what: str, name: str) -> RuleError:
    return RuleError(f"{what.format(name)}. Write {_EXAMPLES.get(name) or _usage(name)}.")


class _Method(partial[object]):
    """A method of luck that may only be called. Python finds `luck.flip == "H"` merely false."""

    def __eq__(self, other: object) -> bool:
        return self._refuse() if isinstance(other, str | int) else self is other

    def __getattr__(self, name: str) -> object:
        return getattr(self.func, name) if name.startswith("__") else self._refuse()

    def _refuse(self, *_: object) -> NoReturn:
        raise _slip("the turn uses luck.{} without calling it", self.func.__name__)

    vars().update(dict.fromkeys((f"__{use}__" for use in _USES_OF_A_VALUE.split()), _refuse))


def _checking_arguments(name: str, method: Callable[..., object]) -> Callable[..., object]:
    def checked(*args: object, **kwargs: object) -> object:
        if not _accepts(getattr(Luck, name), "self", *args, **kwargs):
            raise _slip("luck.{} was given the wrong arguments", name)
        return method(*args, **kwargs)

    checked.__name__ = name
    return checked


def _lazy_method(name: str) -> cached_property[_Method]:
    """A turn uses few of the methods, and to wrap them all would slow the smallest games."""
    return cached_property(lambda luck: luck._strict(name))  # noqa: SLF001 (of this module)


class StrictLuck(Luck):
    """The same luck, but quick to object when it is misused. To be `thorough` is slow."""

    def __init__(self, luck: Luck, *, thorough: bool = False) -> None:
        self._luck, self._thorough = luck, thorough

    def _strict(self, name: str) -> _Method:
        method = getattr(self._luck, name)
        return _Method(_checking_arguments(name, method) if self._thorough else method)

    vars().update({name: _lazy_method(name) for name in METHODS})

    def __call__(self, *_: object, **__: object) -> NoReturn:
        raise RuleError(f"the turn calls luck itself. {_every_method()}")


def blame(error: Exception, turn: Turn, state: State, luck: Luck | None = None) -> NoReturn:
    """Raise an error from one turn again, with its traceback, naming the state.

    Given `luck`, an error of Python's own is looked into by taking the turn again, strictly.
    """
    if isinstance(error, RuleError):
        kind = TossupError if type(error) is RuleError else type(error)
        named = kind(f"In state {brief(state)} {error}")
        raise named.with_traceback(error.__traceback__) from None
    if fault := _wrong_arguments(turn, error) or _misuse(error, turn, state, luck):
        raise TossupError(f"In state {brief(state)} {fault}") from error
    if isinstance(error, TypeError) and (advice := about_symbols(turn, state, set())):
        error.add_note(advice)
    error.add_note(f"This happened in the turn from state {brief(state)}.")
    raise error


def _misuse(error: Exception, turn: Turn, state: Hashable, luck: Luck | None) -> str:
    if isinstance(error, AttributeError) and isinstance(error.obj, Luck):
        if error.name == "dice":
            return (
                "the turn asks for luck.dice, which does not exist. Write luck.sorted_dice(n) for "
                "the faces of n dice, lowest first; luck.total(n) for their sum; or luck.roll() "
                "for each die, if it matters which is which."
            )
        return f"the turn asks for luck.{error.name}, which does not exist. {_every_method()}"
    if luck is not None and isinstance(error, TypeError | AttributeError):
        with suppress(Exception):
            try:
                turn(state, StrictLuck(luck, thorough=True))
            except RuleError as slip:
                return str(slip)
    return ""


def _accepts(function: Callable[..., object], *args: object, **kwargs: object) -> bool:
    try:
        inspect.signature(function).bind(*args, **kwargs)
    except TypeError:
        return False
    return True


def _wrong_arguments(turn: Turn, error: Exception) -> str:
    try:
        signature = inspect.signature(turn)
    except ValueError:  # some built-in functions have none
        return ""
    asked_state_for_luck = isinstance(error, AttributeError) and error.name in METHODS
    if not _accepts(turn, "state", "luck"):
        if any(_accepts(turn, "state", "luck", *who) for who in (["you"], ["you", "rival"])):
            return (
                f"the turn takes the arguments {signature}, so the game has choices to be made. "
                "Call game.best() for best play, and then use its .game; or make them yourself "
                "with game.following(strategy). If nobody is meant to choose, define it as "
                "def turn(state, luck), and give other arguments defaults."
            )
        fault = f"the turn takes the arguments {signature}, but is given a state and luck"
    elif next(iter(signature.parameters)) == "luck" or (
        asked_state_for_luck and "luck" not in signature.parameters
    ):
        fault = f"the turn's arguments {signature} seem to be in the wrong order"
    else:
        return ""
    return (
        f"{fault}. Define it as def turn(state, luck), with the state first; "
        "put several values in one tuple, and give other arguments defaults."
    )

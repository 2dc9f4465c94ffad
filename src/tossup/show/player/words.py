"""What the player says of a state, a draw and an outcome: the author's words, or plain ones."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from tossup._document.spans import name_of
from tossup.errors import TossupError

Phrasing = Mapping[Any, str] | Callable[[Any], str] | None


@dataclass(frozen=True)
class Narrator:
    """The arguments of the same names that `show.play` was given."""

    states: Phrasing
    draws: Phrasing
    endings: Phrasing

    def state(self, state: Hashable) -> str:
        return _worded(state, self.states, f"The state is {name_of(state)}.")

    def draw(self, kind: str, value: Hashable, *, in_a_sentence: bool) -> str:
        """What goes on a token in a row of draws, or else after "Luck gave" and "You see"."""
        plain = name_of(value)
        if kind == "heads":
            plain += " head" if value == 1 else " heads"
        elif in_a_sentence and kind == "flip":
            plain = "heads" if value == "H" else "tails"
        elif in_a_sentence and kind in ("roll", "total"):
            plain = f"a {kind} of {plain}"
        return _worded(value, self.draws, plain)

    def ending(self, outcome: Hashable, *, is_payoff: bool) -> str:
        goes_without_saying = is_payoff or outcome in ("win", "lose") or isinstance(outcome, bool)
        plain = "" if goes_without_saying else f"The outcome is {name_of(outcome)}."
        return _worded(outcome, self.endings, plain)


def _worded(value: Hashable, words: Phrasing, otherwise: str) -> str:
    if words is None:
        return otherwise
    if isinstance(words, Mapping):
        return str(words.get(value, otherwise)) if isinstance(value, Hashable) else otherwise
    if callable(words):
        return str(words(value))
    raise TossupError(
        "Give draws, states and endings as a dict, such as {-1: 'left'}, or a function, "
        f"not {words!r}."
    )

"""A readable unknown for each state, never the same for two."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache
from itertools import count

import sympy

from tossup import End, TossupError
from tossup._document import ROWS_SHOWN, label
from tossup._document.formula import latex_text
from tossup._document.parts import Part
from tossup._document.spans import Name
from tossup.working.prose import table
from tossup.working.reward_chain import RewardChain

Names = Mapping[Hashable, object] | Callable[..., object] | None

LONGEST = 11  # characters in a subscript

_latex_of = lru_cache(maxsize=8)(sympy.latex)


class Unknown(sympy.Symbol):
    """A symbol named like P_{any text}, whose subscript is typeset as text."""

    def _latex(self, printer: object) -> str:
        letter, _, subscript = self.name.partition("_")
        return f"{_typeset(letter)}_{{{latex_text(subscript[1:-1])}}}"


def given_names(groups: Sequence[tuple[Hashable, ...]], names: Names) -> list[object]:
    """The author's name for each group of states, or None where there is none."""
    if names is None:
        return [None] * len(groups)
    if callable(names):
        return [names(group[0]) for group in groups]
    if not isinstance(names, Mapping):
        raise TossupError(
            "names must be a dict from state to name, such as {0: 'you'}, or a function of "
            f"the state, not a {type(names).__name__}."
        )
    return [next((names[state] for state in group if state in names), None) for group in groups]


def is_unwieldy(state: Hashable) -> bool:
    """Whether a state is too long, or too nested, to be a subscript. A string never is."""
    text = subscript(state)
    if isinstance(state, str | End):
        return False
    return len(text) > LONGEST or "{" in text or "(" in text[1:]


def key(pairs: Sequence[tuple[sympy.Symbol, Name]]) -> list[Part]:
    """A table of unknowns and their states, if there are any."""
    header = ["Unknown", "State"]
    return [table(header, pairs[:ROWS_SHOWN], len(pairs), padded=True)] if pairs else []


def unknowns(chain: RewardChain, names: Names) -> tuple[list[sympy.Symbol], list[Part]]:
    """A symbol for each group. It neither equals nor looks like another, or one of the game's.

    If one unnamed state is too long for a subscript, all are numbered, and a key is returned too.
    """
    given, states = given_names(chain.groups, names), chain.states
    unnamed = [index for index in chain.reading_order() if given[index] is None]
    numbers: dict[int, int] = {}
    if any(is_unwieldy(states[i]) for i in unnamed if (i, states[i]) != (0, ())):
        in_use = {subscript(name) for name in given if name is not None}
        numbers = dict(zip(unnamed, (n for n in count() if str(n) not in in_use), strict=False))
    taken = {_latex_of(symbol) for symbol in chain.symbols}
    initials = {symbol.name[:1] for symbol in chain.symbols}
    letters = chain.wording.letters
    letter = next((letter for letter in letters if letter not in initials), letters[0])
    symbols: dict[int, sympy.Symbol] = {}
    repeats: dict[str, int] = {}
    # The author's names choose first, and strings last: 1 is P_1 and then "1" is P_{'1'}.
    for index in sorted(
        range(len(given)), key=lambda i: (given[i] is None, isinstance(states[i], str))
    ):
        name, state = given[index], states[index]
        if name is None:
            text = "start" if index == 0 and state in ("", ()) else subscript(state)
            text = str(numbers.get(index, text))
            symbol = _symbol(letter, text)
            if isinstance(state, str) and _latex_of(symbol) in taken:
                symbol = _symbol(letter, repr(state))
            while _latex_of(symbol) in taken:
                repeats[text] = repeats.get(text, 1) + 1
                symbol = _symbol(letter, f"{text} ({repeats[text]})")
        else:
            symbol = name if isinstance(name, sympy.Symbol) else _symbol(letter, subscript(name))
            if _latex_of(symbol) in taken:
                raise TossupError(
                    f"The name {name!r} for state {state!r} already belongs to another state or "
                    "to one of the game's symbols. Give each state a name of its own; if the "
                    "states are alike, pass merged=True."
                )
        taken.add(_latex_of(symbol))
        symbols[index] = symbol
    pairs = [(symbols[index], chain.name(states[index])) for index in numbers]
    return [symbols[index] for index in range(len(given))], key(pairs)


def subscript(state: object) -> str:
    if type(state) is tuple and len(state) > 1:
        return ",".join(label(part) for part in state)
    return label(state)


def _typeset(letter: str) -> str:
    return letter if len(letter) == 1 else f"\\{letter}"


def _symbol(letter: str, text: str) -> sympy.Symbol:
    """A plain Symbol where SymPy would typeset it rightly, so that a reader can retype it."""
    if re.fullmatch(r"[A-Z0-9]+", text):
        symbol = sympy.Symbol(f"{letter}_{text}")
        # To SymPy, P_HAT would be an accent.
        if _latex_of(symbol) == f"{_typeset(letter)}_{{{text}}}":
            return symbol
    if len(letter) == 1 and re.fullmatch(r"[-A-Z0-9,/]+", text):
        return sympy.Symbol(f"{letter}_{{{text}}}")
    return Unknown(f"{letter}_{{{text}}}")

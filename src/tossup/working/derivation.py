"""A derivation: numbered steps that lead from the equations of a game to its answer."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

import sympy

from tossup._document.notebook import Document
from tossup._document.parts import Aligned, Items, Paragraph, Part, Section
from tossup._document.spans import Maths, Words, as_plain
from tossup.working.shown import decimal, is_unwieldy, number

EQUATIONS_SHOWN = 12  # in one step
SHOWN = 9  # a derivation with more steps shows only its HEAD and its TAIL
HEAD, TAIL = 3, 2
FOLDED = 30  # at most this many steps are kept in the fold between them


class Written(Protocol):
    """A line of working, for SymPy and for the eye."""

    def equation(self) -> sympy.Eq: ...
    def maths(self) -> Maths: ...


class Stated(NamedTuple):
    """An equation, and how it is shown."""

    exact: sympy.Eq
    shown: Maths

    def equation(self) -> sympy.Eq:
        return self.exact

    def maths(self) -> Maths:
        return self.shown


class DerivationStep(Document):
    """One step: its `words`, and its SymPy `equations`, of which the last is the `result`.

    >>> from tossup import End, Game
    >>> from tossup.working import derive
    >>> game = Game(lambda state, luck: End("six") if luck.roll() == 6 else state, start=0)
    >>> step = derive(game, length="turns").steps[-1]
    >>> step.words
    'E_0 is on both sides of its equation. Gather it on the left, and divide.'
    >>> step.result
    Eq(E_0, 6)
    """

    def __init__(
        self, words: Words, lines: Sequence[Written], body: Sequence[Part] | None = None
    ) -> None:
        self.words = as_plain(words)
        self._words, self._lines, self._body = words, lines, body  # a body shows the lines itself

    @cached_property
    def equations(self) -> tuple[sympy.Eq, ...]:
        """The step's equations, with any that its display has no room for."""
        return tuple(line.equation() for line in self._lines)

    @property
    def result(self) -> sympy.Eq:
        """The last equation."""
        return self._lines[-1].equation()

    def parts(self) -> list[Part]:
        return [
            Paragraph(self._words),
            *(aligned(self._lines) if self._body is None else self._body),
        ]


def aligned(lines: Sequence[Written]) -> list[Part]:
    """Lines of working one above another, with a note if there are too many to show."""
    shown = Aligned([line.maths() for line in lines[:EQUATIONS_SHOWN]])
    if len(lines) <= EQUATIONS_SHOWN:
        return [shown] if lines else []
    return [shown, Paragraph((f"These are the first {EQUATIONS_SHOWN} of {len(lines):,}.",))]


def in_a_sentence(asked: Words, unknown: sympy.Symbol | Maths, value: sympy.Expr) -> Words:
    """The last line of a derivation."""
    opening, answer, tail = ("So ", *asked, " is "), number(value), decimal(value)
    if value.is_infinite:
        return (*opening, "infinite." if value > 0 else "minus infinity.")
    if is_unwieldy(value):
        return (*opening, "about ", Maths(tail.plain[3:], tail.latex.split(maxsplit=1)[1]), ".")
    if len(answer.plain) > 45:  # in a sentence it could neither wrap nor scroll
        name = unknown if isinstance(unknown, Maths) else Maths.of(unknown)
        rounded = f", which is about {tail.plain[3:]}" * bool(tail.plain)
        return (*opening, "the value of ", name, f" above{rounded}.")
    return (*opening, answer.inline().then(tail), ".")


class Derivation(Document):
    """The working that leads to an answer.

    `steps` is a tuple of `DerivationStep`. `answer` is the value from the start or, for the long
    run, the distribution. Where the working sets up an equation for each state, `unknowns` maps
    each state to its symbol, and `values` maps each state that was solved outright to its value.

    >>> from tossup import End, Game
    >>> from tossup.working import derive
    >>> def turn(run, luck):
    ...     run = run + 1 if luck.flip() == "H" else 0
    ...     return End("HH") if run == 2 else run
    >>> derivation = derive(Game(turn, start=0), length="flips", all_states=True)
    >>> derivation.answer, derivation.values
    (6, {0: 6, 1: 4})
    """

    def __init__(
        self,
        steps: Iterable[DerivationStep],
        answer: sympy.Expr,
        unknowns: dict[Hashable, sympy.Symbol],
        values: dict[Hashable, sympy.Expr],
        conclusion: Words,
        *,
        repeats: bool = False,  # whether the steps in the middle are all of one kind
    ) -> None:
        self.steps, self.answer = tuple(steps), answer
        self.unknowns, self.values = unknowns, values
        self._conclusion, self._repeats = conclusion, repeats

    def parts(self) -> list[Part]:
        def numbered(first: int, last: int) -> Items:
            return Items([step.parts() for step in self.steps[first - 1 : last]], first)

        size, conclusion = len(self.steps), Paragraph(self._conclusion)
        if size <= SHOWN or not self._repeats:
            return [numbered(1, size), conclusion]
        first, last = HEAD + 1, size - TAIL
        summary = (f"Steps {first} to {last} go on in the same way.",)
        fits = last - HEAD <= FOLDED
        middle = Section([numbered(first, last)], summary=summary) if fits else Paragraph(summary)
        return [numbered(1, HEAD), middle, numbered(last + 1, size), conclusion]


def condensed(derivation: Derivation) -> list[DerivationStep]:
    """Its steps, for a longer working to include. The middle of a long run is left out."""
    steps = derivation.steps
    if len(steps) <= SHOWN:
        return list(steps)
    words = f"Go on in the same way for {len(steps) - HEAD - 1:,} more steps, then take the last."
    return [*steps[:HEAD], DerivationStep((words,), steps[-1]._lines)]  # noqa: SLF001


def prefaced(opening: Words, steps: Sequence[DerivationStep]) -> list[DerivationStep]:
    """The steps, with these words before those of the first."""
    first = steps[0]
    return [DerivationStep((*opening, *first._words), first._lines, first._body), *steps[1:]]  # noqa: SLF001


def preceded(steps: Sequence[DerivationStep], rest: Derivation) -> Derivation:
    """A derivation, with these steps before its own."""
    conclusion = rest._conclusion  # noqa: SLF001
    return Derivation(
        [*steps, *condensed(rest)], rest.answer, rest.unknowns, rest.values, conclusion
    )

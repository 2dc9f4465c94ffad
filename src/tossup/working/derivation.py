"""A derivation: numbered steps that lead from the equations of a game to its answer."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import groupby

import sympy

from tossup._document.notebook import Document
from tossup._document.parts import Aligned, Items, Paragraph, Part, Section
from tossup._document.spans import Maths, Words, as_plain
from tossup.working.prose import say
from tossup.working.shown import Line, Shown, decimal, is_unwieldy, number

EQUATIONS_SHOWN = 12  # in one step
SHOWN = 9  # a derivation with more steps shows only its HEAD and its TAIL
HEAD, TAIL = 3, 2
FOLDED = 30  # at most this many steps are kept in the fold between them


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

    def __init__(self, words: Words | str, *body: Line | Part, lines: Sequence[Line] = ()) -> None:
        self._words, self._body = (words,) if isinstance(words, str) else words, body
        self._lines = lines or [each for each in body if isinstance(each, Line)]
        self.words = as_plain(self._words)

    @cached_property
    def equations(self) -> tuple[sympy.Eq, ...]:
        """The step's equations, with any that its display has no room for."""
        return tuple(line.equation() for line in self._lines)

    @property
    def result(self) -> sympy.Eq:
        """The last equation."""
        return self._lines[-1].equation()

    def parts(self) -> list[Part]:
        parts: list[Part] = [Paragraph(self._words)]
        for _, group in groupby(self._body, lambda each: isinstance(each, Line)):
            run = list(group)
            if lines := [each for each in run if isinstance(each, Line)]:
                parts.append(Aligned([line.maths for line in lines[:EQUATIONS_SHOWN]]))
            if len(lines) > EQUATIONS_SHOWN:
                note = say("These are the first {} of {}.", EQUATIONS_SHOWN, len(lines))
                parts.append(Paragraph(note))
            parts += [each for each in run if not isinstance(each, Line)]
        return parts


Steps = list[DerivationStep]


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


def in_a_sentence(asked: Words, result: Shown) -> Words:
    """The last line of a derivation."""
    value = result.value
    answer, tail = number(value), decimal(value)
    if value.is_infinite:
        return say("So {} is {}.", asked, "infinite" if value > 0 else "minus infinity")
    if is_unwieldy(value):
        return say("So {} is about {}.", asked, Maths(tail.plain[3:], tail.latex.split(None, 1)[1]))
    if len(answer.plain) > 45:  # in a sentence it could neither wrap nor scroll
        rounded = f", which is about {tail.plain[3:]}" * bool(tail.plain)
        return say("So {} is the value of {} above{}.", asked, result, rounded)
    return say("So {} is {}.", asked, answer.then(tail))


def concluded(steps: Steps, result: Shown, asked: Words = ()) -> Derivation:
    """A derivation that has no unknown for each state."""
    return Derivation(steps, result.value, {}, {}, in_a_sentence(asked or (result,), result))


def condensed(derivation: Derivation, opening: Words = ()) -> Steps:
    """Its steps, for a longer working to include. The middle of a long run is left out."""
    first, *rest = derivation.steps
    if len(rest) >= SHOWN:
        words = f"Go on in the same way for {len(rest) - HEAD:,} more steps, then take the last."
        rest[HEAD - 1 :] = [DerivationStep(words, *rest[-1]._lines)]  # noqa: SLF001
    return [DerivationStep(opening + first._words, *first._body, lines=first._lines), *rest]  # noqa: SLF001


def preceded(steps: Steps, rest: Derivation) -> Derivation:
    """A derivation, with these steps before its own."""
    conclusion = rest._conclusion  # noqa: SLF001
    return Derivation(steps + condensed(rest), rest.answer, rest.unknowns, rest.values, conclusion)

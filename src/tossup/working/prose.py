"""The sentences and tables of the working, and what it calls events and states."""

import re
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any, TypeAlias

from sympy import Basic

from tossup import End
from tossup._document import label, labels
from tossup._document.formula import latex_text
from tossup._document.parts import Cell, Table
from tossup._document.spans import Maths, Name, Span, Words, listing
from tossup._model.events import Event
from tossup._model.rules import in_order

Said: TypeAlias = Words | Span | Basic | str | int


def say(template: str, *things: Said) -> Words:
    """A sentence with a thing in place of each {}, and simple mathematics between dollar signs.

    A user's text is always one of the things, and never part of the template.

    >>> _, power, _, size, _ = say("Try $r**k$ on {} states.", 1000)
    >>> power.latex, size
    ('r^k', '1,000')
    """
    words: Words = ()
    for text, thing in zip(template.split("{}"), [*things, ()], strict=True):
        for at, piece in enumerate(text.split("$")):
            words += (Maths(piece, piece.replace("**", "^")) if at % 2 else piece,) * bool(piece)
        words += _as_words(thing)
    return words


def _as_words(thing: Said) -> Words:
    if isinstance(thing, tuple):
        return thing
    if isinstance(thing, int):
        return (f"{thing:,}",)
    return (Maths.of(thing) if isinstance(thing, Basic) else thing,)


def joined(phrases: Iterable[Words], joint: str) -> Words:
    return tuple(word for phrase in phrases for word in (joint, *phrase))[1:]


def table(
    header: Sequence[Said], rows: Iterable[Sequence[Said]], size: int = 0, **options: Any
) -> Table:
    """A table of these rows, with a note if they are only the first of `size`."""
    top, *body = ([Cell(_as_words(thing)) for thing in row] for row in (header, *rows))
    if size > len(body):
        options["caption"] = f"... and {size - len(body):,} more."
    return Table(top, body, **options)


def in_cell(formula: Span) -> Span:
    """The formula at full size."""
    return Span(formula.plain, formula.latex)


def upright(text: str) -> Maths:
    """Words that stand in a formula."""
    return Maths(text, latex_text(text))


def place_name(place: Hashable) -> str:
    """A state, or the outcome of an End, which is marked if it could be taken for a state."""
    name = label(place.outcome if isinstance(place, End) else place)
    return f"End({name})" if isinstance(place, End) and not isinstance(place.outcome, str) else name


def either(things: Iterable[Hashable]) -> Words:
    return listing(map(Name, labels(list(things))), conjunction="or")


def pr(event: Span) -> Maths:
    return Maths(f"Pr({event.plain})", rf"\Pr({event.latex})")


def event_names(things: Iterable[object]) -> tuple[Maths, Maths, Maths, Maths]:
    """A, B, "A and B" and "A | B", in other letters if one of the things goes by A or B."""
    taken = set(re.findall(r"\w+", " ".join(map(label, things))))
    a, b = (next((x for x in some if x not in taken), some[-1]) for some in ("AFKU", "BGLV"))
    both, given = Maths(f"{a} and {b}", rf"{a} \cap {b}"), Maths(f"{a} | {b}", rf"{a} \mid {b}")
    return Maths(a, a), Maths(b, b), both, given


def described(
    event: Event,
    inside: Collection[Hashable] = (),
    subject: str = "the outcome",
    role: str = "asked about",
) -> Words:
    """What the event is, after "Let A be"."""
    if 0 < len(inside) <= 8 and sum(len(label(each)) for each in inside) < 60:
        return say("the event that {} is {}", subject, either(in_order(inside)))
    if not callable(event):
        return say("the event that {} is {}", subject, Name.of(event))
    name = getattr(event, "__name__", "")
    return ("the event ", Name(name)) if name.isidentifier() else (f"the event that is {role}",)

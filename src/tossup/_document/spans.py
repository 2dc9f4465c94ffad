"""Words with mathematics in them. A span is a run of text or a formula; words are a row of spans.

Every rendering escapes a span's text, so it may be a user's. Only `latex` and `link` are trusted.
"""

from __future__ import annotations

import numbers
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING

from tossup._document.names import label, labels
from tossup._document.rounding import decimal_suffix, rough, to_figures, too_long

if TYPE_CHECKING:
    from sympy import Expr


@dataclass(frozen=True)
class Span:
    """A run of text or, if it has `latex`, a formula at full size."""

    plain: str
    latex: str = ""
    _: KW_ONLY
    bold: bool = False
    italic: bool = False
    link: str = ""


class Maths(Span):
    """A formula that is set small enough to stand in a sentence, or a line of `Aligned`."""

    @classmethod
    def of(cls, value: Expr) -> Maths:
        from tossup._document.printers import Latex, Plain, with_phi

        value = with_phi(value)
        return cls(Plain().doprint(value), Latex({"ln_notation": True}).doprint(value))

    def equals(self, *others: Maths) -> Maths:
        plain, latex = " = ".join(m.plain for m in others), " = ".join(m.latex for m in others)
        return Maths(f"{self.plain} = {plain}", f"{self.latex} &= {latex}")

    def then(self, tail: Span) -> Maths:
        return Maths(self.plain + tail.plain, self.latex + tail.latex)


class Name(Span):
    """A user's name for a state or an outcome, set apart from the sentence round it."""

    @classmethod
    def of(cls, value: object) -> Name:
        return cls(label(value))


Words = tuple[str | Span, ...]  # a string is short for a Span of text


def spans_of(words: Iterable[str | Span]) -> list[Span]:
    return [Span(each) if isinstance(each, str) else each for each in words]


def as_plain(words: Iterable[str | Span]) -> str:
    return "".join(each.plain for each in spans_of(words))


def listing(items: Iterable[Span], limit: int = 8, conjunction: str = "and") -> Words:
    """The items as an English list, cut short with a count of the rest."""
    parts: list[str | Span] = list(items)
    if len(parts) > limit:
        parts[limit - 1 :] = [f"{len(parts) - limit + 1:,} more"]
    joined: list[str | Span] = parts[:1]
    for position, part in enumerate(parts[1:], start=2):
        joined += [f" {conjunction} " if position == len(parts) else ", ", part]
    return tuple(joined)


def name_of(thing: object) -> str:
    """A label, outcome or number as plain text, with a long number rounded."""
    import sympy

    if isinstance(thing, str):
        return thing
    if isinstance(thing, float | sympy.Float):
        # Through its text, so that a Float of few digits does not grow false ones.
        return rough(float(str(thing)), 6)
    if thing is sympy.oo:
        return "∞"
    if too_long(thing):
        return f"about {sympy.Float(str(to_figures(thing, 6)), 6)}"
    return str(thing) if isinstance(thing, numbers.Rational | sympy.Basic) else label(thing)


def names_of(things: Iterable[object]) -> list[str]:
    """Names that tell the things apart, even 1 from "1"."""
    return labels(list(things), name_of)


def span(thing: object) -> Span:
    """Fractions stay text, which needs no script to read; other SymPy is typeset."""
    import sympy

    from tossup._document.printers import latex

    if isinstance(thing, sympy.Basic | sympy.MatrixBase) and not isinstance(thing, sympy.Number):
        return Span(str(thing), latex(thing))
    return Span(name_of(thing))


def with_decimal(thing: object, digits: int = 4) -> list[Span]:
    tail = decimal_suffix(thing, digits)
    return [span(thing), Span(tail)] if tail else [span(thing)]

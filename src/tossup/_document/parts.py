"""The parts of a document. A document is a list of them; `Items` and `Section` hold further lists.

A part says what is shown and holds no markup, apart from a formula's LaTeX and a picture's SVG.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from tossup._document.spans import Maths, Words

PROSE = 28  # a cell with more characters than this may wrap
ROW = 34  # about as many digits of a formula as a phone has room for

_TOKEN = re.compile(r" [-+=] |,\\ |\\[a-zA-Z]+|\\.|\S")
_DEPTH = {"{": 1, "}": -1, r"\left": 1, r"\right": -1, r"\begin": 1, r"\end": -1}

Role = Literal["text", "value", "caption", "heading", "code"]


@dataclass(frozen=True)
class Paragraph:
    words: Words
    role: Role = "text"
    level: int = 3  # of a heading


@dataclass(frozen=True)
class Formula:
    """A formula on a line of its own."""

    plain: str
    latex: str


@dataclass(frozen=True)
class Aligned:
    """Equations one above another, lined up on their equals signs."""

    lines: Sequence[Maths]

    def formula(self) -> Formula:
        rows = [_wrapped(line.latex) for line in self.lines]
        lefts = [len(line.plain.partition(" = ")[0]) for line in self.lines] or [0]
        if max(lefts) - min(lefts) > 12:  # lining these up would waste most of a phone's width
            rows = [row.replace(" &= ", " = ", 1).replace("&=", r"&\quad =") for row in rows]
            rows = ["& " + row for row in rows]
        body = r" \\[3pt] ".join(rows)
        plain = "\n".join(line.plain for line in self.lines)
        return Formula(plain, rf"\begin{{aligned}} {body} \end{{aligned}}")


def _wrapped(row: str) -> str:
    """A long equation, broken before its equals signs and then, if need be, between terms."""
    (left, equals, _), depth, braces = row.partition(" &= "), 0, 0
    breaks, widths = [len(left)], [0.0]  # where each piece starts, and how wide it is
    room = max(ROW - len(re.sub(r"\\[a-z]+|[_^{} ]", "", left)), ROW / 2)
    for found in _TOKEN.finditer(row, len(left + equals), len(row.partition(r" \\ &")[0])):
        token = found[0]
        if depth == 0 and token.endswith(" ") and len(token) == 3:
            breaks.append(found.end() if "," in token else found.start())
            widths.append(0)
        depth, braces = depth + _DEPTH.get(token, 0), braces + (token == "{") - (token == "}")
        if token not in (*_DEPTH, "_", "^", r"\,"):  # Within braces, things are small or stacked.
            is_wide = " " in token or token in (r"\times", r"\approx")
            widths[-1] += (2.5 if is_wide else 1) * (0.6 if braces else 1)
    pieces = [row[a:b] for a, b in zip(breaks, [*breaks[1:], len(row)], strict=True)]
    sides = [at for at, piece in enumerate(pieces) if piece.startswith(" = ")] + [len(pieces)]
    used = 0.0
    for at, piece in enumerate(pieces):
        end = sides[sides.index(at) + 1] if at in sides else at + 1
        if at and used + sum(widths[at:end]) > room and (used > 4 or at in sides):
            piece, used = r" \\[3pt] &" + (piece[1:] if at in sides else r"\quad{}" + piece), 0
        left, used = left + piece, used + widths[at]
    return left


@dataclass(frozen=True)
class Cell:
    words: Words = ()
    marked: bool = False
    align: str = ""


@dataclass(frozen=True)
class Table:
    """`header` may be empty. With `row_headers`, the first cell of each row names it.

    As text, the columns are parted by bars or, if `padded`, lined up with spaces. A tab in a cell
    of a padded table then starts a further column.
    """

    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    row_headers: bool = False
    caption: str | None = None
    padded: bool = False


@dataclass(frozen=True)
class Picture:
    """An SVG drawing, `width` pixels wide. `plain` says in text what is drawn, numbers included.

    On a page narrower than `least_width` it scrolls, so that its labels stay legible.
    A photograph has no `svg`, but the `address` of its file or its data.
    """

    svg: str
    alt: str
    plain: str = ""
    caption: str | None = None
    width: int = 0
    least_width: int = 0
    address: str = ""


@dataclass(frozen=True)
class Items:
    """A list, numbered from `start` or else with bullets. Each item is a document."""

    items: Sequence[Sequence["Part"]]
    start: int | None = None

    @classmethod
    def bullets(cls, remarks: Iterable[Words]) -> "Items":
        return cls([[Paragraph(words)] for words in remarks])


@dataclass(frozen=True)
class Section:
    """Parts that belong together. A style sheet may know the `role`, and a link the `anchor`.

    One with a `summary` is folded behind it. Text and paper cannot open, and show only the summary.
    """

    parts: Sequence["Part"]
    role: str = ""
    anchor: str = ""
    summary: Words = ()


Printed = Paragraph | Formula | Table | Picture
Part = Printed | Aligned | Items | Section


def on_paper(parts: Iterable[Part]) -> Iterator[Printed]:
    """The document with nothing nested, so that a page can break between any two parts."""
    for part in parts:
        match part:
            case Aligned():
                yield part.formula()
            case Section():
                yield from [Paragraph(part.summary)] if part.summary else on_paper(part.parts)
            case Items():
                for number, item in enumerate(part.items, part.start or 0):
                    mark = "• " if part.start is None else f"{number}. "
                    inside = list(on_paper(item))
                    if inside and isinstance(first := inside[0], Paragraph):
                        yield from (replace(first, words=(mark, *first.words)), *inside[1:])
                    else:
                        yield from (Paragraph((mark,)), *inside)
            case _:
                yield part

"""A document in a notebook: how it displays itself, and how its parts are stored for print.

Under `PRINT_MIME` an output lists its `parts` as JSON. An answer box or a drill also lists its
`answers`, for the back of the book. A picture's SVG is left out, since the HTML holds it.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from tossup._document.formula import formula_rows
from tossup._document.html import NO_MATHS, as_html
from tossup._document.parts import Cell, Formula, Paragraph, Part, Picture, Printed, Table, on_paper
from tossup._document.spans import Span, Words, spans_of
from tossup._document.svg import standalone
from tossup._document.text import as_text

PRINT_MIME = "application/vnd.tossup.print+json"

Bundle = Mapping[str, Any]  # JSON, whose shape depends on the mime type


class Document(ABC):
    """Something that displays its parts in each of the forms that a notebook can store."""

    @abstractmethod
    def parts(self) -> Sequence[Part]:
        """What is shown."""

    def __repr__(self) -> str:
        return as_text(self.parts())

    def _repr_html_(self) -> str:
        style = "contain:inline-size;width:100%;overflow-wrap:break-word"
        return (
            f'<div class="tossup tossup-working {NO_MATHS}" style="{style}">'
            f"<style>.tossup p.tossup-text{{margin:.3em 0}}</style>{as_html(self.parts())}</div>"
        )

    def _repr_latex_(self) -> str:
        """Each row is a paragraph, because a page cannot break inside a formula."""
        rows = (row for part in on_paper(self.parts()) for row in formula_rows(part))
        return "\n\n".join(rf"$\displaystyle {row}$" for row in rows)

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        return {PRINT_MIME: {"parts": to_json(self.parts())}}


def to_json(parts: Iterable[Part]) -> list[dict[str, object]]:
    """The parts to print, in the form in which a notebook stores them."""

    def spans(words: Words) -> list[dict[str, str]]:
        return [{"latex": s.latex} if s.latex else {"text": s.plain} for s in spans_of(words)]

    def cells(row: Sequence[Cell]) -> list[dict[str, object]]:
        return [{"spans": spans(cell.words), "highlight": cell.marked} for cell in row]

    def stored(part: Printed) -> dict[str, object]:
        match part:
            case Paragraph(words, role):
                return {"kind": "text" if role == "value" else role, "spans": spans(words)}
            case Formula():
                return {"kind": "formula", "latex": part.latex}
            case Picture():
                return {"kind": "figure", "alt": part.alt, "caption": part.caption}
            case Table():
                grid = {"header": cells(part.header), "rows": list(map(cells, part.rows))}
                about = {"row_headers": part.row_headers, "caption": part.caption}
                return {"kind": "table", **grid, **about}

    return list(map(stored, on_paper(parts)))


def stored_parts(bundle: Bundle, which: str = "parts") -> list[Printed]:
    """The `parts` or the `answers` of one output's `data`; none if the output is not ours."""
    drawings = pictures_in("".join(bundle.get("text/html", "")))

    def words(holder: Bundle) -> Words:
        return tuple(Span(each.get("text", ""), each.get("latex", "")) for each in holder["spans"])

    def cells(row: Iterable[Bundle]) -> list[Cell]:
        return [Cell(words(cell), cell["highlight"]) for cell in row]

    def read(part: Bundle) -> Printed:
        match part["kind"]:
            case "formula":
                return Formula("", part["latex"])
            case "figure":
                svg, width = next(drawings)
                return Picture(svg, part["alt"], caption=part["caption"], width=width)
            case "table":
                rows = list(map(cells, part["rows"]))
                return Table(cells(part["header"]), rows, part["row_headers"], part["caption"])
        return Paragraph(words(part), part["kind"])

    return list(map(read, bundle.get(PRINT_MIME, {}).get(which, [])))


def pictures_in(html: str) -> Iterator[tuple[str, int]]:
    """Each SVG in some HTML as a file of its own, with its width in pixels, or 0 if unknown."""
    for svg in re.findall(r"<svg\b.*?</svg>", html, flags=re.DOTALL):
        width = re.search(r"max-width:(\d+)px", svg)
        yield standalone(svg), int(width[1]) if width else 0

"""A document as HTML, with its formulas as TeX for MathJax or as MathML.

The whole goes inside an element of the classes `NO_MATHS`, which MathJax skips, and only formulas
are marked for it to read. So a dollar sign in a user's text stays a dollar sign.
"""

import sys
from collections.abc import Iterable
from html import escape

from tossup._document.mathml import mathml
from tossup._document.parts import (
    PROSE,
    Aligned,
    Cell,
    Formula,
    Items,
    Paragraph,
    Part,
    Picture,
    Section,
    Table,
)
from tossup._document.spans import Maths, Name, Span, Words, as_plain, spans_of
from tossup._document.svg import inline_svg, unchecked

NO_MATHS = "tex2jax_ignore mathjax_ignore"

# These styles are inline, so that they survive where style sheets are stripped.
_GREEN = "background-color:rgba(0,158,115,0.25)"
_SCROLLS = "overflow-x:auto;overflow-y:hidden;padding:.35em 0 .45em"


def as_html(parts: Iterable[Part], *, mathjax: bool = True) -> str:
    """Pass `mathjax=False` for a page that has no scripts. Colab runs no MathJax on an output."""
    return _Writer(mathjax and "google.colab" not in sys.modules).parts(parts)


class _Writer:
    def __init__(self, mathjax: bool) -> None:
        self.mathjax = mathjax

    def parts(self, parts: Iterable[Part]) -> str:
        return "\n".join(map(self.part, parts))

    def part(self, part: Part) -> str:
        match part:
            case Paragraph(words, "heading" | "code" as role, level):
                return _tag("pre" if role == "code" else f"h{level}", self.words(words))
            case Paragraph(words, role):
                return f'<p class="tossup-{role}">{self.words(words)}</p>'
            case Formula(plain, latex):
                formula = self.formula(plain, latex, display=True)
                return f'<div class="math mathjax_process" tabindex="0">{formula}</div>'
            case Aligned():
                whole = part.formula()
                formula = self.formula(whole.plain, whole.latex)
                return _tag("div", formula, class_="mathjax_process", tabindex="0", style=_SCROLLS)
            case Table():
                return self.table(part)
            case Picture():
                return _picture(part)
            case Items(items, start):
                body = "".join(f"<li>{self.parts(item)}</li>" for item in items)
                if start is None:
                    return f'<ul style="margin:.3em 0">{body}</ul>'
                style = "margin:.3em 0;padding-left:2em;list-style:decimal"
                return f'<ol start="{start}" style="{style}">{body}</ol>'
            case Section(inside, role, anchor, summary):
                name = "details" if summary else "blockquote" if role == "quote" else "section"
                title = _tag("summary", self.words(summary)) * bool(summary)
                return _tag(name, title + self.parts(inside), class_=role, id=anchor)

    def formula(self, plain: str, latex: str, *, display: bool = False) -> str:
        if self.mathjax:
            return rf"\[{escape(latex)}\]" if display else rf"\({escape(latex)}\)"
        as_code = f'<code style="white-space:pre-wrap">{escape(plain)}</code>'
        return mathml(latex, display=display) or as_code

    def words(self, words: Words) -> str:
        return "".join(map(self.styled, spans_of(words)))

    def styled(self, span: Span) -> str:
        html = self.span(span)
        for name in ["strong"] * span.bold + ["em"] * span.italic:
            html = _tag(name, html)
        return _tag("a", html, href=span.link) if span.link else html

    def span(self, span: Span) -> str:
        match span:
            case Name(plain):
                return f'<code style="color:inherit;white-space:pre-wrap">{escape(plain)}</code>'
            case Maths(plain, latex):
                return f'<span class="mathjax_process">{self.formula(plain, latex)}</span>'
            case Span(plain, ""):
                return escape(plain)
        formula = self.formula(span.plain, rf"\displaystyle {span.latex}")
        return f'<span class="math mathjax_process">{formula}</span>'

    def table(self, table: Table) -> str:
        head = "".join(self.cell(cell, "col") for cell in table.header)
        html = "<table>\n" + f"<thead><tr>{head}</tr></thead>\n" * bool(head) + "<tbody>\n"
        for first, *rest in table.rows:
            cells = "".join(self.cell(cell, "") for cell in rest)
            html += f"<tr>{self.cell(first, 'row' * table.row_headers)}{cells}</tr>\n"
        box = f'<div role="group" tabindex="0" aria-label="{escape(table.caption or "Table")}">'
        return _figure("table", f"{box}{html}</tbody></table></div>", table.caption)

    def cell(self, cell: Cell, scope: str) -> str:
        html = self.words(cell.words)
        style = cell.align and f"text-align:{cell.align}"
        if scope and html:
            return _tag("th", html, scope=scope, style=style)
        if cell.marked:
            return f'<td class="tossup-marked" style="{_GREEN}"><strong>{html}&nbsp;✓</strong></td>'
        wraps = len(as_plain(cell.words)) > PROSE and not any(s.latex for s in spans_of(cell.words))
        return _tag("td", html, class_="tossup-prose" * wraps, style=style)


def _picture(picture: Picture) -> str:
    if address := picture.address:
        html = f'<img alt="{escape(picture.alt)}" loading="lazy" src="{escape(address)}">'
        return html if address.startswith("data:") else _tag("a", html, href=address)
    html = inline_svg(picture.svg, picture.alt, picture.width)
    if picture.least_width:
        room = unchecked(f'<div style="min-width:{picture.least_width}px">')
        box = '<div role="group" tabindex="0" aria-label="Diagram" style="overflow-x:auto">'
        html = f"{box}{room}{html}{unchecked('</div>')}</div>"
    return _figure("figure", html, picture.caption)


def _figure(kind: str, html: str, caption: str | None) -> str:
    below = _tag("figcaption", escape(caption)) if caption else ""
    return _tag("figure", html + below, class_=f"tossup-{kind}")


def _tag(name: str, html: str, **attributes: str) -> str:
    given = (f' {key.rstrip("_")}="{escape(value)}"' for key, value in attributes.items() if value)
    return f"<{name}{''.join(given)}>{html}</{name}>"

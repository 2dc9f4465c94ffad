"""A booklet as a web page that prints, and as LaTeX."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape as escape_html
from pathlib import Path

from tossup._document.html import as_html
from tossup._document.latex import escape, latex_words
from tossup._document.parts import Aligned, Formula, Items, Paragraph, Part, Picture, Section, Table
from tossup._document.spans import Name, Span, Words, as_plain, spans_of
from tossup_tools.grading.exams.booklet import Booklet, Row
from tossup_tools.grading.folder import TEMPLATES
from tossup_tools.grading.web import web_page

_LONG = 110  # Characters of LaTeX, past which a displayed formula may not fit on a line.
_NESTING = re.compile(r"\\left\b|\\right\b|\\begin\b|\\end\b|\\.|[{}]| (?=[-+=] )")
_OPENS, _CLOSES = ("{", r"\left", r"\begin"), ("}", r"\right", r"\end")
# TeX's text fonts lack these.
_SIGNS = {"√": "surd", "≈": "approx", "≤": "le", "≥": "ge", "≠": "ne", "∞": "infty", "→": "to"}
_SIGNS |= {"∩": "cap", "∪": "cup", "∈": "in"}
_GREEK = {
    each: unicodedata.name(each).split()[-1].lower().replace("lamda", "lambda")
    for each in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΠΣΦΩ"
}
_SIGNS |= {each: name.title() if each.isupper() else name for each, name in _GREEK.items()}
_PUNCTUATION = "–—‘’“”…"
_WORD = re.compile(r"\\[A-Za-z]+|[A-Za-z\xc0-\U0010ffff]+")  # A command is no part of a word.
_OTHER_FONT = "DejaVuSerif.ttf"  # paper.tex names it too.
_NAME_LINE = '<p class="name">Name: <span></span> Student number: <span></span></p>'
_PAGE_NUMBERS = '@page { @bottom-center { content: "Page " counter(page) " of " counter(pages) } }'


def html(booklets: Sequence[Booklet]) -> bytes:
    """One page that needs no other file. Each booklet starts a new sheet."""
    numbers = _PAGE_NUMBERS * (len(booklets) == 1)  # They would run on from one to the next.
    return web_page(booklets[0].title, "paper.css", "\n".join(map(_booklet, booklets)), numbers)


def _booklet(booklet: Booklet) -> str:
    """A table, because its head is the one thing that every browser prints again on each page."""
    head = f"<span>{escape_html(booklet.banner)}</span> <strong>Version {booklet.version}</strong>"
    opening = f"<h1>{escape_html(booklet.title)}</h1>{_NAME_LINE * booklet.unnamed}"
    runs = [opening, *("\n".join(map(_row, run)) for run in _unbroken(booklet.rows))]
    body = "\n".join(f"<tr><td>{run}</td></tr>" for run in runs)
    return (
        '<table class="booklet" role="presentation">'
        f"<thead><tr><td><header>{head}</header></td></tr></thead><tbody>{body}</tbody></table>"
    )


def _row(row: Row) -> str:
    words = as_html(map(_breakable, _unfolded(row.parts)), mathjax=False)
    if row.style == "text" and not row.marks:
        return words
    columns = {"label": row.label, "words": words, "marks": row.marks}
    inside = "".join(f'<div class="{name}">{html}</div>' for name, html in columns.items())
    return f'<div class="row {row.style}" style="padding-bottom:{row.room}mm">{inside}</div>'


def _unbroken(rows: list[Row]) -> Iterator[list[Row]]:
    """Runs of rows to keep on one page, since Firefox cannot be told to keep one with the next."""
    run: list[Row] = []
    for row in rows:
        run.append(row)
        if not row.leads:
            yield run
            run = []


def _unfolded(parts: Iterable[Part]) -> Iterator[Part]:
    for part in parts:
        yield from _unfolded(part.parts) if isinstance(part, Section) else [part]


def _breakable(part: Part) -> Part:
    """MathML never wraps, so a long formula is set as several."""
    if not isinstance(part, Formula) or len(pieces := _pieces(part.latex)) == 1:
        return part
    spans = [Span(piece, "{}" * bool(at) + piece) for at, piece in enumerate(pieces)]
    return Paragraph(tuple(each for span in spans for each in (span, "\u200b")), "caption")


def _pieces(latex: str) -> list[str]:
    r"""A long formula, cut before each outermost +, - and =."""
    depth, cuts = 0, [0]
    for found in _NESTING.finditer(latex) if len(latex) > _LONG else []:
        depth += (found[0] in _OPENS) - (found[0] in _CLOSES)
        cuts += [found.end()] * (found[0] == " " and not depth)
    return [latex[start:end] for start, end in zip(cuts, [*cuts[1:], None], strict=True)]


def latex(booklet: Booklet) -> bytes:
    """A document with one command for each thing on the page. It may need the file of `fonts`."""
    lines = [
        (TEMPLATES / "paper.tex").read_text("utf-8"),
        rf"\newcommand{{\banner}}{{{escape(booklet.banner)}}}",
        rf"\newcommand{{\version}}{{{booklet.version}}}",
        "",
        r"\begin{document}",
        "",
        rf"\papertitle{{{escape(booklet.title)}}}",
        *[r"\nameline"] * booklet.unnamed,
    ]
    for row in booklet.rows:
        body = _latex(row.parts)
        if row.style == "heading":
            lines += ["", rf"\question{{{body}}}{{{row.marks}}}"]
        elif row.style == "solution":
            lines += ["", rf"\begin{{step}}{{{row.marks}}}", body, r"\end{step}"]
        elif row.marks:
            room = [rf"\room{{{row.room}mm}}"] * bool(row.room)
            lines += [
                "",
                rf"\begin{{ask}}{{{row.label}}}{{{row.marks}}}",
                body,
                *room,
                r"\end{ask}",
            ]
        else:
            lines += ["", body]
        lines += [r"\together"] * (row.leads and row.style != "heading")
    text = "\n".join([*lines, "", r"\end{document}", ""])
    return _WORD.sub(_in_a_font, text).encode(errors="replace")


def _in_a_font(found: re.Match[str]) -> str:
    """A Greek letter among Latin ones is a symbol, but in a Greek word it is a letter."""
    word = found[0]
    if all(each <= "ÿ" or each in _SIGNS or each in _PUNCTUATION for each in word):
        return "".join(rf"\ensuremath{{\{_SIGNS[c]}}}" if c in _SIGNS else c for c in word)
    return rf"\anyscript{{{word}}}"


def fonts(files: Mapping[Path, bytes]) -> dict[Path, bytes]:
    """The font to put beside any LaTeX that may need it. Matplotlib has a copy, and TeX may not."""
    tex = {path: data for path, data in files.items() if path.suffix == ".tex"}
    if not (folders := {path.parent for path, data in tex.items() if rb"\anyscript{" in data}):
        return {}
    import matplotlib  # It is slow to import.

    font = Path(matplotlib.get_data_path(), "fonts", "ttf", _OTHER_FONT).read_bytes()
    return {folder / _OTHER_FONT: font for folder in folders}


def _latex(parts: Iterable[Part]) -> str:
    text = "\n\n".join(map(_latex_part, _unfolded(parts)))
    return re.sub(r"\n(?=\n\\(\[|begin))", "", text)  # A blank line there would print as one.


def _latex_part(part: Part) -> str:
    match part:
        case Paragraph(words, "heading"):
            return rf"\textbf{{{_words(words)}}}"
        case Paragraph(words, "code"):
            return "\n\n".join(_words((Name(line),)) for line in as_plain(words).splitlines())
        case Paragraph(words):
            return _words(words)
        case Aligned():
            return _latex_part(part.formula())
        case Formula(_, formula) if len(_pieces(formula)) > 1:
            return rf"\longformula{{{formula}}}"
        case Formula(_, formula):
            return rf"\[ {formula} \]"
        case Items(items, start):
            kind = "itemize" if start is None else "enumerate"
            counter = [rf"\setcounter{{enumi}}{{{start - 1}}}"] if start and start != 1 else []
            body = [rf"\item {_latex(item)}" for item in items]
            return "\n".join([rf"\begin{{{kind}}}", *counter, *body, rf"\end{{{kind}}}"])
        case Table(header, rows):
            grid = [row for row in [header, *rows] if row]
            body = [" & ".join(_words(c.words) for c in row) + r" \\ \hline" for row in grid]
            return "\n".join([rf"\begin{{grid}}{{{len(grid[0])}}}", *body, r"\end{grid}"])
    assert isinstance(part, Picture)
    return rf"\emph{{{escape(part.alt)}}}"  # TeX cannot read an SVG.


def _words(words: Words) -> str:
    def styled(span: Span) -> str:
        text = latex_words((span,))
        if isinstance(span, Name):
            text = r"\texttt{" + re.sub(r"(?<![^ ]) ", "~", text) + "}"
        text = rf"\emph{{{text}}}" if span.italic else text
        return rf"\textbf{{{text}}}" if span.bold else text

    return "".join(map(styled, spans_of(words)))

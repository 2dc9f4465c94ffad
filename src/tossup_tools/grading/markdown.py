"""Markdown as the parts of a document, for papers, feedback and marking. HTML in it stays text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from tossup._document.mathml import mathml
from tossup._document.parts import Cell, Formula, Items, Paragraph, Part, Section, Table
from tossup._document.spans import Maths, Name, Span
from tossup_tools.grading.variants import Variant
from tossup_tools.money import escape_prices

_AUTHOR = MarkdownIt("commonmark", {"html": False}).enable("table")
_AUTHOR.use(dollarmath_plugin, allow_digits=False, allow_labels=False, double_inline=True)
_STUDENT = MarkdownIt("commonmark", {"html": False}).enable("table")
_STUDENT.disable(["image", "link", "autolink", "reference", "code", "lheading"])

# As in Pandoc, "$5 or $6" is money. A bare % would begin a comment, and hide what follows it.
_FORMULA = re.compile(
    r"(\$\$(?:[^$%]|(?<=\\)%){1,1000}\$\$|\$(?!\s)(?:[^$%\n]|(?<=\\)%){1,1000}(?<!\s)\$(?!\d)"
    r"|\\begin\{[a-z*]+\}(?:[^$%]|(?<=\\)%){1,1000}?\\end\{[a-z*]+\}(?!\s*(?:[&\\])))"
)
# What Markdown must leave alone in an essay: code, formulas, and the stars in 5*6*7.
_VERBATIM = re.compile(rf"`+[^`]*`+|{_FORMULA.pattern}|(?<=[\w)])\*+(?=[\w(])")
_HIDDEN = re.compile("(\ue000(?:[0-9a-f]{2})+\ue001)")


class _Displayed(Maths):
    """A formula that has a line to itself, unless it is in a heading or a table."""


@lru_cache(maxsize=4096)
def read(markdown: str) -> tuple[Part, ...]:
    """An author's Markdown. A picture becomes a link, since a page may fetch nothing.

    >>> [span.plain for span in read("Pay $5 for <b> $x$.")[0].words]
    ['Pay $5 for <b> ', 'x', '.']
    """
    return tuple(_blocks(_tree(markdown)))


def essay(markdown: str) -> list[Part]:
    """A student's Markdown, which keeps its line breaks and can have no links.

    As in Jupyter, the formulas are hidden while it is parsed, so that a line of one is no list.
    """

    def hidden(found: re.Match[str]) -> str:
        is_code = found[0].startswith("`")
        return found[0] if is_code else f"\ue000{found[0].encode(errors='replace').hex()}\ue001"

    tokens = _STUDENT.parse(_VERBATIM.sub(hidden, markdown))
    for token in (child for each in tokens for child in each.children or []):
        token.type = token.type.replace("softbreak", "hardbreak")
    try:
        return list(_blocks(SyntaxTreeNode(tokens)))
    except RecursionError:  # Emphasis nests without limit, and one essay must not stop the class.
        return with_formulas(markdown)


def with_formulas(text: str) -> list[Part]:
    """Plain text, such as a marker's comment, in which only formulas are read."""
    return list(_paragraphs(_text_and_formulas(text)))


def _tree(markdown: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(_AUTHOR.parse(escape_prices(markdown)))


def _blocks(parent: SyntaxTreeNode) -> Iterator[Part]:
    for node in parent.children:
        match node.type:
            case "heading":  # Only a page's title has level 1.
                yield Paragraph(tuple(_spans(node)), "heading", max(2, int(node.tag[1])))
            case "bullet_list" | "ordered_list":
                start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
                yield Items([list(_blocks(item)) for item in node.children], start)
            case "table":
                rows = [row for half in node.children for row in half.children]
                header, *body = (list(map(_cell, row.children)) for row in rows)
                yield Table(header, body)
            case "fence" | "code_block":
                yield Paragraph((_revealed(node.content).rstrip("\n"),), "code")
            case "blockquote" | "hr":
                yield Section(list(_blocks(node)), "rule" if node.type == "hr" else "quote")
            case _:
                yield from _paragraphs(_spans(node))


def _cell(node: SyntaxTreeNode) -> Cell:
    align = str(node.attrs.get("style", "")).removeprefix("text-align:")
    return Cell(tuple(_spans(node)), align=align)


def _paragraphs(spans: Iterable[Span]) -> Iterator[Part]:
    """A displayed formula breaks a paragraph in two."""
    for is_displayed, group in groupby(spans, lambda span: isinstance(span, _Displayed)):
        run = list(group)
        if is_displayed:
            yield from (Formula(span.plain, span.latex) for span in run)
        elif shown := [at for at, span in enumerate(run) if span.plain.strip()]:
            yield Paragraph(tuple(run[shown[0] : shown[-1] + 1]))


def _spans(node: SyntaxTreeNode) -> list[Span]:
    inside = [span for child in node.children for span in _spans(child)]
    match node.type:
        case "text":
            return list(_text(node.content))
        case "softbreak" | "hardbreak":
            return [Span("\n" if node.type == "hardbreak" else " ")]
        case "code_inline":
            return [Name(_revealed(node.content))]
        case "math_inline" | "math_inline_double" | "math_block":
            return [_maths(node.content, is_displayed=node.type != "math_inline")]
        case "strong":
            return [replace(span, bold=True) for span in inside]
        case "em":
            return [replace(span, italic=True) for span in inside]
        case "link" | "image":
            link = str(node.attrs.get("href") or node.attrs.get("src", ""))
            return [replace(span, link=link) for span in inside or [Span("picture")]]
    return inside


def _text(text: str) -> Iterator[Span]:
    for at, piece in enumerate(_HIDDEN.split(text)):
        yield from _text_and_formulas(_revealed(piece)) if at % 2 else [Span(piece)] * bool(piece)


def _revealed(text: str) -> str:
    return _HIDDEN.sub(lambda found: bytes.fromhex(found[0][1:-1]).decode(errors="replace"), text)


def _text_and_formulas(text: str) -> list[Span]:
    """A formula that cannot be typeset is shown as it was typed."""
    return [
        replace(_maths(piece.strip("$"), piece.startswith(("$$", "\\"))), plain=piece)
        if at % 2
        else Span(piece)
        for at, piece in enumerate(_FORMULA.split(text.encode(errors="replace").decode()))
        if piece
    ]


def _maths(typed: str, is_displayed: bool) -> Maths:
    latex = plain = " ".join(typed.split())
    if r"\\" in latex and r"\begin" not in latex:  # These rows would run together.
        latex = rf"\begin{{gathered}}{latex}\end{{gathered}}"
    return (_Displayed if is_displayed else Maths)(plain, latex)


def unprintable(variant: Variant) -> list[str]:
    """A fault for each formula of a variant that cannot be typeset."""
    texts = [part for part in variant.parts if isinstance(part, str)]
    for question in variant.questions:
        texts += dict(getattr(question, "mistakes", ())).values()
        texts += [question.text, *(step.text for step in question.steps)]
        texts += [f"${step.of} =$" for step in question.steps if step.of]
    return [
        f"In {variant.assignment}, this formula cannot be typeset: {latex}"
        for text in texts
        for latex in _bad_formulas(text)
    ]


@lru_cache(maxsize=4096)
def _bad_formulas(markdown: str) -> list[str]:
    formulas = (node.content for node in _tree(markdown).walk() if node.type.startswith("math"))
    # A control character is what is left of \frac or \times in a string with no r before it.
    spoilt = re.findall(r"[\a\b\f\r\t\v]\w+", markdown)
    return [*map(repr, spoilt), *(latex for latex in formulas if _is_bad(latex))]


def _is_bad(latex: str) -> bool:
    """A bare % would hide the rest of the line."""
    return mathml(latex) is None or bool(re.search(r"(?<!\\)%", latex))

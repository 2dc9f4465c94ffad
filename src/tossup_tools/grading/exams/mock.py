"""A mock examination as a page of the book. Each question is an exercise, with its mark scheme
as the solution, which the site folds and the PDF moves to the back."""

import re
import textwrap
from collections.abc import Iterable

from tossup._document.parts import Aligned, Formula, Items, Paragraph, Part, Picture, Section, Table
from tossup._document.spans import Name, Span, Words, as_plain, spans_of
from tossup_tools.grading.exams import booklet
from tossup_tools.grading.exams.exam import Exam, Numbered
from tossup_tools.grading.exams.scheme import solution
from tossup_tools.grading.markdown import read
from tossup_tools.grading.messages import count
from tossup_tools.grading.variants import PRACTICE, Picker


def page(exam: Exam) -> bytes:
    """The practice variant, as MyST."""
    questions = exam.numbered(Picker(PRACTICE, exam.name, PRACTICE))
    blocks = [
        f"% Written by `tossup course practice` from {exam.name}.py. Make any change there.",
        f"# {_text(exam.title)}",
        _markdown(booklet.front(exam, questions)),
    ]
    for numbered in questions:
        name = f"ex-{exam.name}-{numbered.number}".lower()
        title = f"{_text(numbered.title)} ({count(numbered.points, 'mark')})"
        blocks.append(_directive(f"{{exercise}} {title}", f":label: {name}", _question(numbered)))
        blocks.append(_directive(f"{{solution}} {name}", ":class: dropdown", _scheme(numbered)))
    return "\n\n".join(blocks).encode() + b"\n"


def _directive(opening: str, option: str, parts: list[Part]) -> str:
    return f"````{opening}\n{option}\n\n{_markdown(parts)}\n````"


def _question(numbered: Numbered) -> list[Part]:
    parts: list[Part] = []
    for part in numbered.parts:
        if isinstance(part, str):
            parts += read(part)
        else:
            lead = f"{booklet.label(part)} [{count(part.question.points, 'mark')}]".strip()
            parts += _led(lead, booklet.statement(part.question))
    return parts


def _scheme(numbered: Numbered) -> list[Part]:
    parts: list[Part] = []
    for part in numbered.asked:
        title = f"{booklet.label(part)} {part.question.title}".strip()
        parts.append(Paragraph((Span(title, bold=True),)))
        for words, points in solution(part.question):
            parts += _led(f"[{points:g}]", words) if points else words
    return parts


def _led(lead: str, parts: list[Part]) -> list[Part]:
    if parts and isinstance(first := parts[0], Paragraph):
        return [Paragraph((Span(lead, bold=True), " ", *first.words)), *parts[1:]]
    return [Paragraph((Span(lead, bold=True),)), *parts]


def _markdown(parts: Iterable[Part]) -> str:
    return "\n\n".join(map(_part, parts))


def _part(part: Part) -> str:
    match part:
        case Paragraph(words, "heading"):
            return f"**{_words(words)}**"
        case Paragraph(words, "code"):
            return f"```text\n{as_plain(words)}\n```"
        case Paragraph(words):
            return re.sub(r"^(\d+(?=[.)] )|(?=[-+%:]))", r"\1\\", _words(words).strip())
        case Formula(_, latex):
            return f"$$\n{latex}\n$$"
        case Aligned():
            return _part(part.formula())
        case Items(items, start):
            mark = "-   " if start is None else f"{start}.".ljust(4)
            return "\n".join(mark + textwrap.indent(_markdown(i), "    ").lstrip() for i in items)
        case Table(header, rows):
            lines = [[_words(cell.words, in_table=True) for cell in row] for row in [header, *rows]]
            lines[:1] = [lines[0] or ["Outcome", "Value"], ["---"] * len(rows[0])]
            return "\n".join(f"| {' | '.join(line)} |" for line in lines)
        case Section(inside):
            return _markdown(inside)
        case Picture(_, alt):
            return _text(alt)


def _words(words: Words, in_table: bool = False) -> str:
    def written(span: Span) -> str:
        if span.latex:
            return "$" + span.latex.replace("|", r"\vert " if in_table else "|") + "$"
        if isinstance(span, Name):
            return f"`` {span.plain} ``"
        stars = "**" * span.bold + "*" * span.italic
        return re.sub(r"\S(.*\S)?", rf"{stars}\g<0>{stars}", _text(span.plain))

    return "".join(map(written, spans_of(words)))


def _text(text: str) -> str:
    return re.sub(r"[\\`*_{}\[\]<>$#|&]", r"\\\g<0>", " ".join(text.split("\n")))

"""The pages that people read: each student's feedback, and the marker's page of answers."""

import base64
import binascii
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import sympy

from tossup._document import to_places
from tossup._document.html import as_html
from tossup._document.parts import Cell, Items, Paragraph, Part, Picture, Section, Table
from tossup._document.spans import Name, Span, listing
from tossup.course.questions import Question, Written
from tossup_tools.files import write_atomically
from tossup_tools.grading import notebook
from tossup_tools.grading.folder import Course, digest
from tossup_tools.grading.intake.cells import EmbeddedImage, SubmittedCell
from tossup_tools.grading.intake.submission import Submission
from tossup_tools.grading.markdown import essay, read, with_formulas
from tossup_tools.grading.marks.on_paper import PaperStanding
from tossup_tools.grading.marks.standing import Mark, Standing
from tossup_tools.grading.messages import count
from tossup_tools.grading.times import show_time
from tossup_tools.grading.web import web_page

_BY_HAND = "Marked by a person."
_TYPED_OUT = ("exact", "approximate", "chances", "matrix", "equations")


class Answer(NamedTuple):
    """What a student wrote for a question, and its `value` where the cells do not show it."""

    cells: list[SubmittedCell]
    value: str
    elsewhere: list[SubmittedCell]  # Those of the cells that are under another question.

    @property
    def text(self) -> str:
        value = f"This gives: {self.value}" if self.value else ""
        return "\n\n".join([*(cell.written for cell in self.cells), value]).strip()


def answer(work: Submission, question: Question, mark: Mark) -> Answer:
    cells = work.evidence(question)
    is_plain = question.kind in _TYPED_OUT and cells and work.stands_alone(question)
    value = "" if is_plain or question.kind == "written" else mark.printed or mark.answer
    return Answer(cells, value, cells[len(work.work(question)) :])


def feedback_page(standing: Standing, student: str) -> bytes:
    """It has no key. For a paper it has only the marks, so that the questions can be set again."""
    name, marks = standing.course.students[student].full_name, standing.marks[student]
    if isinstance(standing, PaperStanding):
        variant, script = standing.practice, standing.scripts[student]
        body = [_soft(f"You sat version {script['version']}, on paper.")]
        body += _comment(str(script.get("comment", "")))
    else:
        work = standing.submission(student)
        variant, body = work.variant, []
        for part in variant.parts:
            body += (
                read(part) if isinstance(part, str) else [_feedback(work, part, marks[part.name])]
            )
    total = f"{_figure(standing.score(student).total)} of {_figure(variant.points)}"
    parts = [
        Paragraph((variant.title,), "heading", 1),
        Section([Paragraph((f"{name}: ", Span(total, bold=True)))], "total"),
        *_summary(standing, student, variant.questions),
        *body,
    ]
    return _page(f"Feedback for {name}: {variant.title}", parts)


def _summary(standing: Standing, student: str, questions: Sequence[Question]) -> Iterator[Part]:
    """How the total came about."""
    score, marks = standing.score(student), standing.marks[student]
    on_paper = isinstance(standing, PaperStanding)
    if not score.final:
        waiting = any(mark.waiting for mark in marks.values())
        what = "the questions marked “so far”" if waiting else "which file was handed in, and when"
        yield _soft(f"This is not final. A person has still to look at {what}.")
    due = None if on_paper else standing.terms.deadline(student)
    times = [("Handed in", score.handed_in), ("Due", due)]
    if said := " ".join(f"{what} {show_time(time)}." for what, time in times if time):
        yield _soft(said)
    rows = []
    for number, (label, question) in enumerate(zip(standing.labels, questions, strict=True), 1):
        title = Span(f"{label}. {question.title}", link="" if on_paper else f"#q{number}")
        mark = marks[question.name]
        rows.append([Cell((title,)), Cell((_earned(mark),), marked=_tone(mark) == "full")])
    penalty = f"−{_figure(score.penalty)}" if score.penalty else "no penalty"
    changes = [(f"{count(score.days_late, 'day')} late", penalty)] * bool(score.days_late)
    for each in score.adjustments:
        sign = "+" if each.amount > 0 else "−"
        changes.append((f"Adjustment: {each.reason}", sign + _figure(abs(each.amount))))
    rows += [[Cell((text,)) for text in change] for change in changes]
    yield Section([Table([Cell(("Question",)), Cell(("Marks",), align="right")], rows)], "marks")


def _feedback(work: Submission, question: Question, mark: Mark) -> Part:
    number = [each.name for each in work.variant.questions].index(question.name) + 1
    parts = [_heading(Span(f"{number}. {question.title}"), mark)]
    parts += read(notebook.statement(question))
    if (given := answer(work, question, mark)).text:
        parts += [_soft("Your answer"), *_written(given, question)]
    for picture in _pictures(work, question) if isinstance(question, Written) else []:
        data = f"data:image/{picture.format};base64,{picture.base64}"
        parts.append(Picture("", "A picture in your answer", address=data))
    parts += [*_comment(mark.comment), *[_soft(_BY_HAND)] * mark.by_hand]
    return Section(parts, _tone(mark), f"q{number}")


def marking_path(course: Course, name: str) -> Path:
    return course.root / "marking" / name / "answers.html"


def marking_page(standing: Standing) -> dict[Path, bytes]:
    """Each answer that a person has marked or is to mark, and then all that each student wrote."""
    title = f"To mark: {standing.practice.title}"
    works = {student: standing.submission(student) for student in standing.marks}
    parts = [Paragraph((title,), "heading", 1), *_preface(standing)]
    for name in (question.name for question in standing.practice.questions):
        marks = {student: marks[name] for student, marks in standing.marks.items()}
        students = [student for student, mark in marks.items() if mark.waiting or mark.by_hand]
        if students:
            parts += _rubric(_asked(works[students[0]], name)[0])
        for student in sorted(students, key=lambda student: marks[student].by_hand):
            parts.append(_to_mark(standing, student, works[student], name))
    heading = Paragraph(("All that each student wrote",), "heading", 2)
    everything = [_all_work(standing, student, work) for student, work in works.items()]
    parts.append(Section([heading, *everything], anchor="students"))
    return {marking_path(standing.course, standing.name): _page(title, parts)}


def _preface(standing: Standing) -> Iterator[Part]:
    number = len(standing.waiting())
    left = (
        f"Answers waiting for a mark: {number}." if number else "No answer is waiting for a mark."
    )
    yield from read(
        "This page holds model answers, so keep it from students. Type your marks into the sheets "
        f"in this folder, which list the answers in the same order.\n\n**{left}** "
        "Those that a person has marked stay here for a second marker. "
        "[All that each student wrote](#students) is at the end."
    )
    if ungraded := ", ".join(standing.ungraded):
        yield Paragraph((f"Not graded as it stands, and so not shown: {ungraded}.",))
    doubts = [(s, f"Not final. {why}") for s in standing.marks for why in standing.doubts(s)]
    if notes := standing.notes + doubts:
        yield Paragraph(("About the files",), "heading", 2)
        yield Items.bullets(
            (Span(student or "Unknown student", bold=True), f": {note}") for student, note in notes
        )


def _rubric(question: Question) -> Iterator[Part]:
    yield Paragraph((f"{question.title} (", Name(question.name), ")"), "heading", 2)
    if isinstance(question, Written):
        yield Items([with_formulas(f"{text} ({_figure(n)})") for n, text in question.rubric])


def _asked(work: Submission, name: str) -> tuple[Question, list[str]]:
    """A question in a student's numbers, with the story and the questions that it may refer to."""
    story: list[str] = []
    asked: list[str] = []  # since the last piece of story
    for part in work.variant.parts:
        if isinstance(part, str):
            story, asked = [*story, part], []
            continue
        asked.append(notebook.statement(part))
        if part.name == name:
            return part, story + asked
    raise KeyError(name)


def _to_mark(standing: Standing, student: str, work: Submission, name: str) -> Part:
    (question, texts), mark = _asked(work, name), standing.marks[student][name]
    folder = marking_path(standing.course, standing.name).parent
    files = [_saved(folder, picture) for picture in _pictures(work, question)]
    model = [*(part for text in texts for part in read(text)), *_model(question)]
    parts = [
        _heading(Span(student, link=f"#all-{quote(student)}"), mark),
        _soft(mark.waiting or _BY_HAND),
        *_written(answer(work, question, mark), question),
        *(Picture("", "A picture in the answer", address=file) for file in files),
        *_files(standing, student, work),
        *_comment(mark.comment * mark.by_hand),
        Section(model, summary=("The question in their numbers, and its model answer",)),
    ]
    return Section(parts, "short" if mark.waiting else "full")


def _model(question: Question) -> list[Part]:
    if isinstance(question, Written):
        return [Section(essay(question.model), "prose")]
    key = vars(question)["key"]
    shown = Span(str(key), sympy.latex(key) if isinstance(key, sympy.Expr) else "")
    return [Section([Paragraph((shown,))], "prose"), _code(question.model)]


def _all_work(standing: Standing, student: str, work: Submission) -> Part:
    score = standing.score(student)
    link = _submitted(standing, student, f"{standing.name}.ipynb")
    words: list[str | Span] = [Span("The notebook", link=link), "."]
    for name, mark in standing.marks[student].items():
        words += [" ", Name(name), f" {_earned(mark)}."]
    parts: list[Part] = [Paragraph(tuple(words))]
    parts += [Paragraph((score.explanation(standing.practice.points, "Their"),))]
    parts += _files(standing, student, work)
    for number, cell in enumerate(work.cells, 1):
        if cell.written:
            under = f", under {cell.under}" * bool(cell.under)
            parts += [_soft(f"Cell {number}{under}"), _code(cell.written)]
    summary = f"{student}: {_figure(score.total)}{' so far' * (not score.final)}"
    return Section([Section(parts, anchor=f"all-{quote(student)}")], summary=(summary,))


def _files(standing: Standing, student: str, work: Submission) -> list[Part]:
    links = [Span(file, link=_submitted(standing, student, file)) for file in work.files]
    words = ("Handed in with the notebook: ", *listing(links, len(links)), ".")
    return [Paragraph(words)] if links else []


def _submitted(standing: Standing, student: str, file: str) -> str:
    return quote(f"../../submitted/{student}/{standing.name}/{file}")


def _written(given: Answer, question: Question) -> Iterator[Part]:
    for cell in given.cells:
        if cell in given.elsewhere:
            yield _soft("Elsewhere in the notebook")
        is_prose = cell.kind == "markdown"
        yield Section(essay(cell.written), "prose") if is_prose else _code(cell.written)
    if value := given.value:
        yield _soft("This gives")
        yield Section(with_formulas(value), "prose") if question.kind == "choice" else _code(value)


def _page(title: str, parts: list[Part]) -> bytes:
    return web_page(title, "page.css", as_html(parts, mathjax=False))


def _heading(title: Span, mark: Mark) -> Part:
    return Paragraph((title, " ", Span(_earned(mark), bold=True)), "heading")


def _soft(text: str) -> Part:
    return Section([Paragraph((text,))], "soft")


def _code(text: str) -> Part:
    return Paragraph((text,), "code")


def _comment(text: str) -> list[Part]:
    return [Section(with_formulas(text), "comment")] if text else []


def _tone(mark: Mark) -> str:
    return "waiting" if mark.waiting else "full" if mark.points >= mark.out_of else "short"


def _earned(mark: Mark) -> str:
    return f"{_figure(mark.points)} of {_figure(mark.out_of)}{' so far' * bool(mark.waiting)}"


def _figure(number: float) -> str:
    return f"{float(to_places(number, 2)):g}"


def _pictures(work: Submission, question: Question) -> list[EmbeddedImage]:
    return [picture for cell in work.evidence(question) for picture in cell.pictures]


def _saved(folder: Path, picture: EmbeddedImage) -> str:
    """A class's photographs are too large for one page to hold."""
    file = f"pictures/{digest(picture.base64.encode())[:12]}.{picture.format}"
    with suppress(binascii.Error):
        if not (folder / file).exists():
            write_atomically(folder / file, base64.b64decode(picture.base64))
    return file

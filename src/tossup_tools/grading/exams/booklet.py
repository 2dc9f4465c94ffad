"""A booklet is a paper or a mark scheme: rows of a document's parts, with marks in the margin."""

from dataclasses import dataclass
from typing import Literal

from tossup._document.parts import Cell, Items, Paragraph, Part, Table
from tossup._document.spans import Span, name_of
from tossup.course import Choice, Exact, Matrix, Written
from tossup.course.questions import Question
from tossup_tools.grading.exams.exam import Asked, Exam, Numbered
from tossup_tools.grading.exams.scheme import solution, tolerance
from tossup_tools.grading.exams.versions import Version
from tossup_tools.grading.markdown import read
from tossup_tools.grading.messages import count
from tossup_tools.grading.students import Student

INSTRUCTIONS = (
    "Answer every question, and show your working. Give exact answers unless you are asked for an "
    "estimate. The marks for each part are in square brackets."
)
_MARKING = (
    "The marks for each step are in the margin. A different method that is right earns the same "
    "marks. After a slip, give the later marks for right working from the wrong value."
)
_MOST_ROOM = 150  # millimetres, which leaves room on a Letter page for the question
_QUESTIONS_ACROSS = 10


@dataclass(frozen=True)
class Row:
    """`room` is the space below it to write in, in millimetres. A page may end after a row,
    unless that `leads` to the next."""

    parts: list[Part]
    label: str = ""
    marks: str = ""
    room: int = 0
    style: Literal["text", "heading", "solution"] = "text"
    leads: bool = False


@dataclass(frozen=True)
class Booklet:
    """`banner` and `version` head every page. An `unnamed` paper has a line for a name."""

    title: str
    banner: str
    version: str
    rows: list[Row]
    unnamed: bool = False


def paper(exam: Exam, version: Version, student: Student | None = None) -> Booklet:
    """It is made from the words of the questions alone."""
    rows = [Row([*front(exam, version.questions), *_grids(version.questions)])]
    for numbered in version.questions:
        rows.append(_heading(numbered))
        for part in numbered.parts:
            if isinstance(part, str):
                rows.append(Row(list(read(part)), leads=True))
            else:
                marks, room = f"[{part.question.points:g}]", _room(part.question)
                rows.append(Row(statement(part.question), _full_label(part), marks, room))
    rows.append(Row([Paragraph((Span("End of the paper.", bold=True),))]))
    banner = f"{student.full_name} ({student.id})" if student else exam.title
    return Booklet(exam.title, banner, version.letter, rows, unnamed=student is None)


def scheme(exam: Exam, version: Version) -> Booklet:
    rows = [Row([Paragraph((_MARKING,))])]
    for numbered in version.questions:
        rows.append(_heading(numbered))
        for part in numbered.parts:
            if isinstance(part, str):
                rows.append(Row(list(read(part)), leads=True))
                continue
            marks = f"[{part.question.points:g}]"
            rows.append(Row(statement(part.question), _full_label(part), marks, leads=True))
            steps = solution(part.question)
            for left, (parts, points) in zip(range(len(steps), 0, -1), steps, strict=True):
                earned = count(points, "mark") if points else ""
                rows.append(Row(parts, marks=earned, style="solution", leads=left in (2, 3)))
    title = f"Mark scheme: {exam.title}"
    return Booklet(title, title, version.letter, rows)


def front(exam: Exam, questions: list[Numbered]) -> list[Part]:
    marks = count(sum(each.points for each in questions), "mark")
    time = f"Time allowed: {count(exam.minutes, 'minute')}. " * bool(exam.minutes)
    size = Span(f"{time}{count(len(questions), 'question')}, {marks}.", bold=True)
    return [Paragraph((size,)), *read(exam.instructions or INSTRUCTIONS)]


def statement(question: Question) -> list[Part]:
    """Its words, and whatever a notebook's answer cell would have added. A rubric is left out."""
    notes = [tolerance(question, "Give your answer to within")]
    if isinstance(question, Matrix) and question.states:
        notes.append(f"Take the states in this order: {', '.join(map(name_of, question.states))}.")
    if isinstance(question, Exact) and isinstance(question.key, dict):
        notes.append(f"Give a value for each of: {', '.join(map(name_of, question.key))}.")
    parts = list(read(question.text))
    if isinstance(question, Choice) and isinstance(options := parts[-1], Items):
        parts[-1:] = [part for item in options.items for part in item]  # Letters need no bullets.
    return [*parts, *(Paragraph((note,)) for note in notes if note)]


def label(part: Asked) -> str:
    return f"({part.label[-1]})" if part.label[-1].isalpha() else ""


def _full_label(part: Asked) -> str:
    """With the question's number, since a part may start a page."""
    return label(part) and part.label[:-1] + label(part)


def _heading(numbered: Numbered) -> Row:
    title = f"Question {numbered.number}" + f". {numbered.title}" * bool(numbered.title)
    marks = count(numbered.points, "mark")
    return Row([Paragraph((title,), "heading", 2)], marks=marks, style="heading", leads=True)


def _room(question: Question) -> int:
    if isinstance(question, Choice) and len(question.steps) < 2:
        return 12
    for_each_mark = 16 if isinstance(question, Written) else 13
    return min(_MOST_ROOM, round(14 + for_each_mark * question.points))


def _grids(questions: list[Numbered]) -> list[Part]:
    """Boxes in which the marker adds up."""
    columns = [(str(each.number), f"{each.points:g}") for each in questions]
    columns.append(("Total", f"{sum(each.points for each in questions):g}"))
    grids: list[Part] = []
    for first in range(0, len(columns), _QUESTIONS_ACROSS):
        some = [("Question", "Out of"), *columns[first : first + _QUESTIONS_ACROSS]]
        header, points = ([Cell((text,)) for text in row] for row in zip(*some, strict=True))
        given = [Cell(("Marks",)), *[Cell()] * (len(some) - 1)]
        grids.append(Table(header, [points, given], row_headers=True))
    return grids

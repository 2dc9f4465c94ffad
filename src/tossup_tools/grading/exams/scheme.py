"""What a mark scheme says about one part of a question."""

from collections.abc import Iterable, Iterator, Mapping
from inspect import cleandoc
from typing import Any

import sympy

from tossup._document.parts import Cell, Formula, Items, Paragraph, Part, Section, Table
from tossup._document.rounding import decimal_suffix, to_figures
from tossup._document.spans import Span, Words, name_of
from tossup.course import Approximate, Choice, Equations, Matrix, Step, Written
from tossup.course.answers import read_equation
from tossup.course.questions import Question
from tossup_tools.grading.exams.steps import is_right, latex, worked_out
from tossup_tools.grading.markdown import read

Earning = tuple[list[Part], float | None]  # Some of a solution, and the marks that it earns.


def solution(question: Question) -> list[Earning]:
    """The best solution that the question has: its steps, or its working, or its model answer."""
    if question.steps:
        rows: list[Earning] = [(_step(question, step), step.points) for step in question.steps]
    elif isinstance(question, Written):
        rows = [(list(read(question.model)), None)]
        rows += [(list(read(text)), points) for points, text in question.rubric]
    elif question.working:
        rows = [([part], None) for part in _one_by_one(question.working().parts())]
    else:
        rows = (
            [] if isinstance(question, Choice) else [([Paragraph((question.model,), "code")], None)]
        )
    if not isinstance(question, Written):
        rows.append((_answer(question), None if question.steps else question.points))
    if mistakes := list(_mistakes(question)):
        rows.append(([Paragraph((Span("Typical mistakes", bold=True),)), Items(mistakes)], None))
    return [row for row in rows if row[0]]


def _one_by_one(parts: Iterable[Part]) -> Iterator[Part]:
    """Each item of a list by itself, so that a page can end between two."""
    for part in parts:
        if isinstance(part, Section):
            yield from _one_by_one(part.parts)
        elif isinstance(part, Items) and part.start is not None:
            yield from (Items([item], number) for number, item in enumerate(part.items, part.start))
        else:
            yield part


def _step(question: Question, step: Step) -> list[Part]:
    parts = list(read(cleandoc(step.text)))
    if step.value is not None and not isinstance(question, Choice):
        parts += _shown(question, step.value, step.of)
    return parts


def _shown(question: Question, value: Any, of: str = "") -> list[Part]:
    """A number or a formula, or a dict, a matrix or a list of equations."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        rows = [[Cell((name_of(at),)), Cell((_maths(worked_out(x)),))] for at, x in value.items()]
        return [Table([Cell(), Cell((_maths(of),))] if of else [], rows)]
    if isinstance(question, Equations) and isinstance(value, list | tuple):
        names = [*question.unknowns, *question.known]
        return [_formula(latex(read_equation(line, names))) for line in value]
    if isinstance(value, list | tuple):
        grid = value if isinstance(value[0], list | tuple) else [value]
        body = r" \\[4pt] ".join(" & ".join(map(worked_out, row)) for row in grid)
        shown = rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"
    else:
        shown = worked_out(value)
    return [_formula(f"{of} = {shown}" if of else shown)]


def _answer(question: Question) -> list[Part]:
    """The solver's key."""
    key, lead = vars(question)["key"], Span("Answer:", bold=True)
    if isinstance(question, Choice):
        right = [
            f"({at}) {each}" for at, each in question.lettered.items() if each in question.right
        ]
        shares = " Each right option earns its share, and the wrong ones together lose as much."
        return _led((lead, " "), " ".join(right) + shares * isinstance(key, list))
    if isinstance(key, sympy.Expr):
        return [Paragraph((lead, " ", *_value(question, key), tolerance(question, ", to within")))]
    if question.steps:  # The last step has just shown the whole table.
        return []
    each = {Matrix: "row", Equations: "equation"}.get(type(question), "value")
    return [Paragraph((lead, f" each right {each} earns its share.")), *_shown(question, key)]


def tolerance(question: Question, lead: str) -> str:
    if not isinstance(question, Approximate):
        return ""
    allowed = float(question.tolerance)
    return f"{lead} {100 * allowed:g}%." if question.relative else f"{lead} {allowed:g}."


def _value(question: Question, value: sympy.Expr) -> Words:
    if isinstance(question, Approximate):
        return (f"{float(to_figures(value, 5)):g}",)
    return (_maths(str(value) if value.is_Rational else latex(value)), decimal_suffix(value))


def _mistakes(question: Question) -> Iterator[list[Part]]:
    if isinstance(question, Choice):
        letters = {option: at for at, option in question.lettered.items()}
        yield from (_led((f"({letters[o]}) ",), why) for o, why in question.mistakes.items())
        return
    for value, why in getattr(question, "mistakes", ()):
        if not is_right(question, value):  # In this version it may happen to be.
            yield _led((*_value(question, value), ": "), why)


def _led(lead: Words, markdown: str) -> list[Part]:
    match read(cleandoc(markdown)):
        case [Paragraph(words), *rest]:
            return [Paragraph((*lead, *words)), *rest]
        case parts:
            return [Paragraph(lead), *parts]


def _maths(formula: str) -> Span:
    return Span(formula, formula)


def _formula(formula: str) -> Formula:
    return Formula(formula, formula)

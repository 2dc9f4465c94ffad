"""Tries a file of questions on many variants, for whoever is writing one."""

import io
from collections import Counter
from contextlib import redirect_stdout
from dataclasses import dataclass, field

from tossup.course import Approximate, Choice, Exact, Strategy, Written, same_answer
from tossup.course.questions import Question
from tossup.errors import TossupError
from tossup_tools.grading import notebook
from tossup_tools.grading.exams.exam import Exam
from tossup_tools.grading.exams.steps import slips
from tossup_tools.grading.markdown import unprintable
from tossup_tools.grading.marks.judge import judge
from tossup_tools.grading.run.encoding import EncodedAnswer, encode
from tossup_tools.grading.variants import Assignment, Picker, Variant


@dataclass
class Trial:
    """How often each key came up, by question, and whatever went wrong."""

    keys: dict[str, Counter[str]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    def shared(self, question: str) -> float:
        """The share of pairs of students who have the same answer."""
        counts = self.keys[question].values()
        pairs = sum(counts) * (sum(counts) - 1)
        return sum(count * (count - 1) for count in counts) / pairs if pairs else 0


def model_values(
    variant: Variant, names: dict[str, object] | None = None
) -> dict[str, EncodedAnswer]:
    """What the model answers come to. They are the author's code, so they run here, in `names`."""
    names = {} if names is None else names
    exec(notebook.cells(variant)[1]["source"], names)
    found = {}
    for question in variant.questions:
        is_worked = question.steps or question.working
        if isinstance(question, Written) or (is_worked and not question.model):
            continue
        try:
            exec(question.model, names)
            found[question.name] = encode(question.request(), names[question.name])
        except Exception as error:
            raise TossupError(
                f"The model answer to {question.name} must run and set `{question.name}`, but with "
                f"{variant.picked} it gave {type(error).__name__}: {error}"
            ) from error
    return found


def verify(source: Assignment | Exam, variants: int) -> Trial:
    trial = Trial()
    for number in range(variants):
        if isinstance(source, Assignment):
            variant = source.variant("verify", str(number))
            notebook.require_fair_checks(variant)
            _try(variant, trial)
            continue
        for variant in source.problems(Picker("verify", source.name, str(number))):
            _try(variant, trial, f"{variant.assignment}.")
            trial.problems += unprintable(variant)
    return trial


def _try(variant: Variant, trial: Trial, prefix: str = "") -> None:
    names: dict[str, object] = {}
    values = model_values(variant, names)
    for question in variant.questions:
        name, faults = prefix + question.name, list(slips(question))
        if not isinstance(question, Written):
            trial.keys.setdefault(name, Counter())[_answer(question)] += 1
            faults += [
                f"a mistake gives the right answer to {name}. Leave that case out. ({why})"
                for why in _lucky_mistakes(question)
            ]
        if question.name in values:
            with redirect_stdout(io.StringIO()) as said:
                exec(question.checks(), names)
            faults += [
                f"the student's check does not tick the model answer to {name}: {line}"
                for line in said.getvalue().splitlines()
                if line.startswith(("✗", "Not answered"))
            ]
            verdict = judge(question, values[question.name])
            if verdict.points != question.points:
                faults.append(
                    f"the model answer to {name} does not get full marks. {verdict.comment}"
                )
        trial.problems += [f"With {variant.picked}, {fault}" for fault in faults]


def _answer(question: Question) -> str:
    """What one student could pass to another. For a choice, the letters are enough."""
    if isinstance(question, Choice):
        return str([letter for letter, each in question.lettered.items() if each in question.right])
    if isinstance(question, Approximate) and not question.relative:
        return str((question.key / (2 * question.tolerance)).round())
    if isinstance(question, Strategy):
        return str(dict(question.game.best(question.event).strategy))
    return str(vars(question)["key"])


def _lucky_mistakes(question: Question) -> list[str]:
    if isinstance(question, Approximate):
        return [why for value, why in question.mistakes if question.near(value, question.key)]
    if not isinstance(question, Exact):
        return []
    keys = question.key.values() if isinstance(question.key, dict) else [question.key]
    return [why for value, why in question.mistakes if any(same_answer(value, k) for k in keys)]

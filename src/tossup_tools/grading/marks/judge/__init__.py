"""Marks one answer against its key. What it says to the student never includes the key."""

from tossup.course import Approximate, Chances, Choice, Design, Equations, Exact, Matrix, Strategy
from tossup.course.questions import Question
from tossup.errors import TossupError
from tossup_tools.grading.marks.judge import entries, games, scalars
from tossup_tools.grading.marks.judge.verdict import Verdict
from tossup_tools.grading.run.encoding import BLANK, EncodedAnswer, as_typed

__all__ = ["Verdict", "judge"]


def judge(question: Question, found: EncodedAnswer) -> Verdict:
    """The verdict on an answer, given as the plain data that `encoding.encode` makes."""
    if found == BLANK:
        return Verdict(0, "Not answered.")
    try:
        if "error" in found:
            raise TossupError(found["error"])
        verdict = _by_kind(question, found)
    except TossupError as error:
        why = f"The answer could not be read. {error}"
        verdict = Verdict(0, why, as_typed(found), ask=why)
    verdict.printed = found.get("printed", "")
    return verdict


def _by_kind(question: Question, found: EncodedAnswer) -> Verdict:
    match question:
        case Exact():
            return scalars.exact(question, found)
        case Approximate():
            return scalars.approximate(question, found)
        case Choice():
            return scalars.choice(question, found)
        case Chances():
            return entries.chances(question, found)
        case Matrix():
            return entries.matrix(question, found)
        case Equations():
            return games.equations(question, found["lines"])
        case Design():
            return games.design(question, found)
        case Strategy():
            return games.strategy(question, found["picks"], found.get("guessed", False))
    raise TypeError(f"A question of the kind {question.kind!r} is marked by a person.")

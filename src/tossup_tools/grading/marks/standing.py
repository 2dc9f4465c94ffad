"""An assignment's standing: each student's marks and score, and whatever still needs a person.

This is the one account of them. Every page, export and report is a view of it.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

from nbgrader.api import Comment, Grade

from tossup_tools.grading import lms
from tossup_tools.grading.folder import Course
from tossup_tools.grading.intake.copies import Intake
from tossup_tools.grading.intake.readings import Reading, handed_in_at
from tossup_tools.grading.intake.submission import Submission
from tossup_tools.grading.lms.base import FileName
from tossup_tools.grading.marks import gradebook
from tossup_tools.grading.marks.assess import WRITTEN
from tossup_tools.grading.marks.grade import read_submission
from tossup_tools.grading.marks.history import Basis, History
from tossup_tools.grading.messages import count
from tossup_tools.grading.scores import Score
from tossup_tools.grading.stored import (
    OtherAnswer,
    StoredVerdict,
    Submitted,
    handed_in,
    read_result,
)

NO_TIME = "The time of handing in is not on record."


class Earned(NamedTuple):
    """What a copy's answers earn, and the marks that a person would have to decide first."""

    marks: float
    undecided: float = 0


@dataclass(frozen=True)
class Mark:
    """One question for one student. `waiting` is why it needs a person, if it does."""

    points: float
    out_of: float
    answer: str
    comment: str
    by_hand: bool
    waiting: str
    printed: str = ""


def _mark(
    grade: Grade, comment: Comment, verdict: StoredVerdict, now: Basis, old: Basis | None
) -> Mark:
    by_hand, why = grade.manual_score is not None, verdict["ask"]
    if by_hand and grade.manual_score > now.points:
        why = f"It was given {grade.manual_score:g} by hand, but is worth {now.points:g}."
    elif by_hand and not grade.needs_manual_grade:
        why = ""
    elif old:
        why = (
            f"It was given {old.mark:g} of {old.points:g} by hand, before {old.change(now)}. {why}"
        )
    elif grade.needs_manual_grade:
        why = why or "The gradebook asks for a mark by hand."
    overruled = by_hand and grade.manual_score != grade.auto_score
    extra = grade.extra_credit or 0
    return Mark(
        min(grade.score, now.points + extra),
        now.points,
        verdict["answer"],
        comment.manual_comment or ("" if overruled else verdict["comment"]),
        by_hand,
        why.strip(),
        verdict.get("printed", ""),
    )


def _earned(answers: dict[str, OtherAnswer], marks: dict[str, Mark], history: History) -> Earned:
    """For a copy that is not in submitted/. An answer that has been marked keeps its mark."""
    earned = undecided = 0.0
    for question, answer in answers.items():
        basis = Basis(**answer["basis"])
        known = next((old for old in history.bases[question] if not old.change(basis)), basis)
        if not history.current(question).change(basis):
            earned += marks[question].points
        elif known.mark is None and answer["needs_person"]:
            undecided += basis.points
        else:
            earned += known.score
    return Earned(round(earned, 2), undecided)


def _named(reading: Reading) -> str:
    is_known = reading.copy["named"] or lms.read_name(reading.copy["file"]).anonymous
    stamp = "" if is_known else " (theirs by its stamp alone)"
    late = f", if {count(reading.days_late, 'day')} late" if reading.days_late else ""
    return f"{reading.copy['file']}{stamp}{late}"


class Standing:
    """`marks` has only the students whose latest submission has been graded."""

    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name, self.intake = course, name, Intake(course, name)
        self.assignment, self.terms = self.intake.assignment, self.intake.terms
        self.practice = self.assignment.practice()
        self.labels = [str(number) for number, _ in enumerate(self.practice.questions, 1)]
        self.marks: dict[str, dict[str, Mark]] = {}
        self.notes = self.intake.remarks()
        self.ungraded: list[str] = []
        self._others: dict[tuple[str, str], Earned] = {}
        self._submissions: dict[str, Submission] = {}
        submitted = handed_in(course, name)
        self.missing = [student for student in course.students if student not in submitted]
        with gradebook.opened(course) as book:
            for student in submitted:
                result = read_result(course, name, student)
                grades = gradebook.grades(book, name, student)
                inputs = Submitted(course, name, student).inputs(self.assignment)
                whose = self.intake.variant_of(student)
                if not grades or (result.get("inputs"), result.get("variant")) != (inputs, whose):
                    self.ungraded.append(student)
                    continue
                self.notes += [(student, note) for note in result["notes"]]
                history = History(course, name, student)
                self.marks[student] = {
                    each: _mark(
                        *grades[each],
                        result["verdicts"][each],
                        history.current(each),
                        history.withdrawn(each),
                    )
                    for each in (question.name for question in self.practice.questions)
                }
                for kept, answers in result["others"].items():
                    self._others[student, kept] = _earned(answers, self.marks[student], history)

    def uploads(self) -> dict[str, FileName]:
        """The newest file of each student who handed in through a system."""
        return self.intake.newest_uploads()

    def submission(self, student: str) -> Submission:
        if student not in self._submissions:
            variant = self.course.variant(self.assignment, self.intake.variant_of(student))
            submitted = Submitted(self.course, self.name, student)
            self._submissions[student] = read_submission(submitted, variant, self.intake.wording)[0]
        return self._submissions[student]

    def score(self, student: str) -> Score:
        """The result of a student who is in `marks`. No penalty is taken on a guess."""
        marks, doubts = self.marks[student], self.doubts(student)
        placed = self.intake.placed(student)
        moment = handed_in_at(placed) if placed else None
        days = [late for copy, late in self.intake.readings.get(student, []) if copy is placed]
        if moment and self.terms.due:
            moment = moment.astimezone(self.terms.zone())
        waiting = [f"{name} needs a person." for name in marks if marks[name].waiting]
        is_known = self.terms.due and (moment or (self.terms.rate and not doubts))
        score = self._score(student, self._sum(student), min(days, default=0) if is_known else 0)
        return replace(score, handed_in=moment, unsettled=(*waiting, *doubts))

    def _sum(self, student: str) -> float:
        return round(sum(mark.points for mark in self.marks[student].values()), 2)

    def _score(self, student: str, earned: float, days: int) -> Score:
        penalty = min(earned, self.terms.penalty(days, self.practice.points))
        return Score(earned, None, days, penalty, self.terms.adjustments(student))

    def doubts(self, student: str) -> list[str]:
        """What keeps a total from being final, apart from its answers: see `readings`."""
        readings, placed = self.intake.readings.get(student), self.intake.placed(student)
        if not readings:  # The lecturer put it straight into submitted/.
            return [NO_TIME] * bool(self.terms.rate)
        choose = f"To choose: `tossup course collect {self.name} FILE --student {student}`."
        found = [
            f"{file} could not be read, and may be the one that counts. {choose}"
            for file in self.intake.unread(student)
        ]
        totals = [self._total_under(student, reading) for reading in readings]
        if all(copy is not placed for copy, _ in readings):
            found.append("A later file is not the one in submitted/.")
        elif len(set(totals)) == 1:
            pass
        elif all(copy is placed and not handed_in_at(copy) for copy, _ in readings):
            found.append(NO_TIME)
        else:
            each = (f"{_named(r)}: {total}" for r, total in zip(readings, totals, strict=True))
            found.append(
                f"The total depends on which file counts, and when it came. {'; '.join(each)}. "
                f"{choose} Give a time with --at."
            )
        return found

    def _total_under(self, student: str, reading: Reading) -> str:
        earned: Earned | None = Earned(self._sum(student))
        if reading.copy is not self.intake.placed(student):
            earned = self._others.get((student, reading.copy["kept"]))
        if earned is None:
            return f"unknown until `tossup course grade {self.name}`"
        total = f"{self._score(student, earned.marks, reading.days_late).total:g}"
        return f"{total}, and up to {earned.undecided:g} by hand" if earned.undecided else total

    def total(self, student: str) -> float:
        return self.score(student).total

    def waiting(self) -> list[tuple[str, str, Mark]]:
        """(student, question, mark), a question at a time, which is the quick way to mark."""
        return [
            (student, question.name, marks[question.name])
            for question in self.practice.questions
            for student, marks in self.marks.items()
            if marks[question.name].waiting
        ]

    def report(self) -> list[str]:
        """The lines that `tossup course status` prints."""
        lines = [f"{self.name}: {len(self.marks)} of {len(self.course.students)} students graded."]
        if self.ungraded:
            lines.append(f"Handed in, but not graded as it stands: {', '.join(self.ungraded)}")
        if self.missing:
            lines.append(f"Nothing taken in from: {', '.join(self.missing)}")
        late = [
            f"{each} ({count(score.days_late, 'day')}, -{score.penalty:g})"
            for each in self.marks
            if (score := self.score(each)).days_late
        ]
        lines += [f"Late: {', '.join(late)}"] * bool(late)
        doubts = [(each, doubt) for each in self.marks for doubt in self.doubts(each)]
        untimed = [each for each, doubt in doubts if doubt == NO_TIME]
        routine = sum(mark.waiting == WRITTEN for *_, mark in self.waiting())
        needs = [f"  Written answers to mark: {routine}"] * bool(routine)
        needs += [
            f"  No penalty can be worked out without the time of handing in: {', '.join(untimed)}."
            " Collect their files again with --times or --at."
        ] * bool(untimed)
        needs += sorted(
            [f"  {student or 'Unknown student'}: {note}" for student, note in self.notes]
            + [f"  {each}: Not final. {why}" for each, why in doubts if why != NO_TIME]
            + [
                f"  {student}, {question}: {mark.waiting}"
                for student, question, mark in self.waiting()
                if mark.waiting != WRITTEN
            ]
        )
        return [*lines, "For a person:", *needs] if needs else lines

"""Gives a verdict on each question, from a submission and the record of its run.

If marks are lost and anything about the answer is irregular, a person is asked to look. So a right
answer never loses marks unnoticed.
"""

import re

from tossup.course.questions import Question, Written
from tossup_tools.grading.intake.submission import Submission
from tossup_tools.grading.marks.judge import Verdict, judge
from tossup_tools.grading.run.encoding import BLANK, EncodedAnswer
from tossup_tools.grading.run.runner import Run

WRITTEN = "A written answer, to mark by its rubric."
_NOT_ASKED = "The notebook does not have this question"
_ONE_VALUE = ("exact", "approximate")


def assess(submission: Submission, run: Run) -> dict[str, Verdict]:
    return {
        question.name: _written(submission, question)
        if isinstance(question, Written)
        else _computed(submission, run, question)
        for question in submission.variant.questions
    }


def faults(run: Run) -> list[str]:
    """Whatever went wrong in a run, whether or not it cost marks."""
    found = [str(fault) for fault in run.faults]
    found += [
        f"Cell {cell + 1} printed a flood of output, which was thrown away."
        for event in run.events
        if event.get("flood") and (cell := event["cell"]) is not None
    ]
    return found + ["The notebook could not be run to its end."] * (not run.finished)


def _written(submission: Submission, question: Written) -> Verdict:
    work, strays = submission.work(question), submission.elsewhere(question)
    own, other = ("\n\n".join(cell.written for cell in cells) for cells in (work, strays))
    if work:
        ask = WRITTEN
    elif strays:
        blank = "The answer cell is blank" if submission.asks(question) else _NOT_ASKED
        ask = f"{blank}, but this text is elsewhere."
    elif not (ask := _may_be_elsewhere(submission, question)):
        return Verdict(0, "Not answered.")
    if submission.files and (work or strays):
        ask += f" {', '.join(submission.files)} came with the notebook."
    if any(cell.pictures for cell in work + strays):
        ask += " It has a picture, which the marking page shows."
    text = f"{own}\n\n[Elsewhere in the notebook]\n\n{other}".lstrip() if other else own
    return Verdict(None, "", text, ask)


def _may_be_elsewhere(submission: Submission, question: Question) -> str:
    if submission.files:
        return f"It is blank, but {', '.join(submission.files)} came with the notebook."
    if not submission.asks(question):
        return f"{_NOT_ASKED}."
    return ""


def _computed(submission: Submission, run: Run, question: Question) -> Verdict:
    seen = [
        event
        for event in run.events
        if "answer" in event and event["name"] == question.name and event["answer"] != BLANK
    ]
    verdicts = [_judged(question, event["answer"]) for event in seen]
    # The last value assigned counts. The closing look stands in only for one that was unusable.
    assigned = [v for v, event in zip(verdicts, seen, strict=True) if event["cell"] is not None]
    usable = assigned and not assigned[-1].ask
    verdict = assigned[-1] if usable else (verdicts or [judge(question, BLANK)])[-1]
    if verdict.points == question.points:
        return verdict
    # Without quotes, Python rounds 12/(781/4096), takes 6^14 for something else and refuses 2p.
    if question.kind in _ONE_VALUE and (typed := submission.typed(question)):
        as_typed = _judged(question, {"text": typed})
        if as_typed.points == question.points:
            return as_typed

    trouble = [
        str(fault)
        for fault in run.faults
        if fault.name == question.name
        or (fault.name is None and submission.touches(fault.cell, question))
    ]
    trouble += [
        f"Cell {cell + 1} failed with {event['error'].rstrip('.')}."
        for event in run.events
        if "error" in event
        and (cell := event["cell"]) is not None
        and submission.touches(cell, question)
    ]
    trouble = list(dict.fromkeys(trouble))[:3]
    if trouble:
        verdict.comment = " ".join([verdict.comment if seen else "No answer came out.", *trouble])
    asks = [verdict.ask, *trouble]
    better = [v for v in verdicts if (v.points or 0) > (verdict.points or 0)]
    if better:
        asks.append(
            f"`{question.name}` has several values, and the last counts. "
            f"Another would earn {better[-1].points:g}: {better[-1].printed or better[-1].answer}"
        )
    if not seen and not trouble:
        asks.append(_why_blank(submission, run, question))
    if seen and submission.reordered():
        asks.append("The cells are out of order, which may have changed this answer.")
    elif seen and not trouble and not submission.stands_alone(question):
        asks.append(_doubt_about_run(submission, run))
    if not better and _was_right(submission, question):
        asks.append("The saved output of the check shows a right answer, which this run did not.")
    verdict.ask = " ".join(filter(None, asks))
    return verdict


def _doubt_about_run(submission: Submission, run: Run) -> str:
    """Why an answer that uses other cells may not be the one that the student saw."""
    cells = [fault.cell for fault in run.faults if fault.name is None]
    cells += [event["cell"] for event in run.events if "error" in event]
    if failed := [cell for cell in cells if cell is not None]:
        return f"Cell {min(failed) + 1} did not run in full, which may have changed this answer."
    if submission.run_out_of_order():
        return "The student ran the cells in another order, which may have changed this answer."
    return ""


def _was_right(submission: Submission, question: Question) -> bool:
    """An answer can depend on a cell that was run in another order, or changed afterwards."""
    saved = (
        re.match(r"✓ Read as (.+?)(, about|, which|\.$)", cell.printed, re.MULTILINE)
        for cell in submission.cells
        if cell.under == question.name and question.kind in _ONE_VALUE
    )
    return any(_judged(question, {"text": m[1]}).points == question.points for m in saved if m)


def _judged(question: Question, found: EncodedAnswer) -> Verdict:
    try:
        return judge(question, found)
    except Exception as error:  # Whatever one student typed, the rest of the class is graded.
        return Verdict(None, "", ask=f"It could not be judged: {type(error).__name__}: {error}")


def _why_blank(submission: Submission, run: Run, question: Question) -> str:
    if not run.finished:
        return "The notebook was stopped before this question."
    if submission.work(question):
        return f"There is work under this question, but no answer in `{question.name}`."
    if not any("answer" in event and event["name"] == question.name for event in run.events):
        return f"The answer cell is gone, and nothing else sets `{question.name}`."
    return _may_be_elsewhere(submission, question)

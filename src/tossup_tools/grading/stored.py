"""What is kept of each submission: its files in submitted/, and its result in autograded/."""

from pathlib import Path
from typing import Any, NotRequired, TypedDict, cast

from tossup_tools.grading.folder import Course, digest, read_json, save_json
from tossup_tools.grading.variants import Assignment

FIRST_VERSION = "0.1.0"  # Format 1 has it in each hash. It stays, so an upgrade changes no mark.


class StoredVerdict(TypedDict):
    points: float | None
    comment: str
    answer: str
    ask: str
    printed: NotRequired[str]


class OtherAnswer(TypedDict):
    basis: dict[str, Any]
    needs_person: bool


class Result(TypedDict, total=False):
    """A student's NAME.json in autograded/. It is empty until they are graded."""

    inputs: str
    file: str
    version: str
    limits: dict[str, float]
    notes: list[str]
    faulted: bool
    verdicts: dict[str, StoredVerdict]
    variant: str  # Whose numbers it was marked on.
    others: dict[str, dict[str, OtherAnswer]]  # For each other copy that may count, by question.


def read_result(course: Course, name: str, student: str) -> Result:
    return cast(Result, read_json(_result_path(course, name, student)))


def save_result(course: Course, name: str, student: str, result: Result) -> None:
    save_json(_result_path(course, name, student), result)


def _result_path(course: Course, name: str, student: str) -> Path:
    return course.path("autograded", student, name, ".json")


def handed_in(course: Course, name: str) -> list[str]:
    return [each for each in course.students if course.path("submitted", each, name).is_file()]


class Submitted:
    """A student's notebook in submitted/, and the files beside it."""

    def __init__(self, course: Course, name: str, student: str) -> None:
        path = course.path("submitted", student, name)
        self.notebook, self.files = path.read_bytes(), {}
        for other in sorted(path.parent.rglob("*")):
            parts = other.relative_to(path.parent).parts
            litter = any(part.startswith(".") or part == "__pycache__" for part in parts)
            if other != path and other.is_file() and not litter:
                self.files["/".join(parts)] = other.read_bytes()
        beside = [part for file, data in self.files.items() for part in (file.encode(), data)]
        self._parts = [self.notebook, *beside]

    def fingerprint(self) -> str:
        return digest(*self._parts)

    def inputs(self, assignment: Assignment) -> str:
        """Changes whenever the work or the questions do."""
        return digest(FIRST_VERSION.encode(), assignment.source, *self._parts)

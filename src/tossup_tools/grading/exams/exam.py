"""An examination is a list of problems: its own, or the bank's, or an assignment's questions."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from inspect import cleandoc
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

from tossup.course import Design, Strategy
from tossup.course.problems import Problem
from tossup.course.questions import Question
from tossup.errors import TossupError
from tossup_tools.grading.exams.steps import slips
from tossup_tools.grading.markdown import unprintable
from tossup_tools.grading.variants import Assignment, Picker, QuestionFile, Variant
from tossup_tools.publish.new import book_sources

BOOKS_BANK = book_sources() / "book" / "exams" / "bank"

Run = tuple[str | int, ...]


class Entry(NamedTuple):
    problem: Problem
    file: QuestionFile


def read_bank(folder: Path) -> dict[str, Entry]:
    """The problems in a folder's files, by name."""
    bank: dict[str, Entry] = {}
    for file in map(QuestionFile, sorted(folder.glob("[!._]*.py"))):
        for name, problem in file.problems.items():
            if name in bank:
                raise TossupError(
                    f"{bank[name].file.path} and {file.path} both have a question {name!r}. "
                    "Rename one."
                )
            bank[name] = Entry(problem, file)
    return bank


@dataclass(frozen=True)
class Asked:
    """A question under its number on the paper, such as 2b."""

    label: str
    question: Question


@dataclass(frozen=True)
class Numbered:
    """One numbered question of a paper: its prose and its parts, in order."""

    number: int
    title: str
    parts: list[str | Asked]

    @property
    def asked(self) -> list[Asked]:
        return [part for part in self.parts if isinstance(part, Asked)]

    @property
    def points(self) -> float:
        return sum(each.question.points for each in self.asked)


class Exam:
    """A file with a TITLE, and perhaps MINUTES and INSTRUCTIONS. A mock has PUBLIC = True.

    It sets the problems named in QUESTIONS, or else all its own. The bank is the folder `bank`
    beside the file's folder, or else the book's.
    """

    def __init__(self, path: Path) -> None:
        file = QuestionFile(path)
        self._file = file = file if file.is_exam else Assignment(path)
        self.name, self.title = file.name, str(file.names.get("TITLE", file.name))
        self.instructions = cleandoc(str(file.names.get("INSTRUCTIONS", "")))
        self.minutes = file.names.get("MINUTES", 0)
        # A run is a problem's name and the places picked so far. It leads to a pick, or an end.
        self._next_pick: dict[Run, tuple[str, list[object]]] = {}
        self._checked: dict[Run, Variant] = {}
        self.is_public = file.names.get("PUBLIC") is True
        if not isinstance(self.minutes, int | float) or not self.minutes >= 0:
            raise TossupError(f"{path}: MINUTES must be a number, such as 90.")

    @cached_property
    def entries(self) -> dict[str, Entry]:
        file = self._file
        if not file.is_exam:
            return {self.name: Entry(Problem("", "", "", 0, file.names["questions"]), file)}
        known = {name: Entry(problem, file) for name, problem in file.problems.items()}
        wanted = file.names.get("QUESTIONS", list(known))
        if not (wanted and isinstance(wanted, list | tuple) and set(map(type, wanted)) == {str}):
            raise TossupError(
                f'{file.path}: QUESTIONS must list names in quotes, such as ["two_suppliers"]. '
                "`tossup course bank` shows them."
            )
        if set(wanted) - set(known):
            beside = file.path.resolve().parent.parent / "bank"
            known = read_bank(beside if beside.is_dir() else BOOKS_BANK) | known
        for name in wanted:
            if name not in known:
                near = "".join(f" Is it {n!r}?" for n in get_close_matches(name, known, 1))
                raise TossupError(
                    f"{file.path}: there is no question {name!r}.{near} "
                    "`tossup course bank` lists them."
                )
            if wanted.count(name) > 1:
                raise TossupError(f"{file.path}: {name!r} is listed twice. Keep one.")
        return {name: known[name] for name in wanted}

    def problems(self, pick: Picker) -> list[Variant]:
        """A variant of each problem. Each one's labels start with its name, so none collide."""
        return [self._problem(name, pick, {})[1] for name in self.entries]

    def _problem(self, name: str, pick: Picker, replayed: dict[str, int]) -> tuple[Run, Variant]:
        """`replayed` has the places of the picks that have been made for it already."""
        run: Run = (name,)
        labels = []

        def within(label: str, options: Iterable[object]) -> object:
            nonlocal run
            labels.append(label := f"{name}/{label}")
            pool = list(options)
            first_label, first_pool = self._next_pick.setdefault(run, (label, pool))
            if (first_label, len(first_pool)) != (label, len(pool)):
                raise TossupError(f"The options for {label!r} change. Use no randomness but pick.")
            if replayed.pop(label, None) is None:
                pick(label, options if isinstance(options, set | frozenset) else pool)
            run += (pick.places[label],)
            return pool[pick.places[label]]

        problem, file = self.entries[name]
        parts = file.run(problem.parts, within)
        picked = {label: pick.picked[label] for label in labels}
        return run, Variant(name, problem.title, "", parts, picked)

    def _solved_once(self, name: str, pick: Picker) -> tuple[Run, Variant]:
        """Many versions share a variant of one problem, and solving it is the slow part."""
        run: Run = (name,)
        replayed = {}
        while run in self._next_pick:
            label, options = self._next_pick[run]
            pick(label, options)
            replayed[label] = pick.places[label]
            run += (replayed[label],)
        if run in self._checked:
            return run, self._checked[run]
        return self._problem(name, pick, replayed)

    def numbered(self, pick: Picker) -> list[Numbered]:
        """The questions of one paper, once its solutions have been checked against its keys."""
        made = dict(self._solved_once(name, pick) for name in self.entries)
        _require_no_computer(self.name, problems := list(made.values()))
        for each in (each for run, each in made.items() if run not in self._checked):
            faults = [f"With {each.picked}, {s}" for q in each.questions for s in slips(q)]
            if faults := faults + unprintable(each):
                raise TossupError("\n".join(faults))
        self._checked |= made
        if self._file.is_exam:
            groups = [(each.title, each.parts) for each in problems]
        else:
            groups = _by_story(problems[0].parts)
        return [_lettered(number, *group) for number, group in enumerate(groups, 1)]


def _require_no_computer(name: str, problems: list[Variant]) -> None:
    refused = [
        f"{question.name} ({question.title})"
        for problem in problems
        for question in problem.questions
        if question.computer or isinstance(question, Design | Strategy)
    ]
    if refused:
        raise TossupError(
            f"{name} cannot be set on paper, because a computer is needed for "
            f"{', '.join(refused)}. Copy the file to a new name, and leave that out."
        )


def _by_story(parts: list[str | Question]) -> list[tuple[str, list[str | Question]]]:
    """In an assignment, prose that opens with a heading starts another numbered question."""
    groups: list[tuple[str, list[str | Question]]] = [("", [])]
    for part in parts:
        if isinstance(part, str) and part.startswith("#"):
            heading, _, part = part.partition("\n")
            has_question = any(isinstance(each, Question) for each in groups[-1][1])
            groups.append((heading.lstrip("# "), [] if has_question else groups.pop()[1]))
        groups[-1][1].append(part)
    if not any(isinstance(each, Question) for each in groups[-1][1]):
        title, closing = groups.pop()
        groups[-1][1].extend([f"## {title}", *closing])
    return groups


def _lettered(number: int, title: str, parts: list[str | Question]) -> Numbered:
    questions = sum(isinstance(part, Question) for part in parts)
    if questions > len(ascii_lowercase):
        raise TossupError(f"Question {number} has more than 26 parts. Split it.")
    letters = iter(ascii_lowercase if questions > 1 else [""])
    return Numbered(
        number,
        title,
        [p if isinstance(p, str) else Asked(f"{number}{next(letters)}", p) for p in parts],
    )

"""`tossup course`: the instructor's commands, in the order of one round."""

import argparse
import errno
import math
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cache
from pathlib import Path

from tossup.errors import TossupError
from tossup_tools.grading.roster import NAMEABLE
from tossup_tools.grading.spreadsheets import squeezed


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    parser = _parser()
    options = parser.parse_args(argv)
    if options.command is None:
        parser.print_help()
        return 0
    # nbgrader is slow to import, and --help needs none.
    from tossup_tools.grading import commands
    from tossup_tools.grading.folder import FORMAT, Course

    arguments = vars(options)
    command = arguments.pop("command")
    try:
        course = Course(options.root) if "root" in arguments else None
        if course and course.format < FORMAT:
            commands.migrate(options.root)
        with course.locked() if course and command != "status" else nullcontext():
            getattr(commands, command)(**arguments)
    except (TossupError, OSError) as error:
        full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
        cure = "\nThe disk is full. Nothing is lost: make room, and run the same command again."
        print(f"tossup course: {error}{cure * full}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Interrupted. Nothing is lost: run the same command to go on.", file=sys.stderr)
        return 130
    return 0


def _positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < kind(text) < math.inf:
            raise argparse.ArgumentTypeError(f"{text} is not a number greater than 0")
        return kind(text)

    return number


def _class_list(command: argparse.ArgumentParser) -> None:
    def column(text: str) -> tuple[str, str]:
        kind, _, heading = text.partition("=")
        if kind not in NAMEABLE or not squeezed(heading):
            raise argparse.ArgumentTypeError(f"write KIND=HEADING, where KIND is one of {kinds}")
        return kind, heading

    kinds = ", ".join(NAMEABLE)
    command.add_argument("file", type=Path, metavar="ROSTER", help="the class list, as CSV or xlsx")
    command.add_argument(
        "--column",
        dest="columns",
        type=column,
        action="append",
        default=[],
        metavar="KIND=HEADING",
        help=f"name a column whose heading is not recognised; KIND is one of {kinds}",
    )


def _between(least: float, most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= float(text) <= most:
            raise argparse.ArgumentTypeError(f"{text} is not between {least} and {most}")
        return float(text)

    return number


@cache
def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tossup course", description="Release and grade assignments, each student their own."
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", title="commands")

    def command(
        name: str, summary: str, on: str = "assignment", force: str = ""
    ) -> argparse.ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}."
        made = commands.add_parser(name, help=summary, description=description)
        if on == "assignment":
            made.add_argument("name", metavar="ASSIGNMENT", help="such as walks")
        if on:
            where = "the course folder (default: this one)"
            made.add_argument(
                "--course", dest="root", type=Path, default=Path(), metavar="DIR", help=where
            )
        if force:
            made.add_argument("--force", action="store_true", help=force)
        return made

    edited = "replace files that were changed by hand"

    made = command("init", "start a course folder from a class list", on="")
    made.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")
    _class_list(made)

    made = command("roster", "add late students; nobody else's numbers change", on="course")
    _class_list(made)

    command("release", "write one notebook a student", force=f"{edited}, and allow new numbers")

    command("bank", "list the examination questions that you can set", on="course")

    made = command(
        "paper", "write papers and mark schemes to print", force=f"{edited}, and allow new numbers"
    )
    made.add_argument(
        "--versions", type=_positive(int), metavar="N", help="how many, all different"
    )
    named = "one for each student, with their name; with --versions, those are dealt round"
    made.add_argument("--each", action="store_true", help=named)
    whole = "give the marks sheet a column for each question, not for each part"
    made.add_argument("--by-question", action="store_true", help=whole)

    made = command("collect", "take in submissions", force="replace a submission that you edited")
    made.add_argument("source", type=Path, metavar="PATH", help="a folder, a zip or one notebook")
    made.add_argument("--student", metavar="ID", help="grade this notebook as this student's")
    timed = made.add_mutually_exclusive_group()
    timed.add_argument("--at", metavar="WHEN", help="when all of this was handed in")
    timed.add_argument(
        "--times", type=Path, metavar="FILE", help="Moodle's worksheet, or a table of id and time"
    )
    zone = "such as Europe/London (default: the deadline's, or this computer's)"
    made.add_argument("--zone", metavar="ZONE", help=zone)

    made = command("grade", "grade what is new or changed, keeping marks given by hand")
    made.add_argument("--student", metavar="ID", help="grade only this student")
    made.add_argument("--again", action="store_true", help="grade what is up to date too")
    unsafe = "let students' code read, change and send whatever you can"
    made.add_argument("--no-sandbox", dest="sandbox", action="store_false", help=unsafe)
    for flag, kind, default, metavar, summary in [
        ("--seconds", float, 30, "S", "processor time for one statement"),
        ("--memory", int, 2000, "MB", "memory for one notebook"),
        ("--jobs", int, min(os.cpu_count() or 1, 4), "N", "notebooks to run at once"),
    ]:
        made.add_argument(
            flag,
            type=_positive(kind),
            default=default,
            metavar=metavar,
            help=f"{summary} (default: {default})",
        )

    made = command("marks", "take in marks given by hand", force="change or withdraw earlier marks")
    made.add_argument(
        "files", type=Path, nargs="*", metavar="SHEET", help="default: the sheets in marking/"
    )

    made = command("due", "set the deadline, and any penalty for lateness")
    made.add_argument("when", metavar="WHEN", help='such as "2027-03-15 17:00", or none')
    made.add_argument("--penalty", metavar="RATE", help="such as 10%%/day or 2/day, or none")
    made.add_argument("--zone", metavar="ZONE", help=zone)

    made = command("extend", "give one student a later deadline")
    made.add_argument("student", metavar="ID")
    made.add_argument(
        "--days", type=_between(0, 1000), required=True, metavar="N", help="in all; 0 withdraws it"
    )

    made = command("adjust", "add marks to one student's total, or take some away")
    made.add_argument("student", metavar="ID")
    made.add_argument("amount", type=_between(-1e4, 1e4), metavar="AMOUNT", help="such as -1.5")
    made.add_argument("reason", metavar="REASON", help="the same reason again replaces its amount")

    made = command("drop", "leave a student out from now on, keeping their work", on="course")
    made.add_argument("student", metavar="ID")
    made.add_argument("--undo", action="store_true", help="put them back")

    command("status", "list what is missing and what needs a person")
    command("feedback", "write a page of feedback for each student", force=edited)
    made = command("export", "write marks for Canvas and Moodle, and a picture", force=edited)
    made.add_argument(
        "--worksheet", type=Path, metavar="FILE", help="Moodle's grading worksheet, to fill in"
    )

    command("gradescope", "write an autograder to upload to Gradescope", force=edited)

    made = command("verify", "try a file of questions on many variants", on="")
    made.add_argument("file", type=Path, metavar="FILE", help="such as questions/walks.py")
    made.add_argument(
        "--variants", type=_positive(int), default=30, metavar="N", help="how many (default: 30)"
    )

    made = command("practice", "write practice notebooks and mocks, to publish", "", edited)
    made.add_argument("source", type=Path, metavar="QUESTIONS", help="a folder of question files")
    made.add_argument("folder", type=Path, metavar="DIR", help="where they go")

    made = command("demo", "show the whole round on a made-up class", on="")
    made.add_argument("folder", type=Path, metavar="DIR", help="a new folder, or an earlier demo")
    made.set_defaults(command_line=main)
    return parser

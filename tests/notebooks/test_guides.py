"""The pages about the book (plans, syllabus, glossary, citation) agree with its chapters."""

import re
from functools import cache
from pathlib import Path

import pytest
import stored
import yaml

import tossup

ROOT = Path(__file__).parents[2]
BOOK = ROOT / "book"
NAME = r"[A-E]|\d+"
PARTS = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))["parts"]
FILES = [
    chapter["file"]
    for part in PARTS
    if part.get("numbered") or part.get("caption") == "Foundations"
    for chapter in part["chapters"]
]
CHAPTERS = dict(zip([*"ABCDE", *map(str, range(1, len(FILES) - 4))], FILES, strict=True))


@cache
def prose(chapter):
    cells = stored.cells(ROOT / f"{CHAPTERS[chapter]}.ipynb")
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def page(name):
    return (BOOK / f"{name}.md").read_text("utf-8")


def section(name, heading):
    return page(f"instructors/{name}").split(f"# {heading}\n")[1].partition("\n#")[0]


def reading(name, heading):
    """The chapters in a plan's table of weeks, in order."""
    return re.findall(rf"\[({NAME})\]\(", section(name, heading))


PLANS = [("plans", "Twelve weeks"), ("standard-course", "Week by week")]


@pytest.mark.parametrize("plan", PLANS)
def test_a_plan_reads_every_chapter_after_those_that_it_needs(plan):
    table = section("plans", "Choosing another order")
    needs = dict(re.findall(r"\| (\d+) \| ([^|]+)", table))
    assert set(needs) == set(CHAPTERS) - set("ABCDE")
    order = reading(*plan)
    for place, chapter in enumerate(order):
        assert set(re.findall(rf"\b({NAME})\b", needs.get(chapter, ""))) <= set(order[:place])


def test_the_plans_between_them_use_every_chapter_and_assignment():
    assert {chapter for plan in PLANS for chapter in reading(*plan)} == set(CHAPTERS)
    weeks = "".join(section(*plan) for plan in PLANS)
    assignments = {path.stem for path in BOOK.glob("assignments/*.ipynb")}
    assert set(re.findall(r"assignments/([\w-]+)\.ipynb", weeks)) == assignments


@pytest.mark.parametrize("plan", PLANS)
def test_the_exercises_that_a_plan_sets_are_in_their_chapters(plan):
    table = section(plan[0], "Exercises for each week")
    wanted = re.findall(rf"({NAME}): ((?:\*[^*]+\*(?:, )?)+)", table)
    assert {chapter for chapter, _ in wanted} == set(reading(*plan))
    for chapter, titles in wanted:
        found = re.findall(r"(?m)\{exercise\} (.*?)(?: \([\w, -]+\))?$", prose(chapter))
        assert set(re.findall(r"\*([^*]+)\*", titles)) <= set(found), chapter


@pytest.mark.parametrize("name", ["outcomes", "chapters"])
def test_every_chapter_has_its_entry(name):
    entries = re.findall(rf"\*\*({NAME})\. \[.*?\]\(\.\./(.*?)\.ipynb", page(f"instructors/{name}"))
    assert {chapter: f"book/{file}" for chapter, file in entries} == CHAPTERS


def test_the_syllabus_lists_exactly_the_theorems_that_are_quoted():
    book = "\n".join(map(prose, CHAPTERS))
    boxes = re.findall(r"(?s):label: (thm-[\w-]+)(.*?)\n```", book)
    quoted = {label for label, text in boxes if "quoted without proof" in text.lower()}
    assert quoted
    assert set(re.findall(r"<(thm-[\w-]+)>", section("syllabus", "Quoted without proof"))) == quoted


def test_the_glossary_links_to_every_definition():
    defined = set(re.findall(r":label: (def-[\w-]+)", "\n".join(map(prose, CHAPTERS))))
    assert defined
    assert set(re.findall(r"`(def-[\w-]+)`", page("appendix/glossary"))) == defined


def test_the_citation_has_the_packages_version():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text("utf-8"))
    assert citation["version"] == tossup.__version__

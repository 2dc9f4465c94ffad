"""Exercises use a folded copy of a chapter's rules, which must say what the page says."""

import ast
from pathlib import Path

import pytest
import stored

from tossup_tools.publish import contents

ROOT = Path(__file__).parents[2]
CHAPTERS = [path for path in contents.notebooks(ROOT) if "@fixed" in path.read_text("utf-8")]


def is_copy(statement):
    return "fixed" in map(ast.unparse, getattr(statement, "decorator_list", []))


def strays(sources):
    """The first line of each statement in a copy that the page lacks. Comments do not count."""
    statements = [each for source in sources for each in ast.parse(source).body]
    page = {ast.dump(each) for each in statements}
    copied = [each for copy in filter(is_copy, statements) for each in copy.body[:-1]]
    assert copied
    return [ast.unparse(each).splitlines()[0] for each in copied if ast.dump(each) not in page]


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_the_copy_has_the_rules_on_the_page(path):
    cells = [cell for cell in stored.cells(path) if cell.cell_type == "code"]
    page = [cell.source for cell in cells if "solution" not in cell.metadata.get("tags", [])]
    assert strays(page) == []


def test_the_check_can_fail():
    copy = "@fixed\ndef book():\n n = 3\n def turn(luck): return luck.roll(6)\n return locals()"
    assert strays(["n = 3  # Try 4.", "def turn(luck): return luck.roll(6)", copy]) == []
    assert strays(["n = 4", "def turn(luck): return luck.roll(6)", copy]) == ["n = 3"]
    assert strays(["n = 3", "def turn(luck): return luck.roll(8)", copy]) == ["def turn(luck):"]

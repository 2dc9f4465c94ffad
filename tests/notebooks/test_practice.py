"""Every chapter has enough to practise on, and a cell of parameters to change."""

import ast
import re
from pathlib import Path

import pytest
import yaml
from stored import cells

ROOT = Path(__file__).parents[2]
PARTS = yaml.safe_load((ROOT / "_toc.yml").read_text("utf-8"))["parts"]
CHAPTERS = [
    (ROOT / chapter["file"]).with_suffix(".ipynb")
    for part in PARTS
    if part.get("numbered") or part.get("caption", "").startswith("Foundations")
    for chapter in part["chapters"]
]
DIRECTIVE = re.compile(r"(?m)^(?:`{3,}|:{3,})\{(exercise|hint|solution)\}")
SPELLING = {"sp", "sympy", "Rational", "Fraction", "Integer", "S", "sympify"}

every_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)


def shows(cell, title):
    texts = (each.get("data", {}).get("text/plain", "") for each in cell.get("outputs", []))
    return any(text.startswith(title) for text in texts)


def exercises(path):
    """For each exercise, its label and what follows it: any of box, hint and solution, in order."""
    found = []
    for cell in cells(path):
        kinds = DIRECTIVE.findall(cell.source) if cell.cell_type == "markdown" else []
        labels = iter(re.findall(r"(?m)^:label: *(\S+)", cell.source))
        for kind in ["box"] if shows(cell, "Answer box\n") else kinds:
            if kind == "exercise":
                found.append((next(labels, "unlabelled"), []))
            elif found and "solution" not in found[-1][1]:
                found[-1][1].append(kind)
    return found


def is_typed(source):
    """Whether a key in this cell is a number written out, with nothing done to it."""
    tree = ast.parse(source)
    assigned = {
        ast.unparse(node.targets[0]): node.value for node in tree.body if type(node) is ast.Assign
    }

    def is_literal(node):
        match node:
            case ast.Constant():
                return True
            case ast.Name(name) if name in assigned:
                return is_literal(assigned.pop(name))
            case ast.UnaryOp(operand=inner):
                return is_literal(inner)
            case ast.BinOp(top, ast.Div(), ast.Constant()):
                return is_literal(top)
            case ast.Call(function, arguments) if set(ast.unparse(function).split(".")) <= SPELLING:
                return all(isinstance(each, ast.Constant | ast.UnaryOp) for each in arguments)
        return False

    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args]
    keys = [call.args[0] for call in calls if ast.unparse(call.func) == "show.answer"]
    return any(is_literal(part) for key in keys for part in getattr(key, "values", [key]))


@every_chapter
def test_there_are_ten_exercises_each_with_a_hint_and_a_solution(path):
    found = exercises(path)
    orders = (["hint", "solution"], ["box", "hint", "solution"])
    assert [(label, after) for label, after in found if after not in orders] == []
    assert len(found) >= 10


@every_chapter
def test_there_is_a_drill(path):
    assert any(shows(cell, "Drill of ") for cell in cells(path))


@every_chapter
def test_one_early_cell_holds_the_parameters(path):
    tags = [cell.metadata.get("tags", []) for cell in cells(path) if cell.cell_type == "code"]
    places = [place for place, each in enumerate(tags) if "parameters" in each]
    assert len(places) == 1
    assert places[0] < 4
    assert tags[places[0]] == ["parameters"], "The reader must be able to see it."


@every_chapter
def test_no_key_is_typed(path):
    boxes = [cell.source for cell in cells(path) if shows(cell, "Answer box\n")]
    assert list(filter(is_typed, boxes)) == []


def test_the_book_has_220_exercises_and_150_boxes():
    found = [after for path in CHAPTERS for _, after in exercises(path)]
    counts = len(found), sum("box" in after for after in found)
    assert counts[0] >= 220 and counts[1] >= 150, counts


def test_the_check_for_typed_keys_can_fail():
    for key in ("6", "-sp.Rational(5, 11)", "sp.S(5) / 11", "{'a': mean, 'b': 0.5}"):
        assert is_typed(f"show.answer({key})")
        assert is_typed(f"key = {key}\nshow.answer(key)") or key.startswith("{")
    for key in ("chance", "1 - sp.Rational(5, 6) ** 4", "sp.Rational(len(wins), 36)"):
        assert not is_typed(f"show.answer({key})")

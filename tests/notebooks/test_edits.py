"""A chapter takes edits that nobody suggested. docs/writing.md says what is required of it."""

import ast
import os
import random
import warnings
from pathlib import Path

import nbformat
import pytest
import stored
from edits import suggestions
from nbformat.v4 import new_code_cell
from sweep import sweep

ROOT = Path(__file__).parents[2]
SAMPLED, EDITS_EACH = random.Random(0).sample(stored.CHAPTERS, 6), 3

every_notebook = pytest.mark.parametrize(
    "path",
    [pytest.param(p, id=p.stem, marks=pytest.mark.xdist_group(p.stem)) for p in stored.CHAPTERS],
)
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def code_cells(cells):
    numbered = [nbformat.from_dict({**cell, "number": at}) for at, cell in enumerate(cells)]
    return [cell for cell in numbered if cell.cell_type == "code" and cell.source.strip()]


@every_notebook
def test_no_cell_has_a_bare_assert(path):
    for cell in code_cells(stored.cells(path)):
        found = [node for node in ast.walk(ast.parse(cell.source)) if isinstance(node, ast.Assert)]
        assert not found, f"Cell {cell.number} would stop a reader's run. Use `verify`."


@needs_fork
@pytest.mark.slow
@every_notebook
def test_it_takes_edits(path, request, tmp_path, monkeypatch):
    """Every spelling is always tried. Whole runs are sampled, unless --every-edit is given."""
    cells = code_cells(stored.cells(path))
    most = None if request.config.getoption("every_edit") else EDITS_EACH * (path in SAMPLED)
    monkeypatch.chdir(tmp_path)
    report = sweep(cells, most)
    if report.slow:
        warnings.warn(f"Of {report.runs} runs, these were cut short: {report.slow}", stacklevel=1)
    if report.faults:
        pytest.fail("\n".join(report.faults), pytrace=False)


def test_suggestions_are_read_from_the_comments():
    assert suggestions("a = 5  # Seats. Try 6, 3/5, or f(1, 2).") == ["6", "3 / 5", "f(1, 2)"]
    assert suggestions("a = 5  # Seats.") == []


SCRATCH = [
    "from tossup import End, Game, show\nfrom tossup.chapter import *",
    "tries = 2  # Try 3.\nread_parameters(tries=range(1, 5))",
    "def turn(state, luck):\n    return End(luck.roll(6))\nrolled = Game(turn, 0).solve().chances",
    "tries",
]


def faults(last, tags=("hide-input",)):
    cells = [new_code_cell(source) for source in [*SCRATCH, last]]
    cells[1].metadata.tags, cells[-1].metadata.tags = ["parameters"], list(tags)
    return sweep(code_cells(cells)).faults


@needs_fork
@pytest.mark.slow
@pytest.mark.parametrize(
    ("last", "fault"),
    [
        ("1 / (tries - 1)", "`tries = 1`, cell 4 stops the run with ZeroDivisionError"),
        ("verify(tries < 4, 'it is small')", "`tries = 4`, cell 4 says: This cell checks that"),
        ("show.slider(lambda n: 1 / (n - tries), n=[-1, 0, 4])", "`tries = 4`, cell 4 stops"),
        ("show.answer(rolled.mean)", "roll(7))`, cell 4 changes, but an exercise"),
        ("verify(len(rolled) == 6)", "roll(7))`, cell 4 has a check that fails, with no words"),
        ("{6: 'six'}[len(rolled)]", "roll(7))`, cell 4 stops the run with KeyError"),
    ],
)
def test_the_sweep_can_fail(last, fault):
    (found,) = faults(last)
    assert fault in found


@needs_fork
@pytest.mark.slow
def test_a_changed_turn_may_be_told_of():
    assert faults("carry_on()\nverify(len(rolled) == 6, 'six faces')\n{6: 0}[len(rolled)]") == []

"""nbval passes a stripped notebook, and any cell that opts out. These tests do not."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output
from stored import CHAPTERS, cells

from tossup_tools.publish import contents
from tossup_tools.publish.normalise import normalise
from tossup_tools.publish.refresh import refresh

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted(set(ROOT.glob("book/**/*.ipynb")) - set(ROOT.glob("book/**/.*/*.ipynb")))
OPT_OUT = re.compile(r"(?i)nbval[-_](skip|ignore[-_]output)|pytest[-_]validate[-_]ignore")
REASON = re.compile(r"(?m)^\s*# Not compared because \w+ \w+")

every_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)


def code_cells(path):
    return [cell for cell in cells(path) if cell.cell_type == "code" and cell.source.strip()]


def is_stripped(cells):
    counts = [cell.execution_count for cell in cells]
    return counts != list(range(1, len(cells) + 1)) or not any(cell.outputs for cell in cells)


def opts_out_silently(cell):
    marks = " ".join([cell.source, *cell.metadata.get("tags", [])])
    return bool(OPT_OUT.search(marks)) and not REASON.search(cell.source)


def test_every_notebook_is_a_page_and_only_assignments_go_unrun():
    assert set(NOTEBOOKS) == set(contents.notebooks(ROOT))
    assert {path.parent.name for path in set(NOTEBOOKS) - set(CHAPTERS)} <= {"assignments"}


@every_chapter
def test_outputs_are_stored(path):
    assert not is_stripped(code_cells(path)), "Run `make refresh`."


@every_chapter
def test_no_cell_opts_out_without_a_reason(path):
    silent = [cell.source for cell in code_cells(path) if opts_out_silently(cell)]
    assert silent == [], "Add a line '# Not compared because ...'."


@every_chapter
def test_no_warning_is_stored_by_accident(path):
    for cell in code_cells(path):
        if "shows-warning" not in cell.metadata.get("tags", []):
            assert [output for output in cell.outputs if output.get("name") == "stderr"] == []


@every_chapter
def test_it_is_under_a_megabyte_and_in_the_form_that_refresh_leaves(path):
    assert path.stat().st_size < 1_000_000
    is_tidy = normalise(nbformat.read(path, as_version=4)) == path.read_text("utf-8")
    assert is_tidy, "Run `make refresh`."


@pytest.mark.slow
def test_refreshing_on_this_machine_changes_no_byte(sample_chapter, tmp_path):
    """If one run gives the stored bytes, there is no more to show. Otherwise they may come from
    another machine, and two runs on this one must agree."""

    def refreshed():
        copy = shutil.copyfile(sample_chapter, tmp_path / sample_chapter.name)
        refresh([copy])
        return copy.read_text("utf-8").splitlines()

    first = refreshed()
    if first != sample_chapter.read_text("utf-8").splitlines():
        pairs = zip(first, refreshed(), strict=True)
        assert next(((a, b) for a, b in pairs if a != b), None) is None


def test_the_check_for_stripped_outputs_can_fail():
    whole = new_code_cell("print(1)", execution_count=1, outputs=[new_output("stream", text="1")])
    assert not is_stripped([whole])
    assert is_stripped([whole, new_code_cell("print(2)")])
    assert is_stripped([new_code_cell("print(1)", execution_count=1)])


def test_the_check_for_opting_out_can_fail():
    assert opts_out_silently(new_code_cell("# NBVAL_IGNORE_OUTPUT\nnow()"))
    assert opts_out_silently(new_code_cell("now()", metadata={"tags": ["nbval-skip"]}))
    excused = "# NBVAL_SKIP\n# Not compared because it prints the time.\nnow()"
    assert not opts_out_silently(new_code_cell(excused))

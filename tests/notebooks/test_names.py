"""A reader moves a slider or plays a game after Run All, when later cells have had their say."""

import dis
from types import CodeType

import pytest
from stored import CHAPTERS, cells

RUN_AT_ONCE = {"<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>"}


def names(code, operation):
    return {step.argval for step in dis.get_instructions(code) if step.opname == operation}


def inside(code):
    return [each for each in code.co_consts if isinstance(each, CodeType)]


def globals_read(code):
    return names(code, "LOAD_GLOBAL").union(*map(globals_read, inside(code)))


def overwritten(sources):
    """The names that a function reads, and that a later cell sets for a second time."""
    assigned, read, found = set(), set(), set()
    for source in sources:
        cell = compile(source, "cell", "exec")
        stored = names(cell, "STORE_NAME")
        found |= (stored - names(cell, "IMPORT_FROM")) & assigned & read  # It may import again.
        assigned |= stored
        for function in inside(cell):
            if function.co_name not in RUN_AT_ONCE:
                read |= globals_read(function)
    return found


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_no_cell_overwrites_a_name_that_an_earlier_function_reads(path):
    assert overwritten(cell.source for cell in cells(path) if cell.cell_type == "code") == set()


def test_the_check_can_fail():
    rules = ["size = 2", "def turn(state, luck): return [luck.flip() for _ in range(size)]"]
    assert overwritten([*rules, "for size in (2, 3, 5): pass"]) == {"size"}
    assert overwritten([*rules, "[size for size in (2, 3, 5)]"]) == set()

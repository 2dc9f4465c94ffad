"""The book's notebooks, each read once for all the tests that only look at it."""

from functools import cache
from pathlib import Path

import nbformat

from tossup_tools.publish import contents
from tossup_tools.publish.execute import is_runnable

ROOT = Path(__file__).parents[2]
CHAPTERS = [path for path in contents.notebooks(ROOT) if is_runnable(path, path.name)]


@cache
def cells(path):
    return tuple(nbformat.read(path, as_version=4).cells)

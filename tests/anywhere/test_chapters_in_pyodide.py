"""Chapters run in the browser's Python, under Node.js, and need nothing that a reader lacks."""

import ast
import json
import re
import subprocess
import sys
import threading
from importlib import metadata
from pathlib import Path
from subprocess import PIPE

import nbformat
import pytest
from IPython.core.inputtransformer2 import TransformerManager

from tossup_tools.publish import contents, wheels
from tossup_tools.publish.editor.lite import FROM_PYODIDE, FROM_THE_SITE

ROOT = Path(__file__).parents[2]
SAMPLE = "book/choices/pig.ipynb"  # Elsewhere it uses SciPy and flint, which are not loaded here.
DRAWING = {"matplotlib", "mpl_toolkits"}

# matplotlib for browsers is only in Pyodide's own distribution. So a plot's data are computed, and
# nothing is drawn. A slider computes its first frame, as it does for a reader.
RUN = """
import json, sys, time
from unittest.mock import MagicMock

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from tossup import show
from tossup.show.output import Output
from tossup.show.sliders.controls import read_controls
from tossup.show.sliders.frames import Frames

class Undrawn(Output):
    def __init__(self, *_, **__):
        super().__init__("", "A plot")
        self.ax, self.figure, self.axes = MagicMock(), MagicMock(), MagicMock()
        self.axes.__iter__.return_value = [MagicMock()] * 2

def zip_undrawn(*columns, strict=False):
    # An undrawn plot does not have the right number of panels or labels.
    is_real = not any(isinstance(each, MagicMock) for each in columns)
    return zip(*columns, strict=strict and is_real)

def slider(function, /, caption=None, **parameters):
    frames = Frames(function, read_controls(function, parameters))
    return frames.draw(frames.compute(frames.start))

for name in show.__all__:
    if ".plots." in getattr(getattr(show, name), "__module__", ""):
        setattr(show, name, Undrawn)
show.slider = slider
shell = InteractiveShell.instance(colors="nocolor")

def run(line):
    request = json.loads(line)
    shell.reset()
    shell.user_ns["zip"] = zip_undrawn
    sys.modules.update({name: MagicMock() for name in request["drawing"]})
    for place, cell in enumerate(request["cells"]):
        if cell["cell_type"] == "code":
            began = time.monotonic()
            with capture_output() as said:
                done = shell.run_cell(cell["source"])
            if (seconds := time.monotonic() - began) > 5:
                print(f"{request['name']}, cell {place}: {seconds:.0f} s", file=sys.stderr)
            has_failed = not done.success or "Traceback" in said.stdout
            if has_failed and "raises-exception" not in cell["metadata"].get("tags", []):
                return f"cell {place}: {said.stdout[-3000:]}"
    return f"ran on {sys.platform}"
"""


def imports(path):
    """The modules that a notebook's cells import."""
    cells = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    for node in ast.walk(ast.parse("\n".join(map(TransformerManager().transform_cell, cells)))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def packages(path):
    return {name.partition(".")[0] for name in imports(path)} - sys.stdlib_module_names


@pytest.fixture(scope="module")
def needs():
    return {name for path in contents.notebooks(ROOT) for name in packages(path)}


@pytest.fixture(scope="module")
def lock(pyodide):
    return json.loads((pyodide / "pyodide-lock.json").read_text("utf-8"))["packages"]


@pytest.mark.slow
def test_pyodide_has_all_that_the_chapters_import(needs, lock):
    assert {*FROM_PYODIDE, "scipy"} <= set(lock)
    offered = {name for package in lock.values() for name in package["imports"]}
    assert {"sympy", "tossup"} <= needs <= offered | set(FROM_THE_SITE)


@pytest.mark.slow
def test_the_students_line_installs_all_that_the_chapters_import(needs):
    page = (ROOT / "book/assignments/index.md").read_text("utf-8")
    names = ["tossup", *re.search(r"add `(.+?)` to the end of the line", page)[1].split()]
    for name in names:
        required = [each for each in metadata.requires(name) or [] if ";" not in each]
        names += {re.match(r"[\w-]+", each)[0].lower() for each in required} - set(names)
    assert {name.lower() for name in needs} - DRAWING | {*FROM_PYODIDE, "scipy"} <= set(names)


@pytest.fixture(scope="module")
def run(pyodide, lock, tmp_path_factory):
    """Run a notebook in a fresh namespace. Python is started once, since that is slow."""
    packed = tmp_path_factory.mktemp("wheels")
    for name in FROM_THE_SITE:
        wheels.pack(name, packed)
    command = ["node", Path(__file__).with_name("run_chapter.mjs"), pyodide, packed, RUN]

    def ask(path):
        # Like the editor's kernel, it also loads whatever a cell imports by name.
        wanted = {"ipython", *FROM_PYODIDE, *packages(path) & set(lock)} - DRAWING
        if lacking := [name for name in wanted if not (pyodide / lock[name]["file_name"]).exists()]:
            pytest.skip(f"Only Pyodide's own distribution has {lacking}.")
        drawing = [name for name in imports(path) if name.partition(".")[0] in DRAWING]
        drawing += [name.partition(".")[0] for name in drawing]
        request = {"name": path.stem, "packages": list(wanted), "drawing": drawing}
        print(json.dumps(nbformat.read(path, 4) | request), file=node.stdin, flush=True)
        (limit := threading.Timer(1800, node.kill)).start()
        try:
            return json.loads(node.stdout.readline() or '"Node.js stopped, or ran out of time."')
        finally:
            limit.cancel()

    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, encoding="utf-8") as node:
        yield ask
        node.kill()


@pytest.mark.slow
def test_a_chapter_runs(sample_chapter, run):
    assert (said := run(sample_chapter)) == "ran on emscripten", said


@pytest.mark.slow
@pytest.mark.xdist_group(Path(SAMPLE).stem)
def test_a_failing_cell_is_named_and_a_chapter_leaves_no_names_behind(run, tmp_path):
    def cells(*sources):
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
        nbformat.write(notebook, tmp_path / "chapter.ipynb")
        return run(tmp_path / "chapter.ipynb")

    assert cells("from tossup.chapter import verify", "verify(False)").startswith("cell 1: ")
    assert "NameError" in cells("verify(True)")

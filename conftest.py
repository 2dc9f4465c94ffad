"""Which tests are slow, which share a worker, and how nbval runs the notebooks."""

import gc
import os
import sys
import tempfile
from pathlib import Path

import pytest

# At Python's own thresholds, the garbage collector takes a tenth of a run.
gc.set_threshold(200_000, 20, 20)
# jsonschema would build this package's grammar on import, which takes a second, to check IRIs.
sys.modules.setdefault("rfc3987_syntax", None)

# A test is slow if it needs a browser, a build, a kernel or a large program such as TeX, or is a
# long sweep. Most say so by a fixture that they use; the rest are marked `slow`, or are named here.
SLOW_FIXTURES = {"browser", "built", "firefox", "grade", "main_file", "marked", "recalculated"}
SLOW_TESTS = (
    "tests/core/test_bounds.py::test_the_marker_race",
    "tests/core/test_endless.py::test_against_a_walk_that_is_cut_off",
    "tests/core/test_solution.py::test_a_chain_100_000_states_deep",
    "tests/course/test_assignment_keys.py",
    "tests/course/test_assignments.py",
    "tests/course/test_bank.py",
    "tests/course/test_evidence.py",
    "tests/course/test_folder.py::test_the_demo_",
    "tests/course/test_grading.py",
    "tests/course/test_rule.py",
    "tests/downloads/test_card.py",
    "tests/promises/test_format_",
    "tests/show/test_in_a_kernel.py",
    "tests/site/test_command.py::test_a_missing_extra_is_named",
    "tests/site/test_install.py",
    "tests/working/test_derivation.py::test_a_huge_one_is_refused",
    "tests/working/test_formula.py",
)

# No history, because kernels that run together would fight over it. An empty working folder,
# because a reader who downloads a notebook has none of the files beside it.
KERNEL_SETTINGS = """
import os, tempfile
c.HistoryManager.enabled = False
os.chdir(tempfile.mkdtemp(dir=os.environ["IPYTHONDIR"]))
"""


def pytest_addoption(parser):
    parser.addoption(
        "--every-chapter",
        action="store_true",
        help="run again, live and for the same bytes, every chapter and not just a sample",
    )
    parser.addoption(
        "--every-edit",
        action="store_true",
        help="run each chapter after every generated edit, and not just a sample",
    )


def pytest_configure(config):
    """Make `pytest --nbval book` run notebooks as `tossup refresh` did when it stored them."""
    if not getattr(config.option, "nbval", False):
        return
    from tossup_tools.publish.execute import CELL_SECONDS, ENVIRONMENT

    ipython = tempfile.TemporaryDirectory(prefix="tossup-")
    config.add_cleanup(ipython.cleanup)
    profile = Path(ipython.name, "profile_default")
    profile.mkdir()
    (profile / "ipython_kernel_config.py").write_text(KERNEL_SETTINGS)

    os.environ.update(ENVIRONMENT, IPYTHONDIR=ipython.name)
    config.option.nbval_current_env = True
    config.option.nbval_cell_timeout = CELL_SECONDS
    config.option.nbval_sanitize_with = str(Path(__file__).parent / "tests/notebooks/sanitise.cfg")
    config.option.doctestmodules = False


def pytest_ignore_collect(collection_path, config):
    """The practice assignments are blanks with no outputs; tests/course runs them."""
    if getattr(config.option, "nbval", False) and collection_path.suffix == ".ipynb":
        from tossup_tools.publish.execute import is_runnable

        return not is_runnable(collection_path, str(collection_path)) or None
    return None


@pytest.hookimpl(tryfirst=True)  # Before -m reads the marks.
def pytest_collection_modifyitems(items):
    """Mark the slow tests. Keep a file on one worker, so that its kernel or build is made once."""
    for item in items:
        fixtures = getattr(item, "fixturenames", ())
        if SLOW_FIXTURES.intersection(fixtures) or item.nodeid.startswith(SLOW_TESTS):
            item.add_marker("slow")
        if not item.get_closest_marker("xdist_group"):
            item.add_marker(pytest.mark.xdist_group(item.nodeid.partition("::")[0]))


def pytest_collection_finish():
    gc.freeze()  # The imports and the tests last the whole run, so need not be swept again.

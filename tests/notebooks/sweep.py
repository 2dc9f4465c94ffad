"""Run a whole chapter after each edit, as a reader would, but with no kernel and no drawing.

The chapter runs once as it stands. It then runs again, and forks at each cell that has an edit.
"""

import ast
import gc
import io
import os
import pickle
import random
import signal
import time
import traceback
import warnings
from contextlib import redirect_stdout, suppress
from itertools import product
from typing import NamedTuple

from edits import is_visible, parameter_edits, turn_edits

from tossup import TossupError, chapter
from tossup.show.output import Output
from tossup.show.plots.canvas import Plot
from tossup.show.sliders import slider

# The CPU seconds that a run may take: so many times the unedited chapter's, and so many more.
PATIENCE = {"turn": (2, 2), "edge": (5, 20), "suggested": (5, 20)}
EDITED = "<edited cell>"


class Shown(NamedTuple):
    text: str
    notes: list[str]  # what a reader is told: failed checks, cells left out, and warnings
    error: Exception | None  # what stops the run


class Report(NamedTuple):
    faults: list[str]
    slow: list[str]  # changed turns that were still running at the limit
    runs: int


def forked(work, seconds=0):
    """What `work` returns in a child process, or None if it needs more CPU time than this."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            gc.freeze()  # Or the garbage of earlier tests is swept here, and may warn.
            signal.setitimer(signal.ITIMER_PROF, seconds)
            with open(writing, "wb") as pipe:
                pickle.dump(work(), pipe)
            os._exit(0)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
    os.close(writing)
    with open(reading, "rb") as pipe:
        result = pipe.read()
    if os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGPROF:
        return None
    return pickle.loads(result)


def slider_ends(frames, below):
    ends = product(*({0, len(control.values) - 1} for control in frames.controls.values()))
    shown = [frames.compute(setting) for setting in sorted({*ends, frames.start})]
    return Output("", f"{shown} {below}")


class Reader:
    """Runs cells. Making one changes the package for good, so it is only done in a fork."""

    def __init__(self):
        self.names, self.notes, self.carries_on = {}, [], False
        slider._stored = slider_ends
        Plot.content = lambda plot: Output("", repr(plot))
        chapter.reader_is_present = lambda: True
        chapter._tell = lambda sentence: self.notes.append(sentence)
        chapter.carry_on = lambda: setattr(self, "carries_on", True)
        warnings.simplefilter("default")
        warnings.showwarning = lambda message, *_: self.notes.append(f"Warning: {message}")

    def run(self, source, name="<cell>"):
        self.notes, self.carries_on = [], False
        tree, error = ast.parse(source), None
        last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else ast.Constant(None)
        last = ast.fix_missing_locations(ast.Expression(last))
        with redirect_stdout(io.StringIO()) as printed:
            try:
                exec(compile(tree, name, "exec"), self.names)
                print(repr(eval(compile(last, name, "eval"), self.names)))
            except Exception as raised:
                if self.carries_on:
                    self.notes.append(f"Left out: {raised!r}")
                else:
                    error = raised
        return Shown(printed.getvalue(), self.notes, error)

    def allowed_by(self, source):
        calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
        [call] = [call for call in calls if ast.unparse(call.func) == "read_parameters"]
        return eval(ast.unparse(call), self.names | {"read_parameters": dict})

    def values(self, source, allowed):
        """What a parameters cell leaves in each name, or None if it refuses a value."""
        names = dict(self.names)
        with suppress(chapter.ParameterError):
            exec(source, names)
            return {name: (type(names[name]), names[name]) for name in allowed}


def is_the_readers(error):
    """Whether Tossup refused the edited game, or the edited function itself went wrong."""
    last = traceback.extract_tb(error.__traceback__)[-1]
    return isinstance(error, TossupError) or last.filename == EDITED and last.name != "<module>"


def fault_in(cell, shown, before, kind):
    """What is wrong with a cell's result after an edit of this kind, if anything."""
    tags = cell.metadata.get("tags", [])
    is_practice = "solution" in tags or before.text.startswith(("Answer box\n", "Drill of "))
    notes = [] if "shows-warning" in tags else shown.notes
    if shown.error and "raises-exception" not in tags:
        if not (kind == "turn" and is_visible(cell) and is_the_readers(shown.error)):
            return f"stops the run with {shown.error!r}"
    elif is_practice and (notes or shown.text != before.text):
        return "changes, but an exercise or a drill must use a fixed game"
    elif notes and kind != "turn":
        return f"says: {notes[0]}"
    elif any("checks that a claim holds" in note for note in notes):
        return "has a check that fails, with no words to say what it compares"
    return None


def rest_of_chapter(reader, cells, unedited, place, edit):
    """The faults from an edited cell to the end."""
    faults, has_changed = [], False
    for at in range(place, len(cells)):
        shown = reader.run(edit.source, EDITED) if at == place else reader.run(cells[at].source)
        has_changed |= shown.text != unedited[at].text
        if fault := fault_in(cells[at], shown, unedited[at], edit.kind):
            faults.append(f"With `{edit.name}`, cell {cells[at].number} {fault[:300]}")
        if shown.error and "raises-exception" not in cells[at].metadata.get("tags", []):
            return faults
    if edit.kind == "suggested" and not has_changed:
        faults.append(f"With `{edit.name}`, no output changes")
    return faults


def distinct_values(reader, source, faults):
    """Try each edit of a parameters cell on that cell alone. Yield one for each new value."""
    allowed = reader.allowed_by(source)
    seen = [reader.values(source, allowed)]
    for edit in parameter_edits(source, allowed, {name: seen[0][name][1] for name in allowed}):
        values = reader.values(edit.source, allowed)
        if edit.kind == "spelling" and values != seen[0]:
            faults.append(f"`{edit.name}` is not read as the same value")
        elif edit.kind == "refused" and values is not None:
            faults.append(f"`{edit.name}` is not refused")
        elif edit.kind == "suggested" and values in (None, seen[0]):
            faults.append(f"`{edit.name}` is suggested, but is refused or is no change")
        elif values is not None and values not in seen:
            seen.append(values)
            yield edit


def sweep(cells, most=None):
    """Try every edit of a chapter's code cells, or a seeded sample of `most`."""
    return forked(lambda: _sweep(cells, most))


def _sweep(cells, most):
    reader, faults, slow = Reader(), [], []
    edits = turn_edits(cells)
    unedited, began = [], time.process_time()
    for place, cell in enumerate(cells):
        if "parameters" in cell.metadata.get("tags", []):
            edits[place] = list(distinct_values(reader, cell.source, faults))
            if most == 0:
                return Report(faults, [], 0)
        unedited.append(shown := reader.run(cell.source))
        if fault := fault_in(cell, shown, shown, "none"):
            return Report([f"With no edit, cell {cell.number} {fault}"], [], 0)
    seconds = time.process_time() - began

    jobs = [(place, edit) for place in edits for edit in edits[place]]
    jobs = sorted(random.Random(0).sample(jobs, min(most, len(jobs))) if most else jobs)
    reader.names, reached = {}, 0
    for place, edit in jobs:
        for cell in cells[reached:place]:
            reader.run(cell.source)
        reached, (times, more) = place, PATIENCE[edit.kind]
        found = forked(
            lambda job=(place, edit): rest_of_chapter(reader, cells, unedited, *job),
            times * seconds + more,
        )
        if found is None and edit.kind == "turn":
            slow.append(edit.name)
        else:
            faults += [f"With `{edit.name}`, it takes too long"] if found is None else found
    return Report(faults, slow, len(jobs))

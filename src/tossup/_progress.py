"""For long work: a progress bar if someone is watching, and a switch for the garbage collector."""

from __future__ import annotations

import contextlib
import gc
import os
import sys
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tqdm import tqdm

PATIENCE = 2.0  # seconds


class Progress:
    """A tqdm bar that appears once work has lasted two seconds, and vanishes when it ends."""

    def __init__(self, label: str, total: int | None = None, unit: str = "") -> None:
        self._options = {"desc": label, "total": total, "unit": f" {unit}"}
        self._due = time.monotonic() + PATIENCE
        self._bar: tqdm | None = None

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def update(self, done: int) -> None:
        """Say how much is done in all."""
        if self._bar is not None:
            self._bar.update(done - self._bar.n)
        elif time.monotonic() > self._due:
            self._due = float("inf")
            self._bar = _open_bar(initial=done, **self._options)


def reader_is_present() -> bool:
    """Whether this is a kernel with a person at it, and not a build, a test or a script."""
    ipython = sys.modules.get("IPython")
    kernel = getattr(ipython and ipython.get_ipython(), "kernel", None)
    if kernel is None or os.environ.get("TOSSUP_STATIC", "0") not in ("", "0"):
        return False
    # nbclient and nbval have nobody to answer input(), and tell the kernel so.
    return sys.platform == "emscripten" or bool(getattr(kernel, "_allow_stdin", True))


def _open_bar(**options: object) -> tqdm | None:
    in_notebook = reader_is_present()
    if not in_notebook and not (sys.stderr and sys.stderr.isatty()):
        return None
    try:
        from tqdm import tqdm
    except ImportError:  # it is an optional extra
        return None
    screen = _NotebookLine() if in_notebook else sys.stderr
    return tqdm(file=screen, leave=False, miniters=1, **options)


class _NotebookLine:
    """One line of output that is rewritten in place. Unlike a stream, it can be emptied."""

    encoding = "utf-8"

    def __init__(self) -> None:
        from IPython.display import display

        self._handle = display({}, raw=True, display_id=True)

    def write(self, text: str) -> None:
        if text:
            self._handle.update({"text/plain": text.strip()} if text.strip() else {}, raw=True)

    def flush(self) -> None:
        """Nothing is held back."""


@contextlib.contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Turn off the garbage collector: rows make no cycles, and it takes a third of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            is_due = gc.get_count()[0] > max(50_000, gc.get_threshold()[0])
            if is_due and not gc.get_freeze_count():  # That count walks every frozen object.
                gc.freeze()  # This pair of calls marks the rows as old, which saves sweeping them.
                gc.unfreeze()
            gc.enable()

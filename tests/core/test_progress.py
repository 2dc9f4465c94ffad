import gc
import io
import sys

import nbformat
import pytest
from jupyter_client.manager import run_kernel
from nbclient import NotebookClient

from tossup import End, Game
from tossup import _progress as progress

SLOW = """
from tossup import End
from tossup import Game
from tossup import _progress as progress
progress.PATIENCE = 0
solution = Game(lambda n, luck: n + 1 if n < 500 else End(n), 0).solve()
"""


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def someone_may_be_watching(monkeypatch):
    monkeypatch.delenv("TOSSUP_STATIC", raising=False)
    monkeypatch.setattr(progress, "PATIENCE", progress.PATIENCE)


@pytest.mark.parametrize(("screen", "shown"), [(Terminal(), True), (io.StringIO(), False)])
def test_a_bar_shows_only_in_a_terminal(monkeypatch, screen, shown):
    monkeypatch.setattr(sys, "stderr", screen)
    exec(SLOW, {})
    assert ("Finding states" in screen.getvalue()) == shown


def test_quick_work_shows_no_bar(monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 3600)
    monkeypatch.setattr(sys, "stderr", Terminal())
    Game(lambda state, luck: End(luck.roll()), 0).solve()
    assert sys.stderr.getvalue() == ""


def test_a_live_notebook_shows_a_bar_and_then_empties_it():
    messages = []
    with run_kernel() as client:
        client.execute_interactive(SLOW, allow_stdin=True, output_hook=messages.append, timeout=120)
    assert "stream" not in [message["msg_type"] for message in messages]
    shown = [m["content"] for m in messages if m["msg_type"].endswith("display_data")]
    assert any("Finding states" in update["data"].get("text/plain", "") for update in shown)
    left = {update["transient"]["display_id"]: update["data"] for update in shown}
    assert not any(left.values())


def test_an_unattended_notebook_stores_nothing():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SLOW)])
    assert NotebookClient(notebook).execute().cells[0].outputs == []


def test_a_game_can_be_solved_again_after_an_interrupt():
    interrupts = [KeyboardInterrupt()]

    def turn(n, luck):
        if n == 50 and interrupts:
            raise interrupts.pop()
        return n + 1 if n < 99 else End(n)

    game = Game(turn, 0)
    with pytest.raises(KeyboardInterrupt):
        game.solve()
    assert gc.isenabled()
    assert game.solve().turns == 100


def test_a_raised_threshold_does_not_make_each_step_count_the_frozen_objects(monkeypatch):
    monkeypatch.setattr(gc, "get_threshold", lambda: (100_000, 10, 10))
    monkeypatch.setattr(gc, "get_count", lambda: (60_000, 0, 0))
    monkeypatch.setattr(gc, "get_freeze_count", lambda: pytest.fail("They were counted."))
    assert Game(lambda state, luck: End(1), 0).solve().chance(1) == 1

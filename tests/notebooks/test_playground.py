"""Every edit that the playground suggests works, with Graphviz and without it."""

import re
import sys
from functools import cache
from pathlib import Path
from unittest.mock import patch

import nbformat
import pytest

NOTEBOOK = Path(__file__).parents[2] / "book" / "your-turn" / "playground.ipynb"
CELLS = nbformat.read(NOTEBOOK, as_version=4).cells
IMPORT = "from tossup.playground import End, Game, report\n"
EDITS = {
    f"{old} -> {new}": (game.source, old, new)
    for prose, game in zip(CELLS, CELLS[1:], strict=False)
    for old, new in re.findall(r"change `(.+?)` to `(.+?)`", prose.source)
}
EVERYTHING = ["Exact answer", "Derivation", "Diagram", "Simulation"]
PARTS = {
    "luck.flip() -> luck.flip(p)": EVERYTHING[:3],
    '"3/5" -> p': EVERYTHING[:3],
    "abs(lead) == 2 -> lead == -2": ["Simulation"],
}


def report(source):
    """What a cell shows: the text of each part by its title, and the complaints."""
    parts, complaints = {}, []

    def display(first, result=None):
        if result is None:
            complaints.append(repr(first))
        else:
            parts[first.data.strip("*")] = repr(result)

    with patch("tossup.playground.display", display):
        exec(source, {})
    return parts, complaints


@cache
def unedited(source, graphviz):
    """Several edits start from one cell, whose report depends on whether Graphviz is there."""
    return report(source)[0]


def edited(name):
    source, old, new = EDITS[name]
    assert source.count(old) == 1
    return source.replace(old, new)


@pytest.mark.parametrize("graphviz", [True, False])
@pytest.mark.parametrize("name", EDITS)
def test_a_suggested_edit_changes_the_report(name, graphviz, monkeypatch):
    if not graphviz:
        monkeypatch.setitem(sys.modules, "pygraphviz", None)
    parts, complaints = report(edited(name))
    assert list(parts) == PARTS.get(name, EVERYTHING)
    assert bool(complaints) == (name in PARTS)
    assert parts != unedited(EDITS[name][0], graphviz)


def test_six_seats_get_their_own_answer_and_derivation():
    parts, _ = report(edited("% 5 -> % 6"))
    assert "9/20" in parts["Exact answer"]
    assert "9/20" in parts["Derivation"]


def test_a_weaker_player_who_never_stops_gets_bounds():
    parts, _ = report(edited("abs(lead) == 2 -> lead == -2").replace("3/5", "2/5"))
    assert list(parts) == ["Bounds", "Simulation"]


@pytest.mark.parametrize(
    ("outcome", "first", "words"),
    [
        ("luck.uniform() + luck.uniform() < 1", "Exact answer", "1/2"),
        ("luck.uniform() + luck.uniform()", "Exact answer", "2 - x"),
        ("sum(luck.uniform() ** 2 for _ in range(4)) < 1 / 4", "Bounds", "at least"),
    ],
)
def test_a_continuous_game_gets_a_report(outcome, first, words):
    parts, _ = report(IMPORT + f"report(Game(lambda state, luck: End({outcome}), 0))")
    assert words in parts[first]
    assert "Simulation" in parts


def test_a_broken_rule_is_reported_once():
    parts, complaints = report(IMPORT + "report(Game(lambda state, luck: None, 0), outcome=0)")
    assert not parts
    assert len(complaints) == 1
    assert "returned nothing" in complaints[0]


@pytest.mark.parametrize("question", ['length="rolls"', "length=None", "score=True", "4"])
def test_a_question_that_it_cannot_answer_gets_the_choices(question):
    parts, (complaint,) = report(
        IMPORT + f"report(Game(lambda state, luck: End(0), 0), {question})"
    )
    assert not parts
    assert 'outcome=..., length="turns" or length="flips"' in complaint


def test_a_turn_in_place_of_a_game_is_shown_how():
    _, (complaint,) = report(IMPORT + "report(lambda state, luck: End(0))")
    assert "report(Game(turn, start=0)" in complaint


def test_the_other_questions_follow_their_suggested_edits():
    def shown(source):
        names = {}
        *body, last = source.splitlines()
        exec("\n".join(body), names)
        return repr(eval(last, names))

    edits = [
        (game.source, old, new)
        for prose, game in zip(CELLS, CELLS[1:], strict=False)
        for old, new in re.findall(r"replace `(.+?)` with `(.+?)`", prose.source)
    ]
    assert len(edits) == 5
    for source, old, new in edits:
        assert source.count(old) == 1
        assert shown(source.replace(old, new)) != shown(source)

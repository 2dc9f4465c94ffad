import re

import pytest
import sympy

from tossup import End, Game, TossupError, die, show


def drunkard(place, luck):
    place += luck.choose([-1, 1])
    return End(place) if place in (0, 4) else place


def test_each_frame_holds_the_distribution_after_that_many_turns():
    frames = repr(show.flow(Game(drunkard, 2), turns=30)).splitlines()[2::2]
    assert frames[1] == "1: 1/2, 2: 0, 3: 1/2, end 0: 0, end 4: 0"
    assert frames[2] == "1: 0, 2: 1/2, 3: 0, end 0: 1/4, end 4: 1/4"
    assert frames[30] == "1: 0, 2: 0.000, 3: 0, end 0: 0.500, end 4: 0.500"


def test_only_boxes_that_hold_mass_are_shaded():
    html = show.flow(Game(drunkard, 2), turns=1).html
    first_frame = html[: html.index("</figure>")]
    assert re.findall(r'#2F8FD8" fill-opacity="([\d.]+)', first_frame) == ["0.50"]


@pytest.mark.parametrize(
    ("game", "turns", "message"),
    [
        (Game(lambda x, luck: x + 1, 0), 5, "too large"),
        (Game(lambda x, luck: luck.flip(sympy.Symbol("p")), "H"), 5, "symbol p"),
        (Game(drunkard, 2), 1000, "at most 100"),
    ],
)
def test_bad_input(game, turns, message):
    with pytest.raises(TossupError, match=message):
        show.flow(game, turns)


def test_bars_take_a_distribution_and_an_event():
    assert "2: 1/4, 3: 1/2" in show.bars(die(2).total(2), highlight=lambda x: x > 2).alt


def test_bars_that_differ_have_labels_that_differ():
    plot = show.bars({1: "1/3", "1": "2/3"})
    assert [label.get_text() for label in plot.ax.get_xticklabels()] == ["1", "'1'"]
    assert "1: 1/3, '1': 2/3" in plot.alt

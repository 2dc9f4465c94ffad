import math
import re
from xml.etree import ElementTree

import pytest
import sympy
from sympy import Rational
from sympy.abc import p, q

from tossup import End, Game, TossupError, show
from tossup._document.notebook import stored_parts

AWKWARD = '<b>&"$_ $x^'


def html(output):
    return output._repr_mimebundle_()["text/html"]


def words(plot):
    (part,) = stored_parts(plot._repr_mimebundle_())
    return [each.text for each in ElementTree.fromstring(part.svg).findall(".//{*}text")]


def tops(plot, series=0):
    return [path.vertices[1][1] for path in plot.ax.collections[series].get_paths()]


def test_bars_stand_as_tall_as_their_chances_and_carry_exact_labels(ring):
    plot = show.bars(ring().solve())
    assert tops(plot) == pytest.approx([5 / 11, 2 / 11, 1 / 11, 1 / 11, 2 / 11])
    assert {"5/11", "2/11", "1/11"} <= set(words(plot))
    assert plot.ax.get_ylim()[0] == 0


def test_named_series_stand_side_by_side_under_a_legend(ring):
    simulation = ring().simulate(1000, seed=1)
    plot = show.bars({"Exact": ring().solve(), "Simulated": simulation})
    assert sorted(tops(plot, 1)) == sorted(n / 1000 for n in simulation.counts.values())
    assert {"Exact", "Simulated"} <= set(words(plot))


def test_lengths_are_the_games_own(ring):
    plot = show.lengths(ring(), 4)
    assert tops(plot) == pytest.approx([(2 / 3) ** n / 3 for n in range(4)])
    assert "Mean 3" in words(plot)


def test_several_lengths_are_curves_that_name_their_means(ring):
    stuck = Game(lambda state, luck: End(1) if state == 0 and luck.flip() == "H" else 1, 0)
    plot = show.lengths({"Ring": ring(), "Stuck": stuck}, 4)
    assert list(plot.ax.lines[1].get_ydata()) == [1 / 2, 0, 0, 0]
    assert plot.ax.get_legend_handles_labels()[1] == ["Ring: mean 3", "Stuck: mean ∞"]


def test_a_curve_follows_its_formula_and_leaves_a_gap_at_a_pole():
    xs, ys = show.curve(1 / p).ax.lines[0].get_data()
    assert math.isnan(ys[0])
    assert list(ys[1:]) == pytest.approx([1 / x for x in xs[1:]])


def test_a_long_polynomial_loses_nothing_to_rounding():
    xs, ys = show.curve(sympy.expand((1 - p) ** 80)).ax.lines[0].get_data()
    assert list(ys) == pytest.approx([(1 - x) ** 80 for x in xs], abs=1e-12)


def test_convergence_stays_near_the_truth_and_exposes_a_wrong_answer(ring):
    plot = show.convergence(ring(), 0, 100_000)
    games, shares = plot.ax.lines[0].get_data()
    assert games[-1] == 100_000
    assert shares[-1] == pytest.approx(5 / 11, abs=0.006)
    band = plot.ax.collections[0].get_paths()[0].vertices
    assert band[band[:, 0] == 100_000, 1].max() == pytest.approx(5 / 11 + 0.003086, abs=1e-6)
    assert "outside" in show.convergence(ring(), 0, 100_000, exact="1/2").alt


def test_a_heat_map_puts_each_value_in_its_row_and_column():
    plot = show.heatmap(lambda a, b: Rational(a, a + b), rows=[1, 2], columns=[3, 5, 7])
    cells = {text.get_position(): text.get_text() for text in plot.ax.texts}
    assert cells[2, 0] == "1/8"
    assert cells[0, 1] == "2/5"


@pytest.mark.parametrize(
    "draw",
    [
        lambda: show.bars({AWKWARD: "1/2"}, xlabel=AWKWARD, caption=AWKWARD),
        lambda: show.curve({AWKWARD: p}, ylabel=AWKWARD, alt=AWKWARD),
        lambda: show.heatmap([["1/3"]], rows=[AWKWARD], columns=["a"]),
    ],
)
def test_labels_stay_text_and_drawings_repeat(draw):
    assert AWKWARD in words(draw())
    assert "<b>" not in html(draw())
    assert html(draw()) == html(draw())


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax, y: ax.plot([0, 1, 2], [0, y, 9]),
        lambda ax, y: ax.bar(["a", "b"], [y, 9]),
        lambda ax, y: ax.scatter([0, 1], [y, 9]),
        lambda ax, y: ax.fill_between([0, 1], [y, 9]),
        lambda ax, y: ax.imshow([[0, y, 9]]),
        lambda ax, y: ax.hlines([y], 0, 9),
        lambda ax, y: ax.text(0, 0, str(y)),
        lambda ax, y: ax.annotate("", (0, y), (1, 1), arrowprops={}),
    ],
)
def test_the_plain_text_follows_the_numbers_and_not_the_layout(draw):
    def plain(y, height):
        plot = show.figure(alt="A test.", height=height)
        draw(plot.ax, y)
        return plot._repr_mimebundle_()["text/plain"]

    assert plain(1, 2) == plain(1, 3) != plain(1.00001, 2)


def test_displaying_a_plot_twice_gives_the_same_output():
    plot = show.bars({"A": {1: "1/3", 2: "2/3"}, "B": {1: "1/2", 2: "1/2"}})
    assert plot._repr_mimebundle_() == plot._repr_mimebundle_()


def test_ink_follows_the_page_and_every_reference_finds_its_target():
    svg = re.sub("<desc>.*</desc>", "", html(show.curve(p, mark="1/2")), flags=re.DOTALL)
    assert "currentColor" in svg
    assert not re.search("#26211c|#000000", svg)
    assert set(re.findall(r'(?:url\(|href=")#([\w-]+)', svg)) == set(re.findall(' id="(.*?)"', svg))


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: show.bars({}), "Give a dict"),
        (lambda: show.bars({1: p}), "Give p a value"),
        (lambda: show.bars({1: sympy.oo}), "infinitely tall"),
        (lambda: show.bars({1: 1}, highlight=2), "no bar 2"),
        (lambda: show.curve(p * q), "one symbol"),
        (lambda: show.curve(p, (1, 0)), "lower number"),
        (lambda: show.curve([1, 2, 3]), "where the 3 values stand"),
        (lambda: show.curve(p, log=True, ylim=(0, 1)), "positive"),
        (lambda: show.lengths("game"), "Game or its solution"),
        (lambda: show.figure(alt=""), "alt text"),
    ],
)
def test_bad_input_names_its_cure(draw, message):
    with pytest.raises(TossupError, match=message):
        draw()


@pytest.mark.parametrize("over", [("0.3", "0.6"), ("0.15", "0.95"), (2, 90), (1, 10**9)])
def test_a_logarithmic_axis_always_has_labels(over):
    plot = show.curve(p, over, log=True)
    html(plot)
    low, high = plot.ax.get_ylim()
    assert 2 <= sum(low <= tick <= high for tick in plot.ax.get_yticks()) <= 8


@pytest.mark.parametrize("event", [1, End(1), lambda face: face < 2])
def test_convergence_counts_an_event_however_it_is_written(event):
    game = Game(lambda _, luck: End(luck.roll(3)), 0)
    finish = show.convergence(game, event, 4000).ax.lines[0].get_ydata()[-1]
    assert abs(finish - 1 / 3) < 0.03

import subprocess
import sys

import pytest
import sympy
from sympy import Rational

from tossup import TossupError, show
from tossup._document.notebook import stored_parts
from tossup._document.svg import DRAWING
from tossup.show.sliders import slider as sliders
from tossup.show.sliders import widgets


@pytest.mark.parametrize(
    ("given", "received"),
    [
        (range(1, 4), [1, 2, 3]),
        ((2, 4), [2, 3, 4]),
        ((0, 1, "1/2"), [sympy.S.Zero, Rational(1, 2), sympy.S.One]),
        (("0", "1", "1/2"), [sympy.S.Zero, Rational(1, 2), sympy.S.One]),
        ((0.1, 0.3, 0.1), [Rational(1, 10), Rational(1, 5), Rational(3, 10)]),
        (["1/3", "40%"], [Rational(1, 3), Rational(2, 5)]),
        (("010", "011"), ["010", "011"]),
        ([False, True], [False, True]),
        ({"Short": 1, "Long": 9}, [1, 9]),
    ],
)
def test_the_function_receives_exact_values(given, received):
    calls = []
    show.slider(lambda x: calls.append(x) or "called", x=given)
    assert calls == received
    assert list(map(type, calls)) == list(map(type, received))


def test_print_gets_the_default_frame_with_all_its_parts():
    def frame(n=2):
        print("Printed")
        return show.bars({"a": Rational(1, n)}), sympy.Symbol("p") ** n, {"a": Rational(1, n)}

    control = show.control(range(1, 4), label="Seats", default=3)
    parts = stored_parts(show.slider(frame, n=control, caption="Watch.")._repr_mimebundle_())
    kinds = ["Paragraph", "Paragraph", "Picture", "Formula", "Table", "Paragraph"]
    assert [type(part).__name__ for part in parts] == kinds
    assert parts[0].words[0].plain == "Seats: 3"
    assert ">1/3<" in parts[2].svg
    assert parts[3].latex == "p^{3}"


def test_axes_hold_still_unless_the_author_sets_them():
    free, fixed = [], []

    def frame(n):
        free.append(show.bars(dict.fromkeys(range(n), 10**n)))
        fixed.append(show.bars({0: n}, ylim=(0, n)))
        return free[-1], fixed[-1]

    show.slider(frame, n=range(1, 4))
    views = {(p.ax.get_xlim(), p.ax.get_ylim(), p.ax.get_position().bounds) for p in free}
    assert len(views) == 1
    assert free[0].ax.get_ylim()[1] >= 1000
    assert [plot.ax.get_ylim() for plot in fixed] == [(0, 1), (0, 2), (0, 3)]


def test_what_nbval_compares_has_every_frames_numbers_and_no_geometry():
    def compared(last, height):
        def frame(n):
            plot = show.figure(alt="A line.", height=height)
            plot.ax.plot([0, 1, 2], [0, last if n == 2 else 1, 5])
            return plot

        bundle = show.slider(frame, n=[1, 2])._repr_mimebundle_()
        return {**bundle, "text/html": DRAWING.sub("", bundle["text/html"])}

    assert compared(2, height=2) == compared(2, height=3) != compared(2.001, height=2)


@pytest.mark.parametrize(
    ("function", "parameters", "message"),
    [
        (lambda a, b: 1 / 0, {"a": range(50), "b": range(20)}, "1,000 frames.*50 of a.*bigger"),
        (lambda a: 1 / 0, {"a": range(10**12)}, "too many frames"),
        (lambda a: str(a) * 9000, {"a": range(99)}, "KB.*Show less"),
        (lambda a: a, {"a": []}, "no values"),
        (lambda a: a, {"a": "HTH"}, "list of choices"),
        (lambda a: a, {"a": (1, 2, 3)}, "in a list"),
        (lambda a: a, {"b": [1]}, "same name"),
        (lambda a=7: a, {"a": [1, 2]}, "default 7"),
        (lambda a: None, {"a": [1]}, "returned nothing"),
        (lambda a: show.slider(lambda b: b, b=[a]), {"a": [1]}, "another slider"),
    ],
)
def test_bad_input_names_its_cure(function, parameters, message):
    with pytest.raises(TossupError, match=message):
        show.slider(function, **parameters)


def test_a_failing_frame_says_where_the_slider_stood():
    with pytest.raises(ZeroDivisionError) as caught:
        show.slider(lambda n: 1 / n, n=[1, 0])
    assert caught.value.__notes__ == ["The slider stood at n: 0."]


@pytest.fixture
def live(monkeypatch):
    monkeypatch.setattr(sliders, "reader_is_present", lambda: True)


def test_a_live_slider_calls_the_function_only_as_it_moves(live):
    calls = []
    slider = show.slider(lambda n=1: calls.append(n) or Rational(1, 1) / n + 1 // n, n=range(999))
    control, screen = slider._box.children
    control.value = 7
    assert calls == [1, 7]
    assert "1/7 ≈ 0.1429" in screen.outputs[0]["data"]["text/html"]
    control.value = 0
    assert "ZeroDivisionError" in screen.outputs[0]["data"]["text/html"]
    assert "application/vnd.jupyter.widget-view+json" in slider._repr_mimebundle_()


def test_live_axes_already_reach_the_far_end(live, monkeypatch):
    monkeypatch.setattr(widgets, "SCOUTING_SECONDS", 1000)
    plots = []
    show.slider(lambda n: plots.append(show.bars({0: n})) or plots[-1], n=range(1, 101))
    assert plots[0].ax.get_ylim()[1] > 100
    assert len(plots) < 12


def test_sliders_need_neither_matplotlib_nor_graphviz_nor_ipywidgets():
    code = """
import sys
sys.modules.update(matplotlib=None, pygraphviz=None, ipywidgets=None)
from tossup import Game, TossupError, show
turn = lambda state, luck: luck.roll(3)
show.sliders.slider.reader_is_present = lambda: True
html = show.slider(lambda n: show.value("x", f"1/{n}"), n=[2, 3])._repr_mimebundle_()["text/html"]
print("1/3" in html, "<script>" in html)
for draw in (lambda: show.bars({1: 1}), lambda: show.flow(Game(turn, 0))):
    try:
        draw()
    except TossupError as error:
        print(error)
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout.startswith("True True\nPlots need matplotlib.")
    assert "A flow needs Graphviz." in run.stdout

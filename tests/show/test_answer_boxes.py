"""Answer boxes and drills: their keys, and what is stored."""

import json
import re
from fractions import Fraction
from itertools import count

import pytest
import sympy
from nbformat.v4 import new_code_cell, new_notebook, new_output
from sympy import Rational

from tossup import show
from tossup.errors import TossupError
from tossup.show import assets
from tossup_tools.publish.normalise import normalise

p, n, k = sympy.symbols("p n k")


def square(number):
    return f"What is {number} squared?", number**2, show.text("Put it in", n**2, ".")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: show.answer("5/11"), "is a str"),
        (lambda: show.answer([1, 2]), "dict"),
        (lambda: show.answer(True), "is a bool"),
        (lambda: show.answer(sympy.Matrix([1]).as_immutable()), "Matrix"),
        (lambda: show.answer(5 / 11), "places=3"),
        (lambda: show.answer(0.5 * p, places=2), "float"),
        (lambda: show.answer(float("nan"), places=2), "no value"),
        (lambda: show.answer(sympy.I, places=2), "No reader could type"),
        (lambda: show.answer(sympy.factorial(n)), "No reader could type"),
        (lambda: show.answer(sympy.Sum(1 / k, (k, 1, n))), "No reader could type"),
        (lambda: show.answer(Rational(364, 365) ** 5000), "No reader could type"),
        (lambda: show.answer({}), "1 to 8 parts"),
        (lambda: show.answer(1, places=-1), "whole number"),
        (lambda: show.drill(square, [1]), "2 to 40 cases"),
        (lambda: show.drill(square, count()), "2 to 40 cases"),
        (lambda: show.drill(square, [2, 3, 2]), "Two cases ask"),
        (lambda: show.drill([2, 3], square), "a function and its cases"),
        (lambda: show.drill(lambda x: x, [2, 3]), "the wording and the key"),
        (lambda: show.drill(lambda x: (x, "Why?"), [2, 3]), "is a str"),
        (lambda: show.drill(lambda x: (x, x), [2, 3]), "wording first"),
    ],
)
def test_a_mistake_is_named(call, words):
    with pytest.raises(TossupError, match=words):
        call()


def test_a_case_may_be_a_tuple_or_a_dict():
    drill = show.drill(lambda a, b: (f"{a} + {b}?", a + b), [(1, 2), {"b": 3, "a": 4}])
    assert repr(drill).splitlines()[1:] == ["1 + 2?", "Answer: 3", "4 + 3?", "Answer: 7"]


def test_a_stored_box_is_small_and_reads_without_a_script():
    bundle = show.answer(Rational(5, 11))._repr_mimebundle_()
    assert len(json.dumps(bundle)) < 700
    assert "5/11" in bundle["text/plain"]  # which nbval compares
    assert "<summary>Show the answer</summary>" in bundle["text/html"]


def test_the_code_behind_a_box_is_hidden():
    shown = [show.answer(1), show.drill(square, [2, 3]), show.text("plain")]
    outputs = [new_output("display_data", each._repr_mimebundle_()) for each in shown]
    notebook = new_notebook(cells=[new_code_cell("", outputs=[each]) for each in outputs])
    normalise(notebook)
    hidden = {"tags": ["remove-input"], "jupyter": {"source_hidden": True}}
    assert [cell.metadata for cell in notebook.cells] == [hidden, hidden, {}]


def identities(output):
    return re.findall("data-id='([^']*)'", output._repr_mimebundle_()["text/html"])


def test_a_question_keeps_its_identity_until_it_changes():
    assert identities(show.answer(Fraction(5, 11))) == [
        "f407e64b3074"
    ]  # Readers' browsers may hold it.
    assert identities(show.answer(Rational(10, 22))) == ["f407e64b3074"]
    two, three = identities(show.drill(square, [2, 3]))
    assert identities(show.drill(square, [3, 4, 2]))[::2] == [three, two]
    others = [show.answer(4), show.answer(4, places=1), show.answer({"Mean": 4}), show.answer(5)]
    others.append(show.drill(square, [-2, -3]))
    assert len({two, three, *(name for each in others for name in identities(each))}) == 8


@pytest.mark.parametrize(
    ("key", "places", "shown"),
    [(0.125, 2, "0.13"), (-2 / 3, 2, "-0.67"), (-0.001, 2, "0.00"), (Rational(5, 2), 0, "3")],
)
def test_a_rounded_key_is_shown_to_its_places(key, places, shown):
    assert repr(show.answer(key, places=places)) == f"Answer box\nAnswer: {shown}"


def test_a_live_box_is_no_widget_and_twenty_leave_room_in_a_notebook(monkeypatch):
    monkeypatch.setattr(assets, "reader_is_present", lambda: True)
    bundle = show.answer(2)._repr_mimebundle_()
    assert not any("widget" in kind for kind in bundle)
    assert "<script>" in bundle["text/html"]
    assert 20 * len(json.dumps(bundle)) < 900_000

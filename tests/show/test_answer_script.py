"""The script behind an answer box gives the verdicts that the grader gives, in the same words."""

import html
import json
import random
import re
import runpy
import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest
import sympy
from sympy import Rational

from tossup.course.answers import read_answer, same_answer
from tossup.errors import TossupError
from tossup.show.assets import bundle
from tossup.show.practice.keys import Key, read_keys
from tossup_tools.publish import contents

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
ANSWERS = ROOT / "tests/answers"
p, q, n = sympy.symbols("p q n")
JUDGE = """
const cases = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(cases.map((each) => judge(...each))));
"""


@pytest.fixture(scope="module")
def in_node(unavailable, tmp_path_factory):
    """The script's verdicts on some pairs of text and key."""
    if not shutil.which("node"):
        unavailable("The answer boxes' script was not tested: there is no `node` on PATH.")
    path = tmp_path_factory.mktemp("script") / "judge.js"
    path.write_text('"use strict";' + bundle("practice/script/verdict.js") + JUDGE, "utf-8")

    def judge(cases):
        text = json.dumps(
            [[typed, key if isinstance(key, dict) else key.exported()] for typed, key in cases]
        )
        done = subprocess.run(["node", path], input=text.encode(), capture_output=True, timeout=120)
        assert not done.returncode, done.stderr.decode()
        return [tuple(verdict) for verdict in json.loads(done.stdout)]

    return judge


def graded(typed, key):
    """What the grader says: right, not right, or why it cannot read the answer."""
    try:
        return ("right" if same_answer(typed, key.value) else "not right", "")
    except TossupError as error:
        return ("unread", str(error))


@pytest.fixture(scope="module")
def disagreements(in_node):
    def compare(cases):
        found = []
        for (typed, key), (kind, words) in zip(cases, in_node(cases), strict=True):
            kind = "not right" if kind in ("close", "wrong") else kind
            ours, theirs = graded(typed, key), (kind, words if kind == "unread" else "")
            if ours != theirs:
                found.append((typed, key.value, ours, theirs))
        return found

    return compare


def table(file, test):
    """The cases of one of the grader's own tests."""
    return list(runpy.run_path(str(ANSWERS / file))[test].pytestmark[0].args[1])


def key_for(value):
    return Key("", sympy.expand_func(read_answer(value)), ())


def can_be_typed(given):
    return isinstance(given, str) and "\f" not in given  # a \frac that Python has swallowed


def test_every_equal_form_is_right_and_a_hair_away_is_not(in_node):
    forms = table("test_forms.py", "test_equal_in_value_is_right")
    forms = [(given, key) for given, key in forms if can_be_typed(given)]
    assert len(forms) > 200
    verdicts = in_node([(given, key_for(key)) for given, key in forms])
    assert [pair for pair in zip(forms, verdicts, strict=True) if pair[1][0] != "right"] == []
    hair = Rational(1, 10**60)
    near = [(given, key_for(key + hair if key != sympy.oo else 1)) for given, key in forms]
    assert {kind for kind, _ in in_node(near)} == {"close", "wrong"}


def test_near_is_not_right(disagreements):
    near = table("test_forms.py", "test_near_is_wrong")
    typeable = [(a, key_for(b)) for a, b in near if can_be_typed(a) and not b.has(sympy.Min)]
    assert disagreements(typeable) == []


def test_what_the_grader_refuses_is_refused_in_the_same_words(disagreements):
    texts = [text for text, *_ in table("test_refusals.py", "test_both_readings_are_named")]
    texts += table("test_forms.py", "test_a_binomial_with_two_readings_or_none_is_refused")
    for _, answers in table("test_refusals.py", "test_the_reason_is_given"):
        texts += filter(can_be_typed, answers)
    # The script has no algebra to be slow at, so it can tell that some large answers are wrong.
    for text, _, ours, theirs in disagreements([(text, key_for(1)) for text in texts]):
        assert "too large to check" in ours[1], (text, ours, theirs)
        assert theirs[0] == "not right" or "too large" in theirs[1], (text, theirs)


def test_random_typing_gets_the_same_verdict(disagreements):
    pieces = [*"0112235pqne+-*//^()().,%!=√½² ", "sqrt", "ln", "C", "\\frac", "{2}", "...", "oo"]
    keys = [key_for(key) for key in (Rational(1, 2), 2, 2 * p, sympy.sqrt(2))]
    draw = random.Random(13)
    cases = [
        ("".join(draw.choices(pieces, k=draw.randint(1, 6))), draw.choice(keys))
        for _ in range(1500)
    ]
    assert [
        each
        for each in disagreements(cases)
        if each[2][0] != each[3][0] and "too large" not in each[2][1]
    ] == []


VERDICTS = [
    (Rational(5, 11), None, "right", ["10/22", "0.4545...", "5 in 11"]),
    (Rational(5, 11), None, "close", ["0.45", "45.5%", "0.4545454545454545"]),
    (Rational(5, 11), None, "wrong", ["7/15", "0.5", "-5/11", "p", "oo"]),
    (Rational(5, 11), None, "unread", ["", "half", "5/", "5/0", "1/2p"]),
    (Rational(1, 36), None, "close", ["0.028"]),
    (Rational("1.302"), None, "unread", ["1,302"]),
    (2 * sympy.E - 1, None, "unread", ["2e-1"]),
    (0.84134, 4, "right", ["Φ(1)", "1 - Φ(-1)"]),
    (0.339837, 6, "right", ["arcsin(1/3)"]),
    (10, None, "wrong", ["9", "11"]),
    (0, None, "wrong", ["0.001"]),
    (float("inf"), None, "right", ["infinity"]),
    (sympy.oo, 2, "wrong", ["10^9"]),
    (sympy.GoldenRatio, None, "right", ["(1 + √5)/2"]),
    (sympy.binomial(n, 2) * q, None, "right", ["n(n-1)(1-p)/2"]),
    (sympy.Symbol("L", positive=True) / sympy.Symbol("N"), None, "right", ["L/N"]),
    (1 - 1 / sympy.E, 3, "right", ["0.632", "63.2%", "0.63212", "1 - 1/e"]),
    (1 - 1 / sympy.E, 3, "close", ["0.63", "0.633"]),
    (1 - 1 / sympy.E, 3, "wrong", ["0.62", "0.64"]),
    (Rational(1, 8), 0, "right", ["0", "0.5"]),
    (100, None, "close", ["95", "105"]),
    (100, None, "wrong", ["94.9", "105.1"]),
    (0.125, 2, "close", ["0.12", "0.145"]),
    (0.125, 2, "right", ["0.13", "1/8"]),
    (-2 / 3, 2, "right", ["-0.67", "-2/3"]),
    (1 - Rational(364, 365) ** 500, 3, "right", ["0.746"]),
]


def test_right_close_wrong_and_unread(in_node):
    cases = [
        (text, read_keys(key, "It", places)[0], kind)
        for key, places, kind, texts in VERDICTS
        for text in texts
    ]
    verdicts = in_node([case[:2] for case in cases])
    assert [c for c, (kind, _) in zip(cases, verdicts, strict=True) if kind != c[2]] == []


def stored_keys(path):
    for cell in nbformat.read(path, as_version=4).cells:
        for output in cell.get("outputs", []):
            page = output.get("data", {}).get("text/html", "")
            for keys in re.findall("data-keys='([^']*)'", page):
                yield from json.loads(html.unescape(keys))


def test_every_key_in_the_book_is_right_and_a_different_value_is_not(in_node):
    keys = [key for path in contents.notebooks(ROOT) for key in stored_keys(path)]
    assert len(keys) > 200
    cases = [(key["key"], key) for key in keys]
    cases += [(f"({key['key']}) + 2".replace("oo", "0"), key) for key in keys]
    kinds = [kind for kind, _ in in_node(cases)]
    assert [key for key, kind in zip(keys, kinds, strict=False) if kind != "right"] == []
    assert set(kinds[len(keys) :]) - {"close"} == {"wrong"}

"""Stored boxes and drills, on a page as narrow as a phone's."""

import re

import pytest
import sympy
from axe_playwright_python.sync_playwright import Axe

from tossup import show
from tossup.show import assets

p = sympy.Symbol("p")
AWKWARD = """<img src=x onerror="alert(1)"> it's </script> &amp; $5"""


def test_a_box_works_by_keyboard_and_sends_nothing(open_page):
    page = open_page(show.answer(sympy.Rational(5, 11)))
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    assert "5/11" not in page.inner_text("main")
    page.keyboard.press("Tab")
    said = {"7/15": "✗ Not yet", "0.45": "≈ Close", "5//": "? Cannot read", "10/22": "✓ Right"}
    for text, words in said.items():
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(text)
        assert page.get_by_role("status").inner_text() == ""
        page.keyboard.press("Enter")
        assert page.get_by_role("status").inner_text().startswith(words)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert "5/11 ≈ 0.4545" in page.inner_text("main")
    assert requests == []


def test_each_part_has_its_own_verdict(open_page):
    page = open_page(show.answer({"Mean": 1 / p, "Most": 3, "Least": 1}))
    page.get_by_label("Mean").fill("1 + q/p")
    page.get_by_label("Most").fill("4")
    page.get_by_role("button", name="Check").click()
    verdicts = page.get_by_role("status").all_inner_texts()
    assert verdicts == ["✓ Right.", "✗ Not yet. Try again.", ""]


def test_new_numbers_go_round_and_start_afresh(open_page):
    drill = show.drill(lambda n: (f"Square {n}.", n * n, f"It is {n} × {n}."), [2, 3, 4])
    page = open_page(drill)
    for n in (2, 3, 4, 2):
        assert page.inner_text(".tossup-wording") == f"Square {n}."
        assert "It is" not in page.inner_text("main")
        assert page.get_by_role("textbox").input_value() == ""
        page.get_by_role("textbox").fill(f"{n}^2")
        page.keyboard.press("Enter")
        assert "Right" in page.get_by_role("status").inner_text()
        page.locator("summary:visible").click()
        assert f"It is {n} × {n}." in page.inner_text("main")
        page.get_by_role("button", name="New numbers").click()


def test_live_boxes_bring_their_own_script_and_styles(open_page, monkeypatch):
    monkeypatch.setattr(assets, "reader_is_present", lambda: True)
    page = open_page(show.answer(2), show.answer({"Sum": 3}), site=False)
    assert page.get_by_role("textbox").count() == 2
    assert "Run this cell" not in page.inner_text("main")
    page.get_by_label("Sum").fill("6/2")
    page.keyboard.press("Enter")
    assert page.get_by_role("status").all_inner_texts() == ["", "✓ Right."]


def test_with_no_script_a_drill_shows_one_question_and_no_key(open_page):
    page = open_page(show.drill(lambda n: (f"Square {n}.", n * n), [12, 13]), site=False)
    assert re.findall(r"\d+", page.inner_text("main")) == ["12"]
    page.get_by_text("Show the answer").first.click()
    assert re.findall(r"\d+", page.inner_text("main")) == ["12", "144"]


def test_text_stays_text(open_page):
    drill = show.drill(lambda n: (f"{AWKWARD} {n}", {AWKWARD: n}), [1, 2])
    page = open_page(drill)
    page.get_by_role("button", name="New numbers").click()
    page.get_by_label(AWKWARD).fill("<img src>" + "9" * 200)
    page.keyboard.press("Enter")
    assert page.inner_text(".tossup-wording") == f"{AWKWARD} 2"
    assert "<img src>" in page.get_by_role("status").inner_text()
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_no_fault_with_any_verdict(open_page, theme):
    dark = (
        "<style>body { background: #1c1916; color: #eee; --pst-color-background: #1c1916 }</style>"
    )
    box = show.answer(dict.fromkeys("abcd", sympy.Rational(1, 3)))
    page = open_page(box, head=dark * (theme == "dark"))
    page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
    for field, text in zip(
        page.get_by_role("textbox").all(), ["1/3", ".33", "1", "?"], strict=True
    ):
        field.fill(text)
    page.keyboard.press("Enter")
    assert Axe().run(page).response["violations"] == []

"""The marker sees everything that the student wrote, and nothing that they did not."""

import base64
import json

import pytest
from bs4 import BeautifulSoup

ESSAY = "Going second means surviving a shot first"
PIXELS = base64.b64encode(b"\x89PNG" + bytes(3000)).decode()

pytestmark = pytest.mark.usefixtures("in_process")


def cells_of(desk, student="007", **answers):
    return json.loads(desk.work(student, **answers))["cells"]


def mark(desk, cells):
    desk.hand_in("007.ipynb", json.dumps({"cells": cells}).encode())
    desk.collect()
    desk.run("grade", "duel")
    return desk.standing.marks["007"]["why"]


def page(desk):
    return (desk.root / "marking/duel/answers.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("kind", "source", "own"),
    [
        ("markdown", ESSAY, "See above."),
        ("raw", ESSAY, ""),
        ("code", f"# {ESSAY}", ""),
        ("code", f"print('{ESSAY}')", "See above."),
        ("code", ESSAY, ""),
    ],
)
def test_an_essay_in_another_cell(desk, kind, source, own):
    cells = cells_of(desk, why=own)
    cells.insert(5, {"cell_type": kind, "source": source})
    found = mark(desk, cells)
    assert found.waiting
    assert ESSAY in found.answer
    assert found.answer.startswith(own)


def test_an_essay_pasted_from_a_pdf_leaves_the_sheet_readable(desk):
    mark(desk, cells_of(desk, why="So \x10 1 - p \x11 is\x00 less."))
    sheet = desk.root / "marking/duel/sheet-1.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"why,,", b"why,2,"))
    desk.run("marks", "duel")
    assert desk.standing.total("007") == 8


def test_the_words_of_anothers_variant_are_no_answer(desk):
    found = mark(desk, cells_of(desk, "bob", why=desk.variant("bob").questions[-1].stub()))
    assert (found.answer, found.comment, found.waiting) == ("", "Not answered.", "")


@pytest.mark.parametrize("inline", [True, False], ids=["Colab", "Jupyter"])
def test_a_pasted_photo_is_shown_as_one(desk, inline):
    link = f"data:image/png;base64,{PIXELS}" if inline else "attachment:image.png"
    cells = cells_of(desk, why=f"![image.png]({link})")
    cells[-1]["attachments"] = {} if inline else {"image.png": {"image/png": PIXELS}}
    assert mark(desk, cells).answer == "[picture]"
    (picture,) = (desk.root / "marking/duel/pictures").iterdir()
    assert picture.read_bytes() == base64.b64decode(PIXELS)
    assert f'src="pictures/{picture.name}"' in page(desk)


def test_a_blank_answer_with_a_file_beside_it_goes_to_a_person(desk):
    desk.hand_in("007/essay.pdf", b"%PDF-1.7")
    assert "essay.pdf came with the notebook" in mark(desk, cells_of(desk, why="")).waiting
    assert "../../submitted/007/duel/essay.pdf" in page(desk)


def test_the_marking_page_has_the_story_the_code_and_the_marks_given(desk):
    mark(desk, cells_of(desk, wins="wins = my_typo / 2", why=r"So $p^2 \text{<script>}$, $5 or $6"))
    (sheet := desk.inbox / "marks.csv").write_text("id,question,mark,comment\n007,why,2,Neat.\n")
    desk.run("marks", "duel", sheet)
    marking = page(desk).partition('id="students"')[0]
    story = desk.variant("007").parts[0].splitlines()[-1]
    for words in [story, "wins = my_typo / 2", "<msup>", "$5 or $6", "Neat.", "2 of 2"]:
        assert words in marking
    assert "<script" not in marking


def test_an_essays_equations_keep_their_rows_and_their_per_cents(desk):
    essay = r"$$\begin{aligned} a &= 1 \\ b &= 2 \end{aligned}$$ $$c=3 \\ d=4$$ $5\%$ $\nosuch$"
    mark(desk, cells_of(desk, why=essay))
    marking = page(desk).partition('id="students"')[0]
    assert marking.count("<mtr>") == 4
    assert "<mn>5</mn><mi>%</mi>" in marking and r"$\nosuch$" in marking


def test_an_essay_is_shown_as_jupyter_shows_it_but_with_no_link(desk):
    essay = "**So** 5*6*7 and $a*b*c$, [see](https://example.org) `$x$` 9\n"
    mark(desk, cells_of(desk, why=essay + r"\begin{aligned} a &= 1 \\ b &= 2 \end{aligned}"))
    marking = page(desk).partition('id="students"')[0]
    shown = BeautifulSoup(marking, "html.parser").select_one(".prose")
    assert shown.p.text == "So 5*6*7 and a∗b∗c, [see](https://example.org) $x$ 9"
    assert [each.text for each in shown.select("strong, em, a, code")] == ["So", "$x$"]
    assert shown.select_one("[style='white-space:nowrap'] math")
    assert marking.count("<mtr>") == 2


def test_feedback_shows_a_decimal_as_it_was_typed(desk):
    mark(desk, cells_of(desk, wins="wins = 0.4696"))
    desk.run("feedback", "duel")
    feedback = desk.course.path("feedback", "007", "duel", ".html").read_text("utf-8")
    assert "wins = 0.4696" in feedback
    assert "587/1250" not in feedback


def test_feedback_shows_a_computed_float_as_python_prints_it(desk):
    mark(desk, cells_of(desk, wins="side = 2**0.5\nwins = side / 3"))
    desk.run("feedback", "duel")
    feedback = desk.course.path("feedback", "007", "duel", ".html").read_text("utf-8")
    assert f"<pre>{2**0.5 / 3}</pre>" in feedback


def test_a_mark_or_comment_that_is_emptied_is_withdrawn(desk):
    mark(desk, cells_of(desk))
    sheet = (desk.root / "marking/duel/sheet-1.csv").rename(desk.root / "marking/duel/sheet-1.CSV")
    blank = sheet.read_bytes()
    for typed, expected in [
        ("2,Neat.", (2, "Neat.", False)),
        ("2,", (2, "", False)),
        (",", (0, "", True)),
    ]:
        sheet.write_bytes(blank.replace(b"why,,", f"why,{typed}".encode()))
        if typed != "2,Neat.":
            assert "--force to withdraw it" in desk.run("marks", "duel", status=1)
        desk.run("marks", "duel", "--force")
        desk.run("grade", "duel", "--again")
        found = desk.standing.marks["007"]["why"]
        assert (found.points, found.comment, bool(found.waiting)) == expected

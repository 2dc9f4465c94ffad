"""The small book through XeLaTeX, where that is installed."""

import shutil
import subprocess

import pytest

from tossup import TossupError
from tossup_tools.publish.pdf.typeset import typeset

pytestmark = pytest.mark.usefixtures("tex")


@pytest.fixture(scope="module")
def made(tex, main_file):
    return typeset(main_file)


@pytest.fixture(scope="module")
def pages(made, unavailable):
    """The text of each page, from the one that is numbered 1."""
    if not shutil.which("pdftotext"):
        unavailable("pdftotext is not installed.")
    text = subprocess.check_output(["pdftotext", "-layout", made[0], "-"], encoding="utf-8")
    return [" ".join(page.split()) for page in text.split("\f")[2:]]


def test_no_sign_is_missing_and_nothing_runs_into_the_margin(made):
    assert made[1] == []


def test_signs_and_awkward_text_come_out_as_typed(pages):
    text = " ".join(pages).replace(" ", "")
    assert text.count("√φ²−×→") == 3
    assert r"50%of$2&#1_a\input{secret}~^" in text


def test_page_numbers_lead_to_the_solution_and_back(pages):
    def page_of(words):
        return next(number for number, page in enumerate(pages, 1) if words in page)

    asked, hint, solved = (page_of(f"The coral {it}") for it in ("question", "nudge", "working"))
    assert f"Hint on p. {hint} Solution on p. {solved}" in pages[asked - 1]
    assert f"Exercise 2.1 A coral title p. {asked} " in pages[solved - 1]


def test_statements_are_numbered_linked_and_indexed(pages):
    def page_of(words):
        return next(number for number, page in enumerate(pages, 1) if words in page)

    stated = page_of("Definition B.1 (Fairness)")
    theorem, used = page_of("Theorem B.2 (The Markov inequality)"), page_of("Lemma 2.1")
    assert f"By Theorem B.2 (p. {theorem})" in pages[used - 1]
    assert "Proof (Sketch) See the words" in pages[used - 1]
    index = pages[page_of("Bias, ") - 1]
    assert f"Fair coin, {stated}, {used}" in index
    assert f"Markov inequality, {theorem}" in index and "The Markov" not in index


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (r"\frac{5}{11}", r"\nonsense", r"(?s)could not set book/first\.ipynb.*\\nonsense"),
        (r"\usepackage{tossup}", r"\usepackage{absent}", r"needs absent\.sty"),
    ],
    ids=["formula", "package"],
)
def test_a_failure_names_its_cause(main_file, latex, tmp_path, old, new, message):
    copy = shutil.copytree(main_file.parent, tmp_path / "latex") / main_file.name
    copy.write_text(latex.replace(old, new), "utf-8")
    with pytest.raises(TossupError, match=message):
        typeset(copy)

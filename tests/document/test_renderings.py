"""One list of parts says the same in text, HTML and LaTeX, and a user's text stays text."""

import subprocess
import sys

import pytest
import sympy
from bs4 import BeautifulSoup

from tossup import End, Game, show
from tossup._document.formula import as_formula
from tossup._document.html import as_html
from tossup._document.latex import as_latex
from tossup._document.notebook import stored_parts
from tossup._document.parts import Aligned, Cell, Items, Paragraph, Picture, Section, Table
from tossup._document.spans import Maths, Name, Span, span
from tossup._document.text import as_text
from tossup.working import derive, merge, same_game

TYPED = r"<b>$5 & 10%_\x"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0"/></svg>'
HALF = Maths("x = 1/2", r"x &= \frac{1}{2}")
EVERY_PLACE = {
    "paragraph": Paragraph((TYPED,)),
    "heading": Paragraph((Span(TYPED),), "heading"),
    "name": Paragraph((Name(TYPED),)),
    "cell": Table([], [[Cell((TYPED,), marked=True)]]),
    "header": Table([Cell((TYPED,))], [[Cell()]]),
    "table caption": Table([], [[Cell(("1",))]], caption=TYPED),
    "picture": Picture(SVG, TYPED, TYPED, TYPED, width=9),
    "item": Items.bullets([(TYPED,)]),
    "fold": Section([], summary=(TYPED,)),
    "section": Section([Paragraph((TYPED,), "code")], TYPED, TYPED),
    "link": Paragraph((Span(TYPED, bold=True, link=f'">{TYPED}'),)),
}


@pytest.mark.parametrize("part", EVERY_PLACE.values(), ids=EVERY_PLACE)
def test_text_stays_text(part):
    assert TYPED in as_text([part])
    page = BeautifulSoup(as_html([part]), "html.parser")
    assert TYPED in page.text and not page.select("b, .mathjax_process")
    assert r"<b>\$5 \& 10\%\_\textbackslash{}x" in as_latex([part], lambda svg: "file")
    assert r"{>}\$\text{5 }\&\text{ 10}\%\_\backslash " in as_formula([part])


def test_a_fold_opens_on_a_screen_and_is_summed_up_elsewhere():
    steps = Items([[Paragraph(("Halve.",)), Aligned([HALF])]], start=4)
    assert as_text([steps]) == "4. Halve.\n     x = 1/2"
    assert as_latex([steps], str).startswith("\\tossupline{4. Halve.}\n\\tossupstep{")
    fold = [Section([steps], summary=("More",))]
    page = BeautifulSoup(as_html(fold), "html.parser")
    assert page.select_one("details > ol[start='4'] p").text == "Halve."
    assert (as_text(fold), as_latex(fold, str)) == ("More", r"\tossupline{More}")


def test_a_page_without_scripts_gets_mathml():
    html = as_html([Paragraph(("So ", Maths("p", "p"))), Aligned([HALF])], mathjax=False)
    assert html.count("<math") == 2 and "<mfrac" in html and "\\" not in html


def test_what_a_notebook_stores_prints_as_the_parts_do():
    game = Game(lambda state, luck: End("six") if luck.roll() == 6 else state, 0)
    derivation = derive(game, length="turns")
    table = show.table({"$": [1, None]}, columns="ab", highlight=[("$", "a")], caption="5%")
    for shown, parts in (derivation, derivation.parts()), (table, table.printed):
        assert as_latex(stored_parts(shown._repr_mimebundle_()), str) == as_latex(parts, str)


def test_different_values_are_never_labelled_alike():
    ends = Game(lambda _, luck: End(luck.choose([1, "1"])), 0)
    states = Game(lambda state, luck: luck.choose([1, "1"]) if state == 0 else End("over"), 0)
    for shown in (
        ends.solve(),
        derive(ends, 7),
        derive(states, "over"),
        derive(states, long_run=True),
        merge(states),
        same_game(ends, ends),
        same_game(states, states),
        show.diagram(states),
        show.table(ends.solve().chances),
        show.table([[2, 3]], columns=[1, "1"]),
        show.bars({(1, 2): 1, ("1", 2): 1}),
    ):
        assert "'1'" in repr(shown)


def test_the_model_loads_no_sympy():
    code = "import sys, tossup._document.notebook; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_long_equation_breaks_only_outside_brackets():
    terms = [rf"\frac{{1}}{{6}}\, \left(P_{{{k}}} + 1\right)" for k in range(6)]
    short, long = (Maths("", "P &= " + " + ".join(some)) for some in (terms[:2], terms))
    assert r"\\" not in Aligned([short]).formula().latex
    rows = Aligned([long]).formula().latex.split(r"\\[3pt]")
    assert len(rows) == 3
    assert [term for row in rows for term in terms if term in row] == terms


def test_results_are_typeset_with_phi_and_ln():
    tail = (1 - sympy.erf(sympy.sqrt(2))) / 2
    assert span(tail).latex == r"1 - \Phi{\left(2 \right)}"
    assert span(sympy.log(2)).latex == r"\ln{\left(2 \right)}"
    assert Maths.of(tail + sympy.log(2)).plain == "1 + ln(2) - Phi(2)"


def test_a_prime_is_set_beside_its_letter_and_not_raised_twice():
    html = as_html([Paragraph((Maths("", r"e^{x_1'} + f^{\prime\prime}"),))], mathjax=False)
    prime = '<mo lspace="0.08em" rspace="0">'
    assert f"<mi>e</mi><mrow><msub><mi>x</mi><mn>1</mn></msub>{prime}′</mo></mrow></msup>" in html
    assert f"<mrow><mi>f</mi>{prime}′′</mo></mrow>" in html

"""What an author's Markdown and a student's show on a page."""

import pytest
from bs4 import BeautifulSoup

from tossup._document.html import as_html
from tossup_tools.grading.markdown import essay, read, with_formulas


def page(parts):
    return BeautifulSoup(as_html(parts, mathjax=False), "html.parser")


@pytest.mark.parametrize("reader", [read, essay])
@pytest.mark.parametrize(
    ("markdown", "selector", "text"),
    [
        ("## Two *coins*", "h2 em", "coins"),
        ("Call **`f(x)`**.", "strong code", "f(x)"),
        ("```python\nif a:\n\n    b = '$x$ *'\n```", "pre", "if a:\n\n    b = '$x$ *'"),
        ("~~~\n2*3 $x$\n~~~", "pre", "2*3 $x$"),
        ("> Said $x$.\n\n---", "blockquote:has(+ .rule) math", "x"),
        ("3. One\n   - Two", "ol[start='3'] ul p", "Two"),
        ("| a | b |\n| --- | --: |\n| 1 | $p$ |", "td[style='text-align:right'] math", "p"),
        ("One  \ntwo", "p", "One\ntwo"),
        ("So $$x$$ holds.", "p + div math[display=block]", "x"),
        ("$$\na\n+ b\n$$", "math[display=block]", "a+b"),
        ("<b>x</b> costs $5 or $6", "p", "<b>x</b> costs $5 or $6"),
    ],
)
def test_what_both_can_write(reader, markdown, selector, text):
    assert page(reader(markdown)).select_one(selector).text == text


def test_only_an_author_has_links_and_nobody_has_a_picture_to_fetch():
    text = "[See](https://example.org/?a=1&b=2) ![it](a.png) <https://a.org> [x](javascript:f())"
    links = [each["href"] for each in page(read(text)).select("a, img")]
    assert links == ["https://example.org/?a=1&b=2", "a.png", "https://a.org"]
    for parts in essay(text), with_formulas(text):
        assert page(parts).text == text and not page(parts).select("a, img")


def test_an_author_may_indent_code():
    assert page(read("Run\n\n    f(1)")).pre.text == "f(1)"


def test_a_students_lines_and_bars_are_kept():
    assert page(essay("One\n    two")).text == "One\ntwo"
    assert page(essay("| a |\n| - |\n| $P(A|B)$ |")).td.text.endswith("(A|B)")


def test_a_comment_is_text_but_for_its_formulas():
    shown = page(with_formulas("*Not* $x^2$, <i>nor</i> $\\nosuch$ \ud800"))
    assert shown.text == "*Not* x2, <i>nor</i> $\\nosuch$ ?" and shown.msup


def test_an_essay_nested_too_deeply_to_read_is_shown_as_typed():
    text = "*" * 2000 + "So" + "*" * 2000
    assert page(essay(text)).text == text

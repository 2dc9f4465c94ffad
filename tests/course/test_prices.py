"""Two prices in an author's words are not taken for a formula."""

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook

from tossup._document.html import as_html
from tossup_tools.grading.markdown import read
from tossup_tools.publish.normalise import normalise

WORDS = "A ticket costs $2 and pays $50, with chance $1/36$."


def test_feedback_shows_prices_as_money():
    html = as_html(read(WORDS), mathjax=False)
    assert "costs $2 and pays $50," in html and html.count("<math") == 1


def test_a_stored_chapter_has_its_prices_escaped_once():
    once = normalise(new_notebook(cells=[new_markdown_cell(WORDS)]))
    notebook = nbformat.reads(once, 4)
    assert notebook.cells[0].source == r"A ticket costs \$2 and pays \$50, with chance $1/36$."
    assert normalise(notebook) == once

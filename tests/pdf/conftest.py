"""A small book that has one of everything, and the LaTeX that it becomes."""

import shutil
from pathlib import Path

import nbformat
import pytest
import sympy
import yaml
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tossup import End, Game, show
from tossup.working import derive
from tossup_tools.publish.normalise import normalise
from tossup_tools.publish.pdf import requirements
from tossup_tools.publish.pdf.command import write_latex
from tossup_tools.publish.site import build

ROOT = Path(__file__).parents[2]
CONTENTS = """
format: jb-book
root: book/welcome
parts:
- chapters: [{file: book/before}]
- {caption: Heads & tails, numbered: 1, chapters: [{file: book/first}]}
- {caption: Dice, numbered: 1, chapters: [{file: book/second}]}
- chapters: [{file: book/after}]
"""
GUESS = (
    "````{admonition} Make a guess\n:class: guess\nHow likely?\n"
    "```{admonition} Answer\n:class: dropdown\nThe spoiler.\n```\n````"
)
STATEMENTS = [
    "```{prf:definition} Fairness\n:label: def-fair\nA **fair coin** has no **bias**.\n```",
    "```{prf:theorem} The Markov inequality\n:label: thm-markov\nIf $a > 0$, all is well.\n```",
    "```{prf:proof}\n$$\na = a\n$$\n```",
]
AWKWARD = r"50% of $2 & #1_a \input{secret} ~^"


def exercise(label, word):
    return [
        f"```{{exercise}} A {word} title\n:label: {label}\nThe {word} question.\n```",
        f"```{{hint}}\n:class: dropdown\nThe {word} nudge.\n```",
        f"```{{solution}} {label}\n:class: dropdown\nThe {word} working.\n```",
    ]


def code(source, shown=None, tags=()):
    cell = new_code_cell(source, metadata={"tags": list(tags)})
    if shown is not None:
        bundle = {"text/plain": repr(shown)} | shown._repr_mimebundle_()
        cell.outputs = [new_output("display_data", bundle)]
    return cell


def first_chapter():
    game = Game(lambda state, luck: End("win") if luck.flip() == "H" else state, start=0)
    bars = show.bars({"H": "1/3", "T": "2/3"}, caption="Tails & heads")
    slider = show.slider(lambda n=2: show.text(f"frame {n} of three"), n=[1, 2, 3])
    table = show.table({"mine": ["2/3", "1/5"]}, highlight=[("mine", "a")], columns=["a", "b"])
    return [
        "# The first game",
        "Signs: √ φ ² − × → ✓ ⁻⁴ ∞ and `√ φ ² − × →`. [Onward](second.ipynb).",
        "$$\nP = \\frac{5}{11} \\tag{7}\n$$",
        GUESS,
        "```{admonition} A proof\n:class: dropdown\nThe aside.\n```",
        code("plumbing()", bars, ["hide-input"]),
        code("visible = '" + "long" * 40 + "'", slider),
        code("table", table),
        code("derivation", derive(game, "win")),
        code("words", show.text(AWKWARD, sympy.sqrt(5), "√ φ ² − × →")),
        code("huge", show.text(3**400)),
        code("wide", show.slider(lambda n: sympy.expand((1 + sympy.Symbol("p")) ** n), n=[30, 1])),
        "## Exercises",
        *exercise("ex-one", "amber"),
        code("solutioncode", show.text("solution output"), ["solution"]),
        exercise("ex-two", "blue")[0],
        code(
            "keycode", show.answer({"Lucky & odd": sympy.Rational(17, 19), "Root": sympy.sqrt(7)})
        ),
        *exercise("ex-two", "blue")[1:],
        code("drillcode", show.drill(lambda n: (f"Square {n}.", n * n), [31, 32, 33, 34])),
    ]


@pytest.fixture(scope="session")
def write_book():
    """Write the small book, with these cells for its first chapter."""

    def write(folder, cells):
        (folder / "book").mkdir()
        shutil.copy(ROOT / "book/logo.svg", folder / "book")
        settings = yaml.safe_load((ROOT / "_config.yml").read_text("utf-8"))
        settings |= {"title": "Odds & ends, 100%", "author": "A_1 & B"}
        (folder / "_config.yml").write_text(yaml.safe_dump(settings))
        (folder / "_toc.yml").write_text(CONTENTS)
        (folder / "book/welcome.md").write_text("# Welcome\n\n![A coin](logo.svg)\n")
        lettered = [
            "# B. Just before",
            GUESS.replace("spoiler", "secret"),
            *STATEMENTS,
            *exercise("ex-b", "dun"),
        ]
        (folder / "book/before.md").write_text("\n\n".join(lettered))
        (folder / "book/after.md").write_text("# Just after\n")
        second = ["# The second game", *exercise("ex-three", "coral"), "See {ref}`ex-two`."]
        second += [
            "```{prf:lemma}\nBy {prf:ref}`thm-markov`, a {index}`fair coin` will do.\n```",
            "```{prf:proof} Sketch\n:class: dropdown\nSee {prf:ref}`the words <def-fair>`.\n```",
        ]
        for name, chapter in {"first": cells, "second": second}.items():
            made = [new_markdown_cell(each) if isinstance(each, str) else each for each in chapter]
            text = normalise(nbformat.from_dict(new_notebook(cells=made)))
            (folder / f"book/{name}.ipynb").write_text(text, "utf-8")
        return folder

    return write


@pytest.fixture(scope="session")
def main_file(write_book, tmp_path_factory):
    book = write_book(tmp_path_factory.mktemp("book"), first_chapter())
    with build.workspace(book) as source:
        yield write_latex(source)


@pytest.fixture(scope="session")
def latex(main_file):
    return main_file.read_text("utf-8")


@pytest.fixture(scope="session")
def tex(unavailable):
    if lacking := requirements.missing():
        unavailable(f"No PDF was typeset: {lacking[0].name} is not installed. See docs/print.md.")

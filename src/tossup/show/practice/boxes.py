"""Answer boxes and drills.

What is stored is a folded answer that carries its key, so it is small and can be read anywhere.
`box.js` puts a box in front of it, and judges what is typed. The site loads that script once. In a
live notebook each output brings it along, so that a box needs no kernel once its cell has run.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from html import escape
from itertools import islice
from typing import NamedTuple

from tossup._document.html import as_html
from tossup._document.parts import Paragraph
from tossup._document.spans import Words
from tossup._document.svg import digest
from tossup._document.text import as_text
from tossup.errors import TossupError
from tossup.show.assets import for_a_reader
from tossup.show.lines import text
from tossup.show.output import CONTROL_SHEETS, Output
from tossup.show.practice.keys import UNNAMED, Key, read_keys

MAX_CASES = 40
PRINTED_CASES = "abc"
HIDDEN = " hidden='hidden'"  # In a notebook that is not trusted, Jupyter drops a bare `hidden`.


class _Problem(NamedTuple):
    """One question. That of an answer box has no wording, since its exercise stands above it."""

    keys: list[Key]
    wording: tuple[Paragraph, ...] = ()
    working: tuple[Paragraph, ...] = ()


def answer(key: object, *, label: str = UNNAMED, places: int | None = None) -> Output:
    """A box in which the reader types an answer, and learns whether it is right, close or not.

    The key is an exact number, a SymPy formula, or a dict of them with a name for each part. Any
    equal form is accepted, as by `tossup.course.same_answer`. With `places`, numbers are asked for
    to that many decimal places, and may be floats. In print the key goes to the back of the book.

    >>> from sympy import Rational, Symbol
    >>> answer(1 - Rational(5, 6) ** 2)
    Answer box
    Answer: 11/36 ≈ 0.3056
    >>> answer({"Mean": 1 / Symbol("p"), "At p = 0.3": 1 / 0.3}, places=2)
    Answer box
    Mean: 1/p
    At p = 0.3: 3.33
    """
    return _stored("Answer box", [_Problem(read_keys(key, label, places))])


def drill(
    question: Callable[..., tuple[object, ...]],
    cases: Iterable[object],
    *,
    places: int | None = None,
) -> Output:
    """A question with an answer box, and a "New numbers" button that moves on to the next case.

    The function is called with each case: a tuple is spread over its arguments, and a dict over
    their names. It returns the wording, the key as for `answer` and, if you like, a line of working
    to show with the answer. Wording and working are strings, or made by `text` to hold formulas.

    >>> from sympy import Rational
    >>> def all_heads(flips):
    ...     return f"What is the chance of {flips} heads in a row?", Rational(1, 2) ** flips
    >>> drill(all_heads, [2, 3])
    Drill of 2 questions
    What is the chance of 2 heads in a row?
    Answer: 1/4 = 0.25
    What is the chance of 3 heads in a row?
    Answer: 1/8 = 0.125
    """
    if not callable(question) or not isinstance(cases, Iterable) or isinstance(cases, str):
        raise TossupError("Give a function and its cases, as in show.drill(question, [2, 3, 4]).")
    listed = list(islice(cases, MAX_CASES + 1))
    if not 2 <= len(listed) <= MAX_CASES:
        amount = "more" if len(listed) > MAX_CASES else len(listed)
        raise TossupError(f"A drill needs 2 to {MAX_CASES} cases, and this has {amount}.")
    problems: dict[str, _Problem] = {}
    for case in listed:
        try:
            problem = _problem(question, case, places)
            wording = as_text(problem.wording)
            if problems.setdefault(wording, problem) is not problem:
                raise TossupError(
                    f"Two cases ask {json.dumps(wording, ensure_ascii=False)}. "
                    "Put the numbers in the wording, and list each case once."
                )
        except Exception as error:
            error.add_note(f"The drill's case was {case!r}.")
            raise
    return _stored(f"Drill of {len(problems)} questions", list(problems.values()))


def _problem(question: Callable[..., object], case: object, places: int | None) -> _Problem:
    if isinstance(case, Mapping):
        made = question(**case)
    else:
        made = question(*case) if isinstance(case, tuple) else question(case)
    if not isinstance(made, tuple) or len(made) not in (2, 3):
        raise TossupError(
            "A drill's function returns the wording and the key, and may add a line of working."
        )
    wording, key, *working = made
    return _Problem(read_keys(key, UNNAMED, places), _words(wording), *map(_words, working))


def _words(words: object) -> tuple[Paragraph, ...]:
    if isinstance(words, str):
        words = text(words)
    if isinstance(words, Output) and not words.has_controls and words.plain.strip():
        paragraphs = tuple(part for part in words.printed if isinstance(part, Paragraph))
        if len(paragraphs) == len(words.printed):
            return paragraphs
    raise TossupError(
        "A drill's wording and working are each a string or a show.text(...), not "
        f"{words!r:.60}. Return the wording first, then the key."
    )


def _stored(title: str, problems: list[_Problem]) -> Output:
    """Every question is in the page, so that the site or Jupyter typesets it with the rest."""
    plain, wordings, folds, questions, answers = [title], "", "", [], []
    for place, (keys, wording, working) in enumerate(problems):
        hidden = HIDDEN * (place > 0)
        parts: list[Words] = [
            key.shown if key.label == UNNAMED else (f"{key.label}: ", *key.shown) for key in keys
        ]
        revealed = [*map(Paragraph, parts), *working]
        if wording:
            wordings += f"<div{hidden}>{as_html(wording)}</div>"
            plain.append(as_text(wording))
        plain.append("Answer: " * (keys[0].label == UNNAMED) + as_text(revealed))
        folds += (
            f"<details {_data(keys, wording)}{hidden}>"
            f"<summary>Show the answer</summary>{as_html(revealed)}</details>"
        )
        if place < len(PRINTED_CASES):
            mark = [f"({PRINTED_CASES[place]}) "] if wording else []
            questions += [Paragraph((*mark, *part.words)) for part in wording]
            in_a_row = [span for part in parts for span in ("; ", *part)][1:]
            answers.append(Paragraph((*mark, *in_a_row)))
    script = for_a_reader("practice/box.js")
    html = (
        f'<div class="tossup-practice tossup-panel"><div class="tossup-wording">{wordings}</div>'
        f'<p class="tossup-idle">Run this cell to check an answer.</p>{folds}</div>{script}'
    )
    # Unlike other outputs, a stored one has no style sheet, since a book has hundreds.
    sheets = (*CONTROL_SHEETS, "practice/box.css") if script else ()
    return Output(html, "\n".join(plain), questions, sheets, answers)


def _data(keys: list[Key], wording: tuple[Paragraph, ...]) -> str:
    """The keys for the script, and an id that is the same in every build of the same question."""
    exported = json.dumps([key.exported() for key in keys], ensure_ascii=False)
    quoted = escape(exported, quote=False).replace("'", "&#39;")
    return f"data-id='{digest(exported + as_text(wording))}' data-keys='{quoted}'"

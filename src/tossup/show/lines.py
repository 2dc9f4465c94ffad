"""A line of text, and a labelled value."""

from tossup._document.parts import Paragraph
from tossup._document.spans import Span, Words, span, with_decimal
from tossup._model.values import to_sympy
from tossup.show.output import Output


def text(*pieces: object) -> Output:
    """A line of text. Strings stay text, SymPy is typeset, and spaces go between, as in `print`.

    >>> from sympy import Rational
    >>> text("You keep the $100 with chance", Rational(5, 11), ".")
    You keep the $100 with chance 5/11.
    """
    spans: list[Span] = []
    for piece in pieces:
        punctuation = isinstance(piece, str) and piece.startswith(tuple(".,;:?!)"))
        if spans and not punctuation:
            spans.append(Span(" "))
        spans.append(span(piece))
    return Output.of(Paragraph(tuple(spans)))


def value(label: object, number: object, *, digits: int = 4) -> Output:
    """A labelled exact value or formula, with its decimal beside it where it has one.

    >>> value("Your chance", "5/11")
    Your chance: 5/11 ≈ 0.4545
    >>> value("Two heads", "1/4")
    Two heads: 1/4 = 0.25
    """
    exact, *decimal = with_decimal(to_sympy(number) if isinstance(number, str) else number, digits)
    words: Words = (span(label), ": ", Span(exact.plain, exact.latex, bold=True), *decimal)
    return Output.of(Paragraph(words, "value"))

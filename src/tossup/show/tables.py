"""Tables of exact values."""

from collections.abc import Iterable

from tossup._document.parts import Cell, Table
from tossup._document.spans import Words, names_of, span, with_decimal
from tossup.show.grid import Highlight, read_grid
from tossup.show.output import Output


def table(
    cells: object,
    *,
    rows: Iterable[object] | None = None,
    columns: Iterable[object] | None = None,
    corner: object = "",
    highlight: Highlight = None,
    digits: int | None = None,
    caption: str | None = None,
) -> Output:
    """A table of exact values, which scrolls inside its own box on a phone.

    `cells` is a list of rows; a dict from row name to a value, a list or a dict by column; a
    dict by (row, column); or a function of row and column. None is an empty cell. `rows` and
    `columns` are the headers, and `corner` stands above the row names. `highlight` is a list of
    (row, column) pairs, or a function of row, column and value: those cells are green, bold and
    ticked. With `digits`, each fraction has its decimal beside it.

    >>> from sympy import Rational
    >>> table(lambda mine, yours: Rational(mine, mine + yours), rows=[1, 2], columns=[1, 3],
    ...       corner="Coins", highlight=lambda mine, yours, chance: chance > Rational(1, 2))
    Coins | 1 | 3
    1 | 1/2 | 1/4
    2 | 2/3 ✓ | 2/5
    """
    grid = read_grid(cells, rows, columns)
    marked = grid.marked(highlight)
    body = [
        [Cell(_words(cell, digits), (i, j) in marked) for j, cell in enumerate(row)]
        for i, row in enumerate(grid.cells)
    ]
    header = _headings(grid.columns or [])
    if grid.rows is not None:
        body = [[name, *row] for name, row in zip(_headings(grid.rows), body, strict=True)]
        if header or corner:
            header = [Cell((span(corner),)), *(header or [Cell()] * len(grid.cells[0]))]
    return Output.of(Table(header, body, grid.rows is not None, caption))


def _headings(things: list[object]) -> list[Cell]:
    named = zip(map(span, things), names_of(things), strict=True)
    return [Cell((typeset if typeset.latex else name,)) for typeset, name in named]


def _words(cell: object, digits: int | None) -> Words:
    if cell is None:
        return ()
    return (span(cell),) if digits is None else tuple(with_decimal(cell, digits))

"""A table of match-ups as a heat map, and the axes of any map of cells."""

import math
from collections.abc import Iterable, Sequence

from tossup._document.spans import names_of
from tossup._document.svg import INK
from tossup.errors import TossupError
from tossup.show.grid import Highlight, read_grid
from tossup.show.plots.canvas import (
    COLOURS,
    Box,
    Plot,
    draw_boxes,
    figure,
    house_style,
    short_name,
    to_float,
)
from tossup.show.plots.margins import LETTER

GREEN, RED = COLOURS[2], COLOURS[0]


@house_style()
def heatmap(
    cells: object,
    *,
    rows: Iterable[object] | None = None,
    columns: Iterable[object] | None = None,
    highlight: Highlight = None,
    centre: object = "1/2",
    xlabel: str = "",
    ylabel: str = "",
    alt: str | None = None,
    caption: str | None = None,
) -> Plot:
    """A table of match-ups in colour: green above `centre`, orange below, stronger away from it.

    `cells`, `rows`, `columns` and `highlight` are as in `table`; highlighted cells get a frame.
    Up to about nine columns, each cell shows its value, in bold above the centre. With more, a
    dot marks the cells above it.

    >>> heatmap({"HH": {"TH": "1/4"}, "TH": {"HH": "3/4"}}, columns=["HH", "TH"]).alt
    'Heat map of 2 rows by 2 columns, from 1/4 (HH against TH) to 3/4 (TH against HH).'
    """
    grid = read_grid(cells, rows, columns)
    height, width = len(grid.cells), len(grid.cells[0])
    row_names = names_of(grid.rows or range(height))
    column_names = names_of(grid.columns or range(width))
    values = {
        (i, j): to_float(cell)
        for i, row in enumerate(grid.cells)
        for j, cell in enumerate(row)
        if cell is not None
    }
    if not values or not all(map(math.isfinite, values.values())):
        raise TossupError("A heat map needs finite numbers. Use None for a cell to leave empty.")
    room = (270 - LETTER * max(map(len, row_names)) - 14 * bool(ylabel)) / width

    def named(place: tuple[int, int]) -> str:
        return short_name(grid.cells[place[0]][place[1]], max(room, 22) / 5.5, 2)

    low, high = (
        f"{named((i, j))} ({row_names[i]} against {column_names[j]})"
        for i, j in (min(values, key=values.__getitem__), max(values, key=values.__getitem__))
    )
    upright = max(map(len, column_names)) * 7.3 > room
    plot = figure(
        alt=alt or f"Heat map of {height} rows by {width} columns, from {low} to {high}.",
        caption=caption,
        xlabel=xlabel,
        ylabel=ylabel,
        height=min(4.6, 1 + 0.3 * upright + 0.32 * height),
    )
    ax, middle = plot.ax, to_float(centre)
    # Chances keep one scale, so that a colour means the same in every frame of a slider.
    scale = [0, 1] if all(0 <= value <= 1 for value in values.values()) else values.values()
    reach = max(abs(value - middle) for value in scale) or 1
    tints = [_tint((value - middle) / reach) for value in values.values()]
    draw_boxes(ax, map(_square, values), facecolors=tints)
    frames = map(_square, sorted(grid.marked(highlight)))
    draw_boxes(ax, frames, facecolors="none", edgecolors=INK, linewidths=1.2)
    above = [place for place, value in values.items() if value > middle]
    if room >= 24 and height <= 20:
        for i, j in values:
            weight = "bold" if (i, j) in above else "normal"
            ax.text(j, i, named((i, j)), ha="center", va="center", size=9, weight=weight)
    else:
        ax.plot([j for _, j in above], [i for i, _ in above], ".", color=INK, ms=room / 4)
    label_cells(plot, column_names, row_names, values.values(), most=16)
    ax.invert_yaxis()
    ax.tick_params(length=0, labelsize=9.5)
    ax.tick_params(axis="x", labelrotation=90 if upright else 0)
    ax.spines[:].set_visible(False)
    return plot


def label_cells(
    plot: Plot, columns: Sequence[str], rows: Sequence[str], values: Iterable[float], most: int
) -> None:
    """Fit the axes to cells centred on whole numbers, with at `most` so many labels on each."""
    for axis, names in ((plot.ax.xaxis, columns), (plot.ax.yaxis, rows)):
        step = math.ceil(len(names) / most)
        axis.set_ticks(range(0, len(names), step), names[::step])
    plot.ax.set(xlim=(-0.55, len(columns) - 0.45), ylim=(-0.55, len(rows) - 0.45))
    # Unseen, but it puts the values themselves among the numbers that nbval compares.
    plot.ax.plot(list(values), visible=False)


def _square(place: tuple[int, int]) -> Box:
    row, column = place
    return column - 0.47, column + 0.47, row - 0.47, row + 0.47


def _tint(lead: float) -> tuple[str, float]:
    """For a lead from -1 to 1. The page shows through, so its ink can be read in any theme."""
    return (GREEN if lead > 0 else RED, round(0.1 + 0.6 * abs(lead), 2)) if lead else (INK, 0.06)

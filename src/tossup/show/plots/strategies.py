"""A strategy as a table, or as a map over two coordinates."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from itertools import groupby
from typing import Any

from tossup import Best, Strategy
from tossup._document import abridged, brief, labels, to_places
from tossup._document.rounding import too_long
from tossup._document.spans import name_of
from tossup._document.svg import INK
from tossup._model.rules import in_order
from tossup.errors import TossupError
from tossup.show.output import Output
from tossup.show.plots.canvas import COLOURS, Box, Plot, draw_boxes, figure, house_style
from tossup.show.plots.heatmaps import label_cells
from tossup.show.tables import table

MAX_ROWS = 200
MAX_COLUMNS = 8  # with more options than this, a table gives only the best
MAX_CELLS = 40_000

Coordinate = int | Callable[[Any], Hashable] | None


def strategy(
    best: Best[Any] | Strategy,
    *,
    x: Coordinate = None,
    y: Coordinate = None,
    where: Callable[[Any], object] | None = None,
    xlabel: str = "",
    ylabel: str = "",
    alt: str | None = None,
    caption: str | None = None,
) -> Output | Plot:
    """Best play as a table of each option's worth, with the best ticked, or as a map.

    For a map give `x` and `y`. Each is a function of the situation, or a place in its tuple.
    `where` is a function that picks the situations to show.

    >>> from tossup import End, Game
    >>> def turn(rolls_left, luck, you):
    ...     face = luck.roll(3)
    ...     if rolls_left == 1 or you.choose(["keep", "again"], knowing=face) == "keep":
    ...         return End(face)
    ...     return rolls_left - 1
    >>> best = Game(turn, start=3).best()
    >>> strategy(best, where=lambda situation: situation[0] == 3)
    Situation | keep | again
    (3, 1) | 1 | 7/3 ✓
    (3, 2) | 2 | 7/3 ✓
    (3, 3) | 3 ✓ | 7/3
    >>> strategy(best, x=1, y=0, xlabel="Face", ylabel="Rolls left").alt
    'Map of best play by Face and Rolls left, in cells: again 3, keep 2, a tie 1.'
    """
    plan = best.strategy if isinstance(best, Best) else best
    if not isinstance(plan, Strategy):
        raise TossupError(f"show.strategy needs the result of game.best(), not {brief(best)}.")
    situations = [situation for situation in plan if where is None or where(situation)]
    if not situations:
        cure = f"Make where= true of one, such as {brief(next(iter(plan)))}." if plan else ""
        raise TossupError(
            f"There is no situation to show. {cure or 'Nobody chooses in this game.'}"
        )
    if x is None and y is None:
        return _table(plan, situations, xlabel or "Situation", caption)
    if x is None or y is None:
        raise TossupError("A map needs both x= and y=. For a table, give neither.")
    return _map(_cells(plan, situations, x, y), xlabel, ylabel, alt, caption)


def _table(plan: Strategy, situations: list[Hashable], corner: str, caption: str | None) -> Output:
    if len(situations) > MAX_ROWS:
        raise TossupError(
            f"{len(situations):,} situations are too many for a table of {MAX_ROWS} rows. "
            "Pick some with where=, or draw a map with x= and y=."
        )
    names = labels(situations)
    names = [
        f"{name}, rival" if plan.chooser(situation) == "rival" else name
        for name, situation in zip(names, situations, strict=True)
    ]
    worths = [plan.worths(situation) for situation in situations]
    options = list(dict.fromkeys(option for row in worths for option in row))
    if len(options) > MAX_COLUMNS:
        cells = [
            [abridged(labels(plan.recommended(situation))), _short(row[plan[situation]])]
            for situation, row in zip(situations, worths, strict=True)
        ]
        return table(cells, rows=names, columns=["Best", "Worth"], corner=corner, caption=caption)
    cells = [
        [_short(row[option]) if option in row else None for option in options] for row in worths
    ]
    columns = dict(zip(options, labels(options), strict=True))
    ticked = {
        (name, columns[option])
        for name, situation in zip(names, situations, strict=True)
        for option in plan.recommended(situation)
    }
    return table(
        cells,
        rows=names,
        columns=columns.values(),
        corner=corner,
        highlight=ticked,
        caption=caption,
    )


def _short(worth: Any) -> object:
    """The worth itself if it fits in a cell, and otherwise a decimal that says it is one."""
    if isinstance(worth, tuple):
        return worth[0] if worth[0].is_infinite else f"≈ {to_places(sum(worth) / 2, 4):f}"
    return f"≈ {to_places(worth, 4):f}" if too_long(worth) or len(str(worth)) > 13 else worth


def _cells(
    plan: Strategy, situations: list[Hashable], x: Coordinate, y: Coordinate
) -> dict[tuple[Hashable, Hashable], list[Hashable]]:
    """The options that are best in every situation at each place."""
    cells: dict[tuple[Hashable, Hashable], list[Hashable]] = {}
    for situation in situations:
        place, ties = (_read(x, situation), _read(y, situation)), plan.recommended(situation)
        cells[place] = [option for option in cells.get(place, ties) if option in ties]
        if not cells[place]:
            raise TossupError(
                f"Situations with different best choices, such as {brief(situation)}, share the "
                f"place {brief(place)}. Fix the rest of the state with where=."
            )
    if len(cells) > MAX_CELLS:
        raise TossupError(f"A map holds {MAX_CELLS:,} cells. Pick some situations with where=.")
    return cells


def _read(coordinate: Coordinate, situation: Any) -> Hashable:
    if callable(coordinate):
        return coordinate(situation)
    try:
        return situation[coordinate]
    except (TypeError, IndexError):
        raise TossupError(
            f"The situation {brief(situation)} has no part {brief(coordinate)}. "
            "Give x= and y= as places counted from 0, or as functions of the situation."
        ) from None


@house_style()
def _map(
    cells: dict[tuple[Hashable, Hashable], list[Hashable]],
    xlabel: str,
    ylabel: str,
    alt: str | None,
    caption: str | None,
) -> Plot:
    options = in_order(dict.fromkeys(best[0] for best in cells.values() if len(best) == 1))
    if len(options) > len(COLOURS):
        raise TossupError(
            f"A map has {len(COLOURS)} colours, but {len(options)} options are best somewhere. "
            "Show a table, or plot the choices with show.curve."
        )
    columns, rows = (in_order(dict.fromkeys(axis)) for axis in zip(*cells, strict=True))
    kinds = {at: options.index(best[0]) if len(best) == 1 else -1 for at, best in cells.items()}
    names = dict(enumerate(labels(options))) | ({-1: "a tie"} if -1 in kinds.values() else {})
    counts = ", ".join(f"{name} {[*kinds.values()].count(kind):,}" for kind, name in names.items())
    described = f"Map of best play by {xlabel or 'x'} and {ylabel or 'y'}, in cells: {counts}."
    height = min(3.6, 1.3 + 0.3 * len(rows))
    plot = figure(
        alt=alt or described, caption=caption, xlabel=xlabel, ylabel=ylabel, height=height
    )
    # In a large map neighbours of one kind are joined, to keep it light.
    is_small = max(len(columns), len(rows)) <= 20
    reach = 0.46 if is_small else 0.5
    boxes: dict[int | None, list[Box]] = defaultdict(list)
    for i, column in enumerate(columns):
        line = [(kinds.get((column, row)), is_small and j) for j, row in enumerate(rows)]
        for (kind, _), group in groupby(range(len(rows)), line.__getitem__):
            run = list(group)
            boxes[kind].append((i - reach, i + reach, run[0] - reach, run[-1] + reach))
    for kind, name in names.items():
        colour = (INK, 0.25) if kind < 0 else COLOURS[kind]
        seams = 0 if is_small or kind < 0 else 0.3
        draw_boxes(plot.ax, boxes[kind], color=[colour], linewidths=seams, label=name)
    label_cells(plot, [*map(name_of, columns)], [*map(name_of, rows)], kinds.values(), most=10)
    return plot

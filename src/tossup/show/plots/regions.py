"""An event in two continuous draws, as a region of the plane.

The event is tested on a grid, its outline is traced by marching squares, and each corner of the
outline is then moved on to the true boundary by bisection.
"""

from collections.abc import Callable
from typing import Any

from tossup import End, Game
from tossup._document import brief, rough
from tossup._document.svg import INK
from tossup._model.events import Event
from tossup._model.values import count
from tossup.errors import TossupError
from tossup.show.plots.canvas import COLOURS, AxisLimits, Plot, figure, house_style, set_scale

GRID = 240
HALVINGS = 6
MOST_POINTS = 2_000


@house_style()
def region(
    game: Game | Callable[[float, float], object],
    event: Event = True,
    *,
    points: int = 0,
    seed: int = 0,
    xlabel: str = "First draw",
    ylabel: str = "Second draw",
    xlim: AxisLimits = None,
    ylim: AxisLimits = None,
    alt: str | None = None,
    caption: str | None = None,
) -> Plot:
    """The pairs of draws for which an event happens, shaded, with some random `points`.

    The game makes two continuous draws, which are the axes, and uses no other luck. In place of a
    game, give a condition on two numbers: they are uniform within `xlim` and `ylim`, or else from
    0 to 1. A part of the region that is thinner than 1/240 of the picture may be missed.

    >>> region(lambda x, y: abs(x - y) < 1 / 4).alt  # doctest: +ELLIPSIS
    'Second draw, from 0 to 1, against First draw, ... covers about 44% of the picture.'
    """
    if (points := count("points", points, 0)) > MOST_POINTS:
        raise TossupError(f"A region has room for {MOST_POINTS:,} points. Simulate to get more.")
    plot = figure(alt="Region", caption=caption, xlabel=xlabel, ylabel=ylabel, height=3.8)
    from matplotlib.patches import PathPatch

    from tossup.show.plots.plane import Plane  # which loads NumPy

    ax = plot.ax
    if not isinstance(game, Game):
        if not callable(condition := game):
            raise TossupError(
                f"Cannot draw a region for {brief(condition)}. Give the Game itself, or a "
                "condition on two numbers such as lambda x, y: x + y < 1."
            )
        set_scale(ax, "x", xlim or (0, 1))
        set_scale(ax, "y", ylim or (0, 1))
        across, up = ax.get_xbound(), ax.get_ybound()
        game = Game(lambda _, luck: End(condition(luck.uniform(*across), luck.uniform(*up))), 0)
    plane = Plane(game.turn, game.start, event, count("The seed", seed, 0))
    pairs, hits = (each[:points] for each in plane.at_random(MOST_POINTS))
    set_scale(ax, "x", xlim or plane.limits(0))
    set_scale(ax, "y", ylim or plane.limits(1))
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    outline, share = _outline(plane.happens, (left, bottom), (right - left, top - bottom))
    ax.add_patch(PathPatch(outline, fc=(COLOURS[5], 0.35), ec=COLOURS[1], lw=1))
    said = (
        f"{ylabel}, from {rough(bottom, 3)} to {rough(top, 3)}, against {xlabel}, from "
        f"{rough(left, 3)} to {rough(right, 3)}. "
        f"The shaded event covers about {share:.0%} of the picture."
    )
    if points:
        size = 4 if points <= 300 else 2.4
        _dots(ax, pairs[hits], COLOURS[0], size, f"{hits.sum():,} in the event")
        _dots(ax, pairs[~hits], (INK, 0.55), 0.6 * size, f"{(~hits).sum():,} outside it")
        said += f" Of {points:,} random points, {hits.sum():,} are in the event."
    ax.spines[:].set_visible(True)
    if 0.4 < abs((top - bottom) / (right - left)) < 2.5:
        ax.set_aspect("equal")
    plot.alt = alt or said
    return plot


def _dots(ax: Any, pairs: Any, colour: object, size: float, label: str) -> None:
    """Each dot is a line of no length with round ends, which takes a fifth of a marker's SVG."""
    import numpy as np

    ends = np.stack([pairs, pairs, pairs * np.nan], axis=1).reshape(-1, 2)
    (line,) = ax.plot(*ends.T, color=colour, lw=size, solid_capstyle="round", snap=False)
    line.get_path().should_simplify = False
    ax.plot([], [], "o", color=colour, ms=size + 1, mew=0, label=label)


def _outline(
    happens: Callable[[Any], Any], corner: tuple[float, float], size: tuple[float, float]
) -> tuple[Any, float]:
    """The boundary of the event within a rectangle, and the share of the rectangle that it has."""
    import numpy as np
    from contourpy import contour_generator  # a part of matplotlib
    from matplotlib.path import Path

    def place(cells: Any) -> Any:
        return corner + (cells - 0.5) / GRID * size

    def inside(cells: Any) -> Any:
        return happens(place(cells)) & (abs(cells - (GRID + 1) / 2) < GRID / 2).all(axis=1)

    # The grid has a border outside the picture, so that every outline is a closed loop. Its points
    # are nudged, since a boundary such as x = y would go through them.
    nudge = np.array([0.0137, -0.0291])
    grid = inside(np.indices((GRID + 2, GRID + 2))[::-1].reshape(2, -1).T + nudge)
    grid = grid.reshape(GRID + 2, GRID + 2)
    loops: Any = contour_generator(z=grid.astype(float), line_type="Separate").lines(0.5)
    if not loops:
        return Path(np.empty((0, 2))), 0
    middles = np.concatenate(loops).round(1)
    first, last = np.floor(middles), np.ceil(middles)
    is_first_inside = grid[first[:, 1].astype(int), first[:, 0].astype(int)]
    for _ in range(HALVINGS):
        middles = (first + last) / 2
        like_first = (inside(middles + nudge) == is_first_inside)[:, None]
        first, last = np.where(like_first, middles, first), np.where(like_first, last, middles)
    loops = np.split((first + last) / 2 + nudge, np.cumsum([len(loop) for loop in loops[:-1]]))
    shorter = (np.asarray(Path(loop).cleaned(simplify=True).vertices)[:-1] for loop in loops)
    outline = Path.make_compound_path(*(Path(place(loop), closed=True) for loop in shorter))
    return outline, grid.sum() / GRID**2

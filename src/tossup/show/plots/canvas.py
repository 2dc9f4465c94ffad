"""The house style, and the wrapper that displays a matplotlib figure in it."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Rational
from typing import TYPE_CHECKING, Any

from tossup._document import rough
from tossup._document.parts import Picture
from tossup._document.spans import name_of
from tossup._document.svg import INK
from tossup._model.values import to_sympy
from tossup.errors import TossupError
from tossup.show.output import Output
from tossup.show.plots.margins import Layout
from tossup.show.plots.svg import drawn_numbers, tidy

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.collections import PolyCollection
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which show on both the light and the dark page.
COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
DASHES = ("-", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.2, 1, 1.2)))
MARKERS = "osD^v"

# At this width matplotlib's usual 10 points are 11 pixels on a phone, and 16 on a wide page.
WIDTH, HEIGHT = 4.2, 2.7
PIXELS_PER_INCH = 115

STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "tossup",
    "font.size": 10,
    "font.family": "DejaVu Sans",
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": INK,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.titlesize": 10,
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "xtick.color": INK,
    "ytick.color": INK,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "grid.color": INK,
    "grid.alpha": 0.14,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "legend.handlelength": 1.7,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1,
    "legend.labelspacing": 0.3,
    "lines.linewidth": 1.7,
    "lines.markersize": 4,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "savefig.bbox": "standard",
}

AxisLimits = Sequence[object] | None
Box = tuple[float, float, float, float]  # left, right, bottom, top


@contextmanager
def house_style() -> Iterator[None]:
    try:
        import matplotlib
    except ImportError:
        raise TossupError(
            "Plots need matplotlib. Install it with `python -m pip install matplotlib`, "
            "or use show.table, which needs nothing."
        ) from None
    with matplotlib.rc_context(STYLE):  # type: ignore[arg-type]
        yield


class Plot:
    """A matplotlib figure with its alt text and caption, as every plot of `show` returns it.

    Draw more on `.ax` (or on `.axes`, the list of all panels) before it is displayed. `.figure`
    is the matplotlib figure. Black and white turn into the page's own ink and paper.

    >>> plot = figure(alt="A line rising from 0 to 1.")
    >>> _ = plot.ax.plot([0, 1], [0, 1])
    >>> plot.alt
    'A line rising from 0 to 1.'
    """

    def __init__(
        self, figure: Figure, alt: str, caption: str | None = None, layout: Layout | None = None
    ) -> None:
        self.figure, self.alt, self.caption, self.layout = figure, alt, caption, layout

    @property
    def axes(self) -> list[Axes]:
        return list(self.figure.axes)

    @property
    def ax(self) -> Axes:
        return self.figure.axes[0]

    def __repr__(self) -> str:
        lines = [f"Figure: {self.alt}", self.caption, drawn_numbers(self.figure)]
        return "\n".join(filter(None, lines))

    def _repr_mimebundle_(self, **_: object) -> dict[str, object]:
        return self.content()._repr_mimebundle_()

    @house_style()
    def content(self) -> Output:
        plain, drawing = repr(self), io.StringIO()
        if self.layout:
            self.layout.arrange(self.figure)
        crop = None if self.layout else "tight"
        self.figure.savefig(drawing, format="svg", transparent=True, bbox_inches=crop)
        width = round(self.figure.get_figwidth() * PIXELS_PER_INCH)
        return Output.of(Picture(tidy(drawing.getvalue()), self.alt, plain, self.caption, width))


@house_style()
def figure(
    existing: Figure | None = None,
    *,
    alt: str,
    caption: str | None = None,
    xlabel: str = "",
    ylabel: str = "",
    height: float | None = None,
    rows: int = 1,
) -> Plot:
    """An empty figure in the house style, to draw on with matplotlib through `.ax`.

    `alt` says what it shows, for a reader who cannot see it. The width suits a phone; `height`
    is in inches (2.7 unless given), and `rows` stacks several panels, found in `.axes`. Anything
    drawn with `label=` goes into a legend above the axes. Pass an `existing` matplotlib figure
    to give it alt text and a caption and keep its own layout.

    >>> plot = figure(alt="A walk that rises to 2.", xlabel="Flip", ylabel="Lead")
    >>> _ = plot.ax.step([0, 1, 2, 3, 4], [0, 1, 0, 1, 2], where="post")
    >>> plot  # doctest: +ELLIPSIS
    Figure: A walk that rises to 2.
    10 numbers drawn, from 0 to 4, with digest ...
    """
    if not isinstance(alt, str) or not alt.strip():
        raise TossupError("Give the figure alt text that says what it shows: alt='...'.")
    if not isinstance(rows, int) or rows < 1 or (height is not None and height < 1.2 * rows):
        raise TossupError("A figure needs at least one row, and 1.2 inches of height for each.")
    from matplotlib.figure import Figure

    if existing is not None:
        if not isinstance(existing, Figure):
            raise TossupError(f"show.figure takes a matplotlib Figure, not {existing!r}.")
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close(existing)  # or the notebook would show it a second time
        return Plot(existing, alt, caption)
    drawing = Figure(figsize=(WIDTH, height or HEIGHT + 1.7 * (rows - 1)))
    for ax in drawing.subplots(rows, squeeze=False).flat:
        ax.set_prop_cycle(color=COLOURS)
        ax.set_ylabel(ylabel)
        ax.locator_params(nbins=5)
    ax.set_xlabel(xlabel)
    return Plot(drawing, alt, caption, Layout())


def set_scale(ax: Axes, which: str, limits: AxisLimits = None, log: bool = False) -> None:
    """Fix the limits of the x or y axis, and make it logarithmic, if asked."""
    if log:
        ax.set(**{f"{which}scale": "log"})
    if limits is not None:
        ends = [to_float(end) for end in limits] if isinstance(limits, tuple | list) else []
        if len(ends) != 2 or ends[0] == ends[1] or (log and min(ends) <= 0):
            kind = "positive numbers, as the axis is logarithmic" if log else "numbers"
            raise TossupError(f"The limits {limits!r} must be two different {kind}.")
        ax.set(**{f"{which}lim": ends})


def draw_levels(ax: Axes, levels: Mapping[str, object] | None, *, upright: bool = False) -> None:
    """Named lines right across the axes."""
    if levels is not None and not isinstance(levels, Mapping):
        raise TossupError(f"Give levels a name each, as in {{'Fair': '1/2'}}, not {levels!r}.")
    for i, (name, level) in enumerate((levels or {}).items()):
        draw = ax.axvline if upright else ax.axhline
        dashes = DASHES[1 + i % (len(DASHES) - 1)]
        draw(to_float(level), color=INK, linewidth=0.9, linestyle=dashes, label=name_of(name))


def draw_boxes(ax: Axes, boxes: Iterable[Box], **paint: Any) -> PolyCollection:
    """Rectangles as one collection, which draws far faster than `ax.bar`."""
    from matplotlib.collections import PolyCollection

    corners = [[(x, y), (x, top), (right, top), (right, y)] for x, right, y, top in boxes]
    ax.add_collection(drawn := PolyCollection(corners, **{"linewidths": 0, **paint}))
    return drawn


def to_float(thing: object) -> float:
    """A number to draw."""
    number = to_sympy(thing) if isinstance(thing, str) else thing
    try:
        return float(number)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        symbols = sorted(map(str, getattr(number, "free_symbols", ())))
        cure = f"Give {symbols[0]} a value first, with .subs or .at." if symbols else ""
        raise TossupError(f"Cannot draw {thing!r}: it is not a real number. {cure}") from None


def short_name(thing: object, letters: float, figures: int) -> str:
    """A number that is drawn: exact if that takes at most so many letters, or else rounded."""
    if len(exact := name_of(thing)) <= letters:
        return exact
    return rough(thing if isinstance(thing, Rational) else to_float(thing), figures)

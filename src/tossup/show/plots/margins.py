"""Room round the axes, estimated from the labels, and limits that hold still in a slider.

matplotlib's own layout engines double the time of a frame, and would shift the axes between frames.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

LETTER = 6.0  # the width in points of a typical character of 10-point text
LINE = 14.0
BAR_LABEL = "bar-label"
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

Margins = tuple[float, ...]  # left, right, top and bottom, in points


class Layout:
    """The widest limits and margins that its figures have needed. A slider's frames share one."""

    def __init__(self) -> None:
        self._limits: dict[tuple[int, str, str], tuple[float, float]] = {}
        self._margins: Margins = (4, 4, 4, 4)

    def share_limits(self, figure: Figure) -> None:
        """Widen the figure's limits and ours to take in each other. An author's own are kept."""
        for panel, ax in enumerate(figure.axes):
            for which, axis in (("x", ax.xaxis), ("y", ax.yaxis)):
                if getattr(ax, f"get_autoscale{which}_on")():
                    key = panel, which, axis.get_scale()
                    if key in self._limits:
                        axis.set_view_interval(*self._limits[key])  # which only ever widens
                    self._limits[key] = axis.get_view_interval()

    def make_room(self, figure: Figure) -> None:
        """Widen the margins to take in the figure's labels."""
        self._margins = tuple(
            map(max, zip(self._margins, *map(_margins, figure.axes), strict=True))
        )

    def arrange(self, figure: Figure) -> None:
        """Put the axes within the margins, with each legend above its own."""
        self.make_room(figure)
        left, right, top, bottom = self._margins
        width, height = figure.get_size_inches() * 72
        rows = max(1, len({ax.get_position().y0 for ax in figure.axes}))
        figure.subplots_adjust(
            left=min(left / width, 0.6),
            right=1 - min(right / width, 0.3),
            top=1 - min(top / height, 0.5),
            bottom=min(bottom / height, 0.45),
            hspace=(top + bottom) / max(height / rows - top - bottom, 10),
        )
        for ax in figure.axes:
            _drop_crowded_labels(ax, width * ax.get_position().width)
            if columns := _legend_shape(ax)[1]:
                above = ax.get_position().y1 + (3 + LINE * bool(ax.get_title())) / height
                legend = ax.legend(loc="lower center", ncols=columns, borderpad=0, borderaxespad=0)
                legend.set_bbox_to_anchor((0.5, above), figure.transFigure)
                legend.set_gid("above")


def _margins(ax: Axes) -> Margins:
    top = 8 + LINE * (_legend_shape(ax)[0] + bool(ax.get_title()))
    if not ax.axison:
        return 0, 0, top, 0
    below, beside = _tick_labels(ax.xaxis), _tick_labels(ax.yaxis)
    if below and ax.xaxis.majorTicks[0].label1.get_rotation():
        depth, overhang = _width(below) + 8, 0.0
    else:
        depth = 7 + 12 * max((label.count("\n") + 1 for label in below), default=0)
        overhang = min(_width(below[-1:]) / 2, 18)
    bottom = depth + (LINE + 2) * bool(ax.get_xlabel())
    side = 1.08 * _width(beside) + 9 + (LINE + 2) * bool(ax.get_ylabel())
    if str(ax.yaxis.get_label_position()) == "right":
        return 0, side, top, bottom
    return side, max(8, overhang + 2), top, bottom


def _tick_labels(axis: Axis) -> list[str]:
    """The labels that are in view. A logarithmic axis gets plain ones, since mathtext is slow."""
    from matplotlib.ticker import FixedLocator, LogLocator, MaxNLocator, NullLocator

    low, high = sorted(axis.get_view_interval())
    if axis.get_scale() == "log" and not isinstance(axis.get_major_locator(), FixedLocator):
        powers = LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,), numticks=7)
        axis.set_major_locator(MaxNLocator(4) if high < 6 * low else powers)
        axis.set_major_formatter(_power_of_ten)
        axis.set_minor_locator(NullLocator())
    ticks, slack = list(axis.get_majorticklocs()), (high - low) * 1e-9
    labelled = zip(ticks, axis.get_major_formatter().format_ticks(ticks), strict=True)
    return [label for tick, label in labelled if low - slack <= tick <= high + slack]


def _power_of_ten(tick: float, _: object) -> str:
    if 1e-3 <= tick <= 1e5:
        return f"{tick:,g}"
    mantissa, power = f"{tick:.1e}".split("e")
    factor = "" if mantissa == "1.0" else f"{float(mantissa):g}×"
    return f"{factor}10{str(int(power)).translate(SUPERSCRIPTS)}"


def _width(labels: Iterable[str]) -> float:
    return LETTER * max((len(line) for text in labels for line in text.split("\n")), default=0)


def _legend_shape(ax: Axes) -> tuple[int, int]:
    """The rows and columns of the legend above the axes. An author's own legend has none."""
    legend = ax.get_legend()
    is_ours = legend is None or legend.get_gid() == "above"
    labels = ax.get_legend_handles_labels()[1] if is_ours else []
    for rows in range(1, len(labels) + 1):
        columns = math.ceil(len(labels) / rows)
        size, extra = divmod(len(labels), columns)
        cuts = [i * size + min(i, extra) for i in range(columns + 1)]
        width = sum(0.9 * _width(labels[a:b]) + 32 for a, b in pairwise(cuts))
        if width <= ax.figure.figure.get_figwidth() * 72 - 8 or columns == 1:
            return rows, columns
    return 0, 0


def _drop_crowded_labels(ax: Axes, width: float) -> None:
    """Show the values above the bars only if all of them fit."""
    labels = [text for text in ax.texts if text.get_gid() == BAR_LABEL]
    spots = sorted((text.xy[0], len(text.get_text())) for text in labels)  # type: ignore[attr-defined]
    low, high = ax.get_xbound()
    unit = width / (high - low)
    fit = all((b - a) * unit >= 0.46 * LETTER * (m + n) for (a, m), (b, n) in pairwise(spots))
    for text in labels:
        text.set_visible(fit)

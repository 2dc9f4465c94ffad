"""A density, with an event shaded under it and a simulation's histogram over it."""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import mpmath
import sympy

from tossup import Game, Simulation
from tossup._document import brief, rough
from tossup._document.spans import name_of
from tossup._model.continuous.laws import Law
from tossup._model.events import is_test, matching
from tossup._model.values import count, to_sympy
from tossup.errors import RuleError, TossupError
from tossup.show.plots.canvas import (
    COLOURS,
    DASHES,
    AxisLimits,
    Plot,
    figure,
    house_style,
    set_scale,
    to_float,
)
from tossup.show.plots.curves import evaluator, in_words

POINTS = 161  # odd, so that one is in the middle
MOST_BINS = 500
TAIL = 0.002  # of a density with no end, that is left out of the picture
NO_DENSITY = "To see a discrete distribution, use show.bars."


class _Piece(NamedTuple):
    """A density is the sum of its pieces, each of which is 0 outside its own range."""

    formula: sympy.Expr
    x: sympy.Symbol
    low: sympy.Expr
    high: sympy.Expr
    chance: float = 1


@house_style()
def density(
    what: object,
    over: AxisLimits = None,
    *,
    highlight: Callable[[float], object] | None = None,
    histogram: Simulation | None = None,
    bins: int = 40,
    xlabel: str = "Outcome",
    ylabel: str = "Density",
    ylim: AxisLimits = None,
    alt: str | None = None,
    caption: str | None = None,
) -> Plot:
    """The density of a continuous outcome, from `over[0]` to `over[1]` or wherever it mostly lies.

    `what` is a `Density`, a solution, a formula in one symbol, or a dict of those by name.
    `highlight` is an event, to be shaded under the first. `histogram` is a simulation, whose bars
    are drawn to the same scale; as `what`, a simulation is drawn alone. A single value that has a
    chance of its own is marked on the axis.

    >>> from sympy.abc import x
    >>> density(2 * x, (0, 1), highlight=lambda x: x > 1 / 2).alt
    'Density against Outcome, from 0 to 1. It rises from 0 to 2. The part from 0.5 to 1 is shaded.'
    """
    import numpy as np

    if isinstance(what, Simulation) and histogram is None:
        histogram, what = what, {}
    elif not isinstance(what, Mapping) or not what or not all(type(key) is str for key in what):
        what = {"": what}
    if highlight is not None and not is_test(highlight, ()):
        raise TossupError("Give highlight a condition, such as lambda x: x > 1/2.")
    curves = {name: _read(each, over) for name, each in what.items()}
    sample: Any = None if histogram is None else _sample(histogram)
    plot = figure(alt="Density", caption=caption, xlabel=xlabel, ylabel=ylabel)
    ax = plot.ax
    if over is None:  # The limits are left free, so that a slider can hold them still.
        low, high = _range(list(curves.values()), sample)
    else:
        set_scale(ax, "x", over)
        low, high = sorted(ax.get_xlim())
    said = [f"{ylabel} against {xlabel}, from {rough(low, 3)} to {rough(high, 3)}."]
    outlines = []
    for i, (name, (pieces, atoms)) in enumerate(curves.items()):
        xs, ys = _heights(pieces, low, high)
        colour = COLOURS[(i + 1) % len(COLOURS)]
        label = name_of(name) or ("Exact" if histogram else None)
        (line,) = ax.plot(xs, ys, color=colour, ls=DASHES[i % 4], label=label)
        line.sticky_edges.y.append(0)
        outlines.append((xs, ys))
        inner = [y if y > 1e-6 * max(ys) else 0 for y in ys[1:-1]]
        said.append(f"{name_of(name) or 'It'} {in_words(xs[1:-1], inner)}.")
        for at, chance in (atom for atom in atoms if low <= atom[0] <= high):
            label = f"Chance {rough(chance, 3)} at {rough(at, 3)}"
            ax.plot(at, 0, "o", color=colour, ms=7, clip_on=False, zorder=4, label=label)
            said.append(f"The single value {rough(at, 3)} has chance {rough(chance, 3)}.")
    if histogram is not None:
        if (bins := count("bins", bins, 1)) > MOST_BINS:
            raise TossupError(f"A histogram has room for {MOST_BINS} bins, not {bins:,}.")
        # A bar's area is its share of all the outcomes, those outside the picture included.
        counts, edges = np.histogram(sample, bins, (low, high))
        heights = counts / (len(sample) * (high - low) / bins)
        ax.stairs(
            heights,
            edges,
            fill=True,
            label="Simulated",
            fc=(COLOURS[4], 0.25),
            ec=COLOURS[0],
            lw=0.8,
        )
        outlines.append((edges.repeat(2)[1:-1].tolist(), heights.repeat(2).tolist()))
        said.append(f"A histogram shows {len(sample):,} simulated outcomes.")
        said += [] if curves else [f"It {in_words(*outlines[0])}."]
    if highlight is not None:
        (xs, ys), shaded = outlines[0], _stretches(highlight, low, high)
        for start, end in shaded:
            within = [start, *(x for x in xs if start < x < end), end]
            under = [0, *np.interp(within, xs, ys), 0]
            ax.fill([start, *within, end], under, color=COLOURS[5], alpha=0.55, lw=0)
        parts = " and ".join(f"from {rough(a, 3)} to {rough(b, 3)}" for a, b in shaded)
        said.append(f"The part {parts} is shaded." if shaded else "No part is in the event.")
    ax.margins(x=0.02)
    ax.update_datalim([(low, 0)])
    ax.grid(axis="y")
    set_scale(ax, "y", ylim)
    plot.alt = alt or " ".join(said)
    return plot


def _read(what: Any, over: AxisLimits) -> tuple[list[_Piece], list[tuple[float, float]]]:
    """The pieces of a density, and the single values that have chances of their own."""
    what = getattr(what, "chances", what)
    if mixture := getattr(what, "_mixture", None):
        x, pieces, atoms = sympy.Dummy(real=True), [], []
        for part, chance in mixture.items():
            if type(part) is Law and part.kind == "poisson":
                raise TossupError(f"A Poisson count has no density. {NO_DENSITY}")
            if type(part) is Law:
                pieces.append(_Piece(part.density(x), x, *part.support(), to_float(chance)))
            else:
                atoms.append((to_float(part), to_float(chance)))
    elif isinstance(what, sympy.Expr | int | float):
        if over is None:
            raise TossupError(f"Say where to draw {brief(what)}, as in over=(0, 1).")
        x = min((what := to_sympy(what)).free_symbols, key=str, default=sympy.Dummy())
        pieces, atoms = [_Piece(what, x, -sympy.oo, sympy.oo)], []
    else:
        cure = "Give game.solve(), or a simulation." if isinstance(what, Game) else NO_DENSITY
        raise TossupError(f"Cannot draw a density for {brief(what)}. {cure}")
    if symbols := sympy.Tuple(*(part for each in pieces for part in each[:4])).free_symbols - {x}:
        raise TossupError(f"Cannot draw a density until {min(map(str, symbols))} has a value.")
    return pieces, atoms


def _sample(simulation: object) -> Any:
    if not isinstance(simulation, Simulation):
        raise TossupError(f"A histogram needs game.simulate(10_000), not {brief(simulation)}.")
    sample: Any = getattr(simulation, "sample", None)
    if sample is None:
        raise TossupError(f"That simulation has no continuous outcomes. {NO_DENSITY}")
    if sample.ndim > 1 or sample.dtype == object:
        raise TossupError("A histogram needs a game whose outcome is one number.")
    if simulation.unfinished:
        raise TossupError("Some games were cut off, so a histogram would mislead. Raise max_turns.")
    return sample


def _range(curves: list[Any], sample: Any) -> tuple[float, float]:
    """Where most of the probability lies. A long tail is cut at 5 interquartile ranges."""
    import numpy as np

    from tossup._solvers.numeric.quantiles import quantile_function

    def bulk(quantiles: Any) -> list[float]:
        first, lower, upper, last = quantiles(np.array([TAIL, 0.25, 0.75, 1 - TAIL]))
        reach = 5 * (upper - lower) or math.inf
        first, last = max(first, lower - reach), min(last, upper + reach)
        unit = 10.0 ** math.floor(math.log10((last - first) / 4 or 1))
        return [math.floor(first / unit) * unit, math.ceil(last / unit) * unit]

    ends = [] if curves else bulk(lambda levels: np.quantile(sample, levels))
    for pieces, atoms in curves:
        ends += [at for at, _ in atoms]
        for piece in pieces:
            bounds = [float(end) for end in piece[2:4]]
            try:
                tails = bulk(quantile_function(*piece[:4])) if np.isinf(bounds).any() else bounds
                ends += np.where(np.isinf(bounds), tails, bounds).tolist()
            except RuleError:
                raise TossupError("Say where to draw this density, as in over=(0, 5).") from None
    if not curves:
        ends = [max(ends[0], sample.min()), min(ends[1], sample.max())]
        ends = [round(end, 2 - math.floor(math.log10(ends[1] - ends[0] or 1))) for end in ends]
    low, high = float(min(ends)), float(max(ends))
    return (low, high) if low < high else (low - 1, high + 1)


def _stretches(event: Any, low: float, high: float) -> list[tuple[float, float]]:
    """The intervals in which an event happens, found on a grid and then by bisection."""
    xs = [low + (high - low) * (i + 0.5) / (4 * POINTS) for i in range(4 * POINTS)]
    ends = [low] if matching(event, xs[:1]) else []
    for before, after in zip(xs, xs[1:], strict=False):
        if (was := bool(event(before))) != bool(event(after)):
            for _ in range(30):
                middle = (before + after) / 2
                before, after = (middle, after) if bool(event(middle)) == was else (before, middle)
            ends.append(round(after, 9 - math.ceil(math.log10(high - low))) + 0.0)
    return list(zip(ends[::2], [*ends[1::2], high], strict=False))


def _heights(pieces: list[_Piece], low: float, high: float) -> tuple[list[float], list[float]]:
    """Points of the curve, with one just either side of each place where it may jump."""
    step = (high - low) / POINTS
    grid = [low + step * (i + 0.5) for i in range(POINTS)]
    joins = {low, high, *(float(end) for piece in pieces for end in piece[2:4])}
    near = [at + side * step * 1e-9 for at in joins if low <= at <= high for side in (-1, 1)]
    heights = dict.fromkeys(sorted({*grid, *near} - joins), 0.0)
    for piece in pieces:
        at, first, last = evaluator(piece.formula, piece.x), float(piece.low), float(piece.high)
        for x in (x for x in heights if first < x < last):
            y = at(x)
            if low < x < high and (abs(y.imag) > 1e-6 or y.real < -1e-6):
                raise TossupError(
                    f"{brief(piece.formula)} is no density: at {rough(x, 3)} it is "
                    f"{mpmath.nstr(y, 3)}. Change `over`, or use show.curve."
                )
            heights[x] += piece.chance * max(0, float(y.real))
    top = 1.3 * max(heights[x] for x in grid if heights.get(x, math.inf) < math.inf)
    return list(heights), [min(y, top) for y in heights.values()]  # a density may be infinite

"""Bar charts: chances by outcome, and the distribution of a game's length."""

import math
import numbers
from collections.abc import Mapping
from functools import partial
from typing import Any, Literal

from tossup import Density, Game, Simulation, Solution
from tossup._document import abridged, decimal_suffix, to_places
from tossup._document.spans import name_of, names_of
from tossup._document.svg import INK
from tossup._model.events import is_test, matching
from tossup.errors import TossupError
from tossup.show.plots.canvas import (
    COLOURS,
    DASHES,
    AxisLimits,
    Plot,
    draw_boxes,
    draw_levels,
    figure,
    house_style,
    set_scale,
    short_name,
    to_float,
)
from tossup.show.plots.curves import curve
from tossup.show.plots.margins import BAR_LABEL, LETTER

AXIS_LENGTH = 245  # in points, near enough
MAX_BARS = 2000


@house_style()
def bars(
    chances: object,
    *,
    highlight: object = None,
    levels: Mapping[str, object] | None = None,
    xlabel: str = "Outcome",
    ylabel: str = "Chance",
    ylim: AxisLimits = None,
    log: bool = False,
    alt: str | None = None,
    caption: str | None = None,
) -> Plot:
    """Chances by outcome, as bars that carry their exact values where there is room.

    `chances` is a distribution, a dict from outcome to number, a solution or a simulation. A dict
    of those, by name, gives bars side by side. `highlight` is an event, or a list of outcomes.
    `levels` draws named lines across, such as {"Even share": "1/5"}. Whole-number outcomes stand
    on a number line; with long names the chart lies on its side.

    >>> bars({"You": "5/11", "The others": "6/11"}, xlabel="Keeper", highlight="You").alt
    'Bar chart of Chance by Keeper. You: 5/11, The others: 6/11.'
    """
    series = _read_series(chances)
    outcomes = list(dict.fromkeys(key for each in series.values() for key in each))
    chosen = _chosen(highlight, outcomes)
    numbered = all(isinstance(o, numbers.Integral) and not isinstance(o, bool) for o in outcomes)
    numbered = numbered and max(outcomes) - min(outcomes) < 4 * len(outcomes) + 8
    outcomes = sorted(outcomes) if numbered else outcomes
    places = {outcome: int(outcome) if numbered else i for i, outcome in enumerate(outcomes)}
    names = names_of(outcomes)
    sideways = not numbered and LETTER * max(map(len, names)) * len(names) > AXIS_LENGTH
    described = " ".join(_describe(name, values, outcomes) for name, values in series.items())
    plot = figure(
        alt=alt or f"Bar chart of {ylabel} by {xlabel}. {described}",
        caption=caption,
        xlabel=ylabel if sideways else xlabel,
        ylabel=xlabel if sideways else ylabel,
        height=max(2, 0.9 + len(names) * (0.06 + 0.17 * len(series))) if sideways else None,
    )
    ax, width = plot.ax, 0.8 / len(series)
    for i, (name, values) in enumerate(series.items()):
        spots = [places[outcome] + (i - (len(series) - 1) / 2) * width for outcome in values]
        heights = [to_float(value) for value in values.values()]
        if not all(map(math.isfinite, heights)):
            raise TossupError(
                "A bar cannot be infinitely tall. Leave that one out, or use show.table."
            )
        half = 0.47 * width
        boxes = [
            (0, y, x - half, x + half) if sideways else (x - half, x + half, 0, y)
            for x, y in zip(spots, heights, strict=True)
        ]
        # A highlighted bar is solid and the rest are pale, so that hue is not all.
        paint = [(COLOURS[i % 6], 0.4 if chosen and o not in chosen else 1) for o in values]
        edges = draw_boxes(ax, boxes, facecolors=paint, label=name or None).sticky_edges
        (edges.x if sideways else edges.y).append(0)
        if len(outcomes) * len(series) <= (40 if sideways else 16):
            for spot, height, value in zip(spots, heights, values.values(), strict=True):
                _label_bar(plot, spot, max(height, 0), _short(value), sideways)
    if numbered:
        most = 12 if outcomes[0] > -9 and outcomes[-1] < 99 else 6
        ax.locator_params("x", nbins=most, integer=True, steps=[1, 2, 5], min_n_ticks=1)
    else:
        (ax.yaxis if sideways else ax.xaxis).set_ticks(range(len(names)), names)
    ax.margins(x=0.22 if sideways else 0.03, y=0.03 if sideways else 0.12)
    ax.yaxis.set_inverted(sideways)
    draw_levels(ax, levels, upright=sideways)
    for text in ax.texts if levels else ():  # a line must not strike out a value
        text.set_bbox({"facecolor": "white", "linewidth": 0, "pad": 0.5})
    along: Literal["x", "y"] = "x" if sideways else "y"
    ax.grid(axis=along)
    set_scale(ax, along, ylim, log)
    return plot


def _label_bar(plot: Plot, spot: float, height: float, text: str, sideways: bool) -> None:
    style: dict[str, Any] = {"textcoords": "offset points", "fontsize": 9.5}
    if sideways:
        plot.ax.annotate(text, (height, spot), (3, 0), va="center", **style)
    else:
        plot.ax.annotate(text, (spot, height), (0, 3), ha="center", gid=BAR_LABEL, **style)


def _read_series(chances: object) -> dict[str, Mapping[Any, object]]:
    def read(thing: object) -> object:
        if isinstance(thing, Simulation):
            return {outcome: thing.share(outcome) for outcome in thing.counts}
        return getattr(thing, "chances", thing)

    chances = read(chances)
    if isinstance(chances, Density):
        raise TossupError(
            "That outcome has infinitely many values, so use show.density. For a count, give "
            "show.bars a dict such as {k: solution.chance(k) for k in range(10)}."
        )
    if not isinstance(chances, Mapping) or not chances:
        raise TossupError(
            f"Cannot draw bars for {chances!r}. Give a dict from outcome to chance, "
            "or game.solve() for a game that can end."
        )
    named = dict(zip(names_of(chances), map(read, chances.values()), strict=True))
    series = {name: each for name, each in named.items() if isinstance(each, Mapping) and each}
    if len(series) < len(named):
        series = {"": chances}
    if sum(map(len, series.values())) > MAX_BARS:
        raise TossupError(f"That is over {MAX_BARS:,} bars. Group the outcomes, or use show.curve.")
    return series


def _chosen(highlight: object, outcomes: list[object]) -> list[object]:
    if highlight is None:
        return []
    if is_test(highlight, outcomes):
        return matching(highlight, outcomes)
    chosen = list(highlight) if isinstance(highlight, list | set | range) else [highlight]
    for outcome in chosen:
        if outcome not in outcomes:
            known = abridged([repr(each) for each in outcomes])
            raise TossupError(f"There is no bar {outcome!r} to highlight. Choose from {known}.")
    return chosen


def _short(value: object) -> str:
    """The exact value if it is brief, else three figures."""
    number = to_float(value)
    is_exact = isinstance(value, str | numbers.Rational) or math.isinf(number)
    if is_exact and len(name_of(value)) <= 7:
        return name_of(value)
    return f"{to_places(number, 0):,}" if 1000 <= abs(number) < 1e6 else short_name(value, 0, 3)


def _describe(name: str, values: Mapping[Any, object], outcomes: list[Any]) -> str:
    named = zip(outcomes, names_of(outcomes), strict=True)
    listed = abridged([f"{label}: {_short(values[o])}" for o, label in named if o in values])
    return f"{name}, {listed}." if name else f"{listed}."


@house_style()
def lengths(
    game: Game | Solution | Mapping[object, Game | Solution],
    upto: int = 20,
    *,
    simulation: Simulation | None = None,
    xlabel: str = "Length of the game, in turns",
    ylabel: str = "Chance",
    ylim: AxisLimits = None,
    log: bool = False,
    alt: str | None = None,
    caption: str | None = None,
) -> Plot:
    """The chance that a game lasts 1, 2, ... `upto` turns, with its mean marked.

    `game` is a game or its solution; a dict of them, by name, compares several. A `simulation`
    adds its shares as dots.

    >>> from tossup import End, Game
    >>> first_head = Game(lambda state, luck: End(1) if luck.flip() == "H" else state, 0)
    >>> lengths(first_head, 3).alt
    'Chance of each length from 1 to 3 turns. 1: 1/2, 2: 1/4, 3: 1/8. The mean is 2.'
    """
    if not isinstance(upto, numbers.Integral) or not 1 <= upto <= MAX_BARS:
        raise TossupError(f"upto must be a whole number from 1 to {MAX_BARS:,}, not {upto!r}.")
    games = game if isinstance(game, Mapping) and game else {"": game}
    solutions = dict(zip(names_of(games), map(_solved, games.values()), strict=True))
    turns = list(range(1, upto + 1))
    series = {
        name: dict(zip(turns, each.lengths(upto)[1:], strict=True))
        for name, each in solutions.items()
    }
    means = {name: each.turns for name, each in solutions.items()}
    alt = alt or f"Chance of each length from 1 to {upto} turns. " + " ".join(
        f"{_describe(name, series[name], turns)} The mean is {_short(means[name])}."
        for name in series
    )
    lines = {f"{name}: mean {_short(means[name])}": [*series[name].values()] for name in series}
    draw = partial(bars, series) if len(series) == 1 else partial(curve, lines, turns)
    plot = draw(xlabel=xlabel, ylabel=ylabel, ylim=ylim, log=log, alt=alt, caption=caption)
    for i, mean in enumerate(means.values()):
        if to_float(mean) <= upto:
            exact = _short(mean) + (decimal_suffix(mean, 2) if "/" in _short(mean) else "")
            colour, label = (INK, f"Mean {exact}") if len(series) == 1 else (COLOURS[i % 6], None)
            plot.ax.axvline(to_float(mean), color=colour, lw=0.9, ls=DASHES[1], label=label)
    if simulation is not None:
        seen = [turn for turn in turns if turn in simulation.lengths or not log]
        shares = [simulation.lengths.get(turn, 0) / simulation.games for turn in seen]
        plot.ax.plot(seen, shares, "o", color=INK, markersize=2.5, label="Simulated")
    return plot


def _solved(game: object) -> Solution:
    solution = game.solve() if isinstance(game, Game) else game
    if not isinstance(solution, Solution):
        raise TossupError(f"Give a Game or its solution here, not {game!r}.")
    return solution

"""Line charts: a formula against its parameter, and a simulation closing in."""

import math
import random
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from statistics import NormalDist

import mpmath
import sympy

from tossup import Game
from tossup._document import rough, to_places
from tossup._document.spans import name_of
from tossup._document.svg import INK
from tossup._model.events import is_test, matching
from tossup._model.values import to_sympy
from tossup.errors import TossupError
from tossup.show.plots.canvas import (
    COLOURS,
    DASHES,
    MARKERS,
    AxisLimits,
    Plot,
    draw_levels,
    figure,
    house_style,
    set_scale,
    short_name,
    to_float,
)

SAMPLES = 120
CHECKPOINTS = 36


@house_style()
def curve(
    formula: object,
    over: Iterable[object] = (0, 1),
    *,
    mark: object = None,
    levels: Mapping[str, object] | None = None,
    xlabel: str | None = None,
    ylabel: str = "Chance",
    xlim: AxisLimits = None,
    ylim: AxisLimits = None,
    log: bool = False,
    logx: bool = False,
    alt: str | None = None,
    caption: str | None = None,
) -> Plot:
    """A formula against its parameter.

    `formula` is a SymPy expression in one symbol, a function of one exact number, or a list of
    values; a dict of those, by name, draws several. `over` is a pair (low, high) for a smooth
    curve, or a range or list for separate points. `mark` is a value of the parameter at which
    to put a dot on each curve. `levels` draws named lines across, such as {"Even": "1/2"}.
    `log` and `logx` make the axes logarithmic.

    >>> from sympy.abc import p
    >>> curve(p / (2 - p), mark="1/2").alt
    'Chance against p, from 0 to 1. It rises from 0 to 1, and is 1/3 at 1/2.'
    >>> curve(lambda n: 1 / n, range(1, 5), xlabel="Seats").alt
    'Chance against Seats, from 1 to 4. It falls from 1 to 0.25.'
    """
    formulas = formula if isinstance(formula, Mapping) else {"": formula}
    smooth = isinstance(over, tuple) and len(over) == 2
    points = _points(over, smooth, logx)
    symbols = {s.name for each in formulas.values() for s in getattr(each, "free_symbols", ())}
    if len(symbols) > 1 or not formulas:
        raise TossupError(
            f"A curve needs a formula in one symbol, and this has {sorted(symbols)}. "
            "Give the others values with .subs."
        )
    xlabel = min(symbols, default="") if xlabel is None else xlabel
    xs = [float(point) for point in points]
    plot = figure(alt=alt or "Curve", caption=caption, xlabel=xlabel, ylabel=ylabel)
    ax = plot.ax
    said = [f"{ylabel} against {xlabel or 'its parameter'}, from {xs[0]:g} to {xs[-1]:g}."]
    for i, (name, each) in enumerate(formulas.items()):
        at = _as_function(each, points, smooth)
        letters = getattr(each, "free_symbols", ())
        quickly = (
            evaluator(each, *letters) if smooth and letters and isinstance(each, sympy.Expr) else at
        )
        ys = [_height(quickly, point) for point in points]
        if all(map(math.isnan, ys)):
            raise TossupError(f"{each} has no finite real value there. Try another `over`.")
        colour = COLOURS[i % len(COLOURS)]
        shown = [y if y > 0 or not log else math.nan for y in ys]
        (line,) = ax.plot(xs, shown, color=colour, ls=DASHES[i % 4], label=name_of(name) or None)
        if not smooth and len(xs) <= 40:
            line.set(marker=MARKERS[i % 5], linewidth=0.9)
        sentence = f"{name_of(name) or 'It'} {in_words(xs, ys)}"
        if mark is not None:
            x = to_sympy(mark)
            if (y := at(x)) is None:
                raise TossupError(f"There is no value at {x} to mark. Mark a point of `over`.")
            ax.plot(to_float(x), to_float(y), "o", color=colour, ms=7, mec=INK, zorder=3)
            sentence += f", and is {short_name(y, 15, 4)} at {x}"
        said.append(sentence + ".")
    if mark is not None:
        ax.axvline(to_float(mark), color=INK, linewidth=0.6, alpha=0.4)
    draw_levels(ax, levels)
    if not smooth and all(point.is_Integer for point in points):
        ax.locator_params(axis="x", integer=True, nbins=7, steps=[1, 2, 5, 10])
    ax.margins(x=0 if smooth else 0.04)
    ax.grid()
    set_scale(ax, "x", xlim, logx)
    set_scale(ax, "y", ylim, log)
    plot.alt = alt or " ".join(said)
    return plot


def _points(over: object, smooth: bool, logx: bool) -> list[sympy.Expr]:
    points = [to_sympy(x) for x in over] if isinstance(over, Iterable) else []
    if not points or not all(point.is_number and point.is_real for point in points):
        raise TossupError(
            f"over={over!r} must be a pair of numbers such as (0, 1), or a range or list of them."
        )
    if logx and min(points) <= 0:
        raise TossupError("A logarithmic axis cannot reach 0. Start `over` at a positive number.")
    if not smooth:
        return points
    low, high = points
    if low >= high:
        raise TossupError(f"over={over!r} must go from a lower number to a higher.")
    if logx:
        ratio = float(high / low)
        return [low * sympy.Rational(f"{ratio ** (i / SAMPLES):.6g}") for i in range(SAMPLES + 1)]
    return [low + (high - low) * sympy.Rational(i, SAMPLES) for i in range(SAMPLES + 1)]


def _as_function(
    formula: object, points: list[sympy.Expr], smooth: bool
) -> Callable[[sympy.Expr], object]:
    if isinstance(formula, list | tuple):
        if smooth or len(formula) != len(points):
            raise TossupError(
                f"Say where the {len(formula)} values stand: give `over` a list or range of as "
                "many numbers."
            )
        return dict(zip(points, formula, strict=True)).get
    if callable(formula) and not isinstance(formula, sympy.Basic):
        return lambda x: formula(int(x) if x.is_Integer and not smooth else x)
    expression = formula if isinstance(formula, sympy.Expr) else to_sympy(formula)
    return lambda x: expression.subs(dict.fromkeys(expression.free_symbols, x)).doit()


def evaluator(formula: sympy.Expr, x: sympy.Symbol) -> Callable[[object], mpmath.mpf | mpmath.mpc]:
    """A formula as a function. `subs` is slow, and floats would ruin a long polynomial."""
    compiled = sympy.lambdify(x, formula, "mpmath", docstring_limit=0)
    digits = 8 if formula.has(sympy.Integral) else 60  # An integral is slow enough already.

    def at(point: object) -> mpmath.mpf | mpmath.mpc:
        try:
            with mpmath.workdps(digits):
                return mpmath.mpmathify(compiled(mpmath.mpmathify(point)))
        except ZeroDivisionError:
            return mpmath.inf

    return at


def _height(at: Callable[[sympy.Expr], object], point: sympy.Expr) -> float:
    """NaN, which leaves a gap in the curve, wherever it has no finite real value."""
    try:
        y = at(point)
    except ZeroDivisionError:
        return math.nan
    if (
        y is None
        or isinstance(y, mpmath.mpc | complex)
        or getattr(y, "is_extended_real", None) is False
    ):
        return math.nan
    return height if math.isfinite(height := to_float(y)) else math.nan


def in_words(xs: list[float], ys: list[float]) -> str:
    """What a curve does, for its alt text."""
    points = [(float(f"{y:.10g}"), x) for x, y in zip(xs, ys, strict=True) if not math.isnan(y)]
    first, last = points[0][0], points[-1][0]
    (low, at_low), (high, at_high) = min(points), max(points)
    if low == high:
        return f"stays at {rough(first, 3)}"
    turns = [f"a peak of {rough(high, 3)} near {rough(at_high, 3)}"] * (high > max(first, last))
    turns += [f"a low of {rough(low, 3)} near {rough(at_low, 3)}"] * (low < min(first, last))
    ends = f"from {rough(first, 3)} to {rough(last, 3)}"
    if turns:
        return f"goes {ends}, with {' and '.join(turns)}"
    return f"{'rises' if last > first else 'falls'} {ends}"


@house_style()
def convergence(
    game: Game,
    outcome: Hashable,
    games: int = 10_000,
    *,
    seed: int = 0,
    runs: int = 1,
    exact: object = None,
    confidence: float = 0.95,
    ylabel: str = "Share of games",
    ylim: AxisLimits = None,
    alt: str | None = None,
    caption: str | None = None,
) -> Plot:
    """The running share of simulated games that end in `outcome`, closing in on its chance.

    `outcome` may be a function of the outcome, as for `chance`.
    The band is where the share lies at any one moment with the given `confidence`, by the normal
    approximation, so a run may well leave it now and then. `runs` draws several simulations.
    Give `exact` for a game that `solve` cannot do, or to try a claimed answer.

    >>> from tossup import End, Game
    >>> die = Game(lambda state, luck: End(luck.roll() == 6), 0)
    >>> convergence(die, True, 1000).alt  # doctest: +ELLIPSIS
    'The share of games that end in True, over 1,000 simulated games, ... the exact 1/6, ...'
    """
    if not isinstance(game, Game):
        raise TossupError(f"Give the Game itself, to be simulated, not {game!r}.")
    if not isinstance(games, int) or games < 20 or not isinstance(runs, int) or not 0 < runs <= 50:
        raise TossupError("Ask for a whole number of games, at least 20, in 1 to 50 runs.")
    if not 0 < confidence < 1:
        raise TossupError(f"confidence must lie between 0 and 1, such as 0.95, not {confidence}.")
    exact = game.solve().chance(outcome) if exact is None else to_sympy(exact)
    chance = to_float(exact)
    if not 0 <= chance <= 1:
        raise TossupError(f"exact={exact} is not a chance. It must lie between 0 and 1.")
    counts = sorted({round(10 * (games / 10) ** (i / CHECKPOINTS)) for i in range(CHECKPOINTS)})
    counts = [count for count in counts if count < games] + [games]
    seeds = random.Random(seed)
    shares = [_running_share(game, outcome, counts, seeds) for _ in range(runs)]
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    reach = [z * math.sqrt(chance * (1 - chance) / count) for count in counts]
    named = short_name(exact, 11, 4)
    event = "the event" if is_test(outcome, ()) else name_of(outcome)
    band = f"{confidence * 100:g}% band"
    inside = "inside" if abs(shares[0][-1] - chance) <= reach[-1] else "outside"
    alt = alt or (
        f"The share of games that end in {event}, over {games:,} simulated games, "
        f"finishes at {to_places(shares[0][-1], 4)} against the exact {named}, "
        f"{inside} the narrowing {band}."
    )
    plot = figure(alt=alt, caption=caption, xlabel="Games played", ylabel=ylabel)
    ax = plot.ax
    for i, run in enumerate(shares):
        width = 1.5 if runs == 1 else 0.8
        ax.plot(counts, run, color=COLOURS[0], lw=width, label=None if i else "Simulated")
    draw_levels(ax, {f"Exact {named}": chance})
    low, high = ([min(1, max(0, chance + side * r)) for r in reach] for side in (-1, 1))
    ax.fill_between(counts, low, high, color=COLOURS[5], alpha=0.3, lw=0, label=band)
    ax.margins(x=0)
    set_scale(ax, "x", log=True)
    set_scale(ax, "y", ylim)
    return plot


def _running_share(
    game: Game, outcome: Hashable, counts: list[int], seeds: random.Random
) -> list[float]:
    tally: Counter[Hashable] = Counter()
    tallies = []
    for before, count in zip([0, *counts], counts, strict=False):
        played = game.simulate(count - before, seed=seeds.getrandbits(32))
        if is_test(outcome, ()):  # The outcomes may be continuous, and so have no counts.
            tally[outcome] += round(played.share(outcome) * played.games) if played.games else 0
        else:
            tally.update(played.counts)
        tallies.append(tally.copy())
    wins = matching(outcome, tally)
    return [sum(each[win] for win in wins) / n for each, n in zip(tallies, counts, strict=True)]

"""The distribution of an outcome that is continuous. Everything about it is an integral.

SymPy and the integrals are loaded only when a density is first made.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING, Any

from tossup._document import brief
from tossup._model.continuous.laws import constant
from tossup._model.events import Event
from tossup._model.symbols import checked_variable
from tossup._model.values import count, is_expression, is_symbol, to_sympy
from tossup.distribution import Distribution, from_chances
from tossup.errors import TossupError
from tossup.random_variable import RandomVariable
from tossup.turn import End, Outcome

if TYPE_CHECKING:
    from types import ModuleType

    from sympy import Expr, Symbol

    from tossup._model.values import Number
    from tossup._solvers.integrals.functions import Functions
    from tossup._solvers.integrals.paths import TurnPath

MOST_SUMMED = 12

_USAGE = 'Write Density(x**2, (x, 0, 1)), where x = sympy.Symbol("x").'


def _outcomes() -> ModuleType:
    from tossup._solvers.integrals import outcomes

    return outcomes


class Density(RandomVariable):
    """A SymPy formula on a range, scaled so that its integral is 1. The ends may be infinite.

    It has the verbs of a `Distribution`, and `pdf`. A solved game's `chances` is one when the
    outcome can be a continuous draw. If it has atoms too, only `pdf` is refused.

    >>> from sympy import Symbol
    >>> x = Symbol("x")
    >>> ramp = Density(x, (x, 0, 1))
    >>> ramp.mean, ramp.median, ramp.chance(lambda x: x > 1 / 2), (ramp + ramp).cdf(1)
    (2/3, sqrt(2)/2, 3/4, 1/6)
    >>> ramp.given(lambda x: x < 1 / 2).pdf(x)
    Piecewise((0, x <= 0), (8*x, x <= 1/2), (0, True))
    """

    def __init__(self, formula: Number, limits: tuple[Symbol, Number, Number]) -> None:
        from tossup._solvers.integrals.functions import X, pieces_of
        from tossup._solvers.integrals.paths import TurnPath, Variable, symbol_of_draw

        if not isinstance(limits, tuple | list) or len(limits) != 3 or not is_symbol(limits[0]):
            raise TossupError(f"A density needs (x, low, high), not {brief(limits)}. {_USAGE}")
        if callable(formula) and not is_expression(formula) or isinstance(formula, str):
            raise TossupError(f"A density needs a SymPy formula, not {brief(formula)}. {_USAGE}")
        x, low, high = limits[0], _number(limits[1]), _number(limits[2])
        if low == high or (high - low).is_extended_nonpositive:
            raise TossupError(f"The range ({x}, {low}, {high}) is empty. Put low below high.")
        formula = _number(formula).xreplace({x: X})
        if any(symbol.name == x.name for symbol in formula.free_symbols - {X}):
            raise TossupError(f"Two different symbols are both called {x}. Make it just once.")
        draw, laws = symbol_of_draw(1, is_count=False), pieces_of(formula, low, high)
        self._paths = [TurnPath((Variable(draw, law),), (), laws[law], End(draw)) for law in laws]
        self._never = to_sympy(0)

    @classmethod
    def of(cls, paths: Sequence[TurnPath], never: Expr) -> Density | Distribution:
        """The outcome of paths that a solver has found. If none is a draw, it is discrete."""
        if not any(path.is_continuous for path in paths):
            return from_chances(_outcomes().atoms(paths))
        made = cls.__new__(cls)
        made._paths, made._never = list(paths), never  # noqa: SLF001 (of this class)
        return made

    @cached_property
    def _functions(self) -> Functions:
        from tossup._solvers.integrals.functions import Functions

        return Functions(self._paths)

    @property
    def _mixture(self) -> dict[Any, Expr]:
        """What `luck.draw` chooses among."""
        self._check_ending("draw")
        return self._functions.mixture

    def _within(self, event: Event) -> list[TurnPath]:
        listed = {path.to.outcome: None for path in self._paths if not path.is_continuous}
        return [path for path, holds in _outcomes().tested(self._paths, event, listed) if holds]

    def chance(self, event: Event) -> Expr:
        """The probability of an event, such as `lambda x: x > 3`."""
        return _outcomes().expectation(self._within(event))

    def given(self, event: Event) -> Density | Distribution:
        """The conditional distribution: the density within the event, over the event's chance."""
        if (chance := _outcomes().expectation(paths := self._within(event))) == 0:
            raise _outcomes().impossible()
        return self.of([path._replace(weight=path.weight / chance) for path in paths], to_sympy(0))

    def map(self, function: Callable[[Outcome], Outcome]) -> Density | Distribution:
        """The distribution of `function(outcome)`."""
        self._check_function(function)
        return self.of(_outcomes().mapped(self._paths, function), self._never)

    @property
    def never(self) -> Expr:
        """The chance of no outcome at all: 0, unless this is a game that may never end."""
        return self._never

    def _expected(self, f: Callable[[Expr], Expr], wanted: str) -> Expr:
        from tossup._solvers.integrals.functions import amount

        self._check_ending(wanted)
        return _outcomes().mean(self._paths, lambda outcome: f(amount(outcome, wanted)))

    @cached_property
    def mean(self) -> Expr:
        """The expected value, which may be `oo` or `-oo`."""
        return self._expected(lambda x: x, "mean")

    @cached_property
    def variance(self) -> Expr:
        """The expected square, less the square of the mean; `oo` if the first is infinite."""
        from tossup._solvers.integrals.integrate import variance

        return variance(self.mean, self._expected(lambda x: x**2, "variance"))

    def cdf(self, x: Number) -> Expr:
        """The chance of an outcome of at most x, which may be a symbol."""
        if x in (inf, -inf):
            return 1 - self._never if x == inf else to_sympy(0)
        return self._functions.cdf(_number(x))

    def pdf(self, x: Number) -> Expr:
        """The density at x, which may be a symbol: the derivative of `cdf`."""
        from tossup._solvers.integrals.functions import X

        if atoms := self._functions.atoms:
            outcome, chance = next(iter(atoms.items()))
            raise TossupError(
                f"The outcome is exactly {brief(outcome)} with chance {chance}, so it has no "
                f"density. Use cdf, or .given(lambda x: x != {brief(outcome)}).pdf for the rest."
            )
        return self._functions.pdf.subs(X, _number(x))

    def _quantile(self, q: Expr) -> Expr:
        return self._functions.quantile(q, 1 - self._never)

    def mgf(self, t: Number | None = None) -> Expr:
        """The moment generating function E[exp(tX)], at a number or a symbol, by default t."""
        from sympy import exp

        at = self._argument(t, "t")
        return self._expected(lambda x: exp(at * x), "mgf")

    def generating_function(self, z: Number | None = None) -> Expr:
        """E[z**X] for an outcome that is a count, at a number or a symbol, by default z."""
        at = self._argument(z, "z")

        def power(x: Expr) -> Expr:
            if not x.is_integer:
                raise TossupError("A generating function needs whole numbers. Use .mgf(t) instead.")
            return at**x

        return self.chance(0) if at == 0 else self._expected(power, "generating_function")

    def _argument(self, value: Number | None, name: str) -> Expr:
        if value is not None:
            return _number(value)
        return checked_variable(None, {s for path in self._paths for s in path.symbols}, name)

    def distance(self, other: Density) -> Expr:
        """The total variation distance: the most by which the two differ on any event."""
        if not isinstance(other, Density):
            raise TossupError(f"The distance is to another Density, not to {brief(other)}.")
        for each in (self, other):
            each._check_ending("distance")  # noqa: SLF001 (of this class)
        return self._functions.excess(other._functions)  # noqa: SLF001

    def total(self, n: int) -> Density | Distribution:
        """The distribution of the sum of `n` independent draws."""
        if (n := count("The number of draws", n, 0)) > MOST_SUMMED:
            raise TossupError(
                f"At most {MOST_SUMMED} draws from a density can be added. Use fewer, or simulate."
            )
        if n < 2:
            return self if n else Distribution({0: 1})
        half = self.total(n // 2)  # so that few densities are worked out on the way
        return half + half + self if n % 2 else half + half

    def __add__(self, other: Any) -> Any:
        from tossup._solvers.integrals.backend import turn_paths

        if not isinstance(other, Density | Mapping):
            return self.map(lambda x: x + _number(other))
        paths = turn_paths(lambda _, luck: End(luck.draw(self) + luck.draw(other)), 0)
        return self.of(paths, self._never)

    __radd__ = __add__

    def __neg__(self) -> Any:
        return self.map(lambda x: -x)

    def __sub__(self, other: Any) -> Any:
        return self + -(Distribution(other) if type(other) is dict else other)

    def _shown(self) -> tuple[str, Symbol, Expr] | None:
        """Its density, or else its distribution function, if either can be found."""
        from sympy import Symbol

        taken = {symbol.name for path in self._paths for symbol in path.symbols}
        x = Symbol(next(name for name in ("x", "y", "u", "x_0") if name not in taken))
        for name, function in (("pdf", self.pdf), ("cdf", self.cdf)):
            with suppress(TossupError):
                return name, x, function(x)
        return None

    def __repr__(self) -> str:
        if not (shown := self._shown()):
            return "Density(...)"
        name, x, formula = shown
        rows = [f"{f} for {at}" if at else f"{f} otherwise" for f, at in _cases(formula, x, str)]
        return f"Density with {name}({x}) = {', '.join(rows) or formula}"

    def _repr_latex_(self) -> str | None:
        from tossup._document.printers import latex

        if not (shown := self._shown()):
            return None
        name, x, formula = shown
        rows = r" \\ ".join(
            f"{f} & "
            + (
                r"\text{for } " + at.replace("<=", r"\leq").replace(">=", r"\geq")
                if at
                else r"\text{otherwise}"
            )
            for f, at in _cases(formula, x, latex)
        )
        right = rf"\begin{{cases}} {rows} \end{{cases}}" if rows else latex(formula)
        return rf"$\displaystyle \mathrm{{{name}}}({x}) = {right}$"


def _cases(formula: Expr, x: Symbol, write: Callable[[Expr], str]) -> list[tuple[str, str]]:
    """Each piece of a Piecewise with its own range, as a textbook has them: 0 < x <= 2.

    The pieces that are 0 come last, as one with no range. Other formulas have no such cases.
    """
    if not formula.is_Piecewise:
        return []
    *tested, (last, _) = formula.args
    if not all(getattr(test, "lts", None) == x for _, test in tested):
        return [(write(f), "" if test == True else write(test)) for f, test in formula.args]  # noqa: E712
    rows, low = [], ""
    for f, test in tested:
        end, (up_to, beyond) = write(test.gts), ("<=", "<") if "=" in test.rel_op else ("<", "<=")
        is_point = low == f"{end} <= "
        rows.append((f, f"{x} = {end}" if is_point else f"{low}{x} {up_to} {end}"))
        low = f"{end} {beyond} "
    rows.append((last, f"{x} {beyond.replace('<', '>')} {end}"))
    shown = [(write(f), at) for f, at in rows if f != 0]
    return shown + [("0", "")] * (len(shown) < len(rows))


def _number(value: Any) -> Expr:
    """A number or formula as it was meant, with np.pi as pi. It may be infinite."""
    from sympy import oo

    if value in (inf, -inf):
        return oo if value == inf else -oo
    if (meant := constant(value)) is None:
        raise TossupError(
            f"{brief(value)} is not exact. Write it with SymPy, as in sympy.log(3), or round it."
        )
    return to_sympy(meant)

"""The distribution function of an outcome, and what follows from it: the density and quantiles.

F(x) is the integral over the paths with one more wall, outcome <= x, where x is one more symbol.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import sympy as sp
from sympy import Expr

from tossup._model import events
from tossup._model.continuous.laws import Law
from tossup._solvers.integrals import outcomes
from tossup._solvers.integrals.cases import (
    Case,
    FormulaPiece,
    Walls,
    every_case,
    in_cases,
    intervals,
    joined,
)
from tossup._solvers.integrals.closed import NoFormula, between, one_sided_limit, within_budget
from tossup._solvers.integrals.curved import integrate_region
from tossup._solvers.integrals.integrate import facts, total
from tossup._solvers.integrals.paths import Inequality, TurnPath, draws_in, holds_draw
from tossup._solvers.integrals.region import ONE
from tossup._solvers.integrals.simplify import NOT_FINITE, tidy
from tossup.errors import TossupError
from tossup.turn import Outcome

X = sp.Dummy("x", real=True)
# A value may be put in place of X anywhere in a path, so a law and an Integral need their own.
_OF_LAW, _OF_AREA = sp.Dummy("x", real=True), sp.Dummy("u", real=True)


def amount(outcome: Outcome, wanted: str) -> Expr:
    """An outcome as a formula."""
    return events.amount(outcome, wanted, "Give each outcome a value first, with .map(...).")


class Functions:
    """An outcome's cdf, density and quantiles in the variable X, each found when first needed."""

    def __init__(self, paths: Sequence[TurnPath]) -> None:
        self._paths, self._facts = paths, facts(paths)

    def _below(self, x: Expr) -> list[TurnPath]:
        tests = (Inequality(x, amount(p.to.outcome, "cdf"), holds=False) for p in self._paths)
        pairs = zip(self._paths, tests, strict=True)
        return [path._replace(comparisons=(*path.comparisons, test)) for path, test in pairs]

    @cached_property
    def _cdf_cases(self) -> list[tuple[Walls, Expr]]:
        parts = [(path, ONE) for path in self._below(X)]
        return every_case(lambda case: total(parts, case), self._facts)

    @cached_property
    def _cdf(self) -> Expr:
        def at_point(point: Any) -> Expr:
            return outcomes.expectation(outcomes.at(self._below(X), point))

        return joined(self._cdf_cases, at_point, self._facts)

    def cdf(self, x: Expr) -> Expr:
        return outcomes.expectation(self._below(x)) if x.is_number else self._cdf.subs(X, x)

    @cached_property
    def atoms(self) -> dict[Outcome, Expr]:
        return outcomes.atoms(self._paths)

    @cached_property
    def _laws(self) -> dict[Law, Expr] | None:
        """The chance of each law, if every outcome that is a draw plainly has one."""
        found: dict[Law, Expr] = {}
        for path in (path for path in self._paths if path.is_continuous):
            if path.comparisons or holds_draw(path.weight) or not (law := _law_of(path)):
                return None
            found[law] = found.get(law, 0) + path.weight
        return found

    @cached_property
    def _pdf_cases(self) -> list[tuple[Walls, Expr]]:
        for path in self._paths:
            draws = draws_in(amount(path.to.outcome, "density"))
            if draws and all(x.is_integer for x in draws):
                raise TossupError(
                    "A count has no density. Ask for chance(k) or cdf(k). To combine it with "
                    "another draw, make both in one turn, with luck.poisson."
                )
        if (laws := self._laws) is None:
            return [(walls, tidy(formula.diff(X))) for walls, formula in self._cdf_cases]

        def height(case: Case) -> Expr:
            inside = [law for law in laws if _is_within(case, *law.support())]
            return sp.Add(*(case.resolved(laws[law]) * law.density(X) for law in inside))

        return every_case(height, self._facts)

    @cached_property
    def pdf(self) -> Expr:
        """The density of the part that is not in atoms."""
        return joined(self._pdf_cases, None, self._facts)

    def _pieces(self, cases: Sequence[tuple[Walls, Expr]]) -> list[FormulaPiece]:
        if (pieces := intervals(cases, X, self._facts)) is None:
            raise NoFormula("its density comes in cases that depend on the symbols")
        return pieces

    @cached_property
    def mixture(self) -> dict[Any, Expr]:
        """The chance of each atom, and of each law of a piece of the rest."""
        if (laws := self._laws) is None:
            laws, rest = {}, 1 - sp.Add(*self.atoms.values())
            pieces = [piece for piece in self._pieces(self._pdf_cases) if piece.formula != 0]
            for formula, low, high in pieces:
                mass = _area(formula, low, high, self._facts) if len(pieces) > 1 else rest
                laws[_law(formula / mass, low, high)] = mass
        *others, last = chances = {**self.atoms, **laws}
        return {**chances, last: 1 - sp.Add(*(chances[part] for part in others))}

    def excess(self, other: Functions) -> Expr:
        """The most by which this outcome is likelier than the other to fall in some set."""
        known = [*self._facts, *other._facts]  # noqa: SLF001 (of this class)
        gaps = every_case(lambda case: case.resolved(self.pdf) - case.resolved(other.pdf), known)
        parts = [
            integrate_region(gap, [X], [gap > 0, *(w > 0 for w in walls)], [k > 0 for k in known])
            for walls, gap in gaps
            if gap != 0
        ]
        steps = (sp.Max(chance - other.atoms.get(x, 0), 0) for x, chance in self.atoms.items())
        whole = sp.Add(*parts, *steps)
        return in_cases(lambda case: tidy(case.resolved(whole)), known)

    def quantile(self, q: Expr, ending: Expr) -> Expr:
        """The least x whose cdf reaches q. `ending` is the chance of any outcome at all."""
        drawn = [amount(p.to.outcome, "quantile") for p in self._paths if p.is_continuous]
        if all(outcome.is_integer for outcome in drawn):
            return self._whole_quantile(q)
        if [(law.kind, chance) for law, chance in (self._laws or {}).items()] == [("normal", 1)]:
            mean, sd = next(iter(self.mixture)).parameters
            return mean + sd * sp.sqrt(2) * sp.erfinv(2 * q - 1)
        pieces = self._pieces(self._cdf_cases)
        rising = [piece for piece in pieces if piece.formula.has(X)]
        if not q.is_number and len(rising) == 1 and not self.atoms:
            return _root(rising[0], q)
        for piece in (piece for piece in pieces if piece.formula != 0):
            first = sp.S.Zero if piece.low.is_infinite else _limit(piece.formula, piece.low, "+")
            last = ending if piece.high.is_infinite else _limit(piece.formula, piece.high, "-")
            if _reaches(first, q):
                return piece.low
            if _reaches(last, q):
                return piece.high if sp.expand(last - q) == 0 else _root(piece, q)
        raise TossupError(
            f"The game may never end, and no outcome's cdf reaches {q}. "
            "For the games that do end, use .given(lambda outcome: True) first."
        )

    def _whole_quantile(self, q: Expr) -> Expr:
        def is_enough(k: int) -> bool:
            return (below := self.cdf(sp.S(k))) != 0 and _reaches(below, q)

        if q == 1 or not all(type(x) is int for x in self.atoms):
            raise NoFormula("that quantile of a count is not searched for")
        low, high = -1, 1
        while is_enough(low) or not is_enough(high):
            low, high = 2 * low, 2 * high
            if high > 2**12:
                raise NoFormula("that quantile of a count is too far out")
        return sp.S(low + bisect_left(range(low, high), True, key=is_enough))


def _law(formula: Expr, low: Expr, high: Expr) -> Law:
    """The law with this density. A normal one is named, since its sums need no integrals."""
    bell = sp.powsimp(formula.as_independent(X, as_Add=False)[1])
    if (low, high) == (-sp.oo, sp.oo) and isinstance(bell, sp.exp):
        slope = sp.expand(bell.exp.diff(X))
        if not (curve := slope.diff(X)).has(X):
            return Law("normal", (sp.cancel(-slope.subs(X, 0) / curve), sp.sqrt(-1 / curve)))
    return Law("density", (formula.xreplace({X: _OF_LAW}), _OF_LAW, low, high))


def _law_of(path: TurnPath) -> Law | None:
    """The law of an outcome that is one draw as it came, or a sum of normal or Poisson draws."""
    outcome, laws = path.to.outcome, dict(path.variables)
    if not isinstance(outcome, Expr):
        return None
    own = {x: laws[x] for x in draws_in(outcome)}
    if any(holds_draw(law.parameters) for law in own.values()):
        return None
    kinds, slopes = {law.kind for law in own.values()}, {x: outcome.diff(x) for x in own}
    means = {x: law.parameters[0] for x, law in own.items()}
    if kinds == {"normal"} and not holds_draw(tuple(slopes.values())):
        variance = sp.Add(*((slopes[x] * law.parameters[1]) ** 2 for x, law in own.items()))
        return Law("normal", (outcome.xreplace(means), sp.sqrt(variance)))
    if kinds == {"poisson"} and outcome == sp.Add(*own):
        return Law("poisson", (outcome.xreplace(means),))
    return own.get(outcome)


def _is_within(case: Case, low: Expr, high: Expr) -> bool:
    return (low == -sp.oo or case.sign(X - low) > 0) and (high == sp.oo or case.sign(high - X) > 0)


def _area(formula: Expr, low: Expr, high: Expr, known: Sequence[Expr]) -> Expr:
    if formula.is_polynomial(X) and not sp.Tuple(low, high).has(sp.oo, -sp.oo):
        primitive = formula.as_poly(X).integrate().as_expr()
        return tidy(primitive.subs(X, high) - primitive.subs(X, low))
    u = _OF_AREA
    return integrate_region(formula.subs(X, u), [u], [low < u, high > u], [k > 0 for k in known])


def _sample(formula: Any) -> dict[sp.Symbol, Expr]:
    """Values for the symbols, between 0 and 1 so that a chance may be one of them."""
    symbols = sorted(formula.free_symbols - {X}, key=str)
    return {
        s: sp.S(n + 2) if s.is_integer else sp.Rational(n + 3, n + 11)
        for n, s in enumerate(symbols)
    }


def _limit(formula: Expr, end: Expr, side: str) -> Expr:
    if not (value := formula.subs(X, end)).has(sp.nan, sp.zoo):
        return value
    positive = {s: sp.Dummy(positive=True) for s in _sample(formula) if s.is_positive is None}
    if (limit := one_sided_limit(formula.xreplace(positive), X, end, side)) is None:
        raise NoFormula("the ends of its cdf could not be found")
    return limit.xreplace({new: old for old, new in positive.items()})


def _reaches(chance: Expr, q: Expr) -> bool:
    if (verdict := sp.expand(chance - q).is_nonnegative) is None:
        raise TossupError(
            f"That quantile depends on whether {chance} is at least {q}. "
            "Put numbers in place of the symbols first."
        )
    return bool(verdict)


def _root(piece: FormulaPiece, q: Expr) -> Expr:
    """Where the cdf is q. It is analytic and rising on the piece, so there is one such point."""
    gap = piece.formula - q
    first = _sample(sp.Tuple(gap, piece.low, piece.high))
    # A root may be real for only some levels, as a cube root is, so try one near each end.
    ends = ({**first, **dict.fromkeys(q.free_symbols, sp.Rational(n, 997))} for n in (1, 996))
    points = [first, *(point for point in ends if q.free_symbols and 0 < q.xreplace(point) < 1)]

    def is_root(root: Expr, point: dict[sp.Symbol, Expr]) -> bool:
        value = root.xreplace(point).evalf(30)
        if not (value.is_real and piece.low.xreplace(point) < value < piece.high.xreplace(point)):
            return False
        # A constant such as pi must become a decimal too, or the comparison is unreliable.
        return bool(abs(gap.xreplace(point).subs(X, value).evalf(30)) < 1e-20)

    top = sp.numer(sp.together(gap)).as_poly(X)
    if top and top.domain in (sp.ZZ, sp.QQ) and len(top.terms()) > 2:
        roots = top.real_roots()
    else:
        roots = within_budget(lambda: sp.solve(gap, X, check=False)) or []
        roots += [r.replace(sp.LambertW, lambda u, *_: sp.LambertW(u, -1)) for r in roots]
    for root in roots:
        if all(is_root(root, point) for point in points):
            return root
    raise TossupError(
        f"No closed form was found for that quantile. For a decimal, write "
        f"sympy.nsolve(density.cdf(x) - {q}, x, guess), with a symbol x and a number as the guess."
    )


@lru_cache(maxsize=64)  # a Density that is written inside a turn is made on every replay
def pieces_of(formula: Expr, low: Expr, high: Expr) -> dict[Law, Expr]:
    """The law of each smooth piece of a formula in X, and its share of the whole integral."""
    cased = formula.replace(sp.Abs, lambda u: sp.Piecewise((u, u >= 0), (-u, True)))
    cased = cased.rewrite(sp.Piecewise) if cased.has(sp.Min, sp.Max) else cased
    known = (
        [high - low] if (high - low).free_symbols and not (high - low).has(sp.oo, -sp.oo) else []
    )
    heights = every_case(
        lambda c: c.resolved(cased) if _is_within(c, low, high) else sp.S.Zero, known
    )
    if (pieces := intervals(heights, X, known)) is None:
        if formula.has(sp.Piecewise):
            raise TossupError("The density's cases must compare its variable with numbers.")
        pieces = [FormulaPiece(formula, low, high)]  # its integrals find any corners
    areas = {}
    for piece in (piece for piece in pieces if piece.formula != 0):
        _check_heights(piece)
        areas[piece] = _area(*piece, known)
    whole = sp.Add(*areas.values())
    if whole.has(sp.Piecewise) and whole.has(sp.oo, sp.nan):
        raise TossupError(
            "The integral of the density is finite only for some values of its symbols. "
            "Declare them positive=True, or use numbers."
        )
    if whole == 0 or whole in NOT_FINITE:
        raise TossupError(
            f"The integral of the density is {whole}, so it cannot be scaled to be 1. "
            "Give a formula that has a value on the whole range, and a finite integral above 0."
        )
    return {_law(f / a, lo, hi): a / whole for (f, lo, hi), a in areas.items()}


def _check_heights(piece: FormulaPiece) -> None:
    """Look between the zeros, if they can be found, and at many other points too."""
    formula, low, high = (part.xreplace(_sample(sp.Tuple(*piece))) for part in piece)
    if not (low < high):
        return
    points = [between(low.evalf(), high.evalf(), sp.Rational(n, 41)) for n in range(1, 41)]
    points += [sp.S(sign * 2**n) for n in range(2, 12) for sign in (1, -1)]
    zeros = within_budget(lambda: sp.solveset(formula, X, sp.Interval.open(low, high)))
    if isinstance(zeros, sp.FiniteSet):
        points += [zero + sp.Rational(sign, 10**9) for zero in zeros for sign in (1, -1)]
    for point in (point for point in points if low < point < high):
        height = formula.evalf(15, subs={X: point})
        if height.is_finite is not False and height is not sp.nan and not height.is_nonnegative:
            raise TossupError(
                f"The density is {'negative' if height.is_real else 'not a real number'} at "
                f"{point.evalf(4)}. Give a formula that is 0 or more over the whole range."
            )

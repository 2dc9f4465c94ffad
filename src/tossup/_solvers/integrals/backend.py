"""The `Backend` whose values are SymPy formulas, and the replay that lists `TurnPath`s with it."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import sympy as sp
from sympy import Expr

from tossup._document import brief
from tossup._model.arithmetic import Arithmetic, NewGenerators
from tossup._model.audit import LEAST_REPLAYS, Audit
from tossup._model.continuous import laws
from tossup._model.continuous.laws import Law
from tossup._model.continuous.stand_in import Backend, StandIn, with_parts
from tossup._model.draws.odds import Odds, Weighted
from tossup._model.draws.requests import Requests
from tossup._model.replay import Leaf, Replay
from tossup._model.rules import read_result
from tossup._model.state_space import in_fitting_arithmetic
from tossup._model.values import to_sympy
from tossup._solvers.integrals.closed import NoFormula, inside
from tossup._solvers.integrals.integrate import integral
from tossup._solvers.integrals.paths import (
    CarriedDraw,
    Inequality,
    TurnPath,
    Variable,
    draws_in,
    holds_draw,
    support_walls,
    symbol_of_draw,
    walls_of,
)
from tossup._solvers.integrals.quadrature import Point, real_value
from tossup._solvers.integrals.region import EVERYWHERE, ONE, Region, cut, linear_form
from tossup.errors import RuleError, TossupError
from tossup.luck import Luck
from tossup.turn import End, State, Turn

MOST_DRAWS, MOST_PATHS, MOST_FLIPS = 50, 50_000, 300  # the last with a chance that is a draw
PATHS_AUDITED = 100

_START = TurnPath((), (), ONE, None)
_EITHER = Weighted([1, 1], 1)  # the chance of each side is found later, by integration
_ALWAYS_EQUAL = "it has two formulas that are equal over a range of draws"
_OPERATIONS: dict[str, Callable[..., Expr]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "power": operator.pow,
    "negative": operator.neg,
}


class SkipPath(BaseException):
    """Raised within a turn to leave the path out."""


class Formulas(Backend):
    """Keeps the draws and inequalities of the path so far. `fork` is the hook of a replay."""

    def __init__(self, fork: Callable[[str, Odds, Sequence[Any]], Any]) -> None:
        self._fork = fork

    def begin(self, path: TurnPath) -> None:
        """Go on from the end of this path."""
        self.variables, self.comparisons, self.weight, _, self.scored, *_ = path
        self._region, self.turns = (path.variables and path.region) or EVERYWHERE, path.turns

    def path_to(self, result: State | End) -> TurnPath:
        """The path so far, if it ends with this result."""
        to = read_result(with_parts(result, self._formula))
        return TurnPath(
            self.variables, self.comparisons, self.weight, to, self.scored, 0, self.turns
        )

    def _formula(self, part: Any) -> Any:
        if type(part) is not StandIn:
            return part
        value = self.value(part)
        for x, law in self.variables:  # a count with few values is an ordinary whole number
            if law.kind == "poisson" and value.has(x) and self._region.range(x)[1] < math.inf:
                value = value.subs(x, self.floor(x))
        return int(value) if value.is_Integer else value

    def stand_ins_for(self, result: Any) -> Any:
        """A state or outcome with a stand-in for each formula in the draws."""
        return with_parts(result, lambda part: StandIn(self, part) if holds_draw(part) else part)

    def draw(self, law: Law) -> StandIn:
        if len(self.variables) >= MOST_DRAWS:
            raise NoFormula(f"one turn can make more than {MOST_DRAWS} continuous draws")
        if law.kind != "density":
            law = Law(law.kind, tuple(map(self.value, law.parameters)))
            if any(x.is_integer for p in law.parameters if not p.is_Number for x in draws_in(p)):
                raise NoFormula("a Poisson count is an argument of another draw")
        variable, region = _drawn(self._region, law, len(self.variables) + 1)
        if region is None:  # low is high, or else this path cannot happen
            if law.kind != "uniform" or not self.is_equal(*law.parameters):
                raise SkipPath
            return StandIn(self, law.parameters[0])
        self.variables, self._region = (*self.variables, variable), region
        return StandIn(self, variable.symbol)

    def constant(self, number: Any) -> Expr:
        return _constant(number)

    def apply(self, name: str, *values: Expr) -> Expr:
        first, last = values[0], values[-1]
        if name == "absolute":
            return -first if self._is_negative(first) else first
        is_root = name in ("sqrt", "log") or (name == "power" and not last.is_integer)
        is_angle = name in ("arcsin", "arccos")
        if (is_root and self._is_negative(first)) or (
            is_angle and (self._is_negative(1 - first) or self._is_negative(1 + first))
        ):
            raise RuleError(
                f"the turn takes the {name} of a draw that can be "
                f"{'negative' if is_root else 'outside -1 to 1'}. Test for that first."
            )
        value = _apply(name, *values)
        # SymPy writes sqrt(x**2) as Abs(x), which may hide an atom, as in Abs(x) + x.
        return value.replace(sp.Abs, lambda u: self.apply("absolute", u)) if is_root else value

    def _is_negative(self, value: Expr) -> bool:
        return not value.is_nonnegative and self.is_less(value, sp.S.Zero)

    def is_less(self, first: Expr, second: Expr) -> bool:
        walls = walls_of(first, second)
        otherwise, less = cut(self._region, walls[0]), cut(self._region, walls[1])
        if not (less and otherwise):
            return bool(less)
        holds: bool = self._fork("compare", _EITHER, (True, False))
        self._region = less if holds else otherwise
        self.comparisons += (Inequality(first, second, holds),)
        return holds

    def is_equal(self, first: Expr, second: Expr) -> bool:
        atoms = linear_form(gap := first - second)[0]
        if any(draws and not any(x.is_integer for x in draws) for draws in map(draws_in, atoms)):
            return not all(atom is ONE or atom.is_Symbol for atom in atoms) and self._is_zero(gap)
        return super().is_equal(first, second) if holds_draw(gap) else not atoms

    def _is_zero(self, gap: Expr) -> bool:
        """A smooth formula in continuous draws is 0 with chance 0, or else over a whole range."""
        draws = sorted((x for x in draws_in(gap) if not x.is_integer), key=str)
        others = {x: sp.S(n) for n, x in enumerate(sorted(gap.free_symbols, key=str), 2)}
        points = inside([(x, *map(sp.S, self._region.range(x))) for x in draws], [others])
        if not any(_vanishes(gap, point) for point in points):
            return False
        if sp.simplify(gap) != 0:
            raise NoFormula(_ALWAYS_EQUAL)
        return True

    def floor(self, value: Expr) -> int:
        least, most = self._region.range(value)
        if most - least > MOST_PATHS:
            raise NoFormula(
                "a draw is made a whole number, and it has too many such values to list. "
                "Capping it first, as in int(min(x, 20)), may be enough"
            )
        low, high = math.floor(least), math.floor(most)
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (low, middle - 1) if self.is_less(value, sp.S(middle)) else (middle, high)
        return low

    def heads(self, flips: int, chance: Expr) -> int:
        if flips > MOST_FLIPS:
            raise NoFormula(f"a coin whose chance is a draw is flipped over {MOST_FLIPS} times")
        tails: int = self._fork("heads", _flips(flips), range(flips + 1))
        self.weight = _with_flips(self.weight, chance, flips - tails, tails)
        return flips - tails

    def score(self, value: Expr) -> None:
        self.scored = _apply("add", self.scored, value)


# A replay does the same sums again and again, and SymPy is slow.


@lru_cache(maxsize=1 << 14)
def _apply(name: str, *values: Expr) -> Expr:
    value = (_OPERATIONS.get(name) or getattr(sp, name.replace("arc", "a")))(*values)
    if value.has(sp.zoo, sp.nan):
        raise ZeroDivisionError("division by zero")
    if (draws := draws_in(value)) and not value.is_polynomial(*draws) and _seems_constant(value):
        value = sp.simplify(value)  # as for shares that add up to 1, or the radius of a circle
        if holds_draw(value):
            raise NoFormula(_ALWAYS_EQUAL)
    return value


def _seems_constant(value: Expr) -> bool:
    """Whether a formula's derivatives in its draws are all 0 at an arbitrary point."""
    symbols = enumerate(sorted(value.free_symbols, key=str))
    point = {x: sp.Rational(29, 71 + 10 * n) for n, x in symbols}
    return all(_vanishes(value.diff(x), point) for x in draws_in(value))


def _vanishes(value: Expr, point: Point) -> bool:
    """A value that cancels to 0 has no digits left, and SymPy cannot compare it."""
    number = real_value(value, point)
    return number is not None and (number == 0 or not number.is_comparable)


@lru_cache(maxsize=1 << 12)
def _drawn(region: Region, law: Law, place: int) -> tuple[Variable, Region | None]:
    variable = Variable(symbol_of_draw(place, is_count=law.kind == "poisson"), law)
    return variable, region.within(support_walls(variable))


@lru_cache(maxsize=1024)
def _constant(number: Any) -> Expr:
    if (meant := laws.constant(number)) is None:
        raise RuleError(
            f"a draw meets the float {brief(number)}, which is not exact. "
            "Write it with SymPy, as in sympy.log(3), or round it to a few digits."
        )
    return to_sympy(meant)


@lru_cache(maxsize=MOST_FLIPS + 1)
def _flips(n: int) -> Odds:
    return Weighted([1] * (n + 1), 1, n)


@lru_cache(maxsize=1024)
def _with_flips(weight: Expr, chance: Expr, heads: int, tails: int) -> Expr:
    return weight * math.comb(heads + tails, heads) * chance**heads * (1 - chance) ** tails


class PathLister:
    """Called with a state, it gives the paths from there.

    `take(backend, state, luck)` takes one turn. `rules` is the user's function, for the audit.
    """

    def __init__(self, take: Callable[[Formulas, Any, Luck], State | End], rules: Turn) -> None:
        self._take, self._rules = take, rules
        self._paths: dict[TurnPath, int] = {}
        self._listed: list[TurnPath] = []
        self._first_leaves: dict[Hashable, list[Leaf]] = {}
        self._begin(Arithmetic())

    def _begin(self, arithmetic: Arithmetic) -> None:
        self._replay = replay = Replay(self._turn, Requests(arithmetic))
        replay.requests.backend = self._backend = Formulas(replay.draw)
        replay.rules, replay.most_paths = self._rules, MOST_PATHS
        self._audit = Audit(replay)
        self._first_leaves.clear()

    def _turn(self, state: State, luck: Luck) -> int:
        """The turn as the replay sees it: it gives the number of the path, or -1 for none."""
        backend = self._backend
        backend.begin(_START)
        try:
            path = backend.path_to(self._take(backend, state, luck))
        except SkipPath:
            return -1
        except Exception as error:
            if not isinstance(error, NoFormula | CarriedDraw) and _is_empty(backend.path_to(0)):
                return -1
            raise
        if (number := self._paths.setdefault(path, len(self._listed))) == len(self._listed):
            self._listed.append(path)
        return number

    def __call__(self, state: Hashable) -> list[TurnPath]:
        try:
            leaves = list(self._replay.paths(state))
        except NewGenerators:
            leaves = in_fitting_arithmetic(lambda found: self._leaves_in(found, state))
        self._first_leaves[state] = leaves[:PATHS_AUDITED]
        value, paths = self._replay.requests.arithmetic.value, []
        for number, weight, total, flips, score in leaves:
            if number != -1:
                path = self._listed[number]  # type: ignore[index]
                if weight != total or flips or score:
                    chance, score = value(weight, total) * path.weight, path.score + to_sympy(score)
                    path = path._replace(weight=chance, score=score, flips=flips)
                paths.append(path)
        return paths

    def _leaves_in(self, arithmetic: Arithmetic, state: Hashable) -> list[Leaf]:
        self._begin(arithmetic)
        return list(self._replay.paths(state))

    def audit(self) -> None:
        """Raise if the rules have luck or memory of their own, or misuse a draw."""
        states = list(self._first_leaves)

        def goes_as_before(n: int) -> bool:
            first = self._first_leaves[states[n]]
            rounds = 1 + LEAST_REPLAYS // len(first) if len(states) == 1 else 1  # all at once
            again = (islice(self._replay.paths(states[n]), PATHS_AUDITED) for _ in range(rounds))
            return all(list(leaves) == first for leaves in again)

        self._audit.check(states, range(len(states)), goes_as_before)


def _is_empty(path: TurnPath) -> bool:
    """A path with curved walls is listed even if it is empty. An error on it is then no fault."""
    atoms = {atom for wall in path.walls for atom in linear_form(wall)[0]}
    return not all(atom.is_Symbol or atom is ONE for atom in atoms) and integral(path) == 0


def turn_paths(turn: Turn, state: State, carried: Iterable[Variable] = ()) -> list[TurnPath]:
    """The paths of one turn. The state may hold formulas in the `carried` draws.

    >>> def turn(state, luck):
    ...     return End(luck.flip() == "H" and luck.uniform() < 1 / 3)
    >>> [(path.walls[2:], path.weight, path.to) for path in turn_paths(turn, 0)]
    [([1/3 - _x1], 1/2, End(True)), ([_x1 - 1/3], 1/2, End(False)), ([], 1/2, End(False))]
    """
    start = _START._replace(variables=tuple(carried))

    def take(backend: Formulas, state: State, luck: Luck) -> State | End:
        backend.begin(start)
        return turn(backend.stand_ins_for(state), luck)

    lister = PathLister(take, turn)
    paths = lister(state)
    lister.audit()
    return [path._replace(variables=path.variables[len(start.variables) :]) for path in paths]


def continued(paths: Sequence[TurnPath], function: Callable[[Any], Any]) -> list[TurnPath]:
    """The paths, with `function(outcome)` for their outcomes. It may compare, and so split them."""
    failures: list[Exception] = []

    def take(backend: Formulas, n: int, luck: Luck) -> End:
        backend.begin(paths[n])
        try:
            return backend.path_to(End(function(backend.stand_ins_for(paths[n].to.outcome)))).to
        except Exception as error:  # kept from the replay, which would blame it on a state
            if isinstance(error, NoFormula) or not _is_empty(backend.path_to(0)):
                failures.append(error)
            raise SkipPath from None

    lister, found = PathLister(take, function), []
    for n, path in enumerate(paths):
        if path.region:
            found += [part._replace(flips=path.flips) for part in lister(n)]
        if len(found) > MOST_PATHS:
            raise NoFormula(f"it has more than {MOST_PATHS:,} paths")
        for error in failures:
            if isinstance(error, RuleError):
                message = str(error).replace("the turn", "the function")
                raise TossupError(message[0].upper() + message[1:]) from None
            raise error
    return found

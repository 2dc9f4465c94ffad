"""Checks that students run as they work. None knows the right answer.

Each prints one line, which starts with ✓ (nothing wrong was found), ✗ or "Not answered yet".
A bug in the rules of a game is left to raise, since its traceback shows the line.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from inspect import signature
from typing import ParamSpec, cast

import sympy

from tossup._model.values import is_rounded
from tossup.course import designs
from tossup.course import equations as linear
from tossup.course.answers import read_answer, same_answer
from tossup.course.approximate import read_number
from tossup.course.choice import as_items, read_choice
from tossup.course.exact import at_biases, is_chance
from tossup.course.names import casefolded, is_blank
from tossup.course.strategies import Prompt, read_picks, situation_key
from tossup.course.tabulated import as_entries, as_rows, require_shape
from tossup.errors import TossupError

__all__ = [
    "approximate",
    "chance",
    "choice",
    "design",
    "distribution",
    "equations",
    "matrix",
    "number",
    "satisfies",
    "shares",
    "strategy",
]

_ROUNDED_NUMERATOR = 10**13
_COINCIDENCE = 1e-5  # The chance that a rounded float lies so near a fraction so simple.

Arguments = ParamSpec("Arguments")


def _reported(check: Callable[Arguments, str | None]) -> Callable[Arguments, None]:
    """Print what a check returns or raises. None, or a blank first argument, is no answer yet."""

    @wraps(check)
    def report(*given: Arguments.args, **named: Arguments.kwargs) -> None:
        answer = signature(check).bind(*given, **named).args[0]
        try:
            found = None if is_blank(answer) else check(*given, **named)
        except TossupError as error:
            print(f"✗ {error}")
        else:
            print("Not answered yet." if found is None else f"✓ {found}")

    return report


@_reported
def chance(answer: object, *, formula: bool = False) -> str:
    """Check that an answer can be read and lies between 0 and 1.

    >>> chance("10/22")
    ✓ Read as 5/11, about 0.4545, which lies between 0 and 1.
    >>> chance("2p", formula=True)
    ✗ At p = 3/5 this is 6/5, but a chance lies between 0 and 1.
    """
    value = _in_letters(answer, ["p"] * formula)
    _require_chance(value, any)
    return f"{_shown(value)}, which lies between 0 and 1."


@_reported
def number(answer: object, *, formula: bool = False, letters: Sequence[str] = ()) -> str:
    """Check that an answer, such as an expected wait, is a number, or a formula in p or `letters`.

    >>> number("2 2/3")
    ✓ Read as 8/3, about 2.667.
    """
    return f"{_shown(_in_letters(answer, letters or ['p'] * formula))}."


@_reported
def shares(answer: object, names: Sequence[str], *, chance: bool = True) -> str | None:
    """Check that a dict has a value for each name and, for chances, that they add up to 1.

    >>> shares({"Ann": "1/2", "Bo": "1/3"}, ["Ann", "Bo"])
    ✗ These add up to 5/6, not 1.
    """
    if isinstance(answer, Mapping) and all(map(is_blank, answer.values())):
        return None
    given = answer if isinstance(answer, Mapping) else {}
    parts = {casefolded(name): value for name, value in given.items()}
    if missing := [name for name in names if is_blank(parts.get(casefolded(name)))]:
        raise TossupError(f"Give a dict with a value for {', '.join(map(repr, missing))}.")
    values = [_unrounded(parts[casefolded(name)]) for name in names]
    if not chance:
        return f"Read as {', '.join(map(str, values))}."
    _require_distribution(values, "These add")
    return "Each lies between 0 and 1, and they add up to 1."


@_reported
def approximate(answer: object, *, chance: bool = True) -> str:
    """Check that a rounded answer can be read and, if it is a chance, lies between 0 and 1.

    >>> approximate("about 36.8%")
    ✓ Read as 0.368.
    """
    value = read_number(answer)
    if chance and not 0 <= value <= 1:
        raise TossupError(f"This is {float(value):g}, but a chance lies between 0 and 1.")
    return f"Read as {float(value):.10g}."


@_reported
def choice(answer: object, options: Sequence[str], *, several: bool = False) -> str | None:
    """Check that an answer names one of the options or, with `several`, any number of them.

    >>> choice("B", ["Stay", "Switch"])
    ✓ You chose (b) Switch.
    """
    letters = read_choice(as_items(answer), options, several)
    chosen = "; ".join(f"({each}) {options[ord(each) - ord('a')]}" for each in letters)
    return f"You chose {chosen.removesuffix('.')}." if chosen else None


@_reported
def distribution(answer: object) -> str | None:
    """Check that a dict gives a chance to each of its outcomes, and that they add up to 1.

    >>> distribution({0: "q^2", 1: "2pq", 2: "p^2"})
    ✓ The chances of 0, 1, 2 add up to 1.
    """
    if not (entries := as_entries(answer)):
        return None
    _require_distribution(entries.values(), "These add")
    return f"The chances of {', '.join(entries)} add up to 1."


@_reported
def matrix(answer: object, rows: int, columns: int, *, chance: bool = True) -> str | None:
    """Check a matrix's size, that it can be read and, for chances, that each row adds up to 1.

    >>> matrix([["1/2", "1/2"], ["1/3", "1/3"]], 2, 2)
    ✗ Row 2 adds up to 2/3, not 1.
    """
    given = as_rows(answer)
    if all(is_blank(entry) for row in given for entry in row):
        return None
    if columns == 1 and len(given) == 1:
        given = [[entry] for entry in given[0]]
    require_shape(given, rows, columns)
    for number, row in enumerate(given, 1):
        if any(map(is_blank, row)):
            raise TossupError(f"Row {number} has a blank. Fill in every entry, even a 0.")
        values = [_unrounded(entry) for entry in row]
        if chance:
            _require_distribution(values, f"Row {number} adds")
    return f"A {rows} by {columns} matrix{', whose rows add up to 1' * chance}."


@_reported
def equations(
    answer: object, unknowns: Sequence[str], *, known: Mapping[str, int] | None = None
) -> str | None:
    """Check that equations can be read and have exactly one solution.

    >>> equations(["A = 1/2 + B/2", "B = A/2"], ["A", "B"])
    ✓ These equations can be read, and they have exactly one solution.
    """
    if not (lines := linear.as_lines(answer)):
        return None
    linear.solve(linear.augmented_rows(lines, unknowns, known or {}), unknowns)
    return "These equations can be read, and they have exactly one solution."


@_reported
def satisfies(
    answer: object,
    unknown: str,
    system: object,
    unknowns: Sequence[str],
    *,
    known: Mapping[str, int] | None = None,
) -> str:
    """Check that an answer is the value that your own equations give to one unknown.

    >>> satisfies("2/3", "A", ["A = 1/2 + B/2", "B = A/2"], ["A", "B"])
    ✓ This is the A that your equations give.
    """
    if not (lines := linear.as_lines(system)):
        return "There are no equations yet to compare it with."
    rows = linear.augmented_rows(lines, unknowns, known or {})
    if not same_answer(answer, linear.solve(rows, unknowns)[unknown]):
        raise TossupError(f"Your equations give another {unknown}. One of the two has a slip.")
    return f"This is the {unknown} that your equations give."


@_reported
def design(game: object, outcomes: Sequence[str], *, max_flips: int | None = None) -> str:
    """Check that a game uses only a fair coin, ends, and has these outcomes; show its chances.

    >>> from tossup import End, Game
    >>> design(Game(lambda state, luck: End(luck.flip()), start=0), ["H", "T"])
    ✓ Only a fair coin. Chances: H 1/2, T 1/2. Flips on average: 1.
    """
    description = designs.describe(game)
    if "unfair" in description:
        raise TossupError(description["unfair"])
    if "bounds" in description:
        return f"{designs.about_bounds(description['bounds'])} A person will mark it."
    solution = designs.solve(description["rows"])
    if solution.never:
        raise TossupError(f"This game goes on for ever with chance {solution.never}.")
    if strays := set(solution.chances) - set(map(casefolded, outcomes)):
        wanted = " or ".join(f'End("{outcome}")' for outcome in outcomes)
        raise TossupError(f"This game can end with {min(strays)!r}. End with {wanted}.")
    found = ", ".join(f"{end} {solution.chance(casefolded(end))}" for end in outcomes)
    facts = f"Chances: {found}. Flips on average: {solution.flips}."
    if max_flips is not None and solution.flips > max_flips:
        raise TossupError(f"{facts} That is more than the {max_flips} allowed.")
    return f"Only a fair coin. {facts}"


@_reported
def strategy(answer: object, decisions: Sequence[Prompt]) -> str:
    """Check that a strategy chooses an option at each of a few `(state, known, options)`.

    >>> strategy(lambda left, face: "keep", [(2, (1,), ("keep", "again"))])
    ✓ At (2, 1) it chooses 'keep'. Other situations were not tried.
    """
    made = []
    for (state, known, options), pick in zip(decisions, read_picks(answer, decisions), strict=True):
        if isinstance(pick, str):
            raise TossupError(pick)
        made.append(f"At {situation_key(state, known)!r} it chooses {options[pick]!r}.")
    return f"{' '.join(made)} Other situations were not tried."


def _require_distribution(chances: Iterable[object], these_add: str) -> None:
    values = [_unrounded(chance) for chance in chances]
    for value in values:
        _require_chance(value, all)  # A formula such as 1 - 2p may be meant only for some p.
    if not same_answer(sum(values), 1):
        raise TossupError(f"{these_add} up to {sum(values)}, not 1.")


def _require_chance(value: sympy.Expr, how_many: Callable[[Iterable[bool]], bool]) -> None:
    """Refuses a value that is out of range at `any`, or at `all`, of the biases tried."""
    outside = [(bias, at) for bias, at in at_biases(value).items() if not is_chance(at)]
    if outside and how_many(not is_chance(at) for at in at_biases(value).values()):
        bias, at = outside[0]
        where = f"At p = {bias} this is" if value.free_symbols else "This is"
        raise TossupError(f"{where} {at}, but a chance lies between 0 and 1.")


def _unrounded(answer: object) -> sympy.Expr:
    """Refuses a float, unless it is a short decimal or is plainly a small fraction."""
    value = read_answer(answer)
    if is_rounded(answer):
        decimals = answer.atoms(sympy.Float) if isinstance(answer, sympy.Expr) else [answer]
        for decimal in filter(math.isfinite, map(float, cast(Iterable[float], decimals))):
            meant = read_answer(decimal)
            is_short = abs(meant.p) < _ROUNDED_NUMERATOR and 10**400 % meant.q == 0
            error = max(abs(sympy.Rational(decimal) - meant), math.ulp(decimal))
            if not is_short and meant.q**2 * error > _COINCIDENCE:
                raise TossupError(
                    f"Python has rounded this: {decimal} is a float. Put the whole answer in "
                    "quotes, or work with sympy.Rational."
                )
    return value


def _in_letters(answer: object, letters: Sequence[str]) -> sympy.Expr:
    value = _unrounded(answer)
    wanted = f"a formula in {' and '.join(letters)}" if letters else "a number"
    allowed = {letter.casefold() for letter in letters}
    if strays := [each.name for each in value.free_symbols if each.name.casefold() not in allowed]:
        raise TossupError(f"This has {min(strays)} in it, but the question asks for {wanted}.")
    if letters and not value.free_symbols:
        raise TossupError(f"This is the number {value}, but the question asks for {wanted}.")
    return value


def _shown(value: sympy.Expr) -> str:
    exact_enough = value.free_symbols or value.is_Integer or not value.is_real
    return f"Read as {value}" + ("" if exact_enough else f", about {float(value):.4g}")

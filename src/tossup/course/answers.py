"""Answers as students type them: read without being evaluated, and compared exactly."""

import contextlib
import math
import numbers
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

import sympy

from tossup._model.values import to_sympy
from tossup.course.formulas import limits
from tossup.course.formulas.arithmetic import Calculator
from tossup.course.formulas.functions import standard_form
from tossup.course.formulas.grammar import Parser
from tossup.course.formulas.notation import plain
from tossup.course.formulas.tokens import p
from tossup.errors import Ambiguous, TossupError

__all__ = ["read_answer", "read_equation", "same_answer"]

LABEL = re.compile(r"[^\W\d][\w ]*(?:\{[^{}]*\})? ?(?:\([^()]*\)|\[[^\[\]]*\])? ?=|[A-Za-z ]{3,}:")
# A unit is a plural, or any noun after a 1, unless it scales the number, as "thirds" does.
SCALE = (
    r"(?:hal[fv]e?|third|quarter|(?!month|path|birth|death|length)[a-z]+th|dozen|hundred|thousand"
    r"|[a-z]+illion|cent|penny|pence|squared?|cubed?|less|minus|plus)s?\b"
)
UNIT = re.compile(
    rf"(?: (?!{SCALE})(?:[a-z]{{3,}}s|people|children|men|women|dice|feet|cm|km)"
    rf"|(?<=^1) (?!{SCALE})(?=[a-z]*[aiouy])[a-z]{{3,}})?(?:,? on average)?$"
)
GREEK = {
    "alpha": "α",
    "beta": "β",
    "theta": "θ",
    "lambda": "λ",
    "lamda": "λ",
    "mu": "μ",
    "rho": "ρ",
    "sigma": "σ",
}
GREEK_NAME = re.compile(rf"(?:\\|(?<![A-Za-z]))({'|'.join(GREEK)})(?![A-Za-z])")
INFINITY = re.compile(r"([-+]?) ?(?:oo|inf|infinity|infinite)", re.IGNORECASE)
IN_WORDS = re.compile(r"(\d+) (?:in|out of|over) (\d+)", re.IGNORECASE)
ASIDE = re.compile(r"(.*\S)( ?)[(\[]([^()\[\]]+)[)\]]")
ROUNDING = re.compile(
    r"(?P<about>[=≈]|(?:about|approx(?:\.|imately)?|roughly|or|i\.e\.) )? ?"
    r"(?P<number>-?\d*[.,]\d+|\d+(?= ?%))(?:\.\.\.)? ?(?P<percent>%)?"
)
MISREADINGS = [
    (r"(?<=[\d)%]) (?=[(\[\d])", " * "),  # a product, not a rounding or a mixed number
    (r"(?<=[\d)]) ?[(\[][^()\[\]]*(?:[.,]\d|%)[^()\[\]]*[)\]]$", ""),  # a remark
    (r"^[\d.,]*[.,%][\d ]*%? ?[(\[](.*)[)\]]$", r"\1"),  # a decimal, and then the answer
    (r" - [\d.,]*[.,%][\d ]*%?$", ""),  # a dash, not a minus
    (r"\b(\d+)-(\d+/\d+)$", r"\1 \2"),  # a mixed number with a hyphen
    (r"\b([1-9]\d{0,2})\.(\d{3})\b", r"\1\2"),  # a point between thousands
    (r"(?<![\d.,])([1-9]\d{0,2}),(\d{3})(?![.,]?\d)", r"\1.\2"),  # a decimal comma
    (r"\b([1-9]\d{0,2}) (\d{3}/)", r"\1\2"),  # thousands, not a mixed number
    (r"(?<=\d)e(?=[-+]\d)", "*e"),  # 2e - 1, not 0.2
    (r"^(\d+)p$", r"\1/100"),  # pence, in pounds
    (r"^(\d+)p$", r"\1"),
    (r"!+$", ""),  # an exclamation
]


def same_answer(given: object, expected: object) -> bool:
    """Whether `given`, a number, a SymPy expression or text, is exactly equal to `expected`.

    >>> from fractions import Fraction
    >>> same_answer("10/22", Fraction(5, 11)), same_answer("0.4545", Fraction(5, 11))
    (True, False)
    >>> from sympy import Symbol
    >>> p = Symbol("p")
    >>> same_answer("2pq", 2*p - 2*p**2)
    True

    `5C2`, `nCr(5, 2)` and `5 choose 2` are 10, and `5P2` and `P(5, 2)` are 20. `75,000` and
    `75 000` are in thousands. A currency sign, a unit as in `10/3 days`, and the rounding in
    `27/286 (0.0944)` are ignored. An answer may use `e`, `π`, roots, `exp`, `ln`, `Φ` (or `Phi`),
    `erf`, `arcsin`, `arccos`, `arctan`, `sinh`, `cosh` and `arsinh`.

    Letters are matched by name, in either case, and `lambda` is `λ`. `q` is `1 - p`, `p` lies
    between 0 and 1, and other letters are positive. Text is parsed, never evaluated. Text that
    cannot be read, or can be read in two ways, raises a `TossupError`:

    >>> same_answer("1/2p", p/2)
    Traceback (most recent call last):
    tossup.errors.Ambiguous: '1/2p' could mean (1/2)*p or 1/(2*p). Write the one that you mean.

    So does text past a limit: 1,000 characters; brackets 20 deep; numbers of 1,000 digits; degree
    1,000; 250,000 steps to multiply out (about `(1 + p)^340`); 16 different letters and roots;
    roots nested 3 deep, up to the 12th; 60 digits under a square root; an irrational number
    built in 10 levels, whose terms cancel to 35 digits.
    """
    calculator = Calculator()
    key = read_answer(expected)
    answer = _read(given, sorted(letter.name for letter in key.free_symbols - {p}), calculator)
    return _equal(answer, key, calculator)


def read_answer(given: object) -> sympy.Expr:
    r"""The exact value of an answer, with `1 - p` for `q` and plain symbols for all letters.

    >>> read_answer("2 2/3"), read_answer(r"$\frac{1}{\sqrt{5}}$"), read_answer("P = pq")
    (8/3, sqrt(5)/5, p*(1 - p))
    """
    return _read(given, [], Calculator())


def read_equation(text: str, unknowns: Iterable[str]) -> sympy.Eq:
    """An equation in `p` and the unknowns, which come back as plain symbols of the names given.

    A subscript may be typed in any way: `P0`, `P_0`, `P_{0}`, `P₀`, `P(0)` or `P[0]`.

    >>> read_equation("P₀ = 1/3 + 2/3 P_1", ["P0", "P1"])
    Eq(P0, 2*P1/3 + 1/3)
    """
    names = [str(name) for name in unknowns]
    if not isinstance(text, str):
        raise TossupError('Write the equation as text in quotes, such as "P0 = 1/3 + 2/3 P1".')
    sides = [side.strip() for side in re.split("&?==?", _plain(text).removesuffix(","))]
    if len(sides) != 2 or not all(sides):
        raise TossupError(
            f"{text.strip()!r} is not one equation. Write two sides with one '=' between them."
        )
    calculator = Calculator()
    left, right = (Parser(side, calculator, names, equation=True).formula() for side in sides)
    return sympy.Eq(left, right, evaluate=False)


def _equal(one: sympy.Expr, other: sympy.Expr, calculator: Calculator) -> bool:
    if one == other:
        return True
    if all(value.is_Number for value in (one, other)) or {one, other} & {sympy.oo, -sympy.oo}:
        return False
    negated = sympy.Mul(-1, other, evaluate=False)
    return calculator.algebra.is_zero(sympy.Add(one, negated, evaluate=False))


def _read(given: object, names: Sequence[str], calculator: Calculator) -> sympy.Expr:
    if isinstance(given, str):
        return _read_text(given, names, calculator)
    if given is None or given is Ellipsis:
        raise TossupError("There is no answer yet. Give a number or a formula, such as 5/11.")
    if isinstance(given, Decimal):
        return _read_text(str(given), names, calculator)
    if isinstance(given, sympy.Poly):
        given = given.as_expr()
    if isinstance(given, sympy.Expr) and not given.is_Matrix:
        return _read_expression(given)
    if isinstance(given, bool) or not isinstance(given, numbers.Real):
        raise TossupError(
            f"An answer is one number or formula, such as 5/11, not a {type(given).__name__}."
        )
    if given in (math.inf, -math.inf):
        return sympy.oo if given == math.inf else -sympy.oo
    return to_sympy(given)


def _read_expression(value: sympy.Expr) -> sympy.Expr:
    letters = {
        letter: 1 - p if letter.name == "q" else sympy.Symbol(_in_greek(letter.name))
        for letter in value.free_symbols
    }
    floats = {number: to_sympy(float(number)) for number in value.atoms(sympy.Float)}
    value = value.xreplace(letters | floats)
    if value.has(sympy.nan, sympy.zoo):
        raise TossupError("This answer has no value. Check whether it divides by zero.")
    return standard_form(value)


def _in_greek(text: str) -> str:
    return GREEK_NAME.sub(lambda name: GREEK[name[1]], text)


def _plain(text: str) -> str:
    if len(text.strip()) <= limits.CHARACTERS:
        text = plain(text)  # measured again, because one character may stand for many
    if len(text.strip()) > limits.CHARACTERS:
        limits.too_large(f"it may have at most {limits.CHARACTERS:,} characters")
    return text


def _read_text(text: str, names: Sequence[str], calculator: Calculator) -> sympy.Expr:
    """Of "P = 10/22 = 5/11 ≈ 0.45", the label and the rounding are dropped; the rest must agree."""
    text = _in_greek(_plain(text))
    if label := LABEL.match(text):
        text = text[label.end() :]
    text = UNIT.sub("", text.lstrip("= "), count=1)
    if not text.strip(". "):
        raise TossupError("There is no answer yet. Give a number or a formula, such as 5/11.")
    text = _without_rounding(text, names, calculator)
    text = re.sub(r"(?<=\S) ?≈ ?[\d.,]+ ?%?$", "", text)
    steps = [step.strip() for step in text.split("=")]
    first, *others = (_read_formula(step, names, calculator) for step in steps)
    for step, value in zip(steps[1:], others, strict=True):
        if not _equal(first, value, calculator):
            raise TossupError(f"'{steps[0]}' is not exactly '{step}'. Give one exact answer.")
    return first


def _without_rounding(text: str, names: Sequence[str], calculator: Calculator) -> str:
    """Of "27/286 (0.0944)" or "0.0944 (27/286)", the fraction. "1/2 (0.3)" is still a product."""
    if not (aside := ASIDE.fullmatch(text)):
        return text
    before, space, inside = aside[1], aside[2], aside[3].strip()
    for exact, decimal in [(before, inside), (inside, before)]:
        rounding = ROUNDING.fullmatch(decimal)
        if not rounding or re.search(r"\.\d|^\d+,\d|^\([^()]*\)$", exact):
            continue
        if not (space or rounding["about"]):
            continue
        try:
            value = _read_formula(exact.split("=")[-1].strip(), names, calculator)
        except TossupError:
            continue
        shown = Decimal(rounding["number"].replace(",", "."))
        last_place = sympy.Rational(10) ** shown.as_tuple().exponent
        scale = 100 if rounding["percent"] else 1
        is_number = value.is_real and not value.free_symbols
        if is_number and abs(value * scale - sympy.Rational(str(shown))) < last_place:
            return exact
    return text


def readings(text: str, *, doubts: int = 3) -> list[sympy.Expr]:
    """Each value of text that may be ambiguous, in up to three places. Unreadable text has none.

    >>> readings("1/2p"), readings("p(6,2)"), readings("1/2"), readings("half")
    ([p/2, 1/(2*p)], [30, 31*p/5], [1/2], [])
    """
    try:
        return [read_answer(text)]
    except Ambiguous as error:
        part, *meanings = error.args
        texts = [_in_greek(plain(text)).replace(part, meant, 1) for meant in meanings if doubts]
        return [value for each in texts for value in readings(each, doubts=doubts - 1)]
    except TossupError:
        return []


def other_readings(text: str) -> list[sympy.Expr]:
    """What else a person may have meant by text that has a value.

    >>> other_readings("2-1/2"), other_readings("27/286 (0.9)")
    ([5/2], [243/2860, 27/286])
    """
    text = plain(text)
    found = []
    for meant in dict.fromkeys(re.sub(pattern, other, text) for pattern, other in MISREADINGS):
        if meant != text:
            with contextlib.suppress(TossupError):
                found.append(read_answer(meant))
    return found


def _read_formula(text: str, names: Sequence[str], calculator: Calculator) -> sympy.Expr:
    if match := INFINITY.fullmatch(text):
        return -sympy.oo if match[1] == "-" else sympy.oo
    if match := IN_WORDS.fullmatch(text):
        text = f"{match[1]}/{match[2]}"
    return Parser(text, calculator, names).formula()

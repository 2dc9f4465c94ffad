"""Plain text split into numbers, names and signs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import sympy

from tossup.course.formulas.arithmetic import binomial, permutations
from tossup.course.formulas.numerals import NUMERAL, NUMERAL_WITHOUT_COMMAS, numeral_value
from tossup.errors import Ambiguous, TossupError

p = sympy.Symbol("p")
CONSTANTS = {"p": p, "P": p, "q": 1 - p, "Q": 1 - p, "e": sympy.E, "E": sympy.E, "pi": sympy.pi}
BRACKETS = {"(": ")", "[": "]", "{": "}"}
FUNCTION = re.compile(
    r"(?i:sqrt|cbrt|abs|exp|ln|log|factorial|erfc?|asinh?|acos|atan|sinh|cosh)"
    r"|Phi|[√∛∜]|\\frac|\\binom"
)
FUNCTION_OF_TWO = re.compile(
    r"(?:Fraction|Rational|(?i:binomial|binom|combin|comb|choose|ncr|nck|npr|perm)|C)(?= ?\()"
    r"|P(?= ?\([^(),]+,[^(),]+\))"
)
# 5C2, 5P2, 5 nCr 2 and 5 choose 2; and with the 5 raised or lowered, as ⁵C₂ and ₅C₂ come to be.
CHOOSE = (
    r" ?(?P<word>(?i:choose|n[cp]r|c)|P) ?(?:_\{(?P<braced>\d+)\}|_?(?P<bottom>\d+)(?![.,]?\d))"
)
BINOMIAL = re.compile(rf"(?P<top>\d+){CHOOSE}")
RAISED_BINOMIAL = re.compile(rf"(?:\{{\}})?[_^][({{]?(?P<top>\d+)[)}}]?{CHOOSE}")
LETTERS = re.compile(r"[^\W\d_]+")
SUBSCRIPTED = re.compile(r"[^\W\d]+(?:_\{[^{}]*\}|\w*)")
RUN_TOGETHER = "pqPQnNkzαβθλμρσ"  # "npq" is a product, but "half" is a word
ADVICE = {
    ":": "Write a chance as a fraction: odds of 2:3 are a chance of 2/5.",
    "≈": "Give the exact value, such as 5/11.",
    ";": "Give one answer.",
}


@dataclass(frozen=True)
class Token:
    kind: Literal["number", "binomial", "name", "function", "sign", "end"]
    text: str
    start: int
    value: sympy.Expr = sympy.S.Zero

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def tokens(text: str, names: Sequence[str], *, other_letters: bool) -> Iterator[Token]:
    """The tokens of `text`, in which each of `names` may have its subscript written in any way."""
    longest_first = sorted(names, key=lambda name: -len(name.replace("_", "")))
    spellings = [
        (_spelling(name, exact_case), name)
        for exact_case in (True, False)
        for name in longest_first
    ]
    position = 0
    commas_separate = [False]  # for each open bracket
    last = Token("end", "", 0)
    while position < len(text):
        if text[position] == " ":
            position += 1
            continue
        numeral = NUMERAL_WITHOUT_COMMAS if commas_separate[-1] else NUMERAL
        token = _named(text, position, spellings)
        token = token or _binomial(text, position, names, last, other_letters)
        token = token or _number(text, position, numeral)
        token = token or _function(text, position) or _sign(text, position, last)
        token = token or _letter(text, position, names, other_letters)
        if token.text in BRACKETS:
            commas_separate.append(takes_two(last))
        elif token.text in BRACKETS.values() and len(commas_separate) > 1:
            commas_separate.pop()
        yield token
        position, last = token.end, token
    yield Token("end", "", len(text))


def _spelling(name: str, exact_case: bool) -> re.Pattern[str]:
    head, _, tail = name.partition("_")
    if not tail:
        match = re.fullmatch(r"([^\W\d]+)(-?\d+)", name)
        head, tail = match.groups() if match else (name[0], name[1:])
    if not tail:
        any_case = not exact_case and name not in CONSTANTS  # n will do for N, but e is not E
        return re.compile(re.escape(name) + r"(?![\d_])", re.IGNORECASE if any_case else 0)
    head, tail = re.escape(head), re.escape(tail.strip("{}"))
    joined = "_" if tail.startswith(r"\-") else "_?"  # P-1 is a subtraction
    forms = [rf"{joined}{tail}(?!\d)", rf"_?\{{ ?{tail} ?\}}", rf"_?\[{tail}\]", rf"_\({tail}\)"]
    if exact_case:  # otherwise p(1) would be taken for P1
        forms.append(rf"\({tail}\)")
    return re.compile(f"{head}(?:{'|'.join(forms)})", 0 if exact_case else re.IGNORECASE)


def _named(text: str, start: int, spellings: list[tuple[re.Pattern[str], str]]) -> Token | None:
    found = [(match[0], name) for form, name in spellings if (match := form.match(text, start))]
    if not found:
        return None
    written, name = max(found, key=lambda pair: len(pair[0]))
    function = FUNCTION.match(text, start) if written == name else _function(text, start)
    if len(written) == 1 and (function or text.startswith("pi", start)):
        return None
    return Token("name", written, start, sympy.Symbol(name))


def _binomial(
    text: str, start: int, names: Sequence[str], last: Token, other_letters: bool
) -> Token | None:
    """Not in an exponent, where 2^5C2 has two readings, nor where C2 or P2 may be an unknown."""
    match = BINOMIAL.match(text, start)
    if not match and (not _ends_value(last) or last.kind == "binomial" or text[start] == "{"):
        match = RAISED_BINOMIAL.match(text, start)
    if not match or last.text == "^":
        return None
    word = match["word"].upper()
    if any(name[0].upper() == word for name in names) or (word == "P" and not other_letters):
        return None
    top, bottom = int(match["top"]), int(match["braced"] or match["bottom"])
    if word == "CHOOSE":  # "5 + 3 choose 2" is how C(8, 2) is spoken
        before = re.search(r"(?:^|\()(\d+ ?[-+] ?)$", text[:start])
        after = re.match(r"( ?[-+] ?\d+)(?:$|\))", text[match.end() :])
        if before or after:
            left, right = before[1] if before else "", after[1] if after else ""
            one, other = f"C({left}{top}, {bottom}{right})", f"{left}C({top}, {bottom}){right}"
            raise Ambiguous(f"{left}{match[0]}{right}", one, other)
    count = permutations if "P" in word else binomial
    return Token("binomial", match[0], start, count(sympy.Integer(top), sympy.Integer(bottom)))


def _ends_value(token: Token) -> bool:
    return token.kind in ("number", "binomial", "name") or token.text in BRACKETS.values()


def _number(text: str, start: int, numeral: re.Pattern[str]) -> Token | None:
    if match := numeral.match(text, start):
        return Token("number", match[0], start, sympy.Rational(numeral_value(match[0])))
    return None


def _function(text: str, start: int) -> Token | None:
    match = FUNCTION.match(text, start) or FUNCTION_OF_TWO.match(text, start)
    return Token("function", match[0], start) if match else None


def takes_two(token: Token) -> bool:
    return token.kind == "function" and not FUNCTION.match(token.text)


def _sign(text: str, start: int, last: Token) -> Token | None:
    if text[start] in "+-*/^%!,()[]{}":
        return Token("sign", text[start], start)
    if _ends_value(last) and re.match(r"[xX] ?[0-9]|[xX] [\w(√\\]", text[start:]):
        return Token("sign", "*", start)
    return None


def _letter(text: str, start: int, names: Sequence[str], other_letters: bool) -> Token:
    letter = text[start]
    run = LETTERS.match(text, start)
    if not run:
        shown = command[0] if (command := re.match(r"\\[a-zA-Z]+", text[start:])) else letter
        advice = ADVICE.get(letter, "Use numbers, letters, brackets, + - * / ^ and sqrt.")
        raise TossupError(f"Cannot read the {shown!r} in {text!r}. {advice}".replace("\\\\", "\\"))
    if run[0] == "pi":
        return Token("name", "pi", start, sympy.pi)
    alone = len(run[0]) == 1 and not text[start - 1 : start].isalpha()
    subscripted = text.startswith("_", start + 1) or (
        letter.isupper() and not other_letters and re.match(r"\w|[(\[]\w+[)\]]", text[start + 1 :])
    )
    known = letter in CONSTANTS and (other_letters or letter.islower() or not subscripted)
    if not text.startswith("_", start + 1) and (alone or letter in RUN_TOGETHER or run[0] == "e"):
        if known:
            return Token("name", letter, start, CONSTANTS[letter])
        if other_letters:
            return Token("name", letter, start, sympy.Symbol(letter))
    word = next(m[0] for m in SUBSCRIPTED.finditer(text) if m.end() > start)
    if other_letters:
        raise TossupError(f"Cannot read '{word}'. Give a number or a formula, such as 5/11 or 2pq.")
    raise TossupError(f"'{word}' is not one of the unknowns. Use {', '.join([*names, 'p'])} or q.")

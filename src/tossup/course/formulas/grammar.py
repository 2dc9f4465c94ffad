"""Reads a formula by recursive descent, and refuses one that people read in two ways."""

import re
from collections.abc import Sequence
from typing import NoReturn

import sympy

from tossup.course.formulas import limits
from tossup.course.formulas.arithmetic import Calculator, binomial, permutations
from tossup.course.formulas.functions import FUNCTIONS
from tossup.course.formulas.tokens import BRACKETS, Token, takes_two, tokens
from tossup.errors import Ambiguous, TossupError

ROOTS = {"sqrt": 2, "√": 2, "cbrt": 3, "∛": 3, "∜": 4}
MIXED_NUMBER = re.compile(r"(\d+)(?: (\d+) ?/ ?(\d+)| ?\\frac\{(\d+)\}\{(\d+)\})(?![.,]?\d)")


class Parser:
    """One formula. In an equation, `names` are the unknowns and no other letters may be used."""

    def __init__(
        self, text: str, calculator: Calculator, names: Sequence[str], *, equation: bool = False
    ) -> None:
        self.text = text
        self.make = calculator
        self.unknowns = {sympy.Symbol(name) for name in names if equation}
        self.tokens = list(tokens(text, names, other_letters=not equation))
        self.position = 0
        self.depth = 0

    def formula(self) -> sympy.Expr:
        value = self.sum()
        if self.next.kind != "end":
            self.unexpected()
        return value

    def sum(self) -> sympy.Expr:
        terms = [self.product()]
        while self.next.text in ("+", "-"):
            terms.append(self.product())
        return self.make.sum(terms)

    def product(self) -> sympy.Expr:
        start = self.next.start
        factors = [self.signed()]
        slash = None  # where the last factor's "/" is, if it had one
        while True:
            if self.accept("*"):
                factors.append(self.signed())
                slash = None
            elif self.accept("/"):
                slash = self.last.start
                factors.append(self.make.power(self.signed(), sympy.S.NegativeOne))
                if self.last.text == "%" and re.fullmatch(r"\d+ ?/ ?\d+ ?%", self.since(start)):
                    top, bottom = self.since(start)[:-1].split("/")
                    raise Ambiguous(self.since(start), f"({top}/{bottom})%", f"{top}/({bottom}%)")
            elif self.value_is_next():
                factors.append(self.adjacent(start, slash))
                slash = None
            else:
                return self.make.product(factors)

    def adjacent(self, start: int, slash: int | None) -> sympy.Expr:
        """A factor with no sign before it, as in 2p or 2/3 P1."""
        before, first, left = self.last, self.next, self.since(start)
        if first.kind == "number":
            written = self.text[start : first.end]
            if before.kind == "number" or before.text == "%":
                raise TossupError(f"A sign is missing between the numbers in '{written}'.")
            if before.text != "!":
                raise Ambiguous(written, f"{left}*{first.text}", f"{left}^{first.text}")
        pair = re.match(r"\(([1-9]\d*),(\d+)\)", self.text[first.start :])
        if pair and before.kind == "name":  # Its comma may be a decimal point.
            product = f"{before.text}*{pair[1]}.{pair[2]}"
            raise Ambiguous(before.text + pair[0], f"P({pair[1]}, {pair[2]})", product)
        spaced = self.space_is_next()
        value = self.power()
        if slash is not None and not value.free_symbols & self.unknowns:
            top, bottom = self.text[start:slash].strip(), self.text[slash + 1 : before.end].strip()
            if not (spaced and re.fullmatch(r"[-+ ]*\d+ ?/\d+", f"{top}/{bottom}")):
                right = self.since(first.start)
                raise Ambiguous(
                    self.since(start), f"({top}/{bottom})*{right}", f"{top}/({bottom}*{right})"
                )
        return value

    def signed(self) -> sympy.Expr:
        negative = False
        while self.accept("+", "-"):
            negative ^= self.last.text == "-"
        value = self.power()
        return self.make.product([sympy.S.NegativeOne, value]) if negative else value

    def power(self) -> sympy.Expr:
        self.depth += 1
        if self.depth > limits.NESTING + 1:
            limits.too_large(f"brackets and powers may be nested at most {limits.NESTING} deep")
        start = self.next.start
        value = self.atom()
        if self.accept("!"):
            value = self.make.factorial(value)
        if self.accept("%"):
            value = self.make.product([value, sympy.Rational(1, 100)])
        base = self.since(start)
        if self.accept("^"):
            exponent_start = self.next.start
            exponent = self.signed()
            if self.last.text not in BRACKETS.values():
                self.check_exponent_ends(value, base, self.since(exponent_start))
            value = self.make.power(value, exponent)
        self.depth -= 1
        return value

    def check_exponent_ends(self, value: sympy.Expr, base: str, exponent: str) -> None:
        """p^2q is plain enough, but 2^2n and 5^1/2 are not."""
        after = self.next
        if exponent.lstrip("-") == "1" and (rest := re.match(r"/\d+", self.text[after.start :])):
            more = rest[0]
        elif after.kind == "name" and not self.space_is_next():
            if after.value in self.unknowns or (value.free_symbols and after.text in "pqPQz"):
                return
            more = after.text
        else:
            return
        power = f"{base}^{exponent}"
        raise Ambiguous(power + more, f"({power}){more}", f"{base}^({exponent}{more})")

    def atom(self) -> sympy.Expr:
        if self.next.text in BRACKETS:
            return self.bracketed()
        if not self.value_is_next():
            self.unexpected()
        sign = self.last.text  # empty at the start, where the end token comes round
        token = self.take()
        if token.kind == "function":
            return self.function(token)
        mixed = MIXED_NUMBER.match(self.text, token.start)
        if mixed and sign != "^" and not (sign == "/" and mixed[2]):
            return self.mixed_number(mixed)
        if self.unknowns and re.fullmatch(r"[1-9]\d{0,2},\d{3}", token.text):
            # An answer's other reading is tried against its key. An equation's cannot be.
            raise Ambiguous(token.text, token.text.replace(",", ""), token.text.replace(",", "."))
        return self.make.checked(token.value)

    def mixed_number(self, match: re.Match[str]) -> sympy.Expr:
        whole, top, bottom = (int(digits) for digits in match.groups() if digits)
        while self.next.start < match.end():
            self.take()
        if self.last.kind == "binomial":
            raise TossupError(
                f"A sign is missing after the {whole} in '{self.since(match.start())}'."
            )
        if top >= bottom or self.next.text in ("^", "!") or (match[2] and self.next.text == "/"):
            raise Ambiguous(match[0], f"({whole} + {top}/{bottom})", f"{whole}*{top}/{bottom}")
        return whole + sympy.Rational(top, bottom)

    def bracketed(self) -> sympy.Expr:
        if not self.accept(*BRACKETS):
            self.unexpected("an opening bracket")
        closing = BRACKETS[self.last.text]
        value = self.sum()
        self.expect(closing)
        return value

    def function(self, token: Token) -> sympy.Expr:
        name = token.text.lower()
        if takes_two(token) or name in (r"\frac", r"\binom"):
            top, bottom = self.pair() if takes_two(token) else (self.bracketed(), self.bracketed())
            if name in (r"\frac", "fraction", "rational"):
                return self.make.product([top, self.make.power(bottom, sympy.S.NegativeOne)])
            count = permutations if name in ("p", "npr", "perm") else binomial
            return self.make.checked(count(top, bottom))
        index = sympy.Integer(ROOTS.get(name, 1))
        if name == "sqrt" and re.match(r"\[\d+\] ?\{", self.text[self.next.start :]):
            index = self.bracketed()
        argument = self.argument(token)
        if name in ROOTS:
            return self.make.power(argument, self.make.power(index, sympy.S.NegativeOne))
        if name == "abs":
            return self.make.power(self.make.power(argument, sympy.Integer(2)), sympy.S.Half)
        if name in FUNCTIONS:
            return self.make.function(name, argument)
        if name == "exp":
            return self.make.power(sympy.E, argument)
        return self.make.factorial(argument) if name == "factorial" else self.make.log(argument)

    def pair(self) -> tuple[sympy.Expr, sympy.Expr]:
        self.expect("(")
        first = self.sum()
        self.expect(",")
        second = self.sum()
        self.expect(")")
        return first, second

    def argument(self, function: Token) -> sympy.Expr:
        """What follows a root sign or a function's name: brackets, or one number or letter."""
        inside = self.next
        if inside.kind not in ("number", "name"):
            return self.bracketed()
        self.take()
        if self.value_is_next() and not self.space_is_next() and self.next.kind != "function":
            name, more = function.text, self.next.text
            if self.next.value not in self.unknowns:
                more = "(...)" if more in BRACKETS else more
                raise Ambiguous(
                    self.since(function.start) + more,
                    f"{name}({inside.text})*{more}",
                    f"{name}({inside.text}*{more})",
                )
        return self.make.checked(inside.value)

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    @property
    def last(self) -> Token:
        return self.tokens[self.position - 1]

    def take(self) -> Token:
        self.position += 1
        return self.last

    def accept(self, *signs: str) -> bool:
        found = self.next.text in signs
        self.position += found
        return found

    def expect(self, sign: str) -> None:
        if not self.accept(sign):
            self.unexpected(f"'{sign}'")

    def since(self, start: int) -> str:
        return self.text[start : self.last.end]

    def value_is_next(self) -> bool:
        return self.next.kind not in ("sign", "end") or self.next.text in BRACKETS

    def space_is_next(self) -> bool:
        return self.next.start > self.last.end

    def unexpected(self, wanted: str = "") -> NoReturn:
        if self.next.kind == "end":
            missing = wanted or "a number or a letter"
            raise TossupError(f"'{self.text}' stops too soon: {missing} is missing at the end.")
        place = f"after '{self.since(0)}'" if self.position else "at the start"
        cure = f"Put {wanted} there." if wanted else "Check the signs and brackets."
        raise TossupError(
            f"Cannot read '{self.text}': '{self.next.text}' is out of place {place}. {cure}"
        )

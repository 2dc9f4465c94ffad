"""Random formulas, against Python's own fractions and against algebraic identities."""

from contextlib import suppress
from fractions import Fraction

import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from tossup.course.answers import read_answer, read_equation, same_answer
from tossup.errors import TossupError

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)
CHANCE = Fraction(10_007, 30_011)


def joined(parts):
    (left, a), sign, (right, b) = parts
    if sign in "/÷" and b:
        return f"({left}){sign}({right})", a / b
    if sign in "+−":
        return f"{left} {sign} ({right})", a + b if sign == "+" else a - b
    return f"({left}){sign.strip('/÷')}({right})", a * b


formulas = st.recursive(
    st.integers(0, 30).map(lambda whole: (str(whole), Fraction(whole)))
    | st.sampled_from([("p", CHANCE), ("q²", (1 - CHANCE) ** 2), ("1 1/2", Fraction(3, 2))]),
    lambda inner: st.tuples(inner, st.sampled_from("+−×* /÷"), inner).map(joined),
    max_leaves=10,
)


@seeded
@given(formulas)
def test_a_formula_has_the_value_that_fractions_give(formula):
    text, value = formula
    read = read_answer(text)
    assert read.subs("p", CHANCE) == value
    assert same_answer(text, sympy.cancel(read))
    assert same_answer(str(read), read)


@seeded
@given(st.integers(1, 40), st.integers(1, 40), st.integers(2, 40))
def test_nested_roots_are_told_from_their_conjugates(a, b, c):
    text = f"√({a * a + b * b * c} - {2 * a * b}√{c})"
    assert same_answer(text, a - b * sympy.sqrt(c)) == (a * a >= b * b * c)
    assert same_answer(text, b * sympy.sqrt(c) - a) == (a * a <= b * b * c)


LETTERS = st.characters(exclude_categories=["Cs"])  # As by default, which takes seconds to list.
PIECES = [*"0129pqneE+-*/^()[]{},.%!=√½²₁_<> ", "\\frac", "sqrt", "ln", "C(", "...", "P1", "oo"]


@settings(seeded, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join) | st.text(LETTERS, max_size=8))
def test_any_text_gives_a_value_or_a_tossup_error(text):
    with suppress(TossupError):
        assert isinstance(same_answer(text, sympy.sqrt(2)), bool)
    with suppress(TossupError):
        assert isinstance(read_equation(f"P1 = {text}", ["P1"]), sympy.Eq)

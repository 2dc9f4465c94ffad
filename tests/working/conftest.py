import re
from fractions import Fraction
from functools import cache

import pytest
import sympy
from hypothesis import strategies as st

from tossup import End, Game


class Games:
    """The games that these tests share."""

    @staticmethod
    def ring(seats=5, stop=Fraction(1, 3)):
        def turn(seat, luck):
            move = luck.choose([-1, +1, "stop"], chances=[(1 - stop) / 2, (1 - stop) / 2, stop])
            return End(seat) if move == "stop" else (seat + move) % seats

        return Game(turn, start=0)

    @staticmethod
    def gambler(up=2, down=1, p=Fraction(1, 2)):
        def turn(purse, luck):
            purse += 1 if luck.flip(p) == "H" else -1
            return End("win") if purse == up else End("lose") if purse == -down else purse

        return Game(turn, start=0)

    @staticmethod
    def of(moves, flipping=()):
        """A game from {state: equally likely next states}, which flips a coin in some states."""

        def turn(state, luck):
            if state in flipping and luck.flip() == "H":
                return moves[state][0]
            return luck.choose(moves[state])

        return Game(turn, start=next(iter(moves)))

    @classmethod
    def path(cls, *states):
        """Visit the states in order, with an even chance of losing at each."""
        following = [*states[1:], End("win")]
        return cls.of({a: [b, End("lose")] for a, b in zip(states, following, strict=True)})

    @classmethod
    def random(cls, most=6):
        """Small games with loops, traps and plenty of coincidences."""

        def sized(size):
            targets = st.sampled_from([*range(size), *range(size), End("a"), End("b"), End("c")])
            rows = st.lists(st.lists(targets, min_size=1, max_size=3), min_size=size, max_size=size)
            flipping = st.sets(st.integers(0, size - 1))
            return st.builds(lambda r, f: cls.of(dict(enumerate(r)), f), rows, flipping)

        return st.integers(1, most).flatmap(sized)


@pytest.fixture(scope="session")
def games():
    return Games


NAME = re.compile(r"(?:Pr|Var|p_\d+)\([^()]*\)|E\[.*?\]|into \w+|\b(?:pi|[A-Zcm])_(?:\w+|\{.*?\})")

NOTATION = {
    "C": sympy.binomial,
    "Phi": lambda z: (1 + sympy.erf(z / sympy.sqrt(2))) / 2,
    "between": lambda g, x, low, high: sympy.limit(g, x, high) - g.subs(x, low),
}


@cache
def worked_out(text):
    return sympy.sympify(text, NOTATION, rational=True).doit()


@pytest.fixture(scope="session")
def assert_true():
    """Read a derivation's text back, and work out each side of each equation that it shows.

    `truth` gives the values of names. Any other name must keep the value that it first has.
    """

    def check(derivation, truth):
        known = {str(name): value for name, value in truth.items()}
        text = "\n".join(map(repr, derivation.steps))
        claims = [line.strip() for line in text.splitlines() if line.startswith("     ")]
        claims += re.findall(r"^[^|\n]* \| ([-+*/ ()!,C\d]+ = [\d/]+)", text, re.MULTILINE)
        assert claims
        for claim in (claim for claim in claims if " = " in claim):
            exact, _, decimal = claim.partition(" ≈ ")
            *sides, last = re.split(r" = (?![^()]*\))", exact)
            if NAME.fullmatch(sides[0]) and sides[0] not in known:
                known[sides[0]] = value(last, known)
            for side in (side for side in sides if "..." not in side):
                gap = value(side, known) - value(last, known)
                assert value(side, known) == value(last, known) or sympy.simplify(gap) == 0, claim
            assert not decimal or abs(float(decimal) / value(last, known) - 1) < 0.01, claim

    def value(side, known):
        side = re.sub(r"\[(.*) for (\w+) from (.*) to (.*)\]", r"between(\1, \2, \3, \4)", side)
        numbers = NAME.sub(lambda name: f"({known[name[0]]})", side)
        return worked_out(numbers)

    return check

"""`solve` on games with continuous draws, against classic values and derivations by hand."""

import math
import random
from itertools import pairwise

import numpy as np
import pytest
import sympy as sp
from sympy import E, Rational, exp, oo

from tossup import End, Game, TossupError
from tossup._solvers.integrals import cases

t, p, rate, other = sp.symbols("t p lambda mu")
HALF = Rational(1, 2)


def solved(outcome):
    return Game(lambda state, luck: End(outcome(luck)), 0).solve()


def pieces(luck, n):
    cuts = sorted(luck.uniform() for _ in range(n - 1))
    return [b - a for a, b in pairwise([0, *cuts, 1])]


def longer_piece_again(luck):
    cut = luck.uniform()
    short, long = sorted([cut, 1 - cut])
    second = luck.uniform(0, long)
    return max(short, second, long - second) < 1 / 2


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("outcome", "mean"),
    [
        (lambda luck: max(pieces(luck, 3)) < 1 / 2, Rational(1, 4)),
        (lambda luck: max(pieces(luck, 3)), Rational(11, 18)),
        (lambda luck: min(pieces(luck, 3)), Rational(1, 9)),
        (lambda luck: max(pieces(luck, 5)), Rational(137, 300)),
        (lambda luck: abs(luck.uniform(0, 60) - luck.uniform(0, 60)) <= 15, Rational(7, 16)),
        (lambda luck: sum(luck.uniform() for _ in range(6)) < 2.5, Rational(5633, 23040)),
        (lambda luck: sum(luck.uniform() for _ in range(30)), 15),
        (lambda luck: max(luck.uniform() for _ in range(4)), Rational(4, 5)),
        (lambda luck: luck.exponential() + luck.exponential() < 1, 1 - 2 / E),
        (lambda luck: luck.exponential(rate) < luck.exponential(other), rate / (rate + other)),
        (lambda luck: max(luck.exponential() for _ in range(3)), Rational(11, 6)),
        (lambda luck: luck.uniform(0, np.pi) < 1, 1 / sp.pi),
        (lambda luck: luck.uniform(-1, 1) > np.sqrt(3) / 2, HALF - sp.sqrt(3) / 4),
        (lambda luck: round(luck.uniform(0, 3)) ** 2, Rational(19, 6)),
        (lambda luck: luck.uniform(0, 2.5) % 1, Rational(9, 20)),
        (lambda luck: luck.uniform(0, luck.roll()) < 1, Rational(49, 120)),
        (lambda luck: luck.uniform(0, luck.uniform(0, luck.uniform())), Rational(1, 8)),
        (lambda luck: luck.flip(luck.uniform() * luck.uniform()) == "H", Rational(1, 4)),
        (lambda luck: luck.poisson(2) + luck.poisson(3) <= 1, 6 * exp(-5)),
        (lambda luck: luck.poisson(luck.exponential()) == 2, Rational(1, 8)),
        (lambda luck: min(luck.poisson(1), 2), 2 - 3 / E),
        (lambda luck: luck.poisson(rate) ** 2, rate**2 + rate),
        (lambda luck: 1 / luck.uniform(), oo),
        slow(lambda luck: max(pieces(luck, 6)) < 1 / 2, Rational(13, 16)),
        slow(longer_piece_again, 2 * sp.log(2) - 1),
    ],
)
def test_classic_values(outcome, mean):
    found = solved(outcome).payoff
    assert found == mean or sp.expand(found - mean) == 0


def test_a_symbol_that_meets_a_draw_gives_a_formula_for_all_its_values():
    solution = solved(lambda luck: luck.uniform() + luck.uniform() < t)
    for value, chance in [(-1, 0), (HALF, "1/8"), (1, "1/2"), (3 * HALF, "7/8"), (5, 1)]:
        assert solution.chance(True).subs(t, value) == sp.S(chance)
        assert solution.at(t=value).chance(True) == sp.S(chance)


@pytest.mark.slow
def test_a_formula_in_two_symbols_agrees_with_solving_at_their_values():
    solution = solved(lambda luck: p * luck.uniform() < t < luck.uniform() + p)
    formula = solution.chance(True)
    for a in map(sp.S, ["-3/2", "-1/3", "2/5", "7/3"]):
        for b in map(sp.S, ["-1/2", "1/7", "4/5", "3"]):
            assert formula.subs({p: a, t: b}) == solution.at(p=a, t=b).chance(True)


def test_a_loop_that_a_symbol_can_close():
    solution = Game(lambda state, luck: End(1) if luck.uniform() < t else state, 0).solve()
    assert [solution.turns.subs(t, value) for value in (-1, 0, HALF, 2)] == [oo, oo, 2, 1]
    assert [solution.never.subs(t, value) for value in (0, HALF)] == [1, 0]


def test_bayes_billiards():
    def billiards(luck):
        bias = luck.uniform()
        return luck.heads(4, bias), bias

    solution = solved(billiards)
    assert solution.flips == 4
    assert solution.chances.map(lambda pair: pair[0]) == dict.fromkeys(range(5), Rational(1, 5))
    posterior = solution.given(lambda pair: pair[0] == 3).chances.map(lambda pair: pair[1])
    assert (posterior.mean, posterior.pdf(HALF)) == (Rational(4, 6), Rational(20, 16))


def test_waiting_for_a_gap_in_the_traffic():
    def turn(state, luck):
        luck.score(gap := luck.exponential())
        return End(gap) if gap > 1 else state

    solution = Game(turn, 0).solve()
    assert (solution.turns, solution.score, solution.payoff) == (E, E, 2)
    assert solution.score_variance == E**2 - 2 * E
    assert solution.given(lambda gap: gap > 2).score == E + 1
    assert solution.chances.cdf(2) == 1 - 1 / E


def test_conditioning_on_an_ending_leaves_out_the_games_that_never_end():
    def turn(state, luck):
        x = luck.uniform()
        return End(x) if state == "start" and x < 1 / 2 else "stuck"

    solution = Game(turn, "start").solve()
    assert (solution.never, solution.chances.never, solution.payoff) == (HALF, HALF, HALF**3)
    ended = solution.given(lambda x: True)
    assert (ended.never, ended.turns, ended.chances.mean) == (0, 1, Rational(1, 4))
    assert solution.from_state("stuck").never == 1
    with pytest.raises(TossupError, match="never ends"):
        _ = solution.chances.mean


def test_a_few_turns_that_carry_draws_are_counted_as_turns():
    def turn(state, luck):
        left, last = state
        x = luck.uniform()
        return End(left) if x < last or not left else (left - 1, x)

    solution = Game(turn, (3, 0)).solve()
    assert solution.lengths(4) == [0, 0, HALF, Rational(1, 3), Rational(1, 6)]
    assert solution.given(lambda left: left < 2).payoff == Rational(2, 3)


def test_after_and_long_run():
    game = Game(lambda state, luck: int(luck.uniform(0, 2 + state) > 1), 0)
    assert game.after(2) == {0: Rational(5, 12), 1: Rational(7, 12)}
    assert game.long_run() == {0: Rational(2, 5), 1: Rational(3, 5)}


def keeping(told):
    def turn(left, luck, you):
        x = luck.uniform()
        if left == 1 or you.choose(["keep", "again"], knowing=told(x)) == "keep":
            return End(x)
        return left - 1

    return Game(turn, 3)


@pytest.mark.slow
def test_choices():
    game = keeping(lambda x: x)
    best = game.following(lambda left, x: "keep" if x > (5 / 8 if left == 3 else t) else "again")
    assert best.solve().payoff.subs(t, HALF) == Rational(89, 128)
    assert keeping(lambda x: math.floor(8 * x)).best().value == Rational(89, 128)
    assert keeping(lambda x: None).best().value == HALF
    with pytest.raises(TossupError, match="knowing a continuous draw"):
        game.best()
    with pytest.raises(TossupError, match="does not say what is known"):
        keeping(lambda x: ...).best()


@pytest.mark.parametrize(
    ("outcome", "message"),
    [
        (lambda luck: luck.exponential(0), "rate of luck.exponential is 0"),
        (lambda luck: luck.exponential(luck.uniform(-1, 1)), "a draw that can be negative"),
        (lambda luck: luck.normal(0, -1), "sd of luck.normal is -1"),
        (lambda luck: luck.poisson("many"), "not a number"),
        (lambda luck: luck.uniform(2, 1), "low above high"),
        (lambda luck: luck.uniform(luck.uniform(0, 2), 1), "low above high"),
        (lambda luck: luck.uniform(0, math.inf), "not a finite number"),
        (lambda luck: math.sqrt(luck.uniform()), r"np\.sqrt"),
        (lambda luck: float(luck.uniform()), "Leave out float"),
        (lambda luck: {luck.uniform(): 1}, "key of a dict"),
        (lambda luck: "abc"[luck.uniform(0, 3)], r"int\(x\)"),
        (lambda luck: np.log(luck.uniform(-1, 1)), "can be negative"),
        (lambda luck: luck.flip(luck.uniform(0, 2)), "below 0 or above 1"),
        (lambda luck: luck.uniform() < math.sin(1), "not exact"),
        (lambda luck: luck.uniform() < random.choice([0.2, 0.7]), "from luck, not from random"),
        (lambda luck: luck.uniform() < (0.2 if luck.flip() else 0.7), "never changes anything"),
        (lambda luck: luck.choose("ab", weights=[luck.uniform(), 1]), "Choose in steps"),
        (lambda luck: luck.heads(luck.poisson(2)), "game.simulate"),
        (lambda luck: luck.poisson(1) < luck.poisson(2), "compared with each other"),
        (lambda luck: int(luck.exponential()), "too many such values"),
        (lambda luck: sum(luck.uniform() for _ in range(12)) < 6, "1,100 corners"),
        (lambda luck: sum(luck.uniform() for _ in range(51)), "more than 50 continuous draws"),
    ],
)
def test_bad_rules(outcome, message):
    with pytest.raises(TossupError, match=message):
        _ = solved(outcome).payoff


def test_bad_questions(monkeypatch):
    solution = solved(lambda luck: luck.exponential(rate))
    for ask, message in [
        (lambda: solution.given(0.5), "chance 0"),
        (lambda: solution.given(lambda x: x < 0), "chance 0"),
        (lambda: solution.chance(True), "never True"),
        (lambda: solution.chance(lambda x: x + 1), "True or False"),
        (lambda: solution.chance(lambda x: math.exp(x) < 2), r"^The function asks .* np\.exp"),
        (lambda: solution.at({rate: 0}), "make lambda positive"),
    ]:
        with pytest.raises(TossupError, match=message):
            ask()
    monkeypatch.setattr(cases, "MOST_SECONDS", -1)
    with pytest.raises(TossupError, match="seconds"):
        _ = solution.payoff


def test_two_ways_to_write_one_formula_are_equal():
    def solved(formula):
        return Game(lambda _, luck: End(formula(luck.uniform(), luck.uniform())), 0).solve()

    assert solved(lambda u, v: u / (u + v) + v / (u + v)).chances == {1: 1}
    assert solved(lambda u, v: u / (u + v) == 1 / (1 + v / u)).chance(True) == 1
    assert solved(lambda u, v: np.exp(-200 * u * v) == 0).chance(True) == 0
    with pytest.raises(TossupError, match="equal over a range"):
        solved(lambda u, v: np.arcsin(np.sin(3 * u)) == 3 * u).chance(True)

"""The working for continuous draws. SymPy integrates each line afresh, from its text."""

import random
from fractions import Fraction

import pytest
import sympy
from sympy import Rational, exp

from tossup import End, Game, TossupError
from tossup.working import derive


def once(draw):
    return Game(lambda state, luck: End(draw(luck)), 0)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_every_line_is_true(seed, assert_true):
    rng = random.Random(seed)
    a, b, c = (rng.choice([-2, -1, 1, 2]) for _ in "abc")
    combine, limit = rng.choice([min, max, lambda u, v: abs(u - v)]), Fraction(rng.randint(1, 3), 4)

    def draw(luck):
        x = luck.uniform()
        y = luck.uniform(0, 2) if seed % 2 or luck.flip("1/3") == "H" else luck.uniform(-1, 1)
        return combine(a * x + b * y, c * x)

    def is_low(value):
        return value < limit

    game = once(draw)
    solution = game.solve()
    assert_true(derive(game, is_low), {"Pr(A)": solution.chance(is_low)})
    assert_true(derive(game, payoff=True), {"E[W]": solution.payoff})


@pytest.mark.parametrize(
    ("draw", "shown"),
    [
        (lambda luck: luck.poisson(3) == 2, "where N = 2."),
        (lambda luck: luck.poisson(1) + luck.poisson(2) > 1, "Poisson, here with mean 3"),
        (lambda luck: abs(luck.normal(1, 3) - luck.normal(0, 4)) < 2, "Phi(1/5) - Phi(-3/5)"),
        (lambda luck: max(luck.uniform(), luck.uniform()) < 0.5, "(y, 0, 1/2), (x, 0, 1/2))"),
        (lambda luck: sum(luck.uniform() for _ in range(4)) < 1, "integral over 4 draws"),
        (lambda luck: luck.normal(170, 10) > 185, "= 1 - Phi(3/2) ≈ 0.0668"),
        (lambda luck: luck.normal(0, 2) ** 2 + luck.normal(0, 2) ** 2 > 1, "polar"),
        (lambda luck: (x := luck.normal()) > 0 and x + luck.normal() > 0, "angle of 3*pi/4"),
    ],
)
def test_the_method_suits_the_draws(draw, shown, assert_true):
    derivation = derive(once(draw), True)
    assert shown in repr(derivation)
    assert_true(derivation, {"Pr(A)": once(draw).solve().chance(True)})


@pytest.mark.slow
def test_a_conditional_chance_and_mean(assert_true):
    def coin(luck):
        bias = luck.uniform()
        return luck.heads(3, bias), bias

    derivation = derive(once(coin), lambda o: o[1] > 0.5, given=lambda o: o[0] == 3)
    assert_true(derivation, {"Pr(B)": Rational(1, 4), "Pr(A | B)": Rational(15, 16)})
    wait = derive(once(lambda luck: luck.exponential(2)), payoff=True, given=lambda x: x > 1)
    assert_true(wait, {"Pr(B)": exp(-2), "E[X | B]": Rational(3, 2)})
    assert "W" not in repr(wait)


def test_discrete_states_have_their_moves_integrated():
    def duel(shooter, luck):
        return End(shooter) if luck.uniform() + luck.uniform() < 0.5 else 1 - shooter

    derivation = derive(Game(duel, 0), 0)
    assert derivation.steps[0].result.rhs == Rational(1, 8)
    assert derivation.answer == 1 / (2 - Rational(1, 8))
    assert derive(Game(duel, 0), 0, after=2).answer == Rational(7, 8) ** 2


def test_the_solution_of_a_loop_fits_each_of_its_equations():
    def turn(so_far, luck):
        so_far += luck.uniform()
        return End("past") if so_far > 1 else so_far

    derivation = derive(Game(turn, 0), length="turns")
    solution, start = (step.result for step in derivation.steps[-2:])
    f = sympy.Lambda(solution.lhs.args, solution.rhs)
    equations = [equation for step in derivation.steps for equation in step.equations]
    assert {sympy.Integral, sympy.Derivative} <= {
        type(part) for e in equations for part in sympy.preorder_traversal(e)
    }
    for equation in equations:
        gap = (equation.lhs - equation.rhs).replace(solution.lhs.func, f).subs(start.lhs, sympy.E)
        assert sympy.simplify(gap.doit()) == 0, equation
    assert start == sympy.Eq(solution.lhs.func(0), sympy.E, evaluate=False)
    with pytest.raises(TossupError, match="game.solve"):
        derive(Game(turn, 0), length="turns", variance=True)


@pytest.mark.slow
def test_a_start_with_rules_of_its_own_has_an_unknown_of_its_own():
    def turn(so_far, luck):
        so_far += luck.uniform(0, 2) if isinstance(so_far, int) else luck.uniform()
        return End("past") if so_far > 1 else so_far

    derivation = derive(Game(turn, 0), length="turns")
    assert "let m be the same from state 0" in derivation.steps[0].words
    assert derivation.steps[-1].result == sympy.Eq(sympy.Symbol("m"), (1 + sympy.E) / 2)

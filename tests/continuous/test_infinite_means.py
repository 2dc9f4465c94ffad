"""A mean is a number, or infinite, or is refused: ∞ - ∞ never cancels."""

from functools import cache

import numpy as np
import pytest
import sympy as sp
from sympy import oo

from tossup import Density, End, Game, TossupError
from tossup._solvers.integrals import closed

x, t = sp.symbols("x t")


def solved(outcome):
    return Game(lambda state, luck: End(outcome(luck)), 0).solve()


@cache
def cauchy():
    return Density(1 / (1 + x**2), (x, -oo, oo))


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    "outcome",
    [
        lambda luck: luck.uniform(-1, 1) / luck.uniform(),
        lambda luck: luck.uniform(-1, 1) * np.exp(luck.exponential()),
        lambda luck: (luck.poisson(2) - 2) / luck.uniform(),
        lambda luck: (-1) ** luck.poisson(2) / luck.uniform(),
        slow(lambda luck: luck.normal() * np.exp(luck.exponential())),
        slow(lambda luck: luck.uniform(-1, 2) / luck.uniform()),
        slow(lambda luck: luck.normal() / luck.uniform()),
        slow(lambda luck: luck.normal() / luck.normal()),
        slow(lambda luck: 1 / (2 * luck.uniform() - 1)),
        slow(lambda luck: 1 / luck.normal(170, 10)),  # the pole has a factor of exp(-144)
        slow(lambda luck: np.tan(np.pi * luck.uniform())),
        slow(lambda luck: ((u := luck.uniform()) - (v := luck.uniform())) / (u + v) ** 3),
        slow(lambda luck: luck.draw(cauchy()) + luck.draw(cauchy())),
        # Given the first draw, each of these has mean 0.
        slow(lambda luck: luck.normal(0, 1 / luck.uniform())),
        slow(lambda luck: luck.uniform(-(width := 1 / luck.uniform()), width)),
        slow(lambda luck: luck.exponential(rate := luck.uniform()) - luck.exponential(rate)),
    ],
)
def test_a_mean_with_infinite_parts_of_each_sign_does_not_exist(outcome):
    with pytest.raises(TossupError, match="does not exist"):
        _ = solved(outcome).payoff


@pytest.mark.parametrize(
    ("outcome", "mean"),
    [
        (lambda luck: (luck.poisson(2) + 1) / luck.uniform(), oo),
        (lambda luck: (luck.poisson(1) - luck.poisson(1)) * np.exp(luck.exponential(2)), 0),
        slow(lambda luck: (luck.poisson(2) - 1) / luck.uniform(1 / 2, 1), 2 * sp.log(2)),
        slow(lambda luck: 1 / luck.uniform() + luck.normal(), oo),
        slow(lambda luck: 1 / (u := luck.uniform()) - 1 / u**2, -oo),
        slow(lambda luck: 1 / (luck.exponential() - 60) ** 2, oo),
        slow(lambda luck: luck.uniform(-1, 1) / np.sqrt(luck.uniform()), 0),
        slow(lambda luck: luck.normal(0, luck.exponential()), 0),
        slow(lambda luck: np.sin(wait := luck.exponential()) * wait, sp.S.Half),
    ],
)
def test_a_mean_with_at_most_one_infinite_part(outcome, mean):
    assert solved(outcome).payoff == mean


@pytest.mark.slow
def test_generating_functions_outside_their_domains():
    geometric = solved(lambda luck: luck.poisson(luck.exponential())).chances
    assert [geometric.generating_function(z) for z in (-1, 2)] == [sp.Rational(1, 3), oo]
    with pytest.raises(TossupError, match="does not exist"):
        geometric.generating_function(-5)
    mgf = cauchy().mgf(t)
    assert [mgf.subs(t, value) for value in (-1, 0, 1)] == [oo, 1, oo]
    assert Density(x**-3, (x, 1, oo)).mgf(1e-6) == oo


@pytest.mark.slow
def test_nor_may_the_parts_cancel_within_each_turn_of_a_loop():
    def turn(total, luck):
        luck.score(luck.uniform(-1, 1) / total if total > 0 else 0)
        total += luck.uniform()
        return End("past") if total > 1 else total

    with pytest.raises(TossupError, match="no exact answer"):
        _ = Game(turn, 0).solve().score


@pytest.mark.slow
def test_a_density_whose_area_has_no_closed_form_can_be_used(monkeypatch):
    monkeypatch.setattr(closed, "antiderivative", lambda f, x: None)
    student = Density((2 + x**2) ** sp.Rational(-3, 2), (x, -oo, oo))
    assert student.map(lambda u: u * u).mean == oo


@pytest.mark.slow
def test_an_infinite_gain_does_not_hide_an_endless_loss():
    def turn(state, luck):
        luck.score(1 / luck.uniform() if state == "start" else -1)
        return "paying"

    with pytest.raises(TossupError, match="does not exist"):
        _ = Game(turn, "start").solve().score


def test_a_heavy_tail_has_an_mgf_only_up_to_zero():
    mgf = Density(x**-3, (x, 1, oo)).mgf(t)
    assert (mgf.subs(t, sp.Rational(1, 1000)), mgf.subs(t, 0)) == (oo, 1)
    by_quadrature = sp.Integral(2 * sp.exp(-x) / x**3, (x, 1, oo)).evalf()
    assert float(mgf.subs(t, -1)) == pytest.approx(float(by_quadrature))

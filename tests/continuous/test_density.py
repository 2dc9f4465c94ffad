"""The verbs of a `Density`."""

import numpy as np
import pytest
import sympy as sp
from sympy import Rational, exp, oo, sqrt

from tossup import Density, Distribution, End, Game, TossupError, die

x, t, rate, length = sp.symbols("x t lambda L")
HALF = Rational(1, 2)


def of(outcome):
    return Game(lambda state, luck: End(outcome(luck)), 0).solve().chances


def test_it_has_every_verb_of_a_distribution():
    verbs = {name for name in dir(Distribution) if not name.startswith("_")} - set(dir(dict))
    assert verbs <= set(dir(Density))


def test_a_formula_is_scaled():
    ramp = Density(5 * x, (x, 0, 1))
    assert (ramp.pdf(HALF), ramp.pdf(2), ramp.cdf(HALF), ramp.cdf(oo)) == (1, 0, HALF**2, 1)
    assert (ramp.mean, ramp.sd, ramp.quantile(t)) == (Rational(2, 3), sqrt(2) / 6, sqrt(t))
    assert (ramp.mgf(1), ramp.chance(0.5), ramp.quantile(0), ramp.quantile(1)) == (2, 0, 0, 1)
    assert ramp.distance(Density(1, (x, 0, 1))) == Rational(1, 4)
    assert Density(1, (x, 0, np.pi)).mean == sp.pi / 2


@pytest.mark.slow
def test_a_formula_in_pieces():
    tent = Density(1 - abs(x), (x, -1, 1))
    assert (tent.variance, tent.median, tent.cdf(HALF)) == (Rational(1, 6), 0, Rational(7, 8))
    flat = Density(1, (x, 0, 1))
    assert (flat - flat).distance(tent) == 0
    assert of(lambda luck: luck.draw(tent) > luck.uniform()).chance(True) == Rational(1, 6)


def test_sums_and_maps():
    flat = Density(1, (x, 0, 1))
    assert flat.total(4).cdf(1) == Rational(1, 24)
    assert ((die() + flat).cdf(2.5), (flat - die()).mean, (3 - flat / 2).mean) == (
        HALF**2,
        -3,
        Rational(11, 4),
    )
    assert flat.map(lambda u: int(3 * u)) == dict.fromkeys(range(3), Rational(1, 3))
    assert flat.map(lambda u: -np.log(u)).cdf(1) == 1 - exp(-1)


@pytest.mark.slow
def test_symbols():
    wait = of(lambda luck: luck.exponential(rate))
    assert (wait.median, wait.variance, wait.pdf(0)) == (sp.log(2) / rate, rate**-2, rate)
    assert [wait.mgf(t).subs({rate: 2, t: value}) for value in (1, 2, 3)] == [2, oo, oo]
    assert wait.given(lambda w: w > 3).mean.expand() == 3 + 1 / rate
    assert float(wait.total(2).median.subs(rate, 1)) == pytest.approx(1.678346990)
    two = of(lambda luck: luck.uniform(0, length) + luck.uniform(0, length))
    assert (two.median, two.pdf(x).subs({length: 2, x: 3})) == (length, Rational(1, 4))


def test_with_an_atom_only_pdf_is_refused():
    capped = of(lambda luck: min(luck.exponential(), 2))
    assert (capped.chance(2), capped.mean, capped.quantile(0.99)) == (exp(-2), 1 - exp(-2), 2)
    assert [capped.cdf(x).subs(x, value) for value in (1, 2)] == [1 - exp(-1), 1]
    assert capped.given(2) == {2: 1}
    assert (capped + capped).chance(4) == exp(-4)
    with pytest.raises(TossupError, match="exactly 2 with chance"):
        capped.pdf(x)


def test_a_count():
    count = of(lambda luck: luck.poisson(3))
    assert (count.mean, count.variance, count.median, count.chance(1)) == (3, 3, 3, 3 * exp(-3))
    assert count.generating_function(t) == exp(3 * t - 3)
    assert count.total(3).chance(0) == exp(-9)
    with pytest.raises(TossupError, match="no density"):
        count.pdf(x)


def test_wedges_that_make_a_right_angle_leave_no_arcsine():
    def beyond(luck):
        first = luck.normal()
        return first > abs(0.6 * first + 0.8 * luck.normal())

    assert of(beyond).chance(True) == sp.Rational(1, 4)


def test_sums_of_normals_are_normal():
    bell = of(lambda luck: luck.normal(1, 2)).total(4)
    assert (bell.median, bell.sd, bell.pdf(4)) == (4, 4, 1 / (4 * sqrt(2 * sp.pi)))


@pytest.mark.slow
def test_infinite_moments():
    pareto = Density(x**-3, (x, 1, oo))
    assert (pareto.mean, pareto.variance, (-pareto.map(lambda u: u * u)).mean) == (2, oo, -oo)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Density(x, (x, -1, 2)), "negative"),
        (lambda: Density((x - HALF) ** 2 - 1e-8, (x, 0, 1.3)), "negative"),
        (lambda: Density(1 / x, (x, 0, 1)), "integral of the density is oo"),
        (lambda: Density(0, (x, 0, 1)), "integral of the density is 0"),
        (lambda: Density(1, (x, 1, 0)), "low below high"),
        (lambda: Density(lambda u: u, (x, 0, 1)), "SymPy formula"),
        (lambda: Density(x, (0, 1)), r"\(x, low, high\)"),
        (lambda: Density(x, (sp.Symbol("x", positive=True), 0, 1)), "both called x"),
        (lambda: Density(1, (x, 0, 1)).given(lambda u: u > 1), "chance 0"),
        (lambda: of(lambda luck: (luck.uniform(), 1)).mean, "not a number"),
        (lambda: of(lambda luck: 1 / luck.uniform(-1, 1)).mean, "does not exist"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises(TossupError, match=message):
        make()


@pytest.mark.slow
def test_a_quantile_is_found_when_the_distribution_function_holds_pi():
    cauchy = Density(1 / (1 + x**2), (x, -oo, oo))
    assert cauchy.quantile("3/4") == 1


def test_it_prints_each_case_with_its_own_range():
    flat = Density(1, (x, 0, 1))
    assert repr(flat + flat).endswith("= x for 0 < x <= 1, 2 - x for 1 < x <= 2, 0 otherwise")
    capped = flat.map(lambda u: min(2 * u, 1))
    assert repr(capped).endswith("cdf(x) = x/2 for 0 < x < 1, 1 for x >= 1, 0 otherwise")
    assert r"1 & \text{for } x \geq 1 \\ 0 & \text{otherwise}" in capped._repr_latex_()


def test_a_distribution_function_takes_the_upper_value_at_a_jump():
    capped = Density(x, (x, 0, 1)).map(lambda u: min(u, 1 / 2))
    assert capped.cdf(x).subs(x, HALF) == 1


def test_a_symbol_may_be_the_base_or_the_exponent_of_a_draw():
    a, flat = sp.Symbol("a", positive=True), Density(1, (x, 0, 1))
    assert flat.map(lambda u: u**a).cdf(x).subs({a: 2, x: HALF**2}) == HALF
    below_one = flat.map(lambda u: u**t).cdf(1)
    assert (below_one.subs(t, -1), below_one.subs(t, 1)) == (0, 1)
    assert Density(x ** (a - 1), (x, 0, 1)).cdf(HALF) == 2**-a


def test_a_moment_is_finite_for_just_the_right_exponents():
    a = sp.Symbol("a", positive=True)
    fifth = Density(x ** (-a - 1), (x, 1, oo)).map(lambda size: size**5).mean
    assert [fifth.subs(a, value) for value in (4, 5, 6)] == [oo, oo, 6]


def test_ends_that_are_hard_for_quadrature():
    assert Density(x**-1.1, (x, 1, oo)).cdf(1024) == HALF
    assert Density(exp(-x - exp(-x)), (x, -oo, oo)).cdf(0) == exp(-1)


def test_a_normal_density_is_known_by_its_formula():
    five = Density(exp(x - x**2), (x, -oo, oo)).total(5)
    assert (five.mean, five.variance, five.median) == (5 * HALF,) * 3


def test_a_condition_of_chance_0_has_no_mean_at_the_edge_of_a_symbol():
    mean = Density(1, (x, 0, 1)).given(lambda u: u > t).mean
    assert (mean.subs(t, HALF), mean.subs(t, 1)) == (Rational(3, 4), sp.nan)


def test_a_rounded_draw_equals_the_decimal():
    assert of(lambda luck: round(luck.uniform(), 1) == 0.3)[True] == Rational(1, 10)


@pytest.mark.parametrize(
    "event",
    [lambda n: n * n == 4, lambda n: n * n > 0, lambda n: 2**n == 4, lambda n: t <= n <= t, t],
)
def test_a_tie_of_a_count_is_not_taken_to_have_chance_0(event):
    with pytest.raises(TossupError, match="only a count or a sum of counts"):
        of(lambda luck: luck.poisson(3)).chance(event)


def test_a_count_may_be_compared_with_a_symbol_that_is_given_a_value_later():
    solution = Game(lambda state, luck: End(luck.poisson(3) == t), 0).solve()
    assert solution.at(t=1).chance(True) == 3 * exp(-3)


def test_a_piecewise_with_a_gap_is_refused():
    with pytest.raises(TossupError, match="a value on the whole range"):
        Density(sp.Piecewise((x, x < 1)), (x, 0, 2))


def test_a_quantile_formula_must_hold_at_every_level():
    # The cube root of 9t - 1 is not real for small t.
    with pytest.raises(TossupError, match="No closed form"):
        Density(x**2, (x, -1, 2)).quantile(t)


def test_a_root_of_a_square_may_leave_an_atom():
    def doubled_or_0(luck):
        u = luck.uniform(-1, 1)
        return np.sqrt(u * u) + u

    assert of(doubled_or_0).cdf(0) == HALF


def test_formulas_that_are_always_equal_are_not_taken_to_differ():
    def always_1(luck):
        u = luck.uniform()
        return np.sqrt(u * u + 2 * u + 1) - u

    with pytest.raises(TossupError, match="equal over a range"):
        of(always_1)


def test_corners_and_ends_that_are_not_linear():
    b = sp.Symbol("b", positive=True)
    assert Density(abs(sp.sin(x)), (x, 0, 2 * sp.pi)).cdf(3 * sp.pi / 2) == Rational(3, 4)
    assert Density(1, (x, 0, 1 / b)).mean == 1 / (2 * b)
    assert Density(exp(-abs(x - t) / b), (x, -oo, oo)).variance == 2 * b**2


def test_a_count_of_0_may_leave_an_atom():
    claims = Game(lambda state, luck: End(luck.poisson(1) * luck.uniform()), 0)
    assert claims.simulate(10_000, seed=1).share(0) == pytest.approx(1 / np.e, abs=0.02)
    with pytest.raises(TossupError, match="argument of another draw"):
        of(lambda luck: luck.uniform(0, luck.poisson(1)) == 0)


def test_a_point_on_a_circle_has_a_fixed_radius():
    def radius(luck):
        angle = luck.uniform(0, 2 * np.pi)
        return np.hypot(2 * np.cos(angle), 2 * np.sin(angle))

    assert of(radius) == {2: 1}

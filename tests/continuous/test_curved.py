"""Integrals over curved regions: known values, and random regions against a fine grid."""

import random
import sys

import numpy as np
import pytest
import sympy as sp
from sympy import Rational, exp, log, pi, sin, sqrt

from tossup import End, Game
from tossup._solvers.integrals import closed, normal
from tossup._solvers.integrals.curved import integrate_region

x, y, z, t = sp.symbols("x y z t", real=True)
slow = pytest.mark.slow


def expectation(f, normals, inequalities):
    walls = tuple(i.gts - i.lts for i in inequalities)
    return normal.expectation(sp.S(f), tuple(normals), walls)


def over_uniforms(f, *inequalities):
    draws = [s for s in (x, y, z) if sp.Tuple(f, *inequalities).has(s)]
    return integrate_region(f, draws, [*inequalities, *(i for s in draws for i in (s > 0, s < 1))])


@pytest.mark.parametrize(
    ("f", "inequalities", "value"),
    [
        (1, [y < sin(pi * x)], 2 / pi),
        (2 * x / (1 - x), [2 * x < 1], 2 * log(2) - 1),
        (1, [2 * sin(pi * x) > sqrt(3)], Rational(1, 3)),
        (1, [x * y < Rational(1, 2)], (1 + log(2)) / 2),
        (1 / x, [], sp.oo),
        pytest.param(sqrt(x**2 + y**2), [], (sqrt(2) + log(1 + sqrt(2))) / 3, marks=slow),
        pytest.param(1, [x**2 + y**2 + z**2 < 1], pi / 6, marks=slow),
        pytest.param(1, [y**2 > 4 * x * z], Rational(5, 36) + log(2) / 6, marks=slow),
    ],
)
def test_known_values(f, inequalities, value):
    assert over_uniforms(f, *inequalities) == sp.expand(value)


def test_a_distribution_function_holds_at_the_ends_of_its_cases():
    game = Game(lambda state, luck: End(luck.uniform() * luck.uniform()), 0)
    cdf = game.solve().chances.cdf(t)
    assert [cdf.subs(t, v) for v in (-1, 0, exp(-1), 1, 2)] == [0, 0, 2 / sp.E, 1, 1]


def test_a_wrong_antiderivative_is_not_believed(monkeypatch):
    monkeypatch.setattr(closed, "antiderivative", lambda f, x: x**3 / 3 + x / 10**6)
    found = closed.definite(x**2, (x, 0, 1))
    assert isinstance(found, sp.Integral)
    assert abs(found.evalf(40) - Rational(1, 3)) < 1e-39


def test_the_budget_stops_endless_work_and_leaves_no_tracer(monkeypatch):
    monkeypatch.setattr(closed, "BUDGET", 1000)
    tracer = sys.gettrace()
    assert closed.within_budget(lambda: max(iter(lambda: 0, 1))) is None
    assert sys.gettrace() is tracer


@slow
def test_a_double_integral_with_no_closed_form_evaluates():
    found = over_uniforms((x * y) ** (x * y))  # which is known to equal the integral of x**x
    assert found.has(sp.Integral)
    assert abs(found.evalf(12) - sum(Rational(-1, n) ** n * -1 for n in range(1, 25))) < 1e-11


@pytest.mark.parametrize("inequality", [sp.cos(x) > x, sin(100 * x) > 0])
def test_a_wall_that_cannot_be_solved_is_refused(inequality):
    with pytest.raises(closed.NoFormula, match="bounds.*simulate"):
        over_uniforms(1, inequality)


@slow
@pytest.mark.parametrize("seed", range(2, 10))
def test_random_regions_agree_with_a_grid(seed):
    rng = random.Random(seed)
    curves = [x * y, x**2 + y**2, y - x**2, x / (x + y), sqrt(x) + y, y * exp(x), x - y, y + log(x)]
    walls = [
        rng.choice([1, -1]) * (curve - Rational(rng.randint(1, 5), 6))
        for curve in rng.sample(curves[:5] if seed % 2 else curves[5:], 1)
    ] + [rng.choice([x, y]) - Rational(rng.randint(1, 4), 8)]
    f = rng.choice([1, x, x * y, 1 / (1 + x)])
    grid = np.meshgrid(*[(np.arange(700) + 0.5) / 700] * 2)
    values = sp.lambdify([x, y], [f, *walls])(*grid)
    on_grid = np.mean(values[0] * (values[1] > 0) * (values[2] > 0))
    assert float(over_uniforms(f, *(g > 0 for g in walls))) == pytest.approx(on_grid, abs=2e-3)


def test_known_values_of_normal_draws():
    rho = sp.Symbol("rho")
    both = expectation(1, [x, y], [x > 0, rho * x + sqrt(1 - rho**2) * y > 0])
    assert both == Rational(1, 4) + sp.asin(rho) / (2 * pi)
    assert expectation(exp(t * (3 + x + y)), [x, y], []) == exp(t**2 + 3 * t)
    product = expectation(exp(t * x * (y + 1)), [x, y], [])
    assert product.subs(t, Rational(3, 5)) == 5 * exp(Rational(9, 32)) / 4
    assert product.subs(t, -1) == product.subs(t, 2) == sp.oo
    assert expectation(x**6, [x], []) == 15
    assert expectation(1, [x, y], [x**2 + y**2 < 1]) == 1 - exp(-Rational(1, 2))
    assert expectation(3 * x, [x, y, z], [x > y, x > z]) == 3 / (2 * sqrt(pi))


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=slow) for n in range(2, 10))])
def test_random_half_planes_of_normals_agree_with_a_grid(seed):
    rng = random.Random(seed)
    count = 1 if seed % 3 == 0 else 2 + (seed % 3 == 1 and seed > 5)
    offset = 0 if seed % 3 == 1 else 1
    walls = [
        rng.randint(1, 3) * rng.choice([x, -x])
        + rng.randint(-2, 2) * y
        + offset * rng.randint(0, 2)
        for _ in range(count)
    ]
    f = rng.choice([1, x, x * y, y**2] + [exp(x / 2)] * offset)
    grid = np.meshgrid(np.linspace(-7.01, 7, 1100), np.linspace(-7, 7.003, 1001))
    weights = np.exp(-(grid[0] ** 2 + grid[1] ** 2) / 2)
    first, *sides = sp.lambdify([x, y], [f, *walls])(*grid)
    on_grid = np.average(first * np.all(np.array(sides) > 0, axis=0), weights=weights)
    found = expectation(f, [x, y], [g > 0 for g in walls])
    assert float(found) == pytest.approx(on_grid, abs=5e-3)


@slow
def test_a_mean_that_diverges_on_a_thin_strip_is_infinite():
    inside = [x > 0, x < Rational(101, 100), y > 0]
    assert integrate_region(exp(x * y - y), [x, y], inside) == sp.oo

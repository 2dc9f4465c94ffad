"""Games that keep a continuous draw in their state."""

import random
from fractions import Fraction

import pytest
import sympy as sp
from sympy import E, Rational, exp

from tossup import End, Game, TossupError

slow = pytest.mark.slow
rate, time = sp.symbols("rate time", positive=True)


def passing(target):
    def turn(total, luck):
        total += luck.uniform()
        return End(total) if total > target else total

    return Game(turn, start=0)


def rising(last, luck):
    draw = luck.uniform()
    return draw if draw > last else End("fell")


def zigzag(state, luck):
    last, up = state
    draw = luck.uniform()
    return (draw, not up) if (draw > last) == up else End(up)


def product(x, luck):
    x *= luck.uniform()
    return End("small") if x < 0.1 else x


def lazy(total, luck):
    total += luck.uniform() if luck.flip("1/3") == "H" else 0
    return End("past") if total > 1 else total


@slow
def test_every_question_about_passing_one():
    solution, z = passing(1).solve(), sp.Symbol("z")
    assert (solution.turns, solution.payoff, solution.never) == (E, E / 2, 0)
    assert solution.turns_variance == 3 * E - E**2
    assert solution.lengths(4) == [0, 0, Rational(1, 2), Rational(1, 3), Rational(1, 8)]
    assert sp.expand(solution.turns_generating_function(z) - 1 - (z - 1) * exp(z)) == 0
    assert solution.from_state(0.5).turns == sp.sqrt(E)


@slow
def test_the_forward_and_backward_equations_agree():
    solution, late = passing(1).solve(), lambda total: total > 1.5
    assert solution.chance(late) == sp.expand(solution.chances.chance(late)) == sp.sqrt(E) - E / 2
    assert solution.chances.mean == E / 2
    halves = [(solution.chance(e), solution.given(e).turns) for e in (late, lambda x: x <= 1.5)]
    assert sum(chance * turns for chance, turns in halves).equals(E)


@pytest.mark.parametrize(
    ("game", "turns"),
    [
        (passing(2), E**2 - E),
        (Game(rising, 0), E),
        (Game(product, 1), 1 + sp.log(2) + sp.log(5)),
        pytest.param(Game(lazy, 0), 3 * E, marks=slow),
        pytest.param(Game(zigzag, (0, True)), (1 + sp.sin(1)) / sp.cos(1), marks=slow),
    ],
)
def test_known_lengths(game, turns):
    assert game.solve().turns == turns


@slow
def test_exponential_waits_give_a_poisson_count():
    def turn(now, luck):
        now += luck.exponential(rate)
        if now > time:
            return End(now - time)
        luck.score(1)
        return now

    solution = Game(turn, start=0).solve()
    assert solution.score == solution.turns_variance == rate * time
    assert solution.lasts(3) == exp(-rate * time) * (rate * time) ** 2 / 2
    assert solution.payoff == 1 / rate
    assert solution.at(time=2).score == 2 * rate


@slow
def test_draws_that_are_kept_for_a_few_turns():
    def turn(cuts, luck):
        if len(cuts) < 2:
            return (*cuts, luck.uniform())
        luck.score(cuts[0])
        return End(max(cuts))

    solution = Game(turn, start=()).solve()
    assert (solution.turns, solution.score) == (3, Rational(1, 2))
    assert solution.chances.cdf(0.5) == Rational(1, 4)
    assert solution.given(lambda x: x < 0.5).score == Rational(1, 4)


def counting(state, luck):
    total = state[0] + luck.uniform()
    return End(state[1] + 1) if total > 1 else (total, state[1] + 1)


def wandering(x, luck):
    x += luck.normal()
    return End("out") if abs(x) > 1 else x


@pytest.mark.parametrize(
    ("game", "reason"),
    [
        (Game(lambda x, luck: luck.uniform(), 0), "may never end"),
        pytest.param(Game(wandering, 0), "differential equation", marks=slow),
        pytest.param(Game(counting, (0, 0)), "leave them out of the state", marks=slow),
        pytest.param(passing(time), "size of a symbol", marks=slow),
    ],
)
def test_other_loops_are_refused(game, reason):
    with pytest.raises(TossupError, match=f"{reason}.*bounds.*simulate"):
        game.solve().turns  # noqa: B018


@slow
@pytest.mark.parametrize("seed", [0, 1, 4])
def test_random_loops_agree_with_simulation(seed):
    rng = random.Random(seed)
    target, stop = Fraction(rng.randint(2, 4), 2), Fraction(rng.randint(0, 2), 5)
    low, jump = Fraction(rng.randint(0, 1), 2), Fraction(rng.randint(0, 1), 2)

    def turn(x, luck):
        if luck.flip(stop) == "H":
            return End(x)
        if luck.flip() == "H":
            x += jump
        else:
            x += luck.exponential(2) if seed % 3 == 0 else luck.uniform(low, 1)
        luck.score(x)
        return End(-1) if x > target else x

    game = Game(turn, start=0.25)
    solution, played = game.solve(), game.simulate(200_000, seed=seed)
    for question in ("turns", "payoff", "score"):
        exact = float(getattr(solution, question))
        assert exact == pytest.approx(getattr(played, question), rel=0.015, abs=0.01)


def test_the_variance_of_a_total_that_a_coin_may_reset():
    def turn(total, luck):
        total = 0 if luck.flip() == "H" else total + luck.uniform()
        return End(total) if total > 1 else total

    root = exp(Rational(1, 2))
    variance = Game(turn, start=0).solve().turns_variance
    assert float(variance) == pytest.approx(float(2 * root * (4 - root) / (2 - root) ** 2))

import pytest
import sympy
from sympy import Rational as R

from tossup import End, Game, TossupError


def encloses(bounds, outcome, answer, tolerance):
    low, high = bounds.chance(outcome)
    return low.is_Rational and low <= answer <= high and high - low <= tolerance


def walk(up):
    def turn(height, luck):
        height += 1 if luck.flip(up) == "H" else -1
        return height or End("ruin")

    return Game(turn, 1)


def markers(count):
    def turn(places, luck):
        places = tuple(place + (luck.flip() == "H") for place in places)
        return End(places.index(max(places))) if places.count(max(places)) == 1 else places

    return Game(turn, (0,) * count)


@pytest.mark.parametrize(("count", "tolerance"), [(3, R(1, 10**12)), (4, R(1, 10**4))])
def test_the_marker_race(count, tolerance):
    assert encloses(markers(count).bounds(tolerance), 0, R(1, count), tolerance)


def test_a_slow_fair_walk():
    assert encloses(walk("1/2").bounds(1e-3), "ruin", 1, R(1, 1000))


def test_infinitely_many_outcomes():
    bounds = Game(lambda n, luck: n + 1 if luck.flip() == "H" else End(n), 0).bounds("1e-40")
    assert encloses(bounds, 3, R(1, 16), R(1, 10**40))
    assert encloses(bounds, 5000, R(1, 2**5001), R(1, 10**40))


def test_printed_bounds_are_rounded_outwards():
    bounds = Game(lambda n, luck: n + 1 if luck.flip() == "H" else End(n % 2), 0).bounds("1/50")
    low, high = map(R, repr(bounds).splitlines()[2].split()[1:])
    assert (low, high) == (R("0.3333"), R("0.3334"))


@pytest.mark.parametrize("wide", [False, True])
def test_mass_caught_in_a_loop_is_not_in_doubt(wide):
    def turn(state, luck):
        if state in ("a", "b"):
            return luck.choose("ab", chances=[1 / sympy.E, 1 - 1 / sympy.E])
        x, y, z = state
        onward = [(x + 1, y, z), (x, y + 1, z), (x, y, z + 1)] if wide else [(x + 1, 0, 0)]
        return luck.choose([End("out"), "a"]) if luck.roll(4) == 1 else luck.choose(onward)

    assert encloses(Game(turn, (0, 0, 0)).bounds(1e-4), "out", R(1, 2), R(1, 10**4))


def test_an_irrational_chance():
    up = 1 / sympy.E
    game = Game(lambda n, luck: n + 1 if luck.flip(up) == "H" else End(n % 2), 0)
    assert encloses(game.bounds(1e-25), 1, up / (1 + up), R(1, 10**25))


def test_a_game_that_drifts_away():
    with pytest.raises(TossupError, match=r"cannot reach .* still 0\.5 apart.*repeats_beyond"):
        walk("2/3").bounds(1e-3, max_states=2000)


@pytest.mark.parametrize("tolerance", [0, -1, "wide", float("nan"), sympy.Symbol("t")])
def test_a_bad_tolerance(tolerance):
    with pytest.raises(TossupError):
        walk("1/3").bounds(tolerance)

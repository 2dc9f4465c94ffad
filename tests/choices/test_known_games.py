"""Published values, and what a reader does with a strategy."""

from fractions import Fraction
from functools import partial

import numpy
import pytest
from sympy import Rational, Symbol, oo

from tossup import End, Game, TossupError
from tossup._model import arithmetic
from tossup._solvers.mdp import evaluation

DOORS = (1, 2, 3)


def three_rolls(rolls_left, luck, you):
    face = luck.roll()
    if rolls_left == 1 or you.choose(["keep", "again"], knowing=face) == "keep":
        return End(face)
    return rolls_left - 1


def monty_hall(state, luck, you):
    car = luck.choose(DOORS)
    pick = you.choose(DOORS, knowing=None)
    opened = luck.choose([door for door in DOORS if door not in (car, pick)])
    final = you.choose([door for door in DOORS if door != opened], knowing=opened)
    return End("car" if final == car else "goat")


def betting(p, least=1):
    def turn(money, luck, you):
        stake = you.choose(range(least, min(money, 8 - money) + 1))
        money += stake if luck.flip(p) == "H" else -stake
        return End(money) if money in (0, 8) else money

    return Game(turn, start=3)


def pig(goal):
    def turn(state, luck, you, rival):
        yours, mine, theirs, held = state
        if held and (you if yours else rival).choose(["roll", "hold"]) == "hold":
            return not yours, theirs, mine + held, 0
        face = luck.roll()
        if face == 1:
            return not yours, theirs, mine, 0
        return End(yours) if mine + held + face >= goal else (yours, mine, theirs, held + face)

    return Game(turn, start=(True, 0, 0, 0))


def test_three_rolls():
    best = Game(three_rolls, start=3).best()
    assert best.value == Rational(14, 3)
    assert [face for face in range(1, 7) if best.strategy[3, face] == "keep"] == [5, 6]
    assert best.strategy.worths((3, 4)) == {"keep": 4, "again": Rational(17, 4)}
    assert best.by_state() == {3: Rational(14, 3), 2: Rational(17, 4), 1: Rational(7, 2)}
    assert "14/3" in repr(best) and "(2, 4)     keep" in repr(best)


def test_an_event_may_be_a_function():
    assert Game(three_rolls, start=3).best(lambda face: face >= 5).value == Rational(19, 27)


def test_monty_hall():
    game = Game(monty_hall, start="stage")
    best = game.best("car")
    assert best.value == Rational(2, 3)
    assert best.strategy.ties("stage") == DOORS
    assert best.strategy["stage", 1, 3] == 2
    assert game.following(lambda state, *known: known[0] if known else 1).solve().chance(
        "car"
    ) == Rational(1, 3)


def test_the_best_of_ten_candidates():
    def turn(seen, luck, you):
        leads = luck.flip(Fraction(1, seen)) == "H"
        if leads and you.choose(["hire", "pass"], knowing="leads") == "hire":
            return End(luck.flip(Fraction(seen, 10)) == "H")
        return End(False) if seen == 10 else seen + 1

    best = Game(turn, start=1).best(True)
    assert best.value == Rational(3349, 8400)
    assert list(best.strategy.values()) == ["pass"] * 3 + ["hire"] * 7


def test_red_and_black_cards():
    def turn(deck, luck, you):
        red, black = deck
        if not red + black or you.choose(["stop", "draw"]) == "stop":
            return End("done")
        gain = luck.choose([1, -1], weights=deck)
        luck.score(gain)
        return (red - 1, black) if gain == 1 else (red, black - 1)

    assert Game(turn, start=(3, 3)).best().value == Rational(17, 20)


def test_bold_play_against_the_odds_and_timid_play_with_them():
    best = betting("2/5").best(8)
    assert best.value == Rational(32, 125)
    assert best.strategy.ties(3) == (1, 3)
    assert set(betting("3/5").best(8).strategy.values()) == {1}


def test_betting_nothing_never_passes_for_winning():
    best = betting("2/5", least=0).best(8)
    assert best.value == best.game.solve().chance(8) == Rational(32, 125)
    assert best.strategy.worths(3)[0] == best.value
    assert best.strategy.ties(3) == (1, 3)


def test_waiting_for_ever_beats_paying():
    best = Game(
        lambda s, luck, you: End(-1) if you.choose(["pay", "wait"]) == "pay" else s, 0
    ).best()
    assert (best.value, best.strategy[0]) == (0, "wait")


@pytest.mark.parametrize("options", [("wait", "step"), ("step", "wait")])
def test_a_long_line_where_one_may_wait(options):
    def turn(x, luck, you):
        if you.choose(options) == "wait":
            return x
        x += luck.choose([-1, 1])
        return End(-1) if x == 0 else End(1) if x == 400 else x

    # Walk until one step from ruin, and wait there.
    best = Game(turn, start=200).best()
    low, high = Game(turn, start=200).best(tolerance=1e-8).value
    assert low <= best.value == Rational(199, 399) <= high
    assert (best.strategy.ties(1), best.strategy.ties(2)) == (("wait",), ("step",))


def test_a_score_that_never_stops_is_weighed_by_the_turn():
    def turn(state, luck, you):
        if state == "door":
            return luck.choose(["up", "down"]) if you.choose(["in", "out"]) == "in" else End(0)
        if state == "up":  # a choice within the turn does not make it last longer
            luck.score(you.choose([3], knowing=luck.flip()))
        else:
            luck.score(-2)
        return state

    with pytest.raises(TossupError, match="without end"):
        Game(turn, start="door").best()


def test_a_tolerance_too_fine_for_floats_is_met_exactly():
    def turn(state, luck, you):
        return End(you.choose([1, 10**400]) * Fraction(luck.roll(), 3))

    low, high = Game(turn, start=0).best(tolerance=1e-9).value
    assert low == high == Rational(7 * 10**400, 6)


def test_bounds_give_no_list_of_ties_that_may_be_short():
    strategy = betting("2/5").best(8, tolerance=1e-9).strategy
    assert strategy.ties(4) == (4,)
    assert strategy[3] in (1, 3)
    with pytest.raises(TossupError, match="cannot tell whether"):
        strategy.ties(3)


def test_a_rule_of_thumb_keeps_its_symbols():
    p = Symbol("p")
    bold = betting(p).following(lambda money, options: max(options))
    assert (bold.solve().chance(8) - p**2 * (2 - p)).expand() == 0


def test_pig_alone_counts_turns_by_score():
    def turn(state, luck, you):
        banked, held = state
        if not held:
            luck.score(-1)
        if you.choose(["hold", "roll"]) == "hold":
            return banked + held, 0
        face = luck.roll()
        if face == 1:
            return banked, 0
        return End("home") if banked + held + face >= 100 else (banked, held + face)

    low, high = Game(turn, start=(0, 0)).best(tolerance=1e-9).value
    assert round(float(-low), 4) == round(float(-high), 4) == 12.5452


def test_an_option_that_costs_for_ever_is_avoided():
    def turn(state, luck, you):
        luck.score(-1)
        return End(5) if state == "door" and you.choose(["in", "out"]) == "out" else "trap"

    assert Game(turn, start="door").best().strategy.worths("door") == {"in": -oo, "out": 4}


@pytest.mark.parametrize(("goal", "chance"), [(10, 0.709424), (20, 0.615559)])
def test_pig_for_two(goal, chance):
    value = pig(goal).best(True).value
    low, high = pig(goal).best(True, tolerance=1e-9).value
    assert round(float(value), 6) == chance
    assert low <= value <= high


def test_what_a_rule_of_thumb_costs_against_a_rival():
    def hold_at_4(state):
        return "hold" if state[3] >= 4 else "roll"

    game = pig(10)
    best = game.best(True)
    against_best = game.following(hold_at_4, rival=best.strategy).solve().chance(True)
    exploited = game.following(hold_at_4, rival=None).best(True).value
    assert exploited <= against_best < best.value
    assert game.following(best.strategy).solve().chance(True) == best.value
    assert game.following(best.strategy, rival=None).best(True).value == best.value
    assert game.following(None, rival=hold_at_4).best(True).value > best.value


def test_the_second_chooser_sees_the_first_choice():
    def pennies(state, luck, you, rival):
        return End((pick := you.choose("HT")) == rival.choose("HT", knowing=pick))

    best = Game(pennies, start=0).best(True)
    assert best.value == 0
    assert (best.strategy[0, "H"], best.strategy.chooser((0, "H"))) == ("T", "rival")


def test_rivals_need_to_know_only_what_matters():
    def turn(state, luck, you, rival):
        total = luck.roll() + luck.roll()
        offer = you.choose([total, 7], knowing=total)
        return End(rival.choose([offer, 9], knowing=offer))

    best = Game(turn, start=0).best()
    assert best.value == best.game.solve().payoff == Rational(21 * 7 + 5 * 8 + 10 * 9, 36)


def test_options_that_are_equal_keep_their_own_form():
    def turn(state, luck, you):
        return End(you.choose([False, True])) if state else 1 + you.choose([0, 1])

    assert Game(turn, start=0).best().strategy[1] is True


def test_a_turn_may_be_any_callable_with_settings():
    def turn(state, luck, you, most=2, *, times=1):
        return End(you.choose(n for n in range(most + 1)) * times * luck.roll())

    assert Game(turn, start=0).best().value == 7
    assert Game(partial(turn, most=4, times=2), start=0).best().value == 28


def test_best_play_can_be_simulated_and_played():
    game = Game(three_rolls, start=3).best().game
    assert game.play(seed=1).outcome in range(1, 7)
    assert game.simulate(1000, seed=1).games == 1000


def test_without_flint(monkeypatch):
    for module in (arithmetic, evaluation):
        monkeypatch.setattr(module, "flint", lambda: None)
    assert betting("2/5", least=0).best(8).value == Rational(32, 125)
    assert round(float(pig(10).best(True).value), 6) == 0.709424


def test_each_state_keeps_its_own_options_though_they_equal_those_of_the_last():
    def turn(state, luck, you):
        pick = you.choose([False, True] if state % 2 else [0, 1])
        return End(pick * luck.roll()) if state == 2 else state + 1

    strategy = Game(turn, start=0).best().strategy
    assert [repr(strategy.ties(state)) for state in range(3)] == ["(0, 1)", "(False, True)", "(1,)"]


@pytest.mark.parametrize("written", [list, tuple, iter, dict.fromkeys, numpy.array])
def test_options_in_any_order_keeping_collection_with_a_score_before_and_draws_after(written):
    def turn(state, luck, you):
        if state:
            luck.score(1)
        stake = you.choose(written([3, 5, 4]))
        if state < 2:
            luck.score(stake * luck.roll() * (luck.flip() == "H") if state else 0)
            return state + 1
        return End(stake * luck.roll(3))

    assert Game(turn, start=0).best().value == 2 + Rational(5 * 7, 4) + 5 * 2

import itertools
import random
import traceback

import numpy as np
import pytest
import sympy

from tossup import End, Game, TossupError
from tossup._model import limits

p, q = sympy.symbols("p q")

WAYS = {
    "solve": lambda game: game.solve(),
    "bounds": lambda game: game.bounds(1e-6),
    "simulate": lambda game: game.simulate(100, seed=0),
    "play": lambda game: game.play(seed=0),
}


def in_second_state(rule):
    return Game(lambda state, luck: (2, "HT") if state == "start" else rule(luck), "start")


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda luck: luck.choose("abc", chances=["1/3", "1/3", "1/4"]), "11/12, not 1.*weights="),
        (lambda luck: luck.choose("ab", chances=[p, q]), r"p \+ q, not 1"),
        (lambda luck: luck.choose("ab", chances=[-0.5, 1.5]), "negative"),
        (lambda luck: luck.choose("ab", weights=[-1, 2]), "negative"),
        (lambda luck: luck.choose("abc", chances=[p, -p, 1]), "negative"),
        (lambda luck: luck.flip(float("nan")), "finite"),
        (lambda luck: luck.flip(sympy.nan), "finite"),
        (lambda luck: luck.choose("ab", weights=[float("inf"), 1]), "finite"),
        (lambda luck: luck.flip(1.5), "more than 1"),
        (lambda luck: luck.flip(sympy.sqrt(2)), "more than 1"),
        (lambda luck: luck.flip(sympy.I), "real"),
        (lambda luck: luck.flip([0.5]), "not a number"),
        (lambda luck: luck.flip(None), "not a number"),
        (lambda luck: luck.heads(-1), "whole number of flips"),
        (lambda luck: luck.roll(0), "1 or more"),
        (lambda luck: luck.roll(2.5), "whole number"),
        (lambda luck: luck.roll(float("inf")), "whole number"),
        (lambda luck: luck.choose([]), "no options"),
        (lambda luck: luck.choose([], weights=[]), "no options"),
        (lambda luck: luck.choose("ab", weights=[0, 0]), "add up to 0"),
        (lambda luck: luck.choose("abc", weights=[1, 1]), "3 options and 2 weights"),
        (lambda luck: luck.choose("a", chances=[0.5, 0.5]), "lengths differ"),
        (lambda luck: luck.choose("ab", weights=[1, 1], chances=[1, 0]), "both"),
        (lambda luck: luck.choose("ab", weights=[[1], [1]]), "not a number"),
        (lambda luck: luck.choose([0, 1], weights={0: 3, 1: 4}), r"d\.values\(\)"),
        (lambda luck: luck.choose({1, 2}), "sorted"),
        (lambda luck: luck.choose(3), "square brackets"),
        (lambda luck: None, "returned nothing"),
        (lambda luck: [luck.flip()], r"list.*tuple\(\.\.\.\)"),
        (lambda luck: {luck.flip()}, "set.*frozenset"),
        (lambda luck: {"a": 1}, "dict.*items"),
        (lambda luck: (luck.flip(), []), "contents can change"),
        (lambda luck: End([luck.flip()]), "outcome.*list"),
        (lambda luck: End, "without calling"),
        (lambda luck: End if luck.roll(1) else 0, "without calling"),
        (lambda luck: float("nan"), "does not equal itself"),
        (lambda luck: (x for x in "ab"), "generator"),
    ],
)
def test_bad_rules_name_the_state_and_the_cause(rule, message, way):
    with pytest.raises(TossupError, match=rf"^In state \(2, 'HT'\) .*{message}"):
        WAYS[way](in_second_state(rule))


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    "turn",
    [
        lambda state: 0,
        lambda state, luck, more: 0,
        lambda luck, state: luck.flip(),
        lambda coin, seat: coin.flip(),
    ],
)
def test_wrong_arguments(turn, way):
    with pytest.raises(TossupError, match=r"In state 0 .*def turn\(state, luck\)"):
        WAYS[way](Game(turn, 0))


@pytest.mark.parametrize(("turn", "start"), [(3, 0), (min, None), (min, []), (min, End(1))])
def test_a_game_needs_a_function_and_a_state(turn, start):
    with pytest.raises(TossupError):
        Game(turn, start)


def stray_luck():
    private, ticks = random.Random(1), itertools.count()
    return [
        lambda luck: End(random.random() < 1e-9),
        lambda luck: End(np.random.random() < 1e-9),
        lambda luck: End(private.choice("HT")),
        lambda luck: End(luck.roll(private.randint(2, 9))),
        lambda luck: End(luck.choose(private.sample("abc", 3))),
        lambda luck: End((luck.flip(), next(ticks) % 2)),
        lambda luck: End(luck.flip() if next(ticks) % 2 else "H"),
        lambda luck: End(next(ticks)),
    ]


@pytest.mark.parametrize("way", ["solve", "bounds", "simulate"])
@pytest.mark.parametrize("which", range(len(stray_luck())))
def test_random_and_counters(which, way):
    with pytest.raises(TossupError, match=r"In state \(2, 'HT'\).*Take all chance from luck"):
        WAYS[way](in_second_state(stray_luck()[which]))


def test_a_counter_is_not_mistaken_for_endless_states():
    ticks = itertools.count(1)
    with pytest.raises(TossupError, match="counter"):
        Game(lambda state, luck: next(ticks), 0).solve(max_states=500)


def test_states_that_never_equal_their_copies():
    class Board:
        pass

    with pytest.raises(TossupError, match="frozen=True"):
        Game(lambda state, luck: End(Board()), 0).solve()


def test_a_turn_may_alter_its_own_lists():
    def turn(state, luck):
        left = [2, 2]
        cards = []
        for _ in range(2):
            cards.append(luck.choose([0, 1], weights=left))
            left[cards[-1]] -= 1
        return End(sum(cards))

    assert Game(turn, 0).solve().chance(1) == sympy.Rational(2, 3)


@pytest.mark.parametrize("side", "HT")
def test_luck_without_end(side):
    def turn(state, luck):
        while luck.flip() == side:
            state += 1
        return End(state)

    with pytest.raises(TossupError, match="In state 0 .*Make that loop a turn"):
        Game(turn, 0).solve()


def test_luck_without_end_in_play():
    def turn(state, luck):
        while luck.flip():
            pass

    with pytest.raises(TossupError, match="Make that loop a turn"):
        Game(turn, 0).play()


@pytest.mark.parametrize(
    "rule",
    [
        lambda luck: luck.roll(10**12),
        lambda luck: luck.heads(10**9),
        lambda luck: luck.roll(400) + luck.roll(400),
    ],
)
def test_too_many_paths(rule):
    with pytest.raises(TossupError, match="more than 100,000 paths.*simulate"):
        in_second_state(rule).solve()


def test_the_limit_on_states_is_exact():
    game = Game(lambda n, luck: n + 1 if n < 99 else End(n), 0)
    assert game.solve(max_states=100).turns == 100
    with pytest.raises(TossupError, match="more than 99 states.*bounds.*simulate"):
        game.solve(max_states=99)


def test_looking_ahead_refuses_early_and_only_when_it_has_proof(monkeypatch):
    monkeypatch.setattr(limits, "LOOK_AHEAD_AFTER", 0)
    calls = itertools.count()

    def turn(total, luck):
        next(calls)
        total += luck.roll(100)
        return End(total) if total >= goal else total

    goal = 10**9
    with pytest.raises(TossupError, match="more than 20,000 states"):
        Game(turn, 0).solve(max_states=20_000)
    assert next(calls) < 100_000
    goal = 200
    assert Game(turn, 0).solve(max_states=200).never == 0


@pytest.mark.parametrize("grow", [lambda s: s + s, lambda s: s + "x" * 3000])
def test_states_that_grow_without_end(grow):
    with pytest.raises(TossupError, match="keep growing.*bounds"):
        Game(lambda state, luck: grow(state), "x").solve()


@pytest.mark.parametrize("way", ["bounds", "simulate", "play"])
def test_symbols_need_solve(way):
    with pytest.raises(TossupError, match=rf"symbol p, but game\.{way}\(\) needs numbers"):
        WAYS[way](in_second_state(lambda luck: End(luck.flip(p))))


@pytest.mark.parametrize("way", WAYS)
def test_an_exception_keeps_its_traceback_and_gains_the_state(way):
    def divide(luck):
        return luck.roll() / 0

    with pytest.raises(ZeroDivisionError) as caught:
        WAYS[way](in_second_state(divide))
    assert caught.value.__notes__ == ["This happened in the turn from state (2, 'HT')."]
    assert traceback.extract_tb(caught.tb)[-1].name == "divide"

"""Each slip in a game with choices gets an error that names its cause."""

import itertools
import random

import pytest
import sympy

from tossup import End, Game, TossupError, show, working

P = sympy.Symbol("p")


def pick(state, luck, you):
    return End(you.choose([1, 2]))


def scoring_for_ever(state, luck, you):
    luck.score(1)
    return End(0) if you.choose(["stop", "go"]) == "stop" else state


def scoring_a_symbol(state, luck, you):
    luck.score(P)
    return End(0)


def secret(state, luck, you, rival):
    card = luck.flip()
    bet = you.choose([1, 2], knowing=card)
    return End(bet if rival.choose("HT", knowing=None) != card else -bet)


def counting(count=itertools.count()):  # noqa: B008
    return [next(count), -1]


@pytest.mark.parametrize(
    ("turn", "message"),
    [
        (lambda s, luck, you: End(you.choose([])), "you.choose has no options"),
        (lambda s, luck, you, rival: End(rival.choose(range(0))), "rival.choose has no options"),
        (lambda s, luck, you: End(you.choose(1, 2)), "one list of options"),
        (lambda s, luck, you: End(you.choose(1, 2, 3)), "one list of options"),
        (lambda s, luck, you: End(luck.roll() == 6 and you.choose([1, 2])), "knowing=None"),
        (lambda s, luck, you: End(you.choose({1, 2})), "no order"),
        (lambda s, luck, you: End(you.choose([[1], [2]])[0]), "contents can change"),
        (lambda s, luck, you: End(you.choose([1, 2], knowing=[])), "contents can change"),
        (lambda s, luck, you: End(you.choose(counting())), "at one time and"),
        (lambda s, luck, you: End(you.choose([luck.roll(), 3], knowing=None)), "at one time and"),
        (lambda s, luck, you: End(you.choose([1, 2]) * random.random()), "not from random"),
        (lambda s, luck, you: End(luck.roll() * you.choose([1, 2])), "knowing=None"),
        (lambda s, luck, you: End(you.choose([1]) * luck.roll() * you.choose([1])), "knowing=None"),
        (secret, "hidden from rival.choose"),
        (lambda s, luck, you: End(luck.flip(P) == "H"), "a chance is p"),
        (lambda s, luck, you: End(luck.flip(1 / sympy.pi) == "H"), "a chance is 1/pi"),
        (lambda s, luck, you: End(P), "end with p"),
        (scoring_a_symbol, "a score is p"),
        (scoring_for_ever, "without end"),
        (lambda s, luck, you: End("win"), r"game.best\('win'\)"),
        (lambda s, luck, you: s + you.choose([1, 2]), "more than 500 states"),
        (lambda s, luck, you: None, "returned nothing"),
        (lambda s, luck, you: End(luck.flip == "H"), "without calling it"),
        (lambda s, you, luck: End(1), r"def turn\(state, luck, you\)"),
        (lambda s, luck, you, rival, third: End(1), "give other arguments defaults"),
    ],
)
def test_bad_rules(turn, message):
    with pytest.raises(TossupError, match=message):
        Game(turn, start=0).best(max_states=500)


def test_a_score_without_end_has_no_bounds_either():
    with pytest.raises(TossupError, match="without end"):
        Game(scoring_for_ever, start=0).best(tolerance=1e-6)


@pytest.mark.parametrize("tolerance", [0, -1, 1e-30, P])
def test_bad_tolerance(tolerance):
    with pytest.raises(TossupError, match="tolerance must be"):
        Game(pick, start=0).best(tolerance=tolerance)


@pytest.mark.parametrize(
    "ask",
    [
        Game.solve,
        Game.play,
        Game.chain,
        Game.long_run,
        lambda game: game.after(2),
        lambda game: game.paths(0),
        lambda game: game.simulate(10),
        lambda game: game.bounds(1e-3),
        lambda game: working.equations(game, 1),
        lambda game: working.merge(game),
        show.diagram,
    ],
)
def test_open_choices_say_what_to_call(ask):
    with pytest.raises(TossupError, match=r"game\.best\(\).*game\.following\("):
        ask(Game(pick, start=0))


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        ({}, "no entry for 0"),
        ({0: 3}, r"not on offer.*\[1, 2\]"),
        (lambda state: None, "not on offer"),
        (lambda state, face: 1, "needs 2 arguments"),
        ("stop", "a mapping or a function"),
        (None, "a mapping or a function"),
    ],
)
def test_bad_strategies(strategy, message):
    with pytest.raises(TossupError, match=message):
        Game(pick, start=0).following(strategy).solve()


def test_a_strategy_needs_someone_to_follow_it():
    with pytest.raises(TossupError, match="no choices"):
        Game(lambda state, luck: End(1), start=0).following({})
    with pytest.raises(TossupError, match="no rival"):
        Game(pick, start=0).following({}, rival={})


def test_a_parameter_with_a_default_is_no_chooser():
    game = Game(lambda state, luck, sides=4: End(luck.roll(sides)), start=0)
    assert game.best().value == game.solve().payoff == sympy.Rational(5, 2)


def test_situations_with_one_name_are_not_confused():
    def turn(state, luck, you):
        if state == 0:
            return (0, 1) if you.choose("ab", knowing=1) == "a" else End(0)
        return End(int(you.choose("ab") == "b"))

    best = Game(turn, start=0).best()
    assert best.value == best.game.solve().payoff == 1
    with pytest.raises(TossupError, match="both called"):
        best.strategy[0, 1]

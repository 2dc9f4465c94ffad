"""Short cuts, against the plain way of doing the same thing."""

from fractions import Fraction
from random import Random

import pytest
import sympy

from tossup import End, Game, TossupError
from tossup._model.arithmetic import Arithmetic
from tossup._solvers import bounds
from tossup._solvers.linear import length, placeholders, series
from tossup._solvers.mdp import one_loop


def test_a_link_in_a_line_stays_in_lowest_terms():
    random = Random(0)
    for _ in range(300):
        long, factor, term = (
            Fraction(random.randint(-30, 30), random.randint(1, 30)) for _ in "abc"
        )
        found = Arithmetic().times_plus(*(x.as_integer_ratio() for x in (long, factor, term)))
        assert found == (long * factor + term).as_integer_ratio()


def test_the_variance_of_collecting_coupons():
    def turn(held, luck):
        held += luck.choose([0, 1], weights=(held, 60 - held))
        return End("all") if held == 60 else held

    waits = [sympy.Rational(new, 60) for new in range(1, 61)]
    assert Game(turn, 0).solve().turns_variance == sum((1 - p) / p**2 for p in waits)


@pytest.mark.parametrize("trap", [None, (3, 3)])
def test_bounds_in_floating_point_enclose_the_exact_answer(monkeypatch, trap):
    def turn(place, luck):
        dx, dy = luck.choose([(1, 0), (-1, 0), (0, 1), (0, -1)], weights=(1, 2, 3, 1))
        x, y = place if place == trap else (place[0] + dx, place[1] + dy)
        return (x, y) if 0 <= x < 14 and 0 <= y < 14 else End((dx, dy))

    monkeypatch.setattr(bounds, "MOST_EXACT", 4)
    monkeypatch.setattr(bounds, "MOVES_A_STATE", 0)
    monkeypatch.setattr(bounds, "FIRST_MOVES", 0)
    game = Game(turn, (7, 2))
    found = game.bounds(1e-11)
    assert 0 < found.gap <= 1e-11
    for outcome, chance in game.solve().chances.items():
        low, high = found.chance(outcome)
        assert low < chance < high


def test_hidden_luck_is_seen_in_a_turn_of_many_paths():
    for seed in range(20):
        hidden = iter(Random(seed).choices([0, 1], k=1000))
        game = Game(
            lambda state, luck, r=hidden: End((luck.total(2) + luck.roll() + next(r)) % 2),
            0,
        )
        with pytest.raises(TossupError, match="different things"):
            game.solve()


@pytest.mark.usefixtures("each_arithmetic")
def test_best_play_round_one_loop_matches_the_general_method(monkeypatch):
    def game(seed):
        random = Random(seed)

        def move(state):
            ahead = [*range(state + 1, 8), state // 4 * 4, End(random.randint(-3, 3))]
            return random.choice(ahead), random.choice([0, 0, 1, "-1/3"])

        options = [[[move(s) for _ in range(3)] for _ in range(2)] for s in range(8)]
        yours = [random.random() < 0.6 for _ in range(8)]

        def turn(state, luck, you, rival):
            moves = options[state][(you if yours[state] else rival).choose([0, 1])]
            to, score = luck.choose(moves, weights=(1, 1, 1 + seed % 3))
            luck.score(score)
            return to

        return Game(turn, 0)

    def answers(seed):
        try:
            best = game(seed).best()
        except TossupError as error:
            return str(error)
        return best.by_state(), {state: best.strategy.ties(state) for state in best.strategy}

    proven, solve = [], one_loop.solve
    monkeypatch.setattr(one_loop, "solve", lambda *a: proven.append(solve(*a)) or proven[-1])
    quick = [answers(seed) for seed in range(40)]
    assert sum(map(bool, proven)) > 20
    monkeypatch.setattr(one_loop, "solve", lambda *_: None)
    assert quick == [answers(seed) for seed in range(40)]


def strip(seed):
    """A walk along 30 places, which may end at either side, get stuck, or never go back."""
    random = Random(seed)
    weights = [[random.randint(0, 3) * (seed % 4 > 0) for _ in "ab"] + [1, 1] for _ in range(30)]

    def turn(place, luck):
        if place == 7 and seed % 3 == 1:
            return place
        place += luck.choose([-1, 0, 1, 2], weights=weights[place])
        return place if 0 <= place < 30 else End(place)

    return Game(turn, 3).solve()


@pytest.mark.parametrize("seed", range(8))
def test_lengths_from_a_series_match_following_the_mass(monkeypatch, seed):
    solution = strip(seed)
    plain = solution.lengths(150)
    monkeypatch.setattr(series, "LEAST_STATES", 2)
    monkeypatch.setattr(length, "one_turn", None)
    assert solution.lengths(150) == plain
    assert solution.lasts(149) == plain[149]


def test_lengths_too_long_to_hold_are_refused():
    waiting = Game(lambda state, luck: End(0) if luck.flip() == "H" else state, 0).solve()
    for ask in (lambda: waiting.lengths(10**5), lambda: waiting.lasts(10**8)):
        with pytest.raises(TossupError, match="fewer turns"):
            ask()
    assert waiting.lasts(20_000) == sympy.Rational(1, 2**20_000)
    assert Game(lambda state, luck: End(luck.flip()), 0).solve().lasts(10**12) == 0


@pytest.mark.parametrize("trap", [None, (2, 3)])
def test_placeholders_give_the_same_formulas(monkeypatch, trap):
    a, b = sympy.symbols("a b")

    def turn(state, luck):
        mine, theirs, player = state
        point = luck.flip(b if player else a) == "H" and (mine, theirs) != trap
        mine, theirs = (mine, theirs + point) if player else (mine + point, theirs)
        return End(player) if 6 in (mine, theirs) else (mine, theirs, 1 - player)

    def answers():
        solution = Game(turn, (0, 0, 0)).solve()
        return solution.chances, solution.turns, solution.flips

    plain, found, attempt = answers(), [], placeholders.absorb_if_shorter
    monkeypatch.setattr(placeholders, "TRIED", 30)
    monkeypatch.setattr(placeholders, "LEAST_GAIN", 0)
    monkeypatch.setattr(
        placeholders, "absorb_if_shorter", lambda *given: found.append(attempt(*given)) or found[-1]
    )
    assert answers() == plain
    assert all(found) if trap is None else not any(found)


@pytest.mark.parametrize("flips", [1, 2, 7])
def test_a_formula_equals_the_same_one_built_by_sympy(flips):
    a, b = sympy.symbols("a b")

    def turn(state, luck):
        return End(luck.heads(flips, a) - luck.heads(flips, b))

    for chance in Game(turn, start=0).solve().chances.values():
        sums = chance.atoms(sympy.Add)
        assert all(part == sympy.sympify(str(part)) for part in sums)

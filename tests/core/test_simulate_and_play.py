from collections import Counter

import pytest
import sympy

from tossup import End, Game, TossupError


def do_over(state, luck):
    return [state, End("lose"), End("win")][luck.heads(2)]


def stopping_point(heads, luck):
    return heads + 1 if luck.flip() == "H" else End(heads % 2)


def test_a_trillion_games():
    tally = Game(do_over, 0).simulate(1e12, seed=3)
    assert sum(tally.counts.values()) == sum(tally.lengths.values()) == tally.games == 10**12
    assert tally.share("win") == pytest.approx(1 / 3, abs=3e-6)
    assert (tally.turns, tally.flips) == pytest.approx((4 / 3, 8 / 3), abs=1e-5)
    assert tally.lengths[2] / tally.games == pytest.approx(3 / 16, abs=3e-6)


def test_a_seed_repeats_and_another_differs():
    game = Game(stopping_point, 0)
    first, again, other = (game.simulate(10**5, seed).counts for seed in (1, 1, 2))
    assert first == again != other
    assert [game.play(seed).trace for seed in range(9)] == [game.play(s).trace for s in range(9)]


def test_the_interval_is_wilsons():
    from scipy.stats import binomtest  # Slow to import, so only one worker does.

    tally = Game(do_over, 0).simulate(50, seed=0)
    for outcome in ("win", "unseen"):
        test = binomtest(tally.counts.get(outcome, 0), 50)
        assert tally.interval(outcome, "99%") == pytest.approx(test.proportion_ci(0.99, "wilson"))


def test_games_that_do_not_end_are_cut_off():
    game = Game(lambda n, luck: End("out") if n == 0 and luck.flip() == "H" else n + 1, 0)
    tally = game.simulate(1000, seed=0, max_turns=50)
    assert tally.unfinished == 1000 - tally.counts["out"] > 400
    assert tally.interval("out")[1] == 1
    assert "cut off" in repr(tally)
    one = Game(game.turn, 1).play(max_turns=50)
    assert (one.finished, one.outcome, one.turns) == (False, None, 50)
    assert "Cut off after 50 turns" in repr(one)


def test_a_turn_with_too_many_paths_is_played():
    def turn(state, luck):
        return End(sum(luck.flip() == "H" for _ in range(73)) > 36)

    tally = Game(turn, 0).simulate(1000, seed=0)
    low, high = tally.interval(True, 0.999)
    assert low < 0.5 < high
    assert tally.flips == 73


def test_play_has_the_chances_of_the_rules():
    def turn(state, luck):
        card = luck.choose("abc", weights=[1, 0, 3])
        return End((card, luck.heads(2, 1 / sympy.pi), luck.roll(2)))

    game = Game(turn, 0)
    shared = Game(lambda n, luck: End(0) if turn(n, luck) is None else 0, 0)
    seen = Counter(("ac".index(step.draws[0]), *step.draws[1:]) for step in shared.play(0).trace)
    for (card, *rest), chance in game.solve().chances.items():
        share = seen["ac".index(card), *rest] / 10_000
        assert share == pytest.approx(float(chance), abs=0.015)


def test_the_trace_reads_as_the_game_went():
    game = Game(lambda n, luck: End("done") if n else luck.roll(1) + luck.heads(2, 1), 0).play()
    assert game.trace == [(0, (1, 2), 3), (3, (), End("done"))]
    assert repr(game).splitlines() == [
        "turn  state  luck  next",
        "1     0      1 2   3",
        "2     3      -     end",
        "Outcome 'done', after 2 turns.",
    ]


def test_a_die_too_large_to_list_can_be_played():
    game = Game(lambda state, luck: End(luck.roll(10**15) > 10**14), 0)
    assert game.simulate(500, seed=0).share(True) == pytest.approx(0.9, abs=0.05)


def test_no_games():
    tally = Game(do_over, 0).simulate(0)
    assert (tally.counts, tally.unfinished, tally.interval("win")) == ({}, 0, (0, 1))


@pytest.mark.parametrize(
    "call",
    [
        lambda game: game.simulate(-1),
        lambda game: game.simulate(2.5),
        lambda game: game.simulate("many"),
        lambda game: game.simulate(10**30),
        lambda game: game.simulate(1, seed=-1),
        lambda game: game.simulate(1).interval("win", 95),
        lambda game: game.play(max_turns=0),
        lambda game: game.solve(max_states=0),
    ],
)
def test_bad_arguments(call):
    with pytest.raises(TossupError):
        call(Game(do_over, 0))

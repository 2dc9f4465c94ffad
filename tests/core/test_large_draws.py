import pytest

from tossup import End, Game, TossupError
from tossup._solvers import bounds


@pytest.mark.parametrize("games", [300, 30_000])  # played one by one, and listed
def test_many_heads_have_the_right_distribution(games):
    game = Game(lambda state, luck: End(luck.heads(1000, 0.3) > 305), 0)
    tally = game.simulate(games, seed=0)
    low, high = tally.interval(True, confidence=0.999)
    assert low < game.solve().chance(True) < high
    assert tally.flips == 1000


@pytest.mark.parametrize("p", [0, 0.25, 1])
def test_a_trillion_flips_are_one_draw(p):
    game = Game(lambda state, luck: End(luck.heads(10**12, p)), 0)
    played = game.play(seed=0)
    assert played.outcome == pytest.approx(p * 10**12, rel=1e-4)
    assert (played.flips, played.outcome) == (10**12, game.play(seed=0).outcome)


def test_a_population_that_explodes_is_refused():
    game = Game(lambda size, luck: luck.heads(2 * size, 0.9) if size else End("extinct"), 1)
    with pytest.raises(TossupError, match="end the game once it is large"):
        game.simulate(20, seed=0)


def test_a_huge_die_can_be_played():
    assert 2**64 < Game(lambda state, luck: End(luck.roll(2**99)), 0).play(seed=0).outcome <= 2**99


@pytest.mark.parametrize(
    "grow",
    [pytest.param(lambda state: (state, 0), marks=pytest.mark.slow), lambda state: state * 10**6],
)
def test_a_trace_of_huge_states_prints(grow):
    played = Game(lambda state, luck: grow(state), 1).play(max_turns=1200)
    assert "Cut off after 1,200 turns" in repr(played)


def test_bounds_count_long_odds_as_more_work(monkeypatch):
    monkeypatch.setattr(bounds, "MOST_EXACT", 16)

    def states_listed(p):
        sizes = set()

        def turn(size, luck):
            sizes.add(size)
            return luck.heads(2 * size, p) if size else End("extinct")

        with pytest.raises(TossupError, match="drift away"):
            Game(turn, 1).bounds(1e-3, max_states=500)
        return len(sizes)

    assert states_listed("0.750000001") < 0.7 * states_listed("0.75")


def test_bounds_send_a_slow_finite_game_to_solve(monkeypatch):
    monkeypatch.setattr(bounds, "MOST_EXACT", 16)

    def turn(seat, luck):
        if luck.flip("1e-6") == "H":
            return End(seat)
        return (seat + luck.choose([1, 7, 19, 31])) % 100

    with pytest.raises(TossupError, match=r"all its states, so game\.solve\(\)"):
        Game(turn, 0).bounds(1e-3, max_states=1000)

"""Scores, visits, conditioning and the long run, against dense matrices on random games."""

from unittest import mock

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Matrix, Rational, eye, ones, oo

from tossup import End, Game, TossupError
from tossup._solvers.linear import refine, shape

p, c, n = sympy.symbols("p c n")
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=25)


@st.composite
def tables(draw, ending):
    """For each state, its moves as (target, weight, score). With `ending`, all lead to an End."""
    size = draw(st.integers(1, 5))
    ends = st.sampled_from([End("a"), End("b")])
    move = lambda to: st.tuples(to, st.integers(1, 3), st.sampled_from([0, 1, -2, "1/2"]))  # noqa: E731
    inner = st.integers(0, size - 1)
    table = [
        draw(st.lists(move(inner | inner | ends), min_size=1, max_size=3)) for _ in range(size)
    ]
    for state, row in enumerate(table * ending):
        row.append(draw(move(ends if state == size - 1 else st.just(state + 1))))
    return table


def game_of(table):
    def turn(state, luck):
        to, _, score = luck.choose(table[state], weights=[move[1] for move in table[state]])
        luck.score(score)
        return to

    return Game(turn, 0)


def matrix(table, power=0):
    """The chance of each move, times a power of its score. The last two columns are the Ends."""
    size = len(table)
    found = sympy.zeros(size, size + 2)
    for state, moves in enumerate(table):
        for to, weight, score in moves:
            column = size + "ab".index(to.outcome) if isinstance(to, End) else to
            found[state, column] += weight * Rational(score) ** power / sum(m[1] for m in moves)
    return found


@pytest.fixture(params=[(8, 150), (-1, 1)], ids=["eliminated", "refined"], scope="module")
def each_route(request):
    narrow, least = request.param
    with (
        mock.patch.object(shape, "NARROW", narrow),
        mock.patch.object(refine, "LEAST_REFINED", least),
    ):
        yield


@pytest.mark.usefixtures("each_route")
@seeded
@given(tables(ending=True))
def test_scores_visits_and_conditioning(table):
    size, solution = len(table), game_of(table).solve()
    step, once, twice = (matrix(table, power) for power in range(3))
    visits = (eye(size) - step[:, :size]).inv()
    for event, ends in [(lambda outcome: True, [1, 1]), ("a", [1, 0])]:
        h = (visits * step[:, size:] * Matrix(ends)).col_join(Matrix(ends))
        assert solution.by_state(event) == {state: h[state] for state in solution.chain.states}
        if not h[0]:
            with pytest.raises(TossupError, match="cannot happen"):
                solution.given(event)
            continue
        first = visits * once * h
        second = visits * (twice * h + 2 * once[:, :size] * first)
        part = solution.given(event)
        for start in part.chain.states:
            found = part.from_state(start)
            assert found.score == first[start] / h[start]
            assert found.score_variance == second[start] / h[start] - found.score**2
            assert found.turns == (visits * h[:size, :])[start] / h[start]
            assert found.visits(start) == visits[start, start] and sum(found.chances.values()) == 1
        assert [part.visits(s) for s in part.chain.states] == [
            visits[0, s] * h[s] / h[0] for s in part.chain.states
        ]
        assert part.lasts(2) == (step[:, :size] * step[:, size:] * Matrix(ends))[0] / h[0]
    assert solution.score == (visits * once * ones(size + 2, 1))[0]
    assert solution.visits(0) == visits[0, 0]
    low, high = game_of(table).simulate(10**5, seed=0).score_interval(1 - 1e-6)
    assert low - 1e-9 <= solution.score <= high + 1e-9


@pytest.mark.usefixtures("each_route")
@seeded
@given(tables(ending=False))
def test_the_state_after_n_turns_and_the_long_run(table):
    game, nodes = game_of(table), [*range(len(table)), End("a"), End("b")]
    step = matrix(table).col_join(eye(len(nodes))[-2:, :])

    def named(row):
        return {node: chance for node, chance in zip(nodes, row, strict=True) if chance}

    assert game.after(4) == named((step**4)[0, :])
    # The average of the powers is the projection on the fixed vectors.
    right, left = (Matrix.hstack(*(m - eye(len(nodes))).nullspace()) for m in (step, step.T))
    shares = (right * (left.T * right).inv() * left.T)[0, :]
    assert game.long_run() == named(shares)
    assert game.long_run().score == sum(shares[:, :-2] * matrix(table, 1))
    chain = game.chain()
    order = [nodes.index(node) for node in [*chain.states, *map(End, chain.outcomes)]]
    assert chain.matrix == step[order, order]
    assert {s for k in chain.classes if k.closed for s in k.states} == set(named(shares))


OZ = [["1/2", "1/4", "1/4"], ["1/2", 0, "1/2"], ["1/4", "1/4", "1/2"]]


def test_the_land_of_oz():
    oz = Game.from_matrix(OZ, ["rain", "nice", "snow"], "rain")
    six = {"rain": Rational(1639, 4096), "nice": Rational(819, 4096), "snow": Rational(819, 2048)}
    assert oz.after(6) == six
    assert oz.long_run() == {"rain": Rational(2, 5), "nice": Rational(1, 5), "snow": Rational(2, 5)}
    assert "long_run" in repr(oz.solve()) and oz.solve().visits("rain") == oo


@pytest.mark.parametrize(
    "rows",
    [
        OZ,
        [[1 - p, p], [c, 1 - c]],
        [[0, 1, 0], [0, 0, 1], [1, 0, 0]],
        [[0, 1, 0], [0, 0, 1], [0, 0, 1]],
        [["1/2", "1/2", 0], [0, "1/2", "1/2"], [0, 0, 1]],
        [["1/2", "1/2", 0], ["1/2", 0, "1/2"], [0, 0, 1]],
    ],
)
def test_a_formula_for_any_number_of_turns(rows):
    game = Game.from_matrix(rows)
    formulas = game.after(n)
    for turns in (0, 1, 2, 7):
        numbers = game.after(turns)
        for state, formula in formulas.items():
            gap = sympy.cancel(formula.subs(n, turns) - numbers.get(state, 0))
            assert gap == 0 or sympy.simplify(gap) == 0


def drunkard(place, luck):
    place += luck.choose([-1, 1])
    return End(place) if place in (0, 4) else place


def test_the_drunkard():
    game = Game(drunkard, 2)
    assert [game.solve().visits(place) for place in (1, 2, 3)] == [1, 2, 1]
    assert [(set(k.states), k.closed, k.period) for k in game.chain().classes] == [
        ({1, 2, 3}, False, 2),
        ({End(0)}, True, 1),
        ({End(4)}, True, 1),
    ]
    assert game.solve().visits(9) == 0
    for slip, message in [(4, r"is an outcome.*chance\(4\)"), ("2", "No turn begins")]:
        with pytest.raises(TossupError, match=message):
            game.solve().visits(slip)
    assert game.simulate(1000, seed=1).payoff == pytest.approx(2, abs=0.2)
    low, high = game.simulate(1000, seed=1).payoff_interval()
    assert high - low == pytest.approx(2 * 1.96 * 2 / 1000**0.5, rel=0.01)


def test_games_that_you_win_are_shorter():
    def turn(seat, luck):
        move = luck.choose([-1, +1, "stop"], chances=[(1 - p) / 2, (1 - p) / 2, p])
        return End(seat) if move == "stop" else (seat + move) % 5

    solution = Game(turn, 0).solve()
    assert solution.at(p="1/3").given(0).turns == Rational(21, 11)
    assert solution.given(0).at(p="1/3").turns == Rational(21, 11)
    assert solution.given(0).turns.subs(p, Rational(1, 3)) == Rational(21, 11)
    assert solution.given(lambda seat: seat < 2).given(0).turns == solution.given(0).turns


def test_symbols_in_outcomes_and_scores_are_set_too():
    def turn(state, luck):
        luck.score(c)
        return End(1 / p - 1 if luck.flip(p) == "H" else -1) if luck.roll(2) == 1 else state

    solution = Game(turn, 0).solve()
    assert (solution.score, solution.score_variance) == (2 * c, 2 * c**2)
    assert solution.at(p="1/4").payoff == 0 and solution.at(p="1/4").chance(3) == Rational(1, 4)
    assert solution.at(p=0, c=-3).chances == {-1: 1} and solution.at(c=-3).score == -6
    with pytest.raises(TossupError, match="needs numbers"):
        Game(lambda state, luck: End(luck.score(c)), 0).simulate(5)


def for_ever(*amounts):
    def turn(state, luck):
        state = state or luck.roll(len(amounts))
        luck.score(luck.choose(amounts[state - 1]))
        return state

    return Game(turn, 0).solve()


def test_scores_that_never_stop():
    assert (for_ever([2, -1]).score, for_ever([-2, 1], [0]).score, for_ever([0]).score) == (
        oo,
        -oo,
        0,
    )
    assert for_ever([-1]).score_variance == oo
    for amounts, message in [
        ([[1, -1]], "up and down"),
        ([[1], [-1]], "may fall"),
        ([[c]], "sign"),
    ]:
        with pytest.raises(TossupError, match=f"no expectation.*{message}"):
            _ = for_ever(*amounts).score


def test_a_name_with_several_meanings_lists_them():
    solution = Game(lambda state, luck: End(luck.roll()), 0).solve()
    with pytest.raises(TossupError, match=r"chances\.variance.*turns_variance.*score_variance"):
        _ = solution.variance
    with pytest.raises(TossupError, match=r"chances\.generating_function.*turns_generating"):
        solution.generating_function()
    assert not hasattr(solution, "variance")
    with pytest.raises(AttributeError, match="no attribute 'colour'"):
        _ = solution.colour


def test_a_chance_that_is_secretly_1():
    g = (sympy.sqrt(5) - 1) / 2
    solution = Game(lambda s, luck: s if luck.flip(g + g**2) == "H" else End(0), 0).solve()
    assert (solution.never, solution.turns) == (1, oo)


def walk(x, luck):
    return x + luck.choose([-1, 1])


def ruin(x, luck):
    x += luck.choose([-1, 1])
    return End(x) if x == 0 or x == n else x  # noqa: SIM109


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: Game.from_matrix([[1, 0], ["1/2", "1/3"]], "ab"), "row for 'b'.* 5/6, not 1"),
        (lambda: Game.from_matrix([[1, 0], [1]]), "1 entries"),
        (lambda: Game.from_matrix([[1]], ["a", "b"]), "one row for each"),
        (lambda: Game.from_matrix([[1]], ["a"], "b"), "not a state"),
        (lambda: Game.from_matrix([1, 0]), "must be a list"),
        (lambda: Game(walk, 0).after(n), "no short formula"),
        (lambda: Game(walk, 0).after(10**9), "too many"),
        (lambda: Game(walk, 0).after(-1), "0 or more"),
        (lambda: Game(walk, 0).solve(max_states=50), "repeats_beyond"),
        (lambda: Game(ruin, 1).solve(max_states=50), r"symbol n.*working\.formula"),
        (lambda: Game(lambda x, luck: (x + 1) % 1001, 0).chain().matrix, "limit is 1,000"),
        (
            lambda: Game(lambda x, luck: x + sum(luck.roll() for _ in range(5)), 0).bounds(
                1e-9, max_states=30
            ),
            r"luck\.total",
        ),
    ],
)
def test_bad_input(ask, message):
    with pytest.raises(TossupError, match=message):
        ask()

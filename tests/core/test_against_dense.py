"""Every route of the solver, against textbook dense linear algebra on random chains."""

from contextlib import contextmanager
from functools import cache
from unittest import mock

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import QQ, Rational, oo
from sympy.polys.matrices import DomainMatrix

from tossup import End, Game
from tossup._model import arithmetic
from tossup._solvers.linear import refine, shape
from tossup._solvers.linear.eliminate import Elimination

p, s, z = sympy.symbols("p s z")
OUTCOMES = "abc"

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
pytestmark = pytest.mark.filterwarnings("ignore::tossup.TossupWarning")


@st.composite
def tables(draw, most=9, weights=(0, 1, 1, 2, 3, 7)):
    """For each state: the flips that it wastes, and its moves as (target, weight)."""
    return draw(of_size(draw(st.integers(1, most)), weights))


@cache
def of_size(size, weights):
    target = st.integers(0, size - 1) | st.sampled_from([*range(size), *OUTCOMES])
    moves = st.lists(st.tuples(target, st.sampled_from(weights)), min_size=1, max_size=4)
    row = st.tuples(st.integers(0, 2), moves.filter(lambda ms: any(w != 0 for _, w in ms)))
    return st.lists(row, min_size=size, max_size=size)


def game_of(table):
    def turn(state, luck):
        flips, moves = table[state]
        if flips:
            luck.heads(flips)
        target = luck.choose([to for to, _ in moves], weights=[weight for _, weight in moves])
        return End(target) if isinstance(target, str) else target

    return Game(turn, 0)


def dense(table):
    """Chances, never, turns, flips and variance from the fundamental matrix."""
    size = len(table)
    step = sympy.zeros(size, size + len(OUTCOMES))
    for state, (_, moves) in enumerate(table):
        for to, weight in moves:
            column = size + OUTCOMES.index(to) if isinstance(to, str) else to
            step[state, column] += Rational(weight) / sum(w for _, w in moves)
    reach = [{i} | {j for j in range(step.cols) if step[i, j]} for i in range(size)]
    for middle in range(size):
        reach = [seen | reach[middle] if middle in seen else seen for seen in reach]
    recurrent = {i for i in range(size) if all(j < size and i in reach[j] for j in reach[i])}
    inner = sympy.Matrix(size, size, lambda i, j: 0 if i in recurrent else step[i, j])
    visits = DomainMatrix.from_Matrix(sympy.eye(size) - inner).convert_to(QQ).inv().to_Matrix()
    chances = {o: c for o, c in zip(OUTCOMES, visits[0, :] * step[:, size:], strict=True) if c}
    trapped = recurrent & reach[0]
    turns = visits * sympy.ones(size, 1)
    flips = sum(visits[0, i] * table[i][0] for i in range(size))
    variance = ((2 * visits - sympy.eye(size)) * turns)[0] - turns[0] ** 2
    return (
        chances,
        1 - sum(chances.values()),
        oo if trapped else turns[0],
        oo if any(table[i][0] for i in trapped) else flips,
        oo if trapped else variance,
    )


def answers(solution):
    return solution.chances, solution.never, solution.turns, solution.flips, solution.turns_variance


ROUTES = {
    "eliminate everything": (1000, 1000),
    "push and eliminate components": (-1000, 1000),
    "push and refine components": (-1000, 1),
}


@contextmanager
def route(name):
    narrow, least = ROUTES[name]
    with (
        mock.patch.object(shape, "NARROW", narrow),
        mock.patch.object(refine, "LEAST_REFINED", least),
    ):
        yield


@seeded
@given(table=tables())
def test_every_route_matches_the_dense_solve(table):
    expected = dense(table)
    for name in ROUTES:
        with route(name):
            assert answers(game_of(table).solve()) == expected, name


@settings(seeded, max_examples=30)
@given(table=tables(most=6) | tables(most=3, weights=(1, 2, p, 1 - p, s)))
def test_every_route_gives_the_value_of_every_state(table):
    game = game_of(table)
    expected = {at: answers(Game(game.turn, at).solve()) for at in game.chain().states}
    for name in ROUTES:
        with route(name):
            solution = game.solve()
            found = {state: answers(solution.from_state(state)) for state in solution.chain.states}
        assert found == expected, name


@seeded
@given(table=tables(weights=(1, 3, 2**700 + 1, 3**500)))
def test_big_numbers_with_and_without_flint(table):
    expected = dense(table)
    assert answers(game_of(table).solve()) == expected
    with mock.patch.object(arithmetic, "flint", lambda: None):
        assert answers(game_of(table).solve()) == expected


@settings(seeded, max_examples=25)
@given(table=tables(most=5, weights=(1, 2, p, 1 - p, s, p**2 / 3)))
def test_formulas_match_numbers_in_both_arithmetics(table):
    values = {p: Rational(2, 7), s: Rational(5, 3)}
    numbers = [(f, [(to, sympy.S(w).xreplace(values)) for to, w in moves]) for f, moves in table]
    chances, *rest = expected = dense(numbers)
    for name in list(ROUTES)[:2]:
        with route(name):
            solution = game_of(table).solve()
            formulas = answers(solution)
            assert {o: c.xreplace(values) for o, c in formulas[0].items()} == chances
            assert [formula.xreplace(values) for formula in formulas[1:]] == rest
            assert answers(solution.at({x: values[x] for x in solution.chain.symbols})) == expected
            with mock.patch.object(arithmetic, "flint", lambda: None):
                assert answers(game_of(table).solve())[:4] == formulas[:4]


@settings(seeded, max_examples=30)
@given(table=tables(most=5))
def test_the_generating_function_holds_the_lengths(table):
    solution = game_of(table).solve()
    above, below = sympy.fraction(sympy.together(solution.turns_generating_function()))
    series = sum(chance * z**n for n, chance in enumerate(solution.lengths(8)))
    assert sympy.rem(sympy.expand(series * below - above), z**9, z) == 0
    assert (above / below).subs(z, 1) == 1 - solution.never


@seeded
@given(table=tables())
def test_other_states_bounds_and_simulation_agree(table):
    game = game_of(table)
    solution, tally = game.solve(), game.simulate(10**9, seed=0, max_turns=60)
    last = solution.chain.states[-1]
    assert answers(solution.from_state(last)) == answers(Game(game.turn, last).solve())
    assert game.bounds(1e-9).chances == {o: (c, c) for o, c in solution.chances.items()}
    for outcome, chance in solution.chances.items():
        low, high = tally.interval(outcome, confidence=1 - 1e-7)
        assert low <= chance <= high


def grid(size, weights=(1, 1, 1, 1), wait=0):
    def turn(state, luck):
        if isinstance(state, int):  # a long prelude makes the mass that enters a long fraction
            return (luck.roll(2), 3) if state == wait or luck.roll(7) == 1 else state + 1
        dx, dy = luck.choose([(1, 0), (-1, 0), (0, 1), (0, -1)], weights=weights)
        x, y = state[0] + dx, state[1] + dy
        return (x, y) if 0 <= x < size and 0 <= y < size else End((dx, dy))

    return Game(turn, 0)


def elsewhere(solution):
    return solution.from_state((5, 7)).chances


@pytest.mark.usefixtures("each_arithmetic")
@pytest.mark.parametrize("game", [grid(13), grid(13, (1, 2, 3, 4), wait=40)])
def test_wide_games_are_refined_to_the_answer_that_elimination_gives(game):
    with mock.patch.object(Elimination, "pivots", side_effect=AssertionError("not refined")):
        solution = game.solve()
        refined = solution.chances, solution.turns, solution.turns_variance, elsewhere(solution)
    with mock.patch.dict("sys.modules", {"scipy.sparse": None}):
        solution = game.solve()
        assert (
            solution.chances,
            solution.turns,
            solution.turns_variance,
            elsewhere(solution),
        ) == refined


def test_a_wrong_guess_from_floating_point_is_caught():
    expected, honest = grid(13).solve().chances, refine._numerators

    def off_by_one(*arguments):
        numerators, below = honest(*arguments)
        return [numerators[0] + 1, *numerators[1:]], below

    with mock.patch.object(refine, "_numerators", side_effect=off_by_one) as guess:
        assert grid(13).solve().chances == expected
    assert guess.called

"""Where a chain is after n turns: p_(k+1)(t) is the sum over s of p_k(s) P(s, t).

For a number n, follow that turn by turn. For a symbol, every entry of P**n obeys the recurrence
of P's characteristic polynomial, so it is a sum of powers of eigenvalues.
"""

from collections.abc import Callable, Container, Hashable, Mapping, Sequence
from functools import cache

import sympy
from sympy import Expr

from tossup import End, Game, TossupError
from tossup._document.parts import Part, Table
from tossup._document.spans import Maths, Name, Words
from tossup._model.events import matching
from tossup._model.moves import MoveReader
from tossup._model.question import After, Chance, Mean
from tossup._model.sums import dot
from tossup._model.values import count
from tossup.distribution import StateDistribution
from tossup.working.counting.accounts import Account
from tossup.working.counting.moves import move_table
from tossup.working.counting.routes import by_routes
from tossup.working.derivation import Derivation, DerivationStep, Steps, concluded
from tossup.working.eigenvalues import by_eigenvalues
from tossup.working.field import tidy
from tossup.working.prose import described, event_names, place_name, pr, say, table, upright
from tossup.working.question import as_chain
from tossup.working.shown import Line, Shown, checked, named, number, product, total

MOST_COLUMNS, MOST_ROWS = 6, 8  # of a table
MOST_UNROLLED = 2_000  # pairs of a turn and a state

SCORE = Maths("E[score]", r"E[\text{score}]")
RULE = Maths(
    "p_{k+1}(t) = the sum over s of p_k(s)*P(s, t)", r"p_{k+1}(t) = \sum_s p_k(s)\, P(s, t)"
)


class _Chain:
    """A game's moves, read as they are needed. An End stays where it is."""

    def __init__(self, game: Game, max_states: int) -> None:
        self.start, self._turn = game.start, as_chain(game).turn
        self._read, self._order = cache(MoveReader(self._turn)), getattr(game.turn, "matrix", ())
        self.after: Callable[..., StateDistribution] = cache(
            lambda turns: game.after(turns, max_states=max_states)
        )

    def moves(self, place: Hashable) -> dict[Hashable, Expr]:
        if isinstance(place, End):
            return {place: sympy.S.One}
        chances: dict[Hashable, Expr] = {}
        for move, chance in self._read(place).items():
            chances[move.to] = tidy(chances[move.to] + chance) if move.to in chances else chance
        return chances

    def score(self, place: Hashable) -> Expr:
        moves = {} if isinstance(place, End) else self._read(place)
        return tidy(sympy.Add(*(chance * move.score for move, chance in moves.items())))

    def places(self, most: int) -> list[Hashable]:
        """Every state and End, or none if there are more than so many."""
        for place in (found := [self.start]):
            found += [to for to in self.moves(place) if to not in found]
            if len(found) > most:
                return []
        return list(StateDistribution.of(dict.fromkeys(found, sympy.S.One), None, self._order))

    def tables(self, places: Sequence[Hashable]) -> list[Part]:
        """The transition matrix, and where its entries come from; with no places, the start's."""
        rows = {place: self.moves(place) for place in places or [self.start]}
        matrix = _table("From", places, {Name(place_name(p)): row for p, row in rows.items()})
        states = {place: row for place, row in rows.items() if not isinstance(place, End)}
        return [matrix] * bool(places) + move_table(self._turn, states)


def _table(
    corner: str, places: Sequence[Hashable], rows: Mapping[Name | str, Mapping[Hashable, Expr]]
) -> Table:
    header = [corner, *(Name(place_name(place)) for place in places)]
    body = ([title, *(number(row.get(p, 0)) for p in places)] for title, row in rows.items())
    return table(header, body, row_headers=True, padded=True)


def after_turns(game: Game, question: After, max_states: int) -> Derivation:
    """The working for a state, an event, the whole distribution or the score."""
    chain, turns, asked = _Chain(game, max_states), question.turns, question.asked
    is_symbol = bool(getattr(turns, "free_symbols", None))
    turns = turns if is_symbol else count("The number of turns", turns, 0)
    reached = chain.after(turns)
    a = event_names([game.start, *reached])[0]
    when = say("after {} turn{}", number(turns), "s" * (turns != 1))
    if isinstance(asked, Mean):
        opening = say("Means add, so find the mean score of each turn. ")
        result, sentence = named(SCORE, reached.score), ("the mean score ", *when)
        worth = chain.score
    elif isinstance(asked, Chance):
        inside = frozenset(matching(asked.event, reached, states=True))
        opening = say("Let {} be {} {}. ", a, described(asked.event, inside, "the state"), when)
        result, sentence = named(pr(a), reached.chance(asked.event)), (pr(a),)

        def worth(place: Hashable) -> Expr:
            return sympy.Integer(int(place in inside))

    elif is_symbol:
        raise TossupError(
            f"Say which state to derive, as in derive(game, state, after={turns}). "
            f"game.after({turns}) has the formulas for them all."
        )
    else:
        lines = [_last_turn(chain, turns, _entry(turns, p, reached[p]), {p}) for p in reached]
        steps = _turn_by_turn(chain, turns, ())
        steps.append(DerivationStep("Take the last turn in full.", *lines))
        ending = say("That is the distribution {}.", when)
        return Derivation(steps, reached, {}, dict(reached), ending)
    if is_symbol:
        places = chain.places(2 * 16)
        matrix = sympy.Matrix([[chain.moves(a).get(b, 0) for b in places] for a in places])
        shown = chain.tables(places) if len(places) <= MOST_ROWS else []

        def mean(k: Expr | int) -> Expr:
            spread = chain.after(k)
            return dot([*spread.values()], [*map(worth, spread)])

        steps = by_eigenvalues(matrix, opening, shown, mean, turns, result, isinstance(asked, Mean))
    elif isinstance(asked, Mean):
        steps = [*_turn_by_turn(chain, turns, opening), *_scores(chain, turns, result)]
    elif found := _routes(chain, turns, inside):
        steps = [found.step(opening, result, chain.tables([]))]
    else:
        words = say("Take the last turn in full: the probability of each state before it, times ")
        words += say("the probability of moving from there into {}.", a)
        last = DerivationStep(words, _last_turn(chain, turns, result, inside))
        steps = [*_turn_by_turn(chain, turns, opening), last]
    return concluded(steps, result, sentence)


def _entry(turn: int, place: Hashable, value: Expr) -> Shown:
    name = upright(place_name(place))
    return Shown(f"p_{turn}({name.plain})", f"p_{{{turn}}}({name.latex})", value)


def _turn_by_turn(chain: _Chain, turns: int, opening: Words) -> Steps:
    """The matrix, and the distribution after each turn but the last, as far as there is room."""
    words = opening + say("Write $p_k(s)$ for the probability of state $s$ after $k$ turns, and ")
    words += say("$P(s, t)$ for the probability of a move. Then {}.", RULE)
    places, start = chain.places(MOST_COLUMNS), checked(_entry(0, chain.start, sympy.S.One))
    steps = [DerivationStep(words, *chain.tables(places), lines=[start])]
    rows: dict[int, StateDistribution] = {}
    columns: dict[Hashable, None] = {}
    for k in range(min(turns, MOST_ROWS)):
        if len(wider := columns | dict.fromkeys(chain.after(k))) > MOST_COLUMNS + 1:
            break
        rows[k], columns = chain.after(k), wider
    if len(rows) > 1 or len(rows) < turns:
        text = "Find each row from the one above it."
        if len(rows) < turns:
            text += f" The rows from turn {len(rows)} to turn {turns - 1:,} are left out."
        ordered = places or list(StateDistribution.of(dict.fromkeys(columns, sympy.S.One)))
        shown = _table("Turn", ordered, {str(k): row for k, row in rows.items()})
        lines = [checked(_entry(k, p, row[p])) for k, row in rows.items() for p in row]
        steps.append(DerivationStep(text, shown, lines=lines))
    return steps


def _last_turn(chain: _Chain, turns: int, result: Shown, inside: Container[Hashable]) -> Line:
    if turns == 0:
        return checked(result)
    terms = []
    for place, chance in chain.after(turns - 1).items():
        if into := [c for to, c in chain.moves(place).items() if to in inside]:
            terms.append(product([chance, total(into)]))
    return checked(result, total(terms))


def _scores(chain: _Chain, turns: int, result: Shown) -> Steps:
    lines = []
    for k in range(min(turns, MOST_ROWS)):
        pairs = ((chance, chain.score(place)) for place, chance in chain.after(k).items())
        terms = total(number(chance) * score for chance, score in pairs if score != 0)
        lines.append(checked(named(sympy.Symbol(f"m_{k + 1}"), tidy(terms.value)), terms))
    words = "For the mean score of a turn, multiply the probability of each state before it by "
    words += "the mean score from that state."
    means, last = [line.right for line in lines], "Add them."
    if turns > len(lines):
        means.append(tidy(result.value - sympy.Add(*means)))
        last += f" The last term is the sum for turns {len(lines) + 1} to {turns:,}."
    added = DerivationStep(last, checked(result, total(means)))
    return [DerivationStep(words, *lines), added] if lines else [added]


def _routes(chain: _Chain, turns: int, inside: Container[Hashable]) -> Account | None:
    """A sum over routes, for a chain that is too wide for a table."""
    if chain.places(MOST_COLUMNS) or not turns:
        return None
    moves: dict[Hashable, dict[Hashable, Expr]] = {}
    layer = [chain.start]
    for k in range(turns):
        for place in layer:
            moves[k, place] = {(k + 1, to): c for to, c in chain.moves(place).items()}
        if len(moves) > MOST_UNROLLED:
            return None
        layer = list(dict.fromkeys(to for place in layer for to in chain.moves(place)))
    return by_routes(moves, (0, chain.start), lambda at: at[1] in inside, lambda at: at[1])

"""The working for a game with choices: Bellman's optimality equations, by backward induction.

V(s) is the greatest over the options (for the rival, the least) of score + the sum of P(s, t) V(t).
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import islice

import sympy

from tossup import End, Game, TossupError
from tossup._document import label, labels
from tossup._document.formula import latex_text
from tossup._document.spans import Name, Words, listing
from tossup._model.arena import Arena, Midturn
from tossup._model.following import count_choosers
from tossup._model.graph import ABSORBING, Row
from tossup._model.positions import mean_score
from tossup._model.question import NOT_GIVEN, read_goal
from tossup._model.values import to_sympy
from tossup._solvers.linear.shape import components
from tossup._solvers.mdp.optimum import Optimum
from tossup.chooser import RIVAL
from tossup.strategy import optimise
from tossup.working.derivation import EQUATIONS_SHOWN, Derivation, DerivationStep, in_a_sentence
from tossup.working.naming import Names, Unknown, given_names, is_unwieldy, key, subscript
from tossup.working.prose import either, say
from tossup.working.question import wording
from tossup.working.shown import Line, Shown, checked, named, number, stated

MOST_EQUATIONS = 500


def work_backwards(
    game: Game, outcome: Hashable, length: str | None, names: Names, max_states: int
) -> Derivation:
    """Best play for an outcome, or for the expected payoff and score."""
    if length:
        raise TossupError(
            "In a game with choices the length depends on the strategy. Derive it for "
            "game.best().game or game.following(strategy). To play for the fewest turns, "
            "call luck.score(-1) in each, and derive(game)."
        )
    sides, goal = count_choosers(game.turn), read_goal(outcome)
    arena, optimum = optimise(game.turn, sides, game.start, goal, None, max_states)
    writer = _Writer(arena, optimum, names)
    asked = wording(goal, arena.outcomes).phrase
    asked = ("the expected total",) if outcome is NOT_GIVEN else asked
    unknowns = {state: writer.symbols[node] for state, node in arena.states.items()}
    values = {state: optimum.worth(node) for state, node in arena.states.items()}
    result = named(writer.symbols[0], optimum.worth(0))
    conclusion = in_a_sentence(("with best play ", *asked), result)
    steps: Iterable[DerivationStep] = writer.steps(asked)
    if (size := len(writer.symbols)) > MOST_EQUATIONS:
        words = f"The rest is left out, as there are {size:,} unknowns. Solved exactly, they give:"
        steps = [*islice(steps, 3), DerivationStep(words, checked(result))]
    return Derivation(steps, result.value, unknowns, values, conclusion, repeats=True)


class _Writer:
    def __init__(self, arena: Arena, optimum: Optimum, names: Names) -> None:
        self._arena, self._optimum = arena, optimum
        self._turns = {node: [node] for node in arena.states.values()}  # and the choices within
        for node, place in enumerate(arena.nodes):
            if type(place) is Midturn:
                self._turns[arena.states[place.state]].append(node)
        states = map(Name, labels(list(arena.states)))
        self._names = dict(zip(arena.states.values(), states, strict=True))
        given = given_names([(state,) for state in arena.states], names)
        self.symbols: dict[int, sympy.Symbol] = {}
        self._taken: set[sympy.Symbol] = set()
        self._is_numbered = names is None and any(map(is_unwieldy, arena.states))
        for at, ((state, first), name) in enumerate(zip(arena.states.items(), given, strict=True)):
            text = subscript(at if self._is_numbered else state if name is None else name)
            self._name(first, text)
            for node in self._turns[first][1:]:
                known = arena.nodes[node].situation.known  # type: ignore[union-attr]
                self._name(node, f"{text}; {','.join(map(label, known)) or 'choice'}")

    def _name(self, node: int, text: str) -> None:
        while (symbol := Unknown(f"V_{{{text}}}")) in self._taken:
            text += "'"
        self.symbols[node] = symbol
        self._taken.add(symbol)

    def steps(self, asked: Words) -> Iterator[DerivationStep]:
        positions = self._arena.positions
        words = say("Write $V$ for {} with best play from a state.", asked)
        if len(self.symbols) > len(self._turns):
            words += (" After a semicolon comes what the chooser has learnt in that turn.",)
        words += (" Luck takes the average, and you take the option that is worth most.",)
        if any(position.side == RIVAL for position in positions):
            words += (" The rival takes the one that is worth least.",)
        nodes = [node for turn in self._turns.values() for node in turn]
        if len(nodes) > MOST_EQUATIONS:
            nodes = nodes[:EQUATIONS_SHOWN]
            words += (" These are the first equations.",)
        pairs = [(self.symbols[node], name) for node, name in self._names.items()]
        yield DerivationStep(words, *key(pairs * self._is_numbered), *map(self._equation, nodes))
        links = [ABSORBING] * len(positions)
        for first, turn in self._turns.items():
            ahead = [to for node in turn for row in positions[node].rows for to in row.targets]
            links[first] = Row([first, *(to for to in ahead if to in self._turns)], (), 1)
        for states in reversed(components(links, [0])):
            nodes = [node for first in states for node in reversed(self._turns[first])]
            if len(states) == 1 and states[0] not in links[states[0]].targets[1:]:
                words = say("All that follows state {} is known.", self._names[states[0]])
                yield DerivationStep(words + self._choices(nodes), *map(self._compared, nodes))
            else:
                yield from self._loop(states, nodes)

    def _loop(self, states: list[int], nodes: list[int]) -> Iterator[DerivationStep]:
        positions, optimum = self._arena.positions, self._optimum
        those = listing(self._names[state] for state in states)
        chosen = [node for node in nodes if len(positions[node].options) > 1]
        words: Words = ("Play can come back to ", *those, ", so there is no end to work back from.")
        if chosen:
            words += (" Try a strategy, and then test it.", *self._choices(nodes, taken=True))
        taken = (self._sum(positions[n].rows[optimum.best(n)[0]], set(nodes)) for n in nodes)
        unknowns, worths = [self.symbols[n] for n in nodes], {n: optimum.worth(n) for n in nodes}
        yield DerivationStep(words, *map(stated, unknowns, taken))
        words = ("These equations are linear. Solve them; play that never ends is worth 0.",)
        yield DerivationStep(words, *map(stated, unknowns, worths.values()))
        if chosen:
            words = ("With these values no option beats the one taken, so the strategy stands.",)
            tied = (optimum.worth_of(r) == worths[n] for n in chosen for r in positions[n].rows)
            if sum(tied) > sum(len(optimum.best(node)) for node in chosen):
                words += (" An option that only waits can tie here, but loses if it is kept up.",)
            yield DerivationStep(words, *map(self._compared, chosen))

    def _choices(self, nodes: list[int], *, taken: bool = False) -> Words:
        """The best options, with the unknowns at which each is chosen."""
        places: dict[tuple[Hashable, ...], list[Shown]] = {}
        for node in sorted(nodes):
            options, best = self._arena.positions[node].options, self._optimum.best(node)
            if len(options) > 1:
                picked = tuple(options[place] for place in (best[:1] if taken else sorted(best)))
                places.setdefault(picked, []).append(number(self.symbols[node]))
        words: Words = ()
        for picked, unknowns in places.items():
            words += say(" Choose {} at {}.", either(picked), listing(unknowns))
        return words

    def _sum(self, row: Row, unknown: set[int] | None = None) -> sympy.Expr:
        """An option's worth, in terms of these nodes, or of all."""
        terms = [to_sympy(mean_score(row))]
        for target, weight in zip(row.targets, row.weights, strict=True):
            is_end = type(self._arena.nodes[target]) is End
            is_known = is_end or (unknown is not None and target not in unknown)
            worth = self._optimum.worth(target) if is_known else self.symbols[target]
            terms.append(sympy.Rational(int(weight), int(row.total)) * worth)
        return sympy.Add(*terms)

    def _equation(self, node: int) -> Line:
        rows = self._arena.positions[node].rows
        return stated(self.symbols[node], self._best_of(node, [self._sum(row) for row in rows]))

    def _compared(self, node: int) -> Line:
        rows = self._arena.positions[node].rows
        worths = [self._optimum.worth_of(row) if len(rows) > 1 else self._sum(row) for row in rows]
        return stated(self.symbols[node], self._best_of(node, worths), self._optimum.worth(node))

    def _best_of(self, node: int, worths: Sequence[sympy.Expr]) -> Shown:
        side, options, _ = self._arena.positions[node]
        if len(worths) == 1:
            return number(worths[0])
        extreme, function = ("min", sympy.Min) if side == RIVAL else ("max", sympy.Max)
        each = list(zip(labels(options), map(number, worths), strict=True))
        plain = ", ".join(f"{name}: {worth.plain}" for name, worth in each)
        latex = r",\ ".join(rf"\underbrace{{{w.latex}}}_{{{latex_text(name)}}}" for name, w in each)
        value = function(*worths, evaluate=False)
        return Shown(f"{extreme}({plain})", rf"\{extreme}\Bigl\{{{latex}\Bigr\}}", value)

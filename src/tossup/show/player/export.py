"""A game as the JSON that `engine.js` plays, so that no rule is written in JavaScript.

    turns     For each state, its paths [chance, to, score, steps]. State 0 is the start, and a `to`
              below 0 is ending number -1 - to. A state that can never reach an ending may have none
    steps     What the numbers in a path's `steps` stand for: a draw {kind, text}, or an option
              taken {choice, place}. Two paths have gone the same way so far if the numbers agree
    choices   {options, best}, with the places of the best options. One of the reader's also has
              the `costs` of its options, and what they are `told`. Empty in a game of pure chance
    states    A sentence for each state, if the game has choices
    endings   [sentence, payoff]. Where `forEvent` is true, a win pays 1 and scores do not count
    value     The exact value, under best play, as a float. `exact` has it in words
    sentence  What the author says of this game

A choice is listed as if it were a draw with equal chances. The script draws a whole path, follows
it as far as a choice, and then draws again among the paths that take the option chosen.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sympy import Expr

from tossup import End, Game, Luck
from tossup._document import labels, rough
from tossup._document.rounding import too_long
from tossup._document.spans import as_plain, name_of, with_decimal
from tossup._model.arithmetic import Arithmetic
from tossup._model.draws.requests import Requests
from tossup._model.events import matching
from tossup._model.following import count_choosers, has_choices
from tossup._model.paths import Call, Tracer
from tossup._model.question import NOT_GIVEN, read_goal
from tossup._model.situations import Memory, Situation
from tossup._model.state_space import explore
from tossup._solvers.mdp.optimum import in_words
from tossup.chooser import RIVAL, YOU, Chooser
from tossup.errors import TooManyStates, TossupError
from tossup.show.player.words import Narrator
from tossup.strategy import optimise

MAX_STATES = 2000
MAX_PATHS = 8000


class _Pick(NamedTuple):
    """An option, handed to `luck.choose` so that a trace of the turn lists it."""

    situation: Situation
    place: int
    option: Hashable


class Export:
    """One game's `data`, its exact `value`, and the `room` that it leaves for more paths."""

    def __init__(
        self, game: Game, win: object, sentence: str, narrator: Narrator, room: int
    ) -> None:
        self.room, self._game, self._narrator = room, game, narrator
        self._sides = count_choosers(game.turn) if has_choices(game.turn) else 0
        self._tracer = Tracer(self._turn if self._sides else game.turn, Requests(Arithmetic()))
        self._steps: dict[Hashable, int] = {}
        # For each choice, its number and the ways of reaching it.
        self._choices: dict[tuple[Hashable, Situation], tuple[int, list[list[Call]]]] = {}
        states, traps, pays = self._optimise(win) if self._sides else self._list_chain(win)
        if win is not NOT_GIVEN and not any(pays.values()):
            known = ", ".join(map(repr, list(pays)[:10])) or "none"
            raise TossupError(f"The game never ends in {win!r}. Pick one of its outcomes: {known}.")
        self._places: dict[Hashable, int] = {state: i for i, state in enumerate(states)}
        self._places |= {End(outcome): -1 - i for i, outcome in enumerate(pays)}
        self.data: dict[str, Any] = {"steps": [], "sentence": sentence}
        self.data["turns"] = [[] if state in traps else self._paths(state) for state in states]
        value: Any = self._answers.worth(0) if self._sides else game.solve().chance(win)
        self.value: Expr = value
        self.data |= {
            "choices": [self._choice(*where) for where in self._choices],
            "states": [narrator.state(state) for state in states] if self._choices else [],
            "endings": [
                [narrator.ending(outcome, is_payoff=win is NOT_GIVEN), float(payoff)]
                for outcome, payoff in pays.items()
            ],
            "forEvent": win is not NOT_GIVEN,
            "value": float(self.value),
            "exact": self._value_in_words(win),
        }

    def _list_chain(self, win: object) -> tuple[Sequence[Hashable], set[Any], Mapping[Any, Any]]:
        """The states, those of them that are in closed classes, and what each outcome pays."""
        explore(self._game.turn, self._game.start, MAX_STATES)  # which refuses a continuous draw
        chain = self._game.chain(max_states=MAX_STATES)
        if chain.symbols:
            raise TossupError(f"A game cannot be played until {chain.symbols[0]} has a value.")
        traps = {state for each in chain.classes if each.closed for state in each.states}
        wins = set(matching(win, chain.outcomes))
        return chain.states, traps, {outcome: outcome in wins for outcome in chain.outcomes}

    def _optimise(self, win: object) -> tuple[Sequence[Hashable], set[Any], Mapping[Any, Any]]:
        game, goal = self._game, read_goal(win)
        arena, answers = optimise(game.turn, self._sides, game.start, goal, None, MAX_STATES)
        self._arena, self._answers = arena, answers
        pays = {outcome: answers.worth(node) for outcome, node in arena.outcomes.items()}
        return list(arena.states), set(), pays

    def _value_in_words(self, win: object) -> str:
        if not self._sides:
            return f"Your exact chance is {as_plain(with_decimal(self.value))}."
        goal = "your expected total" if win is NOT_GIVEN else "your chance"
        against = " on both sides" if self._sides == 2 else ""
        return f"With best play{against}, {goal} is {in_words(self.value)}."

    def _turn(self, state: Hashable, luck: Luck) -> Hashable:
        """The game's turn, with luck making the choices."""
        memory = Memory()

        def decide(side: int, options: tuple[Hashable, ...], knowing: Hashable) -> Hashable:
            situation = memory.situation(side, knowing)
            pick = luck.choose([_Pick(situation, *each) for each in enumerate(options)])
            memory.record(side, pick.option)
            return pick.option

        choosers = (Chooser(side, decide) for side in (YOU, RIVAL)[: self._sides])
        return self._game.turn(state, luck, *choosers)

    def _paths(self, state: Hashable) -> list[list[object]]:
        found: list[list[object]] = []
        for leaf, calls in self._tracer.traced(state):
            self.room -= 1
            if self.room < 0:
                raise TooManyStates
            steps = [self._step(state, calls, depth) for depth in range(len(calls))]
            chance = float(f"{int(leaf.weight) / int(leaf.total):.9g}")
            is_number = leaf.score and not getattr(leaf.score, "free_symbols", ())
            found.append(
                [chance, self._places[leaf.to], float(leaf.score) if is_number else 0, steps]
            )
        return found

    def _step(self, state: Hashable, calls: list[Call], depth: int) -> int:
        call = calls[depth]
        step: dict[str, object]
        if isinstance(call.value, _Pick):
            where = state, call.value.situation
            number, histories = self._choices.setdefault(where, (len(self._choices), []))
            if call.value.place == 0:
                histories.append(calls[:depth])
            step = {"choice": number, "place": call.value.place}
        else:
            step = {"kind": call.kind, "text": self._draw(call)}
        # With the position, since two picks of one draw may have the same words.
        number = self._steps.setdefault((*step.values(), call.position), len(self._steps))
        if number == len(self.data["steps"]):
            self.data["steps"].append(step)
        return number

    def _draw(self, call: Call) -> str:
        return self._narrator.draw(call.kind, call.value, in_a_sentence=self._sides > 0)

    def _choice(self, state: Hashable, situation: Situation) -> dict[str, object]:
        node = self._arena.find(state, situation)
        assert node is not None
        _, options, rows = self._arena.positions[node]
        best = list(self._answers.best(node))
        choice: dict[str, object] = {"options": labels(options), "best": best}
        if situation.side == YOU:
            worths: list[Any] = [self._answers.worth_of(row) for row in rows]
            most = worths[best[0]]
            _, histories = self._choices[state, situation]
            facts = dict.fromkeys(fact for source, fact in situation.facts if source != YOU)
            choice["costs"] = [0 if worth == most else _cost(most - worth) for worth in worths]
            choice["told"] = " ".join(self._told(fact, histories) for fact in facts)
        return choice

    def _told(self, fact: Hashable, histories: list[list[Call]]) -> str:
        """A `knowing` is worded as the draws or rival's choice that it is on every path, if any."""

        def words_for(value: Hashable, calls: Iterable[Call]) -> set[str]:
            found = set()
            for call in calls:
                pick = call.value if isinstance(call.value, _Pick) else None
                given = pick.option if pick else call.value
                if type(given) is not type(value) or given != value:
                    continue
                if not pick:
                    found.add(self._draw(call))
                elif pick.situation.side == RIVAL:
                    found.add(f"your rival choose {name_of(value)}")
            return found

        for parts in [(fact,), *([fact] if isinstance(fact, tuple) and fact else [])]:
            seen = [set.intersection(*(words_for(part, h) for h in histories)) for part in parts]
            if all(seen):
                return f"You see {' and '.join(map(min, seen))}."
        return f"You are told: {name_of(fact)}."


def _cost(cost: Expr) -> list[object]:
    """As a number to add up, if it is finite, and in words."""
    if not cost.is_finite:
        return [0, "more than any amount"]
    is_long = too_long(cost) or len(str(cost)) > 13
    words = f"about {rough(cost, 3)}" if is_long else as_plain(with_decimal(cost))
    return [float(f"{float(cost):.6g}"), words]

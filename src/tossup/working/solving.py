"""Solve first-step equations by the method that a person would see first."""

from collections.abc import Hashable, Sequence

from tossup import End, Game
from tossup._document import count
from tossup._document.parts import Part
from tossup._document.spans import listing
from tossup._model.events import is_test
from tossup._model.question import Chance, Visits
from tossup.working.agreement import confirm
from tossup.working.counting.moves import move_table
from tossup.working.derivation import Derivation, DerivationStep
from tossup.working.difference import between_walls
from tossup.working.first_step import System
from tossup.working.forwards import backwards, sum_of_waits
from tossup.working.prose import joined, place_name, say
from tossup.working.substitution import MOST_WITH_SYMBOLS, substitute
from tossup.working.typical import with_typical

MOST_CONFIRMED = 1_000  # states, for the solver to check a derivation that has no symbols


def by_first_steps(system: System, game: Game | None, all_states: bool) -> Derivation:
    """The derivation. Given the `game`, it shows where the chances of its moves come from."""
    chain, first = system.chain, first_step(system, moves_of(system, game) if game else [])
    short_cuts = (backwards,) if all_states else (sum_of_waits, between_walls, backwards)
    short = next(filter(None, (method(system) for method in short_cuts)), None)
    steps, values = short or substitute(system, [0, *system.order] if all_states else [0])
    if len(system.by_state) <= (MOST_WITH_SYMBOLS if chain.symbols else MOST_CONFIRMED):
        # Visits are found forwards, so each further start would cost a solution of its own.
        for index in [0] if isinstance(chain.asked, Visits) else values:
            confirm(values[index], chain.solved(chain.states[index]))
    return system.derivation([first, *steps], values)


def first_step(system: System, moves: Sequence[Part] = (), note: str = "") -> DerivationStep:
    """Name the unknowns, say which states are merged, and set down the equations."""
    chain, lines = system.chain, system.lines()
    words = say("Let {} be {} from the start", system.symbols[0], chain.wording.phrase)
    words += (", and likewise for each state. " if system.order[1:] else ". ",)
    merged = [chain.groups[index] for index in system.order if len(chain.groups[index]) > 1]
    if len(merged) > 3:
        states = count(len(system.by_state), "state")
        words += (f"Merging those that are alike turns {states} into {len(chain.groups)}. ",)
    elif merged:
        first, *others = (listing(map(chain.name, group)) for group in merged)
        words += say("States {}. ", joined([(*first, " are alike"), *others], "; so are "))
    words += say("Look one turn ahead.{}{}", chain.wording.constant, note)
    shown = [*system.key, *with_typical(system, system.forms, lines), *moves]
    return DerivationStep(joined([words, *system.remarks()], " "), *shown, lines=lines)


def moves_of(system: System, game: Game) -> list[Part]:
    """A table of the moves that appear in the equations."""
    chain, states, group = system.chain, system.chain.states, system.chain.index_of
    is_event = isinstance(chain.asked, Chance) and is_test(chain.asked.event, chain.endings)

    def place(to: Hashable) -> Hashable:
        return chain.endings.get(to.outcome, to) if isinstance(to, End) else states[group[to]]

    def name(to: Hashable) -> str:
        if isinstance(to, End):
            return "the event" if is_event else place_name(to)
        alike = chain.groups[group[to]]
        return " or ".join(map(place_name, alike[:3])) + " or ..." * (len(alike) > 3)

    moves = {
        states[index]: [
            to if isinstance(to, End) else states[to]
            for to in chain.rows[index]
            if not isinstance(to, End) or to == chain.winning
        ]
        for index in dict.fromkeys([0, *system.order])
        if not isinstance(states[index], End)
    }
    return move_table(game.turn, moves, place, name)

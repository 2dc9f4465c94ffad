"""Where the chances of a chain's moves come from, for those that take more than one draw."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import islice

from tossup._document.parts import Paragraph, Part
from tossup._document.spans import Name, Span, Words, as_plain
from tossup.turn import Turn
from tossup.working.counting.accounts import account
from tossup.working.counting.tree import TurnTree
from tossup.working.prose import in_cell, place_name, table
from tossup.working.shown import Shown, number

MOST_STATES, MOST_MOVES = 12, 24  # that are looked at
MOST_ROWS = 8


def worked(chance: Shown) -> Span:
    """Arithmetic and its result, for a cell of a table."""
    result = number(chance.value)
    if result.plain.replace(" ", "") == chance.plain.replace(" ", ""):
        return in_cell(result)
    return Span(f"{chance.plain} = {result.plain}", f"{chance.latex} = {result.latex}")


def move_table(
    turn: Turn,
    moves: Mapping[Hashable, Iterable[Hashable]],
    place: Callable[[Hashable], Hashable] = lambda to: to,
    name: Callable[[Hashable], str] = place_name,
) -> list[Part]:
    """An account of each move from each state. `place` says what a turn's result counts as.

    Moves that are found in just the same way share a row.
    """
    rows: dict[tuple[str, str], tuple[Words, Span]] = {}
    looked, is_whole = 0, len(moves) <= MOST_STATES
    for state in islice(moves, MOST_STATES):
        if looked >= MOST_MOVES or len(rows) >= MOST_ROWS:
            is_whole = False
            break
        if (tree := TurnTree(turn, state)).is_one_draw:
            continue
        for to in moves[state]:
            if (looked := looked + 1) > MOST_MOVES or len(rows) >= MOST_ROWS:
                is_whole = False
                break
            found = account(tree, lambda leaf, to=to: place(leaf.to) == to)  # type: ignore[misc]
            key = as_plain(found.cases), found.chance.plain
            is_whole &= key not in rows
            if found.cases and key not in rows:
                move = Name(f"{place_name(state)} → {name(to)}")
                rows[key] = (move, ": ", *found.cases), worked(found.chance)
    if not rows:
        return []
    caption = None if is_whole else "The other moves are found in the same way."
    lead = Paragraph(("The probability of a move comes from the draws of that turn:",))
    return [lead, table(["Move, and its draws", "Probability"], rows.values(), caption=caption)]

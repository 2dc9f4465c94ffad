"""A game's states and moves, drawn."""

from collections.abc import Hashable
from typing import Any

from tossup._document import abridged, count
from tossup._document.parts import Picture
from tossup._model.question import NOT_GIVEN, Chance, Question, read_question
from tossup._solvers.integrals.solver import Ending
from tossup.errors import TooManyStates, TossupError
from tossup.game import Game
from tossup.show.diagrams import layout as diagram_layout
from tossup.show.diagrams.drawing import svg
from tossup.show.diagrams.labels import describe
from tossup.show.diagrams.shapes import Arrow, Node, extent
from tossup.show.lines import text
from tossup.show.output import Output
from tossup.show.tables import table
from tossup.working.naming import Names
from tossup.working.question import as_chain, require_game
from tossup.working.reward_chain import RewardChain

MAX_NODES = 50
MAX_ARROWS = 150
MAX_STATES_TO_MERGE = 20_000
SMALLEST_SCALE = 0.68  # on a narrower page the picture scrolls, so that its labels stay legible


def diagram(
    game: Game,
    outcome: Hashable = NOT_GIVEN,
    *,
    length: str | None = None,
    merged: bool = False,
    names: Names = None,
    flips: bool = False,
    layout: str | None = None,
    alt: str | None = None,
    caption: str | None = None,
) -> Output:
    """The game's states and moves as a picture, with the exact chance on each arrow.

    Given an `outcome`, all other endings are drawn as one; given a `length`, all endings are.
    With `merged=True`, so are states that are alike for that question, as in `working.merge`.
    `names` is a dict or a function that renames states. `flips=True` adds to each arrow the flips,
    rolls or choices that make the move (from the first state named in a merged box). `layout` is
    "across", "down" or "circle"; if it is left out, one is chosen to suit a phone. `alt` replaces
    the description for readers who cannot see it. Without Graphviz you get a table of the moves,
    and with more than 50 boxes or 150 arrows, a message.

    >>> from tossup import End, Game
    >>> def turn(last, luck):
    ...     side = luck.flip()
    ...     return side if side != last else End("win" if side == "H" else "lose")
    >>> diagram(Game(turn, start="T"), flips=True)
    Diagram of 2 states, starting at T.
    T → H: 1/2 (H)
    T → end lose: 1/2 (T)
    H → T: 1/2 (T)
    H → end win: 1/2 (H)
    """
    diagram_layout.check(layout)
    for words in alt, caption:
        if words is not None and not (isinstance(words, str) and words.strip()):
            raise TossupError(f"alt and caption must be some words, or left out, not {words!r}.")
    game = as_chain(game) if outcome is NOT_GIVEN and length is None else game
    try:
        chain = drawable(game, read_question(outcome, length), merged)
    except TooManyStates as error:
        cure = (
            "Draw a smaller case"
            if merged
            else "Try merged=True with an outcome, or a smaller case"
        )
        return text(f"{error} {cure}.")
    nodes, arrows = describe(game, chain, names, flips)
    start = next(node.text for node in nodes if node.role == "start")
    ending = "." if start == "start" else f", starting at {start}."
    heading = f"Diagram of {count(len(chain.rows), 'state')}{ending}"
    try:
        diagram_layout.arrange(nodes, arrows, layout)
    except ImportError:
        return _table_of_moves(nodes, arrows, caption or f"The moves{ending}")
    lines = [heading, *(_move(nodes, arrow) for arrow in arrows), alt, caption]
    alt = alt or f"{heading} {_moves_in_words(nodes, arrows)}"
    return picture(nodes, arrows, alt, caption, "\n".join(filter(None, lines)))


def picture(
    nodes: list[Node], arrows: list[Arrow], alt: str, caption: str | None, plain: str
) -> Output:
    """A diagram that has been laid out, as an output."""
    width = round(extent(nodes, arrows)[1].real)
    least = round(SMALLEST_SCALE * width)
    return Output.of(Picture(svg(nodes, arrows), alt, plain, caption, width, least))


def drawable(game: Game, question: Question[Any], merged: bool = False) -> RewardChain:
    """The chain to draw. If it is too large, raise `TooManyStates` and say how large."""
    require_game(game)
    most = MAX_STATES_TO_MERGE if merged else 20 * MAX_NODES
    try:
        solution = game.solve(most)
        if isinstance(question, Chance) and Ending.DRAW in solution.chain.outcomes:
            raise TossupError(
                "The outcome is continuous, so no ending of a diagram can stand for that event. "
                "Leave it out, or use show.density(game.solve(), highlight=event)."
            )
        chain = RewardChain.of(game, question, most, solution)
    except TooManyStates:
        size = "too many states to list here"
    else:
        chain = chain.merged() if merged else chain
        states, moves = len(chain.rows), sum(map(len, chain.rows))
        endings = len(set(chain.endings.values()))
        if states + endings <= MAX_NODES and moves <= MAX_ARROWS:
            return chain
        size = f"{count(states, 'state')}, {count(endings, 'ending')} and {count(moves, 'move')}"
    raise TooManyStates(
        f"This game is too large to draw: it has {size}, and a diagram holds {MAX_NODES} boxes "
        f"and {MAX_ARROWS} arrows."
    )


def place_name(node: Node) -> str:
    """A box, in words."""
    return f"end {node.text}" if node.role == "end" else node.text


def _move(nodes: list[Node], arrow: Arrow) -> str:
    move = f"{place_name(nodes[arrow.source])} → {place_name(nodes[arrow.target])}: {arrow.chance}"
    return f"{move} ({arrow.flips})" if arrow.flips else move


def _moves_in_words(nodes: list[Node], arrows: list[Arrow]) -> str:
    if len(arrows) > 12:
        states = abridged([node.text for node in nodes if node.role != "end"])
        endings = abridged([node.text for node in nodes if node.role == "end"]) or "none"
        return f"States: {states}. Endings: {endings}. {len(arrows)} arrows carry the chances."
    onward: dict[int, list[str]] = {}
    for arrow in arrows:
        move = f"to {place_name(nodes[arrow.target])} with chance {arrow.chance}"
        onward.setdefault(arrow.source, []).append(move)
    return " ".join(f"From {nodes[at].text}: {', '.join(moves)}." for at, moves in onward.items())


def _table_of_moves(nodes: list[Node], arrows: list[Arrow], caption: str) -> Output:
    columns = ["From", "To", "Chance", "On"][: 4 if any(arrow.flips for arrow in arrows) else 3]
    rows = [
        [nodes[a.source].text, place_name(nodes[a.target]), a.chance, a.flips][: len(columns)]
        for a in arrows
    ]
    return table(rows, columns=columns, caption=caption)

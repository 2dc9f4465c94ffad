"""A game's probability moving over its diagram, turn by turn."""

from dataclasses import replace

from sympy import Expr

from tossup._document import abridged, to_places
from tossup._model.question import Chances
from tossup._model.values import count
from tossup.errors import TooManyStates, TossupError
from tossup.game import Game
from tossup.show.diagrams import layout as diagram_layout
from tossup.show.diagrams.diagram import drawable, picture, place_name
from tossup.show.diagrams.labels import describe
from tossup.show.output import Output
from tossup.show.sliders.controls import control
from tossup.show.sliders.slider import slider
from tossup.working.naming import Names
from tossup.working.question import as_chain

MAX_TURNS = 100
WIDEST = "0.000"


def flow(
    game: Game,
    turns: int = 12,
    *,
    names: Names = None,
    layout: str | None = None,
    caption: str | None = None,
) -> Output:
    """The game's diagram, with a slider that shows `game.after(n)` for n up to `turns`.

    Each box holds its probability, and is shaded by it. `names` and `layout` are as for `diagram`.

    >>> flow(Game.from_matrix([["1/2", "1/2"], [1, 0]], ["dry", "wet"]), turns=2)
    Slider of 3 frames, starting at Turns taken: 0
    [Turns taken: 0]
    dry: 1, wet: 0
    [Turns taken: 1]
    dry: 1/2, wet: 1/2
    [Turns taken: 2]
    dry: 3/4, wet: 1/4
    """
    if (turns := count("turns", turns, 1)) > MAX_TURNS:
        raise TossupError(f"A flow shows at most {MAX_TURNS} turns. Use game.after({turns}).")
    diagram_layout.check(layout)
    try:
        chain = drawable(as_chain(game), Chances())
    except TooManyStates as error:
        raise TossupError(f"{error} Use a slider over show.bars(game.after(n)).") from None
    if chain.symbols:
        raise TossupError(
            f"The game has the symbol {chain.symbols[0]}, and shading needs numbers. "
            "Build the game with a number in its place."
        )
    nodes, arrows = describe(game, chain, names, flips=False)
    nodes = [replace(node, mass=WIDEST) for node in nodes]
    try:
        diagram_layout.arrange(nodes, arrows, layout)
    except ImportError:
        raise TossupError(
            "A flow needs Graphviz. Install it with `python -m pip install pygraphviz`, "
            "or use a slider over show.bars(game.after(n))."
        ) from None
    places = [*(chain.groups[i][0] for i in chain.reading_order()), *chain.endings.values()]

    def after(n: int) -> Output:
        chances = game.after(n)
        masses = [chances.get(place, 0) for place in places]
        filled = [
            replace(node, mass=_short(mass), share=float(mass))
            for node, mass in zip(nodes, masses, strict=True)
        ]
        said = [f"{place_name(node)}: {node.mass}" for node in filled]
        alt = f"The diagram after {n} turns, with each box's probability. {abridged(said)}."
        return picture(filled, arrows, alt, None, ", ".join(said))

    return slider(after, n=control(range(turns + 1), label="Turns taken"), caption=caption)


def _short(mass: Expr) -> str:
    return str(mass) if len(str(mass)) <= len(WIDEST) else f"{to_places(mass, 3):f}"

"""`show.play`: a game, or a menu of games, to play on the page. `player.js` runs it."""

from collections.abc import Callable, Hashable
from html import escape

from tossup import Game
from tossup._model.following import has_choices
from tossup._model.question import NOT_GIVEN
from tossup.errors import ContinuousDraw, TooManyStates, TossupError
from tossup.show.assets import data_block, for_a_reader
from tossup.show.lines import text
from tossup.show.output import CONTROL_SHEETS, Output
from tossup.show.player.export import MAX_PATHS, MAX_STATES, Export
from tossup.show.player.words import Narrator, Phrasing
from tossup.show.sliders.controls import Control, control
from tossup.show.tables import table


def play(
    game: Game | Callable[..., tuple[Game, Hashable, str]],
    *,
    win: Hashable = NOT_GIVEN,
    choices: object = None,
    label: str = "Your choice",
    default: object = None,
    caption: str = "",
    draws: Phrasing = None,
    endings: Phrasing = None,
    states: Phrasing = None,
) -> Output:
    """Let the reader play a small game on the page, and watch the score near the exact chance.

    Give a game, and the outcome or event with which the reader wins. Or give `choices` to
    pick from, and a function that takes one and returns the game, the reader's winning outcome
    and a sentence, such as the book's reply. In print it is a table of the exact chances.

    `draws` puts words on what luck gives, as in {-1: "left", 1: "right"}. `endings` gives each
    outcome a sentence, to follow "You win." or "You do not win." Each is a dict or a function.

    In a game with choices the reader makes them, against the best rival if there is one, and is
    told what each mistake cost. Leave out `win` to play for the payoff and score. `states` gives
    each state a sentence, which heads that turn: say in it whose turn it is.

    >>> from tossup import End, Game
    >>> die = Game(lambda state, luck: End(luck.roll()), start=0)
    >>> play(die, win=6, caption="You need a six.")
    You need a six.
    Your exact chance is 1/6 ≈ 0.1667.
    >>> play(lambda face: (die, face, f"You need a {face}."), choices=[1, 6])
    Your choice | The game | Your chance
    1 | You need a 1. | 1/6 ≈ 0.1667
    6 | You need a 6. | 1/6 ≈ 0.1667
    """
    menu, matches = _read_matches(game, win, choices, label, default)
    narrator = Narrator(states, draws, endings)
    games: list[Export] = []
    for each, outcome, sentence in matches:
        room = games[-1].room if games else MAX_PATHS
        try:
            games.append(Export(each, outcome, str(sentence), narrator, room))
        except TooManyStates:
            raise TossupError(
                f"That is too much to play on a page, which can store {MAX_STATES:,} states and "
                f"{MAX_PATHS:,} moves. Offer a smaller game or fewer games, or draw it with "
                "show.convergence or show.strategy."
            ) from None
        except ContinuousDraw:
            raise TossupError(
                "A game with continuous draws cannot be played on the page, which needs a list of "
                "all its moves. Use game.play() for one game, or show.region or show.density."
            ) from None
    if menu:
        rows = [[match[2], each.value] for match, each in zip(matches, games, strict=True)]
        columns = ["The game", "Your chance"]
        summary = table(rows, rows=menu.names, columns=columns, corner=label, digits=4)
    else:
        summary = text(games[0].data["exact"])
    printed = Output.join([text(caption), summary]) if caption else summary
    html = _html(games, menu, caption) + for_a_reader("player/player.js")
    return Output(html, printed.plain, printed.printed, (*CONTROL_SHEETS, "player/player.css"))


def _read_matches(
    game: object, win: Hashable, choices: object, label: str, default: object
) -> tuple[Control | None, list[tuple[Game, Hashable, str]]]:
    has_win = win is not NOT_GIVEN
    if isinstance(game, Game) and choices is None and (has_win or has_choices(game.turn)):
        return None, [(game, win, "")]
    if not callable(game) or choices is None or has_win:
        raise TossupError(
            "Give a game and the reader's winning outcome, as in show.play(game, win='H'); or a "
            "function and its choices, as in show.play(match, choices=['HH', 'HT'])."
        )
    read = control(list(choices) if isinstance(choices, tuple) else choices, default=default)
    menu = Control(read.values, read.names, False, read.label or label, read.default)
    matches = [game(choice) for choice in menu.values]
    for name, match in zip(menu.names, matches, strict=True):
        if not (isinstance(match, tuple) and len(match) == 3 and isinstance(match[0], Game)):
            raise TossupError(
                f"For {name} the function returned {match!r}. Return three things: the game, "
                "the outcome with which the reader wins, and a sentence."
            )
    return menu, matches


def _html(games: list[Export], menu: Control | None, caption: str) -> str:
    """What can be read without the script, which adds the buttons and the rest."""
    first = games[menu.start if menu else 0].data
    return (
        '<div class="tossup-play tossup-panel">'
        + (f'<p class="tossup-text">{escape(caption)}</p>' if caption else "")
        + (f'<div class="tossup-controls">{menu.html()}</div>' if menu else "")
        + f'<p class="tossup-sentence" aria-live="polite">{escape(first["sentence"])}</p>'
        '<p class="tossup-idle">Run this cell to play.</p>'
        f'<p class="tossup-exact">{escape(first["exact"])}</p>'
        f"{data_block('tossup-games', [game.data for game in games])}</div>"
    )

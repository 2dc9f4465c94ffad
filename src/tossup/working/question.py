"""A question as the working puts it: its words, its letters, and the endings that it tells apart.

A `Variance` stands here for the mean of the total's square.
"""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tossup import End, Game, TossupError
from tossup._document import label
from tossup._document.spans import Name, Span, Words
from tossup._model import events
from tossup._model.matrices import MatrixTurn, as_written
from tossup._model.question import Chance, LongRunShares, Mean, Payoff, Question, Variance, Visits
from tossup._model.rules import in_order
from tossup.working.prose import either, say


@dataclass(frozen=True)
class NamedChance(Chance):
    """The chance of an event that a longer working has named, with letters that are still free."""

    name: Span
    letters: str


class Wording(NamedTuple):
    phrase: Words
    letters: Sequence[str] = "PQRWX"  # for the unknowns, best first
    why_zero: Words = ()  # after "From state ..."
    no_more: str = ""  # follows "the game never ends", to say why such a state is worth 0
    constant: Words = ()  # where an equation's constant comes from, if that needs saying


def wording(asked: Question[Any], outcomes: Collection[Hashable] = ()) -> Wording:
    match asked:
        case Chance(event) if events.is_test(event, outcomes):
            why: Words = ("the event cannot happen.",)
            if isinstance(asked, NamedChance):
                return Wording(("the probability of ", asked.name), asked.letters, why)
            return Wording(("the probability of the event",), why_zero=why)
        case Chance(event):
            name = Name.of(outcome := _outcome(event))
            why = say("the game cannot end in {}.", name)
            if outcomes and outcome not in outcomes:
                why += say(" It can end only in {}.", either(outcomes))
            return Wording(("the probability of outcome ", name), why_zero=why)
        case Visits(state):
            phrase = say("the expected number of visits to {}", name := Name.of(state))
            why = say("the game never reaches {}.", name)
            constant = say(" A turn that begins in {} counts as one visit.", name)
            return Wording(phrase, "VNETM", why, ", and never makes that visit", constant)
        case Mean("score"):
            phrase, why = ("the expected score",), ("every turn scores 0 on average.",)
            constant = (" Each constant is the mean score of that turn.",)
            return Wording(phrase, "SETMN", why, ", and scores no more", constant)
        case Mean(total):
            phrase, why = (f"the expected number of {total}",), ("no coin is ever flipped.",)
            return Wording(phrase, "ETLMN", why, ", and flips no more")
        case Variance(total):
            phrase = (f"the expected square of {amount_name(total)}",)
            constant = (" The constants are those just found.",)
            return wording(Mean(total))._replace(phrase=phrase, letters="MWUZ", constant=constant)
        case Payoff():
            return Wording(("the expected outcome",))
        case LongRunShares():
            return Wording(("the long-run share",), ("pi",))
    return Wording(("the probability of each outcome",))


def amount_name(total: str) -> str:
    return "the score" if total == "score" else f"the number of {total}"


def _outcome(event: events.Event) -> Hashable:
    return events.read_event(event.outcome if isinstance(event, End) else event)


def wanted_outcomes(asked: Question[Any], outcomes: Collection[Hashable]) -> frozenset[Hashable]:
    """The outcomes whose chance is asked for, if any is."""
    if not isinstance(asked, Chance):
        return frozenset()
    if asked.event in ("turns", "flips") and asked.event not in outcomes:
        raise TossupError(
            f'The game has no outcome {asked.event!r}. Did you mean length="{asked.event}"?'
        )
    return frozenset(events.matching(asked.event, outcomes))


def endings_for(asked: Question[Any], outcomes: Collection[Hashable]) -> dict[Hashable, End]:
    """Each outcome's ending, where those that the question cannot tell apart share one."""
    wanted = wanted_outcomes(asked, outcomes)
    if isinstance(asked, Chance) and events.is_test(asked.event, outcomes):
        return {outcome: End(outcome in wanted) for outcome in in_order(outcomes)}
    endings = {outcome: End(outcome) for outcome in in_order(outcomes)}
    others = [outcome for outcome in outcomes if outcome not in wanted]
    if isinstance(asked, Chance | Mean | Variance | Visits) and len(others) > 1:
        name = f"not {label(_outcome(asked.event))}" if isinstance(asked, Chance) else "over"
        endings.update(dict.fromkeys(others, End(name)))
    return endings


def require_game(game: object) -> None:
    """Refuse anything but a Game, such as its turn function or its solution."""
    if not isinstance(game, Game):
        raise TossupError(
            f"This needs a Game, not a {type(game).__name__}. "
            "Pass the game itself, as made by Game(turn, start)."
        )


def as_chain(game: Game) -> Game:
    """The game, except that a matrix's absorbing states stay states, as in a textbook."""
    require_game(game)
    return Game(as_written(game.turn), game.start) if isinstance(game.turn, MatrixTurn) else game

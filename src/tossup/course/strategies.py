"""Questions that ask for a strategy, which is judged by the value that it achieves.

The student's process is given the situations and their options, and reports a choice for each. The
game stays with the grader, who works out what those choices are worth.
"""

import ast
import contextlib
import inspect
import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import sympy

from tossup import Game
from tossup._model.choice_space import explore
from tossup._model.following import count_choosers, rules_for
from tossup._model.limits import MAX_STATES
from tossup._model.question import NOT_GIVEN
from tossup._model.situations import TOLD, Situation
from tossup.chooser import YOU
from tossup.course.answers import read_answer
from tossup.course.names import MAX_ENTRIES, canonical_name, is_blank
from tossup.course.questions import Question, as_code
from tossup.errors import TossupError

if TYPE_CHECKING:
    from tossup._model.events import Event

Prompt = tuple[Hashable, tuple[Hashable, ...], tuple[Hashable, ...]]  # state, known, options
Pick = int | str  # The place of the option chosen, or why none was.
_CHECKED = 3


@dataclass(kw_only=True)
class Strategy(Question):
    """Asks how to play `game`, as a dict or a function that `game.following` would take.

    The aim is the chance of `event` or, with none, the expected payoff plus score. A rival plays
    its best reply. Any strategy that achieves `key` earns full marks; by default that is the value
    of best play. Above `baseline`, a lesser one earns marks in proportion.

    >>> from tossup import End
    >>> def turn(rolls_left, luck, you):
    ...     face = luck.roll()
    ...     if rolls_left == 1 or you.choose(["keep", "again"], knowing=face) == "keep":
    ...         return End(face)
    ...     return rolls_left - 1
    >>> Strategy(name="plan", title="Two rolls", points=2, text="When do you keep a roll?",
    ...          game=Game(turn, start=2), baseline="7/2",
    ...          model='plan = lambda left, face: "keep" if face > 3 else "again"').key
    17/4
    """

    game: Game
    event: "Event" = NOT_GIVEN
    key: sympy.Expr = None
    baseline: sympy.Expr | None = None
    decisions: list[Prompt] = field(init=False, repr=False)
    kind = "strategy"

    def __post_init__(self) -> None:
        super().__post_init__()
        best = self.game.best(self.event).value
        self.key = best if self.key is None else read_answer(self.key)
        self.baseline = None if self.baseline is None else read_answer(self.baseline)
        if self.key > best:
            raise TossupError(f"No strategy reaches the key of {self.name}: the best has {best}.")
        if self.baseline is not None and self.baseline >= self.key:
            raise TossupError(f"The baseline of {self.name} must be less than {self.key}.")
        self.decisions = _decisions(self.game)
        if not 0 < len(self.decisions) <= MAX_ENTRIES:
            raise TossupError(
                f"{self.name} has {len(self.decisions):,} situations in which you choose. "
                f"It needs from 1 to {MAX_ENTRIES:,}."
            )
        for decision in self.decisions:
            if not _is_literal(decision):
                raise TossupError(
                    f"{self.name} has {decision!r}, which a student could not type. Make its "
                    "states and options of whole numbers, strings and plain tuples."
                )

    def value(self, picks: Sequence[Pick]) -> sympy.Expr:
        """What these choices are worth. One that is missing matters only if play can reach it."""
        chosen = {decision[:2]: pick for decision, pick in zip(self.decisions, picks, strict=True)}

        def strategy(state: Hashable, *known: Hashable, options: Sequence[Hashable]) -> Hashable:
            if isinstance(pick := chosen[state, known], str):
                raise TossupError(pick)
            return options[pick]

        if count_choosers(self.game.turn) > 1:
            return self.game.following(strategy, rival=None).best(self.event).value
        played = self.game.following(strategy)
        # With an idle chooser, so that the value is defined exactly as the key's is.
        idle = Game(lambda state, luck, you: played.turn(state, luck), played.start)
        return idle.best(self.event).value

    def request(self) -> str:
        return f"{self.kind} {(self.decisions, self._argument_names())!r}"

    def _argument_names(self) -> list[str]:
        """What the model answer calls its arguments or, failing that, the turn calls its state."""
        header = re.search(
            rf"(?m)^(?:def {self.name}\(|{self.name} *= *lambda )([\w, ]*)", self.model
        )
        names = re.findall(r"\w+", header[1]) if header else _required(self.game.turn)[:1]
        return [name for name in names if name != "options"]

    def stub(self) -> str:
        state, known, options = self.decisions[0]
        entry = f"{as_code(situation_key(state, known))}: {as_code(options[0])}"
        arguments = ", ".join(map(as_code, (state, *known)))
        return (
            f"# A dict such as {{{entry}, ...}}, or a function, called as in f({arguments}).\n"
            f"{self.name} = ..."
        )

    def checks(self) -> str:
        # Only situations that no choice of one's own can avoid, since a dict may omit the others.
        first = self.decisions[0]
        sure = [d for d in self.decisions if d[0] == first[0] and len(d[1]) == len(first[1])]
        return f"check.strategy({self.name}, {as_code(sure[:_CHECKED])})"


def _decisions(game: Game) -> list[Prompt]:
    arena = explore(game.turn, count_choosers(game.turn), game.start, MAX_STATES)
    return [
        (state, situation.known, arena.positions[node].options)
        for state, situation, node in arena.choices()
        if situation.side == YOU and len(arena.positions[node].options) > 1
    ]


def _is_literal(value: object) -> bool:
    try:
        return ast.literal_eval(repr(value)) == value
    except (ValueError, SyntaxError):
        return False


def situation_key(state: Hashable, known: tuple[Hashable, ...]) -> Hashable:
    """How a dict names a situation."""
    return (state, *known) if known else state


def _required(function: Callable[..., object]) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    positional = (each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD)
    return [each.name for each in positional if each.default is each.empty]


def match_arguments(
    strategy: object, decisions: Sequence[Prompt], names: Sequence[str]
) -> tuple[object, bool]:
    """A function that takes its arguments in the question's order, and whether that is a guess.

    An argument with one of the question's `names` gets that value. The others get the rest in turn.
    """
    if not inspect.isfunction(strategy):
        return strategy, False
    own = [name for name in _required(strategy) if name != "options"]
    count = 1 + max(len(known) for _, known, _ in decisions)
    if len(own) > count:
        return strategy, False
    named = {name: place for place, name in enumerate(names[:count]) if name in own}
    free = [place for place in range(count) if place not in named.values()]
    is_guess = len(free) > 1 and len(named) < len(own)
    places = [named[name] if name in named else free.pop(0) for name in own]
    if places == list(range(len(own))):
        return strategy, is_guess
    wants_options = "options" in inspect.signature(strategy).parameters

    def reordered(*known: Hashable, options: Sequence[Hashable]) -> object:
        given = {"options": options} if wants_options else {}
        return strategy(*(known[place] for place in places), **given)

    return reordered, True


def read_picks(strategy: object, decisions: Sequence[Prompt]) -> list[Pick]:
    """What a student's dict or function chooses at each decision."""
    if isinstance(strategy, Mapping):
        strategy = _as_meant(strategy, [situation_key(*decision[:2]) for decision in decisions])
    (rule,) = rules_for(1, strategy, NOT_GIVEN)

    def pick(state: Hashable, known: tuple[Hashable, ...], options: tuple[Hashable, ...]) -> Pick:
        assert rule is not None
        where = as_code(situation_key(state, known))
        try:
            choice = rule(state, Situation(YOU, tuple((TOLD, fact) for fact in known)), options)
        except MemoryError:
            raise
        except Exception as error:
            return f"At {where} the strategy fails with {type(error).__name__}: {error}"[:300]
        names = list(map(canonical_name, options))
        if isinstance(choice, Hashable) and choice in options:
            return options.index(choice)
        if names.count(canonical_name(choice)) == 1:
            return names.index(canonical_name(choice))
        given = "no choice" if is_blank(choice) else repr(choice)[:100]
        return f"At {where} the strategy gives {given}. The options are {as_code(list(options))}."

    # A function that tosses a coin would otherwise get a different mark at each grading.
    first, *again = (
        [pick(*decision) for decision in decisions] for _ in range(_repeats(decisions))
    )
    if any(picks != first for picks in again):
        raise TossupError("The strategy must always make the same choice in the same situation.")
    return first


def _as_meant(table: Mapping[Hashable, object], keys: list[Hashable]) -> dict[Hashable, object]:
    """The entry for each key, however it was spelt, or None. A `defaultdict` gives its default."""
    spelt = {canonical_name(key): key for key in table}
    found = dict.fromkeys(keys)
    for key in keys:
        with contextlib.suppress(KeyError):
            found[key] = table[key if key in table else spelt.get(canonical_name(key), key)]
    return found


def _repeats(decisions: Sequence[Prompt]) -> int:
    return 2 + 40 // len(decisions)

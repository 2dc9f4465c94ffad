"""Fix a strategy: a turn whose choices it makes is an ordinary turn, or has one side fewer."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from tossup._document import brief
from tossup._model.question import NOT_GIVEN
from tossup._model.situations import Memory, Situation
from tossup._model.strategy_function import StrategyFunction
from tossup.chooser import RIVAL, YOU, Chooser, Decide
from tossup.errors import RuleError, TossupError
from tossup.luck import Luck
from tossup.turn import End, State, Turn

Rule = Callable[[State, Situation, tuple[Hashable, ...]], Hashable]
Plan = Mapping[Any, Any] | Callable[..., Any]  # a strategy, as a user writes one


def has_choices(turn: Turn) -> bool:
    """Whether the turn takes a chooser. One of the wrong shape is diagnosed when it is called."""
    try:
        return count_choosers(turn) > 0
    except TossupError:
        return False


def count_choosers(turn: Turn) -> int:
    """How many required parameters the turn has after the state and luck."""
    try:
        parameters = inspect.signature(turn).parameters.values()
    except ValueError:  # some built-in functions have none
        return 0
    required = [p for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD and p.default is p.empty]
    names = [parameter.name for parameter in required]
    if len(names) > 4 or "luck" in [*names[:1], *names[2:]] or names[2:] == ["rival", "you"]:
        raise TossupError(
            f"The turn takes the arguments ({', '.join(names)}). "
            "Define it as def turn(state, luck, you), or def turn(state, luck, you, rival), "
            "and give other arguments defaults."
        )
    return max(0, len(names) - 2)


def rules_for(sides: int, yours: object, rivals: object) -> list[Rule | None]:
    """The user's strategies, as something to ask at each choice."""
    if not sides:
        raise TossupError(
            "The game has no choices for a strategy to make. "
            "Define its turn as def turn(state, luck, you), and call you.choose(options)."
        )
    if rivals is NOT_GIVEN:
        return [_rule_from(yours)] * sides
    if sides == 1:
        raise TossupError(
            "The game has no rival. Leave out rival=, or define def turn(state, luck, you, rival)."
        )
    return [None if plan is None else _rule_from(plan) for plan in (yours, rivals)]


def _rule_from(strategy: object) -> Rule:
    if isinstance(strategy, Mapping):
        return _looking_up(strategy)
    if callable(strategy):
        return StrategyFunction(strategy)
    raise TossupError(
        f"A strategy is a mapping or a function, not {brief(strategy)}. "
        'Write {state: "stop", ...}, or lambda state: "stop", or pass best.strategy.'
    )


def _looking_up(strategy: Mapping[Hashable, Hashable]) -> Rule:
    def rule(state: State, situation: Situation, options: tuple[Hashable, ...]) -> Hashable:
        try:
            return strategy[situation.key(state)]
        except KeyError:
            raise RuleError(
                f"the strategy has no entry for {brief(situation.key(state))}. "
                f"Give it one of the options {brief(list(options))}."
            ) from None

    return rule


def written_in(turn: Turn, rules: Sequence[Rule | None]) -> Turn:
    """The turn with a rule for you, and for the rival if it has one. `None` leaves a side open."""
    by_side = dict(zip((YOU, RIVAL), rules, strict=False))

    def take_turn(state: State, luck: Luck, *still_open: Chooser) -> State | End:
        decide = _deciding(state, by_side, dict(zip((YOU, RIVAL), still_open, strict=False)))
        return turn(state, luck, *(Chooser(side, decide) for side in by_side))

    def closed(state: State, luck: Luck) -> State | End:
        return take_turn(state, luck)

    def half_open(state: State, luck: Luck, you: Chooser, rival: Chooser) -> State | End:
        return take_turn(state, luck, you, rival)

    written: Turn = half_open if None in rules else closed
    written.__name__ = getattr(turn, "__name__", "turn")
    return written


def _deciding(
    state: State, rules: Mapping[int, Rule | None], still_open: Mapping[int, Chooser]
) -> Decide:
    memory = Memory()

    def decide(side: int, options: tuple[Hashable, ...], knowing: Any) -> Hashable:
        situation, rule = memory.situation(side, knowing), rules[side]
        if rule is None:
            option = still_open[side].choose(options, knowing=knowing)
        else:
            option = options[0] if len(options) == 1 else rule(state, situation, options)
            if option not in options:
                raise RuleError(
                    f"the strategy answers {situation.described()} with {brief(option)}, which is "
                    f"not on offer. Make it give one of {brief(list(options))}."
                )
            option = options[options.index(option)]
            if still_open:  # an open side sees this choice, as it would any other
                still_open[side].choose([option], knowing=knowing)
        memory.record(side, option)
        return option

    return decide

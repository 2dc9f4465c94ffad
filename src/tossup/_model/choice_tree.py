"""One turn with choices anywhere in it, as a tree: a choice is one more fork of the replay.

A *situation* is what a chooser knows: in game theory, an information set. A lone chooser cannot
tell apart the paths that share one, so they are pooled into one fork, each with its chance. It has
perfect recall within a turn, so the best option at such a fork does not depend on how it chose
before: this is Bayes' rule, and then backward induction. Between rivals that fails, so there the
forks that share a situation must have the same future.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from tossup._document import brief
from tossup._model.diagnostics import blame
from tossup._model.draws.odds import Odds, Score
from tossup._model.draws.requests import Requests
from tossup._model.replay import Leaf, Replay, too_many_paths, unrepeatable
from tossup._model.situations import Situation, check_hashable
from tossup.chooser import NAMES, RIVAL, UNSAID, YOU, Chooser
from tossup.errors import RuleError
from tossup.turn import End, State, Turn


class Exit(NamedTuple):
    """The end of a turn: the state or End that it returns, and what it has scored."""

    to: State | End
    score: Any


Lottery = dict["Exit | int", Fraction]  # the chance of each exit, and of each fork by its number


class Decision(NamedTuple):
    """A choice, and what follows each option. The chances count every draw since the turn began."""

    situation: Situation
    options: tuple[Hashable, ...]
    lotteries: list[Lottery]


class Tree(NamedTuple):
    """A turn. Every fork comes before those that it leads to, and `at` finds it by situation."""

    opening: Lottery
    forks: list[Decision]
    at: dict[Situation, int]


class _Choice(Odds):
    """A choice, as odds. Each option has chance 1, so that a path's chance is luck's alone."""

    __slots__ = ("fork", "knowing")

    def __init__(self, fork: Decision, knowing: Hashable) -> None:
        super().__init__(len(fork.options))
        self._keep(range(self.paths), [1] * self.paths, 1)
        self.fork, self.knowing = fork, knowing


class TreeReplay(Replay):
    """Builds the tree as it replays.

    The keys of `with_knowing` are the last turn's choices that were given `knowing`. Each value
    says whether a draw, or a choice of the other side, came before that choice.
    """

    def __init__(self, turn: Turn, sides: int, requests: Requests) -> None:
        choosers = [Chooser(side, self._decide) for side in (YOU, RIVAL)[:sides]]
        super().__init__(lambda state, luck: turn(state, luck, *choosers), requests)
        self.rules, self.sides = turn, sides
        self._tree = Tree({}, [], {})
        self.with_knowing: dict[tuple[Situation, tuple[Hashable, ...]], bool] = {}

    def paths(self, state: State) -> Iterator[Leaf]:
        self._tree, self.with_knowing = Tree({}, [], {}), {}
        return super().paths(state)

    def tree(self, state: State) -> Tree:
        """Every way that one turn from this state can go."""
        for to, weight, total, _, score in self.paths(state):
            lottery, end = self._lottery(), Exit(to, score)
            chance = Fraction(int(weight), int(total))
            lottery[end] = lottery[end] + chance if end in lottery else chance
        _weigh_forks(self._tree)
        try:
            return _with_nothing_hidden(self._tree) if self.sides == 2 else self._tree
        except RuleError as error:
            blame(error, self.turn, state)

    def _lottery(self) -> Lottery:
        """What follows the last option that the script takes."""
        for odds, place in zip(reversed(self._script), reversed(self._places), strict=True):
            if type(odds) is _Choice:
                return odds.fork.lotteries[place]
        return self._tree.opening

    def _decide(self, side: int, options: tuple[Hashable, ...], knowing: Hashable) -> Hashable:
        if (depth := self._depth) == len(self._script):
            fork = self._fork(side, options, knowing)
            return self.draw("option", _Choice(fork, knowing), options)
        choice, self._depth = self._script[depth], depth + 1
        if type(choice) is not _Choice or choice.knowing != knowing:
            raise unrepeatable()
        if choice.fork.options != options:
            raise changing_options(choice.fork.situation, choice.fork.options, options)
        return options[self._places[depth]]

    def _fork(self, side: int, options: tuple[Hashable, ...], knowing: Hashable) -> Decision:
        """The fork for a choice that is new to the script."""
        if len(options) > self.most_paths:
            raise too_many_paths(self.most_paths, "option")
        check_hashable(options, side, "is offered")
        situation, (_, forks, at) = self._situation(side, knowing), self._tree
        if knowing is not UNSAID:
            choice, hides = (situation, options), any(_is_secret(o, side) for o in self._script)
            self.with_knowing[choice] = hides or self.with_knowing.get(choice, False)
        if situation in at and (first := forks[at[situation]].options) != options:
            raise changing_options(situation, first, options)
        if self.sides == 2 or situation not in at:
            at[situation] = len(forks)
            forks.append(Decision(situation, options, [{} for _ in options]))
        self._lottery().setdefault(at[situation], Fraction(0))
        return forks[at[situation]]

    def _situation(self, side: int, knowing: Hashable) -> Situation:
        for odds, place in zip(reversed(self._script), reversed(self._places), strict=True):
            if _is_secret(odds, side):
                if knowing is UNSAID:
                    raise _knowing_is_missing(side, after_choice=type(odds) is _Choice)
            elif type(odds) is _Choice:
                return odds.fork.situation.after(odds.fork.options[place]).told(knowing)
        return Situation(side).told(knowing)


def _is_secret(odds: Odds, side: int) -> bool:
    """Whether a side sees this only if it is told: a draw, or the other side's choice."""
    return odds.fork.situation.side != side if type(odds) is _Choice else type(odds) is not Score


def _knowing_is_missing(side: int, *, after_choice: bool) -> RuleError:
    call = f"{NAMES[side]}.choose"
    if after_choice:
        return RuleError(
            f"{call} comes after {NAMES[-side]}.choose, but does not say what is known of that "
            f"choice. If it is seen, keep it as pick and write {call}(options, knowing=pick). "
            "Choices made at the same moment need mixed strategies, which game.best does not offer."
        )
    return RuleError(
        f"{call} comes after a draw, but does not say what is known of it. Write "
        f"{call}(options, knowing=face) to choose having seen face, "
        "or knowing=None to choose blind."
    )


def changing_options(situation: Situation, first: object, second: object) -> RuleError:
    """The error for options that depend on more than the chooser knows."""
    return RuleError(
        f"{situation.described()} is offered {brief(first)} at one time and {brief(second)} at "
        "another. Options may depend only on what the chooser knows: pass any draw or choice that "
        "they depend on as knowing=, and take no chance from random."
    )


def _weigh_forks(tree: Tree) -> None:
    """The chance of reaching a fork is that of all that follows any one of its options."""
    for lottery in [*(s for fork in reversed(tree.forks) for s in fork.lotteries), tree.opening]:
        for after in lottery:
            if isinstance(after, int):
                lottery[after] = sum(tree.forks[after].lotteries[0].values(), Fraction(0))


def _with_nothing_hidden(tree: Tree) -> Tree:
    """Merge the forks that have the same future. Raise if two in one situation differ in it."""
    last = len(tree.forks) - 1
    by_future: dict[Hashable, int] = {}
    merged: dict[int, int] = {}
    kept: dict[int, Decision] = {}
    at: dict[Situation, int] = {}

    def shares(lottery: Lottery) -> Lottery:
        total, found = sum(lottery.values()), Lottery()
        for after, chance in lottery.items():
            name = merged[after] if isinstance(after, int) else after
            found[name] = found.get(name, 0) + chance / total
        return found

    for number in range(last, -1, -1):
        situation, options, lotteries = tree.forks[number]
        lotteries = [shares(lottery) for lottery in lotteries]
        future = situation.side, options, *(frozenset(lottery.items()) for lottery in lotteries)
        merged[number] = by_future.setdefault(future, number)
        kept[merged[number]] = Decision(situation, options, lotteries)
        if at.setdefault(situation, merged[number]) != merged[number]:
            raise RuleError(
                f"a draw or choice that matters is hidden from {situation.described()}. Between "
                "rivals, best play with secrets needs mixed strategies, which game.best does not "
                "offer. Pass as knowing= all that has been drawn this turn and the other side's "
                "choices, or draw after the choice."
            )
    places = {number: place for place, number in enumerate(sorted(kept))}

    def renumbered(lottery: Lottery) -> Lottery:
        return {places[to] if isinstance(to, int) else to: p for to, p in lottery.items()}

    forks = [kept[n]._replace(lotteries=[*map(renumbered, kept[n].lotteries)]) for n in places]
    found = {situation: places[number] for situation, number in reversed(at.items())}
    return Tree(renumbered(shares(tree.opening)), forks, found)

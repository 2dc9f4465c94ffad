"""From a user's question to its equations."""

from collections.abc import Hashable, Sequence

import sympy

from tossup import Game, TossupError
from tossup._document.formula import as_formula
from tossup._document.parts import Aligned, Paragraph, Part
from tossup._document.spans import Maths
from tossup._document.text import as_text
from tossup._model.events import is_test
from tossup._model.limits import MAX_STATES
from tossup._model.question import NOT_GIVEN, Chance, read_question
from tossup.working.first_step import System
from tossup.working.long_run import Balance
from tossup.working.naming import Names
from tossup.working.passage import Passage
from tossup.working.reward_chain import RewardChain
from tossup.working.walks import censored

SHOWN = 16  # equations in a display


class Equations(list[sympy.Eq]):
    """A list of SymPy equations that displays typeset. `unknowns` maps each state to its symbol.

    >>> from tossup import End, Game
    >>> game = Game(lambda state, luck: End("tail") if luck.flip() == "T" else state, start=0)
    >>> system = equations(game, length="flips")
    >>> system.unknowns
    {0: E_0}
    >>> system[0]
    Eq(E_0, E_0/2 + 1)
    """

    def __init__(self, system: System, passages: Sequence[Passage] = ()) -> None:
        lines = [line for each in passages for line in each.lines()] + system.lines()
        super().__init__(line.equation() for line in lines)
        self.unknowns: dict[Hashable, sympy.Symbol] = system.by_state
        self._written = dict(zip(self[:SHOWN], lines, strict=False))
        self._key, chain = system.key, system.chain
        self._remarks = [words for each in passages for words in each.remarks()] + system.remarks()
        asked, ends = chain.asked, chain.endings
        if isinstance(asked, Chance) and chain.winning is None and not is_test(asked.event, ends):
            self._remarks.append(("The probability is 0, since ", *chain.wording.why_zero))

    def _maths(self, item: sympy.Expr) -> Maths:
        if item in self._written:
            return self._written[item].maths
        if isinstance(item, sympy.Eq):
            return Maths.of(item.lhs).equals(Maths.of(item.rhs))
        return Maths.of(item)

    def parts(self) -> list[Part]:
        # A reader may have changed the list, so show what is in it now.
        lines = [self._maths(item) for item in self[:SHOWN]]
        more = [(f"... and {len(self) - SHOWN:,} more.",)] if len(self) > SHOWN else []
        return [Aligned(lines), *map(Paragraph, [*more, *self._remarks]), *self._key]

    def __repr__(self) -> str:
        return as_text(self.parts())

    def _repr_latex_(self) -> str:
        return as_formula(self.parts())


def equations(
    game: Game,
    outcome: Hashable = NOT_GIVEN,
    *,
    length: str | None = None,
    score: bool = False,
    visits: Hashable = NOT_GIVEN,
    long_run: bool = False,
    repeats_beyond: int | None = None,
    merged: bool = False,
    names: Names = None,
    max_states: int = MAX_STATES,
) -> Equations:
    """One first-step equation for each state, as a list to hand to `sympy.solve`.

    Ask one question. The unknowns are, from each state, the chance of `outcome`, which may be a
    function of the outcome; or the expected length, with `length="turns"` or `length="flips"`; or
    the expected score, with `score=True`; or the expected number of turns that begin in one state,
    with `visits=state`. With `long_run=True` they are the shares of time in each state, in their
    balance equations. For an endless walk pass `repeats_beyond`, as to `game.solve`: the list then
    begins with the equation for r, the chance of ever getting one step back.

    With `merged=True`, states that are the same in disguise share an unknown. `names` is a dict or
    a function that gives a state another subscript, or a SymPy symbol of your own. A state from
    which the game never ends has chance 0, and an infinite expectation is written as `oo`. If the
    game has symbols, tell `sympy.solve` what to solve for:
    `sympy.solve(system, [equation.lhs for equation in system])`.

    >>> import sympy
    >>> from tossup import End, Game
    >>> def turn(seat, luck):
    ...     move = luck.choose([-1, +1, "stop"])
    ...     return End(seat) if move == "stop" else (seat + move) % 5
    >>> system = equations(Game(turn, start=0), 0, merged=True)
    >>> system
    P_0 = 1/3 + (2/3)*P_1
    P_1 = (1/3)*P_0 + (1/3)*P_2
    P_2 = (1/3)*P_1 + (1/3)*P_2
    >>> sympy.solve(system)
    {P_0: 5/11, P_1: 2/11, P_2: 1/11}
    >>> system.unknowns[4]
    P_1
    """
    asked = read_question(outcome, length, score, visits, long_run, required_by="equations")
    if merged and long_run:
        raise TossupError("Each state has a long-run share of its own. Leave out merged=True.")
    if repeats_beyond is not None:
        chain, passages = censored(game, asked, repeats_beyond, with_roots=False)
    elif long_run:
        return Equations(Balance(game, names, max_states))
    else:
        chain, passages = RewardChain.of(game, asked, max_states), []
    return Equations(System(chain.merged() if merged else chain, names), passages)

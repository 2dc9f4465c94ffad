"""First-step equations: x(s) = gain(s) + the sum over t of P(s, t) x(t), one for each state s."""

from collections.abc import Collection, Iterable, Mapping
from enum import Enum
from functools import cached_property
from typing import Final

import sympy

from tossup import End
from tossup._document.spans import Maths, Words, listing
from tossup.working.derivation import Derivation, Steps, in_a_sentence
from tossup.working.field import Element
from tossup.working.naming import Names, unknowns
from tossup.working.prose import say
from tossup.working.reward_chain import RewardChain
from tossup.working.shown import Line, Operand, Shown, linear, named, number, stated


class Constant(Enum):
    """The term of an equation that has no unknown."""

    TERM = "constant"


CONSTANT: Final = Constant.TERM
Term = int | Constant  # a group's unknown, by its number, or the constant
Form = dict[Term, Element]  # a right-hand side: the coefficient of each term
Values = dict[int, sympy.Expr]  # by group
Working = tuple[Steps, Values]  # the steps that solve some equations, and what they find


def unknowns_in(terms: Iterable[Term]) -> list[int]:
    """The terms other than the constant."""
    return [term for term in terms if term is not CONSTANT]


class System:
    """A chain's equations, with one solution even where the game may never end."""

    def __init__(self, chain: RewardChain, names: Names) -> None:
        self.chain = chain
        self.symbols, self.key = unknowns(chain, names)
        self.letter = self.symbols[0].name.partition("_")[0]
        self.is_renamed = names is not None or bool(self.key)
        self.order = chain.reading_order()
        reading: list[Term] = [CONSTANT, *self.order]
        self.position = {term: at for at, term in enumerate(reading)}
        self.infinite, self.worthless = chain.infinite(), chain.worthless()
        # These never end and gain nothing. Their equations x = P x would not fix them at 0.
        self.stuck = chain.trapped() & self.worthless
        self.forms = [self._form(index) for index in range(len(chain.rows))]
        self.by_state = {s: self.symbols[i] for i in self.order for s in chain.groups[i]}

    def _form(self, index: int) -> Form:
        if index in self.stuck:
            return {}
        row, gain = self.chain.rows[index], self.chain.gains[index]
        moves: Form = {to: chance for to, chance in row.items() if not isinstance(to, End)}
        return {CONSTANT: gain, **moves} if gain else moves

    def sum(self, form: Form, substituting: Mapping[int, Form] | None = None) -> Shown:
        """A form written out, with other forms standing in for some of its unknowns."""

        def factor(term: Term) -> Operand:
            if term is CONSTANT:
                return 1
            if substituting and term in substituting:
                return self.sum(substituting[term])
            return self.symbols[term]

        terms = sorted(form, key=self.position.__getitem__)
        return linear((self.chain.field.written(form[term]), factor(term)) for term in terms)

    def line(self, index: int) -> Line:
        return stated(self.symbols[index], self.infinite.get(index) or self.sum(self.forms[index]))

    def lines(self) -> list[Line]:
        """All the equations."""
        return [_Deferred(self, index) for index in self.order]

    def listed(self, indices: Iterable[int]) -> Words:
        """Some of the unknowns, as an English list."""
        ordered = sorted(indices, key=self.position.__getitem__)
        return listing(number(self.symbols[index]) for index in ordered)

    def are(self, indices: Collection[int]) -> Words:
        """Such as "P_1 is" or "P_1 and P_2 are"."""
        return (*self.listed(indices), " is" if len(indices) == 1 else " are")

    def remarks(self) -> list[Words]:
        """Why some equations are not first-step equations."""
        remarks: list[Words] = []
        if self.infinite:
            cause = "The game may go on for ever"
            cause = "A passage has no finite mean" if self.chain.infinite_gain else cause
            remarks.append(say("{}, so {} infinite.", cause, self.are(self.infinite)))
        if self.stuck:
            zeros, no_more = self.are(self.stuck), self.chain.wording.no_more
            remarks.append(say("{} 0, since from there the game never ends{}.", zeros, no_more))
        return remarks

    def derivation(self, steps: Steps, values: Values, conclusion: Words = ()) -> Derivation:
        """The working that found these values, of which the start's is the answer."""
        groups, result = self.chain.groups, named(self.symbols[0], values[0])
        by_state = {state: values[i] for i in self.order if i in values for state in groups[i]}
        conclusion = conclusion or in_a_sentence(self.chain.wording.phrase, result)
        return Derivation(steps, values[0], self.by_state, by_state, conclusion, repeats=True)


class _Deferred(Line):
    """A group's equation, typeset only if it is read: a chain may have thousands."""

    def __init__(self, system: System, index: int) -> None:
        self.left, self._system, self._index = system.symbols[index], system, index

    @cached_property
    def right(self) -> sympy.Expr:
        system, written = self._system, self._system.chain.field.written
        form = system.forms[self._index]
        terms = (written(form[t]) * (1 if t is CONSTANT else system.symbols[t]) for t in form)
        return system.infinite.get(self._index) or sympy.Add(*terms)

    @cached_property
    def maths(self) -> Maths:  # type: ignore[override]
        return self._system.line(self._index).maths

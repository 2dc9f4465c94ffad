"""Gaussian elimination as it is done by hand: begin far from the start, and substitute inwards.

Where an equation reads x = a + b x, it is rewritten (1 - b) x = a, and then x = a / (1 - b).
"""

from collections.abc import Iterable, Iterator, Sequence

from tossup import TossupError
from tossup._document.spans import Words, listing
from tossup.working.derivation import DerivationStep, Steps
from tossup.working.first_step import CONSTANT, Form, System, Term, Working, unknowns_in
from tossup.working.prose import say
from tossup.working.shown import Line, checked, named, stated

MAX_UNKNOWNS, MAX_STEPS = 200, 500
MOST_WITH_SYMBOLS = 60  # states, for the solver to be asked for a formula
FIRST_STEPS = 2  # that are shown of a working that is too long


def substitute(system: System, wanted: Sequence[int]) -> Working:
    """Find these unknowns in order or, if that is too long, begin and give the solver's answer."""
    elimination, chain = _Elimination(system), system.chain
    try:
        return elimination.solve(wanted)
    except _TooLong as error:
        cause = str(error)
    if chain.symbols and len(system.by_state) > MOST_WITH_SYMBOLS:
        raise TossupError(
            f"This derivation would be too long to read: {cause}, and so would its answer. Put "
            "numbers in place of the symbols, or derive a smaller case of the game."
        )
    value = chain.solved(chain.states[0])
    words = f"The other steps are left out, since {cause}. Solved exactly, the equations give:"
    last = DerivationStep(words, checked(named(system.symbols[0], value)))
    return [*elimination.steps[:FIRST_STEPS], last], {0: value}


class _TooLong(Exception):
    """Its argument says why the working cannot go on."""


class _Elimination:
    """The steps so far, and the latest equation for each unknown that has been dealt with."""

    def __init__(self, system: System) -> None:
        self.system, self.field = system, system.chain.field
        self.steps: Steps = []
        self.solved: dict[int, Form] = {i: {} for i in system.order if i in system.worthless}

    def solve(self, wanted: Sequence[int]) -> Working:
        system, chain = self.system, self.system.chain
        if zeros := [index for index in self.solved if index not in system.stuck]:
            states = listing((chain.name(chain.states[i]) for i in zeros), conjunction="or")
            words = say("From state {} {}", states, chain.wording.why_zero)
            self._write(words, [stated(system.symbols[index], 0) for index in zeros])
        for index in list(self._farthest_first(wanted)):
            self._bring_up_to_date(system.forms[index])
            self._solve_for(index, system.forms[index])
        if len(wanted) > 1:
            self._bring_up_to_date(self.solved)
        return self.steps, system.infinite | {
            index: self.field.written(form.get(CONSTANT, self.field.zero))
            for index, form in self.solved.items()
            if not unknowns_in(form)
        }

    def _write(self, words: Words, lines: Sequence[Line]) -> None:
        if len(self.steps) == FIRST_STEPS and (size := len(self.system.order)) > MAX_UNKNOWNS:
            raise _TooLong(f"there are {size:,} unknowns")
        if len(self.steps) == MAX_STEPS:
            raise _TooLong(f"there would be more than {MAX_STEPS} steps")
        self.steps.append(DerivationStep(words, *lines))

    def _farthest_first(self, roots: Sequence[int]) -> Iterator[int]:
        """Each open unknown after those that it leads to, as far as loops allow."""
        forms = self.system.forms
        seen = {*self.solved, *self.system.infinite}
        path: list[int] = []
        ahead = [iter(roots)]
        while ahead:
            fresh = next((to for to in ahead[-1] if to not in seen), None)
            if fresh is not None:
                seen.add(fresh)
                path.append(fresh)
                ahead.append(iter(unknowns_in(forms[fresh])))
            else:
                ahead.pop()
                if path:
                    yield path.pop()

    def _bring_up_to_date(self, wanted: Iterable[Term]) -> None:
        """Rid earlier results of the unknowns that have been solved for since."""
        needed = set(wanted)
        for index, form in self.solved.items():  # a result mentions only those that come later
            if index in needed:
                needed.update(form)
        for index in reversed(self.solved):
            if index in needed:
                self._solve_for(index, self.solved[index], "Go back and substitute")

    def _solve_for(self, index: int, form: Form, verb: str = "Substitute") -> None:
        system, symbol = self.system, self.system.symbols[index]
        known = {other: self.solved[other] for other in unknowns_in(form) if other in self.solved}
        self.solved[index] = form
        if not known and index not in form:
            return
        sides = [(symbol, system.sum(form, known))]
        words = say("{} is on both sides of its equation.", symbol)
        if known:
            words = say("{} for {} in the equation for {}.", verb, system.listed(known), symbol)
            form = self._substitute(form, known)
        if index in form:
            words += say(" Gather {} on the left, and divide.", symbol if known else "it")
            left = self.field.one - form[index]
            rest = {other: value for other, value in form.items() if other != index}
            sides.append((system.sum({index: left}), system.sum(rest)))
            form = self._readable({other: value / left for other, value in rest.items()})
        lines = [stated(*pair) for pair in (*sides, (symbol, system.sum(form)))]
        # After multiplying by 1, two lines can be the same.
        self._write(words, list({line.maths: line for line in lines}.values()))
        self.solved[index] = form

    def _substitute(self, form: Form, known: dict[int, Form]) -> Form:
        result: Form = {}
        for term, coefficient in form.items():
            put_in = known[term] if term is not CONSTANT and term in known else None
            for inner, value in ({term: self.field.one} if put_in is None else put_in).items():
                self.field.accumulate(result, inner, coefficient * value)
        return self._readable({term: value for term, value in result.items() if value})

    def _readable(self, form: Form) -> Form:
        if any(map(self.field.is_unreadable, form.values())):
            raise _TooLong("a single coefficient would fill several lines")
        if len(form) > 30:
            raise _TooLong("one equation would hold more than 30 terms")
        return form

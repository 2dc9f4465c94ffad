"""Chances and means in one turn with continuous draws. Each is a sum of integrals over regions."""

from collections.abc import Mapping, Sequence

import sympy
from sympy import Expr, Symbol

from tossup._document.parts import Items, Paragraph, Part
from tossup._document.spans import Maths, Words
from tossup._model.events import Event
from tossup._solvers.integrals import outcomes
from tossup._solvers.integrals.closed import NoFormula
from tossup._solvers.integrals.integrate import integral
from tossup._solvers.integrals.paths import TurnPath, holds_draw
from tossup._solvers.integrals.simplify import tidy
from tossup.working.continuous.integrals import Summand, terms_of
from tossup.working.continuous.regions import Letters, WeightedRegion, joined
from tossup.working.counting.accounts import COMPLEMENT
from tossup.working.derivation import DerivationStep, Steps
from tossup.working.shown import Line, Shown, checked, named, total

MOST_REGIONS, MOST_TERMS = 6, 8

Verdicts = list[tuple[TurnPath, bool]]


class Draws:
    """The paths of a turn, with names for their draws."""

    def __init__(self, paths: Sequence[TurnPath]) -> None:
        self.paths, self.letters = paths, Letters(paths)
        longest = max((path.variables for path in paths), key=len)
        is_shared = all(longest[: len(path.variables)] == path.variables for path in paths)
        self._shared = longest if is_shared else ()

    def laws(self) -> Words:
        """What the draws are, if they are the same on every path."""
        return self.letters.laws(self._shared)

    def tested(self, *events: Event) -> Verdicts:
        """The paths, split as these events need, and whether they all happen on each."""
        listed = {p.to.outcome: None for p in self.paths if not holds_draw(p.to)}
        found, inside = [], list(self.paths)
        for event in events:
            verdicts = outcomes.tested(inside, event, listed)
            found += [verdict for verdict in verdicts if not verdict[1]]
            inside = [path for path, holds in verdicts if holds]
        return found + [(path, True) for path in inside]

    def chance(self, verdicts: Verdicts, result: Shown, opening: Words) -> Steps:
        """The working for `result`, by way of the event or its complement, whichever is shorter."""
        plans = []
        for wanted in (True, False):
            inside = [WeightedRegion(p, sympy.S.One) for p, holds in verdicts if holds == wanted]
            regions = joined(inside, [path for path, holds in verdicts if holds != wanted])
            plans.append((regions, self._terms(regions), not wanted))
            if not isinstance(terms := plans[0][1], str) and (
                len(terms) <= 2 or result.value.has(sympy.Piecewise)
            ):
                break
        regions, terms, fails = min(plans, key=lambda p: 99 if type(p[1]) is str else len(p[1]))
        lead = COMPLEMENT + "It fails" if fails else "It happens"
        return self._steps((*opening, lead), regions, terms, result, fails=fails)

    def mean(
        self, verdicts: Verdicts, amounts: Mapping[TurnPath, Expr], result: Shown, opening: Words
    ) -> Steps:
        """The working for the mean of an amount, which counts as 0 where the verdict is false."""
        inside = [WeightedRegion(p, x) for p, holds in verdicts if holds and (x := amounts[p]) != 0]
        regions = joined(inside, [p for p, holds in verdicts if not holds or amounts[p] == 0])
        return self._steps(opening, regions, self._terms(regions), result, is_mean=True)

    def _terms(self, regions: Sequence[WeightedRegion]) -> list[Summand] | str:
        """The sums or integrals, or else why they are not shown."""
        if len(regions) > MOST_REGIONS:
            return f"there are {len(regions):,} regions"
        try:
            terms = [term for region in regions for term in terms_of(region, self.letters)]
        except NoFormula as reason:
            return str(reason.args[0])
        return terms if len(terms) <= MOST_TERMS else f"it takes {len(terms):,} integrals"

    def _steps(
        self,
        opening: Words,
        regions: Sequence[WeightedRegion],
        terms: list[Summand] | str,
        result: Shown,
        *,
        fails: bool = False,
        is_mean: bool = False,
    ) -> Steps:
        listed = [self._described(region, is_mean) for region in regions[:MOST_REGIONS]]
        if len(regions) > len(listed):
            listed.append((f"... and {len(regions) - len(listed):,} more.",))
        body: list[Line | Part] = []
        if len(listed) == 1:
            words = (*opening, " ", *listed[0])
        elif listed:
            words = (*opening, " as follows, in regions that do not overlap:")
            body = [Items.bullets(listed)]
        else:
            words = (*opening, " 0 everywhere." if is_mean else " nowhere.")
        if isinstance(terms, str):
            note = f"The calculation is left out, because {terms}. The solver gives:"
            return [DerivationStep(words, *body, Paragraph((note,)), checked(result))]
        if not terms:
            return [DerivationStep(words, checked(result))]
        is_plain = all(term.condition == sympy.true for term in terms)
        is_alone = len(terms) == 1 and is_plain and not fails
        parts, said, where = [], set[Words](), sympy.true
        for n, (method, sides, condition) in enumerate(terms, 1):
            lead = () if method in said else method
            if condition not in (sympy.true, where):
                lead += (" " * bool(lead), "Where ", Maths.of(condition), ":")
            said, where = said | {method}, condition
            parts.append(result if is_alone else named(Symbol(f"I_{n}"), tidy(sides[-1].value)))
            body += [Paragraph(lead)] * bool(lead) + [checked(parts[-1], *sides)]
        if is_alone:
            return [DerivationStep(words, *body)]
        values = [part.value for part in parts]
        sums = [total([1], less=some) if fails else total(some) for some in (parts, values)]
        last = ("Add them", " in each case" * (not is_plain), ", and take that from 1" * fails, ".")
        added = DerivationStep(last, checked(result, *sums * is_plain))
        return [DerivationStep(words, *body), added]

    def _described(self, region: WeightedRegion, is_mean: bool) -> Words:
        path, letters = region.path, self.letters
        words: Words = (letters.maths(region.amount),) * is_mean
        if path.comparisons or path.weight != 1 or not is_mean:
            words += (" " * is_mean, *letters.conditions(path))
        own = () if self._shared else letters.laws(path.variables)
        return (*words, ".", *(" Here ", *own) * bool(own))


def value_of(verdicts: Verdicts, amounts: Mapping[TurnPath, Expr] | None = None) -> Expr:
    """The probability of the true verdicts or, given amounts, their mean where it is true."""
    parts = (integral(p, amounts[p] if amounts else sympy.S.One) for p, holds in verdicts if holds)
    return tidy(sympy.Add(*parts))

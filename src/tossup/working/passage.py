"""The working for a first passage: from a state in an endless walk's tail to one step back."""

from collections.abc import Callable, Sequence

import sympy
from sympy import Expr, Symbol

from tossup._document.spans import Words, listing
from tossup._solvers.walks.cases import DriftCase, piecewise
from tossup._solvers.walks.tail import MoveReward, Tail
from tossup.working.derivation import DerivationStep, Steps
from tossup.working.field import tidy
from tossup.working.prose import say
from tossup.working.shown import Line, linear, number, stated


class Passage:
    """`r` is the chance of ever getting one step back, and `t` the mean gain up to then or an End.

    `where` names the states, as in "above 1", and `gains` says what is counted.
    """

    def __init__(
        self,
        tail: Tail,
        cases: Sequence[DriftCase],
        reward: MoveReward,
        symbols: tuple[Symbol, Symbol],
        where: str,
        gains: Words,
    ) -> None:
        self._tail, self._where, self._gains = tail, where, gains
        self.r, self.t = symbols
        self._gain = tidy(sympy.Add(*(c * reward(move) for move, c in tail.steps.items())))

        def by_case(value: Callable[[int], Expr]) -> Expr:
            values = [value(case.signs[tail.side]) for case in cases]
            return piecewise(values, [case.condition for case in cases])

        self.root, self.total = by_case(tail.root), by_case(self._total)

    def _total(self, drift_sign: int) -> Expr:
        tail, root = self._tail, self._tail.root(drift_sign)
        if self._gain == 0:
            return self._gain
        if tail.ends:
            return tidy((self._gain * (1 - root) / sympy.Add(*tail.ends.values())).expand())
        if root != 1 or drift_sign == 0:
            return -sympy.oo if self._gain.is_negative else sympy.oo
        return tidy(self._gain / tail.leaving(root))

    def _for_r(self) -> Line:
        onward = sorted(self._tail.onward.items())
        return stated(self.r, linear((tidy(c), self.r ** (step + 1)) for step, c in onward))

    def _for_t(self) -> Line:
        terms = [
            (tidy(chance), sympy.Add(*(self.r**j for j in range(step + 1))) * self.t)
            for step, chance in sorted(self._tail.onward.items())
            if step >= 0
        ]
        return stated(self.t, linear([(self._gain, 1), *terms]))

    def lines(self) -> list[Line]:
        """The equations for r, and for t if that is neither 0 nor infinite."""
        has_t = self.total != 0 and not self.total.is_infinite
        return [self._for_r(), *([self._for_t()] if has_t else [])]

    def remarks(self) -> list[Words]:
        """What r and t are."""
        r = say("{} is the probability of ever getting one step back from {}", self.r, self._where)
        r += (": the smallest root of its equation that is not negative.",)
        return [r, say("{} is {}", self.t, self._gains)][: len(self.lines())]

    def steps(self) -> Steps:
        """Set up the equation for r, choose its root, and then find t."""
        words = say("Every state {} takes the same steps. Let {} be the ", self._where, self.r)
        words += say(
            "probability of ever getting one step back from there. The walk skips no state on its "
            "way back, so getting back $j$ steps has probability {}. Look one turn ahead.",
            self.r ** Symbol("j"),
        )
        steps = [DerivationStep(words, self._for_r())]
        if self.r in (right := self._tail.next_chance(self.r)).free_symbols:
            steps.append(self._choice_of_root(right))
        if self.total != 0:
            words = say("Let {} be {} After a step out, the walk must make ", self.t, self._gains)
            words += ("one such passage after another, and begins each only if the last got back.",)
            if self.total.has(sympy.oo, -sympy.oo):
                words += say(" Where the mean step is not backwards, {} cancels from this ", self.t)
                words += ("equation, so that no finite value fits it.",)
            steps.append(DerivationStep(words, self._for_t(), stated(self.t, self.total)))
        return steps

    def _choice_of_root(self, right: Expr) -> DerivationStep:
        r, answer = self.r, stated(self.r, self.root)
        if (difference := sympy.factor(right - r)) == 0:
            return DerivationStep("The walk never moves, so it never gets back.", answer)
        if (polynomial := sympy.Poly(difference, r)).degree() == 1:
            return DerivationStep(say("Solve for {}.", r), answer)
        factorised = stated(sympy.Mul(*(f for f in sympy.Mul.make_args(difference) if f.has(r))), 0)
        words = say("Bring everything to one side, and factorise.")
        roots = sympy.roots(polynomial, cubics=False, quartics=False, multiple=True)
        if len(roots) == polynomial.degree():
            distinct = [number(tidy(root)) for root in dict.fromkeys(roots)]
            if len(distinct) == 1:
                return DerivationStep((*words, " There is only one root."), factorised, answer)
            words += say(" The roots are {}.", listing(distinct))
        words += (" The probability of getting back within a given number of turns starts at 0, ",)
        words += say("and rises towards {} as turns are added. Adding a turn puts it through ", r)
        words += ("the right-hand side of the last step, which is increasing, and so cannot ",)
        words += say("carry it past a root. So {} is the smallest root that is not negative.", r)
        return DerivationStep(words, factorised, answer)

"""Means and variances: E[X] is the sum of x Pr(X = x), and Var(X) = E[X**2] - E[X]**2.

For a total T over the turns, with r the amount of one turn and T' that of the rest,
E[T**2] = E[r**2 + 2 r T'] + E[T'**2]. Once the means are known, that is a first-step equation.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

import sympy
from sympy import Expr

from tossup import End, TossupError
from tossup._document.spans import Maths, Words, as_plain
from tossup._model.events import Event, payoff
from tossup._model.moves import Move, MoveReader
from tossup._model.question import NOT_GIVEN, Mean, Total, Variance
from tossup._model.replay import Leaf
from tossup._model.sums import dot
from tossup._model.values import to_sympy
from tossup.working.agreement import confirm
from tossup.working.counting.accounts import Account, account
from tossup.working.counting.moves import worked
from tossup.working.derivation import Derivation, DerivationStep, Steps, concluded, condensed
from tossup.working.events import Worker
from tossup.working.field import tidy
from tossup.working.linearity import as_a_sum
from tossup.working.prose import described, in_cell, pr, say, table
from tossup.working.question import amount_name
from tossup.working.reward_chain import RewardChain
from tossup.working.shown import Shown, checked, named, number, product, stated, total
from tossup.working.solving import by_first_steps

MOST_ROWS = 12

B = Maths("B", "B")


@dataclass(frozen=True)
class Moment:
    """The mean or variance of `what`, perhaps given B."""

    what: str
    is_variance: bool
    is_given: bool = False
    letter: str = "X"

    @property
    def powers(self) -> tuple[int, ...]:
        """The k for which it needs E[X**k]."""
        return (1, 2) if self.is_variance else (1,)

    def mean(self, power: int = 1) -> Maths:
        """E[X], E[X**2], or the same given B."""
        plain = self.letter + f"**{power}" * (power > 1) + " | B" * self.is_given
        return Maths(f"E[{plain}]", f"E[{plain}]".replace("**", "^").replace("|", r"\mid"))

    @property
    def name(self) -> Maths:
        mean = self.mean()
        variance = Maths(f"Var({mean.plain[2:-1]})", rf"\operatorname{{Var}}({mean.latex[2:-1]})")
        return variance if self.is_variance else mean

    def variance_step(self, mean: Shown, square: Shown) -> DerivationStep:
        in_numbers = number(square.value) - number(mean.value) ** 2
        value = in_numbers.value
        value = tidy(value) if value.free_symbols else value.expand()
        words = "The variance is the mean of the square, less the square of the mean."
        return DerivationStep(words, checked(named(self.name, value), square - mean**2, in_numbers))

    def concluded(self, steps: Steps, answer: Expr) -> Derivation:
        if not answer.is_Float:  # as it is where an outcome was rounded
            confirm(steps[-1].result.rhs, answer)
        asked = say("the {} of {}", "variance" if self.is_variance else "mean", self.what)
        asked += say(", given $B$,") * self.is_given
        return concluded(steps, named(self.name, answer), asked)


def of_outcome(worker: Worker, is_variance: bool, condition: Event = NOT_GIVEN) -> Derivation:
    """The outcome's distribution, and then its mean or variance."""
    moment = Moment("the outcome", is_variance, condition is not NOT_GIVEN)
    asked = worker.solution.given(condition) if moment.is_given else worker.solution
    answer = asked.chances.variance if is_variance else asked.payoff
    outcomes = {payoff(outcome): outcome for outcome in asked.chances}
    opening = say("Let $X$ be the outcome")
    if moment.is_given:
        opening += say(", and $B$ {}", described(condition, asked.chances, role="given"))
    opening += (". ", "A game that never ends counts as 0. " * (asked.never != 0))
    steps: Steps = []
    if worker.tree and not moment.is_given:
        steps = as_a_sum(worker.tree, lambda leaf: payoff(leaf.to.outcome), opening, is_variance)
        if steps:
            return moment.concluded(steps, answer)
    if (first := list(asked.chances)[:1]) and not worker.account(first):
        steps, _ = worker.steps(first, _takes(payoff(first[0])), opening)
        opening = ("The other probabilities are found in the same way. ",)
    chances = {x: worker.solution.chances[outcome] for x, outcome in outcomes.items()}
    steps += _by_distribution(moment, chances, lambda x: worker.account([outcomes[x]]), opening)
    return moment.concluded(steps, answer)


def of_total(worker: Worker, asked: Mean | Variance) -> Derivation:
    """The mean or variance of the turns, the flips or the score."""
    moment, tree = Moment(amount_name(asked.total), isinstance(asked, Variance)), worker.tree
    opening = say("Let $X$ be {}. ", moment.what)
    if not tree or asked.total == "turns":
        if not moment.is_variance:
            return worker.by_equations(asked)
        steps = _second_moment(worker, moment, asked.total, (*opening, "Find its mean first. "))
        return moment.concluded(steps, steps[-1].result.rhs)

    def amount(leaf: Leaf) -> Expr:
        return _amount(leaf, asked.total)

    def find(x: Expr) -> Account:
        return account(tree, lambda leaf: amount(leaf) == x)

    paths = sympy.sift(tree.leaves, lambda path: amount(path[0]))
    values = sorted(paths, key=sympy.default_sort_key)
    chances = {x: tidy(sympy.Add(*(chance for _, chance in paths[x]))) for x in values}
    steps = as_a_sum(tree, amount, opening, moment.is_variance)
    steps = steps or _by_distribution(moment, chances, find, opening)
    confirm(steps[-1].result.rhs, worker.solver.answer(asked))
    return moment.concluded(steps, steps[-1].result.rhs)


def _amount(move: Leaf | Move, counted: Total) -> Expr:
    return to_sympy({"turns": 1, "flips": move.flips, "score": move.score}[counted])


def _takes(value: Expr) -> Maths:
    shown = number(value)
    return Maths(f"X = {shown.plain}", f"X = {shown.latex}")


def _by_distribution(
    moment: Moment,
    distribution: Mapping[Expr, Expr],
    find: Callable[[Expr], Account | None],
    opening: Words,
) -> Steps:
    """A table of the values, in which `find` explains each one's chance, and then the sums."""
    rows = []
    for x, chance in list(distribution.items())[:MOST_ROWS]:
        found = find(x) or Account((), [], number(chance))
        confirm(found.chance.value, chance)
        rows.append((in_cell(number(x)), worked(found.chance), found.cases))
    header = say("$x$"), pr(Maths("X = x", "X = x")), "Cases"
    width = 2 + any(x.plain != as_plain(cases) != "" for x, _, cases in rows)
    listed = table(header[:width], [row[:width] for row in rows], len(distribution))
    lines = [checked(named(pr(_takes(x)), chance)) for x, chance in distribution.items()]
    words = say("{}List the values that it can take{}.", opening, (" in ", B) * moment.is_given)
    steps = [DerivationStep(words, listed, lines=lines or [stated(sympy.Symbol("X"), 0)])]

    chances = list(distribution.values())
    within = dot(chances, [sympy.S.One] * len(chances))
    words = ("Multiply each value by its probability, and add.",)
    if moment.is_given:
        line = checked(named(pr(B), within), total(chances))
        steps.append(DerivationStep(say("These probabilities add up to that of $B$."), line))
        words += say(" Given $B$, each probability is divided by {}.", pr(B))
    means = []
    for k in moment.powers:
        pairs = zip(distribution, _over_one_denominator(chances), strict=True)
        added = total(number(x) ** k * chance for x, chance in pairs)
        value = dot(chances, [x**k for x in distribution])
        if moment.is_given:
            value, added = dot([value], [1 / within]), number(1) / within * added
        means.append(named(moment.mean(k), value))
        steps.append(DerivationStep(words, checked(means[-1], added)))
        words = ("Do the same with the squares.",)
    return [*steps, moment.variance_step(*means)] if moment.is_variance else steps


def _over_one_denominator(chances: Sequence[Expr]) -> list[Shown]:
    lcm = sympy.ilcm(1, *(p.q for p in chances), 1) if all(p.is_Rational for p in chances) else 1
    return [number(p * lcm) / lcm if 1 < lcm < 10**4 else number(p) for p in chances]


def _second_moment(worker: Worker, moment: Moment, counted: Total, opening: Words) -> Steps:
    if worker.repeats_beyond is not None or worker.solution.never != 0:
        raise TossupError(
            "This variance is derived only for a game that has finitely many states and is sure "
            "to end. Ask game.solve().turns_variance or .score_variance for the answer."
        )
    game, listed = worker.game, worker.solution.chain
    means = replace(worker, all_states=True).by_equations(Mean(counted))
    if len(means.values) < len(means.unknowns):
        raise TossupError(
            "The working for this variance would be too long to read. Derive a smaller case, or "
            "ask game.solve().turns_variance or .score_variance for the answer."
        )
    read, constants = MoveReader(game.turn), dict[Hashable, Shown]()
    for state in sorted(means.unknowns, key=lambda state: state != game.start):
        squares, products = [], []
        for move, chance in read(state).items():
            amount = _amount(move, counted)
            squares.append(chance * amount**2)
            if amount != 0 and not isinstance(move.to, End):
                factors = 2, chance, amount, means.values[move.to]
                products.append(product(x for x in factors if x != 1))
        constants[state] = total([tidy(sympy.Add(*squares)), *products])
    moves = {state: listed.moves(state) for state in constants}
    amounts = [tidy(constant.value) for constant in constants.values()]
    chain = RewardChain.from_moves(
        Variance(counted), moves, amounts, listed.outcomes, listed.symbols, worker.solution
    )
    system, lines = worker.system(chain), []
    for index in system.order:
        unknown, constant = number(system.symbols[index]), constants[system.chain.states[index]]
        name = Maths("c" + unknown.plain[1:], "c" + unknown.latex[1:])
        lines.append(checked(named(name, tidy(constant.value)), constant))
    words = say(
        "If a turn adds $r$ and the rest of the game adds $Y$, then {}. From each state, the means "
        "above give the mean of the first two terms.",
        Maths("X**2 = r**2 + 2*r*Y + Y**2", "X^2 = r^2 + 2rY + Y^2"),
    )
    second = by_first_steps(system, None, all_states=False)
    last = moment.variance_step(*(named(d.unknowns[game.start], d.answer) for d in (means, second)))
    return [*condensed(means, opening), DerivationStep(words, *lines), *condensed(second), last]

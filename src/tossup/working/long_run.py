"""Balance equations: π(t) = the sum over s of π(s) P(s, t), and the shares π add up to 1.

An irreducible chain has just one solution, so there are two short cuts. If each column of P adds up
to 1, it is uniform. Or it may be in detailed balance: π(s) P(s, t) = π(t) P(t, s) for every pair.
"""

from collections.abc import Hashable
from dataclasses import replace

import sympy

from tossup import End, Game
from tossup._document import labels
from tossup._document.spans import Name, Words, listing
from tossup._model.question import LongRunShares
from tossup.working.agreement import confirm
from tossup.working.derivation import Derivation, DerivationStep
from tossup.working.field import Element
from tossup.working.first_step import CONSTANT, Form, System, Values, Working, unknowns_in
from tossup.working.naming import Names
from tossup.working.prose import joined, say, upright
from tossup.working.question import as_chain
from tossup.working.reward_chain import RewardChain, Transitions
from tossup.working.shown import Line, checked, named, number, stated, total
from tossup.working.solving import moves_of
from tossup.working.substitution import substitute
from tossup.working.typical import with_typical

UNIQUE = "Every state can reach every other, so the balance equations have just one solution."


class Balance(System):
    """In each closed class one balance equation is redundant, and "the shares add up" replaces it.

    Where there are several, the chance of reaching each comes from the solver's `shares`.
    """

    def __init__(self, game: Game, names: Names, max_states: int) -> None:
        if (turn := as_chain(game).turn) is not game.turn:  # list only the rows that are in reach
            game = Game(lambda state, luck: turn(state, luck), game.start)
        self.game, solution = game, game.solve(max_states)
        self.shares = game.long_run(max_states)
        chain = _with_ends_as_states(RewardChain.of(game, LongRunShares(), max_states, solution))
        super().__init__(replace(chain, solved=lambda s: self.shares.get(s, sympy.S.Zero)), names)
        self.names = list(map(Name, labels(chain.states)))
        self.classes = [
            sorted(map(chain.index_of.__getitem__, each.states), key=self.position.__getitem__)
            for each in solution.chain.classes
            if each.closed
        ]
        recurrent = [index for members in self.classes for index in members]
        self.stuck = self.worthless = set(self.order) - set(recurrent)
        self.inflows: list[Form] = [{} for _ in chain.rows]
        for index in recurrent:
            for to, chance in chain.rows[index].items():
                assert not isinstance(to, End)
                self.inflows[to][index] = chance
        self.forms, field = list(self.inflows), chain.field
        for first, *others in self.classes:
            whole = field.one
            if len(self.classes) > 1:
                parts = (field.read(self.shares[chain.states[i]]) for i in (first, *others))
                whole = sum(parts, field.zero)
            self.forms[first] = {CONSTANT: whole, **dict.fromkeys(others, -field.one)}

    def lines(self) -> list[Line]:
        field, alone = self.chain.field, {some[0] for some in self.classes if len(some) == 1}
        shared = (index for index in self.order if index not in alone)
        lines = [stated(self.symbols[index], self.sum(self.inflows[index])) for index in shared]
        for members in self.classes:
            whole = field.written(self.forms[members[0]][CONSTANT])
            lines.append(stated(self.sum(dict.fromkeys(members, field.one)), whole))
        return lines

    def remarks(self) -> list[Words]:
        remarks: list[Words] = []
        if self.stuck:
            those = "that state" if len(self.stuck) == 1 else "those states"
            cause = f" 0, since sooner or later the game leaves {those} for good."
            remarks.append((*self.are(self.stuck), cause))
        if len(self.classes) > 1:
            classes = f"The game has {len(self.classes):,} closed classes, which it never leaves. "
            remarks.append((classes, "Each one's shares add up to the probability of reaching it."))
        return remarks


def _with_ends_as_states(chain: RewardChain) -> RewardChain:
    """A game that has ended stays at its End for ever."""
    ends = {end: len(chain.rows) + at for at, end in enumerate(chain.endings.values())}
    rows: list[Transitions] = [
        {ends[to] if isinstance(to, End) else to: chance for to, chance in row.items()}
        for row in chain.rows
    ]
    rows += [{index: chain.field.one} for index in ends.values()]
    groups: list[tuple[Hashable, ...]] = [*chain.groups, *((end,) for end in ends)]
    return replace(chain, groups=groups, rows=rows, gains=[chain.field.zero] * len(rows))


def long_run(system: Balance) -> Derivation:
    """Each state's share, by a short cut or by substitution."""
    is_irreducible = len(system.classes[0]) == len(system.order) > 1
    short = is_irreducible and (_uniform(system) or _detailed_balance(system))
    steps, values = short or _by_substitution(system)
    for index, value in values.items():
        confirm(value, system.chain.solved(system.chain.states[index]))
    derivation = system.derivation(steps, values, _conclusion(system, values))
    derivation.answer = system.shares
    return derivation


def _opening(
    system: Balance, method: Words, lines: list[Line], *, typical: bool = False
) -> DerivationStep:
    words = say("Let {} be the long-run share of turns in state ", system.symbols[0])
    words += say("{}, and likewise for each state. {}", system.names[0], method)
    shown = with_typical(system, system.inflows, lines) if typical else lines
    return DerivationStep(words, *system.key, *shown, *moves_of(system, system.game), lines=lines)


def _by_substitution(system: Balance) -> Working:
    words = say("A state's share is what flows into it in one turn, and the shares add up to 1.")
    words = joined([words, *system.remarks()], " ")
    steps = [_opening(system, words, system.lines(), typical=True)]
    if firsts := [members[0] for members in system.classes if len(members) > 1]:
        words = say("Added up, the balance equations of a class say nothing, so any one of them ")
        words += say("follows from the rest. For {} use the total instead.", system.listed(firsts))
        steps.append(DerivationStep(words, *map(system.line, firsts)))
    more, values = substitute(system, [*(some[0] for some in system.classes), *system.order])
    return steps + more, values


def _uniform(system: Balance) -> Working | None:
    field, order = system.chain.field, system.order
    if any(sum(column.values(), field.zero) != field.one for column in system.inflows):
        return None
    sums: dict[str, Line] = {}
    for index in order:
        chances = [number(field.written(chance)) for chance in system.inflows[index].values()]
        terms = total(sorted(chances, key=lambda chance: chance.plain))
        inflow = named(upright(f"into {system.names[index].plain}"), sympy.S.One)
        sums.setdefault(terms.plain, checked(inflow, terms))
    words = "Add up the probabilities of moving into each state: "
    words += "these are the columns of the transition matrix."
    if len(sums) < len(order):
        words += " Every other column has the same entries as one that is shown."
    share = sympy.Rational(1, len(order))
    so = f"Every column adds up to 1, so equal shares flow into equal shares. {UNIQUE}"
    last = DerivationStep(so, stated(system.symbols[order[0]], share))
    return [_opening(system, (words,), list(sums.values())), last], dict.fromkeys(order, share)


def _detailed_balance(system: Balance) -> Working | None:
    field, rows, first = system.chain.field, system.chain.rows, system.order[0]
    ratios: dict[int, Element] = {first: field.one}
    pairs: list[tuple[int, int]] = []
    for state in (reached := [first]):
        for to in sorted(unknowns_in(system.inflows[state]), key=system.position.__getitem__):
            if to not in rows[state]:
                return None
            ratio = ratios[state] * rows[state][to] / rows[to][state]
            if to not in ratios:
                reached.append(to)
                pairs.append((state, to))
            if ratios.setdefault(to, ratio) != ratio or field.is_unreadable(ratio):
                return None
    whole, symbols = sum(ratios.values(), field.zero), system.symbols
    values = {index: field.written(ratios[index] / whole) for index in system.order}
    method = f"{UNIQUE} They hold if the flow between each pair of states is the same in both "
    method += "directions, which is called detailed balance."
    flows = [stated(system.sum({s: rows[s][t]}), system.sum({t: rows[t][s]})) for s, t in pairs]
    multiples = [stated(symbols[t], system.sum({first: ratios[t]})) for _, t in pairs]
    in_terms = say("Write each share as a multiple of {}.", name := number(symbols[first]))
    if sum(len(row.keys() - {index}) for index, row in enumerate(rows)) > 2 * len(pairs):
        in_terms += (" With these, the flows between the other pairs balance too.",)
    terms = total(field.written(ratios[index]) for index in system.order)
    added = checked(named(number(1) / name, field.written(whole)), terms)
    return [
        _opening(system, (method,), flows),
        DerivationStep(in_terms, *multiples),
        DerivationStep(say("The shares add up to 1. Divide that equation by {}.", name), added),
        DerivationStep("Go back for the others.", *(stated(symbols[i], values[i]) for i in values)),
    ], values


def _conclusion(system: Balance, values: Values) -> Words:
    if len(values) < len(system.order):
        return ("The other shares are in the answer, which is game.long_run().",)
    shares = [number(values[index]) for index in system.order]
    if len(shares) > 1 and len(set(shares)) == 1:
        return say("So every state's long-run share is {}.", shares[0])
    if len(shares) > 8 or sum(len(share.plain) for share in shares) > 60:
        return ("So each state's long-run share is the last value found for it.",)
    states = listing(system.names[index] for index in system.order)
    if len(shares) == 1:
        return say("So the long-run share of {} is 1.", states)
    return say("So the long-run shares of {} are {}.", states, listing(shares))

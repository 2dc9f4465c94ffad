"""First-step equations of a chain that only moves forwards, though it may wait in a state.

With r the chance of staying, x(s) = (gain + the sum over later t of P(s, t) x(t)) / (1 - r).
"""

from graphlib import CycleError, TopologicalSorter

from tossup._model.question import Chance
from tossup.working.derivation import DerivationStep
from tossup.working.field import Element
from tossup.working.first_step import CONSTANT, System, Working, unknowns_in
from tossup.working.prose import say
from tossup.working.shown import checked, named, number, product, total
from tossup.working.substitution import MAX_UNKNOWNS

FEWEST = 3  # unknowns. With fewer, substitution is as short.


def _last_first(system: System) -> list[int]:
    """Each unknown after those that it leads to. It is empty if there is a loop."""
    if len(system.order) < FEWEST or system.infinite or system.stuck:
        return []
    onward = {i: [to for to in unknowns_in(system.forms[i]) if to != i] for i in system.order}
    try:
        return list(TopologicalSorter(onward).static_order())
    except CycleError:
        return []


def sum_of_waits(system: System) -> Working | None:
    """A mean, where the game must go through every state in turn."""
    field, order = system.chain.field, _last_first(system)[::-1]
    if not order or isinstance(system.chain.asked, Chance) or order[0] != 0:
        return None
    waits, value = [], field.zero
    for index, following in zip(order, [*order[1:], None], strict=True):
        form = system.forms[index]
        gain, leave = form.get(CONSTANT, field.zero), field.one - form.get(index, field.zero)
        if following is not None and form.get(following) != leave:
            return None
        wait = number(field.written(gain))
        waits.append(wait if leave == field.one else wait / field.written(leave))
        value += gain / leave
    words = say(
        "The game goes through the states in order. If it leaves one with probability $r$, it "
        "waits there for $1/r$ turns on average. So divide each equation's constant by the "
        "probability of moving on, and add."
    )
    result = named(system.symbols[0], field.written(value))
    line = checked(result, total(waits), total(wait.value for wait in waits))
    return [DerivationStep(words, line)], {0: result.value}


def backwards(system: System) -> Working | None:
    """Every unknown, from the end back to the start."""
    field, written, order = system.chain.field, system.chain.field.written, _last_first(system)
    if not 0 < len(order) <= MAX_UNKNOWNS:
        return None
    found: dict[int, Element] = {}
    lines = []
    for index in order:
        form = system.forms[index]
        value, leave = form.get(CONSTANT, field.zero), field.one - form.get(index, field.zero)
        terms = [written(value)] if value else []
        for to in sorted(set(unknowns_in(form)) - {index}, key=system.position.__getitem__):
            terms.append(product([written(form[to]), written(found[to])]))
            value += form[to] * found[to]
        found[index] = value / leave
        if field.is_unreadable(found[index]):
            return None
        right = total(terms) if leave == field.one else total(terms) / written(leave)
        lines.append(checked(named(system.symbols[index], written(found[index])), right))
    words = "The game never returns to a state that it has left, so work back from the end."
    if any(index in system.forms[index] for index in order):
        words += " Where it can stay put, divide by the probability of moving on."
    return [DerivationStep(words, *lines)], {i: written(value) for i, value in found.items()}

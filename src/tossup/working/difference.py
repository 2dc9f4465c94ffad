"""A walk between two walls, whose first-step equations are one linear difference equation.

With steps up and down of chances p and q, and a gain g each turn, x_k = g + q x_(k-1) + p x_(k+1) +
(1 - p - q) x_k. Its solutions are a + b (q/p)**k + g k/(q - p) or, if p = q, a + b k - g k**2/(2p).
"""

import sympy

from tossup._document.spans import Maths
from tossup.working.derivation import DerivationStep
from tossup.working.first_step import CONSTANT, System, Working
from tossup.working.prose import say
from tossup.working.shown import Shown, checked, named, number, total
from tossup.working.typical import coordinates

FEWEST = 7  # states. With fewer, substitution is as short.


def between_walls(system: System) -> Working | None:
    """The start's unknown, if each state takes the same steps to its two neighbours."""
    chain, order, points = system.chain, system.order, coordinates(system)
    if len(order) < FEWEST or not points or len(points[0]) > 1 or chain.symbols:
        return None
    below, size = points[order[0]][0] - 1, len(order) + 1
    if [points[index][0] - below for index in order] != list(range(1, size)):
        return None
    written, zero = chain.field.written, chain.field.zero
    ends = [-1, *order, -1]  # no unknown has that number
    rows = []
    for before, index, after in zip(ends, order, ends[2:], strict=False):
        form = system.forms[index]
        if set(form) - {CONSTANT, before, index, after}:
            return None
        rows.append([written(form.get(term, zero)) for term in (CONSTANT, before, index, after)])
    gain, q, stay, p = rows[1]
    if any(row != rows[1] for row in rows[1:-1]) or p + q + stay != 1 or p * q == 0:
        return None
    if rows[0][2:] != [stay, p] or rows[-1][1:3] != [q, stay]:
        return None
    first, last = (rows[0][0] - gain) / q, (rows[-1][0] - gain) / p

    a, b, k = sympy.symbols("a b k")
    ratio, slope = q / p, -gain / (2 * p) if p == q else gain / (q - p)

    def growing(state: int) -> Shown:
        return number(state) if p == q else number(ratio) ** state

    def particular(state: sympy.Expr) -> sympy.Expr:
        return slope * state ** (2 if p == q else 1)

    def unknown(state: object) -> Maths:
        return Maths(f"{system.letter}_{state}", f"{system.letter}_{{{state}}}")

    top, start = below + size, points[0][0]
    general = a + b * (k if p == q else ratio**k) + particular(k)
    words = say("These are one difference equation. Try $r**k$")
    words += say("{}. The roots are 1 and {}", " in it, without its constant" * bool(gain), ratio)
    words += say(", so $k$ is a second solution. " if p == q else ". ")
    if gain:
        words += say("With the constant, one solution is {}. ", particular(k))
    words += ("So the general solution is:",)
    steps = [DerivationStep(words, checked(named(unknown(k), general)))]

    low, high = first - particular(below), last - particular(top)
    rise = number(high - low) / (growing(top) - growing(below))
    base = number(low) - named(b, rise.value) * growing(below)
    words = say("The first and last equations have the same form if {} is ", unknown(below))
    words += say("{} and {} is {}. These fix $a$ and $b$.", first, unknown(top), last)
    lines = checked(named(b, rise.value), rise), checked(named(a, base.value), base)
    steps.append(DerivationStep(words, *lines))

    terms = [low] * bool(low) + [rise * (growing(start) - growing(below))]
    extra = [abs(particular(start))] * bool(particular(start))
    value = total(terms, less=extra) if particular(start) < 0 else total(terms + extra)
    line = checked(named(system.symbols[0], value.value), value)
    return [*steps, DerivationStep(f"Put in the start, which is {start}.", line)], {0: value.value}

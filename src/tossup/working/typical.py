"""One equation that stands for many, where the states are whole numbers or tuples of them."""

from collections.abc import Sequence

import sympy

from tossup._document.parts import Paragraph, Part
from tossup._document.spans import Words
from tossup.working.derivation import EQUATIONS_SHOWN
from tossup.working.first_step import CONSTANT, Form, System
from tossup.working.shown import Line, linear, number, stated

Offset = tuple[int, ...]


def with_typical(system: System, forms: Sequence[Form], lines: list[Line]) -> Sequence[Line | Part]:
    """The equations or, if they are many and most have one form, that form and the others."""
    if len(lines) <= EQUATIONS_SHOWN or not (points := coordinates(system)):
        return lines

    def terms(index: int) -> tuple[tuple[Offset, sympy.Expr], ...]:
        """An equation's coefficients, by the step to each state. The constant has no step."""
        found = {}
        for to, chance in forms[index].items():
            pairs = () if to is CONSTANT else zip(points[index], points[to], strict=True)
            found[tuple(b - a for a, b in pairs)] = system.chain.field.written(chance)
        return tuple(sorted(found.items()))

    alike = sympy.sift([index for index in system.order if index not in system.infinite], terms)
    members: list[int] = max(alike.values(), key=len, default=[])
    if len(members) < max(3, len(lines) // 3):
        return lines
    size, in_use = len(points[0]), set(map(str, system.chain.symbols))
    letters = [x for x in ("kmlabc" if size == 1 else "ijklmabc") if x not in in_use][:size]

    def unknown(offset: Offset) -> sympy.Symbol:
        parts = (f"{x}{step:+}" if step else x for x, step in zip(letters, offset, strict=True))
        text = ",".join(parts)
        return sympy.Symbol(system.letter + (f"_{{{text}}}" if len(text) > 1 else f"_{text}"))

    right = linear((c, unknown(offset) if offset else 1) for offset, c in terms(members[0]))
    first, last = (system.chain.states[index] for index in (members[0], members[-1]))
    words: Words = (f"For {len(members):,} states, such as {first} and {last}, the equation is:",)
    if isinstance(first, int) and isinstance(last, int) and last - first + 1 == len(members):
        words = ("For ", number(sympy.Symbol(letters[0])), f" from {first} to {last}:")
    covered = {system.symbols[index] for index in members}
    rest = [line for line in lines if line.left not in covered]
    others = [Paragraph(("The other equations are:",))] * bool(rest)
    return [Paragraph(words), stated(unknown((0,) * len(letters)), right), *others, *rest]


def coordinates(system: System) -> list[Offset]:
    """Each state as a point, if all are points in up to three dimensions and are so subscripted."""
    points = [state if isinstance(state, tuple) else (state,) for state in system.chain.states]
    are_points = all(len(p) == len(points[0]) and all(type(x) is int for x in p) for p in points)
    if not (are_points and 0 < len(points[0]) <= 3) or system.is_renamed:
        return []
    return points

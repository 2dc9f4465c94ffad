"""A formula in n for u_n = (the start's row of P**n) times a fixed column.

By the Cayley-Hamilton theorem u_n obeys the linear recurrence of P's characteristic polynomial.
So a root r that is repeated m times gives the terms r**n, n r**n, ..., n**(m - 1) r**n, and the
first few values fix their coefficients.
"""

from collections.abc import Callable, Sequence

import sympy
from sympy import Expr

from tossup._document.parts import Part
from tossup._document.spans import Maths, Words, listing
from tossup.working.derivation import DerivationStep, Steps
from tossup.working.field import tidy
from tossup.working.prose import say
from tossup.working.shown import Shown, checked, linear, named, number, stated, total

MOST_CONSTANTS = 6  # for their equations to be shown


def by_eigenvalues(
    matrix: sympy.Matrix,
    opening: Words,
    tables: Sequence[Part],
    value: Callable[[Expr | int], Expr],
    turns: Expr,
    result: Shown,
    is_score: bool,
) -> Steps:
    """`value(k)` is u_k. The result is u_turns or, for a score, the sum of those before it."""
    in_use = {str(symbol) for symbol in matrix.free_symbols | result.value.free_symbols}
    free = (sympy.Symbol(letter) for letter in "kjmi" if letter not in in_use)
    is_plain = turns.is_Symbol and turns not in matrix.free_symbols and not is_score
    k = turns if is_plain else next(free)
    x = next(sympy.Symbol(name) for name in ("x", "z", "lambda") if name not in in_use)
    u = sympy.Symbol(f"u_{k}")
    polynomial = sympy.factor(matrix.charpoly(x).as_expr().xreplace({sympy.Symbol(x.name): x}))
    what = "the mean score of the next turn" if is_score else "the probability of that"
    words = opening + say("The transition matrix is $P$. Write {} for {} after {} ", u, what, k)
    words += say("turns. It is read from the power {}, so find the ", sympy.Symbol("P") ** k)
    determinant = named(Maths(f"det({x}I - P)", rf"\det({sympy.latex(x)}I - P)"), polynomial)
    steps = [DerivationStep((*words, "characteristic polynomial."), *tables, checked(determinant))]

    roots = {tidy(root): times for root, times in sympy.roots(polynomial, x).items()}
    skipped = roots.pop(sympy.S.Zero, 0)
    ordered = sorted(roots, key=lambda root: (root != 1, sympy.default_sort_key(root)))
    powers = [k**j * root**k for root in ordered for j in range(roots[root])]
    terms = list(zip(powers, sympy.symbols(f"c_1:{len(powers) + 1}"), strict=True))
    eigenvalues = listing(map(number, ordered + [0] * bool(skipped)))
    words = say("Its roots are the eigenvalues: {}. By the Cayley-Hamilton theorem, ", eigenvalues)
    words += (number(u), " obeys the linear recurrence with this polynomial, ")
    words += ("so it is a sum of their powers.",)
    if max(roots.values()) > 1:
        words += say(" A repeated root brings in powers of {} too.", k)
    if skipped:
        words += say(" The root 0 affects only {}.", sympy.Lt(k, skipped, evaluate=False))
    if any(root.free_symbols for root in roots):
        words += (" This takes the roots to be different, and not 0.",)
    general = total(number(c) if power == 1 else number(c) * power for power, c in terms)
    steps.append(DerivationStep(words, stated(u, general)))

    words = (f"The first {len(terms)} values fix the constants; their equations are left out.",)
    if len(terms) <= MOST_CONSTANTS:
        firsts, lines = sympy.Range(skipped, skipped + len(terms)), []
        for n in firsts:
            left = linear((at_n, c) for power, c in terms if (at_n := power.xreplace({k: n})) != 0)
            lines.append(stated(left, tidy(value(int(n)))))
        at = listing(map(number, firsts))
        words = say("Find {} directly, turn by turn, where {} is {}.", u, k, at)
        steps.append(DerivationStep(words, *lines))
        words = ("Solve for the constants, and put them in.",)
    formula = value(k)
    if (formula + result.value).has(sympy.KroneckerDelta):
        words += (" Kronecker's delta is 1 if its two numbers are equal, and otherwise 0: ",)
        words += ("it corrects the first few turns.",)
    steps.append(DerivationStep(words, checked(named(u, formula))))
    words = say("Put {} for {}.", turns, k)
    if is_score:
        words = say("Add this up for {} from 0 to {}.", k, turns - 1)
    return steps if is_plain else [*steps, DerivationStep(words, checked(result))]

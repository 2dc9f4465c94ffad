"""Convolution: the weights of a sum of independent integers, as a product of polynomials."""

from __future__ import annotations

from collections.abc import Sequence

from tossup._model import arithmetic
from tossup._model.arithmetic import Weight


def power(weights: Sequence[Weight], n: int) -> list[Weight]:
    """The coefficients of P**n, given those of P, whose first is not 0.

    With Q = P**n, P Q' = n P' Q gives each coefficient from those before it (J. C. P. Miller).
    """
    first = weights[0]
    terms = [(i, weight) for i, weight in enumerate(weights) if i and weight]
    found = [first**n]
    for k in range(1, n * (len(weights) - 1) + 1):
        numerator: Weight = sum((n * i + i - k) * w * found[k - i] for i, w in terms if i <= k)
        found.append(numerator // (k * first) if numerator else 0)
    return found


def product(first: Sequence[int], second: Sequence[int]) -> list[int]:
    """The coefficients of the product of two polynomials."""
    if flint := arithmetic.flint():
        return list(map(int, (flint.fmpz_poly(first) * flint.fmpz_poly(second)).coeffs()))
    import numpy as np

    return np.convolve(np.array(first, object), np.array(second, object)).tolist()

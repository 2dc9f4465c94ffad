"""Group like paths, so that a sum over thousands of them has a few terms.

Paths with the same multiset of draws have the same chance, and if every order occurs then they
number a multinomial coefficient. Multisets that differ only in which of some equally likely classes
fill them, as full houses do, then share one term.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from tossup._document import count
from tossup._document.spans import Name, Words
from tossup.working.counting.sources import Branch, OptionClass
from tossup.working.prose import joined
from tossup.working.shown import Shown, choose, number, orders, powers, product

NAMED = 3  # the most like cases that are listed in one row
WRITTEN = 6  # the most results of one case that are written out

Branches = tuple[Branch, ...]


class Way(NamedTuple):
    """Some like paths, and the sum of their chances. If `is_evident`, a formula counts them."""

    words: Words
    chance: Shown
    is_evident: bool = True


def written_as(size: int, *formulas: Sequence[Shown]) -> list[Shown]:
    """A count as the first of these lists of factors that comes to it, or else as a number."""
    fitting = (factors for factors in formulas if product(factors).value == size)
    return [factor for factor in next(fitting, [number(size)]) if factor.value != 1]


def ways(paths: Iterable[Branches]) -> list[Way]:
    """The paths, in as few groups as can each be described."""
    by_multiset: dict[Hashable, list[Branches]] = defaultdict(list)
    for path in paths:
        by_multiset[frozenset(Counter(_results(path)).items())].append(path)
    by_term: dict[Hashable, list[list[Branches]]] = defaultdict(list)
    for group in by_multiset.values():
        factors = Counter(factor.plain for branch in group[0] for factor in branch.factors)
        by_term[len(group), frozenset(factors.items())].append(group)
    return list(map(_way, by_term.values()))


def _way(groups: Sequence[Sequence[Branches]]) -> Way:
    first, size, is_listed = groups[0][0], len(groups[0]), len(groups) <= NAMED
    every_order, patterns = _orders(first), [] if is_listed else _relabellings(first)
    is_free = product(every_order).value == size
    is_pattern = product(patterns).value == len(groups)
    counts = [*written_as(len(groups), patterns), *written_as(size, every_order)]
    factors = powers(factor for branch in first for factor in branch.factors)
    named = groups if is_listed else groups[:1]
    words = joined((_described(group[0], in_order=size == 1) for group in named), "; or ")
    is_hand = any(len(set(b.results)) > 1 and not b.source.is_ordered for b in first)
    if size > 1 or is_hand:
        words += (", in any order" if is_free else f", in {size:,} of the orders",)
    if not is_listed:
        others = "in that pattern" if is_pattern else "that have the same probability"
        words += (f"; or any of the {len(groups) - 1:,} other cases {others}",)
    is_evident = (is_free or size == 1) and (is_listed or is_pattern)
    return Way(words, product([*counts, factors]), is_evident)


def _results(path: Branches) -> list[OptionClass]:
    return [result for branch in path for result in branch.results]


def _orders(path: Branches) -> list[Shown]:
    """The number of orders in which the same things could come up."""
    families: dict[Hashable, Counter[OptionClass]] = defaultdict(Counter)
    for result in _results(tuple(branch for branch in path if branch.source.is_ordered)):
        families[result.family][result] += 1
    return [factor for repeats in families.values() for factor in orders(repeats.values())]


def _relabellings(path: Branches) -> list[Shown]:
    """The number of ways to choose which classes come up most often, which next, and so on."""
    patterns: dict[tuple[Hashable, object, int], Counter[int]] = defaultdict(Counter)
    for result, times in Counter(_results(path)).most_common():
        patterns[result.family, result.weight, result.peers][times] += 1
    factors = []
    for (_, _, left), pattern in patterns.items():
        for classes in pattern.values():
            factors.append(choose(max(left, 0), classes) if classes > 1 else number(left))
            left -= classes
    return factors


def _described(path: Branches, *, in_order: bool) -> Words:
    """A few results are written out, as (H, T, T). Of more, each is given with its count."""
    results = _results(path)
    is_sequence = in_order and all(branch.source.is_ordered for branch in path)
    if len(results) <= WRITTEN:
        names = ", ".join(result.name for result in results)
        return (Name(f"({names})" if len(results) > 1 else names),)
    runs = [(result, len(list(run))) for result, run in groupby(results)]
    counted = runs if is_sequence else Counter(results).items()
    phrases = ((Name(result.name), f" on {count(times, 'draw')}") for result, times in counted)
    return joined(phrases, ", then " if is_sequence else " and ")

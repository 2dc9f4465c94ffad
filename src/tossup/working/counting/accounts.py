"""An account of one chance: a count of equally likely cases, a small tree, or a sum of products."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from tossup._document import count
from tossup._document.parts import Part, Table
from tossup._document.spans import Name, Span, Words, listing
from tossup.working.counting.tree import MergedPath, MergedPaths, TurnTree, Verdict
from tossup.working.counting.ways import Way, ways
from tossup.working.derivation import DerivationStep
from tossup.working.prose import Said, in_cell, joined, table
from tossup.working.shown import Shown, checked, number, powers, product, total

MOST_CASES = 20_000  # that are grouped
MOST_COUNTED, MOST_LISTED, FEW = 720, 12, 6  # equally likely cases: in all, and in the event
MOST_LEAVES = 9  # of a tree that is drawn
MOST_ROWS = 8

COMPLEMENT = "It is quicker to find the probability that this fails, and take that from 1. "
TREE = "Draw the tree. Multiply the probabilities along each path, and add the paths that count."
EXCEPT = "every case except "


class Account(NamedTuple):
    """How a chance is found: in words, with any table, and as arithmetic that is not yet done.

    `cases` names the cases alone, briefly enough for a cell of a table.
    """

    words: Words
    parts: Sequence[Part]
    chance: Shown
    cases: Words = ()

    def step(self, opening: Words, result: Shown, after: Sequence[Part]) -> DerivationStep:
        line = checked(result, self.chance)
        return DerivationStep(opening + self.words, *self.parts, line, *after)


def account(tree: TurnTree, event: Verdict) -> Account:
    """The plainest account of the chance that `event` is true at the end of a turn."""
    if tree.root is None:
        return _by_size(tree, event)
    if different := _all_different(tree, event):
        return different
    cases = list(islice(MergedPaths(tree.root, event), MOST_CASES + 1))
    if len(cases) > MOST_CASES:
        return _by_size(tree, event)
    if len({case.verdict for case in cases}) == 1:
        is_sure = bool(cases[0].verdict)
        words = f"{'Every' if is_sure else 'No'} path of the turn ends in that way."
        return Account((words,), [], number(int(is_sure)))
    inside, outside = (ways(c.branches for c in cases if c.verdict == v) for v in (True, False))
    fewer = min(inside, outside, key=len)
    is_evident = all(way.is_evident for way in fewer)
    most = MOST_COUNTED if not is_evident else MOST_LISTED if len(fewer) > 1 else FEW
    if counted := _counted(tree, event, most):
        return counted
    if _is_tree(cases):
        picture = drawn(cases, {True: ("yes",), False: ("no",)})
        return Account((TREE,), [picture], along(cases, True), _either(inside))
    sources = dict.fromkeys(branch.source for case in cases for branch in case.branches)
    about = dict.fromkeys(source.about() for source in sources)
    return summed(inside, outside, tuple(word for words in about for word in words))


def summed(inside: Sequence[Way], outside: Sequence[Way], about: Words) -> Account:
    """The sum over the ways in which an event happens or, if they are fewer, in which it fails."""
    is_complement = 0 < len(outside) < len(inside)
    chosen = outside if is_complement else inside
    terms = [way.chance for way in chosen]
    chance = total([1], less=terms) if is_complement else total(terms)
    words: Words = (COMPLEMENT,) * is_complement
    verb = "fails" if is_complement else "happens"
    cases = (EXCEPT,) * is_complement + _either(chosen)
    if len(chosen) == 1:
        words += (f"It {verb} when we get ", *chosen[0].words, ".", *about)
        return Account(words, [], chance, cases)
    rows = [(way.words, in_cell(way.chance)) for way in chosen[:MOST_ROWS]]
    listed = table(["Case", "Probability"], rows, len(chosen))
    words += (f"It {verb} in these cases, which exclude one another, so their probabilities add.",)
    return Account((*words, *about), [listed], chance, cases)


def _either(some: Sequence[Way]) -> Words:
    words = joined((way.words for way in some[:3]), "; or ")
    return words + (f"; or {len(some) - 3:,} more",) * (len(some) > 3)


def _counted(tree: TurnTree, event: Verdict, most: int) -> Account | None:
    """A list of the cases, if all are equally likely and those that matter are few."""
    assert tree.root is not None
    cases = list(islice(MergedPaths(tree.root, event, merged=False), MOST_COUNTED + 1))
    if len(cases) > MOST_COUNTED or len({_chance(case).value for case in cases}) > 1:
        return None
    names = [", ".join(branch.name for branch in case.branches) for case in cases]
    if len(set(names)) < len(names) and not tree.is_one_draw:
        return None
    hits = sum(bool(case.verdict) for case in cases)
    is_complement = hits > min(most, MOST_LISTED) and 2 * hits > len(cases)
    listed = [n for n, case in zip(names, cases, strict=True) if case.verdict != is_complement]
    if len(listed) > most:
        return None
    spans = [Name(name if tree.is_one_draw else f"({name})") for name in listed]
    words: Words = (f"There are {len(cases)} equally likely cases. It ",)
    words += ("fails" if is_complement else "happens", f" in {len(listed)} of them: ")
    share = number(len(listed)) / len(cases)
    chance = 1 - share if is_complement else share
    some = listing(spans, MOST_LISTED if len(spans) <= MOST_LISTED else FEW)
    if len(listed) > FEW and all(re.fullmatch(r"\d+(, \d+)+", name) for name in names):
        totals = {name: sum(map(int, name.split(","))) for name in names}
        wanted = sorted({totals[name] for name in listed})
        if sum(each in wanted for each in totals.values()) == len(listed):
            some = ("a total of ", *listing([Span(str(t)) for t in wanted], conjunction="or"))
    return Account((*words, *some, "."), [], chance, (EXCEPT,) * is_complement + some)


def _all_different(tree: TurnTree, event: Verdict) -> Account | None:
    """The birthday problem: whether k like draws, of n equally likely values, all differ."""
    source, *others = tree.sources.values() or [None]
    if others or not source or source.size > 1 or len(set(source.weights)) > 1:
        return None
    n, k = len(source.names), len(tree.paths[0][1])
    picks = ((leaf, [call.position for call in calls]) for leaf, calls in tree.paths)
    found = Counter((len(p), len(set(p)) == k, bool(event(leaf))) for leaf, p in picks)
    is_match = (k, False, True) in found
    ways = product(n - taken for taken in range(k))
    split = {(k, True, not is_match): ways.value, (k, False, is_match): n**k - ways.value}
    if k < 3 or found != split:
        return None
    share, cases = ways / number(n) ** k, f"{k} different values"
    words = (
        f"{COMPLEMENT * is_match}It {'fails' if is_match else 'happens'} when we get {cases}. "
        f"The first draw may be any of {n}, the second any of the other {n - 1}, and so on."
    )
    chance = 1 - share if is_match else share
    return Account((words,), [], chance, (EXCEPT * is_match + cases,))


def _by_size(tree: TurnTree, event: Verdict) -> Account:
    sizes = Counter(chance for leaf, chance in tree.leaves if event(leaf))
    terms = [product([n, chance]) for chance, n in sizes.items()]
    words = (
        f"It happens on {sizes.total():,} of the turn's {count(len(tree.leaves), 'path')}, which "
        "are too many to list. Add their probabilities, taking equal ones together."
    )
    return Account((words,), [], total(terms), (count(sizes.total(), "path"),))


def small_tree(tree: TurnTree, verdict: Verdict) -> list[MergedPath]:
    """The cases, if they make a tree that is worth drawing."""
    cases = list(islice(MergedPaths(tree.root, verdict), MOST_LEAVES + 1)) if tree.root else []
    return cases if cases and _is_tree(cases) else []


def _is_tree(cases: Sequence[MergedPath]) -> bool:
    """Whether the cases are few, and come from draws of different kinds one after another."""
    sources = {branch.source for case in cases for branch in case.branches}
    depth = max(len(case.branches) for case in cases)
    is_simple = all(source.size == 1 for source in sources)
    return len(cases) <= MOST_LEAVES and len(sources) > 1 and 1 < depth <= 3 and is_simple


def drawn(cases: Sequence[MergedPath], verdicts: Mapping[Hashable, Words]) -> Table:
    """The tree, with a column for each draw. A branch is written once, on its first path."""
    depth = max(len(case.branches) for case in cases)
    header = [*("First", "Second", "Third")[:depth], "Probability", "Result"]
    rows: list[list[Said]] = []
    before: Sequence[object] = ()
    for case in cases:
        row: list[Said] = [()] * depth
        for at, branch in enumerate(case.branches):
            if case.branches[: at + 1] != before[: at + 1]:
                row[at] = (Name(branch.name), " ", powers(branch.factors))
        rows.append([*row, number(_chance(case).value), verdicts[case.verdict]])
        before = case.branches
    return table(header, rows, padded=True)


def along(cases: Sequence[MergedPath], verdict: Hashable) -> Shown:
    """The sum of the products along the paths that have this verdict."""
    return total(_chance(case) for case in cases if case.verdict == verdict)


def _chance(case: MergedPath) -> Shown:
    return product(factor for branch in case.branches for factor in branch.factors)

"""Best play within proven bounds, by policy iteration in floats and a check of its result.

The Bellman operator T takes worths v to the best of r + P v at each position. Floats give a v that
is nearly Tv, and a policy. Let an option's *residual* be how far its r + P v is from v if the
policy picks it, and otherwise how far it beats v, which is negative for a worse option. Suppose

    e > residual + P e    for every option, rounding included.

Then the rival's policy holds you below v + e, and yours achieves v - e. Such an e is found by a
second policy iteration, and checked. A block of positions where that fails is solved exactly.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain, pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, identity
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from tossup._model.arena import Arena
from tossup._model.graph import Row
from tossup._model.positions import Positions, mean_score
from tossup._model.values import to_sympy
from tossup._progress import Progress
from tossup._solvers.mdp.exact import ExactOptimum
from tossup.chooser import RIVAL

if TYPE_CHECKING:
    from sympy import Expr

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

BLOCK = 4_000  # positions solved together, unless one component has more
SWEEPS = 20  # of value iteration, which is cheap, for a first policy
MOST_ROUNDS = 200
ROUNDS_AT_ONCE = 12  # in which both sides improve together: that is quick, but may cycle
ROUNDING = 2.0**-52  # twice the relative error of one operation
DISCOUNT = 1e-9
TINY = 1e-290  # covers whatever underflows
GRID = 10**18  # bounds are rounded outwards, to this many parts of 1


class BoundedOptimum:
    """Each node's worth as a float, a proven bound on its error, and an option that achieves it.

    It raises `ArithmeticError` if floats cannot answer the game to within the tolerance.
    """

    def __init__(self, arena: Arena, payoffs: Mapping[int, Fraction], tolerance: Fraction) -> None:
        self._arena, self._tolerance = arena, float(tolerance)
        positions, size = arena.positions, len(arena.positions)
        blocks, self._first = _blocks(positions), np.array(positions.first_row, np.intp)
        self._signs = np.where(np.asarray(positions.sides) == RIVAL, -1.0, 1.0)
        self._chances, self._scores = _chances(positions), np.zeros(len(positions.scores))
        self._is_scored = np.fromiter(map(bool, positions.scores), bool)
        for row in np.flatnonzero(self._is_scored).tolist():
            odds = positions.weights[row], positions.totals[row]
            self._scores[row] = mean_score(Row((), *odds, (), positions.scores[row]))
        self._places = np.full(size, -1, np.int32)  # each node's place in the block being solved
        self._worths, self._picks = np.zeros(size), np.zeros(size, np.intp)
        self._worths[list(payoffs)] = [float(payoff) for payoff in payoffs.values()]
        self._errors = np.abs(self._worths) * ROUNDING + TINY
        done = 0
        with Progress("Finding best play", size, "positions") as bar, np.errstate(all="ignore"):
            for nodes in blocks:
                if not self._solve_in_floats(nodes):
                    self._solve_exactly(nodes.tolist())
                bar.update(done := done + len(nodes))
        low, high = self._bounds(0)
        if high - low > tolerance:
            raise ArithmeticError

    def worth(self, node: int) -> tuple[Expr, Expr]:
        low, high = self._bounds(node)
        return to_sympy(low), to_sympy(high)

    def worth_of(self, row: Row) -> tuple[Expr, Expr]:
        low = high = mean_score(row)
        for target, weight in zip(row.targets, row.weights, strict=True):
            chance, (least, most) = Fraction(int(weight), int(row.total)), self._bounds(target)
            low, high = low + chance * least, high + chance * most
        return to_sympy(low), to_sympy(high)

    def best(self, node: int) -> Sequence[int]:
        return [int(self._picks[node])]

    def _bounds(self, node: int) -> tuple[Fraction, Fraction]:
        worth, error = Fraction(self._worths[node]) * GRID, Fraction(self._errors[node]) * GRID
        return Fraction((worth - error) // 1, GRID), Fraction(-((-worth - error) // 1), GRID)

    def _solve_in_floats(self, nodes: Indices) -> bool:
        """Whether it worked. The block's own worths and errors are still 0, so add nothing."""
        counts = self._first[nodes + 1] - self._first[nodes]
        first, owners = np.cumsum(counts) - counts, np.repeat(np.arange(len(nodes)), counts)
        rows = (self._first[nodes] - first)[owners] + np.arange(len(owners))
        chances, scores, signs = self._chances[rows], self._scores[rows], self._signs[nodes][owners]
        # To wait for ever is to stop for 0. It is made slightly worse, so that it loses a tie.
        lengths, starts = np.diff(chances.indptr), chances.indptr[:-1]
        stays = chances.indices == np.repeat(nodes[owners], lengths)
        waits = np.logical_and.reduceat(stays, starts) & ~self._is_scored[rows]
        chances.data[np.repeat(waits, lengths)] = 0
        scores = np.where(waits, -TINY * signs, scores)

        block = _Block(self._within(nodes, chances), first, owners)
        worths, errors, slack = self._worths, self._errors, (lengths + 4) * ROUNDING
        inherited = chances @ errors
        rewards = scores + chances @ worths
        block.guess(rewards, signs)
        worths[nodes] = block.improve(rewards, signs)
        picks = block.picks
        lead = (scores + chances @ worths - worths[nodes][owners]) * signs
        residuals = np.maximum(lead, lead / 2)  # half of a shortfall is left for rounding
        residuals[picks] = np.abs(lead[picks])
        sizes = np.add.reduceat(chances.data * np.abs(worths[chances.indices]), starts)
        residuals += slack * (np.abs(scores) + sizes) + 2 * TINY

        margins = block.most(residuals) + residuals.max() / 8
        rewards = residuals + margins[owners] + inherited
        errors[nodes] = found = block.improve(rewards, np.ones(len(rows)), margins.min() / 2)
        needed = block.most(residuals + (1 + slack) * (chances @ errors)) * (1 + 4 * ROUNDING)
        self._picks[nodes] = picks - first
        is_proved = (found > needed).all() and (found >= 0).all()
        return bool(is_proved and found.max() <= max(self._tolerance / 4, 1.01 * inherited.max()))

    def _within(self, nodes: Indices, chances: csr_array) -> csr_array:
        """These columns. Unlike `chances[:, nodes]`, it takes no longer in a larger arena."""
        self._places[nodes] = np.arange(len(nodes))
        columns = self._places[chances.indices]
        self._places[nodes] = -1
        kept = columns >= 0
        starts = np.append(0, np.cumsum(kept))[chances.indptr].astype(np.int32)
        return csr_array((chances.data[kept], columns[kept], starts), (len(starts) - 1, len(nodes)))

    def _solve_exactly(self, nodes: list[int]) -> None:
        """T is non-expansive, so the error inside is no more than the largest at an exit."""
        positions = self._arena.positions
        exits = list({to for node in nodes for to in positions.successors(node)}.difference(nodes))
        exact = ExactOptimum(self._arena, nodes, {n: Fraction(self._worths[n]) for n in exits})
        signs = {s > 0 for n in nodes for row in positions.rows(n) for s in row.scores if s}
        if exact.gains or (exact.stalls and len(signs) == 2):
            # Whether best play scores for ever may turn on a tie, which only exact worths show.
            raise ArithmeticError
        found = [exact.biases[node] for node in nodes]
        self._worths[nodes] = [int(worth.numerator) / int(worth.denominator) for worth in found]
        errors = self._errors[exits].max(initial=TINY) + np.abs(self._worths[nodes]) * ROUNDING
        self._errors[nodes] = errors * (1 + ROUNDING)
        self._picks[nodes] = [exact.best(node)[0] for node in nodes]


def _blocks(positions: Positions) -> list[Indices]:
    """Whole components, in an order in which each leads only to those before it.

    Within a component, the nodes that were found last come first.
    """
    targets, size = np.array(positions.targets, np.int32), len(positions)
    starts = np.asarray(positions.first_move)[np.asarray(positions.first_row)].astype(np.int32)
    nodes = np.flatnonzero(np.diff(starts))
    links = csr_array((np.ones(len(targets), bool), targets, starts), (size, size))
    links.sum_duplicates()
    _, labels = connected_components(links, connection="strong")
    # SciPy numbers components in that order, but does not promise to.
    if (np.maximum.reduceat(labels[links.indices], links.indptr[nodes]) > labels[nodes]).any():
        return [nodes]
    nodes = nodes[np.lexsort((-nodes, labels[nodes]))]
    cuts = np.unique(np.searchsorted(labels[nodes], labels[nodes[::BLOCK]]))
    return [nodes[low:high] for low, high in pairwise([*cuts, len(nodes)])]


def _chances(positions: Positions) -> csr_array:
    """A matrix with a row for each option, and a column for each node."""
    starts = np.frombuffer(positions.first_move, np.int32)
    targets = np.frombuffer(positions.targets, np.int32)
    try:
        chances = np.fromiter(chain.from_iterable(positions.weights), float, len(targets))
        chances /= np.repeat(np.fromiter(positions.totals, float), np.diff(starts))
    except OverflowError:  # odds of over 300 digits
        rows = zip(positions.weights, positions.totals, strict=True)
        chances = np.array([int(w) / int(total) for weights, total in rows for w in weights])
    return csr_array((chances, targets, starts), (len(starts) - 1, len(positions)))


class _Block:
    """The moves within a block: each position's `first` row, and the owner of each row."""

    def __init__(self, chances: csr_array, first: Indices, owners: Indices) -> None:
        self._chances, self._first, self._owners = chances, first, owners

    def most(self, by_option: Floats) -> Floats:
        """The largest at each position."""
        found = by_option[self._first]
        np.maximum.at(found, self._owners, by_option)
        return found

    def best(self, by_option: Floats) -> Indices:
        """The row of each position's first largest option."""
        rows = np.flatnonzero(~(by_option < self.most(by_option)[self._owners]))
        return rows[np.diff(self._owners[rows], prepend=-1) > 0]

    def guess(self, rewards: Floats, signs: Floats) -> None:
        """Adopt a first policy, from value iteration. `signs` is -1 for the rival's options."""
        by_option, own_signs = rewards, signs[self._first]
        for _ in range(SWEEPS):
            by_option = rewards + self._chances @ (own_signs * self.most(signs * by_option))
        self._adopt(self.best(signs * by_option))

    def improve(self, rewards: Floats, signs: Floats, near: float = 0) -> Floats:
        """Policy iteration, until no option is better by more than `near`, and rounding."""
        for round_ in range(MOST_ROUNDS):
            worths = self._factors.solve(rewards[self.picks], trans="T")
            by_option = signs * (rewards + self._chances @ worths)
            noise = near + 4 * ROUNDING * np.abs(worths).max()
            improves = self.most(by_option) - by_option[self.picks] > noise
            if round_ >= ROUNDS_AT_ONCE and (rivals := improves & (signs[self._first] < 0)).any():
                improves = rivals
            if not improves.any():
                break
            self._adopt(np.where(improves, self.best(by_option), self.picks))
        return worths

    def _adopt(self, picks: Indices) -> None:
        """Take this policy, and factorise I - P for it."""
        self.picks, one = picks, identity(len(picks), format="csr")
        # Last first is a good order for small components. A large one is worth reordering.
        order = "NATURAL" if len(picks) < 1.25 * BLOCK else "COLAMD"
        factorise = partial(splu, permc_spec=order, diag_pivot_thresh=0, relax=1, panel_size=1)
        try:
            self._factors = factorise((one - self._chances[picks]).T)
        except RuntimeError:  # singular: this policy stalls, so discount it to find a better one
            self._factors = factorise((one * (1 + DISCOUNT) - self._chances[picks]).T)

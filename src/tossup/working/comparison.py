"""Whether two games are one game in disguise: probabilistic bisimulation.

Their states are lumped together as one chain. They are one game if the starts share a block.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import islice

from sympy import Expr

from tossup import End, Game, TossupError
from tossup._document import count, labels
from tossup._document.notebook import Document
from tossup._document.parts import Items, Paragraph, Part
from tossup._document.spans import Name, Words, as_plain, listing
from tossup._model.limits import MAX_STATES
from tossup._model.question import Chances
from tossup.working.agreement import agree
from tossup.working.field import Element
from tossup.working.lumping import Edge, coarsest_lumping
from tossup.working.prose import say
from tossup.working.reward_chain import RewardChain, Scores, has_scores, read_scores

SHOWN = 12  # matched groups in a display
SEARCH_LIMIT = 1_000_000  # states visited in all while looking for a pairing of outcomes
TURNS_COMPARED = 20

Group = tuple[Hashable, ...]
Pairing = dict[Hashable, Hashable]


class Comparison(Document):
    """The answer of `same_game`: true or false, and it displays why.

    When it is true, `matching` has pairs (states of the first game, states of the second) that
    play the same part, and `outcomes` maps the first game's outcomes to the second's. When it is
    false they are empty, and `reason` says how the games differ.

    >>> from tossup import End, Game
    >>> coin = Game(lambda state, luck: End(luck.flip()), start="toss")
    >>> die = Game(lambda state, luck: End(luck.roll() % 2), start="roll")
    >>> comparison = same_game(coin, die, outcomes={"H": 0, "T": 1})
    >>> bool(comparison), comparison.matching
    (True, ((('toss',), ('roll',)),))
    """

    def __init__(
        self, matching: tuple[tuple[Group, Group], ...], outcomes: Pairing, reason: Words = ()
    ) -> None:
        self.matching = matching
        self.outcomes = outcomes
        self.reason = as_plain(reason)
        self._reason = reason

    def __bool__(self) -> bool:
        return bool(self.matching)

    def parts(self) -> list[Part]:
        if not self:
            return [Paragraph(("These are different games. ", *self._reason))]
        states = [_names([s for pair in self.matching for s in pair[side]]) for side in (0, 1)]
        items: list[Words] = []
        for first, second in self.matching:
            verb = " matches " if len(first) == 1 else " match "
            items.append((*_states(first, states[0]), verb, *_states(second, states[1])))
        ours, theirs = _names(list(self.outcomes)), _names(list(self.outcomes.values()))
        items += [
            ("outcome ", ours[first], " matches outcome ", theirs[second])
            for first, second in self.outcomes.items()
        ]
        if len(items) > SHOWN:
            items[SHOWN:] = [(f"... and {len(items) - SHOWN:,} more",)]
        heading = Paragraph(("These are one game. From the first to the second:",))
        return [heading, Items.bullets(items)]


def _names(values: Sequence[Hashable]) -> dict[Hashable, Name]:
    return dict(zip(values, map(Name, labels(values)), strict=True))


def _states(group: Group, names: Mapping[Hashable, Name]) -> Words:
    return ("state " if len(group) == 1 else "states ", *listing(names[state] for state in group))


def same_game(
    first: Game,
    second: Game,
    *,
    outcomes: Mapping[Hashable, Hashable] | None = None,
    max_states: int = MAX_STATES,
) -> Comparison:
    """Whether two games are one game in disguise: once merged, they match move for move.

    Outcomes match by name if the games have the same ones; otherwise a pairing is searched for.
    To fix it yourself, give `outcomes`, a dict from the first game's to the second's. Turns and
    their scores are compared, and not the flips inside them. Chances with symbols must be equal
    as formulas.

    >>> from tossup import End, Game
    >>> def bet(purse, luck):
    ...     purse += 1 if luck.flip() == "H" else -1
    ...     return End("win") if purse == 2 else End("lose") if purse == -1 else purse
    >>> def pairs(last, luck):
    ...     side = luck.flip()
    ...     return side if side != last else End("win" if side == "H" else "lose")
    >>> same_game(Game(bet, start=0), Game(pairs, start="T"))
    These are one game. From the first to the second:
      state 0 matches state T
      state 1 matches state H
      outcome lose matches outcome lose
      outcome win matches outcome win
    >>> bool(same_game(Game(bet, start=0), Game(pairs, start="H")))
    False
    """
    chains = [RewardChain.of(game, Chances(), max_states) for game in (first, second)]
    scores = list(map(read_scores, (first, second), chains))
    comparison = _compare(chains, [None, None], outcomes)
    if comparison and any(map(has_scores, scores)):
        differently = Comparison((), {}, ("They move alike, but they score differently.",))
        return _compare(chains, scores, outcomes) or differently
    return comparison


def _compare(
    chains: Sequence[RewardChain], scores: Sequence[Scores | None], outcomes: object
) -> Comparison:
    first, second = merged = list(map(RewardChain.merged, chains, scores))
    ours, theirs = list(first.endings), list(second.endings)
    if len(ours) != len(theirs):
        sizes = f"The first has {count(len(ours), 'outcome')} and the second has {len(theirs)}."
        return Comparison((), {}, (sizes,))
    edges = [
        edge._replace(source=(side, edge.source), target=(side, edge.target))
        for side in (0, 1)
        for edge in merged[side].edges(scores[side])
    ]
    is_fixed = outcomes is not None or set(ours) == set(theirs)
    fixed = _complete({} if outcomes is None else outcomes, ours, theirs) if is_fixed else {}
    # Depth-first search for a pairing, which grows by one outcome at a time.
    stack, visited = [fixed], 0
    while stack:
        pairing = stack.pop()
        visited += len(first.rows) + len(second.rows) + len(ours)
        if visited > SEARCH_LIMIT and len(ours) > 2 and not is_fixed:
            raise TossupError(
                f"There are too many ways to pair {len(ours):,} outcomes. Say which goes "
                "with which: outcomes={outcome of the first game: outcome of the second}."
            )
        block = _blocks(edges, pairing)
        if block[0, 0] != block[1, 0]:
            continue
        if len(pairing) == len(ours):
            partner = {block[1, index]: group for index, group in enumerate(second.groups)}
            matching = ((first.groups[i], partner[block[0, i]]) for i in first.reading_order())
            return Comparison(tuple(matching), pairing)
        outcome, used = ours[len(pairing)], set(pairing.values())
        free = [other for other in reversed(theirs) if other not in used]
        free.sort(key=lambda other: other == outcome)  # its namesake is tried first
        stack += [pairing | {outcome: other} for other in free]
    return Comparison((), {}, _difference(first, second, fixed))


def _blocks(edges: Sequence[Edge], pairing: Pairing) -> dict[Hashable, int]:
    """Lump both games. Paired endings are of one kind, and the unpaired are all of another."""
    pairs = {(side, End(pair[side])): pair for pair in pairing.items() for side in (0, 1)}
    return coarsest_lumping(edges, lambda node: pairs.get(node, isinstance(node[1], End)))


def _difference(first: RewardChain, second: RewardChain, pairing: Pairing) -> Words:
    """The first turn on which the games have different chances of an ending, if it is early."""
    names: list[Words] = [(" in ", first.name(End(outcome))) for outcome in pairing] or [()]
    turns = zip(_by_turn(first, [*pairing]), _by_turn(second, [*pairing.values()]), strict=False)
    for turn, chances in enumerate(islice(turns, TURNS_COMPARED), 1):
        for name, ours, theirs in zip(names, *chances, strict=True):
            if not agree(ours, theirs):
                words = say("The probability of ending{} on turn {} is ", name, turn)
                return words + say("{} in the first and {} in the second.", ours, theirs)
    return (
        f"Merged, they have {len(first.rows):,} and {len(second.rows):,} states, and no matching "
        "of states and outcomes gives every move the same probability.",
    )


def _by_turn(chain: RewardChain, outcomes: Sequence[Hashable]) -> Iterator[list[Expr]]:
    """For each turn, the chance of ending then in each outcome or, given none, of ending at all."""
    field = chain.field
    mass = {0: field.one}
    while len(mass) <= 500 and not any(map(field.is_unreadable, mass.values())):
        after: dict[int | End, Element] = {}
        for index, share in mass.items():
            for to, chance in chain.rows[index].items():
                field.accumulate(after, to, share * chance)
        mass = {to: share for to, share in after.items() if not isinstance(to, End)}
        ended = [after.get(End(outcome), field.zero) for outcome in outcomes or chain.endings]
        yield list(map(field.written, ended if outcomes else [sum(ended, field.zero)]))


def _complete(given: object, firsts: list[Hashable], seconds: list[Hashable]) -> Pairing:
    """The user's pairing, in which an outcome that is not mentioned keeps its name."""
    if isinstance(given, Mapping) and given.keys() <= set(firsts):
        pairing = {outcome: given.get(outcome, outcome) for outcome in firsts}
        partners = {other for other in pairing.values() if isinstance(other, Hashable)}
        if partners == set(seconds):
            return pairing
    ours, theirs = (as_plain(listing(Name(repr(o)) for o in side)) for side in (firsts, seconds))
    raise TossupError(
        f"outcomes must be a dict that pairs the first game's outcomes ({ours}) one to one "
        f"with the second's ({theirs}), not {given!r}."
    )

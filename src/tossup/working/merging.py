"""Lumping: states that are the same in disguise, and the smaller game that merging them leaves.

A partition is lumpable if the states of a block all have the same chance of entering each block.
"""

from collections.abc import Hashable

from tossup import End, Game, Luck
from tossup._document import count
from tossup._document.notebook import Document
from tossup._document.parts import Items, Paragraph, Part
from tossup._document.spans import Words, listing
from tossup._model.limits import MAX_STATES
from tossup._model.question import NOT_GIVEN, read_question
from tossup.working.reward_chain import RewardChain, has_scores, read_scores

SHOWN = 12  # groups in a display


class Merging(Document):
    """Which states were merged.

    `groups` has a tuple of states for each state of the merged game, which takes the name of the
    first of them. `representative` maps each state to that name. `game` is the merged `Game`.

    >>> from tossup import End, Game
    >>> def turn(last, luck):
    ...     return End("six") if luck.roll() == 6 else luck.flip()
    >>> merging = merge(Game(turn, start="H"))
    >>> merging.groups, merging.representative["T"]
    ((('H', 'T'),), 'H')
    """

    def __init__(self, game: Game, chain: RewardChain) -> None:
        self.groups: tuple[tuple[Hashable, ...], ...] = tuple(
            chain.groups[index] for index in chain.reading_order()
        )
        self.representative = {state: group[0] for group in self.groups for state in group}
        self._phrase, self._name = chain.wording.phrase, chain.name
        representative, endings = dict(self.representative), chain.endings

        def turn(state: Hashable, luck: Luck) -> Hashable:
            to = game.turn(state, luck)
            # From a state that the start never reaches, the game may meet others unmerged.
            return (
                endings.get(to.outcome, to) if isinstance(to, End) else representative.get(to, to)
            )

        self.game = Game(turn, game.start)

    def parts(self) -> list[Part]:
        before, after = len(self.representative), len(self.groups)
        opening = ("For ", *self._phrase)
        if before == after:
            needs = f", nothing merges: the game needs its {count(after, 'state')}."
            return [Paragraph((*opening, needs))]
        merged = [group for group in self.groups if len(group) > 1]
        items: list[Words] = [
            (*listing(map(self._name, group)), " become ", self._name(group[0]))
            for group in merged[:SHOWN]
        ]
        if len(merged) > SHOWN:
            items.append((f"... and {count(len(merged) - SHOWN, 'more group')}",))
        heading = Paragraph((*opening, f", {before:,} states merge into {after:,}:"))
        return [heading, Items.bullets(items)]


def merge(
    game: Game,
    outcome: Hashable = NOT_GIVEN,
    *,
    length: str | None = None,
    max_states: int = MAX_STATES,
) -> Merging:
    """Merge the states that are the same in disguise for the question asked.

    States merge when, in one turn, they have the same chance of reaching each group of merged
    states and each ending; no coarser grouping has that property. Given an `outcome`, all other
    endings count as one. Given `length="turns"` or `length="flips"`, all endings do. Given neither,
    every outcome is kept apart. The merged game lasts as many turns as the original; it is sure to
    take as many flips on average only with `length="flips"`. States that score differently never
    merge, so every question about the score keeps its answer.

    >>> from tossup import End, Game
    >>> def turn(seat, luck):
    ...     move = luck.choose([-1, +1, "stop"])
    ...     return End(seat) if move == "stop" else (seat + move) % 5
    >>> merging = merge(Game(turn, start=0), 0)
    >>> merging
    For the probability of outcome 0, 5 states merge into 3:
      1 and 4 become 1
      2 and 3 become 2
    >>> merging.game.solve().chance(0)
    5/11
    """
    chain = RewardChain.of(game, read_question(outcome, length), max_states)
    scores = read_scores(game, chain)
    return Merging(game, chain.merged(scores if has_scores(scores) else None))

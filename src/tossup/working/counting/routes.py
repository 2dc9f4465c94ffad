"""A chance as a sum over the routes through a chain that only moves forwards.

Each route's chance is a product of moves. Routes with the same multiset of moves are counted
together, state by state, so ten flips make eleven terms and not 1,024.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from sympy import Expr

from tossup._document.spans import Name, Words
from tossup.working.counting.accounts import Account, summed
from tossup.working.counting.ways import Way, written_as
from tossup.working.prose import place_name
from tossup.working.shown import orders, powers, product

MOST_TERMS = 6
MOST_WORK = 500_000  # the moves on all the routes that are kept

MoveChances = Mapping[Hashable, Mapping[Hashable, Expr]]  # from each place that is not the last
RouteMove = tuple[int, Expr]  # its index among its state's moves, to tell H from T; its chance


class Routes(NamedTuple):
    """The number of routes that have one multiset of moves, and the places and moves of one."""

    size: int
    places: tuple[Hashable, ...]
    steps: tuple[RouteMove, ...]


def by_routes(
    moves: MoveChances,
    start: Hashable,
    event: Callable[[Any], bool],
    state: Callable[[Any], Hashable] = lambda place: place,
) -> Account | None:
    """The chance of stopping in the event, unless there is a loop or the sum would be long."""
    arrived = _arrivals(moves, start)
    if arrived is None:
        return None
    sides: dict[bool, dict[Hashable, Routes]] = {True: {}, False: {}}
    for place, found in arrived.items():
        for key, routes in found.items():
            _add(sides[event(place)], key, routes)
    if not 0 < min(map(len, sides.values())) <= MOST_TERMS:
        return None
    inside, outside = ([_way(routes, state) for routes in side.values()] for side in sides.values())
    return summed(inside, outside, (" Multiply the probabilities of the moves along a route.",))


def _arrivals(moves: MoveChances, start: Hashable) -> dict[Hashable, dict[Hashable, Routes]] | None:
    try:
        order = list(TopologicalSorter(moves).static_order())
    except CycleError:
        return None
    arrived: dict[Hashable, dict[Hashable, Routes]] = defaultdict(dict)
    arrived[start][frozenset()] = Routes(1, (start,), ())
    work = 0
    for place in filter(moves.__contains__, reversed(order)):
        for size, places, steps in arrived.pop(place, {}).values():
            for at, (to, chance) in enumerate(moves[place].items()):
                longer = steps if chance == 1 else (*steps, (at, chance))
                key = frozenset(Counter(longer).items())
                _add(arrived[to], key, Routes(size, (*places, to), longer))
                if (work := work + len(places)) > MOST_WORK:
                    return None
    return arrived


def _add(found: dict[Hashable, Routes], key: Hashable, routes: Routes) -> None:
    known = found.get(key)
    found[key] = known._replace(size=known.size + routes.size) if known else routes


def _way(routes: Routes, state: Callable[[Any], Hashable]) -> Way:
    size, places, steps = routes
    # If the last move ends the game, it keeps its place and only the others can change theirs.
    counts = written_as(size, *(orders(Counter(some).values()) for some in (steps, steps[:-1])))
    chance = powers(chance for _, chance in steps)
    names = [place_name(state(place)) for place in places]
    route = Name(" → ".join(names if len(names) <= 6 else [*names[:3], "...", *names[-2:]]))
    words: Words = ("the route ", route)
    if size > 1:
        words = (f"{size:,} routes that make the same moves in different orders, such as ", route)
    return Way(words, product([*counts, chance]))

"""Time how soon a job past a limit is refused, each in a process of its own."""

import math
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import by_tossup as jobs
from measure import peak_megabytes
from run import duration, header, row
from sympy import Symbol, harmonic, oo

from tossup import Density, End, Game, TossupError, die
from tossup.working import derive, formula

ENDLESS = Game(lambda x, luck: x + luck.choose([-1, 1, 2]) or End("fell"), start=1)
x, scale = Symbol("x"), Symbol("s", positive=True)


def bettor(goal):
    def turn(purse, luck, you):
        stake = you.choose(range(1, purse + 1))
        purse += stake if luck.flip("2/5") == "H" else -stake
        return End(purse > 0) if purse == 0 or purse >= goal else purse

    return Game(turn, start=10).best(True)


def pig_in_one_turn(state, luck, you):
    held = 0
    while held < 100 and (face := luck.roll()) > 1:
        held += face
        if you.choose(["roll", "hold"], knowing=face) == "hold":
            break
    return End(held if face > 1 else 0)


def growing_die(sides, luck):
    return End(sides) if luck.roll(sides) == 1 else sides + 1


def plane(place, luck):
    return place[0] + luck.choose([-1, 1]), place[1] + luck.choose([-1, 1])


TOO_LARGE = {
    "Ring of ten million seats": lambda: jobs.ring(10**7),
    "Long run of queues of 10,000": lambda: jobs.queues(10_000),
    "A million dice": lambda: die(6).total(10**6),
    "A million lengths for 500 coupons": lambda: jobs.coupons(500).lengths(10**6),
    "Variance for ten million coupons": lambda: jobs.coupon_variance(10**7),
    "Race to 10,000, in two symbols": lambda: jobs.race_in_two(10_000),
    "Pig alone, to 10,000": lambda: jobs.pig_alone(10_000),
    "Pig for two, to 1,000, exactly": lambda: jobs.pig(1000),
    "Pig for two, to 1,000, within 1e-9": lambda: jobs.pig_within_bounds(1000),
    "A die that gains a side each turn": lambda: Game(growing_die, start=2).solve(),
    "A bettor with no goal": lambda: bettor(math.inf),
    "A bettor with a goal of 10,000": lambda: bettor(10_000),
    "Pig as a loop inside one turn": lambda: Game(pig_in_one_turn, start=0).best(),
    "A walk in the plane, after 10,000 turns": lambda: Game(plane, start=(0, 0)).after(10_000),
    "A formula for the harmonic numbers": lambda: formula(harmonic, Symbol("n")),
    "A derivation for an endless walk": lambda: derive(ENDLESS, "fell"),
    "Cauchy's mean, in a symbol": lambda: Density(1 / (scale**2 + x**2), (x, -oo, oo)).mean,
}


def refuse(title):
    start = time.process_time()
    try:
        TOO_LARGE[title]()
    except TossupError:
        return time.process_time() - start, peak_megabytes()
    sys.exit(f"{title}: this was not refused.")


if __name__ == "__main__":
    header("Work", "Refused after", "Memory")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for title, (seconds, peak) in zip(TOO_LARGE, pool.map(refuse, TOO_LARGE), strict=True):
            row(title, duration(seconds), f"{peak:.0f} MB")

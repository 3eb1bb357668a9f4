"""Exact odds against icepool, in one run: a firefight to the finish, and five questions of dice.

    python benchmarks/odds.py [--models 10]

Ours plays the rules from their text, casualties and all. Icepool is given only the numbers. The
exit status is 1 if any answers differ, if the firefight is not 5 times as fast, or if a question of
dice takes both more than a second and more than 3 times as long.
"""

from __future__ import annotations

import argparse
import gc
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from time import process_time

import icepool

from skirmishlang.analysis.odds.odds import battle_odds
from skirmishlang.loading import load

CASES = Path(__file__).parents[1] / "tests" / "acceptance" / "exact"
FIREFIGHT = """scenario "A firefight, to the finish"
uses basic_hammer
board 48" x 48"

side Red:
    Reds: {models} Trooper at (10, 4)
side Blue:
    Blues: {models} Trooper at (10, 44)

orders:
    every turn:
        Reds: shoot Blues
        Blues: shoot Reds
"""


def ours(models: int) -> dict[str, float]:
    """The sides' chances, and what the fight leaves, from the text of the scenario."""
    path = Path("firefight.skirm")
    game = load(path, unsaved={path: FIREFIGHT.format(models=models)})
    odds = battle_odds(game, "Reds.size - Blues.size", effort=100)
    assert odds.method == "exact"
    return {each.value: each.probability for each in odds.outcomes}


def theirs(models: int) -> dict[str, float]:
    hit = icepool.d6 >= 6

    def volleys(first: int, second: int) -> icepool.Die:
        """Who is left when the first has shot, and the survivors have shot back."""

        def reply(hits: int) -> icepool.Die:
            left = max(0, second - hits)
            return (left @ hit).map(lambda back: (max(0, first - back), left))

        return (first @ hit).map(reply)

    def turn(reds: int, blues: int) -> icepool.Die | tuple[int, int]:
        if not (reds and blues):
            return reds, blues
        blue_first = volleys(blues, reds).map(lambda pair: pair[::-1], star=False)
        return icepool.Die([volleys(reds, blues), blue_first])

    end = icepool.Die([(models, models)]).map(turn, star=True, repeat="inf")
    margin = end.map(lambda reds, blues: reds - blues, star=True)
    return {value: float(margin.probability(value)) for value in margin.outcomes()}


def _six_pierces() -> icepool.Die:
    def wounds(face: int) -> icepool.Die | int:
        return 0 if face < 3 else (icepool.d6 < (6 if face == 6 else 5)).if_else(1, 0)

    return 20 @ icepool.d6.map(wounds)


def _one_by_one() -> icepool.Die:
    d6 = icepool.d6
    return 12 @ ((d6 >= 4) & (d6 >= 3) & (d6 < 4)).if_else(icepool.d3, 0)


def _territory() -> icepool.Die:
    @cache
    def losses(attack: int, defence: int, pairs: int) -> icepool.Die:
        def lost(ours: tuple[int, ...], theirs: tuple[int, ...]) -> int:
            return sum(a <= b for a, b in zip(ours, theirs, strict=True))

        best = [icepool.d6.pool(count).highest(pairs).expand() for count in (attack, defence)]
        return icepool.map(lost, *best, star=False)

    def clash(attacking: int, defending: int) -> icepool.Die | tuple[int, int]:
        if not (pairs := min(2, attacking, defending)):
            return attacking, defending
        lost = losses(min(3, attacking), min(2, defending), pairs)
        return lost.map(lambda ours: (attacking - ours, defending - pairs + ours))

    end = icepool.Die([(10, 10)]).map(clash, star=True, repeat="inf")
    return end.map(lambda attacking, _: "Attacker" if attacking else "Defender", star=True)


# For each case of tests/acceptance/exact: the value that is asked for, and icepool's way to it.
QUESTIONS: dict[str, tuple[str, Callable[[], icepool.Die]]] = {
    "best_of_seven": ("result", lambda: icepool.d6.highest(7)),
    "a_six_pierces": ("result", _six_pierces),
    "one_by_one": ("result", _one_by_one),
    "red_cards": ("result", lambda: icepool.Deck({0: 26, 1: 26}).deal(8).sum()),
    "ten_against_ten": ("winner", _territory),
}


def _from_a_file(name: str, of: str) -> dict[str, float]:
    odds = battle_odds(load(CASES / f"{name}.skirm"), of)
    assert odds.method == "exact"
    return {each.value: each.probability for each in odds.outcomes}


def _chances(die: Callable[[], icepool.Die]) -> dict[str, float]:
    found = die()
    return {value: float(found.probability(value)) for value in found.outcomes()}


def _side_by_side(name: str, *both: Callable[[], dict[str, float]]) -> tuple[float, float, bool]:
    """The two times, and whether the answers agree."""
    answers, times = [], []
    for work_out in both:
        gc.collect()
        start = process_time()
        answers.append(work_out())
        times.append(process_time() - start)
    found, wanted = answers
    gap = max(abs(found.get(key, 0) - wanted.get(key, 0)) for key in {*found, *wanted})
    print(f"{name:24}{times[0]:10.3f}{times[1]:10.3f}{times[1] / times[0]:10.2f}{gap:12.1e}")
    return times[0], times[1], gap <= 1e-9


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=10, help="on each side")
    models = parser.parse_args().models
    ours(1), theirs(1)  # Neither pays for starting up.
    print(f"Seconds of CPU, against icepool {icepool.__version__}")
    print(f"{'':24}{'ours':>10}{'icepool':>10}{'as fast':>10}{'differ by':>12}")
    name = f"firefight, {models} a side"
    our_time, their_time, holds = _side_by_side(
        name, partial(ours, models), partial(theirs, models)
    )
    holds &= their_time >= 5 * our_time
    for name, (of, die) in QUESTIONS.items():
        both = partial(_from_a_file, name, of), partial(_chances, die)
        our_time, their_time, agree = _side_by_side(name, *both)
        holds &= agree and our_time <= max(1, 3 * their_time)
    return int(not holds)


if __name__ == "__main__":
    sys.exit(main())

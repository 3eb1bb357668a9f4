"""Odds the plain way, to test the quick way against: each face of each die, and nothing merged."""

from fractions import Fraction
from itertools import count

from skirmishlang.analysis.odds.result import as_outcome
from skirmishlang.engine.chance import Chance


class _RanOut(Exception):
    pass


class _Given(Chance):
    def __init__(self, picks):
        self.picks = iter(picks)

    def _pick(self, among):
        if (pick := next(self.picks, None)) is None:
            raise _RanOut(among)
        return pick

    def dice(self, die, faces, count, reading):
        return [faces[self._pick(len(faces))] for _ in range(count)]

    def card(self, deck, cards):
        return self._pick(len(cards))


def every_fall(attempt, unlikely=0):
    """The chance of each thing that `attempt(chance)` can give, but for `unlikely` ways."""
    found, waiting = {}, [((), Fraction(1))]
    while waiting:
        picks, chance = waiting.pop()
        try:
            result = attempt(_Given(picks))
        except _RanOut as more:
            (among,) = more.args
            if chance > unlikely:
                waiting += [((*picks, pick), chance / among) for pick in range(among)]
        else:
            found[result] = found.get(result, 0) + chance
    return found


class TooManyFalls(Exception):
    pass


def plain_odds(game, of, most=None, max_turns=5):
    """The odds of a value when the battle ends, from no more than `most` runs of the battle."""
    battle, formula = game.battle(max_turns=max_turns), game.formula(of, "--of", rolls=True)
    runs = count(1)

    def attempt(chance):
        if most and next(runs) > most:
            raise TooManyFalls
        battle.begin(0)
        battle.use_chance(chance)
        battle.play()
        return as_outcome(battle.value_of(formula))

    return every_fall(attempt)

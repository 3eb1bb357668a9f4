"""Shares out gear that a list counts for a whole unit, and the points that it cost."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction

from attrs import evolve, frozen

from skirmishlang.diagnostics import Report
from skirmishlang.formats.roster.army import ListedItem, ListedSquad, ListedStat
from skirmishlang.formats.roster.excerpts import Excerpt
from skirmishlang.limits import Limits
from skirmishlang.names import clipped, listed
from skirmishlang.program.core_names import CoreField

MOST_OF_ONE_ITEM = 20
# What one model of a unit has, where a list gives no number.
ONE_TO_A_UNIT = re.compile(
    r"\b(champion|musician|standard|banner|bearer|icon|command|sergeant|leader|drummer|warlord)\b",
    re.IGNORECASE,
)
_WOUNDS = ("wounds", "wound", "health", "hit_points", "hp", "h", "w")  # The surest come first.


@frozen
class Stock:
    item: ListedItem
    number: int  # This and the points are for all the models together.
    points: Fraction = Fraction(0)
    party: object = None  # Stocks of one party go to the same models.


class Quartermaster:
    """Works with a squad for each model. It counts them, and remembers what it had to guess."""

    def __init__(self, limits: Limits) -> None:
        self._limits, self._models, self._units, self._gear = limits, 0, 0, 0
        self._guessed: dict[str, Excerpt] = {}

    def models(self, pattern: ListedSquad, number: int) -> list[ListedSquad]:
        self._models += number
        if self._models > self._limits.models:
            raise self._limits.exceeded("models", "this list has too many models")
        return [
            evolve(pattern, gear=list(pattern.gear), notes=list(pattern.notes))
            for _ in range(number)
        ]

    def count_units(self, number: int) -> None:
        self._units += number
        if self._units > self._limits.models:
            raise self._limits.exceeded("models", "this list has too many units")

    def count_gear(self, number: int) -> None:
        self._gear += number
        if self._gear > self._limits.models * MOST_OF_ONE_ITEM:
            raise self._limits.exceeded("models", "this list has too much gear for its models")

    def share(self, models: Sequence[ListedSquad], stocks: Iterable[Stock], unit: Excerpt) -> None:
        """What most have goes to the last models, and what few have fills the gaps."""
        stocks, size = [each for each in stocks if each.number > 0], len(models)
        self.count_gear(sum(max(size, min(e.number, size * MOST_OF_ONE_ITEM)) for e in stocks))
        loads: Counter[tuple[int, object]] = Counter()
        bearers: dict[int, list[int]] = {}
        parties: dict[object, list[int]] = {}
        for n, stock in sorted(enumerate(stocks), key=lambda each: -(each[1].number % size)):
            odd, sort = stock.number % size, _sort_of(stock.item)
            if odd * 2 > size:
                bearers[n] = list(range(size - odd, size))
            else:
                bearers[n] = sorted(range(size), key=lambda at: loads[at, sort])[:odd]
            bearers[n] = parties.setdefault((stock.party or n, odd), bearers[n])
            loads.update((at, sort) for at in bearers[n])
        if sum(map(bool, parties.values())) > 1:
            self.guessed(unit)
        for n, stock in enumerate(stocks):
            chosen = set(bearers[n])
            for at, model in enumerate(models):
                held = stock.number // size + (at in chosen)
                model.gear += [stock.item] * (held if held <= MOST_OF_ONE_ITEM else 1)
                if held > MOST_OF_ONE_ITEM:
                    model.notes.append(f"{held} × {stock.item.name.text}")
                charge([model], stock.points * held / stock.number)

    def guessed(self, unit: Excerpt) -> None:
        self._guessed.setdefault(unit.text, unit)

    def tell(self, report: Report) -> None:
        for first in list(self._guessed.values())[:1]:
            units = listed(map(clipped, self._guessed), most=6)
            message = (
                f"the list does not say which models carry what in {units}, so it is shared out"
            )
            report.extend([first.warning("shared-gear", message, "look over those units' lines")])


def _sort_of(item: ListedItem) -> object:
    """A gun takes the place of a gun, and a sword of a sword."""
    shoots = any(each.key == "range" and re.match("[1-9]", each.value.text) for each in item.stats)
    return item.category, shoots


def charge(models: Sequence[ListedSquad], points: Fraction | None) -> None:
    """Share a cost equally."""
    for model in models if points else ():
        model.points = (model.points or Fraction(0)) + (points or 0) / Fraction(len(models))


def grouped(models: Iterable[ListedSquad]) -> list[ListedSquad]:
    """Those that are alike become one squad."""
    squads: dict[object, ListedSquad] = {}
    for model in models:
        gear = sorted((each.name.text.casefold(), *map(str, each.stats)) for each in model.gear)
        key = model.profile.text, model.points, tuple(gear), *map(str, model.stats), *model.notes
        squad = squads.setdefault(key, evolve(model, count=0))
        squad.count = int(squad.count) + 1
    return list(squads.values())


def with_wounds(stats: Iterable[ListedStat]) -> list[ListedStat]:
    """Army builders have several names for the wounds that every game has."""
    stats = list(stats)
    found = (each for key in _WOUNDS for each in stats if each.key == key)
    wounds = next(found, None)
    return [evolve(each, key=str(CoreField.WOUNDS)) if each is wounds else each for each in stats]

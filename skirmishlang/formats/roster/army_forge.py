"""Reads a list from One Page Rules' Army Forge."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from attrs import evolve

from skirmishlang.categories import Category
from skirmishlang.formats.roster.army import (
    ListedItem,
    ListedSide,
    ListedSquad,
    ListedStat,
    ListedUnit,
)
from skirmishlang.formats.roster.documents import Record
from skirmishlang.formats.roster.excerpts import Excerpt
from skirmishlang.formats.roster.loadouts import Quartermaster, Stock, charge, grouped
from skirmishlang.program.core_names import CoreField

_TOUGH = "Tough"


def read_army_forge(top: Record, place: Excerpt, stores: Quartermaster) -> ListedSide:
    side = ListedSide(place.saying(top.text("name") or place.text))
    side.notes += filter(None, [top.text("description")])
    side.stated_points, side.stated_models = (
        top.number("listPoints"),
        top.count("modelCount", 0) or None,
    )
    reader, entries = _Reader(top, place, stores), top.each("units")
    stores.count_units(len(entries))
    by_id = {each.text("selectionId"): each for each in entries if each.text("selectionId")}
    joined: dict[Record, list[Record]] = {}
    for entry in entries:
        host = entry
        for _ in range(2):  # A hero may join the second half of a combined unit.
            host = by_id.get(host.text("joinToUnit"), host)
        joined.setdefault(host, []).append(entry)
    for host, members in joined.items():
        side.units.append(reader.unit(host, sorted(members, key=lambda each: each is not host)))
    side.units = [each for each in side.units if each.squads]
    return side


class _Reader:
    def __init__(self, top: Record, place: Excerpt, stores: Quartermaster) -> None:
        self._place, self._stores = place, stores
        self._wording = {
            each.text("name"): each.text("description") for each in top.each("specialRules")
        }
        self._contents: dict[ListedItem, list[Record]] = {}
        self._ratings: dict[ListedItem, tuple[str, int]] = {}

    def unit(self, host: Record, members: list[Record]) -> ListedUnit:
        own_name = host.text("customName")
        unit = ListedUnit(self._place.saying(own_name or _name(host)), is_named=bool(own_name))
        models = {each: self._models(each, unit) for each in members}
        halves = [each for each in members if _name(each) == _name(host)]
        for paying in (halves, *([each] for each in members if _name(each) != _name(host))):
            charge(
                [model for each in paying for model in models[each]],
                sum(map(_cost, paying), Fraction(0)),
            )
        unit.squads = grouped(model for each in members for model in models[each])
        return unit

    def _models(self, entry: Record, unit: ListedUnit) -> list[ListedSquad]:
        place, size = self._place, entry.count("size")
        stats = [
            ListedStat.of(place, key.title(), entry.text(key).rstrip("+") + "+")
            for key in ("quality", "defense")
            if entry.text(key)
        ]
        if (base := entry.part("bases").text("round", "square")) not in ("", "none"):
            stats.append(ListedStat.of(place, CoreField.BASE, base, "mm"))
        if entry.number("xp"):
            stats.append(ListedStat.of(place, "XP", entry.text("xp")))
        models = self._stores.models(ListedSquad(place.saying(_name(entry)), stats=stats), size)
        unit.notes += filter(
            None, [entry.text("notes"), *(e.text("name") for e in entry.each("traits"))]
        )
        if (own_name := entry.text("customName")) not in ("", unit.name.text):
            unit.notes.append(f"{_name(entry)} is called {own_name}")
        if not models:
            return []
        kit = (
            entry.each("loadout")
            or entry.each("equipment")
            or entry.each("weapons") + entry.each("items")
        )
        stocks = [Stock(self._item(each), each.count("count", size)) for each in kit]
        rules = entry.each("rules") or entry.each("specialRules")
        stocks += [Stock(self._item(each), each.count("count", size)) for each in rules]
        stocks += self._bought_rules(entry, size, {each.item for each in stocks})
        self._stores.share(models, stocks, unit.name)
        for model in models:
            self._unpack(model)
        return models

    def _bought_rules(self, entry: Record, size: int, had: set[ListedItem]) -> Iterator[Stock]:
        """The loadout has the weapons and items that upgrades gave, but not their bare rules."""
        for bought in entry.each("selectedUpgrades"):
            affects = bought.part("upgrade").part("affects").text("type")
            for gain in bought.part("option").each("gains"):
                if gain.text("type") == "ArmyBookRule" and (item := self._item(gain)) not in had:
                    yield Stock(item, size if affects in ("", "all") else 1)

    def _item(self, record: Record) -> ListedItem:
        name, place = _name(record), self._place
        if "attacks" in record.fields:
            stats = [ListedStat.of(place, "Attacks", record.text("attacks"))]
            if record.text("range") not in ("", "0"):
                stats.insert(0, ListedStat.of(place, "Range", record.text("range"), '"'))
            for rule in record.each("specialRules"):
                stats.append(ListedStat.of(place, _name(rule), rule.text("rating") or "yes"))
            return ListedItem(place.saying(name), Category.WEAPON, tuple(stats))
        if "content" in record.fields:
            content = record.each("content")
            gives = ", ".join(self._item(each).name.text for each in content)
            item = ListedItem(place.saying(name), notes=(f"Gives {gives}",) * bool(gives))
            self._contents[item] = content
            return item
        rating, wording = record.text("rating"), self._wording.get(name, "")
        rated = f"{name}({rating})" if rating else name
        item = ListedItem(place.saying(rated), Category.KEYWORD, notes=(wording,) * bool(wording))
        if rating.lstrip("+").isdecimal() and len(rating) < 6:
            self._ratings[item] = name, int(rating)
        return item

    def _unpack(self, model: ListedSquad) -> None:
        """Give it what its items hold. Ratings of one rule add up, and Tough is its wounds."""
        gear, ratings = [], Counter[str]()
        for item in model.gear:
            self._stores.count_gear(len(self._contents.get(item, ())))
            gear += [item, *map(self._item, self._contents.get(item, ()))]
        for name, rating in (self._ratings[each] for each in gear if each in self._ratings):
            ratings[name] += rating
        model.gear, had = [], set()
        for item in gear:
            if item in self._ratings:
                name = self._ratings[item][0]
                item = evolve(item, name=item.name.saying(f"{name}({ratings[name]})"))
            model.gear += [item] * (item.category != Category.KEYWORD or item not in had)
            had.add(item)
        if ratings[_TOUGH]:
            wounds = ListedStat.of(self._place, CoreField.WOUNDS, str(ratings[_TOUGH]))
            model.stats = [*model.stats, wounds]


def _name(record: Record) -> str:
    return record.text("name", "label") or "Unnamed"


def _cost(entry: Record) -> Fraction:
    """An upgrade may have a price for each unit that can take it."""
    total = entry.number("cost") or Fraction(0)
    for option in (each.part("option") for each in entry.each("selectedUpgrades")):
        prices = [each for each in option.each("costs") if each.text("unitId") == entry.text("id")]
        total += next(iter(prices), option).number("cost") or 0
    return total

"""Reads a roster from BattleScribe or New Recruit, whose XML and JSON are the same tree."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import starmap

from attrs import evolve

from skirmishlang.categories import Category
from skirmishlang.formats.roster.army import (
    ListedSide,
    ListedSquad,
    ListedUnit,
)
from skirmishlang.formats.roster.documents import Record
from skirmishlang.formats.roster.excerpts import Excerpt
from skirmishlang.formats.roster.loadouts import (
    ONE_TO_A_UNIT,
    Quartermaster,
    Stock,
    charge,
    grouped,
    with_wounds,
)
from skirmishlang.formats.roster.selected_gear import abilities, own_weapons, stats_of, stocks_of
from skirmishlang.formats.roster.selections import (
    RosterSelection,
    Statline,
    costs_of,
    labelled,
    likeliest,
    plain_name,
    rules_of,
)
from skirmishlang.formats.roster.values import written_number
from skirmishlang.formats.roster.vocabulary import stems

_GROUPS = set(stems("squad team unit mob pack squadron"))
_POINTS = re.compile(r"(pts?|points?)\.?", re.IGNORECASE)


def read_battlescribe(roster: Record, place: Excerpt, stores: Quartermaster) -> ListedSide:
    side = ListedSide(place.saying(roster.text("name") or place.text))
    forces, stated = list(_forces(roster)), costs_of(roster)
    spent = [name for name, cost in stated.items() if cost]
    names = [*spent, *stated, "pts"]
    currency = next((each for each in spent if _POINTS.fullmatch(each)), None)
    currency = currency or max(
        names, key=lambda each: (stated.get(each, 0), bool(_POINTS.fullmatch(each)))
    )
    if roster.each("costs") or spent:
        side.stated_points = stated.get(currency)
    totals = ", ".join(f"{written_number(stated[name])} {name}" for name in spent)
    side.notes += filter(None, [roster.text("gameSystemName"), totals, roster.text("customNotes")])
    reader = _Reader(side, place, stores)
    for force in forces:
        about = (force.text(key) for key in ("name", "catalogueName", "customName", "customNotes"))
        side.notes += [", ".join(filter(None, about)), *starmap(labelled, rules_of(force))]
        side.other_points += costs_of(force).get(currency, 0) if force.each("costs") else 0
        for each in force.each("selections"):
            reader.add(RosterSelection(each, currency))
    return side


def _forces(holder: Record) -> Iterator[Record]:
    for force in holder.each("forces"):
        # The first BattleScribe kept selections under their categories.
        sorted_away = [
            e.fields for group in force.each("categories") for e in group.each("selections")
        ]
        own = [each.fields for each in force.each("selections")]
        yield Record(force.fields | {"selections": own + sorted_away})
        yield from _forces(force)


class _Reader:
    def __init__(self, side: ListedSide, place: Excerpt, stores: Quartermaster) -> None:
        self._side, self._place, self._stores = side, place, stores
        self._unit = ListedUnit(place)

    def add(self, top: RosterSelection) -> None:
        if not top.is_troops:
            self._set_aside(top)
        elif top.sort == "upgrade" and not top.statlines and any(e.holds_models for e in top.parts):
            self._set_aside(top, alone=True)  # It is a warband or a platoon, which holds units.
            for part in top.parts:
                self.add(part)
        else:
            self._add_unit(top)

    def _set_aside(self, top: RosterSelection, alone: bool = False) -> None:
        """Keep what is no model as notes, and its cost as the side's."""
        chosen = [top] if alone else list(top.walk())
        cost = top.cost if alone else top.total
        self._side.other_points += cost
        names = ", ".join(each.name for each in chosen[1:])
        price = f" ({written_number(cost)} points)" if cost else ""
        if cost or not alone:
            self._side.notes.append(labelled(top.name, names) + price)
        for each in chosen:
            self._side.notes += [labelled(profile.name, profile.words) for profile in each.profiles]
            self._side.notes += starmap(labelled, each.rules)

    def _add_unit(self, top: RosterSelection) -> None:
        own_name = top.record.text("customName")
        unit = self._unit = ListedUnit(
            self._place.saying(own_name or top.size[1]), is_named=bool(own_name)
        )
        others: list[RosterSelection] = []
        unit.squads = grouped(self._models(top, [], others, is_model=top.sort == "model"))
        if unit.squads:
            self._side.units.append(unit)
        for each in top.walk():
            unit.notes += filter(None, [each.record.text("customNotes")])
        if keywords := [each.text("name") for each in top.record.each("categories")]:
            unit.notes.append(", ".join(keywords))
        for each in others:
            self.add(each)

    def _models(
        self,
        top: RosterSelection,
        above: Sequence[Statline],
        others: list[RosterSelection],
        is_model: bool,
    ) -> list[ListedSquad]:
        """One for each model in it. Units within it, such as its transport, go to `others`."""
        statlines, models, gear = [*top.statlines, *above], [], []
        for part in top.parts:
            if _is_apart(part, top):
                others.append(part)
            elif part.is_a_model(top, statlines):
                models += self._models(part, statlines, others, is_model=True)
            elif part.holds_models or (not (is_model or statlines) and part.is_troops):
                models += self._models(part, statlines, others, is_model=False)
            else:
                gear.append(part)
        stocks = [stock for each in gear for stock in stocks_of(each, self._unit)]
        own = self._statline(top, above, gear)
        is_counted = is_model or (not above and not top.holds_models) or bool(top.statlines)
        if (models and _is_also_a_model(top, own, models, gear)) or (not models and is_counted):
            bearers = self._stores.models(self._pattern(top, own), top.size[0])
            models = bearers + models
        else:
            bearers, own = models, None
        if not bearers:
            self._set_aside(top, alone=True)
            for each in gear:
                self._set_aside(each)
            return models
        used = {each.profile.text for each in models}
        spare = (each for each in top.statlines if each is not own and each.name not in used)
        self._unit.notes += [f"{each.name}: {each.words}" for each in spare]
        charge(bearers, top.cost)
        self._hand_out(top, bearers, stocks)
        return models

    def _statline(
        self, top: RosterSelection, above: Sequence[Statline], gear: list[RosterSelection]
    ) -> Statline | None:
        carried = [line for each in gear for part in each.walk() for line in part.statlines]
        found = likeliest(top.name, top.statlines or above) or likeliest(top.name, carried)
        # A second knife may carry the stats of `Marine (two knives)`.
        changed = (each for each in carried if found and each.name.startswith(f"{found.name} ("))
        return next(changed, found)

    def _pattern(self, top: RosterSelection, statline: Statline | None) -> ListedSquad:
        name = top.size[1]
        if statline is None:
            return ListedSquad(self._place.saying(name))
        # It may have only borrowed the stats of another, as a champion does those of his unit.
        plain = plain_name(name)
        own, lent = set(stems(plain)), set(stems(statline.name)) - _GROUPS
        is_its_own = statline in top.statlines or own < lent
        profile = self._place.saying(
            statline.name if is_its_own and statline.name else plain or name
        )
        squad = ListedSquad(profile, stats=with_wounds(stats_of(statline, self._unit)))
        if (own_name := top.record.text("customName")) not in ("", self._unit.name.text):
            squad.notes.append(f"called {own_name}")
        if name != plain and not top.parts:  # Only its name tells what it carries.
            squad.notes.append(name)
        return squad

    def _hand_out(
        self, top: RosterSelection, models: list[ListedSquad], stocks: list[Stock]
    ) -> None:
        """A number is usually the total, but some games write 1 for what every model has."""
        size = len(models)
        is_bare = not any(item.category == Category.WEAPON for each in models for item in each.gear)
        counts_totals = any(each.number > 1 for each in stocks)
        shared = []
        for stock in stocks:
            is_doubtful = stock.number == 1 and size > 1
            is_for_all = (
                is_bare and not counts_totals and not ONE_TO_A_UNIT.search(stock.item.name.text)
            )
            if is_doubtful:
                self._stores.guessed(self._unit.name)
            shared.append(evolve(stock, number=size) if is_doubtful and is_for_all else stock)
        shared += [Stock(each, size) for each in own_weapons(top, self._unit)]
        self._stores.share(models, shared, self._unit.name)
        rules = {each.name: each for each in abilities(top, self._unit)}
        self._stores.count_gear(size * len(rules))
        for model in models:
            had = {each.name for each in model.gear}
            model.gear += [each for name, each in rules.items() if name not in had]


def _is_apart(part: RosterSelection, top: RosterSelection) -> bool:
    """Whether it is a unit of its own, and not one of the models of `top`."""
    is_foreign = bool(part.statlines) and not set(stems(part.name)) & set(stems(top.name))
    return part.sort == "unit" and (part.holds_models or is_foreign)


def _is_also_a_model(
    top: RosterSelection,
    statline: Statline | None,
    models: list[ListedSquad],
    gear: list[RosterSelection],
) -> bool:
    """A commander is, with drones under him. A squad is not, though it may hold their stats."""
    if statline is None or statline not in top.statlines:
        return False
    stats = [value for _, value in statline.stats]
    if any([stat.value.typed for stat in each.stats] == stats for each in models):
        return False
    is_named = set(stems(statline.name)) & set(stems(top.name))
    return top.sort == "model" or bool(is_named and any(each.is_armed for each in gear))

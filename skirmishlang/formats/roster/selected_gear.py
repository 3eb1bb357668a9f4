"""The weapons, gear and rules that a selection in a BattleScribe roster gives to its models."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skirmishlang.categories import Category
from skirmishlang.formats.roster.army import ListedItem, ListedStat, ListedUnit
from skirmishlang.formats.roster.loadouts import Stock
from skirmishlang.formats.roster.selections import RosterSelection, Statline, labelled
from skirmishlang.formats.roster.vocabulary import stems


def stats_of(statline: Statline, unit: ListedUnit) -> list[ListedStat]:
    return [ListedStat.of(unit.name, name, value) for name, value in statline.stats]


def own_weapons(top: RosterSelection, unit: ListedUnit) -> list[ListedItem]:
    """Those whose stats stand on the model itself."""
    return [_item(each.name, [each], [], unit) for each in top.profiles if each.is_weapon]


def abilities(top: RosterSelection, unit: ListedUnit) -> Iterator[ListedItem]:
    """A table that goes by the model's own name, such as its damage, is a note on the unit."""
    texts = [(e.name, e.words, e.sort) for e in top.profiles if not (e.is_model or e.is_weapon)]
    for name, words, sort in [*texts, *((*each, "rule") for each in top.rules)]:
        if not name or name.startswith(top.name) or "track" in sort.lower():
            unit.notes.append(labelled(f"{name} ({sort})", words))
        else:
            yield ListedItem(unit.name.saying(name), Category.KEYWORD, notes=(words,) * bool(words))


def stocks_of(top: RosterSelection, unit: ListedUnit) -> Iterator[Stock]:
    weapons = [each for each in top.profiles if each.is_weapon]
    # `Frag and Krak` is two weapons, but `Plasma, standard` and `Plasma, supercharged` are one.
    starts = {tuple(stems(each.name)[:1]) for each in weapons}
    if len(starts) > 1 and re.search("&| and |,", top.name):
        rest = [each for each in top.profiles if not each.is_weapon]
        for each in weapons:
            item = _item(each.name, [each, *rest], top.rules, unit)
            yield Stock(item, top.number, top.cost / len(weapons))
    elif top.profiles or top.cost or top.rules or not top.parts:
        yield Stock(_item(top.name, top.profiles, top.rules, unit), top.number, top.cost)
    else:
        unit.notes.append(labelled(top.name, ", ".join(each.name for each in top.parts)))
    for part in top.parts:
        yield from stocks_of(part, unit)


def _item(
    name: str, profiles: list[Statline], rules: list[tuple[str, str]], unit: ListedUnit
) -> ListedItem:
    weapon = next((each for each in profiles if each.is_weapon), None)
    mounts = (each for each in profiles if each.is_model and stems(each.name) == stems(name))
    main = weapon or next(mounts, None)
    texts = [*((each.name, each.words) for each in profiles if each is not main), *rules]
    notes = (words if title == name else labelled(title, words) for title, words in texts)
    return ListedItem(
        unit.name.saying(name or "Unnamed"),
        Category.WEAPON if weapon else Category.GEAR,
        tuple(stats_of(main, unit) if main else ()),
        tuple(filter(None, notes)),
    )

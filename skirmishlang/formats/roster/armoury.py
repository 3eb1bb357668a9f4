"""Finds each piece of a list's gear among the game's, and declares what the game lacks."""

from __future__ import annotations

import re
from collections.abc import Iterable

from attrs import Factory, define, frozen

from skirmishlang.advice import Facility, advise
from skirmishlang.categories import Category
from skirmishlang.diagnostics import Report, SkirmishError
from skirmishlang.formats.roster.army import ListedItem
from skirmishlang.formats.roster.excerpts import Excerpt
from skirmishlang.formats.roster.stats import StatLine, StatTable
from skirmishlang.formats.roster.values import value_in, written_name
from skirmishlang.formats.roster.vocabulary import FreeNames, Vocabulary, named, stat_key
from skirmishlang.names import clipped, closest, key_of, listed, suggestion
from skirmishlang.program import whole

_ARGUMENTS = re.compile(r"(?P<name>[^(]+?)(?: ?\((?P<listed>.*)\)| (?P<bare>\d\S*))")
_RATED = re.compile(r"(?P<name>[^(]*[^( ]) ?\((?P<rating>[1-9][0-9]{0,5})\)")


@define(eq=False)
class NewGear:
    name: str
    place: Excerpt
    category: Category
    line: StatLine = Factory(StatLine)
    like: str = ""
    parameter: str = ""  # The stat that it gives its bearer, as in Fear(2).


@frozen
class Carried:
    text: str  # This is how it is written after `with`.
    name: str
    template: whole.Template | None = None  # The game's own, which it is or is like.


class Armoury:
    def __init__(
        self,
        stats: StatTable,
        model_stats: Iterable[str],
        vocabulary: Vocabulary,
        names: FreeNames,
        report: Report,
    ) -> None:
        self._stats, self._vocabulary, self._names, self._report = stats, vocabulary, names, report
        self._taken = {*model_stats, *stats.columns, *vocabulary.fields}
        self._found: dict[ListedItem, Carried] = {}
        self.declared: dict[object, NewGear] = {}

    def carried(self, item: ListedItem) -> Carried:
        if item not in self._found:
            self._found[item] = self._the_games(item) or self._new(item)
        return self._found[item]

    def _the_games(self, item: ListedItem) -> Carried | None:
        cell, known = item.name, self._vocabulary.gear
        name, given = cell.text, []
        if not named(name, known) and (found := _ARGUMENTS.fullmatch(name)):
            name, given = found["name"], re.split(", |;", found["listed"] or found["bare"] or "")
        if (template := named(name, known)) is None:
            return None
        name = template.kind.name
        try:
            arguments = _arguments(template, given, cell)
        except SkirmishError:
            if cell.is_cell and template.parameters:
                raise
            like = "" if template.parameters else name  # `Bow (poisoned)` is still a bow.
            return self._new(item, like, template if like else None)
        line = self._stats.read(item.stats)
        usual = {
            column: self._vocabulary.value(
                template.values.get(column.field) or column.field.initial
            )
            for column in line.values
            if column.field
        }
        if template.parameters or all(v.value == usual.get(c) for c, (_, v) in line.values.items()):
            if line.notes and not template.parameters:
                return self._new(item, name, template)
            return Carried(written_name(name) + arguments, name, template)
        return self._new(item, name, template)

    def _new(
        self, item: ListedItem, like: str = "", template: whole.Template | None = None
    ) -> Carried:
        cell, known = item.name, [each.kind.name for each in self._vocabulary.gear.values()]
        if cell.is_cell and sorted(key_of(cell.text)) in (sorted(key_of(each)) for each in known):
            advice = advise(
                f"{suggestion(cell.text, known)} If not, declare it in house rules, and ",
                Facility.IMPORT_WITH_RULES,
                ".",
            )
            raise cell.error(
                "unknown-gear", f"these rules have no weapon or gear called {cell.text}", advice
            )
        line, name, arguments, parameter = self._stats.read(item.stats), cell.text, "", ""
        rated = _RATED.fullmatch(name) if item.category == Category.KEYWORD else None
        if rated and not like and (key := stat_key(rated["name"])) and key not in self._taken:
            name, arguments, parameter = rated["name"], f"({rated['rating']})", key
        identity = (
            key_of(name),
            parameter,
            *sorted((c.name, v.text) for c, (_, v) in line.values.items()),
        )
        if (gear := self.declared.get((*identity, *line.notes))) is None:
            others = [f"{name} (as listed)"] if like else []
            gear = NewGear(
                self._names.take(name, *others), cell, item.category, line, like, parameter
            )
            self.declared[(*identity, *line.notes)] = gear
        gear.line.notes += [each for each in item.notes if each not in gear.line.notes]
        return Carried(written_name(gear.name) + arguments, gear.name, template)

    def tell(self) -> None:
        known = [each.kind.name for each in self._vocabulary.gear.values()]
        new = [each for each in self.declared.values() if not each.like]
        if new:
            names = listed((clipped(each.name, 40) for each in new), most=8)
            is_used = (self._vocabulary.is_used(c.field) for each in new for c in each.line.values)
            effect = "Only its stats count" if any(is_used) else "It has no effect"
            advice = f"{effect} in play, until house rules give it more."
            slips = ((each.name, closest(each.name, known)) for each in new[:50])
            advice += "".join(
                [f" Is {name} meant to be {match}?" for name, match in slips if match][:3]
            )
            message = f"gear that these rules lack has been declared: {names}"
            self._report.extend([new[0].place.warning("new-gear", message, advice)])
        if changed := [each for each in self.declared.values() if each.like]:
            names = listed((f"{each.name} is like {each.like}" for each in changed), most=6)
            message = f"the list has its own version of some of the game's gear: {names}"
            self._report.extend([changed[0].place.warning("changed-gear", message)])


def _arguments(template: whole.Template, given: list[str], cell: Excerpt) -> str:
    if len(given) != len(template.parameters):
        wanted = ", ".join(each.name for each in template.parameters)
        advice = f"write {template.kind.name}({wanted})"
        raise cell.error("bad-cell", f"`{cell.text}` is not how a model takes this", advice)
    values = [
        value_in(cell.saying(text), parameter.type, '"').text
        for text, parameter in zip(given, template.parameters, strict=True)
    ]
    return f"({', '.join(values)})" if values else ""

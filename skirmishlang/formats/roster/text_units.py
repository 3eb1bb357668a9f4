"""Reads one unit of a list in text: which of the lines under it are models, and which are gear."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skirmishlang.categories import Category
from skirmishlang.diagnostics import Report
from skirmishlang.formats.roster.army import ListedItem, ListedSquad, ListedUnit
from skirmishlang.formats.roster.brackets import PRICE
from skirmishlang.formats.roster.excerpts import Excerpt
from skirmishlang.formats.roster.loadouts import (
    ONE_TO_A_UNIT,
    Quartermaster,
    Stock,
    charge,
    grouped,
    with_wounds,
)
from skirmishlang.formats.roster.text_lines import TextLine, split_items
from skirmishlang.formats.roster.vocabulary import Vocabulary, named, stems

_WITH = re.compile(r",? (?:(?:armed |equipped )?with\b|w/) ?(?![^(]*\))", re.IGNORECASE)
_AND = re.compile(r"(?:^and | and | & | \+ )(?![^(]*\))", re.IGNORECASE)
_PLUS = re.compile(r" \+ (?![^(]*\))")
_SOME_WITH = re.compile(r"(?:(?P<count>\d{1,9})x?|all|each) (?:with |w/ ?)(?P<name>.+)", re.I)
_COUNTED = re.compile(
    r"(?P<count>\d{1,9})(?: ?[xX×])? (?!handed|mm|cm|pdr|pounder)(?P<name>\D.*)"
    r"|(?P<item>.+) [xX×](?P<times>\d{1,9})"
)
_REMARK = re.compile(
    r"(attached|leading|led by|leads|supporting)\b|reinforced$"
    r"|(notes?|categories|rules|abilities|profiles?|unit) ?:",
    re.IGNORECASE,
)
_CHOICE = re.compile(
    "weapon|option|gear|upgrade|enhance|relic|artefact|trait|power|spell|item|banner|mark|choice",
    re.IGNORECASE,
)
_RANKS = set(stems("sergeant champion leader superior exarch nob boss prime alpha officer sgt"))
_LONGEST_NAME = 60


class UnitReader:
    def __init__(self, vocabulary: Vocabulary, stores: Quartermaster, report: Report) -> None:
        self._vocabulary, self._stores, self._report = vocabulary, stores, report
        self.unsized: list[ListedUnit] = []  # The list does not say how many models these have.

    def read(self, line: TextLine) -> list[ListedUnit]:
        self._stores.count_units(line.copies)
        return [self._read(line) for _ in range(line.copies)]

    def _read(self, line: TextLine) -> ListedUnit:
        name, tail = self._name_and_gear(line)
        unit = self._unit = ListedUnit(line.place.saying(name))
        self._kin = set(stems(_WITH.split(name)[0]))
        costs = [each.cost for each in line.parts]
        if (
            all(costs)
            and sum(costs) == line.cost
            and any(e.count for e in line.parts)
            and not line.count
        ):
            groups, rest = (
                line.parts,
                list[TextLine](),
            )  # It is made up of them, so they are no gear.
        else:
            groups, rest = self._sorted(line.parts, line.count)
        items = split_items(_PLUS.sub(",", tail))
        inline = [found for each in items if (found := _COUNTED.fullmatch(each)) and found["name"]]
        inline = [each for each in inline if line.count is None and self._is_kin(each["name"])]
        models = [
            m
            for each in inline
            for m in self._some(line.place.saying(each["name"]), int(each["count"]))
        ]
        models += [model for each in groups for model in self._group(each)]
        if line.count is None and not models:
            self.unsized.append(unit)
        if line.count is not None and len(models) > line.count:
            message = (
                f"this says {line.count}, but the lines under it seem to be {len(models)} models"
            )
            self._report.extend([line.place.warning("wrong-total", message)])
        wanted = (1 if line.count is None else line.count) - len(models)
        models += self._some(unit.name, max(0, wanted))
        items = [each for each in items if each not in (found[0] for found in inline)]
        self._equip(models, line.place, items, rest)
        charge(models, line.cost / line.copies)
        unit.squads = grouped(models)
        return unit

    def _name_and_gear(self, line: TextLine) -> tuple[str, str]:
        """A program puts gear on the lines below, so there `Lord with Jump Pack` is a name."""
        name, gear = line.name, [line.tail]
        if named(name, self._vocabulary.profiles):
            return name, line.tail
        name, *added = _PLUS.split(name)
        gear = [*added, *gear]
        if not line.parts and (found := _WITH.search(name)) and found.start():
            name, gear = name[: found.start()], [_AND.sub(",", name[found.end() :]), *gear]
        first, *rest = split_items(name) or [name]
        is_a_title = (
            len(rest) == 1 and line.count is None and rest[0][:1].isupper() and " " in rest[0]
        )
        if rest and not (is_a_title or (line.parts and len(rest) == 1)):
            name, gear = first, [*rest, *gear]
        if not line.parts and (found := re.fullmatch(r"(.+?) \(([^()]*[^\W\d][^()]*)\)", name)):
            name, gear = found[1], [_AND.sub(",", found[2]), *gear]
        return name, ",".join(gear)

    def _is_kin(self, name: str) -> bool:
        """A Hunter or a Hunter Sergeant is one of the Hunters, but a Hunter rifle is not."""
        words = stems(_WITH.split(name)[0])
        is_ranked = words[-1:] and words[-1] in _RANKS and len(words) > 1 and self._kin & set(words)
        return bool(words and (set(words) <= self._kin or is_ranked))

    def _sorted(
        self, lines: list[TextLine], size: int | None
    ) -> tuple[list[TextLine], list[TextLine]]:
        """Those that are models, and the rest."""
        groups, rest = list[TextLine](), list[TextLine]()
        counted = {e for e in lines if e.count and not _SOME_WITH.fullmatch(e.place.text)}
        has_models = any(each.parts or each.tail or self._is_kin(each.name) for each in counted)
        kin = sum(self._is_kin(each.name) for each in lines)
        has_armed = any(each.parts or each.tail for each in counted)
        add_up = has_models and len(counted) > 1 and sum(e.count or 0 for e in counted) == size
        for line in lines:
            is_kin, is_armed = self._is_kin(line.name), bool(line.parts or line.tail)
            if line in counted:
                is_known = named(line.name, self._vocabulary.profiles) is not None
                is_many = has_armed and line.count != 1
                is_model = is_kin or is_armed or is_known or is_many or add_up
                is_model |= size is None and _WITH.search(line.name) is not None
            elif not is_kin and (inner := self._sorted(line.parts, None))[0]:
                self._unit.notes.append(line.place.text)  # It only heads some models.
                groups, rest = groups + inner[0], rest + inner[1]
                continue
            else:
                is_ranked = bool(_RANKS.intersection(stems(_WITH.split(line.name)[0])[-1:]))
                is_armed |= _WITH.search(line.name) is not None
                is_model = (is_kin or is_ranked) and (is_armed or has_models or kin > 1)
                is_model |= is_armed and has_armed and not _CHOICE.search(line.name)
                is_model = size is None and (is_model or " w/ " in line.name)
            (groups if is_model and not _REMARK.match(line.place.text) else rest).append(line)
        return groups, rest

    def _some(self, profile: Excerpt, number: int) -> list[ListedSquad]:
        return self._stores.models(ListedSquad(profile), number)

    def _group(self, line: TextLine) -> list[ListedSquad]:
        name, *gear = _WITH.split(line.name, maxsplit=1)
        models = self._some(line.place.saying(name or line.name), line.count or 1)
        items = split_items(line.tail or ("" if line.parts else _AND.sub(",", "".join(gear))))
        self._unit.notes += [line.place.text] * bool(line.points)
        self._equip(models, line.place, items, line.parts)
        return models

    def _equip(
        self, models: list[ListedSquad], place: Excerpt, items: list[str], lines: list[TextLine]
    ) -> None:
        runs = [(place, items)]
        for line in (each for top in lines for each in top.walk()):
            text = re.sub(r"^\[([^\]]*)\]$", r"\1", line.place.text)
            if _REMARK.match(text) or (len(text) > _LONGEST_NAME and "," not in text):
                self._unit.notes.append(text)
            elif stats := line.stats:
                for model in models:
                    model.stats = model.stats or with_wounds(stats)
                self._unit.notes += [text] * any(
                    each.stats != with_wounds(stats) for each in models
                )
            else:
                is_labelled = line.count is None and line.tail and text.startswith(f"{line.name}:")
                runs.append(
                    (line.place, split_items(text[len(line.name) + 1 :] if is_labelled else text))
                )
                self._unit.notes += [text] * bool(is_labelled)
        if models:
            stocks = [each for at, run in runs for each in self._stocks(at, run, len(models))]
            self._stores.share(models, stocks, self._unit.name)

    def _stocks(self, place: Excerpt, items: list[str], size: int) -> Iterator[Stock]:
        """`9x Pistol` is nine in all, but `4 with Gun, 2x Knife` has eight knives."""
        bearers = None
        for text in items:
            if found := _SOME_WITH.fullmatch(text):
                bearers, text = int(found["count"] or size), found["name"]
            if PRICE.search(text):
                self._unit.notes.append(text)
                text = re.sub(r" ?(\(\s*\)|\[[^\]]*\])|[ :–-]+$", "", PRICE.sub("", text))
            text = re.sub(r"^(?:with|w/|and|an?) ", "", text.lstrip("+ "), flags=re.IGNORECASE)
            if found := _COUNTED.fullmatch(text):
                text = found["name"] or found["item"]
                number = int(found["count"] or found["times"]) * (bearers or 1)
            else:
                number = bearers or (1 if ONE_TO_A_UNIT.search(text) else size)
            if len(text) > _LONGEST_NAME or not re.search(r"[^\W\d_]", text):
                self._unit.notes += filter(None, [text])
            else:
                is_rated = re.search(r"\w\(\d+\)$", text)
                yield Stock(
                    ListedItem(place.saying(text), Category.KEYWORD if is_rated else Category.GEAR),
                    number,
                )

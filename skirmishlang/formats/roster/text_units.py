"""Reads one unit of a list in text: which of the lines under it are models, and which are gear."""

from __future__ import annotations

import re

from attrs import define

from skirmishlang.diagnostics import Report
from skirmishlang.formats.roster.army import ListedSquad, ListedUnit
from skirmishlang.formats.roster.excerpts import Excerpt
from skirmishlang.formats.roster.loadouts import Quartermaster, charge, grouped
from skirmishlang.formats.roster.text_gear import COUNTED, REMARK, SOME_WITH, Outfitter
from skirmishlang.formats.roster.text_lines import TextLine, split_items
from skirmishlang.formats.roster.text_phrases import Phrases, is_plural
from skirmishlang.formats.roster.vocabulary import Vocabulary, named, stems

_WITH = re.compile(r",? (?:(?:armed |equipped )?with\b|w/) ?(?![^(]*\))", re.IGNORECASE)
_AND = re.compile(r"(?:^and | and | & | \+ )(?![^(]*\))", re.IGNORECASE)
_PLUS = re.compile(r" \+ (?![^(]*\))")
_BRACKETED = re.compile(r"(?P<name>.+?) \((?P<inside>[^()]*[^\W\d][^()]*)\)")
_CHOICE = re.compile(
    "weapon|option|gear|upgrade|enhance|relic|artefact|trait|power|spell|item|banner|mark|choice",
    re.IGNORECASE,
)
_RANKS = set(stems("sergeant champion leader superior exarch nob boss prime alpha officer sgt"))


@define
class _Troops:
    """Models of one of the game's profiles, which a unit's line names after its own name."""

    count: int | None
    profile: str
    items: list[str]


class UnitReader:
    def __init__(self, vocabulary: Vocabulary, stores: Quartermaster, report: Report) -> None:
        self._vocabulary, self._stores, self._report = vocabulary, stores, report
        self._phrases = Phrases(vocabulary)
        self.unused: list[Excerpt] = []
        self.unsized: list[ListedUnit] = []  # The list does not say how many models these have.

    def read(self, line: TextLine) -> list[ListedUnit]:
        self._stores.count_units(line.copies)
        return [self._read(line) for _ in range(line.copies)]

    def _read(self, line: TextLine) -> ListedUnit:
        name, items, may_be_label = self._name_and_gear(line)
        unit = self._unit = ListedUnit(line.place.saying(name))
        self._outfitter = Outfitter(unit, self._vocabulary, self._stores, self.unused)
        for number in line.unused:
            self._outfitter.leave(line.place.saying(number))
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
        items, troops = self._troops_among(items, line, may_be_label)
        are_all = not items and self._are_all(troops, line, may_be_label)
        unit.is_named = are_all and may_be_label
        others = [model for each in troops for model in self._muster(each, line)]
        inline = [found for each in items if (found := COUNTED.fullmatch(each)) and found["name"]]
        inline = [each for each in inline if line.count is None and self._is_kin(each["name"])]
        models = [
            m
            for each in inline
            for m in self._some(line.place.saying(each["name"]), int(each["count"]))
        ]
        models += [model for each in groups for model in self._group(each)]
        if are_all:
            models, others = [*others, *models], []
            self.unsized += [unit] * any(e.count is None and is_plural(e.profile) for e in troops)
        elif (
            others
            and line.count
            and not all(e.count and not self._is_kin(e.profile) for e in troops)
        ):
            message = f"this is taken to be {line.count} models and {len(others)} more"
            advice = "to be sure, give each kind its number, as in `Mob: 1 Boss, 4 Pikes`"
            self._report.extend([line.place.warning("added-models", message, advice)])
        if line.count is None and not (models or others):
            self.unsized.append(unit)
        if line.count is not None and len(models) > line.count:
            message = (
                f"this says {line.count}, but the lines under it seem to be {len(models)} models"
            )
            self._report.extend([line.place.warning("wrong-total", message)])
        wanted = (1 if line.count is None else line.count) - len(models)
        models += self._some(unit.name, max(0, wanted))
        items = [each for each in items if each not in (found[0] for found in inline)]
        self._outfitter.equip(models, line.place, items, [] if others else rest)
        if others:
            models += others
            self._outfitter.equip(models, line.place, [], rest)
        charge(models, line.cost / line.copies)
        unit.squads = grouped(models)
        return unit

    def _name_and_gear(self, line: TextLine) -> tuple[str, list[str], bool]:
        """Also whether what follows the name may say what it is, as in `Hawk: Archer`."""
        name, gear = line.name, [self._itemised(line.tail)]
        if named(name, self._vocabulary.profiles):
            return name, split_items(gear[0]), False
        name, *added = _PLUS.split(name)
        gear = [*map(self._itemised, added), *gear]
        first, *rest = split_items(name) or [name]
        if any(SOME_WITH.match(each) or self._phrases.troops(each) for each in rest):
            name, gear = first, [self._itemised(",".join(rest)), *gear]
        head, *joined = _AND.split(name, maxsplit=1)
        if joined and self._phrases.troops(head) and self._phrases.troops(joined[0]):
            name, gear = head, [self._itemised(joined[0]), *gear]
        # A program puts gear on the lines below, so there `Lord with Jump Pack` is a name.
        is_typed = all(each.stats for each in line.parts)
        known, found, is_armed = self._phrases.troops(name), _WITH.search(name), True
        if known and known[0] is None:
            name, gear = known[1], [_AND.sub(",", known[2]), *gear]
        elif found and found.start() and (is_typed or self._is_labelled(name[: found.start()])):
            name, gear = name[: found.start()], [_AND.sub(",", name[found.end() :]), *gear]
        else:
            is_armed = bool(added)
        first, *rest = split_items(name) or [name]
        is_a_title = (
            len(rest) == 1 and line.count is None and rest[0][:1].isupper() and " " in rest[0]
        )
        if rest and not (is_a_title or (not is_typed and len(rest) == 1)):
            name, gear, is_armed = first, [*rest, *gear], False
        if (found := _BRACKETED.fullmatch(name)) and (is_typed or self._is_labelled(name)):
            name, gear, is_armed = found["name"], [_AND.sub(",", found["inside"]), *gear], False
        own, _, kind = name.rpartition(" the ")
        if own and line.count is None and not is_plural(kind) and self._phrases.troops(kind):
            name, gear, is_armed = own, [kind, *gear], False
        is_profile = named(name, self._vocabulary.profiles)
        return name, split_items(",".join(gear)), not (is_armed or is_profile)

    def _is_labelled(self, name: str) -> bool:
        found = _BRACKETED.fullmatch(name)
        return bool(found and self._phrases.troops(found["inside"]))

    def _itemised(self, text: str) -> str:
        """`and` parts gear only where it was typed in a sentence: `Sword and Board` is a name."""
        items = split_items(_PLUS.sub(",", text))
        first = [_AND.split(each)[0] for each in items]
        is_typed = any(
            _WITH.match(e) or SOME_WITH.match(e) or self._phrases.troops(e) for e in first
        )
        return ",".join(_AND.sub(",", each) if is_typed else each for each in items)

    def _troops_among(
        self, items: list[str], line: TextLine, may_be_label: bool
    ) -> tuple[list[str], list[_Troops]]:
        """The gear that comes first, and then each profile with the gear that follows it."""
        own, troops = list[str](), list[_Troops]()
        is_profile = named(self._unit.name.text, self._vocabulary.profiles) is not None
        is_open = may_be_label or (is_profile and not _WITH.search(line.name))
        for item in items:
            count, profile, gear = self._phrases.troops(item) or (None, "", "")
            is_own = is_profile and line.count is None and not (troops or gear)
            # With no number, the Wolf in `Wizard with Staff and Wolf` may be a pet.
            is_model = count or gear or troops or (is_open and not own)
            if profile and is_model and not (is_own and self._is_kin(profile)):
                troops.append(_Troops(count, profile, split_items(gear)))
            else:
                (troops[-1].items if troops else own).append(item)
        if may_be_label and len(troops) == 1 and troops[0].count is None:
            troops[0].count = line.count if is_plural(troops[0].profile) else None
        return own, troops

    def _are_all(self, troops: list[_Troops], line: TextLine, may_be_label: bool) -> bool:
        """Whether the name only sums them up: `Mob: 4 Pikes`, or `4 Pikes: 1 Boss, 3 Pikes`."""
        is_summed = may_be_label or any(self._is_kin(each.profile) for each in troops)
        size = sum(each.count or 1 for each in troops)
        return bool(size) and is_summed and line.count in (None, size)

    def _muster(self, troops: _Troops, line: TextLine) -> list[ListedSquad]:
        models = self._some(line.place.saying(troops.profile), troops.count or 1)
        self._outfitter.equip(models, line.place, troops.items, [])
        return models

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
        counted = {e for e in lines if e.count and not SOME_WITH.fullmatch(e.place.text)}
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
            (groups if is_model and not REMARK.match(line.place.text) else rest).append(line)
        return groups, rest

    def _some(self, profile: Excerpt, number: int) -> list[ListedSquad]:
        return self._stores.models(ListedSquad(profile), number)

    def _group(self, line: TextLine) -> list[ListedSquad]:
        name, *gear = _WITH.split(line.name, maxsplit=1)
        models = self._some(line.place.saying(name or line.name), line.count or 1)
        items = split_items(line.tail or ("" if line.parts else _AND.sub(",", "".join(gear))))
        self._unit.notes += [line.place.text] * bool(line.points)
        self._outfitter.equip(models, line.place, items, line.parts)
        return models

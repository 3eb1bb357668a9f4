"""The tree of a BattleScribe roster, and which of its selections are models."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

from skirmishlang.formats.roster.documents import TEXT, Record
from skirmishlang.formats.roster.vocabulary import stat_key, stems

_OF_A_MODEL = re.compile(
    r"(unit|model|operative|hero|warrior|fighter|character|vehicle|walker|monster|creature|troop"
    r"|soldier|ship|wizard)s?( (profile|stats?|statline|characteristics))?"
    r"|(stats?|statline|profile)",
    re.IGNORECASE,
)
_OF_NO_MODEL = re.compile("weapon|track|damage|wound|abilit|spell|power|rule", re.IGNORECASE)
_CAST = re.compile("spell|power|psychic|prayer|abilit|magic", re.IGNORECASE)
_PACE = {"m", "mv", "mov", "move", "movement", "speed", "spd", "sp", "adv", "quality"}
_NUMBERED = re.compile(r"(?P<count>[1-9][0-9]{0,2}) ?x? (?P<name>\D.*)")


class Statline:
    """A BattleScribe profile: the stats of a model or a weapon, or a rule in words."""

    def __init__(self, record: Record) -> None:
        self.name = record.text("name").lstrip("⚔⌖➤*• ")
        self.sort = record.text("typeName", "profileTypeName")
        found = ((e.text("name"), e.text(TEXT, "value")) for e in record.each("characteristics"))
        self.stats = [(name, value) for name, value in found if value]
        keys = {stat_key(each.text("name")) for each in record.each("characteristics")}
        moves = len(keys) > 2 and keys & _PACE and not _OF_NO_MODEL.search(self.sort)
        self.is_model = bool(moves or (len(keys) > 1 and _OF_A_MODEL.fullmatch(self.sort)))
        is_weapon = "weapon" in self.sort.lower() or (
            "range" in keys and not _CAST.search(self.sort)
        )
        self.is_weapon = is_weapon and not self.is_model

    @property
    def words(self) -> str:
        if len(self.stats) == 1:
            return self.stats[0][1]
        return "; ".join(f"{name}: {value}" for name, value in self.stats)


class RosterSelection:
    def __init__(self, record: Record, currency: str) -> None:
        self.record, self.sort = record, record.text("type")
        self.name, self.number = record.text("name") or "Unnamed", record.count("number")
        self.cost = costs_of(record).get(currency, Fraction(0))
        self.profiles = [Statline(each) for each in record.each("profiles")]
        self.statlines = [each for each in self.profiles if each.is_model]
        self.rules = rules_of(record)
        self.parts = [RosterSelection(each, currency) for each in record.each("selections")]

    def walk(self) -> Iterator[RosterSelection]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @cached_property
    def total(self) -> Fraction:
        return self.cost + sum(each.total for each in self.parts)

    @cached_property
    def is_armed(self) -> bool:
        return any(e.is_weapon for e in self.profiles) or any(e.is_armed for e in self.parts)

    @cached_property
    def holds_models(self) -> bool:
        """Whether something under it says that it is a model or a unit."""
        return any(each.sort in ("model", "unit") or each.holds_models for each in self.parts)

    @cached_property
    def is_troops(self) -> bool:
        """Otherwise it is a setting, such as the size of the battle."""
        if self.sort == "model" or self.statlines or any(each.is_troops for each in self.parts):
            return True
        return self.sort == "unit" and bool(self.is_armed or self.total or self.profiles)

    @property
    def size(self) -> tuple[int, str]:
        """Some games sell `5 Liberators` as one selection."""
        found = _NUMBERED.fullmatch(self.name)
        return (
            (self.number * int(found["count"]), found["name"])
            if found
            else (self.number, self.name)
        )

    def is_a_model(self, above: RosterSelection, statlines: Sequence[Statline]) -> bool:
        """`statlines` are those that stand above it. Its own `type` cannot be trusted."""
        if self.sort == "model":
            return True
        if self.sort == "unit":
            return self.is_troops
        if above.sort == "model" or self.holds_models:
            return False
        words = set(stems(self.name))
        is_named = any(set(stems(each.name)) <= words for each in statlines)
        has_arms = any(each.is_armed for each in self.parts)
        if self.statlines:  # A mount has a model's stats too.
            is_many = self.number > 1 and not above.holds_models
            return not statlines or is_named or has_arms or is_many
        if self.profiles and not self.parts:
            return False
        plain = set(stems(plain_name(self.size[1])))
        if any(set(stems(each.name)) == plain for each in statlines):
            return has_arms or plain == words
        kin = set(stems(" ".join([above.name, *(each.name for each in statlines)])))
        is_many = self.size[0] > 1 and bool(plain) and plain <= kin
        return is_many or (is_named and has_arms and above.holds_models)


def rules_of(record: Record) -> list[tuple[str, str]]:
    return [(each.text("name"), each.text("description")) for each in record.each("rules")]


def labelled(name: str, words: str) -> str:
    return ": ".join(filter(None, (name, words)))


def plain_name(name: str) -> str:
    return re.split(" w/| with ", name, flags=re.IGNORECASE)[0]


def costs_of(record: Record) -> dict[str, Fraction]:
    """The first BattleScribe had only points."""
    costs = {each.text("name"): each.number("value") for each in record.each("costs")}
    return {
        name: cost or Fraction(0)
        for name, cost in (costs or {"pts": record.number("points")}).items()
    }


def likeliest(name: str, statlines: Sequence[Statline]) -> Statline | None:
    """Of equals, the first."""
    words = set(stems(name))

    def fit(statline: Statline) -> tuple[int, int]:
        own = set(stems(re.split(r"[(\[]", statline.name)[0]))
        return len(own & words), -len(own - words)

    return max(statlines, key=fit, default=None)

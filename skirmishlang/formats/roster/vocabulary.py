"""The names that the chosen rules give a roster to use."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, TypeVar

from skirmishlang.categories import Category
from skirmishlang.layers.rulebook import GEAR, PROFILES
from skirmishlang.loading import Game
from skirmishlang.names import key_of
from skirmishlang.program import code, whole
from skirmishlang.program import types as t

_T = TypeVar("_T")
_SIMPLE = (t.NUMBER, t.LENGTH, t.TARGET, t.DICE, t.LENGTH_DICE)
UNKNOWN = object()  # This stands for a value that depends on the battle.


class Vocabulary:
    def __init__(self, game: Game) -> None:
        program, self._table = game.program, game.table()
        templates = {key_of(kind.name): each for kind, each in program.templates.items()}
        self.profiles = {k: each for k, each in templates.items() if each.kind.category in PROFILES}
        self.gear = {key: each for key, each in templates.items() if each.kind.category in GEAR}
        self.stats = {
            key_of(field.name): field
            for owner in ("side", "unit", "model")
            for field in program.fields[owner]
            if field.category == Category.STAT
        }
        self.gear_stats = {key_of(field.name): field for field in program.fields["gear"]}
        self.fields = {key_of(e.name) for fields in program.fields.values() for e in fields}
        self._core = set(program.core_fields.values())

    def is_used(self, field: code.Field | None) -> bool:
        """Whether a stat has any effect on play."""
        return field is not None and (field.is_read or field in self._core)

    def is_figure(self, field: code.Field) -> bool:
        """Whether a list may give it to a unit as a number, a length or a roll."""
        return field.owner != "side" and field.type in _SIMPLE

    def own_stats(self) -> list[code.Field]:
        """The stats of models that the game goes by, beyond those that every game has."""
        fields = (each for each in self.stats.values() if each.owner != "side" and each.is_read)
        return [each for each in fields if each not in self._core and each.type in _SIMPLE]

    def value(self, formula: whole.Formula | None) -> Any:
        fixed = formula and all(
            isinstance(line, code.Give) and line.value and self._table.compiler.is_fixed(line.value)
            for line in formula.body
        )
        if not (formula and fixed):
            return UNKNOWN
        return self._table.value_of(formula, *[None] * len(formula.parameters))


class FreeNames:
    """Sides, units, profiles and gear each need a name that nothing else has."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._taken = {*vocabulary.profiles, *vocabulary.gear, "none", "yes", "no"}
        self._numbers: dict[tuple[str, int], Iterator[int]] = {}

    def take(self, name: str, *others: str, first: int = 2) -> str:
        """The first of these that is free, or else the name with a number."""
        numbers = self._numbers.setdefault((key_of(name), first), count(first))
        free = next((each for each in (name, *others) if _key(each) not in self._taken), name)
        while _key(free) in self._taken:
            free = f"{name} {next(numbers)}"
        self._taken.add(_key(free))
        return free


def _key(name: str) -> str:
    return key_of(re.sub('["“”„]', "″", name))


def stat_key(heading: str) -> str:
    """It is empty if the heading has no letters or digits."""
    words = re.sub(r"\(s\)|[^\w\s]", lambda found: "" if found[0][1:] else " ", heading)
    return key_of(words).strip("_")


def stems(name: str) -> list[str]:
    """Its words, spelt so that a plural is the same as its singular."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"['’]", "", name).casefold())
    plain = (re.sub("ves$", "f", re.sub("men$", "man", word)) for word in words)
    return [re.sub("(?<=..)(ies|es|e|y|[sz])$", "", word).rstrip("s") or word for word in plain]


def named(name: str, known: Mapping[str, _T]) -> _T | None:
    """By its key, with or without hyphens or a plural's ending."""
    for key in (key_of(name), key_of(name.replace("-", " "))):
        singulars = key.removesuffix("s"), key.removesuffix("es"), key.replace("men", "man")
        for spelling in (key, *singulars, key.removesuffix("ies") + "y", key + "s"):
            if spelling in known:
                return known[spelling]
    return None

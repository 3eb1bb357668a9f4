"""The names that make sense at one place in a checked file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from attrs import evolve, frozen

from skirmishlang.builtins import BUILTINS
from skirmishlang.categories import Category
from skirmishlang.checker.checker import Checker
from skirmishlang.checker.coercion import will_do
from skirmishlang.checker.references import SPECIAL_CALLS
from skirmishlang.layers.rulebook import FIELDS, GEAR, PROFILES, Entry
from skirmishlang.lsp.context import Trail, Wanted, field_owners, wanted_at
from skirmishlang.lsp.recovery import MADE_UP
from skirmishlang.lsp.variables import Variables
from skirmishlang.names import as_written
from skirmishlang.program import types as t
from skirmishlang.reference.description import (
    BUILT_IN,
    Describer,
    describe_built_in,
    named_built_ins,
)
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

_TYPES = {
    **dict.fromkeys(PROFILES, t.PROFILE),
    **dict.fromkeys(GEAR, t.GEAR),
    Category.TERRAIN: t.TERRAIN_TYPE,
    Category.SIDE: t.SIDE,
    Category.UNIT: t.UNIT,
    Category.FIGURE: t.MODEL,
    Category.PLAYER: t.SIDE,
    Category.SCENARIO: t.SCENARIO,
    Category.FEATURE: t.TERRAIN,
}
_VALUES = (
    *_TYPES,
    Category.VALUE,
    Category.SETTING,
    Category.TABLE,
    Category.RULE,
    Category.ACTION,
    Category.DIE,
    Category.WORD,
    Category.STATE,
    Category.DECK,
)
_ALSO_HAS_FIELDS_OF = {t.UNIT: "model", t.PLACE: "point"}
_IS = ("is", "is not")
_MOST_OFFERED = 500


@frozen
class Completion:
    label: str
    text: str  # This goes into the file, so a name of several words is in quotes.
    category: str  # It is an Explanation's category, or keyword, variable, word or file.
    detail: str = ""
    wording: str = ""

    @property
    def can_be_quoted(self) -> bool:
        return self.category in ("unit", "side", "terrain") or self.text.startswith('"')

    def quoted(self) -> Completion:
        return self if self.text.startswith('"') else evolve(self, text=f'"{self.text}"')


def _word(word: str) -> Completion:
    return Completion(word, as_written(word), "word")


def _built_in(key: str) -> Completion:
    told, name = describe_built_in(key), key.rpartition(".")[2]
    return Completion(name, name, BUILT_IN, told.heading.partition("\n")[0], told.wording)


class Suggester:
    def __init__(self, checker: Checker, trail: Trail) -> None:
        self.checker, self.trail = checker, trail
        self.source, self.describer = trail[-1].span.source, Describer(checker)
        self.variables = Variables(checker, trail)

    def names(self, bare: bool) -> Iterable[Completion]:
        """With `bare`, nothing follows on the line."""
        *above, parent, name = self.trail
        if isinstance(parent, ast.Member) and name is parent.name:
            return self._fields(self.variables.type_of(parent.owner, t.LOCATION))
        is_profile = isinstance(parent, written.Squad) and name is parent.profile
        if is_profile and isinstance(self.trail[0], written.Board | written.Scenery):
            return self._wanted(
                Wanted((Category.TERRAIN, Category.MARKER))
            )  # The grammar takes this for a squad until a shape follows.
        count = parent.count if isinstance(parent, written.Squad) else None
        if isinstance(count, ast.Name) and self.checker.book.find(count.key, self.source, PROFILES):
            return ()  # The grammar could take the profile in `Name: Profile` for a count.
        opens_line = isinstance(parent, written.Force) and name is parent.name
        if bare and opens_line and isinstance(above[-1], written.Side):
            return self._wanted(Wanted(FIELDS, ("side",), ("tactics",)))
        if wanted := wanted_at(self.trail):
            return self._wanted(wanted)
        return self._deeds() if isinstance(parent, ast.Do) else self._values()

    def _entries(self, categories: Iterable[Category] | None, owners: Iterable[str]) -> list[Entry]:
        """Those of the topmost layers first, and the common core's last."""
        book, among = self.checker.book, None if categories is None else tuple(categories)
        ranks = {layer: -rank for rank, layer in enumerate(book.layers)}
        being_declared = (self.trail[-1], getattr(self.trail[-2], "name", None))
        found = (
            entry
            for entry in book.visible(self.source, among)
            if entry.owner in owners and entry.name not in being_declared
            if entry.name.key != MADE_UP
        )
        return sorted(found, key=lambda entry: ranks[entry.layer])[:_MOST_OFFERED]

    def _entry(self, entry: Entry) -> Completion:
        describer, name = self.describer, entry.name.text
        value = describer.value(entry)
        detail = describer.heading(entry) + ("" if value is None else f" = {value}")
        category = describer.category(entry)
        return Completion(name, as_written(name), category, detail, describer.wording(entry))

    def _wanted(self, wanted: Wanted) -> Iterator[Completion]:
        entries = self._entries(wanted.categories, wanted.owners)
        entries = [it for it in entries if not (it.owner and self.checker.book.would_puzzle(it))]
        entries.sort(key=lambda entry: wanted.categories.index(entry.category))
        yield from map(self._entry, entries)
        yield from map(_word, wanted.words)

    def _fields(self, kind: t.Type) -> Iterator[Completion]:
        for owner in filter(None, (kind.name.lower(), _ALSO_HAS_FIELDS_OF.get(kind))):
            yield from map(self._entry, self._entries(None, (owner,)))
            yield from (_built_in(key) for key in BUILTINS if key.startswith(f"{owner}."))

    def _deeds(self) -> Iterator[Completion]:
        """What can be a line by itself."""
        for entry in self._entries((Category.RULE, Category.ACTION, Category.TABLE), ("",)):
            if entry in self.checker.routines and self.checker.routines[entry].acts:
                yield self._entry(entry)
        acting = (key for key in _plain_built_ins() if BUILTINS[key][0].effect == "acts")
        yield from map(_built_in, (*acting, "shuffle", *self._previous()))

    def _previous(self) -> tuple[str, ...]:
        return ("previous",) if isinstance(self.trail[0], written.Amendment) else ()

    def _values(self) -> list[Completion]:
        """Everything that has a value, and first whatever is of the type that is expected."""
        variables, wanted = self.variables, self._expected_type()
        offers = [(_word(each), wanted) for each in wanted.words]
        for key, name in variables.names.items():
            kind = variables.scope.variables[key].type
            offers.append(
                (Completion(name.text, as_written(name.text), "variable", str(kind)), kind)
            )
        offers += [
            (self._entry(each), self._type_of(each)) for each in self._entries(_VALUES, ("",))
        ]
        offers += [(_built_in(key), BUILTINS[key][0].gives) for key in _plain_built_ins()]
        offers += [(_word("yes"), t.TRUTH), (_word("no"), t.TRUTH), (_word("none"), t.UNKNOWN)]
        special = (each for each in SPECIAL_CALLS if each not in ("shuffle", "previous"))
        offers += [(_built_in(each), t.UNKNOWN) for each in (*special, *self._previous())]

        def misfit(kind: t.Type) -> bool:
            return wanted != t.UNKNOWN and (kind in (t.UNKNOWN, t.ANY) or not will_do(kind, wanted))

        offers.sort(key=lambda offer: misfit(offer[1]))
        return [each for each, kind in offers if kind != t.VOID and each.label != MADE_UP]

    def _type_of(self, entry: Entry) -> t.Type:
        checker = self.checker
        if entry.category == Category.WORD:
            return checker.type_of_word(entry)
        if entry in checker.fields:
            return checker.fields[entry].type
        if entry in checker.routines and entry.category != Category.ACTION:
            return checker.routines[entry].gives
        return _TYPES.get(entry.category, t.UNKNOWN)

    def _expected_type(self) -> t.Type:
        *above, parent, name = self.trail
        book = self.checker.book
        match parent:
            case written.FieldValue():
                keys = (f"{owner}.{parent.name.key}" for owner in field_owners(above[-1]))
                found = [each for key in keys for each in book.find(key, self.source, FIELDS)]
                return self._type_of(found[0]) if found else t.UNKNOWN
            case written.Assignment():
                found = [each for each in book.entries if parent in each.versions]
                return self._type_of(found[0]) if found else t.UNKNOWN
            case ast.Binary(operator="crosses" | "does not cross") if name is parent.right:
                return t.TERRAIN_TYPE
            case ast.Set(target=other) | ast.Binary(left=other) if name is not other:
                kind = self.variables.type_of(other)
                is_a = {t.MODEL: t.PROFILE, t.UNIT: t.PROFILE, t.TERRAIN: t.TERRAIN_TYPE}
                return is_a.get(kind, kind) if getattr(parent, "operator", "") in _IS else kind
            case ast.Call() if name in parent.arguments:
                return self._parameter(parent.name, parent.arguments.index(name))
            case written.Order() if name in parent.arguments:
                kind = self._parameter(parent.action, parent.arguments.index(name) + 1)
                return t.UNIT if kind == t.MODEL else kind
            case written.Via():
                return t.POINT
            case written.Toward():
                return t.LOCATION
        return t.UNKNOWN

    def _parameter(self, called: ast.Name, position: int) -> t.Type:
        meaning = self.checker.mentions.get(called.span)
        if isinstance(meaning, Entry):
            routine = self.checker.routines.get(meaning)
            kinds = [each.type for each in routine.parameters] if routine else []
        else:
            kinds = [kind for _, kind in meaning.parameters] if meaning else []
        return kinds[position] if position < len(kinds) else t.UNKNOWN


def _plain_built_ins() -> Iterator[str]:
    return (key for key in named_built_ins() if "." not in key)

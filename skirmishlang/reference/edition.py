"""Which lines of a game are in force after all its layers, and which of them the club wrote."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from skirmishlang.categories import Category
from skirmishlang.checker.checker import Checker
from skirmishlang.diagnostics import Span
from skirmishlang.layers.merge import calls_previous
from skirmishlang.layers.rulebook import FIELDS, GEAR, PROFILES, Entry, Rulebook
from skirmishlang.layers.stack import Layer
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

TEMPLATES = (*PROFILES, *GEAR, Category.TERRAIN)
# A `change` to one of these keeps whatever it does not mention.
_ADDED_TO = (written.Template, written.Tactics, written.WordKind)
# A new version of one of these alters only details, so the old words hold unless it has its own.
_KEEP_THEIR_WORDS = (*TEMPLATES, *FIELDS, Category.TABLE, Category.SETTING, Category.TACTICS)
_HEADLINE_RULES = (Category.ACTION, Category.PHASE, Category.VICTORY)


def declarations(book: Rulebook) -> Iterator[ast.Node]:
    for layer in book.layers:
        yield from layer.declarations


def declared(line: ast.Node) -> ast.Node:
    """A line without its `change` or `replace`."""
    return line.declaration if isinstance(line, written.Amendment) else line


def orders_of_play(book: Rulebook, kind: str) -> list[written.Schedule]:
    """Each `turn:`, or each `setup:`, of all the layers. The last one is in force."""
    lines = map(declared, declarations(book))
    return [each for each in lines if isinstance(each, written.Schedule) and each.kind == kind]


def is_an_edge(book: Rulebook, entry: Entry) -> bool:
    """Whether it is a phase that is only there for triggers, such as `start_of_turn`."""
    is_ours = entry.category == Category.PHASE and entry.layer in (book.layers[0], book.campaigns)
    return is_ours and entry.name.key.startswith(("start_of_", "end_of_"))


def wording_of(node: ast.Node) -> tuple[ast.Name, ...]:
    return ast.wording_of(getattr(node, "body", ()))


def versions_in_force(entry: Entry) -> list[ast.Node]:
    """The last version, after the earlier ones that it builds on."""
    found: list[ast.Node] = []
    for version in _since_replaced(entry):
        builds_on = isinstance(version, _ADDED_TO) or calls_previous(version)
        builds_on |= isinstance(version, written.Table) and version.keeps_rows
        found = [*found, version] if builds_on else [version]
    return found


def _since_replaced(entry: Entry) -> list[ast.Node]:
    """Where `change` adds, `replace` leaves its own line among the versions as a mark."""
    marks = [n for n, each in enumerate(entry.versions, 1) if isinstance(each, written.Amendment)]
    return entry.versions[max(marks, default=0) :]


class Edition:
    """The game is its ruleset and all which that uses. Everything on top of it is the club's."""

    def __init__(self, checker: Checker) -> None:
        self.checker, self.book = checker, checker.book
        layers = self.book.layers
        self.core = layers[0]
        self.ruleset = next((each for each in layers[::-1] if each.kind == "ruleset"), None)
        if self.ruleset:
            self.game_layers = {self.ruleset, *self.ruleset.sees}
        else:
            self.game_layers = {each for each in layers if each.kind != "house rules"}

    def is_clubs(self, span: Span) -> bool:
        return self.book.layer_of(span.source) not in self.game_layers

    def is_changed(self, entry: Entry) -> bool:
        lines = (*entry.versions, *(each.versions[0] for each in entry.modifiers))
        return any(self.is_clubs(each.span) for each in lines)

    def wording(self, entry: Entry) -> tuple[ast.Name, ...]:
        """All of its wording that still holds, with that of any added `require`."""
        lines = (*self.versions_to_tell(entry), *entry.restrictions)
        return tuple(words for each in lines for words in wording_of(each))

    def versions_to_tell(self, entry: Entry, in_full: bool = False) -> list[ast.Node]:
        """The version that says what a rule is, and then those that add to it."""
        first, *later = _since_replaced(entry)
        found = [first]
        for version in later:
            has_words = bool(wording_of(version))
            if entry.category in _KEEP_THEIR_WORDS:
                found = [version] if has_words else found
            elif has_words or in_full or self.needs_its_lines(entry, version):
                keeps_words = isinstance(version, written.Assignment) and wording_of(found[0])
                found = [*found, version] if keeps_words or calls_previous(version) else [version]
        return found

    def needs_its_lines(self, entry: Entry, version: ast.Node) -> bool:
        """Whether a player would be left in the dark if this version had no wording."""
        is_change = version is not entry.versions[0] and self.is_clubs(version.span)
        is_headline = is_change or entry.category in (*_HEADLINE_RULES, Category.CHECK)
        return is_headline or not self.speaks_for_itself(version.span)

    def speaks_for_itself(self, span: Span) -> bool:
        """Whether this is in a file whose wording tells the game, so its code need not be shown."""
        return self.book.layer_of(span.source) in self._worded_layers

    @cached_property
    def _worded_layers(self) -> set[Layer]:
        return set(filter(self._has_wording, self.book.layers))

    def _has_wording(self, layer: Layer) -> bool:
        if layer.kind in ("house rules", "scenario"):
            return False
        own = [each for each in self.book.entries if each.layer is layer]
        headline = [each for each in own if each.category in _HEADLINE_RULES]
        worded = sum(bool(wording_of(each.versions[0])) for each in headline or own)
        return 2 * worded >= len(headline) and worded > 0

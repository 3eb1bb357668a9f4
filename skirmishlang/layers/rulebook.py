"""Everything that has a name, with the changes that the layers made to it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator

from attrs import define, field

from skirmishlang.categories import Category
from skirmishlang.diagnostics import Report, Source, Span
from skirmishlang.layers.stack import Layer
from skirmishlang.names import key_of, listed, suggestion, with_article
from skirmishlang.program.core_names import Occasion
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

BATTLE = "battle"  # As in `at end of battle`, unless a file has a phase of that name.
PROFILES = (Category.PROFILE, Category.MARKER)
GEAR = (Category.WEAPON, Category.GEAR, Category.KEYWORD)
FIELDS = (Category.STAT, Category.STATE)
PIECES = (Category.UNIT, Category.SIDE, Category.FEATURE, Category.FIGURE)
_OF_A_CAMPAIGN = ("campaign", "round", Occasion.PREPARATION, Occasion.AFTERMATH)
_WORKED_OUT = (Category.VALUE, Category.TABLE)
ROUTINES = (Category.RULE, Category.ACTION, Category.PHASE, Category.VICTORY, Category.CHECK)


@define(eq=False)
class Entry:
    category: Category
    name: ast.Name
    layer: Layer
    versions: list[ast.Node]  # as first declared, then each change to it
    owner: str = ""  # for a field: model, unit, side, terrain or gear
    modifiers: list[Entry] = field(factory=list)
    triggers: list[Entry] = field(factory=list)
    # The `require` and `told` lines that `change` adds.
    restrictions: list[written.Routine | written.Value] = field(factory=list)
    companions: list[ast.Name] = field(factory=list)  # actions that are offered alongside it
    removed: Span | None = None
    side: Entry | None = None  # The side that got this unit from a force, or an `each side:`.
    figures: dict[written.Squad, Entry] = field(factory=dict)  # Those of a unit that have names.
    unit: Entry | None = None  # That of such a figure.
    # For a side: the forces that it uses, and its own units whose place they have taken.
    forces: list[written.Side] = field(factory=list)
    replaced: list[written.Force] = field(factory=list)
    # `setting unit.x` makes a setting and a stat, each the twin of the other.
    twin: Entry | None = None
    hides: Entry | None = None  # A shipped name that has given way to it without a word.
    shared_with: list[Layer] = field(factory=list)  # Those whose own stat of this name it is too.

    @property
    def key(self) -> str:
        return qualified(self.owner, self.name.key)

    def is_in(self, layers: Container[Layer]) -> bool:
        return self.layer in layers or any(each in layers for each in self.shared_with)


@define
class Stage:
    """A phase in the order of play, or with `header` a group of stages."""

    phase: ast.Name | None
    header: written.StageGroup | None = None
    stages: list[Stage] = field(factory=list)
    call: ast.Call | None = None  # The phase with its arguments, if it is given any.


def qualified(owner: str, key: str) -> str:
    return f"{owner}.{key}" if owner else key


def owner_named(word: ast.Name | None) -> str:
    return "" if word is None else "gear" if word.key in GEAR else word.key


def unit_name(side: str, unit: str) -> str:
    """What a side's own unit from `each side:` is called."""
    return f"{side} {unit}"


class Rulebook:
    def __init__(self, layers: list[Layer], report: Report) -> None:
        self.layers, self.report = layers, report
        self.entries: list[Entry] = []
        self.schedules: dict[str, list[Stage]] = {"setup": [], "turn": []}
        self.campaigns = next((each for each in layers if each.is_for_campaigns), None)
        if self.campaigns:
            self.schedules |= {Occasion.PREPARATION: [], Occasion.AFTERMATH: []}
        self.added_at: dict[str, list[Stage]] = defaultdict(list)  # By a campaign's occasion.
        self.follows_the_script = True  # Orders fit only the forces that they were written for.
        self.superseded: list[list[Stage]] = []  # orders of play that `change turn` replaced
        self.changed_dice: list[written.Die] = []
        self.unread = frozenset(
            word for layer in layers for file in layer.files for word in file.unread
        )
        self._by_key: dict[str, list[Entry]] = defaultdict(list)
        self._layers = {file.source: layer for layer in layers for file in layer.files}
        self._ranks = {
            layer: {seen: rank for rank, seen in enumerate([layer, *layer.sees])}
            for layer in layers
        }
        # Text that belongs to no file, such as `--of`, sees everything.
        self._all = {layer: rank for rank, layer in enumerate(reversed(layers))}

    def layer_of(self, source: Source) -> Layer:
        return self._layers.get(source) or self.layers[-1]

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        self._by_key[entry.key].append(entry)

    def drop(self, entry: Entry) -> None:
        self.entries.remove(entry)
        self._by_key[entry.key].remove(entry)

    def stretch_named(self, name: ast.Name) -> str | None:
        """The stretch of play that a name stands for, if it has a start and an end as phases."""
        source = name.span.source
        if name.key in ("setup", "turn"):
            return name.key
        is_known = self.campaigns in self._seen_from(source) and name.key in _OF_A_CAMPAIGN
        return name.key if is_known and not self.find(name.key, source, ROUTINES) else None

    def _seen_from(self, source: Source) -> dict[Layer, int]:
        return self._ranks[self._layers[source]] if source in self._layers else self._all

    def find(
        self, key: str, source: Source, among: Container[Category] | None = None
    ) -> list[Entry]:
        """What a name can mean in a file, the file's own meanings first."""
        ranks = self._seen_from(source)
        found = [
            entry
            for entry in self._by_key.get(key, ())
            # A side has one bot for the whole battle, so all files add to the same tactics.
            if (entry.is_in(ranks) or entry.category == Category.TACTICS)
            and (among is None or entry.category in among)
        ]
        return sorted(found, key=lambda entry: ranks.get(entry.layer, len(ranks)))

    def visible(self, source: Source, among: Container[Category] | None = None) -> Iterator[Entry]:
        ranks = self._seen_from(source)
        for entry in self.entries:
            wanted = among is None or entry.category in among
            if wanted and entry.is_in(ranks) and not entry.removed and entry.name.text:
                yield entry

    def pieces(self, category: Category) -> list[Entry]:
        """The sides, units or terrain on the table. The scenario's own come first."""
        found = (each for each in self.entries if each.category == category and not each.owner)
        return sorted(found, key=lambda each: each.layer.kind != "scenario" or bool(each.side))

    def named(self, name: str, owner: str = "") -> list[Entry]:
        """Every entry of a name, in whichever layer, the topmost first."""
        return self._by_key.get(qualified(owner, key_of(name)), [])[::-1]

    def need(
        self, name: ast.Name, what: str, among: tuple[Category, ...], owner: str = ""
    ) -> Entry | None:
        """The entry that a name must have here. If there is none, that is reported."""
        source = name.span.source
        if found := self.find(qualified(owner, name.key), source, among):
            return found[0]
        if other := self.find(qualified(owner, name.key), source):
            category = with_article(other[0].category.replace("feature", "piece of terrain"))
            message = f"{name.text} is {category}, not {with_article(what)}"
            if what in ("field", "setting") and other[0].category in _WORKED_OUT:
                advice = f"on a line of its own, write `modify {name.text} to ... when ...`"
                self.report.error(f"unknown-{what}", message, name.span, advice)
                return None
        else:
            message = f"there is no {what} called {name.text}"
        entries = (each for each in self.visible(source, among) if each.owner == owner)
        known = [each.name.text for each in entries if not self.would_puzzle(each)]
        self.unknown(name, what, message, known)
        return None

    def would_puzzle(self, entry: Entry) -> bool:
        """The core's phases and its own book-keeping are not what a slip was meant for."""
        line = entry.versions[0]
        is_quiet = isinstance(line, written.Field) and "quiet" in line.kind
        return entry.layer is self.layers[0] and (is_quiet or entry.category == Category.PHASE)

    def unknown(self, name: ast.Name, what: str, message: str, known: list[str]) -> None:
        if name.key in self.unread:
            return
        if len(self.report) > 100:  # looking for a likely name is slow, and nobody reads this far
            known = []
        advice = suggestion(name.text, known)
        if 0 < len(known) <= 24:
            advice = f"{advice or ''} These rules have {listed(known, most=24)}.".lstrip()
        code = "unknown-" + what.split()[-1]
        self.report.error(code, message, name.span, advice or "check the spelling, or declare it")

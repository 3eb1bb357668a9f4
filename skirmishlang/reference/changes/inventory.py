"""All that is in force in one game, and each order among those things that matters."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from skirmishlang.categories import Category
from skirmishlang.checker.checker import Checker
from skirmishlang.checker.templates import ancestry
from skirmishlang.layers.rulebook import PIECES, Entry, Stage
from skirmishlang.layers.stack import Layer
from skirmishlang.names import spaced
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.reference.changes.entries import entry_item, wording_lines
from skirmishlang.reference.changes.items import BODY, VALUE, WORDING, Item, Key, Ordering, Topic
from skirmishlang.reference.changes.lines import (
    RuleLine,
    TreeReader,
    moment_of,
    number_of,
    plain_line,
    quoted,
    worded_line,
)
from skirmishlang.reference.changes.pieces import listed_item, piece_item, scenario_items
from skirmishlang.reference.edition import (
    TEMPLATES,
    Edition,
    declarations,
    declared,
    orders_of_play,
)
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

# These are part of what declares them.
_WITHIN_OTHERS = (Category.WORD, Category.REQUIREMENT)
_PROSE = (ast.Wording, written.Credit, written.Chapter, written.Example)
# All that these do is found in the rulebook, or is looked for here by name.
_ACCOUNTED_FOR = (
    *_PROSE,
    *(written.Header, written.Uses, written.Removal, written.Assignment, written.Alongside),
    *(written.Schedule, written.Lasts, written.Die, written.Template, written.Table),
    *(written.Board, written.Scenery, written.EachSide, written.Orders, written.Expect),
    *(written.Side, written.NewForce, written.Listing),
)
_SUMS_IN_ANY_ORDER = (t.NUMBER, t.LENGTH, t.TARGET)
_END_OF_SENTENCE = re.compile(r"(?<=[.!?]) ")
ABOUT = ("about",)
ORDER_OF_PLAY = "order of play"


class Inventory:
    def __init__(self, checker: Checker) -> None:
        self.checker, self.book, self.reader = checker, checker.book, TreeReader(checker)
        self.lines = [declared(each) for each in declarations(self.book)]
        self.orderings: dict[Key, Ordering] = {}
        self.by_entry = dict(self._entries())
        self.items = [
            *self._titles(),
            *self._prose(),
            *self._orders_of_play(),
            *self.by_entry.values(),
            *self._loose_lines(),
            *self._unknown_lines(),
            *scenario_items(self.reader, self.lines),
        ]
        self._order_the_rules()
        self._order_the_fields()

    def _entries(self) -> Iterator[tuple[Entry, Item]]:
        book, edition = self.book, Edition(self.checker)
        live = [each for each in book.entries if not each.removed]
        attached = {it for each in live for it in (*each.triggers, *each.modifiers)}
        sides = {
            line: each
            for each in book.pieces(Category.SIDE)
            for line in getattr(each.versions[0], "body", ())
        }
        for entry in live:
            if isinstance(entry.versions[0], written.Listed):
                yield entry, listed_item(self.reader, entry)
            elif entry.category in PIECES:
                yield entry, piece_item(self.reader, entry, sides)
            elif entry.category in (Category.TRIGGER, Category.MODIFIER) and entry not in attached:
                continue
            elif entry.category not in _WITHIN_OTHERS:
                yield entry, entry_item(self.reader, edition, entry)

    def _titles(self) -> Iterator[Item]:
        for line in self.lines:
            if isinstance(line, written.Header):
                is_one_of_many = line.kind in ("house rules", "library", "part", "force")
                key = ("title", line.span.source.name if is_one_of_many else line.kind)
                item = Item(key, "title", "title", line.span, is_implied=True)
                item.title = f"title of the {line.kind}"
                item.add(VALUE, "", [worded_line(quoted(line.title.text))])
                yield item

    def _prose(self) -> Iterator[Item]:
        """The wording that belongs to no rule is one whole, whichever files it stands in."""
        by_layer = {each: list(self._sentences(each)) for each in self.book.layers}
        for layer, lines in by_layer.items():
            members = [each.whole for each in lines]
            title = f"the wording of {layer.title}"
            ordering = Ordering("introduction", title, members, is_wording=True)
            self.orderings[*ABOUT, layer.title] = ordering
        item = Item(ABOUT, "wording", "introduction", self.checker.top.span, is_implied=True)
        item.title = "introduction, credits and chapters"
        item.add(WORDING, "", [line for lines in by_layer.values() for line in lines], True)
        yield item

    def _sentences(self, layer: Layer) -> Iterator[RuleLine]:
        run: list[ast.Name] = []
        for line in (
            *ast.walk(tuple(e for e in layer.declarations if isinstance(e, _PROSE))),
            None,
        ):
            if isinstance(line, ast.Wording):
                run.append(line.text)
            elif line is None or isinstance(line, _PROSE):
                for words in wording_lines(run):
                    sentences = _END_OF_SENTENCE.split(words.text[1:-1])
                    yield from (worded_line(quoted(each)) for each in sentences)
                run = []
                if line:
                    yield self.reader.heading(line)

    def _orders_of_play(self) -> Iterator[Item]:
        for kind, stages in self.book.schedules.items():
            lines = orders_of_play(self.book, kind)
            span = lines[-1].span if lines else self.checker.top.span
            item = Item((ORDER_OF_PLAY, kind), ORDER_OF_PLAY, kind, span, nodes=lines[-1:])
            item.title, item.is_implied = f"the {kind.replace('setup', 'set-up')}", True
            item.add(BODY, "", self._stages(stages, 0), True)
            yield item
        for edge, stages in self.book.added_at.items():
            if lines_added := list(self._stages(stages, 0)):
                item = Item((ORDER_OF_PLAY, edge), "phases", edge, self.checker.top.span)
                item.title = f"phases at the {spaced(edge)}"
                item.add(BODY, "", lines_added, True)
                yield item

    def _stages(self, stages: Sequence[Stage], depth: int) -> Iterator[RuleLine]:
        for stage in stages:
            if stage.header:
                yield self.reader.heading(stage.header, depth)
                yield from self._stages(stage.stages, depth + 1)
            elif stage.phase and self.checker.mentions.get(stage.phase.span) in self.by_entry:
                node = stage.call or stage.phase
                meaning = self.reader.meaning(node, is_name=True)
                yield plain_line(self.reader.text(node), meaning, depth)

    def _loose_lines(self) -> Iterator[Item]:
        """What has no entry of its own. A later line takes the place of an earlier."""
        found: dict[Key, Item] = {}
        for line in self.lines:
            if isinstance(line, written.Lasts):
                item = Item(("lasts",), "length", "lasts", line.span, nodes=[line])
                turns = self.reader.value(line.turns)
                item.add(VALUE, "", [turns._replace(text=f"{turns.text} turns")])
                found[item.key] = item
            elif isinstance(line, written.Die) and isinstance(line.name, ast.Literal):
                name = line.name.value.pool.die.name
                item = Item(("faces", name), "die", name, line.span, nodes=[line])
                faces = ", ".join(map(self.reader.text, line.faces))
                item.add(VALUE, "", [plain_line(faces, self.reader.meaning(line.faces))])
                item.add(WORDING, "", wording_lines(ast.wording_of(line.body)), True)
                found[item.key] = item
                if list(map(number_of, line.faces)) == list(line.name.value.pool.die.faces):
                    del found[item.key]
            elif isinstance(line, written.Alongside):
                found |= {each.key: each for each in self._offers(line)}
        for entry, item in self.by_entry.items():
            offers = (found.get(("offer", each.key, entry.key)) for each in entry.companions)
            self._order((*item.key, "offers"), item.name, "the actions alongside", offers)
        yield from found.values()

    def _offers(self, line: written.Alongside) -> Iterator[Item]:
        for action in filter(self._is_an_action, line.actions):
            for anchor in filter(self._is_an_action, line.anchors):
                item = Item(("offer", action.key, anchor.key), "offer", action.text, line.span)
                item.title, item.nodes = f"{action.text} alongside {anchor.text}", [line]
                item.add(WORDING, "", wording_lines(ast.wording_of(line.body)), True)
                yield item

    def _is_an_action(self, name: ast.Name) -> bool:
        found = self.book.find(name.key, name.span.source, (Category.ACTION,))
        return bool(found) and not found[0].removed

    def _unknown_lines(self) -> Iterator[Item]:
        """Declarations of any other sort are compared line by line, and in their order."""
        entered = {it for each in self.book.entries for it in (*each.versions, *each.restrictions)}
        by_kind: dict[str, list[Item]] = {}
        for line in self.lines:
            if line in entered or isinstance(line, _ACCOUNTED_FOR):
                continue
            lines = self.reader.lines([line])
            kind = (lines[0].text.split() or ["line"])[0].lower().rstrip(":")
            name = getattr(line, "name", None)
            name = name if isinstance(name, ast.Name) else ast.Name(line.span, kind)
            item = Item((type(line).__name__, name.key), kind, name.text, line.span, nodes=[line])
            item.add(BODY, "", lines, True)
            by_kind.setdefault(kind, []).append(item)
            yield item
        for kind, items in by_kind.items():
            self.orderings["lines", kind] = Ordering(kind, f"the `{kind}` lines", items)

    def _order(self, key: Key, name: str, what: str, members: Iterable[Item | None]) -> None:
        if found := list(dict.fromkeys(filter(None, members))):
            self.orderings[key] = Ordering(name, f"{what} {name}".strip(), found, found[0].topic)

    def _order_the_rules(self) -> None:
        items, book = self.by_entry, self.book
        for entry, item in items.items():
            for moment in ("before", "after"):
                triggers = (
                    items.get(each)
                    for each in entry.triggers
                    if moment_of(getattr(each.versions[0], "moment", "")) == moment
                )
                self._order((*item.key, moment), item.name, f"the triggers {moment}", triggers)
            hows = ("to",) if self._type_of(entry) in _SUMS_IN_ANY_ORDER else ("to", "by", "times")
            for how in hows:
                alike = (e for e in entry.modifiers if getattr(e.versions[0], "how", "") == how)
                self._order((*item.key, how), item.name, "the modifiers of", map(items.get, alike))
        victories = (each for each in book.entries if each.category == Category.VICTORY)
        self._order(("victories",), "victory rules", "the", map(items.get, victories))
        for name, pieces in {
            "sides": book.pieces(Category.SIDE),
            "units": book.pieces(Category.UNIT),
            "terrain": book.pieces(Category.FEATURE),
            "players": book.pieces(Category.PLAYER),
            "scenarios": book.pieces(Category.SCENARIO),
        }.items():
            self._order((Topic.TABLE, name), name, "the", map(items.get, pieces))

    def _type_of(self, entry: Entry) -> t.Type | None:
        if entry in self.checker.fields:
            return self.checker.fields[entry].type
        return self.checker.routines[entry].gives if entry in self.checker.routines else None

    def _order_the_fields(self) -> None:
        """A field's first value can use only those fields of its owner that come before it."""
        program = self.checker.program
        items = {field: self.by_entry.get(entry) for entry, field in self.checker.fields.items()}
        holders: list[whole.Template | whole.Force | whole.Army | whole.Feature | whole.Squad]
        holders = [*program.templates.values()]
        if scenario := program.scenario:
            holders += [*scenario.forces, *scenario.armies, *scenario.features]
            holders += [squad for each in scenario.forces for squad in each.squads]
        given: list[tuple[code.Field, whole.Formula | None]] = [(f, f.initial) for f in items]
        given += [pair for each in holders for pair in each.values.items()]
        for field, formula in given:
            for other in sorted(formula.fields_read if formula else (), key=lambda f: f.slot):
                pair = sorted({field, other}, key=lambda each: each.slot)
                if other.owner == field.owner and len(pair) == 2:
                    key = ("fields", field.owner, *sorted(each.name.lower() for each in pair))
                    self._order(key, field.name, "the fields that make up", map(items.get, pair))

    def meanings(self, item: Item) -> dict[str, set[Entry | None]]:
        """What each name in an item stands for: an entry, or none for a built-in."""
        found: dict[str, set[Entry | None]] = {}
        for node in ast.walk(tuple(item.nodes)):
            if isinstance(node, ast.Name) and (meant := self.checker.mentions.get(node.span)):
                found.setdefault(node.key, set()).add(meant if isinstance(meant, Entry) else None)
        return found

    def holders(self, item: Item) -> set[Entry | None]:
        """What a trigger or a modifier is attached to, or what a profile is `like`."""
        if item.entry and item.entry.category in TEMPLATES:
            return {*ancestry(self.checker, item.entry)[1:2]}
        if item.kind not in (Category.TRIGGER, Category.MODIFIER):
            return set()
        return {each for each in self.by_entry if item.entry in (*each.triggers, *each.modifiers)}

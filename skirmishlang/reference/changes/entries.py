"""The facts about each entry of a rulebook, as the last of its layers leaves it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from skirmishlang.categories import Category
from skirmishlang.checker.templates import ancestry
from skirmishlang.layers.merge import calls_previous, field_owner
from skirmishlang.layers.rulebook import FIELDS, Entry
from skirmishlang.layers.table_rows import interval_of, is_otherwise, split
from skirmishlang.names import as_written
from skirmishlang.reference.changes.items import (
    BODY,
    TOLD,
    TYPE,
    VALUE,
    WORDING,
    Fact,
    Item,
    field_key,
)
from skirmishlang.reference.changes.lines import (
    RuleLine,
    TreeReader,
    moment_of,
    plain_line,
    quoted,
    worded_line,
)
from skirmishlang.reference.edition import TEMPLATES, Edition, versions_in_force, wording_of
from skirmishlang.reference.origins import full_name
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

_FORMULAS = (written.Setting, written.Assignment, written.Field, written.Deck)
_WITH_STEPS = (written.Value, written.Routine, written.NewPhase)
_BUILT_ON = "then, with all the above as `previous`:"


def entry_item(reader: TreeReader, edition: Edition, entry: Entry) -> Item:
    versions = versions_in_force(entry)
    key = (entry.category, entry.key)
    item = Item(key, str(entry.category), full_name(entry), versions[-1].span, entry=entry)
    item.nodes = [*versions, *entry.restrictions]
    item.add(WORDING, "", wording_lines(edition.wording(entry)), True)
    item.add(TOLD, "", _told(reader, entry), True)
    first = entry.versions[0]
    if entry.category in TEMPLATES:
        _template(reader, item, entry)
    elif entry.category in (*FIELDS, Category.DECK):
        _field(reader, item, entry)
    elif isinstance(first, written.Trigger | written.Modifier):
        _attachment(reader, item, first)
    elif isinstance(first, written.Tactics):
        _tactics(reader, item, first, versions)
    elif isinstance(first, written.WordKind):
        words = {w.key: w.text for each in versions for w in getattr(each, "words", ())}
        item.add(VALUE, "", [plain_line(", ".join(words.values()), repr(list(words)))])
    else:
        _routine(reader, item, entry, versions)
    return item


def wording_lines(words: Iterable[ast.Name]) -> list[RuleLine]:
    """It makes no difference where wording is broken into lines."""
    text = " ".join(" ".join(each.text for each in words).split())
    return [worded_line(quoted(text))] if text else []


def field_facts(reader: TreeReader, lines: Iterable[ast.Node]) -> dict[str, Fact]:
    return {
        field_key(each.name.key): Fact(each.name.text, [reader.value(each.value)])
        for each in lines
        if isinstance(each, written.FieldValue)
    }


def _told(reader: TreeReader, entry: Entry) -> Iterator[RuleLine]:
    """A later layer's come first, and none is used after one that always fits."""
    book = reader.book
    declarations = sorted(
        (*entry.versions, *entry.restrictions),
        key=lambda each: book.layers.index(book.layer_of(each.span.source)),
    )
    for declaration in reversed(declarations):
        lines = [each for each in getattr(declaration, "body", ()) if isinstance(each, ast.Told)]
        plain = [each for each in lines if not each.condition]
        for line in lines:
            if line.condition or line is plain[-1]:
                yield reader.heading(line)
                if not line.condition:
                    return


def _template(reader: TreeReader, item: Item, entry: Entry) -> None:
    family = ancestry(reader.checker, entry)
    owner = field_owner(entry.category)
    # Gear gives its bearer only the stats that it mentions, so there a default is not the same.
    for other in reader.book.entries if owner != "gear" else ():
        if other.category in FIELDS and other.owner == owner and (default := _default(other)):
            fact = Fact(other.name.text, [reader.value(default)], is_inherited=True)
            item.facts[field_key(other.name.key)] = fact
    for each in reversed(family):
        for version in versions_in_force(each):
            for key, fact in field_facts(reader, getattr(version, "body", ())).items():
                item.facts[key] = fact._replace(is_inherited=each is not entry and not each.removed)
    if family[1:]:
        item.add("like", "like", [plain_line(family[1].name.text, family[1].key)])
    parameters = [p for each in entry.versions for p in getattr(each, "parameters", None) or ()]
    item.add("parameters", "takes", _parameters(reader, parameters))
    known = ("kind", "name", "parameters", "like", "body")
    item.add("rest", "", [line for each in item.nodes for line in reader.rest(each, *known)], True)


def _default(entry: Entry) -> ast.Node | None:
    last = entry.versions[-1]
    if entry.twin and len(entry.versions) == 1:
        last = entry.twin.versions[-1]
    return last.value if isinstance(last, _FORMULAS) else None


def _field(reader: TreeReader, item: Item, entry: Entry) -> None:
    first = entry.versions[0]
    item.is_implied = not isinstance(first, written.Field | written.Deck)
    if entry.owner == "model":
        item.name = entry.name.text
    if entry.category == Category.STATE:  # Without its owner, it would be the battle's own.
        item.title = full_name(entry)
    if default := _default(entry):
        is_the_settings = entry.twin is not None and len(entry.versions) == 1
        item.facts[VALUE] = Fact("", [reader.value(default)], is_inherited=is_the_settings)
    if item.is_implied and len(entry.versions) == 1:
        item.facts.pop(WORDING, None)
        item.nodes = []
    declared = [each for each in entry.versions if isinstance(each, written.Field)]
    for line in declared:
        item.facts.pop("manner", None)
        manner = line.kind.rpartition(" ")[0]  # Such as `secret quiet`.
        item.add("manner", "", [plain_line(manner)] if manner else [])
        if line.until:
            item.add("until", "", [reader.heading(line.until)])
        known = ("kind", "dotted", "type", "value", "until", "body")
        item.add("rest", "", reader.rest(line, *known), True)
    if not item.is_implied and (checked := reader.checker.fields.get(entry)):
        item.add(TYPE, "type", [plain_line(str(checked.type), str(checked.type).lower())])


def _attachment(reader: TreeReader, item: Item, line: written.Trigger | written.Modifier) -> None:
    """Most of these have no name, so they go by what they are attached to."""
    if isinstance(line, written.Trigger):
        subjects = ", ".join(as_written(each.text) for each in line.subjects)
        item.key = (item.kind, moment_of(line.moment), *sorted(each.key for each in line.subjects))
        item.title = f"{line.moment} {subjects}"
    else:
        item.key = (item.kind, line.dotted.name.key)
        item.title = f"modifier of {line.dotted.name.text}"
    item.name = item.name or (
        item.title if isinstance(line, written.Trigger) else line.dotted.name.text
    )
    item.title += f" ({line.name.text})" if line.name else ""
    item.add(BODY, "", [reader.heading(line), *reader.lines(_steps(line.body), 1)], True)


def _tactics(
    reader: TreeReader, item: Item, first: written.Tactics, versions: Sequence[ast.Node]
) -> None:
    """Only those for one question have an order, in which a later layer's come first."""
    item.title = f"tactics {item.name}"
    item.add(WORDING, "", wording_lines(it for each in versions for it in wording_of(each)), True)
    if first.like:
        item.add("like", "like", [plain_line(first.like.text, first.like.key)])
    shared = {t.key: e.key for e in reader.book.entries for t in e.triggers if t.name.text}
    for version in reversed(versions):
        for line in getattr(version, "body", ()):
            if isinstance(line, written.Tactic):
                key = field_key(shared.get(line.name.key, line.name.key))
                earlier = item.facts[key].lines if key in item.facts else ()
                item.add(key, f"for {line.name.text}", [*earlier, *reader.lines([line])], True)


def _routine(reader: TreeReader, item: Item, entry: Entry, versions: Sequence[ast.Node]) -> None:
    """A setting, value, die, table, rule, action or phase; or a sort that is not known here."""
    first, last = entry.versions[0], versions[-1]
    if isinstance(last, written.Table) and not calls_previous(last):
        versions = [last]  # It already holds the rows that it keeps.
    lines: list[RuleLine] = []
    for version in versions:
        lines += [plain_line(_BUILT_ON)] if version is not versions[0] else []
        lines += _version(reader, version, entry.restrictions if version is last else ())
    is_formula = len(lines) == 1 and lines[0].text.startswith("give ")
    item.add(VALUE, "", lines, not (is_formula or isinstance(last, written.Die)))
    parameters = list(getattr(first, "parameters", None) or ())
    for version in entry.versions[1:]:
        for slot, each in enumerate(
            (getattr(version, "parameters", None) or ())[: len(parameters)]
        ):
            parameters[slot] = each if each.domain else parameters[slot]
    item.add("parameters", "takes", _parameters(reader, parameters), True)
    if isinstance(first, written.Setting) and entry.twin:
        item.add("owner", "can differ for each", [plain_line(entry.twin.owner)])
    checked = reader.checker.routines.get(entry)
    if checked and entry.category in (Category.SETTING, Category.VALUE):
        item.add(TYPE, "type", [plain_line(str(checked.gives), str(checked.gives).lower())])


def _version(
    reader: TreeReader, version: ast.Node, added: Sequence[written.Routine | written.Value]
) -> list[RuleLine]:
    if isinstance(version, _FORMULAS):
        return reader.lines([ast.Give(version.value.span, version.value)])
    if isinstance(version, written.Die):
        faces = ", ".join(map(reader.text, version.faces))
        return [plain_line(faces, reader.meaning(version.faces))]
    if isinstance(version, written.Table):
        return _rows(reader, version)
    if not isinstance(version, _WITH_STEPS):
        return reader.lines([version])
    steps = _steps(version.body)
    # Added requirements are tried after the action's own.
    guards = [n for n, each in enumerate(steps, 1) if ast.Require in map(type, ast.walk(each))]
    at = max(guards, default=0)
    steps[at:at] = [line for each in added for line in _steps(each.body)]
    conditions = (getattr(each, "condition", None) for each in (version, *added))
    tests = map(reader.value, filter(None, conditions))
    return [*(each._replace(text=f"only when {each.text}") for each in tests), *reader.lines(steps)]


def _steps(body: Sequence[ast.Node]) -> list[ast.Node]:
    return [each for each in body if not isinstance(each, ast.Wording | ast.Told)]


def _rows(reader: TreeReader, table: written.Table) -> list[RuleLine]:
    """The rows stand under the headings. Their order matters only if two could fit one key."""
    headings, rows = split(table)
    ranged = rows[:-1] if rows and is_otherwise(rows[-1].cells[0]) else rows
    spans = {row: each for row in ranged if (each := interval_of(row.cells[0]))}
    if len(spans) == len(ranged):
        in_order = sorted(spans, key=lambda row: spans[row].low[:2])
        ends = ((spans[one].high, spans[other].low) for one, other in pairwise(in_order))
        if all((a.value, not (a.is_open or b.is_open)) < (b.value, True) for a, b in ends):
            rows = in_order + rows[len(ranged) :]
    if not headings:
        return reader.lines(rows)
    return [reader.heading(headings), *reader.lines(rows, 1)]


def _parameters(reader: TreeReader, parameters: Sequence[written.Parameter]) -> list[RuleLine]:
    return [reader.heading(each) for each in parameters]

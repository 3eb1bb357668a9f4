"""The facts about what is on the table: the board, the sides, their units and their orders."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from skirmishlang.categories import Category
from skirmishlang.checker.scenario import squads_of
from skirmishlang.diagnostics import Report
from skirmishlang.layers.own_fields import new_size, with_values_set
from skirmishlang.layers.rulebook import Entry
from skirmishlang.reference.changes.entries import field_facts, wording_lines
from skirmishlang.reference.changes.items import BODY, PLACE, VALUE, WORDING, Fact, Item, Topic
from skirmishlang.reference.changes.lines import TreeReader, plain_line, worded_line
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written
from skirmishlang.syntax.parser import parse

_KINDS = {Category.FEATURE: "terrain piece"}


def piece_item(reader: TreeReader, entry: Entry, sides: dict[ast.Node, Entry]) -> Item:
    """`sides` gives the side that lists each unit."""
    line = entry.versions[0]
    kind = _KINDS.get(entry.category, str(entry.category))
    item = Item((kind, entry.key), kind, entry.name.text, line.span, Topic.TABLE, entry=entry)
    item.nodes = [*getattr(line, "body", [line]), *entry.versions[1:]]
    match line:
        case written.Side():
            _side(reader, item, entry, line)
        case written.Squad():
            item.add(
                VALUE, "", [plain_line(_squad_text(reader, line), _squad_meaning(reader, line))]
            )
            item.facts |= field_facts(reader, with_values_set(entry, line.overrides))
            item.add(
                "rest", "", reader.rest(line, "count", "profile", "kit", "name", "overrides"), True
            )
        case written.Feature():
            item.add(VALUE, "", [plain_line(line.kind.text, line.kind.key)])
            item.facts[PLACE] = Fact("", [reader.value(line.shape)], nodes=[line.shape])
            item.facts |= field_facts(reader, with_values_set(entry, line.overrides))
            item.add("rest", "", reader.rest(line, "name", "kind", "shape", "overrides"), True)
        case written.Force():
            _unit(reader, item, entry, line)
            side = entry.side or sides.get(line)
            whose = "each side" if entry.owner else side.name.text if side else "no side"
            item.add("side", "of", [plain_line(whose, repr(side.key) if side else None)])
    if entry.side and not entry.layer.is_a_force:  # Its line under `each side:` is an item too.
        given = {*field_facts(reader, ast.walk(tuple(entry.versions[1:])))}
        given |= {VALUE} if new_size(entry) else set()
        item.facts = {k: f._replace(is_inherited=k not in given) for k, f in item.facts.items()}
        item.is_implied = True
    return item


def _side(reader: TreeReader, item: Item, entry: Entry, line: written.Side) -> None:
    """What the scenario says of it goes over what its forces say."""
    body = tuple(each for side in (*entry.forces, line) for each in side.body)
    figures = (written.Force, written.UsesForce)
    item.nodes = [each for each in (*body, *entry.versions[1:]) if not isinstance(each, figures)]
    item.facts |= field_facts(reader, with_values_set(entry, body))
    item.add(WORDING, "", wording_lines(ast.wording_of(body)), True)
    known = (written.FieldValue, ast.Wording, written.Template)
    others = reader.lines(each for each in item.nodes if not isinstance(each, known))
    item.add("rest", "", [*reader.rest(line, "name", "body"), *others], True)
    places = (
        plain_line(reader.heading(each).text, reader.meaning((each.whereabouts, each.facing)))
        for each in entry.replaced
    )
    item.add("replaced", "has its force stand in place of", places, True)


def _squad_meaning(reader: TreeReader, squad: written.Squad) -> str:
    count = reader.meaning(squad.count) if squad.count else "1"
    return f"{count} {reader.meaning((squad.profile, squad.kit), is_name=True)}"


def _unit(reader: TreeReader, item: Item, entry: Entry, line: written.Force) -> None:
    squads = squads_of(reader.checker, entry, line)
    # A figure with a name is an item of its own.
    text = ", ".join(it.name.text if it.name else _squad_text(reader, it) for it in squads)
    parts = [it.name.key if it.name else _squad_meaning(reader, it) for it in squads]
    item.add(VALUE, "", [plain_line(text, repr(parts))])
    if isinstance(line.whereabouts, tuple):
        points = ", ".join(map(reader.text, line.whereabouts))
        place = plain_line(f"at {points}", reader.meaning(line.whereabouts))
        item.facts[PLACE] = Fact("", [place], nodes=line.whereabouts)
    elif line.whereabouts:
        item.add(PLACE, "", [plain_line("in reserve")])
    else:
        item.facts[PLACE] = Fact("", [plain_line("deployed by the rules")], is_inherited=True)
    if line.facing:
        item.add("facing", "facing", [reader.value(line.facing)])
    item.facts |= field_facts(reader, with_values_set(entry, line.overrides))
    known = ("name", "squads", "whereabouts", "facing", "overrides")
    item.add("rest", "", reader.rest(line, *known), True)


def _squad_text(reader: TreeReader, squad: written.Squad) -> str:
    count = f"{reader.text(squad.count)} " if squad.count else ""
    match squad.count:  # After a `set` of the unit's size, these have no text of their own.
        case ast.Literal(value=int(number)):
            count = f"{number} "
        case ast.Binary(left=size, right=ast.Literal(value=others)) if (
            size.span == squad.count.span
        ):
            count = f"({reader.text(size)} - {others}) "
    kit = " with " + " and ".join(map(reader.text, squad.kit)) if squad.kit else ""
    return f"{count}{squad.profile.text}{kit}"


def listed_item(reader: TreeReader, entry: Entry) -> Item:
    """A campaign's force or scenario is no layer of it, so its file is compared line by line."""
    line = entry.versions[0]
    assert isinstance(line, written.Listed)
    item = Item(
        (entry.category, entry.key), entry.category, entry.name.text, line.span, Topic.TABLE
    )
    item.entry = entry
    item.add(WORDING, "", wording_lines(ast.wording_of(line.body)), True)
    if source := entry.layer.listed.get(line):
        lines = parse(source, Report(), reader.checker.limits).declarations
        item.add(
            BODY, "", reader.lines(it for it in lines if not isinstance(it, written.Header)), True
        )
    return item


def scenario_items(reader: TreeReader, lines: Sequence[ast.Node]) -> Iterator[Item]:
    if not reader.book.follows_the_script:
        lines = [each for each in lines if not isinstance(each, written.Orders | written.Expect)]
    for line in lines:
        if isinstance(line, written.Board):
            item = Item(("board",), "board", "board", line.span, Topic.TABLE, title="the board")
            text = reader.heading(line).text[len("board") :].strip(" :")
            # The units in which the size is written are also those of every position.
            meaning = f"{reader.heading(line).play} {reader.checker.program.metric}"
            item.add(VALUE, "", [plain_line(text, meaning)])
            yield item
    orders = [each for each in lines if isinstance(each, written.Orders)]
    if orders:
        item = Item(("orders",), "orders", "orders", orders[0].span, Topic.TABLE, nodes=orders)
        groups = sorted((group for each in orders for group in each.groups), key=_time)
        item.add(BODY, "", reader.lines(groups) or [plain_line("orders:")], True)
        yield item
    for line in lines:
        if isinstance(line, written.Expect):
            item = Item(("expect",), "expectation", "expect", line.span, Topic.TABLE, nodes=[line])
            item.add(VALUE, "", [reader.value(line.condition)])
            yield item
        elif isinstance(line, written.EachSide | written.Listing) and (
            words := ast.wording_of(line.body)
        ):
            name = getattr(line, "kind", "each side")
            item = Item(("wording", name), "wording", name, line.span, Topic.TABLE)
            item.add(WORDING, "", [worded_line(wording_lines(words)[0].text)], True)
            yield item


def _time(group: written.OrderGroup) -> tuple[bool, object]:
    return group.time == "every turn", group.number.value if group.number else 0

"""The ways in which house rules might say one difference, the most natural first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from textwrap import dedent, indent

from skirmishlang.categories import Category
from skirmishlang.layers.rulebook import PIECES, Entry
from skirmishlang.names import as_written
from skirmishlang.reference.changes.differences import Differences, ItemDifference, OrderDifference
from skirmishlang.reference.changes.inventory import ABOUT, ORDER_OF_PLAY, Inventory
from skirmishlang.reference.changes.items import TOLD, VALUE, WORDING, Item, is_field
from skirmishlang.reference.changes.lines import RuleLine, whole_of
from skirmishlang.reference.edition import TEMPLATES, declarations, declared
from skirmishlang.reference.origins import contains
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

_ATTACHED = (Category.TRIGGER, Category.MODIFIER)
_INDENT = "    "


def ways_to_say(difference: ItemDifference, whole: Differences) -> list[str]:
    """Any of them may be refused, or may fall short. Only loading them tells."""
    old, new = difference.before, difference.after
    ways: Iterable[Sequence[str]]
    if new is None:
        ways = [_removal(difference.item)]
    elif new.entry is None:
        ways = _loose(difference, whole)
    elif new.entry.category in (Category.PLAYER, Category.SCENARIO):
        ways = []
    elif new.entry.category in PIECES:
        ways = [_piece(old, new.entry, whole)]
    elif old is None or old.entry is None:
        ways = _added(new, new.entry, whole.after)
    elif new.entry.category in _ATTACHED:
        ways = [_afresh(old, new)]
    else:
        ways = _changed(difference, old.entry, new.entry, whole)
    return list(dict.fromkeys("\n".join(each) for each in ways if each))


def reordering(difference: OrderDifference) -> str:
    """A named trigger or modifier goes to the end when it is removed and written again."""
    pairs = zip(difference.before, difference.after, strict=True)
    first = next(n for n, (old, new) in enumerate(pairs) if old is not new)
    staying = [each for each in difference.after[: first + 1] if each in difference.before]
    moved = [each for each in difference.after if each not in staying and isinstance(each, Item)]
    return "\n".join(
        line for each in moved if each.kind in _ATTACHED for line in _afresh(each, each)
    )


def _afresh(old: Item, new: Item) -> list[str]:
    removal = _removal(old)
    return [*removal, _source(new.nodes[0])] if removal else []


def _removal(item: Item) -> list[str]:
    if item.key[0] == "faces":
        sides = item.nodes[0].name.value.pool.die.faces  # type: ignore[attr-defined]
        return [f"die {item.name}: {', '.join(map(str, sides))}"]
    if item.entry is None or not item.entry.name.text or item.entry.category in PIECES:
        return []
    return [f"remove {_keyword(item.entry)} {_name(item.entry)}"]


def _loose(difference: ItemDifference, whole: Differences) -> Iterator[list[str]]:
    item = difference.item
    if item.key == ABOUT:
        lines = (line for each in difference.facts for line in each.after.lines)
        yield [each.text for each in lines if not each.text.lower().startswith("example")]
    elif item.kind == ORDER_OF_PLAY:
        stages = [line for each in item.facts.values() for line in each.lines]
        yield [_block(f"change {item.name}:", stages)] if stages else []
    elif item.kind == "offer":
        action, anchor = (as_written(each) for each in item.title.split(" alongside ", 1))
        heading = f"offer {action} alongside {anchor}"
        yield [] if difference.before else [_block(heading, _lines(item, WORDING))]
    elif item.nodes and not isinstance(item.nodes[0], written.Orders | written.Expect):
        yield [_source(_declaration(whole.after, item.nodes[0]))]


def _piece(old: Item | None, entry: Entry, whole: Differences) -> list[str]:
    """The scenario's own pieces are no part of the rules."""
    line, found = entry.versions[0], []
    if old is None and entry.layer.kind not in ("scenario", "force"):
        holder = _declaration(whole.after, line)
        if holder is line:
            found.append(_source(line))
        elif not isinstance(holder, written.Side):
            heading = whole.after.reader.heading(holder).text
            found.append(f"{heading}\n{indent(_source(line), _INDENT)}")
    had = old.entry.versions[1:] if old and old.entry else []
    return found + [_source(each) for each in _beyond(had, entry.versions[1:], whole)]


def _added(item: Item, entry: Entry, game: Inventory) -> Iterator[list[str]]:
    lines = [*map(_source, _declarations(game, item, entry)), *_dropped(item, game)]
    yield lines
    if isinstance(first := entry.versions[0], written.NewPhase):
        yield [_block(f"phase {_name(entry)}:", game.reader.lines(first.body)), *lines[1:]]


def _changed(
    difference: ItemDifference, was: Entry, entry: Entry, whole: Differences
) -> Iterator[list[str]]:
    old, new = difference.before, difference.item
    assert old
    kept = {each.whole for each in _lines(new, VALUE)}
    removals = [
        f"remove {as_written(each.name.text)}"
        for each in ast.walk(tuple(old.nodes))
        if isinstance(each, ast.Require) and each.name and not whole.before.reader.is_removed(each)
        if whole.before.reader.heading(each).whole not in kept
    ]
    added = [_source(each) for each in _beyond(was.restrictions, entry.restrictions, whole)]
    earlier, later = _versions(whole.before, old, was), _versions(whole.after, new, entry)
    if _meanings(whole.before, earlier) == _meanings(whole.after, later[: len(earlier)]):
        yield [*removals, *map(_source, later[len(earlier) :]), *added]
    yield [*removals, *_in_part(difference, old, entry)]
    if later and not new.is_implied:
        first = entry.versions[0]
        if isinstance(first, written.NewPhase):
            afresh = _block(f"phase {_name(entry)}:", whole.after.reader.lines(first.body))
        else:
            afresh = _source(first)
        rest = [*map(_source, later[1:]), *added, *_dropped(new, whole.after)]
        yield [f"replace {afresh}", *rest]
        yield [*removals, f"replace {afresh}", *rest]


def _in_part(difference: ItemDifference, old: Item, entry: Entry) -> list[str]:
    """Lines that say only what differs."""
    new, facts = difference.item, {each.key: each for each in difference.facts}
    name, keyword = _name(entry), _keyword(entry)
    words = facts[WORDING].after.lines if WORDING in facts else ()
    told = facts[TOLD].after.lines if TOLD in facts else ()
    fields = [each for key, each in facts.items() if is_field(key)]
    had = whole_of(_lines(old, VALUE))
    lines = [each for each in _lines(new, VALUE) if (each.depth, each.whole) not in had]
    if entry.category in TEMPLATES:
        like = (
            f" like {as_written(new.facts['like'].text)}"
            if "like" in {*facts} & {*new.facts}
            else ""
        )
        given = [
            line._replace(text=f"{as_written(each.after.label)} = {line.text}")
            for each in fields
            for line in each.after.lines
        ]
        return [_block(f"change {keyword} {name}{like}{':' * bool(given)}", [*words, *given])]
    if entry.category == Category.TACTICS:
        first = [line for it in fields for line in it.after.lines[: -len(it.before.lines) or None]]
        return [_block(f"change tactics {name}:", [*words, *first])]
    if entry.category == Category.TABLE:
        headings = _lines(new, VALUE)[:1] if any(each.depth for each in lines) else []
        rows = [each._replace(depth=0) for each in (*headings, *lines)]
        return [_block(f"change rows of table {name}:", [*words, *rows])]
    if entry.category == Category.ACTION or facts.keys() == {TOLD}:
        return [_block(f"change {keyword} {name}:", [*told, *lines])] if told or lines else []
    if VALUE in new.facts and not new.facts[VALUE].is_block:
        return [_block(f"set {name} = {new.facts[VALUE].text}", words)]
    return []


def _beyond(old: Sequence[ast.Node], new: Sequence[ast.Node], whole: Differences) -> list[ast.Node]:
    """The declarations of those new lines that are not among the old."""
    had = _meanings(whole.before, old)
    lines = (each for each in new if whole.after.reader.meaning(each, True) not in had)
    return [_declaration(whole.after, each) for each in lines]


def _meanings(game: Inventory, lines: Sequence[ast.Node]) -> list[str]:
    return [game.reader.meaning(each, True) for each in lines]


def _versions(game: Inventory, item: Item, entry: Entry) -> list[ast.Node]:
    versions = entry.versions[item.is_implied :]
    return list(dict.fromkeys(_declaration(game, each) for each in versions))


def _declarations(game: Inventory, item: Item, entry: Entry) -> list[ast.Node]:
    return _versions(game, item, entry) + [_declaration(game, each) for each in entry.restrictions]


def _declaration(game: Inventory, node: ast.Node) -> ast.Node:
    """The line at the margin that a node is part of."""
    lines = declarations(game.book)
    return next(each for each in lines if each is node or contains(each.span, node.span))


def _dropped(item: Item, game: Inventory) -> list[str]:
    return [
        f"remove {as_written(each.name.text)}"
        for each in ast.walk(tuple(map(declared, item.nodes)))
        if isinstance(each, ast.Require) and each.name and game.reader.is_removed(each)
    ]


def _source(node: ast.Node) -> str:
    """Its whole lines, as their writer laid them out."""
    span = node.span
    return dedent("\n".join(span.source.text.split("\n")[span.line - 1 : span.end_line]))


def _block(heading: str, lines: Iterable[RuleLine]) -> str:
    return "\n".join([heading, *(_INDENT * (each.depth + 1) + each.text for each in lines)])


def _lines(item: Item, key: str) -> Sequence[RuleLine]:
    return item.facts[key].lines if key in item.facts else ()


def _keyword(entry: Entry) -> str:
    return "define" if entry.category == Category.VALUE else entry.category


def _name(entry: Entry) -> str:
    return f"{entry.owner}.{as_written(entry.name.text)}".lstrip(".")

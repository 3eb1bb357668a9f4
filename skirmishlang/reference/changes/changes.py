"""The differences between two games, as a player would say them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal

from attrs import field, frozen

from skirmishlang.categories import Category
from skirmishlang.checker.checker import Checker
from skirmishlang.diagnostics import Span
from skirmishlang.layers.rulebook import FIELDS, Entry
from skirmishlang.layers.stack import COMMAND_LINE
from skirmishlang.limits import deep_stack
from skirmishlang.names import clipped
from skirmishlang.reference.changes.differences import (
    Differences,
    FactDifference,
    ItemDifference,
    OrderDifference,
)
from skirmishlang.reference.changes.inventory import ORDER_OF_PLAY
from skirmishlang.reference.changes.items import (
    BODY,
    PLACE,
    TOLD,
    TYPE,
    VALUE,
    WORDING,
    Fact,
    Item,
    Topic,
    is_field,
)
from skirmishlang.reference.changes.lines import RuleLine, whole_of
from skirmishlang.reference.changes.moves import shift_between
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

How = Literal["new", "removed", "changed", "reordered"]
# A sign and a line. The sign is `-` for a line that went, `+` for one that came, and a space for
# one that they stand under.
Marked = tuple[str, str]
_LONGEST_VALUE = 60
_MOST_COMPARED = 1_000_000  # Past so many pairs of lines, a quicker match will do.
_PARTS = {WORDING: "wording", TOLD: "how the story tells it", "parameters": "what it takes"}


@frozen
class Change:
    name: str  # Of the thing that changed. A modifier with no name goes by what it modifies.
    kind: str  # Such as profile, action, trigger or unit.
    how: How
    text: str  # The whole of it in a few words: `Boss: wounds 3 → 4`.
    topic: Topic = Topic.RULES
    is_wording: bool = False  # It cannot change a battle.
    part: str = ""  # What about it changed, such as a field.
    before: str | None = None  # These two are given where one value became another.
    after: str | None = None
    lines: Sequence[Marked] = ()
    span: Span | None = None  # In the second game, unless it was removed.
    group: str = ""  # Such as `new: Overwatch`, if it comes of rules that only one game has.
    entry: Entry | None = field(default=None, repr=False)  # In the same game as the span.

    def as_json(self) -> dict[str, object]:
        keys = ("name", "kind", "how", "text", "topic", "part", "before", "after", "group")
        return {key: getattr(self, key) for key in keys} | {
            "wording": self.is_wording,
            "lines": [f"{sign} {line}" for sign, line in self.lines],
            "file": self.span and self.span.source.shown,
            "line": self.span and self.span.line,
        }


def changes_between(before: Checker, after: Checker) -> list[Change]:
    with deep_stack():
        return in_words(Differences.of(before, after))


def in_words(differences: Differences) -> list[Change]:
    """The rules come first, then the table, then what is only wording."""
    found = [change for each in differences.items for change in _item_changes(each, differences)]
    found += map(_reordering, differences.orders)
    return sorted(found, key=lambda each: (each.is_wording, list(Topic).index(each.topic)))


def _item_changes(difference: ItemDifference, whole: Differences) -> Iterator[Change]:
    item = difference.item
    group, title = _group(difference, whole), _title(item)

    def change(how: How, text: str, **more: object) -> Change:
        place = {"topic": item.topic, "span": item.span, "group": group, "entry": item.entry}
        return Change(item.name, item.kind, how, text, **place | more)  # type: ignore[arg-type]

    if not (difference.before and difference.after):
        how: How = "new" if difference.after else "removed"
        summary, lines = _described(item)
        if how == "removed" and item.kind not in (Category.TRIGGER, Category.MODIFIER):
            lines = []
        marked = _marked("+" if difference.after else "-", lines)
        yield change(how, f"{how}: {summary}", lines=marked, is_wording=item.kind == "wording")
    for fact in difference.facts:
        label = (fact.after if fact.after.lines else fact.before).label
        said = {"is_wording": fact.is_wording, "part": label or fact.key}
        old, new = fact.before.text or None, fact.after.text or None
        is_long = max(len(old or ""), len(new or "")) > _LONGEST_VALUE
        shift = fact.key == PLACE and _shift(fact, whole)
        if fact.before.is_block or fact.after.is_block:
            part = "" if item.kind == "wording" else _PARTS.get(fact.key, label)
            named = title if item.title or title.startswith(item.kind) else f"{item.kind} {title}"
            text = f"{named} {part}" if part == label else f"{named}: {part}"
            marked = _differing(fact.before.lines, fact.after.lines, item.kind == ORDER_OF_PLAY)
            yield change("changed", text.rstrip(": "), lines=marked, **said)
        elif shift:
            yield change("changed", f"{title} is {shift}", before=old, after=new, **said)
        elif is_long:
            marked = [*_marked("-", fact.before.lines), *_marked("+", fact.after.lines)]
            text = f"{title}: {label}".rstrip(": ")
            yield change("changed", text, lines=marked, before=old, after=new, **said)
        else:
            text = f"{title}: {_values(fact.key, label, old, new)}"
            yield change("changed", text, before=old, after=new, **said)
    for name in difference.rebound:
        text = f"{title}: `{name}` now stands for something else of that name"
        yield change("changed", text, part=name)


def _values(key: str, label: str, old: str | None, new: str | None) -> str:
    if old and new:
        return f"{label} {old} → {new}".lstrip()
    lead = f"has {label} =" if is_field(key) else "has the value" if key == VALUE else label
    return " ".join(filter(None, ("now" if new else "no longer", lead, old or new)))


def _title(item: Item) -> str:
    if item.entry and item.entry.category in FIELDS and not item.entry.twin:
        return f"{item.kind} {item.title or item.name}"
    return item.title or item.name


def _group(difference: ItemDifference, whole: Differences) -> str:
    """Its lines may be those of house rules that were added, or that were left out."""
    for how, item, own, other in (
        ("new", difference.after, whole.after, whole.before),
        ("removed", difference.before, whole.before, whole.after),
    ):
        titles = {each.title for each in other.book.layers}
        names = {each.source.name for each in other.book.layers}
        lines = [*item.nodes] if item else []
        if item and item.kind == ORDER_OF_PLAY:
            lines += [each for each in own.lines if isinstance(each, written.NewPhase)]
        for node in reversed(lines):
            layer = own.book.layer_of(node.span.source)
            is_shared = layer.title in titles or layer.source.name in (*names, COMMAND_LINE)
            if layer.kind in ("house rules", "library") and not is_shared:
                return f"{how}: {layer.title}"
    return ""


def _shift(fact: FactDifference, whole: Differences) -> str | None:
    old, new = whole.before.reader, whole.after.reader
    return shift_between(old, fact.before.nodes, new, fact.after.nodes)


def _described(item: Item) -> tuple[str, list[RuleLine]]:
    """A few words for something that is new or gone, and its lines."""
    facts = {key: fact for key, fact in item.own_facts.items() if key not in (TYPE, "owner")}
    words = facts.pop(WORDING, Fact("", ())).lines
    kind = f"{facts.pop('manner').text} {item.kind}" if "manner" in facts else item.kind
    title = item.title or item.name
    is_bare = kind in title.split() or kind in (Category.TRIGGER, "length", "expectation")
    summary = title if is_bare else f"{kind} {title}"
    if kind == Category.MODIFIER and len(facts[BODY].text) <= 2 * _LONGEST_VALUE:
        return facts[BODY].text, list(words)
    if parameters := facts.pop("parameters", None):
        summary += f"({', '.join(each.text for each in parameters.lines)})"
    if kind == Category.TRIGGER:
        heading, *steps = facts.pop(BODY).lines
        return heading.text.rstrip(":"), [*words, *(e._replace(depth=e.depth - 1) for e in steps)]
    if VALUE in facts and not facts[VALUE].is_block:
        is_listed = item.topic == Topic.TABLE or kind in (Category.DIE, Category.KIND)
        sign = " " if kind in ("length", "expectation") else ": " if is_listed else " = "
        summary += sign + facts.pop(VALUE).text
    lines = list(words)
    for key, fact in facts.items():
        if fact.is_block:
            lines += fact.lines
        elif is_field(key):
            lines += [each._replace(text=f"{fact.label} = {each.text}") for each in fact.lines]
        else:
            summary += f"{',' * (key == 'side')} {fact.label} {fact.text}".replace("  ", " ", 1)
    return summary, lines


def _marked(sign: str, lines: Sequence[RuleLine]) -> list[Marked]:
    """The rows of a table stand under its headings, but are not indented."""
    return [(sign, "    " * e.depth * (not e.text.startswith("|")) + e.text) for e in lines]


def _differing(before: Sequence[RuleLine], after: Sequence[RuleLine], whole: bool) -> list[Marked]:
    """The lines that differ, each after those that it stands under; or else among all the rest."""
    is_long = len(before) * len(after) > _MOST_COMPARED
    found: list[Marked] = []
    shown: set[int] = set()  # These are places in `after`.
    matcher = SequenceMatcher(None, whole_of(before), whole_of(after), autojunk=is_long)
    for tag, old, old_end, new, new_end in matcher.get_opcodes():
        if tag == "equal":
            if whole:
                found += _marked(" ", after[new:new_end])
                shown |= {*range(new, new_end)}
            continue
        depth = min(each.depth for each in (*before[old:old_end][:1], *after[new:new_end][:1]))
        above = []
        for number in reversed(range(new)):
            if depth == 0:
                break
            if after[number].depth < depth:
                depth = after[number].depth
                above += [number] if number not in shown else []
        shown |= {*above, *range(new, new_end)}
        found += _marked(" ", [after[number] for number in reversed(above)])
        found += _marked("-", before[old:old_end]) + _marked("+", after[new:new_end])
    return found


def _reordering(difference: OrderDifference) -> Change:
    ordering = difference.ordering
    moved = [n for n, pair in enumerate(zip(*difference[1:], strict=True)) if len(set(pair)) > 1]
    before, after = (
        [_member(each) for each in members[moved[0] : moved[-1] + 1]] for members in difference[1:]
    )
    first = difference.after[moved[0]]
    item = first if isinstance(first, Item) else None
    text, lines = f"the order of {ordering.title}", []
    old, new = ", ".join(before), ", ".join(after)
    if len(old) <= _LONGEST_VALUE:
        text += f": {old} → {new}"
    else:
        lines = [("-", each) for each in before] + [("+", each) for each in after]
    return Change(
        *(ordering.name, "order", "reordered", text, ordering.topic, ordering.is_wording),
        *("order", old, new, lines, item.span if item else None),
    )


def _member(member: Item | str) -> str:
    if isinstance(member, str):
        return clipped(member)
    if member.entry is None or member.entry.name.text:
        return member.name
    lines = (each.text for each in member.facts[BODY].lines)
    wording = ast.wording_of(getattr(member.nodes[0], "body", ()))
    return clipped(f'"{wording[0].text}"' if wording else " ".join(lines), 100)

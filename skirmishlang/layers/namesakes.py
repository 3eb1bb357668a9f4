"""A library and a game that know nothing of each other may each have a stat of one name."""

from __future__ import annotations

from skirmishlang.categories import Category
from skirmishlang.layers.rulebook import Entry, Rulebook
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written


def settle_namesakes(book: Rulebook) -> None:
    """A `shared stat` becomes one with its namesake. Any other stays apart, with a warning."""
    for stat in [it for it in book.entries if it.layer.kind == "library" and _is_a_stat(it)]:
        for other in book.named(stat.name.text, stat.owner):
            if not _are_strangers(stat, other):
                continue
            if "shared" not in _manner(stat) or not _is_a_number(other):
                _warn(book, stat, other)
            elif isinstance(other.versions[0], written.Field):
                _unite(book, other, stat)
                stat = other
            else:  # A stat that a profile brought in has no value for the other profiles.
                _unite(book, stat, other)


def _is_a_stat(entry: Entry) -> bool:
    is_plain = not (entry.twin or entry.removed or "quiet" in _manner(entry))
    return entry.category == Category.STAT and is_plain


def _manner(entry: Entry) -> list[str]:
    line = entry.versions[0]
    return line.kind.split() if isinstance(line, written.Field) else []


def _are_strangers(stat: Entry, other: Entry) -> bool:
    one, another = stat.layer, other.layer
    are_apart = one is not another and one not in another.sees and another not in one.sees
    return are_apart and _is_a_stat(other) and not (one.kind == another.kind == "library")


def _is_a_number(entry: Entry) -> bool:
    value = getattr(entry.versions[0], "value", None)
    return isinstance(value, ast.Literal) and type(value.value) in (int, float)


def _unite(book: Rulebook, kept: Entry, other: Entry) -> None:
    book.drop(other)
    kept.shared_with += [other.layer, *other.shared_with]
    kept.versions += other.versions[1:]
    kept.modifiers += other.modifiers
    kept.triggers += other.triggers


def _warn(book: Rulebook, stat: Entry, other: Entry) -> None:
    if not other.name.span.source.is_shipped:
        name, title = stat.name.text, stat.layer.title
        message = f"{title} has a stat {name} of its own, and its rules do not go by this one"
        advice = f"if the two are the same, have this file use {title}, and not declare {name}"
        book.report.warn("hidden-name", message, other.name.span, advice)

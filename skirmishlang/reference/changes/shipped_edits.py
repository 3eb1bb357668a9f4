"""What somebody has edited in their copy of the shipped rules, as in an unpacked bundle.

A copy is told from the text of every release, not by any record that travels with it. So the older
rules in an old bundle are nobody's edit, and an edit shows in a log or a new bundle too.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from attrs import evolve

from skirmishlang.checker.checker import Checker
from skirmishlang.diagnostics import Source, Span
from skirmishlang.layers.rulebook import Entry
from skirmishlang.layers.shipped_texts import installed_texts, released_texts
from skirmishlang.layers.sources import SourceSet
from skirmishlang.loading import load_sources
from skirmishlang.reference.changes.changes import Change, changes_between

_MAIN = "\0shipped.skirm"  # No file can have this name.


def original_texts(checker: Checker) -> dict[str, str]:
    """For each shipped file that has been edited, its name and the text that it was shipped with.

    The text is empty if no such file was ever shipped.
    """
    copies = {name: each.text for name, each in _sources(checker).items() if each.is_shipped}
    if copies.items() <= installed_texts().items():
        return {}
    editions = [installed_texts(), *released_texts()]
    nearest = min(editions, key=lambda e: sum(_distance(e.get(n, ""), copies[n]) for n in copies))
    return {
        name: nearest.get(name, "")
        for name, text in copies.items()
        if all(each.get(name) != text for each in editions)
    }


def shipped_edits(checker: Checker) -> list[Change]:
    """Each change's `entry` and `span` are of this game, and are none if the edit took it out."""
    edited = original_texts(checker)
    if not edited:
        return []
    layers, sources = checker.book.layers, _sources(checker)
    texts = {name: each.text for name, each in sources.items()}
    # The shipped text may use a file that the edit has left out.
    originals = {
        name: text for name, text in {**installed_texts(), **texts, **edited}.items() if text
    }
    # They are loaded alone, since the scenario may rest on the edits, or may override them.
    names = [each.source.name for each in layers if each.source.is_shipped]
    before, after = (_alone(each, names, checker) for each in (originals, texts))
    if before is None or after is None:
        return [_whole_file(sources[name]) for name in sorted(edited)]
    entries = {_place(each): each for each in checker.book.entries}
    found = []
    for change in changes_between(before, after):
        span = change.span if change.how != "removed" else None
        source = sources.get(span.source.name) if span else None
        entry = entries.get(_place(change.entry)) if change.entry and span else None
        place = evolve(span, source=source) if span and source else None
        found.append(evolve(change, entry=entry, span=place))
    return found


def _distance(one: str, other: str) -> int:
    lines = Counter(one.split("\n"))
    lines.subtract(other.split("\n"))
    return sum(map(abs, lines.values()))


def _alone(texts: Mapping[str, str], names: list[str], like: Checker) -> Checker | None:
    uses = "".join(f'uses "{name}"\n' for name in names if name in texts)
    sources = SourceSet({**texts, _MAIN: f'library "Shipped"\n{uses}'}, _MAIN)
    return load_sources(sources, (), like.limits).checker


def _place(entry: Entry) -> tuple[object, ...]:
    span = entry.name.span
    return entry.category, span.source.name, span.line, span.column


def _sources(checker: Checker) -> dict[str, Source]:
    return {file.source.name: file.source for each in checker.book.layers for file in each.files}


def _whole_file(source: Source) -> Change:
    """For copies that make no game without the files that use them."""
    text = f"{source.name} has been edited"
    return Change(source.name, "file", "changed", text, span=Span(source))

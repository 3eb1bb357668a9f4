"""What somebody has edited in their copy of the shipped rules, as in an unpacked bundle.

A copy is told from the text of every release, not by any record that travels with it. So the older
rules in an old bundle are nobody's edit, and an edit shows in a log or a new bundle too.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from attrs import evolve

from skirmishlang.checker.checker import Checker
from skirmishlang.diagnostics import Span
from skirmishlang.layers.rulebook import Entry
from skirmishlang.layers.shipped_texts import installed_texts, released_texts
from skirmishlang.layers.sources import SourceSet
from skirmishlang.loading import load_sources
from skirmishlang.reference.changes.changes import Change, changes_between

_MAIN = "\0shipped.skirm"  # No file can have this name.


def shipped_edits(checker: Checker) -> list[Change]:
    """Each change's `entry` is that of this game, and is none if the edit took it out."""
    layers = checker.book.layers
    texts = {file.source.name: file.source.text for layer in layers for file in layer.files}
    copies = {file.source.name for each in layers for file in each.files if file.source.is_shipped}
    if all(installed_texts().get(name) == texts[name] for name in copies):
        return []
    editions = [installed_texts(), *released_texts()]
    edited = {name for name in copies if all(e.get(name) != texts[name] for e in editions)}
    if not edited:
        return []
    nearest = min(editions, key=lambda e: sum(_distance(e.get(n, ""), texts[n]) for n in copies))
    originals = {**nearest, **{name: texts[name] for name in texts.keys() - edited}}
    # They are loaded alone, since the scenario may rest on the edits, or may override them.
    names = [each.source.name for each in layers if each.source.is_shipped]
    before, after = (_alone(each, names, checker) for each in (originals, texts))
    if before is None or after is None:
        return [_whole_file(checker, name) for name in sorted(edited)]
    entries = {_place(each): each for each in checker.book.entries}
    sources = {file.source.name: file.source for layer in layers for file in layer.files}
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


def _whole_file(checker: Checker, name: str) -> Change:
    """For copies that make no game without the files that use them."""
    files = (file for layer in checker.book.layers for file in layer.files)
    source = next(file.source for file in files if file.source.name == name)
    return Change(name, "file", "changed", f"{name} has been edited", span=Span(source))

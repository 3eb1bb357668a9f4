"""The files of a logged battle, rewritten to stand in a new place with nothing else beside them."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from typing import Any

from skirmishlang.catalogue import kind_of_text
from skirmishlang.diagnostics import Fault, Report, Source, Span
from skirmishlang.formats.file_tree import plain_name
from skirmishlang.formats.recording import Terms
from skirmishlang.layers.sources import SHIPPED, SUFFIX, MemoryShelf
from skirmishlang.layers.stack import CORE
from skirmishlang.limits import Limits
from skirmishlang.names import as_written, key_of
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written
from skirmishlang.syntax.parser import parse

_NOT_RULES = (
    *(written.Header, written.Credit, written.Uses, written.Board, written.Side),
    *(written.Orders, written.Expect, ast.Wording, written.Chapter, written.Example),
)


class _Text:
    """A file, with changes that are made all at once."""

    def __init__(self, source: Source, limits: Limits) -> None:
        self.source = source
        self.declarations: Any = parse(source, Report(), limits).declarations
        self._lines = source.text.split("\n")
        self._dropped: set[int] = set()
        self._added: dict[int, list[str]] = {}
        self._swaps: list[tuple[Span, str]] = []

    def all_of(self, *kinds: type) -> list[Any]:
        return [each for each in self.declarations if isinstance(each, kinds)]

    def drop(self, nodes: Iterable[ast.Node]) -> None:
        self._dropped.update(n for e in nodes for n in range(e.span.line, e.span.end_line + 1))

    def swap(self, span: Span, words: str) -> None:
        self._swaps.append((span, words))

    def add(self, after_line: int, line: str) -> None:
        self._added.setdefault(after_line, []).append(line)

    def text(self) -> str:
        lines = list(self._lines)
        for span, words in sorted(self._swaps, key=lambda swap: -swap[0].column):
            line = lines[span.line - 1]
            lines[span.line - 1] = line[: span.column - 1] + words + line[span.end_column - 1 :]
        kept = list(self._added.get(0, []))
        for number, line in enumerate(lines, 1):
            kept += [line] * (number not in self._dropped) + self._added.get(number, [])
        return "\n".join(kept).strip("\n") + "\n"


class Restaging:
    """The scenario without its orders, and the files that must lie in `folder` beside it.

    House rules from `--with` are named after `uses` or, if `inlines`, written out at the scenario's
    end, where they go over its own rules as they did. With `copies_shipped`, the shipped rules are
    taken from the log as well.
    """

    def __init__(
        self, terms: Terms, limits: Limits, folder: str, inlines: bool, copies_shipped: bool
    ) -> None:
        self._shelf, self._limits = MemoryShelf(terms.sources, limits), limits
        self._folder, self._copies_shipped = folder, copies_shipped
        self._new_names: dict[str, str] = {}
        self.files: dict[str, str] = {}  # The key is a file's name within the folder.
        main = self._opened(self._shelf.open(terms.sources.main), folder)
        main.drop(main.all_of(written.Orders, written.Expect))
        parts = [main]
        for extra in map(self._shelf.open, terms.sources.extras):
            if inlines and kind_of_text(extra.text) != "campaign":
                parts.append(self._inlined(extra))
            else:
                lines = [each.span.end_line for each in main.all_of(written.Header, written.Uses)]
                main.add(max(lines, default=0), f"uses {self._way_to(extra, folder)}")
        if terms.settings:
            lines_set = (f"set {_spaced(each)}" for each in terms.settings)
            parts.append(_Text(Source("", "\n".join(lines_set)), limits))
        _drop_what_is_set_again(parts)
        self.scenario = "\n".join(part.text() for part in parts)

    def _opened(self, source: Source, folder: str) -> _Text:
        """With each `uses` leading to where that file will be. `folder` is the way there."""
        text = _Text(source, self._limits)
        text.drop(text.all_of(written.Example))  # A log does not hold their files.
        for side in text.all_of(written.Side):  # A side with tactics would act unordered.
            fields = (each for each in side.body if isinstance(each, written.FieldValue))
            text.drop(each for each in fields if each.name.key == "tactics")
        lines = ast.walk(text.declarations)
        forces = [each.file for each in lines if isinstance(each, written.UsesForce)]
        for name in (*(it for line in text.all_of(written.Uses) for it in line.names), *forces):
            is_path = name.text.lower().endswith(SUFFIX)
            try:
                shelf = self._shelf
                used = shelf.by_path(name.text, source) if is_path else shelf.by_name(name.text)
            except Fault:
                continue  # These house rules also amend another game, which is not in play.
            if is_path or self._is_copied(used):
                text.swap(name.span, self._way_to(used, folder, is_path))
        return text

    def _is_copied(self, source: Source) -> bool:
        is_core = source.name == f"{SHIPPED}/{CORE}{SUFFIX}"
        return not source.name.startswith(f"{SHIPPED}/") or (self._copies_shipped and not is_core)

    def _way_to(self, source: Source, folder: str, must_copy: bool = False) -> str:
        stem = posixpath.basename(source.name).rpartition(".")[0]
        if not (must_copy or self._is_copied(source)):
            return as_written(stem)
        if source.name not in self._new_names:
            name = self._new_names[source.name] = self._free_name(stem)
            self.files[name] = self._opened(source, "").text()
        return f'"{posixpath.join(folder, self._new_names[source.name])}"'

    def _free_name(self, stem: str) -> str:
        stem, taken = plain_name(stem), {each.casefold() for each in self._new_names.values()}
        names = (stem + (f"_{n}" if n > 1 else "") + SUFFIX for n in range(1, len(taken) + 2))
        return next(each for each in names if each.casefold() not in taken)

    def _inlined(self, source: Source) -> _Text:
        text = self._opened(source, self._folder)
        text.drop(text.all_of(written.Credit, ast.Wording, written.Chapter))
        text.drop(each for each in text.all_of(written.Uses) if each.kind == "amends")
        for header in text.all_of(written.Header):
            text.swap(header.span, f"# The house rules {header.title.span.text}")
        return text


def has_rules_of_its_own(terms: Terms, limits: Limits) -> bool:
    main = _Text(MemoryShelf(terms.sources, limits).open(terms.sources.main), limits)
    return len(main.all_of(*_NOT_RULES)) < len(main.declarations)


def _spaced(setting: str) -> str:
    name, _, value = " ".join(setting.splitlines()).partition("=")
    return f"{name.strip()} = {value.strip()}"


def _drop_what_is_set_again(parts: list[_Text]) -> None:
    """These were layers, and are now one file."""
    overridden: set[str] = set()
    for part in reversed(parts):
        for line in reversed(part.all_of(written.Assignment)):
            key = key_of(line.dotted.span.text)
            if key in overridden:
                part.drop([line])
            elif not any(getattr(each, "key", "") == "previous" for each in ast.walk(line.value)):
                overridden.add(key)

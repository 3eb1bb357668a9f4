"""What someone has open: some files, and the battle that they make."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain, count
from typing import Any

from attrs import evolve, frozen

from skirmishlang.diagnostics import Fault
from skirmishlang.formats.file_tree import FileTree
from skirmishlang.formats.stored_values import Damaged, exactly
from skirmishlang.layers.sources import SUFFIX, SourceSet
from skirmishlang.limits import Limits
from skirmishlang.loading import Game, load_sources
from skirmishlang.lsp.documents import Document
from skirmishlang.syntax.encoding import plain_newlines

LIMITS = Limits()
Json = dict[str, Any]
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


@frozen(slots=False)
class Work:
    files: tuple[tuple[str, str], ...]  # Each is a name and its text.
    main: str
    house_rules: tuple[str, ...] = ()  # They are added as `--with` adds them.
    settings: tuple[str, ...] = ()  # They are written as for `--set`.

    @staticmethod
    def from_json(data: Any) -> Work:
        """Raises Damaged, or a KeyError, if it has not the shape that `as_json` gives."""
        files = exactly(dict, exactly(dict, data)["files"])
        extras, settings = (tuple(map(_text, exactly(list, data[key]))) for key in ("with", "set"))
        texts = tuple((name, _text(text)) for name, text in files.items())
        if not {_text(data["main"]), *extras} <= files.keys():
            raise Damaged
        return _same(Work(texts, data["main"], extras, settings))

    def as_json(self) -> Json:
        extras, settings = list(self.house_rules), list(self.settings)
        return {"files": self.texts, "main": self.main, "with": extras, "set": settings}

    @property
    def texts(self) -> dict[str, str]:
        return dict(self.files)

    @property
    def sources(self) -> SourceSet:
        return SourceSet(self.texts, self.main, self.house_rules)

    @cached_property
    def game(self) -> Game:
        return load_sources(self.sources, self.settings, LIMITS, installed=True)

    def document(self, name: str) -> Document:
        return _document(self, name)

    def with_texts(self, texts: Mapping[str, str]) -> Work:
        return _same(evolve(self, files=tuple((self.texts | dict(texts)).items())))

    def unused_name(self, wanted: str) -> str:
        """`prices.skirm`, or `prices_2.skirm` if that is taken."""
        taken = {name.casefold() for name in self.texts}
        others = (f"{wanted.removesuffix(SUFFIX)}_{number}{SUFFIX}" for number in count(2))
        return next(name for name in chain([wanted], others) if name.casefold() not in taken)

    def as_changed(self, shown: str | None = None, notes: Sequence[str] = ()) -> Json:
        """The answer by which the open work becomes this."""
        content = self.checked().as_json()
        return {"work": content, "is_new": False, "shown": shown or self.main, "notes": [*notes]}

    def checked(self) -> Work:
        """What comes in or goes out is held to the limits on files. Raises a Fault."""
        if max(map(len, (self.files, self.house_rules, self.settings))) > LIMITS.bundle_files:
            raise LIMITS.exceeded("bundle_files", "there are too many files")
        sizes = {name: len(text.encode()) for name, text in self.files}
        if sum(sizes.values()) + sum(map(len, self.settings)) > LIMITS.source_bytes:
            raise LIMITS.exceeded("source_bytes", "the files are too long in all")
        FileTree.of(self.sources)
        for name, size in sizes.items():
            if size > LIMITS.file_bytes:
                raise LIMITS.exceeded("file_bytes", f"{name} has too many bytes")
            if not posixpath.basename(name).lower().endswith(SUFFIX):
                raise Fault("unsafe-name", f"`{name}` is not a {SUFFIX} file")
        return self


def _text(data: Any) -> str:
    return _HALF_A_CHARACTER.sub("\ufffd", plain_newlines(exactly(str, data)))


@lru_cache(maxsize=4)
def _same(work: Work) -> Work:
    """The page sends its files with each request, and they need be checked only once."""
    return work


@lru_cache(maxsize=2)
def _document(work: Work, name: str) -> Document:
    return Document.among(work.texts, name, LIMITS)


def file_stem(words: str, otherwise: str) -> str:
    """Any words, as the start of a name that every computer allows."""
    return re.sub(r"\W+", "_", words.lower())[:40].strip("_") or otherwise

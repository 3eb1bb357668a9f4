"""Where the text of files comes from: the disk, or a set of texts that travelled together."""

from __future__ import annotations

import os
import posixpath
import stat
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Protocol

from attrs import field, frozen

from skirmishlang.advice import Facility, advise
from skirmishlang.diagnostics import SHIPPED as SHIPPED
from skirmishlang.diagnostics import Fault, Source
from skirmishlang.limits import Limits
from skirmishlang.names import as_written, closest, key_of, suggestion
from skirmishlang.shipped_files import ROOT, shipped
from skirmishlang.syntax.encoding import decode

SUFFIX = ".skirm"


@frozen
class SourceSet:
    """Every text that a battle needs, enough to load it again on any machine."""

    texts: Mapping[str, str]
    main: str
    extras: tuple[str, ...] = ()  # the `--with` files, in order
    aliases: Mapping[str, str] = field(factory=dict)  # for a file that was reached by two paths


class Shelf(Protocol):
    aliases: dict[str, str]

    def by_name(self, name: str) -> Source:
        """Shipped rules. Raises a Fault if there are none of that name."""

    def by_path(self, path: str, beside: Source) -> Source:
        """A file, relative to another. Raises a Fault if it cannot be read."""


def read_text(path: Path, limits: Limits) -> str:
    return decode(read_bytes(path, limits, "file_bytes"))


def read_bytes(path: Path, limits: Limits, limit: str) -> bytes:
    """An ordinary file that is no longer than the limit of that name."""
    most: int = getattr(limits, limit)
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise Fault("not-a-file", f"{path} is a folder", "name a file inside it")
        if not stat.S_ISREG(mode):
            raise Fault("not-a-file", f"{path} is not an ordinary file")
        with path.open("rb") as file:
            data = file.read(min(most, path.stat().st_size) + 1)
    except FileNotFoundError:
        raise Fault("missing-file", f"there is no file {path}", _similar_file(path)) from None
    except (OSError, ValueError) as failure:
        reason = getattr(failure, "strerror", None) or "that is not a file's name"
        raise Fault("unreadable-file", f"{path} cannot be read: {reason}") from None
    if len(data) > most:
        raise limits.exceeded(limit, f"{path.name} has too many bytes")
    return data


def _similar_file(path: Path) -> str:
    beside = {Path(name).stem: name for name in _names_in(path.parent)}
    match = closest(path.stem, beside)
    return f"did you mean {beside[match]}?" if match else "check the spelling and the folder"


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(child.name for child in folder.iterdir())
    except (OSError, ValueError):
        return []


def joined(path: str, beside: Source) -> str:
    path = path.replace("\\", "/")
    if path.startswith("/") or path[1:2] == ":":
        advice = "give the path from this file's folder, so that it works on other machines too"
        raise Fault("absolute-path", f"{path} is a full path", advice)
    return posixpath.normpath(posixpath.join(posixpath.dirname(beside.name), path))


def _unknown_rules(name: str, known: Iterable[str]) -> Fault:
    advice = advise(
        suggestion(name, known) or advise(Facility.LIST_SHIPPED, " shows them all."),
        f' For a file of your own, write its whole name: "{name}{SUFFIX}"',
    )
    return Fault("unknown-rules", f"there are no shipped rules called {name}", advice)


def gift_of(force_file: str, side: str) -> str:
    """The text of house rules by which a force takes a side's place."""
    return f'house rules "A Force"\nchange side {as_written(side)}:\n    uses "{force_file}"\n'


class DiskShelf:
    def __init__(self, limits: Limits, unsaved: Mapping[Path, str] | None = None) -> None:
        self.limits = limits
        self.aliases: dict[str, str] = {}
        self._unsaved = {path.resolve(): text for path, text in (unsaved or {}).items()}
        self._by_file: dict[Path, Source] = {}
        self._files: dict[str, Path] = {}
        self._own_copy: Path | None = None
        self.extras_before = 0  # House rules that are opened are numbered on from this.

    def open(self, path: Path, folder: str = "") -> Source:
        """A file that the user named. `folder` keeps apart the names of files from elsewhere."""
        if not self._files and (path.parent / SHIPPED).is_dir():
            self._own_copy = path.parent / SHIPPED
        if self._own_copy:  # A copy of shipped house rules is the same by its path as by its name.
            own, whole = (Path(os.path.abspath(each)) for each in (self._own_copy, path))
            if whole.is_relative_to(own):
                return self._source(path, f"{SHIPPED}/{whole.relative_to(own).as_posix()}")
        return self._source(path, posixpath.join(folder, path.name))

    def giving(self, side: str, force: Source, folder: str) -> Source:
        """House rules that give a force to a side, as if they were a file beside it."""
        file = self._files[force.name].name
        source = Source(posixpath.join(folder, f"giving_{file}"), gift_of(file, side), "--force")
        self._files[source.name] = self._files[force.name]
        return source

    def paths(self) -> tuple[Path, ...]:
        """Every file that has been read."""
        return tuple(self._by_file)

    def by_name(self, name: str) -> Source:
        if self._own_copy:
            for path in sorted(self._own_copy.rglob(f"*{SUFFIX}")):
                is_part = path.parent.with_suffix(SUFFIX).exists()
                if key_of(path.stem) == key_of(name) and not is_part:
                    inner = path.relative_to(self._own_copy).as_posix()
                    return self._source(path, f"{SHIPPED}/{inner}")
        if key_of(name) in shipped("scenarios").keys() - shipped("stdlib"):
            path = shipped("scenarios")[key_of(name)]
            return self._source(path, f"{SHIPPED}/scenarios/{path.name}")
        if key_of(name) not in shipped("stdlib"):
            raise _unknown_rules(name, shipped("stdlib"))
        path = shipped("stdlib")[key_of(name)]
        return self._source(path, f"{SHIPPED}/{path.relative_to(ROOT / 'stdlib').as_posix()}")

    def by_path(self, path: str, beside: Source) -> Source:
        name = joined(path, beside)
        found = self._files[beside.name].parent
        for part in posixpath.normpath(path.replace("\\", "/")).split("/"):
            names = [] if part == ".." else _names_in(found)
            alike = (each for each in names if each.casefold() == part.casefold())
            found /= part if part in names else next(alike, part)
        source = self._source(found, name)
        if not self._files[source.name].resolve().name.lower().endswith(SUFFIX):
            raise Fault("not-a-file", f"{path} is a link to a file that does not end in {SUFFIX}")
        if source.name != name:
            self.aliases[name] = source.name
        return source

    def _source(self, path: Path, name: str) -> Source:
        try:
            real = path.resolve()
        except (OSError, RuntimeError, ValueError):
            real = path
        if real not in self._by_file:
            text = self._unsaved[real] if real in self._unsaved else read_text(path, self.limits)
            source = self._by_file[real] = Source(name, text, str(path))
            self._files[source.name] = path
        return self._by_file[real]


class MemoryShelf:
    """The files of a bundle, a log or a web page. Nothing on the disk can be reached from them.

    With `installed`, shipped rules that are not among the texts come from this installation.
    """

    def __init__(self, sources: SourceSet, limits: Limits, installed: bool = False) -> None:
        self.aliases = dict(sources.aliases)
        self._limits = limits
        self._sources = {name: Source(name, text) for name, text in sources.texts.items()}
        self._disk = DiskShelf(limits) if installed else None

    def open(self, name: str) -> Source:
        name = self.aliases.get(name, name)
        alike = (each for each in self._sources if each.casefold() == name.casefold())
        source = self._sources.get(name) or self._sources.get(next(alike, name))
        if source is None:
            advice = suggestion(name, self._sources)
            raise Fault("missing-file", f"there is no file {name} among these files", advice)
        if len(source.text) > self._limits.file_bytes:
            raise self._limits.exceeded("file_bytes", f"{name} has too many bytes")
        return source

    def by_name(self, name: str) -> Source:
        known = {
            key_of(posixpath.basename(each).removesuffix(SUFFIX)): each
            for each in self._sources
            if each.startswith(f"{SHIPPED}/")
            and posixpath.dirname(each) + SUFFIX not in self._sources
        }
        if key_of(name) in known:
            return self.open(known[key_of(name)])
        if self._disk:
            return self._disk.by_name(name)
        raise _unknown_rules(name, known)

    def by_path(self, path: str, beside: Source) -> Source:
        if self._disk and beside.name not in self._sources:
            return self._disk.by_path(path, beside)
        return self.open(joined(path, beside))

"""A bundle: one zip of a scenario and all that it uses. docs/formats.md gives the format."""

from __future__ import annotations

import io
import json
import stat
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any
from zipfile import ZIP_STORED, ZipFile, ZipInfo

from attrs import evolve, frozen

from skirmishlang.advice import Facility, advise
from skirmishlang.diagnostics import Fault, error, whole_file
from skirmishlang.formats.archives import SIGNS_OF_DAMAGE, is_zip, open_zip, read_entry
from skirmishlang.formats.file_tree import FileTree, check_apart, check_files, check_path
from skirmishlang.formats.stored_values import Damaged, exactly
from skirmishlang.layers.sources import SourceSet, read_bytes
from skirmishlang.limits import Limits
from skirmishlang.loading import Game, load_sources
from skirmishlang.syntax import declarations as written
from skirmishlang.syntax.encoding import reading_of

FORMAT = "skirmishlang bundle"
VERSION = 1
MANIFEST = "manifest.json"
SUFFIXES = (".skirmz", ".zip")  # Some forums take only .zip files.
_UNIX = 3
_GET_ANOTHER = advise(Facility.REMAKE_BUNDLE)


@frozen
class Bundle:
    sources: SourceSet
    settings: tuple[str, ...]  # These come from `--set`.
    title: str
    author: str | None
    licence: str | None


def is_bundle(path: str | Path) -> bool:
    return str(path).lower().endswith(SUFFIXES)


def pack(game: Game, examples: Mapping[str, str] | None = None) -> bytes:
    """The same game gives the same bytes anywhere: nothing is compressed, and nothing is dated.

    `examples` are the files that only its rulebook reads, by name.
    """
    span = game.program.span
    try:
        tree = FileTree.of(evolve(game.sources, texts={**(examples or {}), **game.sources.texts}))
    except Fault as fault:
        message = f"this cannot be packed: {fault.message}"
        raise error(
            fault.code, message, whole_file(span.source.shown), "rename that file"
        ) from None
    files = {path: text.encode() for path, text in sorted(tree.files.texts.items())}
    manifest = {
        "format": FORMAT,
        "version": VERSION,
        "title": game.program.title,
        "author": _credit(game, "author"),
        "licence": _credit(game, "licence", "license"),
        "scenario": tree.files.main,
        "with": tree.files.extras,
        "set": game.settings,
        "root": tree.root,
        "aliases": dict(sorted(tree.files.aliases.items())),
        "files": {path: sha256(content).hexdigest() for path, content in files.items()},
    }
    data = _zipped({MANIFEST: (json.dumps(manifest, indent=2) + "\n").encode()} | files)
    copy = parse_bundle(data, "the new bundle", game.limits)
    if _layer_texts(load_sources(copy.sources, copy.settings, game.limits)) != _layer_texts(game):
        message = "this cannot be packed: in a bundle, its `uses` lines would find other files"
        advice = "give each file a name of its own, and use shipped rules by name"
        raise error("unsafe-name", message, whole_file(span.source.shown), advice)
    return data


def _layer_texts(game: Game) -> list[list[str]]:
    layers = game.checker.book.layers if game.checker else []
    return [[file.source.text for file in layer.files] for layer in layers]


def _credit(game: Game, *kinds: str) -> str | None:
    assert game.checker is not None
    main = next(each for each in game.checker.book.layers if each.source.name == game.sources.main)
    credits = [line for line in main.declarations if isinstance(line, written.Credit)]
    return "; ".join(line.text.text for line in credits if line.kind in kinds) or None


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_STORED) as archive:
        for path, content in files.items():
            entry = ZipInfo(path, date_time=(1980, 1, 1, 0, 0, 0))
            entry.create_system, entry.external_attr = _UNIX, (stat.S_IFREG | 0o644) << 16
            archive.writestr(entry, content)
    return buffer.getvalue()


def read_bundle(path: Path, limits: Limits) -> Bundle:
    try:
        data = read_bytes(path, limits, "bundle_bytes")
    except Fault as fault:
        raise fault.at(whole_file(path)) from None
    return parse_bundle(data, str(path), limits)


def parse_bundle(data: bytes, name: str, limits: Limits) -> Bundle:
    try:
        return _opened(data, limits)
    except Fault as fault:
        code, reason, advice = fault.code, fault.message, fault.help or _GET_ANOTHER
    except (Damaged, *SIGNS_OF_DAMAGE):
        code, reason, advice = "damaged-bundle", "it is damaged, or was cut short", _GET_ANOTHER
    raise error(code, f"{name} cannot be opened: {reason}", whole_file(name), advice)


def _opened(data: bytes, limits: Limits) -> Bundle:
    if not is_zip(data):
        raise _not_a_bundle()
    archive = open_zip(data, limits)
    entries = _entries(archive)
    manifest = _manifest(archive, entries.pop(MANIFEST, None), limits)
    hashes = _table(manifest["files"])
    if strays := entries.keys() - hashes.keys():
        raise Fault("damaged-bundle", f"it holds {min(strays)}, which its manifest does not list")
    check_files(list(hashes))
    texts, length = {}, 0
    for path, wanted in hashes.items():
        if path not in entries:
            raise Fault("damaged-bundle", f"{path} is missing from it")
        content = read_entry(archive, entries[path])
        if sha256(content).hexdigest() != wanted:
            advice = advise(Facility.CHANGE_BUNDLE)
            raise Fault("damaged-bundle", f"{path} has been altered since it was packed", advice)
        texts[path] = str(reading_of(content))
        if (length := length + len(texts[path])) > limits.source_bytes:
            raise limits.exceeded("source_bytes", "its files are too long in all")
    main, extras = exactly(str, manifest["scenario"]), _texts(manifest["with"])
    root, aliases = exactly(str, manifest["root"]), _table(manifest["aliases"])
    if len(aliases) > limits.bundle_files:
        raise limits.exceeded("bundle_files", "it names too many files")
    for path in (main, *extras, *aliases, *aliases.values(), *filter(None, [root])):
        check_path(path)
    if not {main, *extras, *aliases.values()} <= texts.keys():
        raise Damaged
    author, licence = (manifest[key] for key in ("author", "licence"))
    return Bundle(
        FileTree(SourceSet(texts, main, extras, aliases), root).sources(),
        _texts(manifest["set"]),
        exactly(str, manifest["title"]),
        None if author is None else exactly(str, author),
        None if licence is None else exactly(str, licence),
    )


def _entries(archive: ZipFile) -> dict[str, ZipInfo]:
    """Its files. Folders, which other zip programs add, are checked and left out."""
    files = []
    for entry in archive.infolist():
        path = entry.orig_filename
        check_path(path.removesuffix("/"))
        if stat.S_IFMT(entry.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
            raise Fault("unsafe-name", f"`{path}` is a link or a device, and not an ordinary file")
        if not path.endswith("/"):
            files.append(entry)
    check_apart(entry.orig_filename for entry in files)
    return {entry.orig_filename: entry for entry in files}


def _manifest(archive: ZipFile, entry: ZipInfo | None, limits: Limits) -> dict[str, Any]:
    if entry is None:
        raise _not_a_bundle()
    if entry.file_size > limits.source_bytes:
        raise limits.exceeded("source_bytes", "its manifest is too long")
    manifest: dict[str, Any] = exactly(dict, json.loads(read_entry(archive, entry)))
    if manifest.get("format") != FORMAT:
        raise _not_a_bundle()
    if exactly(int, manifest["version"]) > VERSION:
        message = "it was made by a newer version of skirmishlang"
        raise Fault("newer-format", message, "install the newest one to open it")
    if manifest["version"] < 1:
        raise Damaged
    return manifest


def _not_a_bundle() -> Fault:
    return Fault("not-a-bundle", "it is not a bundle", advise(Facility.MAKE_BUNDLE))


def _texts(data: Any) -> tuple[str, ...]:
    return tuple(exactly(str, each) for each in exactly(list, data))


def _table(data: Any) -> dict[str, str]:
    return {key: exactly(str, text) for key, text in exactly(dict, data).items()}

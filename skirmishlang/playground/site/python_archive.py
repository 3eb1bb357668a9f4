"""This installation of skirmishlang, and the libraries that it needs in a browser, as one zip."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from skirmishlang.shipped_files import GRAMMAR, ROOT
from skirmishlang.syntax.tables import store_for, store_tables, tables

# Each distribution with its packages. Lark is not needed, since its tables go along ready made.
LIBRARIES = {
    "attrs": ("attr", "attrs"),
    "cattrs": ("cattrs",),
    "charset-normalizer": ("charset_normalizer",),  # Its compiled parts come as Python too.
    "defusedxml": ("defusedxml",),
    "Jinja2": ("jinja2",),
    "MarkupSafe": ("markupsafe",),  # Without its C part, it falls back on Python.
    "mypy_extensions": ("mypy_extensions",),
    "Pygments": ("pygments",),
    "rich": ("rich",),
    "typing_extensions": ("typing_extensions",),
}
_OUR_ENDINGS = (".py", ".html", ".css", ".js", ".svg", ".zip")
_NOT_NEEDED = re.compile(
    r"skirmishlang/(cli|playground/(site|page))/|pygments/(lexers|styles|formatters)/[^_]"
    r"|pygments/lexers/_\w+_builtins"
)


def python_archive() -> bytes:
    """The same installation gives the same bytes."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for path, content in sorted(_contents()):
            archive.writestr(ZipInfo(path), content, ZIP_DEFLATED)
    return buffer.getvalue()


def _contents() -> Iterator[tuple[str, bytes]]:
    yield from _package("skirmishlang", _OUR_ENDINGS)
    for name in (name for packages in LIBRARIES.values() for name in packages):
        yield from _package(name, (".py",))
    rules = (each for name in ("stdlib", "starters") for each in (ROOT / name).rglob("*.skirm"))
    for path in (GRAMMAR, *rules):
        yield f"skirmishlang/shipped/{path.relative_to(ROOT).as_posix()}", path.read_bytes()
    with TemporaryDirectory() as folder:
        store = Path(folder, store_for(GRAMMAR.read_text(encoding="utf-8")).name)
        store_tables(store, tables()._asdict())
        yield f"cache/{store.name}", store.read_bytes()


def _package(name: str, endings: tuple[str, ...]) -> Iterator[tuple[str, bytes]]:
    home = Path(str(import_module(name).__file__))
    folder = home.parent if home.name.startswith("__init__.") else home
    for path in folder.rglob("*") if folder.is_dir() else [home]:
        inner = path.relative_to(folder.parent).as_posix()
        if path.suffix in endings and not _NOT_NEEDED.match(inner):
            yield inner, path.read_bytes()

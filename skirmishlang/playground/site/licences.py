"""The notices that must go with the site."""

from __future__ import annotations

import re
import sysconfig
from collections.abc import Mapping
from importlib.metadata import distribution
from pathlib import Path

from skirmishlang.playground.site.npm import Files
from skirmishlang.playground.site.pins import EDITOR, PYODIDE, Package
from skirmishlang.playground.site.python_archive import LIBRARIES

_LICENCE_FILE = re.compile(r"\.dist-info/(.*/)?(LICEN[CS]E|COPYING)", re.IGNORECASE)
# Its package holds no licence file.
_PYODIDE = f"""\
Pyodide is used unchanged, under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Its source is at https://github.com/pyodide/pyodide, under the tag {PYODIDE.version}.
It holds Python, and is built with Emscripten (MIT): https://github.com/emscripten-core/emscripten
"""
_PYTHON = "Python's licence, and those of its parts: https://docs.python.org/3/license.html\n"


def licences(fetched: Mapping[Package, Files]) -> str:
    notices = dict(map(_of_distribution, ("skirmishlang", *LIBRARIES)))
    notices |= {str(each): fetched[each]["LICENSE"].decode() for each in EDITOR}
    notices |= {str(PYODIDE): _PYODIDE, "Python": _PYTHON + _pythons_own()}
    return "\n\n".join(f"{name}\n{'=' * len(name)}\n\n{text}" for name, text in notices.items())


def _of_distribution(name: str) -> tuple[str, str]:
    installed = distribution(name)
    files = [each for each in installed.files or () if _LICENCE_FILE.search(each.as_posix())]
    texts = "\n".join(each.read_text(encoding="utf-8") for each in files)
    facts = installed.metadata.json
    named = facts.get("license_expression") or facts.get("license")
    return f"{name} {installed.version}", texts or f"Licence: {named}\n"


def _pythons_own() -> str:
    path = Path(sysconfig.get_path("stdlib"), "LICENSE.txt")
    return "\n" + path.read_text(encoding="utf-8") if path.is_file() else ""

"""The text of the shipped rules, by the names that they have in a bundle."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from zipfile import ZipFile

from skirmishlang.diagnostics import SHIPPED
from skirmishlang.layers.sources import SUFFIX
from skirmishlang.shipped_files import ROOT
from skirmishlang.syntax.encoding import decode

# It holds the `stdlib/` of each release, as a zip.
RELEASES = Path(__file__).with_name("releases")


@cache
def installed_texts() -> Mapping[str, str]:
    folder = ROOT / "stdlib"
    return {
        f"{SHIPPED}/{path.relative_to(folder).as_posix()}": decode(path.read_bytes())
        for path in folder.rglob(f"*{SUFFIX}")
    }


@cache
def released_texts() -> tuple[Mapping[str, str], ...]:
    found = []
    for path in sorted(RELEASES.glob("*.zip")):
        with ZipFile(path) as archive:
            names = (each for each in archive.namelist() if each.endswith(SUFFIX))
            found.append({f"{SHIPPED}/{each}": decode(archive.read(each)) for each in names})
    return tuple(found)

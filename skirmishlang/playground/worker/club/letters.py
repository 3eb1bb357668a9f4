"""A letter as the fragment of a link: `post`, a version, and the letter's parts between dots."""

from __future__ import annotations

import re
from urllib.parse import unquote

from skirmishlang.diagnostics import Fault
from skirmishlang.formats.letter import framed, parts_of

VERSION = 1
_LONGEST = 1_000_000  # Firefox will have no more in an address.
_START = re.compile(r"(?:^|#)post([1-9][0-9]{0,5})\.")
_PARTS = re.compile(r"(\d{1,9})\.([0-9a-f]+)\.(\d{1,9})\.([\w-]+)\.([0-9a-f]{16})", re.ASCII)


def fragment_of(letter: str) -> str | None:
    """None if it is too long for a link."""
    version, game, number, packed, check = parts_of(letter)
    packed = packed.rstrip("=").replace("+", "-").replace("/", "_")
    fragment = f"post{VERSION}.{version}.{game}.{number}.{packed}.{check}"
    return fragment if len(fragment) <= _LONGEST else None


def as_letters(text: str) -> str:
    """The letters of any links in it are written out. Other text stays as it is."""
    _, *links = _START.split(re.sub(r"[\s>]", "", unquote(text)))  # Mail breaks and quotes lines.
    return "".join(map(_letter, links[::2], links[1::2])) or text


def _letter(version: str, rest: str) -> str:
    if int(version) > VERSION:
        advice = "ask whoever keeps this site to build it again with the newest skirmishlang"
        raise Fault("newer-format", "this link was made by a newer playground", advice)
    if not (found := _PARTS.match(rest)):
        advice = "some chat programs cut long links, so ask for the letter as a file"
        raise Fault("short-letter", "this link is damaged, or was cut short", advice)
    packed = found[4].replace("-", "+").replace("_", "/") + "=" * (-len(found[4]) % 4)
    return framed(found[1], found[2], found[3], packed, found[5])

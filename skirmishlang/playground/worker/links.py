"""Work as the fragment of a link: a version, a dot, and deflated JSON in URL-safe Base64."""

from __future__ import annotations

import json
import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from urllib.parse import unquote

from skirmishlang.diagnostics import Fault
from skirmishlang.formats.archives import SIGNS_OF_DAMAGE
from skirmishlang.formats.stored_values import Damaged
from skirmishlang.playground.worker.work import LIMITS, Work

VERSION = 1
_FRAGMENT = re.compile(r"v([1-9][0-9]{0,5})\.(.*)", re.DOTALL)
_BASE_64 = re.compile(r"[A-Za-z0-9_-]+")
_MOST_JSON = 3 * LIMITS.source_bytes  # This leaves room for escapes and the files' names.
_LONGEST = 2_000_000  # Chromium will have no more in an address.


def fragment_of(work: Work) -> str:
    data = json.dumps(work.checked().as_json(), ensure_ascii=False, separators=(",", ":")).encode()
    letters = urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    if len(letters) > _LONGEST or len(data) > _MOST_JSON:
        raise Fault("limit", "these files are too long for a link", "save a bundle, and send that")
    return f"v{VERSION}.{letters}"


def work_in(fragment: str) -> Work:
    """Raises a Fault, whatever is wrong with it."""
    try:
        return _opened(fragment).checked()
    except Fault as fault:
        code, reason, advice = fault.code, fault.message, fault.help
    except (Damaged, *SIGNS_OF_DAMAGE):
        code, reason = "damaged-link", "it is damaged, or was cut short"
        advice = "some chat programs cut long links, so ask for it again, or for a saved bundle"
    raise Fault(code, f"this link cannot be opened: {reason}", advice)


def _opened(fragment: str) -> Work:
    found = _FRAGMENT.fullmatch("".join(unquote(fragment).split()))  # Mail breaks long lines.
    if found and int(found[1]) > VERSION:
        advice = "ask whoever keeps this site to build it again with the newest skirmishlang"
        raise Fault("newer-format", "it was made by a newer playground", advice)
    if not (found and (given := _BASE_64.match(found[2]))):
        raise Damaged
    # What follows the link, such as a full stop, is left off. Its checksum says if it is whole.
    letters = given[0][:-1] if len(given[0]) % 4 == 1 else given[0]
    inflater = zlib.decompressobj()
    data = inflater.decompress(urlsafe_b64decode(letters + "=="), _MOST_JSON + 1)
    if len(data) > _MOST_JSON:
        raise LIMITS.exceeded("source_bytes", "its files are too long in all")
    if not inflater.eof:
        raise Damaged
    return Work.from_json(_shallow(data))


def _shallow(data: bytes) -> object:
    """Brackets nested without end would overflow the browser's stack, which cannot be caught."""
    outside_texts = re.sub(rb"\\.", b"", data).split(b'"')[::2]
    if sum(each.count(b"[") + each.count(b"{") for each in outside_texts) > LIMITS.nesting:
        raise Damaged
    return json.loads(data.decode())

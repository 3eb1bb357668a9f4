"""A ledger, a force, a result or a letter that someone has picked from their device."""

from __future__ import annotations

from base64 import b64decode

from skirmishlang.diagnostics import Fault
from skirmishlang.syntax.encoding import decode


def text_of(name: str, content: str) -> str:
    """`content` is in Base64."""
    try:
        return decode(b64decode(content))
    except Fault as fault:
        raise Fault(fault.code, f"{name} cannot be opened here: {fault.message}") from None

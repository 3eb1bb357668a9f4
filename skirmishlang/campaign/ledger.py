"""The ledger as bytes: JSON Lines, with a header, a line for each entry, and an end mark."""

from __future__ import annotations

import json
from functools import cache
from hashlib import sha256
from typing import Any, NamedTuple

from cattrs import BaseValidationError, Converter
from cattrs.strategies import configure_tagged_union

from skirmishlang.advice import Facility, advise
from skirmishlang.board.pieces import Status
from skirmishlang.campaign.changes import Change, LedgerEntry, Ruled
from skirmishlang.campaign.season import Season, standing
from skirmishlang.diagnostics import SkirmishError, error, whole_file
from skirmishlang.formats.stored_values import Damaged, exactly

FORMAT = "skirmishlang ledger"
VERSION = 1
_SIGNS_OF_DAMAGE = (
    *(Damaged, BaseValidationError, ValueError, TypeError, LookupError),
    *(ArithmeticError, RecursionError),
)


class Ledger(NamedTuple):
    seed: int
    entries: tuple[LedgerEntry, ...]


@cache
def _converter() -> Converter:
    converter = Converter(omit_if_default=True, forbid_extra_keys=True)
    for plain in (int, str, bool):
        converter.register_structure_hook(plain, lambda data, kind: exactly(kind, data))
    converter.register_structure_hook(Status, lambda data, _: Status(data))
    configure_tagged_union(Change, converter, tag_name="change")
    return converter


def _line(data: dict[str, Any]) -> bytes:
    return json.dumps(data, separators=(",", ":"), allow_nan=False).encode()


def _digest(lines: list[bytes]) -> str:
    return sha256(b"\n".join(lines)).hexdigest()


def ledger_bytes(ledger: Ledger) -> bytes:
    lines = [_line({"format": FORMAT, "version": VERSION, "seed": ledger.seed})]
    lines += (_line(_converter().unstructure(each)) for each in ledger.entries)
    return b"\n".join([*lines, _line({"end": True, "sha256": _digest(lines)}), b""])


def parse_ledger(data: bytes, name: str) -> tuple[Ledger, Season]:
    lines = data.removeprefix(b"\xef\xbb\xbf").strip().splitlines()
    if not lines or FORMAT.encode() not in lines[0][:200]:
        advice = advise(Facility.START_CAMPAIGN)
        raise error("not-a-ledger", f"{name} is not a campaign's ledger", whole_file(name), advice)
    try:
        header = json.loads(lines[0])
        if exactly(int, header["version"]) > VERSION:
            message = "this ledger was made by a newer version of skirmishlang"
            raise error("newer-format", message, whole_file(name), "install the newest one")
        if not lines[-1].startswith(b'{"end":'):
            raise _damaged(name, "its end is missing")
        if json.loads(lines[-1])["sha256"] != _digest(lines[:-1]):
            raise _damaged(name, "it is not as it was written")
        entries = tuple(
            _converter().structure(json.loads(each), LedgerEntry) for each in lines[1:-1]
        )
        is_in_order = all(each.number == number for number, each in enumerate(entries, 1))
        if not (is_in_order and isinstance(standing(entries)[0].changes[0], Ruled)):
            raise Damaged
        return Ledger(exactly(int, header["seed"]), entries), Season(standing(entries))
    except _SIGNS_OF_DAMAGE:
        raise _damaged(name, "part of it makes no sense") from None


def _damaged(name: str, how: str) -> SkirmishError:
    advice = "it has been left as it is. Go back to a copy of it that was not edited or cut short"
    return error("damaged-ledger", f"this ledger is damaged: {how}", whole_file(name), advice)

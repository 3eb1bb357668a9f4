"""The turn file of a game by post: one player's go, as text that survives a mail program."""

from __future__ import annotations

import json
import re
import zlib
from base64 import b64decode, b64encode
from hashlib import sha256
from textwrap import wrap
from typing import Any

from attrs import frozen

from skirmishlang.diagnostics import Fault
from skirmishlang.formats.log import FORMAT
from skirmishlang.formats.stored_post import texts_from
from skirmishlang.formats.stored_values import Damaged, exactly
from skirmishlang.limits import Limits

VERSION = 1
SUFFIX = ".turn"
_WIDTH = 64  # Quoted a few times over, a line still fits a mail.
_ID_DIGITS, _CHECK_DIGITS = 12, 16
# Mail programs break lines, pad them and quote them. None of these signs carries anything.
_PADDING = re.compile(r"[\s>\ufeff\u200b]+")
_START, _END = "[skirmishlangletter,version", "[endofletter,check"
_LETTER = re.compile(r"\d+\]\[game([0-9a-f]+),letter([1-9]\d{0,8})\](.*)", re.ASCII)
_ASK_AGAIN = "ask the sender to write it again, and to send it as an attachment"


@frozen
class Letter:
    game: str
    number: int  # from 1, whoever sends it
    sender: str
    to: str | None  # whose go is next; none once the battle is over
    standing: tuple[str, ...]  # the sender's standing orders, from now on
    after: str  # the seal of the letter before, or for the first the game
    events: str  # lines of the log
    # Only the first letter has these: the log's header, and what tells this game from its twins.
    header: str = ""
    salt: str = ""

    @property
    def seal(self) -> str:
        """It stands for this letter and all those before it."""
        parts = self.game, self.number, self.sender, self.to, self.standing, self.after, self.events
        return _hash(json.dumps(parts))


def game_id(salt: str, header: str) -> str:
    return _hash(salt + header)[:_ID_DIGITS]


def _hash(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()


def letter_text(letter: Letter) -> str:
    data = {
        "from": letter.sender,
        "to": letter.to,
        "standing": letter.standing,
        "after": letter.after,
        "events": letter.events,
    }
    data |= {"header": letter.header, "salt": letter.salt} if letter.number == 1 else {}
    packed = b64encode(zlib.compress(json.dumps(data).encode(), 9)).decode()
    parts = str(VERSION), letter.game, str(letter.number), packed
    sealed = _PADDING.sub("", framed(*parts, "")).partition(_END)[0]
    return framed(*parts, _hash(sealed)[:_CHECK_DIGITS])


def framed(version: str, game: str, number: str, packed: str, check: str) -> str:
    lines = [f"[skirmishlang letter, version {version}]", f"[game {game}, letter {number}]"]
    return "\n".join([*lines, *wrap(packed, _WIDTH), f"[end of letter, check {check}]", ""])


def parts_of(text: str) -> tuple[str, ...]:
    """What `framed` was given, for a letter just as it was written."""
    first, second, *packed, last = text.replace("]", "").replace(",", "").splitlines()
    _, game, _, number = second.split()
    return first.split()[-1], game, number, "".join(packed), last.split()[-1]


def is_letter(text: str) -> bool:
    return _START in _PADDING.sub("", text)


def letters_in(text: str, limits: Limits) -> list[Letter]:
    """Whatever stands round them, such as the rest of a mail, is passed over."""
    before, *parts = _PADDING.sub("", text).split(_START)
    if _END in before:
        raise Fault("short-letter", "this letter has lost its beginning", _ASK_AGAIN)
    if not parts:
        is_a_log = FORMAT in text[:200]
        advice = f"a letter's name ends in {SUFFIX}, and it begins `[skirmishlang letter`"
        what = "a saved game or a log, not a letter" if is_a_log else "not a letter of a game"
        raise Fault("not-a-letter", f"this is {what}", advice)
    return [_read(part, limits) for part in parts]


def _read(part: str, limits: Limits) -> Letter:
    if (version := re.match(r"(\d{1,9})\]", part, re.ASCII)) and int(version[1]) > VERSION:
        message = "this letter was written by a newer version of skirmishlang"
        raise Fault("newer-format", message, "install the newest one to open it")
    body, _, rest = part.partition(_END)
    if "]" not in rest:
        raise Fault("short-letter", "this letter has been cut short", _ASK_AGAIN)
    found = _LETTER.fullmatch(body)
    try:
        if not (found and rest.startswith(f"{_hash(_START + body)[:_CHECK_DIGITS]}]")):
            raise Damaged
        return _from(
            found[1], int(found[2]), exactly(dict, json.loads(_unpacked(found[3], limits)))
        )
    except (Damaged, ValueError, LookupError, RecursionError, zlib.error):
        message = "this letter has been altered or damaged since it was written"
        raise Fault("altered-letter", message, _ASK_AGAIN) from None


def _unpacked(packed: str, limits: Limits) -> bytes:
    data = zlib.decompressobj().decompress(b64decode(packed, validate=True), limits.log_bytes + 1)
    if len(data) > limits.log_bytes:
        raise limits.exceeded("log_bytes", "this letter holds too much")
    return data


def _from(game: str, number: int, data: dict[str, Any]) -> Letter:
    header, salt = (exactly(str, data[key]) if number == 1 else "" for key in ("header", "salt"))
    if number == 1 and game != game_id(salt, header):
        raise Damaged
    return Letter(
        game,
        number,
        exactly(str, data["from"]),
        None if data["to"] is None else exactly(str, data["to"]),
        texts_from(data["standing"]),
        exactly(str, data["after"]),
        exactly(str, data["events"]),
        header,
        salt,
    )

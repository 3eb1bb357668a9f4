"""The ledger as a file."""

import json
import os
from hashlib import sha256
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skirmishlang.campaign.league import League
from skirmishlang.campaign.ledger import parse_ledger
from skirmishlang.campaign.overview import Overview
from skirmishlang.cli.campaign import battles
from skirmishlang.diagnostics import Fault, SkirmishError
from skirmishlang.limits import Limits

KEPT = Path(__file__).with_name("version_1.ledger")


def sealed(lines):
    digest = sha256(b"\n".join(lines)).hexdigest()
    return b"\n".join(
        [*lines, json.dumps({"end": True, "sha256": digest}, separators=",:").encode()]
    )


def test_a_ledger_of_version_1_opens_and_goes_on(club):
    Path(club.ledger).write_bytes(KEPT.read_bytes())
    assert club.status["battles_played"] == 3 and club.status["graveyard"]
    club.finish()


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda data: b"", "not-a-ledger"),
        (lambda data: b'{"format":"skirmishlang log","version":1}\n', "not-a-ledger"),
        (lambda data: data[: len(data) // 2], "damaged-ledger"),
        (lambda data: data[: data.rindex(b"\n", 0, -1) + 1], "damaged-ledger"),
        (lambda data: data.replace(b'"value":10', b'"value":99'), "damaged-ledger"),
        (lambda data: data + data, "damaged-ledger"),
        (lambda data: data.replace(b'"version":1', b'"version":2', 1), "newer-format"),
    ],
)
def test_a_damaged_or_foreign_ledger_gets_a_sentence_and_is_left_alone(club, spoil, code):
    Path(club.ledger).write_bytes(spoil(KEPT.read_bytes()))
    assert club.refused("fight")["code"] == code


def test_line_ends_and_a_byte_order_mark_are_no_damage(club):
    Path(club.ledger).write_bytes(
        b"\xef\xbb\xbf" + KEPT.read_bytes().replace(b"\n", b"\r\n") + b"\r\n"
    )
    assert club.status["battles_played"] == 3


def paths_in(data, way=()):
    yield way
    parts = (
        data.items()
        if isinstance(data, dict)
        else enumerate(data)
        if isinstance(data, list)
        else ()
    )
    for key, each in parts:
        yield from paths_in(each, (*way, key)) if key != "texts" else ()


@settings(max_examples=60)
@given(st.data())
def test_a_ledger_that_was_edited_and_sealed_again_gives_no_traceback(data):
    lines = KEPT.read_bytes().splitlines()[:-1]
    number = data.draw(st.integers(1, len(lines) - 1))
    holder = entry = json.loads(lines[number])
    *way, last = data.draw(st.sampled_from([*paths_in(entry)][1:]))
    for key in way:
        holder = holder[key]
    holder[last] = data.draw(
        st.sampled_from([None, -1, "2.1", "x", [], {}, [[1]], {"ref": "?"}, 1e400])
    )
    lines[number] = json.dumps(entry).encode()
    try:
        overview = Overview(League(*parse_ledger(sealed(lines), ""), Limits()))
    except (SkirmishError, Fault):
        return
    assert json.dumps(overview.as_json(), allow_nan=False)


def test_a_ledger_is_never_written_over_by_a_new_one(club, skirmish):
    before = club.start().bytes
    skirmish("campaign", "start", "club.skirm", club.ledger, status=1)
    assert club.refused("page", "-o", club.ledger)["code"] == "unwritable-file"
    assert club.bytes == before


@pytest.mark.parametrize("writes", [0, 1])
def test_a_kill_at_any_write_leaves_a_ledger_that_goes_on_to_the_same_place(
    club, monkeypatch, writes
):
    before = club.start().bytes
    club("fight")
    unbroken, left = club.bytes, [None] * writes
    Path(club.ledger).write_bytes(before)

    def fsync(descriptor):
        if not left:
            raise SystemExit(9)
        left.pop()

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fsync)
        club("fight", status=9)
    club("next", "--auto") if writes else club("fight")
    assert club.bytes == unbroken


def test_two_commands_at_once_do_not_write_over_each_other(club, monkeypatch):
    club.start()
    record, other = battles.record, KEPT.read_bytes()
    monkeypatch.setattr(
        battles, "record", lambda *it: (Path(club.ledger).write_bytes(other), record(*it))[1]
    )
    assert club("fight", "--json", status=1).json["diagnostics"][0]["code"] == "ledger-changed"
    assert club.bytes == other

import json
import tracemalloc
import zlib
from base64 import urlsafe_b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.playground.asking import DUEL, Refusal, ask, work_of
from tests.release.kept import format_version

VERSION_1 = (format_version(1) / "link.txt").read_text().strip()


def fragment(content):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    return "v1." + urlsafe_b64encode(zlib.compress(data)).decode().rstrip("=")


def test_a_link_of_version_1_still_opens_and_plays():
    work = ask("open_link", fragment=VERSION_1)
    assert (work["main"], work["with"], work["set"]) == ("a.skirm", ["club.skirm"], ['speed=5"'])
    assert work["files"]["club.skirm"].startswith('house rules "Café 🎲"')
    assert ask("run", work=work, seed="1")["outcome"] == "victory"


@given(st.text(st.characters(exclude_categories=("Cs", "Cc", "Zl", "Zp", "Cf"))))
def test_any_text_comes_back(text):
    work = work_of(text, ["b.skirm"], [text], b=text)
    assert ask("open_link", fragment=ask("share", work=work)) == work


def test_a_link_that_is_cut_anywhere_is_refused():
    for length in range(len(VERSION_1)):
        with pytest.raises(Refusal, match="damaged, or was cut short"):
            ask("open_link", fragment=VERSION_1[:length])


@pytest.mark.parametrize("after", [".", ")", ").", "%22,", "%E2%80%9D", ">", "_", "__", "%20see"])
@pytest.mark.parametrize("padding", range(3))
def test_what_a_sentence_puts_after_a_link_is_left_off(after, padding):
    work = work_of(DUEL + "#qz"[:padding])
    link = ask("share", work=work)
    assert ask("open_link", fragment=f"{link[:70]}%0A{link[70:]}{after}") == work


def named(name):
    return work_of("") | {"files": {"a.skirm": "", name: ""}}


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        ("v2.anything", "newer playground"),
        ("v1.é", "damaged"),
        (fragment(b"\xff\xfe"), "damaged"),
        (fragment(b"[" * 1_000_000), "damaged"),
        (fragment([]), "damaged"),
        (fragment({"files": {}}), "damaged"),
        (fragment(work_of(DUEL) | {"main": "b.skirm"}), "damaged"),
        (fragment(work_of(DUEL, ["b.skirm"])), "damaged"),
        (fragment(work_of(7)), "damaged"),
        (fragment(named("/etc/a.skirm")), "is a full path"),
        (fragment(named("<b>.skirm")), "not a name"),
        (fragment(named("\ud800.skirm")), "not a name"),
        (fragment(named("A.skirm")), "clashes with"),
        (fragment(named("run.bat")), "not a .skirm file"),
        (fragment(work_of("é" * 300_000)), "file_bytes"),
        (fragment(work_of("", **{f"f{n}": "#" * 500_000 for n in range(5)})), "source_bytes"),
        (fragment(work_of("", **{f"f{n}": "" for n in range(1000)})), "bundle_files"),
    ],
    ids=lambda each: each[:20],
)
def test_a_bad_link_gets_a_sentence(link, reason):
    with pytest.raises(Refusal, match=f"^This link cannot be opened: .*{reason}"):
        ask("open_link", fragment=link)


def test_a_bomb_is_not_inflated():
    bomb = fragment(bytes(100_000_000))
    tracemalloc.start()
    try:
        with pytest.raises(Refusal, match="source_bytes"):
            ask("open_link", fragment=bomb)
        assert tracemalloc.get_traced_memory()[1] < 30_000_000
    finally:
        tracemalloc.stop()


def test_no_link_is_made_that_would_not_open():
    with pytest.raises(Refusal, match="file_bytes"):
        ask("share", work=work_of("#" * 600_000))

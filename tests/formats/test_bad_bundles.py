"""Whatever is wrong with a bundle, the answer is a sentence, and nothing is written."""

import io
import json
import os
import random
import stat
import struct
import tracemalloc
import zipfile
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import pytest

from skirmishlang.diagnostics import SkirmishError
from skirmishlang.formats.bundle import parse_bundle
from skirmishlang.formats.unpacking import files_to_edit
from skirmishlang.inputs import bundled_game
from skirmishlang.limits import Limits

pytestmark = pytest.mark.filterwarnings("ignore:Duplicate name")
FIXTURE = Path(__file__).parent / "fixtures" / "version_1.skirmz"
GOOD = FIXTURE.read_bytes()
with zipfile.ZipFile(FIXTURE) as good:
    FILES = {name: good.read(name) for name in good.namelist()}
MANIFEST = json.loads(FILES.pop("manifest.json"))
MAIN = MANIFEST["scenario"]
TEXT = b'house rules "X"\n'
ROUNDS = int(os.environ.get("SKIRMISH_FUZZ_ROUNDS", 1))


def zipped(entries, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in entries:
            archive.writestr(name, content)
    return buffer.getvalue()


def bundle(files=None, unlisted=(), method=zipfile.ZIP_DEFLATED, **changes):
    """The good bundle with other files, which its manifest lists truly."""
    files = FILES | (files or {})
    hashes = {name: sha256(content).hexdigest() for name, content in files.items()}
    manifest = json.dumps(MANIFEST | {"files": hashes} | changes)
    return zipped([("manifest.json", manifest), *files.items(), *unlisted], method)


def link():
    entry = zipfile.ZipInfo("link.skirm")
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def patched(data, offset, form, value):
    """Changes one number in the zip's listing of its last entry."""
    data = bytearray(data)
    struct.pack_into(form, data, data.rindex(b"PK\x01\x02") + offset, value)
    return bytes(data)


REFUSED = {
    "empty": (lambda: b"", "not a bundle"),
    "text": (lambda: TEXT, "not a bundle"),
    "another zip": (lambda: zipped([("a.txt", "a")]), "not a bundle"),
    "another format": (lambda: bundle(format="rosz"), "not a bundle"),
    "cut short": (lambda: GOOD[:-30], "cut short"),
    "cut in half": (lambda: GOOD[: len(GOOD) // 2], "cut short"),
    "one byte changed": (lambda: GOOD.replace(b"expect", b"expecT", 1), "damaged"),
    "edited": (
        lambda: zipped([("manifest.json", json.dumps(MANIFEST)), *(FILES | {MAIN: TEXT}).items()]),
        "altered",
    ),
    "file missing": (lambda: zipped([("manifest.json", json.dumps(MANIFEST))]), "is missing"),
    "file not listed": (lambda: bundle(unlisted=[("b.skirm", TEXT)]), "does not list"),
    "no such scenario": (lambda: bundle(scenario="b.skirm"), "damaged"),
    "manifest too deep": (lambda: zipped([("manifest.json", "[" * 100_000)]), "damaged"),
    "not UTF-8": (lambda: bundle({"b.skirm": b"\xff"}), "damaged"),
    "encrypted": (lambda: patched(GOOD, 8, "<H", 1), "damaged"),
    "bzip2": (lambda: bundle(method=zipfile.ZIP_BZIP2), "damaged"),
    "newer": (lambda: bundle(version=2, scenario=7), "newer version"),
    "too many files": (
        lambda: bundle({f"{n}.skirm": b"" for n in range(1000)}),
        "`bundle_files` of 1,000",
    ),
    "too big unpacked": (
        lambda: patched(GOOD, 24, "<I", 64 * 2**20),
        "`bundle_bytes` of 67,108,864",
    ),
    "too much text": (lambda: bundle({"b.skirm": b" " * 2**21}), "`source_bytes`"),
    "climbs": (lambda: bundle({"../b.skirm": TEXT}), "climbs out"),
    "climbs later": (lambda: bundle({"a/../../b.skirm": TEXT}), "climbs out"),
    "climbs on Windows": (lambda: bundle({"..\\b.skirm": TEXT}), "climbs out"),
    "folder climbs": (lambda: bundle(unlisted=[("../a/", "")]), "climbs out"),
    "root climbs": (lambda: bundle(root=".."), "climbs out"),
    "alias climbs": (lambda: bundle(aliases={"../b.skirm": MAIN}), "climbs out"),
    "absolute": (lambda: bundle({f"{Path.cwd().as_posix()}/b.skirm": TEXT}), "full path"),
    "drive": (lambda: bundle({"C:b.skirm": TEXT}), "full path"),
    "link": (lambda: bundle(unlisted=[(link(), MAIN)]), "is a link"),
    "twice": (lambda: bundle(unlisted=[(MAIN, TEXT)]), "is there twice"),
    "two manifests": (lambda: bundle(unlisted=[("manifest.json", "{}")]), "is there twice"),
    "letter case": (lambda: bundle({"b.skirm": TEXT, "B.skirm": TEXT}), "clashes"),
    "accents": (lambda: bundle({"\xe9.skirm": TEXT, "e\u0301.skirm": TEXT}), "clashes"),
    "file and folder": (lambda: bundle({"b.skirm": TEXT, "B.skirm/c.skirm": TEXT}), "and a folder"),
    "device": (lambda: bundle({"Aux.skirm": TEXT}), "Windows"),
    "stream": (lambda: bundle({"ab:c.skirm": TEXT}), "Windows"),
    "last dot": (lambda: bundle({"a./b.skirm": TEXT}), "Windows"),
    "escape code": (lambda: bundle({"\x1b[2J.skirm": TEXT}), "Windows"),
    "long name": (lambda: bundle({"b" * 300 + ".skirm": TEXT}), "too long"),
    "a program": (lambda: bundle({"conftest.py": TEXT}), "not a .skirm file"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_bundle_is_refused(skirmish, case):
    make, words = REFUSED[case]
    Path("bad.skirmz").write_bytes(make())
    for command in (["run", "bad.skirmz"], ["unpack", "bad.skirmz", "deep/out"]):
        said = skirmish(*command, status=1).output
        assert words in said and "\x1b" not in said
    assert os.listdir() == ["bad.skirmz"]


def test_the_cases_start_from_a_bundle_that_is_good_and_a_flag_raises_a_limit(skirmish):
    Path("many.skirmz").write_bytes(REFUSED["too many files"][0]())
    skirmish("check", "many.skirmz", "--limit", "bundle_files=2000")
    assert (
        "bundle_bytes" in skirmish("check", FIXTURE, "--limit", "bundle_bytes=99", status=1).output
    )


def test_an_entry_that_lies_about_its_size_is_not_inflated():
    data = patched(bundle({"b.skirm": b" " * 20_000_000}), 24, "<I", 10)
    tracemalloc.start()
    with pytest.raises(SkirmishError, match="damaged"):
        parse_bundle(data, "bomb", Limits())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000


@pytest.mark.parametrize("flags", [[], ["--with", "mine.skirm"]])
def test_a_bundle_cannot_use_a_file_on_the_disk(skirmish, flags):
    Path("mine.skirm").write_bytes(TEXT)
    Path("nosy.skirmz").write_bytes(bundle({MAIN: FILES[MAIN] + b'uses "mine.skirm"\n'}))
    assert "among these files" in skirmish("check", "nosy.skirmz", *flags, status=1).output


@pytest.mark.parametrize("name", ["a/../../b.skirm", "C:/b.skirm", ".profile", "nul.skirm"])
def test_a_log_gets_the_same_care(skirmish, name):
    skirmish("run", FIXTURE, "--log", "a.log", "--json")
    header, _, rest = Path("a.log").read_text().partition("\n")
    header = json.loads(header)
    header["sources"][name] = "x"
    Path("a.log").write_text(json.dumps(header) + "\n" + rest)
    assert "cannot be unpacked" in skirmish("unpack", "a.log", "out", status=1).output
    assert os.listdir() == ["a.log"]


def opens(data):
    """Only a SkirmishError may come of it, and no file of it may leave its folder."""
    with suppress(SkirmishError):
        found = parse_bundle(data, "fuzzed", Limits())
        bundled_game(found, (), (), Limits())
        for path in files_to_edit(found.sources, "fuzzed", Limits()).files.texts:
            assert not {"", ".", ".."} & set(path.split("/"))
        return found
    return None


def test_fuzzed_bytes_give_the_same_bundle_or_a_refusal():
    chance, whole = random.Random(1), parse_bundle(GOOD, "good", Limits())
    deflated, refusals = bundle(), 0
    for _ in range(400 * ROUNDS):
        data = bytearray(chance.choice([GOOD, deflated]))
        for _ in range(chance.randint(1, 3)):
            at = chance.choice(
                [chance.randrange(len(data)), -chance.randint(1, 400), chance.randrange(50)]
            )
            data[at : at + chance.choice([0, 1, 1, 1, 4])] = chance.choice(
                [chance.randbytes(1), b"\xff" * 4, b""]
            )
        with suppress(SkirmishError):
            refusals += 1
            assert parse_bundle(bytes(data), "fuzzed", Limits()) == whole
            refusals -= 1
    assert 0 < refusals < 400 * ROUNDS


def test_fuzzed_manifests_open_or_are_refused():
    chance = random.Random(2)
    atoms = [None, True, -1, 1, 1.5, 10**30, "", ".", "a", "a/b", "/", "\ud800", "x=(", *FILES]

    def junk():
        one, other = chance.choice(atoms), chance.choice(atoms)
        return chance.choice([one, [one], [one, other], {str(one): other}, [], {}])

    keys = [key for key in MANIFEST if key != "files"]
    opened = [
        opens(
            bundle(
                method=zipfile.ZIP_STORED,
                **{key: junk() for key in chance.sample(keys, chance.randint(1, 2))},
            )
        )
        for _ in range(200 * ROUNDS)
    ]
    assert any(opened) and not all(opened)

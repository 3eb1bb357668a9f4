"""A spoilt log or bundle opens or is refused. A crash escapes the `skirmish` fixture, and fails."""

import json
import os
import random
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner

from skirmishlang.cli import main
from skirmishlang.diagnostics import SkirmishError
from skirmishlang.formats.bundle import parse_bundle
from skirmishlang.formats.log import log_text
from skirmishlang.limits import Limits
from skirmishlang.loading import load
from skirmishlang.recorder import record, terms_of
from tests.formats.bundles import FILES, GOOD, MANIFEST, bundle
from tests.formats.mangling import mangle_json, mangled_bytes, seeds
from tests.release.kept import format_version

EVERY_EVENT = format_version(1) / "every_event.skirm"


@cache
def fresh_log(scenario):
    """Made now, so that `--verify` and `export` get as far as the spoilt place."""
    game = load(scenario)
    return log_text(record(game.battle({}, 2), terms_of(game, 1, {}, 2)))


def mangled_log(chance):
    text = fresh_log(chance.choice([EVERY_EVENT] * 4 + ["the_labyrinth"]))
    if chance.random() < 0.1:
        return mangled_bytes(text.encode(), chance)
    header, *lines = map(json.loads, text.splitlines())
    del lines[len(lines) - chance.randint(0, 1) :]  # without its end mark, less gives it away
    for _ in range(chance.randint(1, 2)):
        at, how = chance.randrange(len(lines)), chance.random()
        if how < 0.3:
            mangle_json(header, chance)
        elif how < 0.8:
            mangle_json(lines[at], chance, chance.sample(lines, 5))
        elif how < 0.9:
            del lines[at : at + chance.choice([1, 1, 5])]
        else:
            lines.insert(at, chance.choice(lines))
    return "".join(json.dumps(each) + "\n" for each in (header, *lines)).encode()


def mangled_bundle(chance):
    """Its hashes are true, as they would be if someone had meant it."""
    manifest, files = json.loads(json.dumps(MANIFEST)), dict(FILES)
    del manifest["files"]
    one, other = chance.choices(list(files), k=2)
    match chance.randrange(6):
        case 0:
            files[one] = chance.choice([b"", files[other], mangled_bytes(files[one], chance)])
        case 1:
            manifest["aliases"] = {one: other}
        case 2:
            files[chance.choice([one.upper(), f"a/{one}", one.partition("/")[2]])] = files.pop(one)
        case _:
            mangle_json(manifest, chance, list(files))
    return bundle(files=dict.fromkeys(FILES) | files, **manifest)


def succeeds(*arguments):
    """If it is refused it writes nothing, and nothing of a stranger's can work the terminal."""
    before = set(os.listdir())
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code in (0, 1) and "\x1b" not in result.output
    written = set(os.listdir()) - before
    if result.exit_code and "--report" not in arguments:  # an altered log is still shown
        assert not written
    assert written <= {*arguments, "out_rules"}
    for name in written:
        shutil.rmtree(name) if os.path.isdir(name) else os.remove(name)
    return not result.exit_code


def log_opens(seed):
    chance = random.Random(seed)
    Path("a.log").write_bytes(mangled_log(chance))
    opens = succeeds("replay", "a.log", *chance.choice([[], ["--short"], ["--full"], ["--json"]]))
    report = chance.choice(["a.html", "a.html", "a.svg", "a.md"])
    succeeds("replay", "a.log", "--json", "--report", report)
    if opens:
        succeeds("unpack", "a.log", "out")
        succeeds("replay", "a.log", "--json", "--verify")
        succeeds("export", "a.log", "-o", "out.skirm")
    return opens


def bundle_opens(seed):
    Path("a.skirmz").write_bytes(mangled_bundle(random.Random(seed)))
    if opens := succeeds("unpack", "a.skirmz", "out"):
        succeeds("pack", "a.skirmz", "-o", "b.skirmz")
    succeeds("run", "a.skirmz", "--seed", "1", "--max-turns", "2")
    return opens


def bytes_open(seed):
    """Damage that does not matter, as to a date, must leave the same bundle."""
    chance = random.Random(seed)
    data = mangled_bytes(chance.choice([GOOD, bundle()]), chance)
    with suppress(SkirmishError):
        assert parse_bundle(data, "a", Limits()) == parse_bundle(GOOD, "a", Limits())
        return True
    return False


@pytest.mark.parametrize(
    ("opens", "rounds"),
    [(log_opens, 60), (bundle_opens, 40), (bytes_open, 300)],
    ids=["logs", "bundles", "bytes of bundles"],
)
@pytest.mark.slow
def test_a_spoilt_file_opens_or_is_refused(skirmish, opens, rounds):
    answers = set()
    for seed in seeds(rounds):
        print("seed", seed)  # the last one is shown with a failure
        answers.add(opens(seed))
    assert answers == {True, False} or len(seeds(rounds)) < rounds

"""The plain and the compiled build. `.ci/run` runs this under each."""

import os
import shutil
import subprocess
import sys
from base64 import urlsafe_b64encode
from hashlib import sha256
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from zipfile import ZipFile

import pytest

import start
from skirmishlang import build
from skirmishlang.cli import experiments
from skirmishlang.diagnostics import SkirmishError
from skirmishlang.limits import Limits
from skirmishlang.playground.site.python_archive import python_archive
from tests.cases import game_of

CORE = ("meter", "geometry.shapes", "board.board", "interpreter.compiler", "battle.battle")
ONE_PAWN = """scenario "One"
board 10" x 10"
profile Pawn
side Red:
    One: Pawn at (1, 1)
lasts 1 turn
"""


def test_the_build_under_test_is_the_one_that_was_meant():
    meant = os.environ.get("SKIRMISH_BUILD", build.description())
    files = [import_module(f"skirmishlang.{name}").__file__ for name in CORE]
    assert build.description() == meant
    assert {each.endswith(tuple(EXTENSION_SUFFIXES)) for each in files} == {meant == "compiled"}


@pytest.fixture
def installed(tmp_path):
    """A small package as pip leaves it. Its compiled module fails as soon as it is imported."""
    package, record = tmp_path / "pack", tmp_path / "pack-1.dist-info" / "RECORD"
    package.mkdir(), record.parent.mkdir()
    shutil.copy(build.__file__, package)
    (package / "__init__.py").write_text("from pack import build")
    (package / "meter.py").write_text("")
    (package / "other.py").write_text("")
    (package / f"meter{EXTENSION_SUFFIXES[0]}").write_text("")
    hashes = {it.name: sha256(it.read_bytes()).digest() for it in package.glob("*.py")}
    rows = [
        f"pack/{name},sha256={urlsafe_b64encode(digest).rstrip(b'=').decode()},1"
        for name, digest in hashes.items()
    ]
    record.write_text("\n".join(rows))
    return tmp_path


def importing_the_meter(folder):
    lines = "import pack; print(pack.build.description()); import pack.meter"
    done = subprocess.run([sys.executable, "-c", lines], cwd=folder, capture_output=True, text=True)
    return done.stdout.strip(), EXTENSION_SUFFIXES[0] in done.stderr


def test_compiled_modules_are_used_while_the_source_is_as_installed(installed):
    assert importing_the_meter(installed) == ("compiled", True)


@pytest.mark.parametrize(
    "file", ["pack/meter.py", "pack/other.py", "pack/new.py", "pack-1.dist-info/RECORD"]
)
def test_an_edit_is_never_hidden_by_a_compiled_module(installed, file):
    (installed / file).write_text("EDITED = True")
    stale = "plain Python, since the source has changed since it was compiled"
    assert importing_the_meter(installed) == (stale, False)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """One that `start.py compile` has just compiled."""
    for file in ("skirmishlang/meter.py", "stdlib/common.skirm"):
        (tmp_path / file).parent.mkdir()
        (tmp_path / file).write_text("")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setattr(start, "HERE", tmp_path)
    monkeypatch.setattr(start, "COMPILED_FROM", tmp_path / "compiled-from")
    start.COMPILED_FROM.write_text(start.fingerprint())
    return tmp_path


def test_start_uses_the_compiled_build(checkout, capsys):
    (checkout / "skirmishlang/meter.pyc").write_text("")
    assert start.environment()["PYTHONPATH"] == str(start.COMPILED)
    assert not capsys.readouterr().err


@pytest.mark.parametrize("file", ["skirmishlang/meter.py", "stdlib/common.skirm", "stdlib/a.skirm"])
def test_start_falls_back_after_an_edit_and_says_so(checkout, capsys, file):
    (checkout / file).write_text("# edited")
    assert "PYTHONPATH" not in start.environment()
    assert "runs in plain Python" in capsys.readouterr().err


@pytest.mark.skipif(os.name == "nt", reason="There, the build looks for the compiler.")
def test_start_says_when_there_is_no_c_compiler(monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    with pytest.raises(SystemExit, match="needs a C compiler"):
        start.main(["compile"])


def test_only_a_long_plain_simulation_mentions_the_faster_build(skirmish, monkeypatch):
    Path("one.skirm").write_text(ONE_PAWN)
    command = "simulate", "one.skirm", "--battles", 2, "--jobs", 1
    assert "compile" not in skirmish(*command).output
    monkeypatch.setattr(experiments, "_LONG_SECONDS", 0)
    told = skirmish(*command)
    assert told.stderr.count("start.py compile") == (0 if build.IS_COMPILED else 1)
    assert "compile" not in told.stdout + skirmish(*command, "--json").output


def test_the_playground_gets_the_source_from_either_build(tmp_path):
    (tmp_path / "python.zip").write_bytes(python_archive())
    names = ZipFile(tmp_path / "python.zip").namelist()
    assert {f"skirmishlang/{name.replace('.', '/')}.py" for name in CORE} <= set(names)
    assert [name for name in names if name.endswith(tuple(EXTENSION_SUFFIXES))] == []


@pytest.mark.parametrize(
    ("opening", "closing", "times"),
    [("", "", 0), ("1 + (", ")", 40), ("max([", " for each x in [1]])", 25)],
)
def test_rules_that_nest_without_end_do_not_overflow_the_stack(opening, closing, times):
    rules = f"define f(n: Number) = if n < 0 then 0 else {opening * times}f(n + 1){closing * times}"
    for number in range(times):
        rules = rules.replace("each x in", f"each x{number} in", 1)
    rules += "\nstate total = 0\nat start of turn: set total = f(turn)"
    limits = Limits(call_depth=10**9, turn_steps=10**9, battle_steps=10**9)
    battle = game_of(ONE_PAWN + rules, limits=limits).battle()
    battle.begin(1)
    with pytest.raises(SkirmishError, match="nest too deeply"):
        battle.play()

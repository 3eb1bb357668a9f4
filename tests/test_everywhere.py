"""The same battle in any installation, on any Python, under any hash seed."""

import builtins
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from functools import cache
from pathlib import Path

import pytest

from skirmishlang.floats import added_up

ROOT = Path(__file__).parents[1]
GAME_WORDS = "chump|veteran|trooper|inradic|basic.hammer|fast.rules|spawn.point|commando|initiative"
# All that a plain install needs is pure Python, so any version can borrow this one's copies.
LIBRARIES = sysconfig.get_path("purelib")
SEARCHING = ("--bot", "Rangers=search", "--bot", "Raiders=search", "--max-turns", "2")


def log_of(scenario, folder, python=sys.executable, package=ROOT, options=(), **environment):
    log = folder / "battle.log"
    paths = {"PYTHONPATH": os.pathsep.join((str(package), LIBRARIES))}
    command = [python, "-S", "-m", "skirmishlang", "run", scenario, "--seed", "7", "--json"]
    subprocess.run(
        [*command, *options, "--log", log],
        cwd=folder,
        env=os.environ | paths | environment,
        check=True,
    )
    return log.read_bytes()


@cache
def other_python():
    on_path = [shutil.which(f"python3.{minor}") for minor in (13, 12, 14, 11)]
    managed = sorted(Path.home().glob(".pyenv/versions/3.1[1-9]*/bin/python"), reverse=True)
    for python in filter(None, [*managed, *on_path]):
        asked = [python, "-c", "import sys; print(sys.version_info[1])"]
        minor = subprocess.run(asked, capture_output=True, text=True, check=False).stdout.strip()
        if minor and int(minor) != sys.version_info[1]:
            return python
    return None


@pytest.mark.parametrize("scenario", ["old_wall", "crossroads", "landing_field", "lost_temple"])
def test_one_seed_gives_one_log(scenario, tmp_path):
    here = log_of(scenario, tmp_path, PYTHONHASHSEED="1")
    elsewhere = {"PYTHONHASHSEED": "2", "LC_ALL": "C", "PYTHONUTF8": "0"}
    assert log_of(scenario, tmp_path, other_python() or sys.executable, **elsewhere) == here


def test_search_decides_alike_under_another_python(tmp_path):
    if other_python() is None:
        pytest.skip("there is no second version of Python here")
    here = log_of("old_wall", tmp_path, options=SEARCHING, PYTHONHASHSEED="1")
    assert b'"by":"search"' in here
    there = log_of("old_wall", tmp_path, other_python(), options=SEARCHING, PYTHONHASHSEED="2")
    assert there == here


def test_floats_are_added_as_python_3_11_adds_them():
    assert added_up([0.1] * 10) == 0.9999999999999999


@pytest.mark.parametrize(
    "command",
    [
        ("run", "old_wall", "--seed", 7, *SEARCHING, "--report", "battle.html"),
        ("odds", "old_wall", "--samples", 2, "--max-turns", 1, "--bot", "Raiders=random"),
        ("simulate", "old_wall", "--battles", 2, "--jobs", 1),
    ],
    ids=lambda command: command[0],
)
def test_no_float_goes_through_sum(command, skirmish, monkeypatch):
    """Its last bit changed in Python 3.12, which a comparison of logs would seldom catch."""
    real, callers = sum, set()

    def watched(values, start=0):
        total, caller = real(values, start), sys._getframe(1)
        if isinstance(total, float) and caller.f_globals["__name__"].startswith("skirmishlang"):
            callers.add((caller.f_code.co_filename, caller.f_lineno))
        return total

    monkeypatch.setattr(builtins, "sum", watched)
    skirmish(*command)
    assert callers == set()


def test_a_wheel_runs_its_scenarios_outside_the_checkout(tmp_path):
    installed = tmp_path / "installed"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", installed, ROOT], check=True)
    assert (installed / "skirmishlang/shipped/starters").is_dir()
    for scenario in ("old_wall", "crossroads"):
        assert log_of(scenario, tmp_path, package=installed) == log_of(scenario, tmp_path)


def test_python_knows_no_game():
    files = [p for p in (ROOT / "skirmishlang").rglob("*.*") if "__pycache__" not in p.parts]
    files = [p for p in files if p.suffix not in (".png", ".zip")]
    assert len(files) > 100
    assert [p.name for p in files if re.search(GAME_WORDS, p.read_text("utf-8"), re.I)] == []

"""The same battle in any installation, on any Python, under any hash seed."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
GAME_WORDS = "chump|veteran|trooper|inradic|basic.hammer|fast.rules|spawn.point|commando|initiative"
# All that a plain install needs is pure Python, so any version can borrow this one's copies.
LIBRARIES = sysconfig.get_path("purelib")


def log_of(scenario, folder, python=sys.executable, package=ROOT, **environment):
    log = folder / "battle.log"
    paths = {"PYTHONPATH": os.pathsep.join((str(package), LIBRARIES))}
    command = [python, "-S", "-m", "skirmishlang", "run", scenario, "--seed", "7", "--json"]
    subprocess.run(
        [*command, "--log", log], cwd=folder, env=os.environ | paths | environment, check=True
    )
    return log.read_bytes()


def other_python():
    on_path = [shutil.which(f"python3.{minor}") for minor in (13, 12, 14, 11)]
    managed = sorted(Path.home().glob(".pyenv/versions/3.1[1-9]*/bin/python"), reverse=True)
    for python in filter(None, [*managed, *on_path]):
        asked = [python, "-c", "import sys; print(sys.version_info[1])"]
        minor = subprocess.run(asked, capture_output=True, text=True, check=False).stdout.strip()
        if minor and int(minor) != sys.version_info[1]:
            return python
    return pytest.skip("there is no second version of Python here")


@pytest.mark.parametrize("scenario", ["old_wall", "crossroads", "landing_field", "lost_temple"])
def test_one_seed_gives_one_log(scenario, tmp_path):
    here = log_of(scenario, tmp_path, PYTHONHASHSEED="1")
    assert log_of(scenario, tmp_path, PYTHONHASHSEED="2", LC_ALL="C", PYTHONUTF8="0") == here
    assert log_of(scenario, tmp_path, other_python(), PYTHONHASHSEED="3") == here


def test_a_wheel_runs_its_scenarios_outside_the_checkout(tmp_path):
    installed = tmp_path / "installed"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", installed, ROOT], check=True)
    assert (installed / "skirmishlang/shipped/starters").is_dir()
    for scenario in ("old_wall", "crossroads"):
        assert log_of(scenario, tmp_path, package=installed) == log_of(scenario, tmp_path)


def test_python_knows_no_game():
    files = [p for p in (ROOT / "skirmishlang").rglob("*.*") if "__pycache__" not in p.parts]
    assert len(files) > 100
    assert [p.name for p in files if re.search(GAME_WORDS, p.read_text("utf-8"), re.I)] == []

import gc
import json
import os

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from skirmishlang.cli import main

os.environ["SKIRMISH_TRACEBACK"] = "1"  # a crash must fail its test, not become a polite message
# Without bytecode, each command that a test starts would first compile all our source.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for each in items:
        if {"built", "chromium"} & {*each.fixturenames}:
            each.add_marker("slow")


def pytest_collection_finish():
    """Without this, a sixth of the time goes on looking for cycles among what lasts."""
    gc.freeze()
    gc.set_threshold(200_000)


@pytest.fixture(autouse=True)
def no_practice(request, monkeypatch):
    """Practice takes seconds for each small game, so only tests that ask for it have it."""
    if "practice" not in request.fixturenames:
        monkeypatch.setattr("skirmishlang.bots.general.practice.STEPS_TO_PRACTISE", 0)


@pytest.fixture
def practice():
    """Name this in a test whose bots are to practise."""


@pytest.fixture
def skirmish(tmp_path, monkeypatch):
    """Runs the command in an empty folder. With --json, the result has `.json`."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments, status=0, input=None):
        arguments = [str(each) for each in arguments]
        result = CliRunner().invoke(main, arguments, input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        if "--json" in arguments and status != 2:
            result.json = json.loads(result.stdout)
        return result

    return call

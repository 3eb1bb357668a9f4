import shlex

import pytest

from skirmishlang.tools.new import KINDS


def run_as_told(skirmish, commands):
    for command in commands:
        words = shlex.split(command.replace("--battles 200", "--battles 2 --jobs 1"))
        assert words[0] == "skirmish"
        seed = ["--seed", 1] if words[1] in ("run", "simulate") else []
        answer = skirmish(*words[1:], *seed, "--json").json
        assert answer["diagnostics"] == []
        assert words[1] != "run" or answer["outcome"] == "victory"


@pytest.mark.parametrize("kind", KINDS)
def test_a_starter_runs_as_it_says(skirmish, tmp_path, kind):
    (tmp_path / "our club").mkdir()
    made = skirmish("new", kind, "our club/dusk_raid.skirm", "--json").json
    assert made["commands"][0].startswith(("skirmish run ", "skirmish campaign start "))
    assert '"Dusk Raid"' in (tmp_path / "our club" / "dusk_raid.skirm").read_text()
    run_as_told(skirmish, made["commands"])
    assert skirmish("check", *made["files"], "--json").json["diagnostics"] == []
    skirmish("fmt", "--check", *made["files"])


@pytest.mark.parametrize("name", ["plain", "v1.2", "-Ann's {é} #1.SKIRM", "my_file My Title"])
def test_any_ordinary_name_will_do(skirmish, name):
    made = skirmish("new", "--json", "ruleset", "--", name).json
    assert made["files"][0].lower() == name.lower().removesuffix(".skirm") + ".skirm"
    run_as_told(skirmish, made["commands"][:1])


@pytest.mark.parametrize("there", ["game.skirm", "game_battle.skirm"])
def test_nothing_is_overwritten_and_nothing_is_left_behind(skirmish, tmp_path, there):
    (tmp_path / there).write_text("mine")
    assert "such a file already" in skirmish("new", "ruleset", "game", status=1).stderr
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {there: "mine"}


@pytest.mark.parametrize(
    ("name", "why"), [("no/such.skirm", "no folder"), (".", "a folder"), ('6".skirm', "quotes")]
)
def test_a_bad_place_is_refused(skirmish, tmp_path, name, why):
    assert why in skirmish("new", "scenario", name, status=1).stderr
    assert not list(tmp_path.iterdir())

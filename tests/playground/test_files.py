import re
from base64 import b64decode, b64encode
from pathlib import Path

import pytest

from skirmishlang.playground.site.examples import examples
from skirmishlang.shipped_files import shipped
from tests.playground.asking import DUEL, Refusal, ask, shipped_work, work_of

CLUB = 'house rules "Club"\namends simplified\nset melee_hit = 2+\n'


def opened(*files, work=None):
    files = [(name, b64encode(content).decode()) for name, content in files]
    return ask("open_files", work=work or work_of(DUEL), files=files)


def errors_in(work):
    found = ask("check", work=work, name=work.get("shown", work["main"]))
    return [each["message"] for each in found["mistakes"] if each["severity"] == "error"]


def test_a_saved_bundle_plays_the_same_on_the_command_line_and_opens_again(skirmish):
    work = work_of(DUEL, ["club.skirm"], ['speed=3"'], club=CLUB)
    saved = ask("save_bundle", work=work | {"files": work["files"] | {"spare.skirm": ""}})
    assert saved["left_out"] == ["spare.skirm"]
    bundle = b64decode(saved["content"])
    Path("a.skirmz").write_bytes(bundle)
    there = skirmish("run", "a.skirmz", "--seed", 4, "--json").json
    assert there["state_hash"] == ask("run", work=work, seed="4")["state_hash"]
    assert opened(("a.skirmz", bundle)) == {"work": work, "is_new": True, "notes": []}


def test_a_bundle_keeps_its_own_copy_of_rules_that_differ_from_ours():
    rules = shipped("stdlib")["simplified"].read_text(encoding="utf-8") + "# of long ago\n"
    work = work_of(DUEL, **{"shipped_rules/games/simplified": rules})
    bundle = b64decode(ask("save_bundle", work=work)["content"])
    again = opened(("a.skirmz", bundle))["work"]
    assert again["files"]["shipped_rules/games/simplified.skirm"] == rules
    assert errors_in(again) == []


def test_a_bundle_that_uses_a_file_from_above_opens(skirmish):
    Path("club.skirm").write_text(CLUB)
    Path("in").mkdir()
    Path("in/a.skirm").write_text(DUEL + 'uses "../club.skirm"\n')
    skirmish("pack", "in/a.skirm", "-o", "a.skirmz")
    work = opened(("a.skirmz", Path("a.skirmz").read_bytes()))["work"]
    assert CLUB in work["files"].values()
    assert errors_in(ask("open_link", fragment=ask("share", work=work))) == []


def test_a_scenario_is_new_work_and_rules_join_the_open_work():
    assert opened(("club.skirm", CLUB.encode()), ("b.skirm", DUEL.encode("utf-16"))) == {
        "work": {
            "files": {"club.skirm": CLUB, "b.skirm": DUEL},
            "main": "b.skirm",
            "with": ["club.skirm"],
            "set": [],
        },
        "is_new": True,
        "shown": "b.skirm",
        "notes": [],
    }
    joined = opened(("club.skirm.txt", CLUB.encode()))
    assert (joined["work"], joined["is_new"]) == (work_of(DUEL, ["club.skirm"], club=CLUB), False)


def test_opened_house_rules_are_added_once_and_only_to_their_own_game():
    used = opened(("club.skirm", CLUB.encode()), work=work_of(DUEL + 'uses "club.skirm"\n'))
    assert (used["work"]["with"], used["notes"]) == ([], [])
    other = opened(("club.skirm", CLUB.encode()), work=shipped_work("river_crossing"))
    assert other["work"]["with"] == []
    assert other["notes"] == ["club.skirm is not in force, since it is for another game."]


def test_a_file_never_replaces_another_in_the_open_work():
    assert opened(("club.skirm", CLUB.encode()), work=work_of(DUEL, club="# mine"))["is_new"]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ([("a.png", b"\x89PNG\x00\x01\x02\x03\x04")], "not a text file"),
        ([("a.skirmz", b"PK broken")], "damaged"),
        ([("a.skirmz", b"PK"), ("b.skirm", b"")], "on its own"),
        ([("big.skirm", b"#" * 600_000)], "file_bytes.*Only the command line"),
        ([("b.skirm", b""), ("b.txt", b"")], "twice"),
    ],
)
def test_a_bad_file_gets_a_sentence(files, reason):
    with pytest.raises(Refusal, match=reason):
        opened(*files)


@pytest.mark.parametrize("kind", ["scenario", "house-rules", "ruleset", "campaign"])
@pytest.mark.parametrize("battle", ["old_wall", "river_crossing"])
def test_a_new_file_is_part_of_a_battle_that_runs(kind, battle):
    made = ask("new_file", work=shipped_work(battle), kind=kind, name="Our club")
    found = ask("check", work=made["work"], name=made["shown"])
    assert (made["shown"], found["mistakes"]) == ("Our club.skirm", [])
    assert made["shown"] in found["used_files"]
    assert "skirmish " not in made["work"]["files"][made["shown"]]


def rules_in_force(work):
    used = ask("check", work=work, name=work["main"])["used_files"]
    return set(used) - {work["main"]}, work["set"]


@pytest.mark.parametrize(
    ("work", "is_a_copy"),
    [
        (work_of(DUEL, ["club.skirm"], ["melee_hit=2+"], club=CLUB), False),
        (work_of(DUEL + 'uses "club.skirm", weather\n', club=CLUB), True),
        (shipped_work("river_crossing", house_rules=["b.skirm"], b='house rules "B"\n'), True),
    ],
    ids=["added", "named in the scenario", "another game"],
)
def test_a_new_scenario_keeps_the_rules_in_force(work, is_a_copy):
    made = ask("new_file", work=work, kind="scenario", name="next one")
    assert rules_in_force(made["work"]) == rules_in_force(work)
    assert ask("check", work=made["work"], name=made["shown"])["title"] == "Next One"
    assert (errors_in(made["work"]), bool(made["notes"])) == ([], is_a_copy)


def test_a_new_game_is_work_of_its_own():
    work = work_of(DUEL, ["club.skirm"], club=CLUB)
    made = ask("new_file", work=work, kind="ruleset", name="b")
    assert (made["is_new"], list(made["work"]["files"])) == (True, ["b.skirm", "b_battle.skirm"])


def test_new_house_rules_change_nothing_until_an_example_is_switched_on():
    work = ask("new_file", work=work_of(DUEL), kind="house-rules", name="b")["work"]
    text = work["files"]["b.skirm"]
    code = [line for line in text.splitlines() if line and not line.startswith("#")]
    assert code == ['house rules "B"', '"How we play it at the club."', "amends simplified"]
    work["files"]["b.skirm"] = re.sub("(?m)^# (?=[a-z ])", "", text)
    assert "\nset melee_hit" in work["files"]["b.skirm"]
    assert errors_in(work) == []


@pytest.mark.parametrize("name", ["", "A", "a.skirm", "a?b", "../b"])
def test_a_new_file_needs_a_free_name(name):
    with pytest.raises(Refusal, match=r"needs a name|already|not a name|climbs"):
        ask("new_file", work=work_of(DUEL), kind="scenario", name=name)


def test_everything_shipped_is_an_example_that_opens_without_a_mistake():
    found = examples()
    assert {each["name"] for each in found} == {*shipped("scenarios"), *shipped("stdlib")}
    for each in found:
        assert errors_in(each["work"]) == [], each["name"]
        assert (ask("board", work=each["work"]) is None) == (
            each["kind"] in ("library", "campaign")
        )


@pytest.mark.parametrize("name", ["inradic", "weather", "core"])
def test_a_change_to_an_example_of_rules_is_what_counts(name):
    work = next(each["work"] for each in examples() if each["name"] == name)
    work["files"][list(work["files"])[-1]] += "set nonsense = 1\n"
    assert "nonsense" in errors_in(work)[0]

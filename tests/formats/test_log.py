import json
import os
from fractions import Fraction
from pathlib import Path

import pytest

from skirmishlang.dice import Alike, Dice, Die, Kept
from skirmishlang.engine import events
from skirmishlang.formats.log import VERSION, log_text, parse_log, read_log
from skirmishlang.formats.stored_values import store, value_from
from skirmishlang.geometry.shapes import Circle, Point, rectangle
from skirmishlang.limits import Limits
from skirmishlang.loading import load
from skirmishlang.values import JOKER, Card, Target, Word
from tests.cases import fought, game_of
from tests.release.kept import format_version

LOG = Path("battle.log")
KEPT = format_version(VERSION) / "every_event.log"


@pytest.fixture
def lines(skirmish):
    skirmish("run", "crossroads", "--seed", 5, "--log", LOG, "--set", "shoot_on=5+", "--json")
    return LOG.read_text().splitlines(keepends=True)


def first(lines, event):
    return next(n for n, line in enumerate(lines) if json.loads(line).get("event") == event)


def refusal(skirmish, lines, *flags):
    LOG.write_text("".join(lines))
    said = skirmish("replay", LOG, *flags, "--json", status=1).json["diagnostics"]
    return said[0]["code"], said[0]["line"]


def test_replay_reaches_the_state_of_the_run(skirmish):
    ran = skirmish(
        "run", "old_wall", "--seed", 5, "--bot", "Raiders=random", "--log", LOG, "--json"
    )
    del ran.json["expectations"], ran.json["unused"]
    assert skirmish("replay", LOG, "--verify", "--json").json == ran.json


def test_a_log_holds_every_source_and_no_path(lines):
    header = json.loads(lines[0])
    assert {"crossroads.skirm", "shipped_rules/core.skirm"} <= header["sources"].keys()
    assert header["options"]["set"] == ["shoot_on=5+"]
    assert str(Path(__file__).parents[2]) not in "".join(lines)


def test_replay_runs_no_rule(skirmish, lines):
    header = json.loads(lines[0])
    header["sources"] = dict.fromkeys(header["sources"], "not rules at all")
    LOG.write_text("".join([json.dumps(header) + "\n", *lines[1:]]))
    reached = skirmish("replay", LOG, "--json").json["state_hash"]
    assert reached == json.loads(lines[-1])["state_hash"]


@pytest.mark.parametrize("event", ["rolled", "moved", "phase_began", "lifted"])
def test_verify_finds_a_missing_event(skirmish, lines, event):
    gone = first(lines, event)
    del lines[gone]
    assert refusal(skirmish, lines, "--verify") == ("altered-log", gone + 1)
    assert refusal(skirmish, lines)[0] == "altered-log"


def test_verify_finds_a_roll_that_changes_no_state(skirmish, lines):
    number = first(lines, "rolled")
    event = json.loads(lines[number])
    lines[number] = json.dumps(event | {"faces": [event["faces"][0] % 6 + 1]}) + "\n"
    assert refusal(skirmish, lines, "--verify") == ("altered-log", number + 1)


def test_verify_finds_an_altered_opening(skirmish, lines):
    lines[0] = lines[0].replace('"radius":0.5', '"radius":0.4', 1)
    assert refusal(skirmish, lines, "--verify") == ("altered-log", 1)


@pytest.mark.parametrize("kept", [0.4, 0.7, 0.999])
def test_a_log_that_was_cut_short_replays_as_far_as_it_goes(skirmish, lines, kept):
    rest = "".join(lines[1:])
    LOG.write_text(lines[0] + rest[: int(len(rest) * kept)])
    answer = skirmish("replay", LOG, "--verify", "--json").json
    assert [(d["severity"], d["code"]) for d in answer["diagnostics"]] == [("warning", "short-log")]
    assert answer["turns"] >= 1


def test_a_log_that_was_saved_on_windows_opens(skirmish, lines):
    LOG.write_bytes(b"\xef\xbb\xbf" + "".join(lines).replace("\n", "\r\n").encode())
    assert skirmish("replay", LOG, "--verify", "--json").json["diagnostics"] == []


@pytest.mark.parametrize(
    "line",
    [
        "rubbish",
        "[]",
        '{"event":"exploded","cause":["a",1]}',
        '{"event":"lifted","model":-1,"status":"removed","cause":["a",1]}',
        '{"event":"placed","model":0,"point":[NaN,0],"cause":["a",1]}',
        '{"event":"changed","owner":null,"slot":99,"value":1,"cause":["a",1]}',
        '{"event":"picked","number":1,"cause":["a",1],'
        '"item":{"dice":[1,99999999999999999999,"d",0,null,[],[],0]}}',
        "[" * 100_000,
    ],
    ids=lambda line: line[:20],
)
def test_a_damaged_line_is_named(skirmish, lines, line):
    lines[7] = line + "\n"
    assert refusal(skirmish, lines) == ("damaged-log", 8)


def test_a_grid_must_fill_its_board(skirmish, lines):
    lines[0] = lines[0].replace('"grid":null', '"grid":["squares",1,1,1e-300]', 1)
    assert refusal(skirmish, lines) == ("damaged-log", 1)


def test_a_newer_log_is_refused(skirmish, lines):
    lines[0] = lines[0].replace(f'"version":{VERSION}', '"version":999', 1)
    assert refusal(skirmish, lines) == ("newer-format", 1)


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_log_of_every_version_still_opens(skirmish, version):
    """Never make these files again. Plain `replay` runs no rule, so no new rule can fail this."""
    kept = format_version(version) / "every_event.log"
    answer = skirmish("replay", kept, "--report", "a.html", "--json").json
    assert (answer["winner"], answer["turns"], answer["diagnostics"]) == ("Red", 2, [])
    assert answer["state_hash"] == json.loads(kept.read_text().splitlines()[-1])["state_hash"]
    assert "a cry goes up" in " ".join(skirmish("replay", kept, "--full").output.split())
    assert "out/every_event.skirm" in skirmish("unpack", kept, "out").output.replace("\\", "/")


def test_the_newest_kept_logs_have_every_event_and_are_written_byte_for_byte():
    kept = {path: read_log(path, Limits()) for path in (KEPT, KEPT.with_name("undone.log"))}
    kinds = {each for each in vars(events).values() if isinstance(each, type)}
    kinds = {each for each in kinds if issubclass(each, events.Event)} - {events.Event}
    assert {type(each.event) for log in kept.values() for each in log.happenings} == kinds
    assert all(log_text(log).encode() == path.read_bytes() for path, log in kept.items())


def test_the_manual_names_every_key_of_the_log():
    manual = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
    lines = list(map(json.loads, KEPT.read_text().splitlines()))
    opening = lines[0]["opening"]
    pieces = [opening[each][0] for each in ("sides", "units", "models", "terrain")]
    words = {key for each in (*lines[:-1], lines[0]["options"], opening, *pieces) for key in each}
    words |= {each["event"] for each in lines[1:-1]}
    assert [each for each in sorted(words) if f"`{each}`" not in manual] == []


@pytest.mark.parametrize(
    ("limit", "value"),
    [
        ("log_bytes", 9000),
        ("source_bytes", 900),
        ("models", 5),
        ("list_items", 50),
        ("battle_steps", 200),
    ],
)
def test_a_log_past_a_limit_is_refused(skirmish, limit, value):
    for command in (["replay"], ["unpack", "out"], ["export", "-o", "out.skirm"]):
        flags = [*command[1:], "--limit", f"{limit}={value}"]
        said = skirmish(command[0], KEPT, *flags, status=1).output
        assert f"`{limit}` of {value:,}" in " ".join(said.split())
    assert os.listdir() == []


def test_a_log_past_64_megabytes_is_refused_and_a_flag_lets_it_in(skirmish):
    LOG.write_bytes(KEPT.read_bytes().ljust(64 * 2**20 + 1))
    assert "`log_bytes` of 67,108,864" in skirmish("replay", LOG, "--json", status=1).output
    skirmish("replay", LOG, "--json", "--limit", "log_bytes=70000000")
    LOG.unlink()


def test_short_lines_cannot_ask_for_endless_work(skirmish, lines):
    turns = [f'{{"event":"turn_began","turn":{n},"cause":["a",1]}}\n' for n in range(1, 999)]
    assert refusal(skirmish, [lines[0], *turns], "--limit", "battle_steps=9999")[0] == "limit"
    assert refusal(skirmish, [lines[0], *[lines[first(lines, "acted")]] * 300]) == ("limit", 202)


def test_a_number_that_no_rule_could_make_is_refused(skirmish, lines):
    value = {"fraction": [10**400 + 1, 2]}
    lines[7] = json.dumps({"event": "picked", "number": 1, "item": value, "cause": ["a", 1]}) + "\n"
    assert refusal(skirmish, lines) == ("limit", 8)


def test_every_sort_of_value_comes_back_as_it_went():
    state = (
        game_of('scenario "A"\nprofile P\nboard 9" x 9"\nside S:\n  U: P at (1, 1)').battle().state
    )
    model = state.board.models[0]
    dice = Dice(Kept(Alike(2, Die("odd", (1, Fraction(1, 2)), ((1,),))), -1), 1, Fraction(50, 127))
    values = (
        *(None, True, 3, Fraction(1, 3), 3.0, float("inf"), "bad", Word("bad"), Target(4)),
        *(Card(7, "H"), JOKER, Dice.numbered(1, 6), Dice.numbered(1, 66), dice, Point(1.0, 2.0)),
        *(Circle(1.0, 2.0, 3.0), rectangle(Point(0.0, 0.0), Point(1.0, 1.0)), ((1.0, 2.0), ())),
        *(model, model.unit, model.side, model.profile),
    )
    back = value_from(json.loads(json.dumps(store(values))), state)
    assert [(each, type(each)) for each in back] == [(each, type(each)) for each in values]


def test_a_log_that_is_read_is_written_again_as_it_was():
    text = log_text(fought(load("river_crossing"), max_turns=1))  # it has kinds `like` others
    assert log_text(parse_log(text.encode(), "a.log", Limits())) == text

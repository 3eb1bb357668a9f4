"""What a release wrote still opens, whole. README.md says what to do if one of these fails."""

import json
from pathlib import Path

import pytest

import skirmishlang
from tests.browser import chromium, visit  # noqa: F401
from tests.playground.asking import Page
from tests.release.kept import RELEASES, Kept, kept, results_of

STORAGE = Path(skirmishlang.__file__).parent / "playground" / "page" / "storage.js"
_READ_IN_THE_BROWSER = """async ([code, stored]) => {
    Object.assign(localStorage, stored);
    const storage = await import("data:text/javascript," + encodeURIComponent(code));
    const game = storage.readGame() ?? new storage.Shelf("game", () => true).read("kept");
    return [storage.keptWork.all(), storage.lastOpened(), game];
}"""
# The kept files that a deliberate correction plays differently, each with the first line that
# differs, as in {"0.1.0/logs/nested_dice.log": 8}. A bundle has no such line, so give it None.
CORRECTED = {
    "0.1.0/logs/nested_dice.log": 8,
    "0.1.0/saves/nested_dice.log": 8,
    "0.1.0/saves/nested_dice_earlier.log": 8,
}
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda each: each.name)


def ending(answer):
    return {key: answer[key] for key in ("turns", "outcome", "winner", "state_hash")}


@pytest.mark.parametrize("log", kept("logs") + kept("saves"), ids=str)
def test_a_log_replays_to_the_same_state(skirmish, log):
    assert ending(skirmish("replay", log.copied(), "--json").json) == log.result


@pytest.mark.parametrize("log", kept("logs") + kept("saves"), ids=str)
def test_a_log_verifies(skirmish, log):
    differs = [("other-revision", CORRECTED[str(log)])] if str(log) in CORRECTED else []
    said = skirmish("replay", log.copied(), "--verify", "--json", status=len(differs)).json
    errors = [each for each in said["diagnostics"] if each["severity"] == "error"]
    assert [(each["code"], each["line"]) for each in errors] == differs


@pytest.mark.parametrize("log", [it for it in kept("logs") if "squares" in str(it)], ids=str)
def test_a_log_of_a_grid_is_exported_with_the_shapes_that_it_had(skirmish, log):
    skirmish("export", log.copied(), "-o", "again.skirm")
    assert "set whole_cells = no" in Path("again.skirm").read_text("utf-8")


@pytest.mark.parametrize("save", kept("saves"), ids=str)
def test_a_saved_game_resumes_where_it_stopped_and_plays_to_the_end(skirmish, save):
    resumed = skirmish("play", "--resume", save.copied(), "--json").json
    before = (path := Path(resumed["saved"])).read_bytes()
    if str(save) not in CORRECTED:
        assert (ending(resumed), before) == (save.result, save.content)
    played = skirmish("play", "--resume", path, "--json", input="auto phase\n\n" * 999).json
    assert path.read_bytes().startswith(before)
    assert json.loads(path.read_bytes().splitlines()[-1])["end"]
    replayed = skirmish("replay", path, "--json").json
    assert (ending(replayed), replayed["diagnostics"]) == (ending(played), [])


@pytest.mark.parametrize("bundle", kept("bundles"), ids=str)
def test_a_bundle_gives_the_same_battle_packed_and_unpacked(skirmish, bundle):
    path, terms = bundle.copied(), ["--seed", 3, "--max-turns", 5, "--json"]
    packed = ending(skirmish("run", path, *terms).json)
    assert packed == bundle.result or str(bundle) in CORRECTED
    _, *command = skirmish("unpack", path, "loose", "--json").json["command"].split()
    assert ending(skirmish(*command, *terms).json) == packed


@each_release
def test_a_link_opens_and_plays(release):
    page = Page()
    work = page.ask("open_link", fragment=(release / "link.txt").read_text().strip())
    assert work == results_of(release)["playground"]["work"]
    # A link holds no shipped rules, so its battle may go another way once they are corrected.
    assert page.ask("run", work=work, seed="3")["outcome"] == "victory"


@each_release
def test_what_a_browser_has_stored_opens_and_its_game_goes_on(release, visit, tmp_path):  # noqa: F811
    stored = json.loads(Kept(release, "storage.json").content)
    (blank := tmp_path / "blank.html").write_text("<title>Blank</title>")
    given = [STORAGE.read_text("utf-8"), stored]
    found, last_opened, game = visit(blank).evaluate(_READ_IN_THE_BROWSER, given)
    (entry,), work = found["kept"], results_of(release)["playground"]["work"]
    assert {key: entry[key] for key in work} == work
    assert (entry["id"], entry["title"], entry["shown"]) == (last_opened, "The Ford", "club.skirm")
    (games_key,) = (key for key in stored if key.startswith("skirmishlang.game"))
    page = Page()
    page.ask("match.resume", log=game["log"])
    assert page.ask("match.log") == json.loads(stored[games_key])["log"]
    page.ask("match.auto")
    assert page.ask("match.log").removeprefix(game["log"]).startswith('{"event"')

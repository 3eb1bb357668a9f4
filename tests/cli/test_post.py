import subprocess
import sys
from pathlib import Path

import pytest

from tests.live.tabletop import FORD
from tests.release.kept import format_version

AUTO = "auto phase\n" * 12


def words(result):
    return " ".join(result.output.split())


@pytest.fixture
def started(skirmish):
    Path("ford.skirm").write_text(FORD)
    flags = "--as", "red", "--seed", 3, "--save", "red.log", "-o", "1.turn", "--max-turns", 2
    return skirmish("post", "start", "ford.skirm", *flags, input=AUTO)


def test_each_is_told_the_limits_and_then_what_the_other_did(skirmish, started):
    joined = words(
        skirmish("post", "join", "1.turn", "--save", "b.log", "-o", "2.turn", input=AUTO)
    )
    assert all("holds the seed and every secret" in each for each in (words(started), joined))
    assert joined.index("Letter 1, from Red:") < joined.index("Hawk") < joined.index("Blue may")
    for letter in (["2.turn"], []):  # It is told again if the player stops before answering.
        told = words(skirmish("post", "play", "red.log", *letter, input=""))
        assert "Letter 2, from Blue: Blue: Grim moves" in told and "Hawk shoots" not in told


def test_another_process_plays_the_other_side_to_the_end(skirmish, started):
    def blue(*words):
        command = [sys.executable, "-m", "skirmishlang", "post", *words, "-o", "2.turn"]
        subprocess.run(command, input=AUTO.encode(), check=True, capture_output=True)

    blue("join", "1.turn", "--save", "blue.log")
    skirmish("post", "play", "red.log", "2.turn", "-o", "1.turn", input=AUTO)
    blue("play", "blue.log", "1.turn")
    end = skirmish("post", "play", "red.log", "2.turn", "--json", input="").json
    flags = "--as", "Red", "--as", "Blue", "--seed", 3, "--max-turns", 2, "--json"
    together = skirmish("play", "ford.skirm", *flags, input=AUTO * 2).json
    assert (end["state_hash"], end["next"], end["letter"]) == (together["state_hash"], None, None)
    skirmish("export", "red.log", "-o", "again.skirm")


def test_the_story_keeps_the_other_sides_secrets(skirmish):
    order = "1 charge\npass\n"
    first = skirmish("post", "start", "cropley_heath", "--as", "King", "--json", input=order).json
    assert '"word":"charge"' in Path(first["saved"]).read_text()
    told = words(skirmish("post", "join", first["letter"], input="look\n"))
    assert "gets its orders" in told and "sealed order is now" not in told
    assert "sealed order charge" not in told


def test_a_refused_letter_leaves_the_game_as_it_was(skirmish, started):
    before = Path("red.log").read_bytes()
    Path("cut.turn").write_text(Path("1.turn").read_text()[:900])
    for arguments, code in (
        (["play", "red.log", "1.turn"], "own-letter"),
        (["play", "red.log", "cut.turn"], "short-letter"),
        (["play", "red.log", "ford.skirm"], "not-a-letter"),
        (["play", "1.turn", "red.log"], "not-a-saved-game"),
        (["play", "red.log", "--leave", "nonsense"], "bad-order"),
        (["resend", "red.log", "-o", "ford.skirm"], "file-exists"),
        (["resend", "red.log", "--letter", "2"], "no-letter"),
        (["join", "1.turn", "--save", "red.log"], "file-exists"),
        (["join", "1.turn", "--save", "x.log", "-o", "x.log"], "file-exists"),
        (["join", "1.turn", "--as", "Green"], "unknown-side"),
        (["start", "ford.skirm", "--as", "Red", "--bot", "Blue=random"], "one-player"),
    ):
        said = skirmish("post", *arguments, "--json", status=1).json["diagnostics"]
        assert [each["code"] for each in said] == [code]
    refusal = skirmish("post", "join", "1.turn", "--save", "red.log", "--json", status=1).json
    assert "`skirmish post play red.log`" in refusal["diagnostics"][0]["help"]
    assert "game-by-post" in skirmish("play", "--resume", "red.log", status=1).output
    assert Path("red.log").read_bytes() == before and len(list(Path().iterdir())) == 4


class Killed(BaseException):
    pass


def test_a_kill_at_any_write_loses_nothing(skirmish, started, monkeypatch):
    skirmish("post", "join", "1.turn", "--save", "blue.log", "-o", "2.turn", input=AUTO)
    before, replace = Path("red.log").read_bytes(), Path.replace
    play = "post", "play", "red.log", "-o", "3.turn", "--json"
    skirmish(*play, "2.turn", input=AUTO)
    wanted, writes = Path("3.turn").read_text(), []

    def mortal(draft, target):
        writes.append(target.name)
        if len(writes) == fatal:
            raise Killed
        return replace(draft, target)

    for fatal in range(1, 20):
        Path("red.log").write_bytes(before)
        Path("3.turn").unlink()
        writes.clear()
        with monkeypatch.context() as patched, pytest.raises(Killed):
            patched.setattr(Path, "replace", mortal)
            skirmish(*play, "2.turn", input=AUTO)
        assert not Path("3.turn").exists()
        if skirmish(*play, *["2.turn"] * (fatal == 1), input=AUTO).json["letter"] is None:
            skirmish("post", "resend", "red.log", "-o", "3.turn")
        assert Path("3.turn").read_text() == wanted
        if writes[-1] == "3.turn":
            break
    assert fatal > 3 and writes[-2:] == ["red.log", "3.turn"]


def test_a_player_who_has_lost_the_game_joins_again(skirmish, started):
    skirmish("post", "join", "1.turn", "--save", "blue.log", input=AUTO)
    every = skirmish("post", "resend", "blue.log", "--all", "--json").json["letter"]
    again = skirmish("post", "join", every, "--as", "Red", "--json", input="").json
    assert (again["side"], again["next"], again["letters"]) == ("Red", "Red", 2)


def test_the_kept_letters_and_their_saved_game_still_open(skirmish):
    """Never make these files again."""
    kept = format_version(1)
    Path("red.log").write_bytes((format_version(2) / "by_post.log").read_bytes())
    assert skirmish("post", "join", kept / "first.turn", "--json", input="").json["next"] == "Blue"
    taken = skirmish("post", "play", "red.log", kept / "second.turn", "--json", input="").json
    assert (taken["letters"], taken["next"]) == (2, "Red")

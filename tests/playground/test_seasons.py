"""A season at the worker's level. What is kept and drawn is tested in test_club.py."""

import json
from base64 import b64decode, b64encode

import pytest

from skirmishlang.campaign.league import League
from skirmishlang.campaign.ledger import parse_ledger
from skirmishlang.campaign.overview import Overview
from skirmishlang.formats.bundle import parse_bundle
from skirmishlang.limits import Limits
from skirmishlang.playground.site.examples import examples
from skirmishlang.playground.worker.club import season as worker
from tests.playground.asking import Page, Refusal, ask
from tests.playground.club import CAMPAIGN, feud, force


class Organiser:
    """It keeps only what the browser does, and Python forgets all between two requests."""

    def __init__(self, work=None, seed="1"):
        self.page = Page()
        self.view = {"ledger": self.page.ask("match.season.found", work=work or feud(), seed=seed)}
        self.do("go_on", people=[])

    def ask(self, request, **given):
        return self.page.ask(f"match.season.{request}", ledger=self.view["ledger"], **given)

    def send(self, task, forgets=True):
        if forgets:
            worker._known.cache_clear()
        self.view = self.ask("do", task=task)
        assert all(each["code"] != "our-fault" for each in self.view["mistakes"])
        return self.view

    def do(self, deed, people=None, own_dice=False, **given):
        return self.send({"deed": {"do": deed, **given}, "people": people, "own_dice": own_dice})

    def answer(self, word, **options):
        task = self.view["task"]
        return self.send(task | {"words": [*task["words"], word]}, **options)

    def battle(self, name="Otters"):
        return next(each for each in self.view["battles"] if name in each["title"])

    def enter(self, winner="Otters", answers=(), **options):
        answers = {"winner": winner, **dict(answers)}
        return self.do("table", battle=self.battle()["id"], answers=answers, **options)

    @property
    def league(self):
        return League(*parse_ledger(self.view["ledger"].encode(), "it"), Limits())

    def status(self, name="Otters"):
        return Overview(self.league).as_json()["forces"][name]

    @property
    def refusal(self):
        return " ".join(f"{each['message']} {each['help']}" for each in self.view["mistakes"])


@pytest.fixture
def club():
    return Organiser()


def test_a_shipped_campaign_gives_the_command_lines_ledger(tmp_path):
    from click.testing import CliRunner

    from skirmishlang.cli.campaign import command

    path = str(tmp_path / "winter.ledger")
    for words in (
        ["start", "winter_league", path, "--seed", "1", "--auto"],
        ["fight", path, "--bot", "instinct"],
    ):
        assert CliRunner().invoke(command, words).exit_code == 0
    club = Organiser(next(each["work"] for each in examples() if each["name"] == "winter_league"))
    view = club.do("fight", people=[], battle=club.view["battles"][0]["id"], bot="instinct")
    assert view["ledger"].encode() == (tmp_path / "winter.ledger").read_bytes()
    assert "<html" in view["report"]
    assert club.do("amend", rules=club.ask("rules"))["mistakes"][0]["code"] == "no-change"


def test_a_form_says_who_fell_what_was_carried_off_and_what_is_reported(club):
    battle = club.battle()
    foe = club.status(battle["forces"][1]["name"])["figures"][0]["name"]
    view = club.do("prepare", battle=battle["id"], then={"way": "table"})
    assert club.send(view["task"])["form"] == view["form"]  # as after a reload
    fields = {
        field["name"]: [value for value, _ in field.get("options", ())]
        for section in view["form"]["sections"]
        for _, row in section["rows"]
        for field in row
    }
    answers = {f"fate {foe}": "fell", f"killer {foe}": "Slick", "carrier Box": "Holt"}
    assert all(value in fields[name] for name, value in answers.items())
    assert fields[f"killer {foe}"] == ["", "Slick", "Holt"] and "value Otters.sacks" in fields

    before = view["ledger"]
    assert club.enter(answers={"value Otters.sacks": "many"})["is_refused"]
    assert club.enter("")["is_refused"] and club.view["ledger"] == before
    club.enter(answers=answers | {"value Otters.sacks": "2", "killer Slick": foe}, people=[])
    otters = club.status()
    assert [each["values"]["kills"] for each in otters["figures"]] == [1, 10]
    assert 212 <= otters["values"]["gold"] <= 222
    assert "Slick falls" not in json.dumps(club.view["latest"])
    assert "has its result already" in (club.enter(), club.refusal)[1]


@pytest.mark.parametrize("forgets", [True, False])
def test_questions_and_dice_are_answered_taken_back_and_left_to_bots(club, forgets):
    view = club.enter(own_dice=True)
    assert view["question"]["dice"] == 2 and view["question"]["faces"] == [*"123456"]
    ledger = view["ledger"]
    assert club.league.due.title.startswith("After")  # The result is safe already.
    assert club.answer("3 7", forgets=forgets)["task"]["words"] == [] and "7" in club.refusal
    view = club.answer("1 1", forgets=forgets)
    assert [each["name"] for each in view["question"]["options"]] == ["recruit", "pass"]
    club.send(view["task"] | {"words": []}, forgets)
    club.answer("6 5", forgets=forgets)
    view = club.answer(club.view["question"]["options"][0]["answer"], forgets=forgets)
    assert view["ledger"] == ledger and view["question"]["dice"] == 2
    view = club.send(view["task"] | {"leaves_the_rest": True}, forgets)
    assert view["task"] is None and view["due"] is None
    assert club.status()["values"]["gold"] == 16 and len(club.status()["figures"]) == 3


def test_a_ledger_that_was_saved_at_a_question_goes_on(club):
    club.enter()
    assert club.send(None)["due"].startswith("After") and "question" not in club.view
    assert club.do("go_on")["question"]["force"] == "Otters"


def test_a_result_as_text_is_entered_whole_or_not_at_all(club):
    before, foe = club.view["ledger"], club.battle()["forces"][1]["name"]
    text = f"Otters beat {foe}\r\nrolling 1, 2, 3, 4\r\nOtters: recruit\r\n"
    assert club.do("file", name="r.txt", text=text + "Otters: fly", people=[])["is_refused"]
    assert club.view["ledger"] == before
    view = club.do("file", name="r.txt", text=text)
    assert view["question"]["force"] == foe and view["ledger"] == before
    club.answer("pass")
    assert club.status()["values"]["gold"] == 8 and "says nothing of sacks" in club.refusal
    assert "entered already" in (club.do("file", name="r.txt", text=text), club.refusal)[1]


def test_a_battle_is_played_in_the_page_and_entered_from_its_log(club):
    battle = club.battle()
    view = club.ask("play", battle=battle["id"], people=[battle["forces"][0]["id"]], bot="instinct")
    assert club.do("file", name="g.log", text=view["log"])["is_refused"]
    while not view["is_over"]:
        view = club.page.ask("match.auto")
    log = club.page.ask("match.log")
    forged = log.replace('"seed":', '"seed":1', 1)
    assert club.do("file", name="g.log", text=forged)["is_refused"]
    club.do("correct", line="add Bow to Slick.gear")
    assert club.do("file", name="g.log", text=log)["mistakes"][0]["code"] == "other-rules"
    club.do("file", name="g.log", text=log, is_live=True, anyway=True, people=[])
    assert club.league.season.fought[0].result.how == "live"


def test_a_battle_goes_out_as_a_bundle_or_by_post(club):
    battle = club.battle()
    bundle = parse_bundle(b64decode(club.ask("bundle", battle=battle["id"])), "it", Limits())
    assert any("Slick: Chump" in each for each in bundle.sources.texts.values())
    people = [battle["forces"][1]["id"]]
    view = club.ask("play", battle=battle["id"], people=people, is_by_post=True)
    assert (view["post"]["side"], view["post"]["others"]) == ("East", "West")


def test_players_join_miss_a_round_start_again_and_leave(club):
    club.do("join", name="m.skirm", text=force("Moles", "Velvet"), player="Eve")
    assert club.view["idle"] == ["Moles"]
    mice = {"name": "n.skirm", "text": force("Mice", "Squeak"), "player": "Ann"}
    assert club.do("join", **mice)["is_refused"] and "--" not in club.refusal
    club.do("join", **mice, again=True)
    assert club.battle("Mice")
    club.do("arrange", forces=["Moles", "Voles"], scenario="Yard")
    assert len(club.view["battles"]) == 3
    club.do("absent", force="Moles", round=1)
    assert len(club.view["battles"]) == 2
    club.do("absent", force="Moles")
    assert "Moles" not in [each["name"] for each in club.view["forces"]]
    assert club.do("end_round")["round"] == 2
    assert club.do("end_round")["is_over"]


def test_a_season_is_corrected_amended_and_undone(club):
    club.do("correct", line="set Otters.gold = 40")
    club.do("rename", figure="Holt", name="Wren")
    assert club.status()["values"]["gold"] == 40 and club.status()["figures"][1]["name"] == "Wren"
    assert club.do("set", setting="prise = 7")["is_refused"] and "price" in club.refusal
    club.do("set", setting="price = 7")
    rules = club.ask("rules")
    assert rules["files"].keys() >= feud()["files"].keys() and rules["set"] == ["price = 7"]
    rules["files"]["a.skirm"] = CAMPAIGN.replace("100 *", "1000 *")
    club.do("amend", rules=rules)
    club.enter(answers={"value Otters.sacks": "1"})
    club.answer("recruit"), club.answer("pass")
    assert 1035 <= club.status()["values"]["gold"] <= 1045
    entry = next(each for each in club.view["entries"] if "corrects" in each["title"])
    assert any("Otters beat" in each for each in club.ask("resting_on", number=entry["number"]))
    club.do("undo", number=entry["number"])
    assert club.status()["values"]["gold"] == 10 and not club.battle()["verdict"]
    assert "Wren" not in club.ask("page", sort="rosters") and "Holt" in club.ask("page", sort="csv")


def test_a_fault_in_the_aftermath_keeps_the_result_and_can_be_mended():
    club = Organiser(feud(CAMPAIGN.replace("100 * side.sacks", "100 / side.sacks")))
    view = club.enter()
    assert view["mistakes"] and not view["is_refused"] and view["due"] and club.battle()["verdict"]
    club.do("amend", rules=feud())
    assert club.do("go_on", people=[])["due"] is None


def test_a_damaged_ledger_is_refused(club):
    for text, words in ((club.view["ledger"][:-90], "damaged"), ("hello", "not a campaign")):
        with pytest.raises(Refusal, match=words):
            ask("match.season.do", ledger=text)


def test_a_playtest_in_parts_finds_what_one_in_a_piece_does():
    from skirmishlang.campaign.findings import SeasonFindings
    from skirmishlang.campaign.players import found_league
    from skirmishlang.campaign.playtest import Trial, play_season
    from skirmishlang.campaign.playtest_report import report_on
    from skirmishlang.playground.worker.work import Work

    terms = {"work": feud(), "seed": "4"}
    forces = ask("match.playtest.begin", **terms)["forces"]
    seasons = [ask("match.playtest.play", **terms, number=n, bot="instinct") for n in range(2)]
    trial = Trial.of(found_league(Work.from_json(feud()).game, 4), None, "instinct", 300)
    whole = SeasonFindings([play_season(trial, seed) for seed in (4, 5)])
    parts = ask("match.playtest.findings", seasons=seasons, forces=forces)["parts"]
    assert parts == [it if type(it) is str else it._asdict() for it in report_on(whole, forces)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_as_the_command_line_reads_it(encoding):
    text = force("Rosé", "Zoë")
    content = b64encode(text.replace("\n", "\r\n").encode(encoding)).decode()
    assert ask("match.files.text_of", name="it", content=content) == text

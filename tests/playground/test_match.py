"""A game in the page, at the worker's level. The Table stands where the page's script does."""

import random
import re
from pathlib import Path

import pytest

from skirmishlang.shipped_files import shipped
from tests.playground.asking import DUEL, Page, Refusal, ask, shipped_work, work_of

# Blue stands still, so that the board is as it was set out.
IDLE = "tactics idle:\n    move:\n        never\n"
STILL = DUEL + IDLE
HAWK, MOB, FAR = range(3)
# Three in a line, who move as a unit.
LINE = """\
scenario "Line"
uses simplified
set check_forces = no
board 24" x 24":
    Crag: Rock circle (18, 6) radius 1"
side Red:
    Rank: 3 Chump at (8, 4), (10, 4), (12, 4)
side Blue:
    Mob: Chump at (10, 20)
action march(unit: Unit, place: Place in together(reach(unit, 4"), 2")): move_to(unit, place)
replace phase movement: offer march to each of side.units
tactics idle:
    march: never
"""
PIKES = """\
scenario "Pikes"
uses sealed_orders
board 24" x 24"
lasts 5 turns
side King:
    Guard: Pike at (12, 8) facing 0
side Rebels:
    Band: Pike at (12, 20) facing 180
"""
FRONT = """\
scenario "Front"
uses front_line
board 8 x 8 hexes
side Blue:
    Tank: Tanks at (3, 4)
    Foot: Infantry at (4, 3)
side Red:
    Guard: Infantry at (4, 4)
"""


class Table:
    def __init__(self, text=STILL, work=None, **options):
        self.page = Page()
        options = {"bot": "idle" if "tactics idle" in text else "instinct", "seed": "1"} | options
        self.view = self.page.ask("match.begin", work=work or work_of(text), **options)

    def __getitem__(self, key):
        return self.view[key]

    def ask(self, request, **given):
        return self.page.ask(f"match.{request}", **given)

    def do(self, command, **given):
        self.view = self.ask(command, **given)
        return self

    def click(self, x, y, **given):
        return self.do("click", at=(x, y), slack=0.2, **given)

    def click_on(self, model):
        model = self.index(model) if isinstance(model, str) else model
        return self.click(*self.place_of(model), model=model)

    def press(self, words):
        for command, key in (("pick", "entries"), ("use", "tools")):
            if words in self.words(key):
                return self.do(command, number=self.words(key).index(words))
        raise AssertionError(f"{words} is not among {self.words()} or {self.words('tools')}")

    def words(self, key="entries"):
        return [each["words"] for each in self[key]]

    def index(self, name):
        return int(re.search(rf'model="(\d+)"[^>]*name="{re.escape(name)}"', self["map"])[1])

    def in_inches(self, x, y):
        found = re.search(r'data-scale="(.*?)".*?data-depth="(.*?)"', self["map"])
        scale, depth = map(float, found.groups())
        return float(x) / scale, depth - float(y) / scale

    def place_of(self, model):
        found = re.search(rf'translate\((\S+) (\S+)\)" data-model="{model}"', self["map"])
        return self.in_inches(*found.groups())

    def stands(self, *places):
        found = [self.place_of(model) for model in range(len(places))]
        return found == [pytest.approx(each, abs=0.02) for each in places]

    def mark_of(self, words):
        number = self.words().index(words)
        inside = re.search(rf'data-entry="{number}">(.*?)>', self["marks"])[1]
        corners = [self.in_inches(*it) for it in re.findall(r"([\d.]+)[, ]([\d.]+)", inside)]
        return [sum(each) / len(corners) for each in zip(*corners, strict=True)]

    def spots(self):
        dots = re.findall(r"M(\S+) (\S+?)h", self.ask("spots"))
        return [complex(*self.in_inches(*each)) for each in dots]

    @property
    def story(self):
        return "\n".join(each["text"] for each in self["story"])

    @property
    def shown(self):
        return str({key: value for key, value in self.view.items() if key != "log"})


# Moving


def test_the_spots_shown_are_those_within_reach():
    table = Table()
    assert table["prompt"] == 'Hawk: move. Where? Up to 6"'
    assert table["rings"]["picked"] == [HAWK]
    assert 5.7 < max(abs(each - (10 + 4j)) for each in table.spots()) < 6.01
    assert 1.49 < min(abs(each - (14 + 6j)) for each in table.spots()) < 2  # the crag


@pytest.mark.parametrize(
    ("at", "model", "end"),
    [((7, 5), None, (7, 5)), ((1, 4), None, (4, 4)), ((10, 12), MOB, (10, 10))],
)
def test_a_click_lays_a_move_out_and_a_second_makes_it(at, model, end):
    table = Table()
    log = table["log"]
    assert "ghost" in table.ask("preview", at=at, model=model)
    assert "ghost" in table.click(*at, model=model)["plan"]
    assert table["can_confirm"] and table.ask("log") == log
    assert table.click(*at, model=model).stands(end)
    assert table.do("undo").stands((10, 4))


def test_a_move_straight_ahead_is_shown_as_a_line_of_spots():
    ahead = 'straight_ahead(reach(model, 4"))'
    rule = f"action dash(model: Model, place: Place in {ahead}): move_to(model, place)\n"
    rule += "replace phase movement: offer dash to each of side.models\n"
    table = Table(STILL.replace("(10, 4)", "(10, 4) facing 30") + rule)
    spots = [each - (10 + 4j) for each in table.spots()]
    assert 3.7 < max(map(abs, spots)) < 4.05 and "circle" not in table.ask("spots")
    assert all(abs(each.real - abs(each) / 2) < 0.05 for each in spots)
    assert "Turn a corner" not in table.words("tools")


@pytest.mark.parametrize(("click", "y"), [(7, 7), (8.3, 8), (15, 8)])
def test_a_unit_keeps_its_formation_however_far_it_is_sent(click, y):
    assert Table(LINE).click(10, click).do("confirm").stands((8, y), (10, y), (12, y))


def test_a_unit_goes_at_the_pace_of_its_slowest():
    table = Table(LINE.replace('reach(unit, 4")', 'reach(unit, [4", 4", 3"])'))
    assert table.click(10, 15).do("confirm").stands((8, 7), (10, 7), (12, 7))


def test_models_are_placed_singly_and_only_a_legal_whole_can_be_confirmed():
    table = Table(LINE).click(10, 6).press("Place singly")
    table.click(10, 6).click(10, 1)
    assert "keep together" in table["plan_words"] and not table["can_confirm"]
    table.click(10, 1).click(10, 7)
    assert table.do("confirm").stands((8, 6), (10, 7), (12, 6))


@pytest.mark.parametrize("text", [STILL, LINE])
def test_a_route_can_have_corners(text):
    table = Table(text).click(10, 6).press("Turn a corner").click(11, 6)
    assert table["plan_words"].startswith('3" to (11, 6)')
    again = Table(text).click(10, 6, is_corner=True).click(11, 6)
    assert again["plan"] == table["plan"]
    assert again.do("back").do("back").click(11, 6)["plan_words"].startswith('2.2" to')
    assert table.do("confirm").place_of(int(text is LINE)) == pytest.approx((11, 6), abs=0.02)


def test_a_unit_is_set_down_in_a_row_across_the_click():
    table = Table(work=shipped_work("lost_temple"), bot="instinct").click(26, 3).do("confirm")
    places = [table.place_of(table.index(f"Rifles[{n}]")) for n in range(1, 7)]
    assert [round(y, 1) for _, y in places] == [3] * 6
    assert (places[0][0] + places[-1][0]) / 2 == pytest.approx(26, abs=0.02)


# What is asked


@pytest.fixture
def temple():
    return Table(work=shipped_work("lost_temple"), bot="instinct").do("auto", whole_phase=True)


def test_the_usual_question_comes_before_the_rare_one(temple):
    assert temple["prompt"].startswith("Who will move")
    temple.click_on("Rifles[2]")
    assert temple["prompt"].startswith("Rifles: move. Where?")
    temple.click(26, 9).do("confirm")
    assert "Rifles moves" in temple.story or "Rifles move" in temple.story
    assert "detach" not in temple.shown and "sent off" not in temple.story
    assert temple.do("undo").words("tools") == ["First detach…"]


def test_the_rare_option_is_there_for_the_asking_and_takes_two_clicks(temple):
    log = temple.ask("log")
    assert temple.press("First detach…")["prompt"] == "Who will detach?"
    assert temple.click_on("Rifles[2]").ask("log") == log
    assert "Rifles[2] is sent off alone" in temple.click_on("Rifles[2]").story
    assert temple["prompt"].startswith("Who will move")
    assert "movement" not in temple.do("decline")["when"]


def test_a_facing_is_told_as_left_or_right_and_is_clicked_on_the_board():
    table = Table(PIKES).press("March")
    assert table["prompt"] == "Guard: march. Which wheel?"
    assert table.words()[:3] == ["Straight on", "30° left", "30° right"]
    assert "rotate(270.0)" in table.ask("preview", number=table.words().index("90° left"))
    x, y = table.mark_of("90° right")
    assert x > 14 and y == pytest.approx(8, abs=0.02)
    assert table.click(x, y).mark_of('2"') == pytest.approx([14, 8], abs=0.02)
    assert table.click(14, 8).click(14, 8).stands((14, 8))


def test_a_side_sees_its_own_orders_and_not_the_others():
    table = Table(PIKES).press("March")
    assert re.findall('class="secret">(.*?)<', table["map"]) == ["march"]


def test_a_choice_says_whom_it_concerns_and_its_hexes_are_clicked():
    table = Table(FRONT + "die d6: 4, 4, 4, 4, 4, 4\n", people=["Blue", "Red"]).do("decline")
    table.click_on("Tank").click_on("Guard").click_on("Guard")
    assert (table["prompt"], table["occasion"]) == ("Will Foot support?", "Tank attacks Guard")
    table.do("decline")
    assert (table["prompt"], table["occasion"]) == ("Guard: which hex?", "Guard falls back")
    assert table["rules"][0]["wording"].startswith("Go back one hex")
    hex_, was = table.mark_of(table.words()[-1]), table.place_of(2)
    assert table.click(*hex_).click(*hex_).place_of(2) == pytest.approx(hex_, abs=0.02)
    assert (table["prompt"], table.words()) == ("Tank: follow up?", ["Yes", "No"])
    assert table.mark_of("Yes") == pytest.approx(was, abs=0.02)
    assert table.click(*was).click(*was).stands(was)


def test_a_choice_in_a_trigger_has_the_triggers_wording():
    text = STILL.replace("simplified", "simplified, heroic_luck")
    table = Table(text.replace("Mob: Chump", "Mob: Boss"), people=["Red", "Blue"], own_dice=True)
    table.do("type", text="6 1").do("decline").click_on(MOB).click_on(MOB).press("6")
    assert table["prompt"] == "Mob: spend luck?"
    assert table["rules"][0]["wording"].startswith("Its owner may first spend a point")


def test_a_rule_with_no_wording_is_shown_as_it_is_written():
    (rule,) = Table(LINE)["rules"]
    assert rule["wording"] == "" and rule["lines"].endswith("move_to(unit, place)")


def test_a_preview_tells_nothing_of_the_dice():
    rule = 'action lunge(model: Model): move_to(model, straight(reach(model, roll d6"), 0))\n'
    table = Table(STILL + rule + "replace phase movement: offer lunge to each of side.models\n")
    assert table.ask("preview", number=0) == table.click_on(HAWK)["plan"] == ""


def test_the_score_and_the_turns_left_are_shown():
    table = Table(PIKES + "at start of turn: award(King, 2)\n")
    assert table["when"] == "Turn 1 of 5 · writing orders"
    scores = [each["score"] for each in table["sides"]]
    assert scores == ["victory points 2, lost 0 of 1", "victory points 0, lost 0 of 1"]
    assert any("most victory points" in each["wording"] for each in table["victory"])


def test_a_target_shows_its_odds_and_another_model_says_why_it_is_none():
    table = Table().do("decline")
    assert [each["models"] for each in table["entries"]] == [[MOB]]
    script = STILL + "orders:\n    turn 1:\n        Hawk: shoot Mob\n"
    found = ask("odds", work=work_of(script), of="count(Blue.models)", is_of_dice=False)
    rows = found["answers"][0]["tables"][0]["rows"]
    chance = f"{rows[0][2]:.0%}"
    assert table.ask("odds", number=0) == {"badge": chance, "words": f"{chance} to kill"}
    assert "Hawk can shoot only" in table.click_on(FAR)["refusal"]
    assert "Hawk shoots" not in table.click_on(MOB).story
    assert "Hawk shoots at Mob" in table.click_on(MOB).story


def test_an_attacks_odds_assume_no_support():
    def odds(text):
        table = Table(text).do("decline")
        return (table.click_on("Tank") if "Who" in table["prompt"] else table).ask("odds", number=0)

    assert odds(FRONT) == odds(FRONT.replace("(4, 3)", "(1, 1)"))


def test_a_pass_is_not_taken_while_an_order_is_in_hand():
    table = Table().click(7, 5)
    assert not table["can_pass"] and table.do("decline")["refusal"]
    assert "shooting" in table.do("back").do("decline")["when"]


def test_odds_that_take_long_wait_to_be_asked_for():
    blast = "action blast(model: Model, foe: Model in model.enemies):\n    repeat 30 times:\n"
    blast += "        if roll d100 = roll d100: wound(foe, 1)\n"
    table = Table(STILL + blast + "replace phase movement: offer blast to each of side.models\n")
    assert table.ask("odds", number=0) == {"is_slow": True}
    assert "% to kill" in table.ask("odds", number=0, is_patient=True)["words"]


def test_a_hint_is_laid_out_on_the_board_and_gives_no_order():
    table = Table().do("decline")
    log = table.ask("log")
    assert re.match(r"Hint: Hawk: shoot Mob, (to|for|since|as) ", table.do("hint")["said"])
    assert table.ask("log") == log
    assert "Hawk shoots at Mob" in table.do("confirm").story


def test_undo_takes_back_the_whole_of_a_phase_that_was_played_for_you():
    table = Table(people=["Blue"], bot="instinct")
    table.do("auto")
    first = table["prompt"], table["map"].partition('<g class="models">')[2]
    table.do("auto", whole_phase=True).do("undo")
    assert (table["prompt"], table["map"].partition('<g class="models">')[2]) == first
    table.do("undo").do("auto", whole_phase=True).do("undo")
    assert not table["can_undo"]


# Who plays


def test_what_is_hidden_is_not_shown():
    table = Table(STILL.replace("simplified", "simplified, night_fight"))
    for command in ("view", "decline"):
        assert "Hawk" in table.do(command).shown and "Far" not in table.shown
        assert "Far" not in table.click_on(FAR).shown


def test_between_two_people_the_screen_shows_no_secret():
    table = Table(PIKES, people=["King", "Rebels"])
    assert table["prompt"] == "Hand the screen to King"
    table.press("I am King").press("Charge")
    assert table["prompt"] == "Hand the screen to Rebels"
    for command in ("hint", "auto", "correct", "decline"):
        assert table.do(command)["refusal"] and "charge" not in table.shown.lower()
    resumed = ask("match.resume", log=table.ask("log"))
    assert resumed["prompt"] == "Hand the screen to Rebels" and "secret" not in resumed["map"]
    table.press("I am Rebels")
    assert re.findall('class="secret">(.*?)<', table["map"]) == ["brace"]
    assert table.do("undo")["prompt"] == "Hand the screen to King"


def test_with_no_secrets_the_screen_is_simply_shared():
    table = Table(people=["Red", "Blue"])
    asked = {
        side["name"] for _ in range(4) for side in table.do("auto")["sides"] if side["is_asked"]
    }
    assert asked == {"Red", "Blue"} and "Hand" not in table["prompt"]


def test_real_dice_are_pressed_or_typed():
    table = Table(own_dice=True)
    assert table["prompt"] == "Roll off: a d6 for Red then Blue."
    assert table.press("6")["prompt"] == "Roll off: a d6 for Blue."
    assert "9" in table.do("type", text="9")["refusal"]
    table.do("type", text="1").do("decline").click_on(MOB).click_on(MOB)
    assert re.fullmatch(r"Roll a d6, needing \d\+\.", table["prompt"])
    assert table["how"].startswith("Hawk shoots at Mob")
    assert "Mob falls" in table.press("6").story
    assert table.do("undo")["prompt"].startswith("Roll a d6")


def test_the_umpire_moves_wounds_removes_and_brings_back():
    table = Table().do("correct").click_on(HAWK).click(20, 20).click(20, 20)
    assert table.stands((20, 20)) and table["prompt"].startswith("Hawk: move")
    assert "wounds = 2" in table.do("correct").click_on(MOB).press("Set wounds to 2").story
    table.do("correct").click_on(MOB).press("Remove it")
    assert table["sides"][1]["score"] == "lost 1 of 2"
    table.do("correct").press("Bring back Mob").click(14, 6).do("confirm")
    assert "cannot stand" in table["refusal"]
    assert table.click(5, 5).do("confirm").stands((20, 20), (5, 5))
    assert table.do("correct").do("type", text="Mob at (6, 6)").stands((20, 20), (6, 6))
    assert "wins the roll-off" in table.do("roll_off")["said"]
    assert table.do("undo").stands((20, 20), (5, 5))


# Keeping


def test_a_game_can_be_taken_up_again_and_verified(skirmish):
    table = Table().click(7, 5).do("confirm")
    prompt, table.page = table["prompt"], Page()
    assert table.do("resume", log=table["log"])["prompt"] == prompt and table.stands((7, 5))
    while not table["is_over"]:
        table.do("auto", whole_phase=True)
    assert "Duel" in table.ask("report")
    Path("game.log").write_text(table["log"], encoding="utf-8")
    assert skirmish("replay", "game.log", "--verify", "--json").json["winner"] in table["prompt"]


def test_a_damaged_game_gets_a_sentence():
    with pytest.raises(Refusal):
        ask("match.resume", log="nonsense")
    with pytest.raises(Refusal, match="No game is under way"):
        ask("match.undo")


@pytest.mark.parametrize("name", shipped("scenarios"))
def test_no_first_click_gives_an_order_and_what_is_laid_out_can_be_confirmed(name):
    table, chance = Table(work=shipped_work(name), bot="instinct"), random.Random(1)
    first = table.ask("log")
    for _ in range(12):
        assert table["mistakes"] == [] and table["refusal"] == ""
        if table["is_over"]:
            break
        assert all(each["wording"] for each in table["rules"]) and table["rules"]
        log, targets = table.ask("log"), [m for it in table["entries"] for m in it["models"]]
        if table["can_confirm"]:
            table.do("confirm")
        elif targets:
            assert table.click_on(chance.choice(targets)).ask("log") == log
        else:
            table.do("pick", number=chance.randrange(len(table["entries"])))
    assert table.ask("log") != first

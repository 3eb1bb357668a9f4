"""What an editor asks for. A ‸ marks the caret."""

import random
import subprocess
import sys

import pytest

from skirmishlang.limits import Limits
from skirmishlang.lsp.completion import complete
from skirmishlang.lsp.documents import Document
from skirmishlang.lsp.hover import definitions, hover
from skirmishlang.lsp.recovery import MADE_UP
from skirmishlang.lsp.symbols import contents
from skirmishlang.shipped_files import ROOT

GAME = """\
ruleset "Scrap"
"A brawl."
turn:
    for each side in sides:
        brawl
setting hit_on = 4+
    "A punch needs {hit_on}."
kind Mood: calm, angry
stat side.mood = calm
profile Brawler:
    wounds = 2
weapon Club:
    heft = 1
define bonus(striker: Model) = max([item.heft for each item in striker.gear] + 0)
phase brawl:
    offer punch to each of side.models
action punch(puncher: Model, target: Model):
    "A punch wounds on {hit_on}."
    require touching(puncher, target) as in_reach
    if roll d6 is hit_on - bonus(puncher):
        wound(ask target.side to choose victim from target.unit.models, 1)
"""
CLUB = 'house rules "Club"\namends "../game.skirm"\nset hit_on = 5+\n'
SCENARIO = """\
scenario "Fight"
uses "club/rules.skirm"
board 12" x 12":
    "Old Wall": Wall rectangle (1, 1) to (2, 2)
side Red:
    Ash: Brawler with Club at (5, 5)
side Blue:
    "Big Bob": Brawler at (8, 8)
"""


def at_caret(text, name="fight.skirm"):
    before, _, rest = text.partition("‸")
    texts = {"game.skirm": GAME, "club/rules.skirm": CLUB, name: before + rest}
    return Document.among(texts, name), before.count("\n") + 1, len(before) - before.rfind("\n")


def offered(ending):
    return [each.text for each in complete(*at_caret(SCENARIO + ending)).items]


@pytest.mark.parametrize(
    ("ending", "texts"),
    [
        ("    Cy: ‸", ["Brawler"]),
        ("    Cy: 3 Br‸", ["Brawler"]),
        ("    Cy: Brawler ‸", ["at", "facing", "in reserve", "with"]),
        ("    Cy: Brawler with ‸ at (1, 1)", ["Club"]),
        ("    ‸", ["uses", "mood", "neutral", "zone", "tactics"]),
        ("orders:\n    ‸", ["every turn", "setup", "turn"]),
        ("orders:\n    turn 1:\n        Ash: ‸", ["punch", "pass", "choose"]),
        ("change profile ‸", ["Brawler"]),
        ("weapon Axe like ‸:\n    heft = 2", ["Club"]),
        ("remove requirement ‸", ["in_reach"]),
        ("offer punch alongside ‸", ["punch"]),
        ("after punch when target has ‸", ["Club", "no"]),
        ("profile ‸", []),
        ("set hit_on = 4‸", []),
        ("# set ‸", []),
        ('rule r:\n    "The ‸"', []),
    ],
)
def test_completion_offers_only_what_fits(ending, texts):
    assert offered(ending) == texts


@pytest.mark.parametrize(
    ("ending", "first"),
    [
        ("    mood = ‸", ["calm", "angry"]),
        ("set ‸", ["hit_on"]),
        ("after ‸", ["punch"]),
        ("add phase rest after ‸", ["brawl"]),
        ("modify ‸", ["bonus"]),
        ("modify bonus by 1 when ‸", ["striker"]),
        ("modify bonus by 1 when striker is ‸", ["Brawler"]),
        ("modify bonus by 1 when striker.side.mood = ‸", ["calm", "angry"]),
        ("after punch:\n    let n = 2\n    wound(target, ‸", ["n"]),
        ("after brawl when ‸", ["side"]),
        ("tactics standard:\n    punch: prefer lowest ‸", ["puncher", "target", "victim"]),
        ("orders:\n    turn 1:\n        Ash: punch ‸", ["Ash", '"Big Bob"']),
        ("orders:\n    turn 1:\n        ‸", ["correct", "expect", "Ash", '"Big Bob"', "Red"]),
        ('expect distance(Ash, "Ol‸', ['"Old Wall"']),
    ],
)
def test_completion_puts_the_likeliest_first(ending, first):
    assert offered(ending)[: len(first)] == first


@pytest.mark.parametrize(
    ("ending", "among", "not_among"),
    [
        ("‸", ["modify", "side", "add phase"], ["scenario", "let", "Brawler"]),
        ("uses ‸", ["simplified", '"game.skirm"', '"club/rules.skirm"'], ["core", "old_wall"]),
        ("change profile Brawler:\n    ‸", ["wounds", "base"], ["heft", "mood"]),
        ("after punch:\n    ‸", ["for each", "wound", "move_to"], ["distance", "hit_on", "else"]),
        ("after punch:\n    if yes:\n        stop\n    el‸", ["else"], []),
        ("after punch when target.‸", ["wounds", "enemies"], ["size", "target", "not"]),
        ("after punch when target.unit.si‸ze > 1:\n    stop", ["size", "wounds"], ["mood"]),
        ("after punch when (1 >\n\nrule r:\n  for each s in sides\n    if s.‸", ["mood"], ["base"]),
        ("define a = [m.‸ for each m in models]", ["wounds"], ["mood"]),
        ("rule r:\n    if yes:\n        let a = 1\n    let b = 2\n    give ‸", ["b"], ["a"]),
        ('after punch:\n    say "Now {target.‸', ["wounds"], ["target"]),
        ('after punch:\n    say "{pun‸} wins"', ["puncher"], ["if"]),
        ("uses nigt_fighting\nset ‸", ["hit_on"], []),
        ("orders:\n    turn 1:\n        correct Ash.‸", ["wounds"], ["heft"]),
        ("rule r(a: ‸", ["Model", "Mood"], ["Brawler"]),
        ("expect Ash.‸", ["size", "wounds"], ["mood"]),
        ("replace define bonus = ‸", ["previous", "striker", "distance"], ["wound"]),
    ],
)
def test_completion_knows_the_place(ending, among, not_among):
    texts = offered(ending)
    assert [each for each in among if each not in texts] == []
    assert [each for each in not_among if each in texts] == []


def test_under_the_board_come_types_of_terrain_and_then_markers():
    text = SCENARIO.replace("side Red", "    Pond: W‸\nmarker Well\nside Red")
    texts = [each.text for each in complete(*at_caret(text)).items]
    assert texts.index("Water") < texts.index("Well") and "Brawler" not in texts


def test_an_empty_file_is_offered_its_first_line():
    texts = [each.text for each in complete(*at_caret("‸")).items]
    assert texts == ["campaign", "force", "house rules", "library", "part", "ruleset", "scenario"]


def test_a_completion_replaces_the_word_and_tells_of_itself():
    found = complete(*at_caret(SCENARIO + "set hi‸t = 3+"))
    assert found.span.text == "hit"
    assert (found.items[0].detail, found.items[0].wording) == (
        "setting hit_on: Target = 5+",
        "A punch needs 5+.",
    )


@pytest.mark.parametrize(
    ("ending", "heading", "places"),
    [
        ("expect hit‸_on = 5+", "setting hit_on: Target", ["club/rules.skirm:3", "game.skirm:6"]),
        ("after ‸punch when target.", "action punch(puncher: Model,", ["game.skirm:17"]),
        ("after punch when tar‸get.moved:\n stop", "target: Model", ["game.skirm:17"]),
        ("after punch when target.‸wounds", "stat model.wounds", ["shipped_rules/core.skirm"]),
        ("rule r:\n    let far = 2\n    give far‸", "far: Number", ["fight.skirm:10"]),
        ("rule r(m: Model):\n    say \"6'' {m.side.mo‸od}\"", "stat side.mood", ["game.skirm:9"]),
        ("profile Ogre like Braw‸ler", "profile Brawler", ["game.skirm:10"]),
        ("remove in_re‸ach", "requirement in_reach", ["game.skirm:19"]),
        ("    mood = an‸gry", "word angry: Mood", ["game.skirm:8"]),
        ("rule r(m: Mo‸od):", "kind Mood", ["game.skirm:8"]),
        ('expect "Big‸ Bob".size = 1', "unit Big Bob", ["fight.skirm:8"]),
        ('uses "ga‸me.skirm"', 'ruleset "Scrap"', ["game.skirm:1"]),
        ("uses even_‸sides", "library", ["shipped_rules/parts/even_sides.skirm:"]),
        ("at end of tu‸rn:", "turn:\n    for each side", ["game.skirm:3"]),
        ("expect dist‸ance(Ash,", "distance(a: Location", []),
    ],
)
def test_hover_and_definition(ending, heading, places):
    place = at_caret(SCENARIO + ending)
    assert hover(*place).explanation.heading.startswith(heading)
    found = [f"{each.source.name}:{each.line}" for each in definitions(*place)]
    assert len(found) == len(places) and all(map(str.startswith, found, places))


@pytest.mark.parametrize(
    "ending", ["ex‸pect yes", "expect noth‸ing", "# hit_‸on", "‸", "uses no‸ne"]
)
def test_nothing_is_said_of_what_is_no_name(ending):
    place = at_caret(SCENARIO + ending)
    assert (hover(*place), definitions(*place)) == (None, ())


def test_hover_has_the_current_wording_though_the_file_has_mistakes():
    told = hover(*at_caret(SCENARIO + "set nothing = 1\nafter pun‸ch:\n    wound(")).markdown
    assert "A punch wounds on 5+." in told and "- Declared in Scrap, game.skirm:17" in told


def test_wording_stays_text_in_a_hover():
    told = hover(*at_caret(SCENARIO + 'setting a‸ = "```"\n  "![x](http://x) <b>"')).markdown
    assert told.startswith("````skirm\n") and r"!\[x\](http\://x) \<b\>" in told


def test_mistakes_in_a_used_file_are_told_too():
    texts = {"game.skirm": GAME, "club/rules.skirm": CLUB + "set hit = 1", "a.skirm": SCENARIO}
    (said,) = Document.among(texts, "a.skirm").diagnostics
    assert (said.code, str(said.span)) == ("unknown-setting", "club/rules.skirm:4")


def test_a_part_is_checked_within_its_whole():
    texts = {"game.skirm": GAME + 'uses "game/more.skirm"', "game/more.skirm": 'part "More"\n'}
    texts["game/more.skirm"] += "profile Ogre like Brawler"
    document = Document.among(texts, "game/more.skirm")
    assert document.diagnostics == ()
    assert [str(each) for each in definitions(document, 2, 20)] == ["game.skirm:10"]


def test_a_text_past_the_limit_gets_one_message_and_no_more_work():
    document = Document.among({"a.skirm": SCENARIO}, "a.skirm", Limits(file_bytes=50))
    assert [each.code for each in document.diagnostics] == ["limit"]
    assert (complete(document, 2, 6).items, hover(document, 5, 7)) == ((), None)


def test_the_outline_of_a_half_typed_file():
    text = SCENARIO + "    Cy:\nchange profile Brawler\n  wounds = 3\nafter punch when\nrule\n"
    text += "orders:\n    turn 1:  # first\n"
    found = [(e.category, e.name, [it.name for it in e.children]) for e in contents(text)]
    assert found == [
        ("scenario", "Fight", []),
        ("", 'board 12" x 12"', ["Old Wall"]),
        ("side", "Red", ["Ash"]),
        ("side", "Blue", ["Big Bob", "Cy"]),
        ("change profile", "Brawler", []),
        ("after", "punch", []),
        ("", "orders", ["turn 1"]),
    ]


@pytest.mark.parametrize("name", ["ruleset", "house_rules", "scenario"])
def test_any_half_typed_line_gets_an_answer(name):
    text = (ROOT / "starters" / f"{name}.skirm").read_text(encoding="utf-8")
    chance, answers = random.Random(name), 0
    for _ in range(12):
        cut = chance.randrange(text.index('"\n'), len(text))
        place = at_caret(text[:cut] + "‸" + text[text.index("\n", cut) :])
        items, told = complete(*place).items, hover(*place)
        shown = [each.text for each in items] + [each.name for each in contents(place[0].text)]
        assert not [each for each in shown if MADE_UP in each or "caret" in each]
        answers += bool(items or told)
    assert answers


def test_the_help_needs_no_server_and_no_terminal():
    modules = ("lsp.completion", "lsp.symbols", "lsp.documents", "lsp.hover", "tools.fmt.formatter")
    program = "".join(f"import skirmishlang.{each}\n" for each in modules)
    program += "import sys; print({'pygls', 'rich', 'click'} & set(sys.modules))"
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ran.stdout == "set()\n", ran.stderr

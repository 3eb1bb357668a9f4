"""What the sheets say."""

import re
from pathlib import Path

import pytest

from skirmishlang.loading import load
from skirmishlang.views.sheet.build import sheet_html
from tests.cases import game_of
from tests.views.pages import DUEL, Page


def sheet(text, part="reference", **layers):
    game = game_of(text, **layers)
    assert not game.errors
    html = sheet_html(game, sheets=[part])
    return html[html.index("<main>") : html.index("</main>")]


def amended(lines):
    return sheet(f'house rules "Ours"\namends simplified\n{lines}\n')


def marks(html):
    """What is marked as the club's, past the box that explains the marking."""
    html = html.rpartition("struck out")[2]
    found = re.findall(r"<mark>.*?</mark>(?: <del>.*?</del>)?|clubs\">.*?</div>", html, re.S)
    return [Page(each.removeprefix('clubs">')).words for each in found]


def test_a_side_whose_size_is_rolled_is_headed_with_its_most():
    text = "scenario \"A\"\nuses simplified\nboard 2' x 2'\nstat points = 5\n"
    text += "side Red:\n    Guard: 2 Chump\nside Blue:\n    Mob: d3 Chump\n"
    words = Page(sheet(text, "rosters")).words
    assert "Red 2 models, 10 points" in words and "Blue up to 3 models, up to 15 points" in words


def test_a_game_as_it_comes_has_nothing_marked():
    html = sheet_html(load("old_wall"))
    assert marks(html.partition("<body>")[2]) == []
    assert 'open cover up to 9" 4+ 5+ over 9" 5+ 6+' in Page(html).words


@pytest.mark.parametrize(
    ("lines", "marked"),
    [
        ("set melee_hit = 5+", ["5+", "5+ 4+"]),
        ("change profile Boss:\n    wounds = 4", ["4 3"]),
        ('weapon Crossbow like Bow:\n    range = 24"', ["Crossbow"]),
        (
            "change table to_hit:\n  | | open | cover |\n"
            '  | up to 9" | 3+ | 5+ |\n  | over 9" | 5+ | 6+ |',
            ["3+ 4+"],
        ),
        ("die d6: 1, 1, 2, 5, 6, 6", ["Every d6. A die with the faces 1, 1, 2, 5, 6, 6."]),
        ('after shoot:\n    "It kicks."\n    wound(shooter, 1)', ["It kicks."]),
        (
            "after shoot: wound(shooter, 1)",
            ["After a shooter carries out shoot, the shooter loses 1 wound."],
        ),
        ('after shoot: say "bang"', []),
        ("remove needs_sight", ["This no longer holds: needs sight."]),
        (
            "change action move:\n    require model.wounds > 1",
            ["Only if the model’s wounds are over 1."],
        ),
        (
            "modify hit_bonus by -1 when turn >= 4 as darkness",
            ["-1 when the turn is at least 4 (darkness)"],
        ),
    ],
)
def test_just_what_the_club_changed_is_marked(lines, marked):
    assert marks(amended(lines)) == marked


@pytest.mark.parametrize(("share", "words"), [("50%", "+50%"), ("-20%", "-20%")])
def test_a_share_is_printed_as_a_share(share, words):
    assert words in Page(amended(f"modify speed by {share} when turn > 1")).words


def test_what_is_removed_or_switched_off_is_left_out():
    before = Page(amended("")).words
    after = Page(amended("remove phase shooting\nset check_forces = no")).words
    for words in ("Shooting.", "Shoot.", "To hit.", "Army limits."):
        assert words in before
        assert words not in after
    assert "Not played: shooting." in after


def test_a_setting_that_changes_in_play_is_not_given_as_a_figure():
    html = amended("state mood = 2+\nat start of turn: set mood = 6+\nset melee_hit = mood")
    assert marks(html)[1:] == ["mood", "the mood 4+"]


def test_a_stat_that_is_worked_out_is_given_for_each_profile():
    stat = "stat grit = if model is Boss then 9 else 2\nmodify hit_bonus by shooter.grit\n"
    words = Page(sheet(DUEL.replace("board", stat + "board"))).words
    assert re.search(r'Chump 1 6" 1 varies .*Veteran 2 6" 2 2 .*Boss 3 6" 3 9 ', words)
    assert "Grit. 9 if the model is a Boss, otherwise 2." in words


def test_the_command_line_is_a_change_too(skirmish):
    skirmish("sheet", "old_wall", "--set", "melee_hit=6+", "--with", "weather", "-o", "s.html")
    words = Page(Path("s.html").read_text(encoding="utf-8")).words
    assert "Set for this game. Melee hit: 6+." in words
    assert "House rules. Weather." in words


def test_a_ruleset_without_wording_is_given_in_english():
    words = Page(
        sheet(
            'ruleset "Scrap"\nturn: brawl\nsetting hit_on = 4+\nprofile Brawler:\n  wounds = 2\n'
            "phase brawl:\n  offer punch to each of models\n"
            "action punch(model: Model, foe: Model):\n  if roll d6 is hit_on: wound(foe, 1)\n"
        )
    ).words
    for said in ("may take the action punch", "If a d6 roll scores 4+", "Wounds Brawler 2"):
        assert said in words


FIELD = """
scenario "The Field"
uses simplified, points_limits, escaping, objectives
set check_forces = no
change profile Boss:
    points = 20
change profile Chump:
    points = 3
board 30" x 20":
    Crag: Rock circle (24, 12) radius 2"
        worth = 2
    Fence: Wall rectangle (2, 15) to (6, 15.5)
side Red:
    zone = rectangle (0, 0) to (30, 4)
    exit = north_edge
    Band: Boss, 2 Chump
side Blue:
    Row: 3 Chump at (10, 18) facing south
    Spread: 3 Chump at (1, 10), (3, 10), (9, 10)
"""


@pytest.mark.parametrize(
    "words",
    [
        'The board is 30" × 20"',
        'Crag Rock 4" across; 4" from east, 6" from north; worth 2',
        'Fence Wall 4" × 0.5"; 2" from west, 4.5" from north',
        'Red: zone 4" deep, along the south edge',
        "Red: exit the north edge",
        "Row (10, 18) to (13, 18), facing south",
        "Spread (1, 10), (3, 10) and (9, 10)",
        "To be deployed by the rules: Band.",
    ],
)
def test_the_handout_measures_the_table(words):
    assert words in Page(sheet(FIELD, "handout")).words


def test_the_map_has_the_same_measurements():
    tapes = re.findall(r'class="tape".*?</g>', sheet(FIELD, "handout"))
    assert [Page(f"<g {each}").words for each in tapes] == ['4"', '4"', '6"', '2"', '4.5"']


def test_a_roster_has_points_and_a_box_for_every_wound():
    red = sheet(FIELD, "rosters").split('class="roster"')[1]
    assert "3 models, 26 points" in Page(red).words
    boxes = re.findall(r'<span class="model">(.*?)</span>', red)
    assert [each.count("<i>") for each in boxes] == [3, 1, 1]


def test_a_bundle_gives_the_same_sheets(skirmish):
    Path("field.skirm").write_text(FIELD)
    skirmish("pack", "field.skirm", "-o", "field.skirmz")
    skirmish("sheet", "field.skirm", "-o", "a.html")
    skirmish("sheet", "field.skirmz", "-o", "b.html")
    assert Path("a.html").read_bytes() == Path("b.html").read_bytes()


def test_nothing_is_written_for_a_pdf_or_a_faulty_file(skirmish):
    assert "print it from there" in skirmish("sheet", "old_wall", "-o", "s.pdf", status=2).output
    Path("bad.skirm").write_text(FIELD.replace("2 Chump", "2 Chimp"))
    assert "Chimp" in skirmish("sheet", "bad.skirm", "-o", "s.html", status=1).output
    assert [each.name for each in Path().iterdir()] == ["bad.skirm"]


CAMP = """
scenario "Camp"
setup: muster
turn: rest
stat weapon.fire_points = 0
stat weapon.extra_points = 0
weapon Gun:
    fire_points = 2
    extra_points = 5
profile Scout:
    gear = [Gun]
define home(side: Side) = rectangle (0, 0) to (20, 3)
define outpost(side: Side) = rectangle (0, 0) to (20, 7)
define redeployment_area(side: Side) = rectangle (0, 0) to (20, 9)
phase muster:
    for each side in all_sides:
        demand arrive from each of side.waiting
action arrive(model: Model, place: Place in room(model, home(model.side))):
    move_to(model, place)
phase rest:
    offer slip to each of models
action slip(model: Model, place: Place in room(model, redeployment_area(model.side))):
    move_to(model, place)
board 20" x 20"
side Red:
    Band: Scout
"""


def test_a_zone_is_known_by_what_the_set_up_does_with_it_and_not_by_its_name():
    words = Page(sheet(CAMP, "handout")).words
    assert 'Red: zone 3" deep' in words
    assert '9" deep' not in words


def test_several_zones_of_one_side_go_by_their_names():
    either = "if turn = 0 then home(model.side) else outpost(model.side)"
    words = Page(sheet(CAMP.replace("home(model.side)", either), "handout")).words
    assert 'Red: home 3" deep' in words
    assert 'Red: outpost 7" deep' in words


def test_a_roster_leaves_out_only_the_price_of_gear():
    assert "Gun (fire points 2)" in Page(sheet(CAMP, "rosters")).words


ARMOURY = """
scenario "Armoury"
uses simplified, points_limits
set check_forces = no
stat weapon.shots = 1
stat weapon.pierce = 2
weapon Carbine:
    range = 24"
weapon Burp:
    shots = 3
weapon Flare:
    shots = 0
    pierce = 1
keyword Tough(wounds: Number)
keyword Pace(speed: Length)
gear Plate:
    extra_points = 50
modify gear.extra_points times 1/2 when gear is Plate
modify hit_bonus by shooter.range / 100" + first(shooter.gear).shots + first(shooter.gear).pierce
table way_in:
    | 1-3 | north_edge                   |
    | 4-6 | (rectangle (0, 0) to (4, 2)) |
at start of setup: set Red.zone = way_in(roll d6)
board 2' x 2'
side Red:
    Hawk: Boss with Carbine and Flare and Plate
    Band: Chump with Tough(3) and Pace(9"), Chump with Tough(2)
side Blue:
    Grim: Boss with Bow
"""


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ("reference", 'Carbine 24" Burp – shots 3'),
        ("reference", "Unless it says otherwise: shots 1, pierce 2."),
        ("reference", "extra points 25 50"),
        ("reference", "already counted in the lists"),
        ("reference", "1–3 north edge 4–6 the rectangle from (0, 0) to (4, 2)"),
        ("reference", "d6 roll Way in"),
        ("rosters", 'Carbine (range 24", shots 1, pierce 2)'),
        ("rosters", "Flare (shots 0, pierce 1)"),
        ("rosters", 'Tough(3), Pace(9")'),
        ("rosters", "Tough(2)"),
        ("rosters", "3 models, 25 points"),
        ("cards", 'Tough(3), Pace(9")'),
        ("cards", "Hawk 25 points"),
    ],
)
def test_a_sheet_gives_the_value_that_plays(part, words):
    assert words in Page(sheet(ARMOURY, part)).words


@pytest.mark.parametrize("part", ["rosters", "cards"])
@pytest.mark.parametrize(
    ("lines", "marked"),
    [
        ("", []),
        ("change profile Boss:\n    wounds = 4", ["4 3"]),
        ('change weapon Bow:\n    range = 20"', ['range 20" 18"']),
        ('modify speed by 1" when model is Veteran', ['7" 6"']),
        ('modify speed by 1" when turn = 0', []),
        ('set Veteran.speed = 5"', ['5" 6"']),
    ],
)
def test_a_stat_that_a_club_changed_is_marked_for_each_unit(part, lines, marked):
    html = sheet(DUEL.replace("board", f"{lines}\nboard"), part)
    assert marks(re.sub('<p class="faint footnote">.*', "", html)) == marked


def test_a_weapon_has_the_usual_value_of_a_column_that_it_does_not_give():
    guns = "".join(f"weapon Gun{n}:\n    shots = {n}\n" for n in (2, 3, 4))
    words = Page(sheet(ARMOURY.replace("keyword", guns + "keyword", 1))).words
    assert 'Carbine 24" 1 Burp, Gun3 – 3 Flare – 0' in words


def test_a_trigger_is_printed_even_in_a_game_that_words_all_else():
    game = """ruleset "Worded"
turn: rest
profile Imp
phase rest:
    "Everyone rests."
    for each model in models: wound(model, 1)
after remove when model is Imp: burst(model)
after remove: say "Pop."
rule burst(imp: Model): wound(all of imp.enemies, 2)
"""
    words = Page(sheet(game)).words
    assert "After a model is removed, if the model is an Imp: carry out burst" in words
    assert "Burst (for an imp). Each of the imp’s enemies loses 2 wounds." in words
    assert "Pop" not in words


def sections(path):
    return re.findall(r'<section class="sheet[^"]*" id="(.*?)"', Path(path).read_text("utf-8"))


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ("old_wall", ["reference", "handout", "rosters", "rosters-2"]),
        ("old_wall --only cards,handout", ["handout", "cards", "cards-2"]),
        ("old_wall --only rosters --cards --side raiders", ["rosters", "cards"]),
        ("simplified --cards", ["reference", "cards"]),
    ],
)
def test_the_sheets_can_be_chosen(skirmish, options, wanted):
    skirmish("sheet", *options.split(), "-o", "s.html")
    assert sections("s.html") == wanted
    assert "--side" not in options or "Rangers" not in Page(Path("s.html").read_text("utf-8")).words


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("old_wall --side Riders", 1, "did you mean Raiders?"),
        ("simplified --only handout", 1, "not a scenario"),
        ("old_wall --only roster", 2, "rosters"),
        ("old_wall --only handout --side Red", 2, "--side picks"),
        ("old_wall --rulebook --cards", 2, "a file of its own"),
        ("old_wall --steps", 2, "add --rulebook"),
    ],
)
def test_a_choice_that_cannot_be_met_is_refused(skirmish, options, status, words):
    assert words in skirmish("sheet", *options.split(), "-o", "s.html", status=status).output
    assert not Path("s.html").exists()


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        ("wounds = 3", "wounds = 5", "5 3"),
        ("melee_hit = 4+", "melee_hit = 6+", "6+ 4+"),
        ('| over 9"  | 5+ ', '| over 9"  | 2+ ', "2+ 5+"),
    ],
)
def test_an_edit_to_the_shipped_rules_is_the_clubs(skirmish, old, new, marked):
    Path("duel.skirm").write_text(DUEL.partition("orders:")[0])
    skirmish("pack", "duel.skirm", "-o", "duel.skirmz")
    skirmish("unpack", "duel.skirmz", "theirs")
    rules = next(Path("theirs").rglob("simplified.skirm"))
    text = rules.read_text("utf-8")
    assert old in text
    rules.write_text(text.replace(old, new, 1), "utf-8")
    for options in (["--only", "reference"], ["--rulebook"]):
        skirmish("sheet", "theirs/duel.skirm", *options, "-o", "s.html")
        html = Path("s.html").read_text("utf-8")
        assert "Edits to this copy of the rules" in html
        assert marked in marks(html)

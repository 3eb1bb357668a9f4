"""What the rulebook says, and that its examples cannot disagree with it."""

import re
from pathlib import Path

import pytest

from skirmishlang.diagnostics import SkirmishError
from skirmishlang.layers.sources import SourceSet
from skirmishlang.loading import load, load_sources
from skirmishlang.reference.examples import example_texts, examples_of
from skirmishlang.views.book.build import rulebook_of
from tests.views.pages import Page

BARE = """ruleset "Scrap"
author "A. Writer"
uses last_side_standing
setup: muster
turn:
    for each side in sides:
        brawling
setting hit_on = 4+
profile Brawler:
    wounds = 2
phase muster: stop
phase brawling: offer punch to each of side.models
define force(model: Model) = model.wounds - 1
action punch(model: Model, foe: Model in model.enemies):
    "A punch lands on {hit_on}."
    if roll d6 is hit_on: wound(foe, force(model))
after remove as last_gasp: wound(all of model.enemies, 1)
"""
TOLD = (
    BARE.replace("uses", '"A game of fists."\nuses')
    .replace("profile", 'chapter "Fighters"\n"They are all alike."\n"Nearly."\n\n"Truly."\nprofile')
    .replace("define", 'chapter "Blows"\n"You need {hit_on}."\ndefine')
    .replace("after", 'example "examples/jab.skirm"\n    "Ann jabs."\n"Then it gets worse."\nafter')
)
JAB = """scenario "A Jab"
uses "../scrap.skirm"
board 12" x 12"
side Red:
    Ann: Brawler at (5, 5)
side Blue:
    Bob: Brawler at (5, 8)
orders:
    turn 1:
        Ann: punch Bob rolling 4
        expect Bob.wounds = 1
"""


@pytest.fixture
def book(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def printed(rules=TOLD, jab=JAB, club="", settings=(), main="scrap.skirm", **options):
        Path("examples").mkdir(exist_ok=True)
        Path("scrap.skirm").write_text(rules)
        Path("examples/jab.skirm").write_text(jab)
        Path("club.skirm").write_text(f'house rules "Ours"\namends "scrap.skirm"\n{club}\n')
        return rulebook_of(load(main, ["club.skirm"] * bool(club), settings), **options)

    return printed


def chapters(book):
    return [Page(each).words for each in re.findall(r"<h2 id.*?</h2>", book.html)]


def body(book):
    return Page(book.html.partition('id="rules"')[2].replace("<h", " <h")).words


def in_order(text, *parts):
    return re.search(".*".join(map(re.escape, parts)), text)


def test_with_no_chapters_it_follows_the_order_of_play_and_gives_every_step(book):
    printed = book(BARE)
    assert chapters(printed)[:5] == [
        *("1 The order of play", "2 Setting up", "3 Brawling", "4 Further rules", "5 Victory")
    ]
    assert in_order(
        body(printed),
        "For each side: Brawling (3.1)",
        "A punch lands on 4+.",
        "If a d6 roll scores 4+, the foe loses (the force (3.3) of the model) wounds.",
        "The model’s wounds − 1.",
        "4.1 Last gasp After a model is removed",
    )
    assert "Author: A. Writer" in Page(printed.html).words
    assert printed.left_out == ()


def test_prose_and_examples_stay_where_the_writer_put_them(book):
    printed = book()
    assert in_order(
        Page(printed.html).words, "Scrap", "A game of fists.", "Contents", "Example: A Jab"
    )
    assert '<p class="prose">They are all alike. Nearly.</p>' in printed.html
    assert in_order(
        body(printed),
        *("2 Fighters", "Truly.", "Brawler 2", "3 Blows", "You need 4+.", "A punch lands on 4+."),
        *("A Jab", "Ann jabs.", '2"', "Bob is wounded", "Then it gets worse.", "Last gasp"),
    )
    assert 'class="diagram"' in printed.html
    assert "die pips-4 made" in printed.html.partition("<body>")[2]


def test_helpers_are_left_to_prose_but_not_in_silence(book):
    assert (book().left_out, "wounds − 1" in body(book())) == (("force",), False)
    in_full = book(steps=True)
    assert (in_full.left_out, "wounds − 1" in body(in_full)) == ((), True)


def test_house_rules_are_marked_in_place_and_their_new_rules_have_a_chapter(book):
    club = "set hit_on = 3+\naction duck(model: Model): stop\noffer duck alongside punch"
    printed = book(club=club + "\nremove last_gasp")
    assert "You need <mark><b>3+</b></mark>." in printed.html
    assert chapters(printed)[-1] == "7 Ours changes the game"
    assert in_order(body(printed), "punch (3.1) or duck (7.1)", "Not played: last gasp", "7.1 Duck")
    assert "needs 3+" in body(printed)


@pytest.mark.parametrize(
    ("old", "new", "code", "line"),
    [
        ("rolling 4", "rolling 3", "false-expect", 11),
        (" rolling 4", "", "unscripted", 10),
        ("punch Bob", "punch Ann", "refused", 10),
        ("Brawler at (5, 5)", "Brawlr at (5, 5)", "unknown", 5),
        (JAB[JAB.index("orders") :], "", "bad-example", 1),
    ],
)
def test_an_example_that_disagrees_stops_the_book(book, old, new, code, line):
    with pytest.raises(SkirmishError) as failure:
        book(jab=JAB.replace(old, new))
    fault = failure.value.diagnostics[0]
    assert (Path(fault.file).name, fault.line) == ("jab.skirm", line)
    assert code.partition("-")[-1] in fault.code


def test_an_example_must_be_there_and_be_of_this_game(book):
    with pytest.raises(SkirmishError, match="no file") as failure:
        book(TOLD.replace("jab.skirm", "jib.skirm"))
    assert failure.value.diagnostics[0].span.text == '"examples/jib.skirm"'
    Path("other.skirm").write_text(BARE)
    with pytest.raises(SkirmishError, match="not played under Scrap"):
        book(jab=JAB.replace("scrap", "other"))


def test_an_example_that_only_a_change_breaks_is_left_out_with_a_warning(book):
    Path("night.skirm").write_text(
        JAB.replace("../", "").replace("board", "set hit_on = 6+\nboard")
    )
    for change in (
        {"club": "set hit_on = 5+"},
        {"settings": ["hit_on=5+"]},
        {"main": "night.skirm"},
    ):
        printed = book(**change)
        assert [each.code for each in printed.warnings] == ["example-left-out"]
        assert "A Jab" not in body(printed).partition("changes the game")[0].rpartition("Blows")[0]
        assert "Ann jabs" not in printed.html


def test_an_example_under_rules_of_its_own_says_so(book):
    printed = book(jab=JAB.replace("board", "set hit_on = 2+\nset check_forces = no\nboard"))
    assert "Played with hit on set to 2+." in body(printed)


def test_examples_travel_as_texts_or_their_absence_is_told(book):
    whole, game = book(), load("scrap.skirm")
    files = example_texts(game)
    assert list(files) == ["examples/jab.skirm"]
    sent = load_sources(SourceSet(game.sources.texts, game.sources.main))
    assert rulebook_of(sent, files=files).html == whole.html
    assert [each.code for each in rulebook_of(sent, files={}).warnings] == ["example-left-out"]


def test_the_command_writes_no_book_for_a_faulty_example(skirmish, book):
    book()
    assert "1 helping rule" in skirmish("sheet", "scrap.skirm", "--rulebook", "-o", "a.html").output
    Path("examples/jab.skirm").write_text(JAB.replace(" rolling 4", ""))
    told = skirmish("sheet", "scrap.skirm", "--rulebook", "-o", "b.html", status=1).output
    assert "add `rolling ...` to this order" in told
    assert not Path("b.html").exists()
    assert "add `rolling ...` to this order" in skirmish("check", "scrap.skirm", status=1).output


def test_inradic_has_its_examples_and_every_number_leads_somewhere():
    printed = rulebook_of(load("inradic"))
    assert (printed.warnings, printed.html.count('<aside class="example">')) == ((), 5)
    assert {*re.findall('href="#(.*?)"', printed.html)} <= {
        *re.findall(' id="(.*?)"', printed.html)
    }
    assert re.search(r"Machine Gun 2\.\d+, 6\.", body(printed))
    assert 'class="instructions"' not in printed.html


def test_the_shipped_examples_can_be_passed_over():
    game = load("first_cards", settings=["group_size=2"])
    assert {each.code for each in examples_of(game).diagnostics} == {"example-left-out"}
    assert examples_of(game, own_only=True).diagnostics == ()


def test_a_campaign_has_a_book_of_its_own_rules():
    printed = rulebook_of(load("winter_league"))
    assert "<h1>The Winter League</h1>" in printed.html
    assert in_order(body(printed), "Each round Pairings", "After each battle", "2d6 roll Result")
    assert "A model moves up to its speed" not in printed.html
    assert "<mark>" not in printed.html

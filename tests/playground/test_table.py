"""Playing in Chromium: what is drawn and kept. What Python decides is tested in test_match.py."""

import json
from itertools import combinations, cycle

import pytest

from skirmishlang.playground.site.npm import fetch
from tests.browser import DESKTOP, scrolls_sideways
from tests.playground.asking import work_of
from tests.playground.player import click, play_by_the_board, settled, start, work_named
from tests.playground.test_browser import AXE
from tests.playground.test_match import FRONT, LINE, PIKES, STILL
from tests.playground.visiting import (  # noqa: F401
    built,
    chromium,
    on_screen,
    open_work,
    page,
    pick,
    show,
    site,
    started,
    without_python,
)
from tests.release.kept import RELEASES, Kept

# ruff: noqa: F811
pytestmark = pytest.mark.timeout(900)
PHONE = {"width": 390, "height": 720}
BATTLES = {
    "simplified": "first_blood",
    "basic_hammer": "first_volley",
    "fast_rules": "first_foothold",
    "inradic": "first_cards",
    "front_line": "river_crossing",
    "heads_down": "three_farms",
    "sealed_orders": "cropley_heath",
    "a stranger's": "test_to_act",
}
BOXES = "(all) => all.map((each) => each.getBoundingClientRect().toJSON())"
CROWD = STILL.replace("Mob: Chump at (10, 12)", "Mob: 8 Chump at (5, 12)").replace("24", "48")


def duel(page, text=STILL, **options):
    return start(page, work_of(text), **{"bot": "idle" if "idle" in text else "instinct"} | options)


def press(page, selector):
    page.click(selector)
    return settled(page)


def move_to(page, x, y):
    for _ in range(2):
        now = click(page, on_screen(page, "#match-map", x, y))
    return now


def kept_games(page):
    return page.evaluate("ours('games').then((it) => it.allGames().kept)")


@pytest.mark.parametrize("game", BATTLES)
def test_two_turns_are_played_by_clicking_the_board_alone(page, game):
    is_phone = game in ("simplified", "fast_rules", "sealed_orders", "heads_down")
    page.set_viewport_size(PHONE if is_phone else DESKTOP)
    start(page, work_named(BATTLES[game]))
    play_by_the_board(page, lambda now: now["when"].startswith("Turn 3"), by_touch=is_phone)
    (saved,) = kept_games(page)
    turns = saved["log"].split('"event":"turn_began"')
    assert len(turns) > 3 and all('"by":"person"' in each for each in turns[1:3])
    assert '"by":"auto"' not in saved["log"]


def test_no_game_takes_anothers_place_and_a_deletion_is_undone(page, site):
    duel(page)
    move_to(page, 7, 3)
    pick(page, "#match-menu", "Leave")
    page.click("#play form .primary")
    settled(page)
    open_work(page, work_of(PIKES))
    assert page.locator("#games .tile").count() == 2
    second, first = kept_games(page)

    page.dblclick(f"#game-{first['id']}")
    assert kept_games(page) == [second]
    page.click(f"#game-{first['id']}")
    assert kept_games(page) == [second, first]
    page.click(f"#game-{first['id']}")
    later = without_python(page, site)
    show(later, "play")
    later.click("#games summary")
    later.click("#games details button:text('Restore')")
    assert kept_games(page) == [second, first]

    # It goes on under its own title, and if another tab has played on, both ways are kept.
    show(page, "play")
    page.locator("#games .tile").last.click()
    assert settled(page)["prompt"] == "Hawk: shoot. Which target?"
    assert page.inner_text("#match-title") == "Duel" and not page.is_visible("#title")
    theirs = first | {"log": first["log"] + "more"}
    later.evaluate("(it) => ours('games').then((m) => m.keptGames.write(it.id, it))", theirs)
    press(page, "#decline")
    assert len(kept_games(page)) == 3 and theirs in kept_games(page)


def test_an_answer_is_kept_though_the_game_is_left_before_it_comes(page):
    duel(page)
    click(page, on_screen(page, "#match-map", 7, 3))
    page.evaluate("hold()")
    page.click("#confirm")
    pick(page, "#match-menu", "Leave")
    page.click("#play form .primary")
    page.evaluate("release()")
    assert settled(page)["prompt"].startswith("Hawk: move")
    assert sorted('"by":"person"' in each["log"] for each in kept_games(page)) == [False, True]


@pytest.mark.parametrize("release", RELEASES)
def test_the_game_that_a_release_kept_is_listed_and_goes_on(page, release):
    stored = json.loads(Kept(release, "storage.json").content)
    page.evaluate("(stored) => void Object.assign(localStorage, stored)", stored)
    show(page, "play")
    page.click("#games .tile:has-text('The Ford')")
    settled(page)
    press(page, "#decline")
    (saved,) = kept_games(page)
    events = [each for each in saved["log"].splitlines() if each.startswith('{"event"')]
    assert len(events) > 5 and "The Ford" in page.inner_text("#match-title")


def test_a_game_is_saved_as_a_file_and_opened_again(page, tmp_path):
    duel(page)
    now = move_to(page, 7, 3)
    with page.expect_download() as saving:
        pick(page, "#match-menu", "Save as a file")
    saving.value.save_as(tmp_path / "duel.log")
    pick(page, "#match-menu", "Leave")
    with page.expect_file_chooser() as choosing:
        page.click("#open-game")
    choosing.value.set_files(tmp_path / "duel.log")
    assert settled(page)["prompt"] == now["prompt"]


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_the_commands_stay_put_and_a_double_click_passes_once(page, size):
    page.set_viewport_size(size)
    duel(page)
    before = page.locator("#commands button").evaluate_all(BOXES)
    at = {"x": before[4]["x"] + 9, "y": before[4]["y"] + 9}
    page.mouse.move(**at)
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        assert settled(page)["when"] == "Turn 1 · shooting"
    assert page.locator("#commands button").evaluate_all(BOXES) == before
    in_sight = [*before, *page.locator("#prompt, #frame").evaluate_all(BOXES)]
    assert all(each["top"] >= 0 and each["bottom"] <= size["height"] for each in in_sight)


def test_on_a_phone_the_map_zooms_and_no_odds_overlap(page):
    page.set_viewport_size(PHONE)
    duel(page, CROWD)
    width = lambda: page.locator("#match-map .picked .base").bounding_box()["width"]  # noqa: E731
    near = width()
    assert near > 24
    page.click("#zoom-all")
    far = width()
    fingers = page.context.new_cdp_session(page)
    for kind, gaps in (("Start", [20]), ("Move", [40]), ("Move", [60]), ("End", [])):
        touches = [{"x": 150 + way * gap, "y": 300} for gap in gaps for way in (-1, 1)]
        fingers.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    assert far < near / 2 and width() > 2 * far and not settled(page)["waits"]
    press(page, "#decline")
    page.wait_for_function("() => document.querySelectorAll('#entries .chance').length == 8")
    shown = page.locator("#match-map .chance:visible").evaluate_all(BOXES)
    assert 0 < len(shown) < 8 and all(a["width"] > 20 for a in shown)
    assert all(abs(a["x"] - b["x"]) >= a["width"] for a, b in combinations(shown, 2))
    page.click("#zoom-all")


def test_a_turn_is_played_by_keyboard(page):
    duel(page)
    page.focus("#match-map")
    for key in ("ArrowLeft",) * 6 + ("Enter",):
        page.keyboard.press(key)
    assert settled(page)["waits"]
    page.keyboard.press("Escape")
    assert not settled(page)["waits"]
    for _ in range(2):
        page.keyboard.press("Enter")
        now = settled(page)
    assert now["prompt"] == "Hawk: shoot. Which target?"
    page.focus("#entries button")
    page.keyboard.press("Enter")
    settled(page)
    assert "Hawk moves" in page.inner_text("#story") and "Hawk shoots" in page.inner_text("#story")
    assert page.evaluate("document.activeElement.id") == "prompt"


def test_a_game_ends_with_its_report(page):
    duel(page, STILL + "lasts 1 turn\n")
    press(page, "#decline")
    assert press(page, "#decline")["is_over"]
    page.click("#confirm")
    assert page.frame_locator("#match-report iframe").locator("h1").text_content() == "Duel"
    page.click("#confirm")
    assert page.is_visible("#match-map") and "draw" in kept_games(page)[0]["note"].lower()


def screens(page):
    show(page, "play")
    page.select_option("#play [name=bot]", "a friend")
    page.check("#play [name=own_dice]")
    assert press(page, "#play form .primary")["prompt"].startswith("Roll off")
    yield "dice"
    page.type("#typed input", "1 6")
    assert press(page, "#typed button")["prompt"] == "Who will move?"
    page.click("#match-menu")
    yield "the menu"
    page.click(".tile:has-text('Umpire')")
    assert settled(page)["prompt"].startswith("Umpire")
    yield "the umpire"
    pick(page, "#match-menu", "Leave")
    page.uncheck("#play [name=own_dice]")
    yield "the lobby"
    duel(page, PIKES, people=["King", "Rebels"])
    yield "handing over"
    press(page, "#callout button")
    yield "orders"
    duel(page, LINE)
    click(page, on_screen(page, "#match-map", 10, 7))
    yield "a move"
    duel(page, FRONT)
    press(page, "#decline")
    press(page, "#ask-hint")
    yield "a hint"


def test_axe_finds_nothing_serious_on_any_screen_of_a_game(page):
    page.evaluate(fetch([AXE])[AXE][AXE.module].decode())
    run = "axe.run('#play, #dialog', { resultTypes: ['violations'] }).then((it) => it.violations)"
    found = {}
    for screen, size in zip(screens(page), cycle((PHONE, DESKTOP))):
        page.set_viewport_size(size)
        assert not scrolls_sideways(page), screen
        for fault in page.evaluate(run):
            if fault["impact"] in ("serious", "critical"):
                found[screen, fault["id"]] = [it["html"][:99] for it in fault["nodes"][:3]]
    assert found == {}

"""The built site in Chromium. What could be lost is in losses.py."""

import pytest

from skirmishlang.catalogue import catalogue
from skirmishlang.playground.site.npm import fetch
from skirmishlang.playground.site.pins import EDITOR, Package
from tests.browser import DESKTOP, PHONE, scrolls_sideways
from tests.playground.asking import DUEL, ask, shipped_work, work_of
from tests.playground.losses import *  # noqa: F403
from tests.playground.tools import *  # noqa: F403
from tests.playground.tools import screens_of_the_tools
from tests.playground.visiting import (  # noqa: F401
    built,
    chromium,
    fight,
    on_screen,
    open_files,
    open_work,
    page,
    pick,
    show,
    site,
    started,
    status,
    text_of,
    type_at_the_end,
    without_python,
    work_in,
)

# ruff: noqa: F811
pytestmark = pytest.mark.timeout(900)
MARKUP = "<img src=x onerror=alert(1)></script>"
AXE = Package(
    "axe-core",
    "4.14.1",
    "e6b0ce02b84d892e2e33e403485e7f3d6c29e2be6df65daf44d89ba564139745",
    "axe.min.js",
)


def prompt(page):
    return page.locator("#match[aria-busy=false] #prompt").inner_text()


def play_a_turn(page):
    show(page, "play")
    page.fill("#play [name=seed]", "1")
    page.click("#play form .primary")
    assert prompt(page).startswith("Hawk: move. Where?")
    page.mouse.click(**on_screen(page, "#match-map", 7, 3))
    page.click("#confirm")
    page.wait_for_selector("#entries .chance:has-text('% to kill')")
    assert page.text_content("#match-map .chance").endswith("%")
    page.click("#ask-hint")
    page.wait_for_selector("#how:has-text('to do the most harm')")
    page.click("#confirm")
    page.wait_for_selector("#story:has-text('Hawk shoots at')")
    assert "(7, 3)" in page.inner_text("#story")
    pick(page, "#match-menu", "Leave")


def test_an_evening_with_the_playground(page, site, skirmish, tmp_path):
    open_files(page, duel=DUEL)
    assert page.locator("#editor .is-keyword").first.inner_text() == "scenario"

    # Edit a rule, see the mistake, and mend it with the editor's help.
    type_at_the_end(page, "set melee_hti = 2+")
    assert status(page) == "1 mistake"
    assert "melee_hit" in page.inner_text("#mistakes")
    assert page.inner_text(".cm-lintRange-error") == "melee_hti"
    page.click("#mistakes .link")
    page.keyboard.type("melee_hi")
    page.click(".cm-tooltip-autocomplete li:has-text('melee_hit')")
    assert status(page) == "No mistakes"
    assert text_of(page) == DUEL + "set melee_hit = 2+"
    line = page.locator(".cm-line").last
    line.hover(position={"x": 70, "y": 10})
    assert "melee_hit" in page.inner_text(".explanation")

    # Drag a model, and take that back.
    page.mouse.move(**on_screen(page, "#board-map", 10, 4))
    page.mouse.down()
    page.mouse.move(**on_screen(page, "#board-map", 8, 5.5), steps=3)
    page.mouse.up()
    page.wait_for_selector(".cm-line:has-text('Bow at (8, 5.5)')")
    page.focus(".cm-content")
    page.keyboard.press("Control+z")
    assert text_of(page) == DUEL + "set melee_hit = 2+"

    # Run it, and step through the report.
    pick(page, "#add-rules", "Armour Saves")
    fought = fight(page, 5)
    report = page.frame_locator("#watch iframe")
    report.locator("#on-turn").click()
    assert report.locator("#turn").text_content() == "Turn 1"

    play_a_turn(page)

    page.click("#save")
    with page.expect_download() as saving:
        page.click(".tile:has-text('duel.skirmz')")
    saving.value.save_as(tmp_path / "duel.skirmz")
    assert skirmish("run", "duel.skirmz", "--seed", 5, "--json").json["state_hash"] == fought

    # The work survives a reload, and a friend gets the same from a link at a sentence's end.
    assert without_python(page, site).inner_text("#files").split() == ["duel", "armour_saves"]
    mine = work_in(page)
    page.click("#share")
    link = page.input_value("#link")
    open_work(page, work_of(""))
    page.goto(link + ").")
    page.wait_for_selector("#title:text('Duel')")
    assert (work_in(page), page.url) == (mine, site)


def test_on_a_phone_terrain_is_dragged_by_a_grid_line_and_edits_are_undone(page):
    text = DUEL.replace("(14, 6)", "(12, 6)")
    open_work(page, work_of(text))
    page.set_viewport_size(PHONE)
    assert page.locator("[data-edit]:visible").count() == 0
    fingers = page.context.new_cdp_session(page)
    for kind, spots in (("Start", [12]), ("Move", [16]), ("Move", [19]), ("End", [])):
        touches = [on_screen(page, "#board-map", x, x - 6) for x in spots]
        fingers.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    page.wait_for_function("() => JSON.stringify(localStorage).includes('circle (19, 13)')")
    page.tap("#board [data-edit=undo]")
    assert text_of(page) == text
    show(page, "text")
    page.tap("#text [data-edit=redo]")
    assert "circle (19, 13)" in text_of(page)
    status(page)
    show(page, "board")
    top = "({ x, y }) => document.elementFromPoint(x, y).closest('[data-terrain]') !== null"
    open_work(page, work_of(text))
    assert page.evaluate(top, on_screen(page, "#board-map", 12, 6))


def test_enter_starts_a_line_and_tab_completes_a_word(page):
    type_at_the_end(page, "    New: Chump at (2, 2)\n    Late: Boss with Bo")
    page.keyboard.type("w")
    page.wait_for_selector(".cm-tooltip-autocomplete")
    page.wait_for_timeout(100)  # CodeMirror ignores keys for a moment after the list opens.
    page.keyboard.press("Enter")
    page.keyboard.type("Last: Veter")
    page.wait_for_selector(".cm-tooltip-autocomplete :text('Veter')")
    page.wait_for_timeout(100)
    page.keyboard.press("Tab")
    assert text_of(page).endswith("Boss with Bow\n    Last: Veteran")


def test_each_step_of_a_battle_is_in_sight_and_the_arrow_keys_need_no_click(page):
    open_work(page, shipped_work("old_wall"))
    fight(page, 3)
    page.wait_for_function("() => document.activeElement.matches('iframe')")
    report = page.frame_locator("#watch iframe")
    for _ in range(5):
        page.keyboard.press("ArrowRight")
    assert "shoots at" in report.locator("#deeds").inner_text()
    for width, height in ((1024, 600), (1280, 800), (1366, 650), (1536, 730), (390, 720)):
        page.set_viewport_size({"width": width, "height": height})
        whole = page.locator("#watch iframe").bounding_box()
        assert whole["y"] + whole["height"] <= height
        for part in (".map", "#on", "#deeds"):
            box = report.locator(part).first.bounding_box()
            assert box["y"] + box["height"] <= whole["y"] + whole["height"], (width, part)


def test_the_same_answers_as_on_the_command_line(page, skirmish):
    titles = {each.name: each.title for each in catalogue()}
    for name in ("lost_temple", "landing_field", "crossroads", "old_wall"):
        pick(page, "#examples", titles[name])
        assert fight(page, 7) == skirmish("run", name, "--seed", 7, "--json").json["state_hash"]

    show(page, "simulate")
    page.fill("#simulate [name=battles]", "10")
    page.fill("#simulate [name=seed]", "3")
    page.click("#simulate .primary")
    wins = skirmish("simulate", "old_wall", "--battles=10", "--seed=3", "--jobs=1", "--json")
    results = page.frame_locator("#simulate iframe").locator("tr:has(th:text-is('Rangers'))")
    assert f"\t{wins.json['wins']['Rangers'] * 10}.0%" in results.first.inner_text()

    show(page, "sheets")
    page.wait_for_selector("#print:enabled")
    sheets = page.locator("#sheets iframe")
    sheets.evaluate("(it) => { it.contentWindow.print = () => (it.title = 'printed') }")
    page.click("#print")
    assert sheets.get_attribute("title") == "printed"
    assert "Hawk" in sheets.content_frame.locator("body").inner_text()


def roll_2d6(page):
    page.select_option("#odds [name=sort]", "dice")
    page.click("#odds-ideas :text('2d6 + 1')")


def pick_an_attack(page):
    show(page, "odds")
    page.select_option("#odds [name=sort]", "attack")
    for x, y in ((10, 4), (10, 12)):
        page.mouse.click(**on_screen(page, "#odds-map", x, y))
    page.wait_for_selector("#odds table")


def test_an_attack_is_picked_on_the_board(page):
    pick_an_attack(page)
    titles = page.locator("#odds h2").all_inner_texts()
    assert titles == ['Shoot, 7" away', "Fight, if Hawk were in contact"]
    assert page.inner_text("#odds tbody tr:nth-child(2)").split()[:3] == ["1", "50.00%", "1/2"]


def test_a_long_simulation_is_shared_out_and_its_stop_stops_nothing_else(page):
    page.evaluate("""() => {
        Object.defineProperty(navigator, "hardwareConcurrency", { value: 2, configurable: true });
        const post = Worker.prototype.postMessage;
        window.playing = new Set();
        Worker.prototype.postMessage = function (message) {
            if (message.request === "play_batch") playing.add(this);
            post.call(this, message);
        };
    }""")
    show(page, "simulate")
    page.fill("#simulate [name=battles]", "100000")
    page.click("#simulate .primary")
    page.wait_for_function("() => playing.size === 2")
    page.evaluate("hold(/^(?!odds)/)")
    show(page, "odds")
    roll_2d6(page)
    show(page, "simulate")
    page.click("#simulate .progress button")
    assert "Stopped after" in page.inner_text("#simulate .caption")
    assert "Red" in page.frame_locator("#simulate iframe").locator("main").inner_text()
    page.evaluate("release()")
    show(page, "odds")
    assert page.inner_text("#odds tbody tr:nth-child(6)").split()[:3] == ["8", "16.67%", "1/6"]


def test_an_error_takes_the_place_of_the_last_answer_and_goes_with_its_cause(page):
    show(page, "odds")
    roll_2d6(page)
    page.wait_for_selector("#odds table")
    type_at_the_end(page, "nonsense")
    page.click("#odds .primary")
    page.wait_for_selector("#odds .error")
    assert page.locator("#odds table").count() == 0
    page.keyboard.press("Escape")
    page.click("#text [data-edit=undo]")
    assert page.locator("#odds .error").count() == 0

    show(page, "board")
    status(page)
    page.mouse.move(**on_screen(page, "#board-map", 10, 4))
    page.mouse.down()
    page.mouse.move(**on_screen(page, "#board-map", 10, 12), steps=2)
    page.mouse.up()
    page.wait_for_selector(".notice.trouble")
    type_at_the_end(page, "#")
    assert page.locator(".notice").count() == 0


@pytest.mark.parametrize(
    ("rules", "limit"),
    [
        ("rule again(n: Number):\n    again(n + 1)\nat start of turn:\n    again(1)", "call_depth"),
        ("setting deep = " + "(" * 200 + "1" + ")" * 200, "nesting"),
    ],
    ids=["calls", "brackets"],
)
def test_the_limits_come_before_the_end_of_the_browsers_stack(page, rules, limit):
    type_at_the_end(page, rules)
    show(page, "watch")
    page.click("#watch .primary")
    assert limit in page.inner_text("#watch .error")


def test_a_strangers_markup_stays_text(page):
    hostile = DUEL + f'"{MARKUP}"\n'
    for name in ('"Duel"', "Crag", "Red", "Hawk", "Mob"):
        hostile = hostile.replace(name, f'"{name.strip(chr(34))}{MARKUP}"')
    page.evaluate("(it) => (location.hash = it)", ask("share", work=work_of(hostile)))
    page.wait_for_selector("#title:has-text('img')")
    assert (status(page), page.inner_text("#title")) == ("No mistakes", f"Duel{MARKUP}")
    fight(page, 1)
    assert MARKUP in page.frame_locator("#watch iframe").locator("h1").text_content()
    show(page, "play")
    page.click("#play form .primary")
    page.wait_for_selector("#prompt:has-text('onerror')")
    page.click("#open")
    assert page.locator("img[src=x]").count() == 0


def test_the_policy_holds_even_for_our_own_host_under_its_other_name(page, site):
    elsewhere = site.replace("127.0.0.1", "localhost") + "licences.txt"
    trial = "(url) => fetch(url, { mode: 'no-cors' }).then(() => 'fetched', () => 'refused')"
    assert [each.evaluate(trial, elsewhere) for each in (page, page.workers[0])] == ["refused"] * 2
    page.complaints[:] = [each for each in page.complaints if elsewhere not in each]
    page.requests[:] = [each for each in page.requests if each != elsewhere]


def test_the_licences_go_with_the_site(page, site):
    notices = page.request.get(site + "licences.txt").text()
    for name in (*map(str, EDITOR), "pyodide@", "attrs", "Jinja2", "Pygments", "skirmishlang"):
        assert f"\n{name}" in f"\n{notices}"
    assert notices.count("Permission is hereby granted") > len(EDITOR)


def screens(page):
    """Goes to each in turn, and gives its name."""
    open_files(page, club='house rules "Club"\nset nonsense = 1\n')
    yield "a mistake"
    pick(page, "#file-menu", "Delete")
    open_work(page, work_of(DUEL, spare='house rules "Spare"\n') | {"shown": "spare.skirm"})
    yield "board"
    for opener in ("examples", "open", "save", "share", "help", "add-rules", "new-file"):
        page.evaluate("(id) => document.getElementById(id).click()", opener)
        page.wait_for_selector("#dialog[aria-busy=false]")
        yield opener
        page.keyboard.press("Escape")
    fight(page, 1)
    yield "watch"
    show(page, "simulate")
    page.fill("#simulate [name=battles]", "3")
    page.click("#simulate .primary")
    page.wait_for_selector("#simulate iframe")
    yield "simulate"
    pick_an_attack(page)
    yield "odds"
    show(page, "sheets")
    page.wait_for_selector("#print:enabled")
    yield "sheets"
    yield from screens_of_the_tools(page)
    show(page, "play")
    yield "play"
    page.click("#play form .primary")
    prompt(page)
    yield "a game"


def test_axe_finds_nothing_serious_and_a_phone_never_scrolls_sideways(page):
    axe = fetch([AXE])[AXE][AXE.module].decode()
    run = "axe.run({ iframes: false, resultTypes: ['violations'] }).then((it) => it.violations)"
    found = {}
    for screen in screens(page):
        frames = [each.content_frame() for each in page.query_selector_all("iframe:visible")]
        for size in (PHONE, DESKTOP):
            page.set_viewport_size(size)
            assert not scrolls_sideways(page), screen
            for frame in (page, *frames):
                if frame.evaluate("typeof axe === 'undefined'"):
                    frame.evaluate(axe)
                for fault in frame.evaluate(run):
                    if fault["impact"] in ("serious", "critical"):
                        found[screen, fault["id"]] = [it["html"][:99] for it in fault["nodes"][:3]]
    assert found == {}

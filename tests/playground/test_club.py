"""Campaigns and games by post in Chromium. What Python decides is tested without a browser."""

import pytest

from skirmishlang.campaign.ledger import parse_ledger
from skirmishlang.playground.site.npm import fetch
from tests.browser import DESKTOP, scrolls_sideways
from tests.playground.asking import DUEL, work_of
from tests.playground.club import feud
from tests.playground.player import settled
from tests.playground.test_browser import AXE
from tests.playground.visiting import (  # noqa: F401
    built,
    chromium,
    entered,
    open_work,
    page,
    pick,
    show,
    site,
    started,
    tile,
)

# ruff: noqa: F811
pytestmark = pytest.mark.timeout(900)
PHONE = {"width": 390, "height": 720}


@pytest.fixture
def look():
    """Has axe look at each screen that it is given, at the two widths in turn."""
    axe, found, seen = fetch([AXE])[AXE][AXE.module].decode(), {}, []
    run = "axe.run('#play, #dialog', { iframes: false, resultTypes: ['violations'] })"

    def at(tab, screen):
        seen.append(screen)
        tab.set_viewport_size((PHONE, DESKTOP)[len(seen) % 2])
        assert not scrolls_sideways(tab), screen
        if tab.evaluate("typeof axe === 'undefined'"):
            tab.evaluate(axe)
        for fault in tab.evaluate(run)["violations"]:
            if fault["impact"] in ("serious", "critical"):
                found[screen, fault["id"]] = [it["html"][:99] for it in fault["nodes"][:3]]

    yield at
    assert found == {}


def seasons(page):
    return page.evaluate("ours('seasons').then((it) => it.keptSeasons.all().kept)")


def press(page, words, within="#season"):
    page.locator(within).get_by_role("button", name=words).first.click()


def idle(page):
    page.wait_for_selector("#season[aria-busy=false]")


def way(page, words):
    press(page, "Get its result")
    tile(page, words).click()


def reopen(page):
    page.click("#season-leave")
    page.locator("#games .tile").first.click()
    idle(page)


def play_on(page, until):
    while not settled(page) or not page.is_visible(f"#offers button:text-is('{until}')"):
        pick(page, "#match-menu", "Choose for me")


def test_a_round_is_fought_in_several_ways_and_nothing_is_lost(page, look):
    open_work(page, feud())
    show(page, "play")
    page.click("#playtest summary")
    look(page, "a campaign")
    page.fill("#new-season [name=seed]", "1")
    page.click("#new-season .primary")
    idle(page)
    page.check("#season-dice")
    page.wait_for_selector("#season-tables iframe")
    look(page, "a round")

    # A real table. A form that is half filled in, and the answers so far, are kept.
    way(page, "On a real table")
    page.select_option("[name=winner]", "Otters")
    page.select_option("[name='fate Holt']", "fell")
    page.fill("[name='value Otters.sacks']", "3")
    reopen(page)
    assert page.is_visible("[name='killer Holt']") and not page.is_visible("[name='killer Slick']")
    look(page, "a form")
    press(page, "Enter the result")
    page.wait_for_selector("[name=dice]")
    look(page, "dice")
    press(page, "6"), press(page, "5")
    page.wait_for_selector("#season-now .tile")
    reopen(page)
    look(page, "a question")
    press(page, "recruit")
    page.wait_for_selector("[name=dice]")
    press(page, "Leave the rest to bots")
    page.uncheck("#season-dice")
    (kept,) = seasons(page)
    assert parse_ledger(kept["ledger"].encode(), "it")[1].forces[0].values["gold"] == 316

    # In the page, and then the next round's first by bots.
    way(page, "Play it here")
    page.select_option("#dialog [name=bot]", "instinct")
    look(page, "who plays")
    press(page, "Start the game", "#dialog")
    play_on(page, "Enter the result")
    look(page, "a battle is over")
    press(page, "Enter the result", "#offers")
    press(page, "pass")
    page.wait_for_selector("#season-note:text('Round 2')")
    way(page, "Let bots fight it")
    page.select_option("#dialog [name=bot]", "instinct")
    press(page, "Fight", "#dialog")
    page.click("#season-watch")
    page.wait_for_selector("#season-report iframe")

    page.click("#season-organise")
    look(page, "organising")
    tile(page, "Undo").click()
    page.wait_for_selector("#dialog [name=number]")
    look(page, "undo")
    press(page, "Take it back", "#dialog")
    page.wait_for_selector("#dialog", state="hidden")
    with page.expect_download() as saving:
        pick(page, "#season-save", "The ledger")
    season = parse_ledger(saving.value.path().read_bytes(), "it")[1]
    assert [each.result.how for each in season.fought] == ["table", "live"]

    page.click("#season-leave")
    page.click("#run-campaign")
    with page.expect_file_chooser() as choosing:
        tile(page, "Open a ledger").click()
    choosing.value.set_files(saving.value.path())
    page.wait_for_selector("#dialog", state="hidden")
    assert page.is_visible("#battles") and len(seasons(page)) == 1

    # If another tab has changed it meanwhile, both ways are kept. A deletion is undone.
    page.evaluate("(it) => ours('seasons').then((m) => m.keptSeasons.write(it.id, it))", kept)
    page.click("#season-organise")
    tile(page, "Rename").click()
    page.fill("#dialog [name=name]", "Wren")
    press(page, "Rename it", "#dialog")
    page.wait_for_selector(".notice:has-text('Another tab')")
    page.click(".notice button")
    assert len(seasons(page)) == 2 and kept in seasons(page)
    page.click("#season-leave")
    page.click(f"#season-{kept['id']}")
    assert kept not in seasons(page)
    look(page, "the lobby")
    page.click(f"#season-{kept['id']}")
    assert kept in seasons(page)

    page.fill("#playtest [name=seasons]", "9999")
    page.select_option("#playtest [name=bot]", "instinct")
    page.evaluate("Object.defineProperty(navigator, 'hardwareConcurrency', { value: 1 })")
    press(page, "Playtest", "#playtest")
    page.wait_for_function("() => document.querySelector('#playtest progress').value > 0")
    press(page, "Stop", "#playtest")
    page.wait_for_selector("#playtest table")
    assert "Stopped after" in page.inner_text("#playtest .caption")
    look(page, "a playtest")


def test_two_browsers_exchange_letters_by_link(page, look, chromium, site):
    def send(tab):
        play_on(tab, "Send")
        press(tab, "Send", "#offers")
        return tab.input_value("#dialog [name=link]")

    open_work(page, work_of(DUEL))
    show(page, "play")
    page.select_option("#new-game [name=bot]", "by post")
    page.fill("#new-game [name=seed]", "1")
    page.click("#new-game .primary")
    play_on(page, "Send")
    look(page, "a go is over")
    press(page, "Standing orders", "#offers")
    press(page, "Give the order", "#dialog")
    page.wait_for_selector("#dialog li:has-text('interrupts')")
    look(page, "standing orders")
    page.click("#dialog-close")
    first = send(page)
    look(page, "a letter")
    page.click("#dialog-close")

    friend = entered(chromium, first)
    assert "won by Blue" in friend.inner_text("#news") and friend.url == site
    look(friend, "news")
    press(friend, "To the board", "#dialog")
    second = send(friend)
    assert friend.complaints == []
    friend.context.close()

    page.evaluate("(link) => (location.href = link)", first)
    assert "is your own" in page.inner_text("#dialog-mistakes p")
    look(page, "a refusal")
    page.evaluate("(link) => (location.href = link)", second)
    page.wait_for_selector("#dialog-title:text('Letter 2, from Blue')")
    press(page, "To the board", "#dialog")
    (game,) = page.evaluate("ours('games').then((it) => it.allGames().kept)")
    assert game["post"]["letters"] == 2 and "Your go" in game["note"]

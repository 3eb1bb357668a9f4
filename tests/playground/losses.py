"""No work is lost, and no rule comes into force or goes out of it, in silence.

test_browser.py runs these, so that they share its page, which is slow to start.
"""

import json

import pytest

from tests.playground.asking import DUEL, ask, work_of
from tests.playground.visiting import (
    open_files,
    open_work,
    pick,
    show,
    status,
    text_of,
    tile,
    type_at_the_end,
    without_python,
    work_in,
)
from tests.release.kept import format_version

CLUB = 'house rules "Club"\namends simplified\nset melee_hit = 2+\n'
OTHER = work_of(DUEL.replace("Duel", "Other") + "#   mine\n", spare=CLUB)


def kept(page):
    return page.evaluate("ours('storage').then((it) => it.keptWork.all().kept)")


def answered(page):
    """Lets Python have what was held back, and waits for it to answer all of that."""
    page.evaluate("release(), ours('python').then((it) => it.desk.ask('colours', { text: '' }))")
    status(page)


def through(opener, *tiles):
    def ask_for_it(page):
        page.click(opener)
        for each in tiles:
            tile(page, each).click()

    return ask_for_it


def rename(page):
    through("#file-menu", "Rename")(page)
    page.keyboard.type("b\n")


def drop_in(page):
    file = {"name": "club.skirm", "mimeType": "text/plain", "buffer": CLUB.encode()}
    page.set_input_files("#picker", file)


def follow_a_link(page):
    page.evaluate("(it) => (location.hash = it)", ask("share", work=work_of(DUEL + "# sent")))


SLOW = {
    "house rules": through("#add-rules", "Write your own"),
    "scenario": through("#new-file", "A scenario"),
    "tidy": through("#file-menu", "Tidy"),
    "share": through("#share"),
    "rename": rename,
    "files": drop_in,
    "link": follow_a_link,
}


@pytest.mark.parametrize("request_name", SLOW)
def test_a_late_answer_touches_nothing_once_its_dialog_is_closed(page, request_name):
    open_work(page, OTHER)
    open_work(page, work_of(DUEL + "set   melee_hit = 2+\n"))
    page.evaluate("hold()")
    SLOW[request_name](page)
    page.wait_for_selector("#dialog[aria-busy=true]")
    page.keyboard.press("Escape")
    type_at_the_end(page, "# meanwhile")
    pick(page, "#open", "Other")
    page.click("#help")
    before = kept(page)
    answered(page)
    assert (work_in(page), kept(page)) == (OTHER, before)
    assert page.inner_text("#dialog[open] h2") == "How it works"
    assert any(each["files"]["a.skirm"].endswith("# meanwhile") for each in before)


def test_an_answer_about_text_that_has_changed_is_asked_for_again(page):
    page.evaluate("hold()")
    SLOW["house rules"](page)
    tile(page, "Write your own").click()
    page.evaluate("(it) => ours('work').then(({ work }) => work.write('a.skirm', it))", DUEL + "#")
    answered(page)
    page.wait_for_selector("#dialog", state="hidden")
    work = work_in(page)
    assert (work["files"]["a.skirm"], work["with"]) == (DUEL + "#", ["our_club.skirm"])


def test_deleted_work_can_be_had_back(page):
    open_work(page, OTHER)
    open_work(page, work_of(DUEL))
    page.click("#open")
    page.dblclick(".kept .link")
    assert [each["title"] for each in kept(page)] == ["Duel"]
    page.click(".kept .link:text('Undo')")
    assert len(kept(page)) == 2
    page.click(".kept .link:text('Delete')")
    page.keyboard.press("Escape")
    page.click("#open")
    page.click("#deleted summary")
    page.click("#deleted .tile")
    assert (work_in(page), len(kept(page))) == (OTHER, 2)


def test_a_deleted_file_can_be_had_back_at_once_or_later(page):
    open_files(page, club=CLUB)
    whole = work_in(page)
    pick(page, "#file-menu", "Delete")
    assert work_in(page) == work_of(DUEL)
    page.click(".notice :text('Undo')")
    assert work_in(page) == whole
    pick(page, "#file-menu", "Delete")
    type_at_the_end(page, "# on")
    assert page.locator(".notice").count() == 0
    page.click("#open")
    page.click("#deleted summary")
    page.click("#deleted .tile")
    assert work_in(page) == whole
    assert any(each["files"]["a.skirm"].endswith("# on") for each in kept(page))


def test_house_rules_are_in_force_or_say_that_they_are_not(page):
    open_files(page, club=CLUB)
    assert work_in(page)["with"] == ["club.skirm"]
    assert page.is_hidden("#idle")
    pick(page, "#new-file", "A scenario")
    assert (work_in(page)["main"], work_in(page)["with"]) == ("our_club.skirm", ["club.skirm"])

    page.click("#save")
    assert "leaves behind club.skirm" in tile(page, "our_club.skirm").inner_text()
    page.keyboard.press("Escape")

    page.click("[aria-label='Play without club']")
    page.wait_for_selector(".layer.idle:has-text('club: not in force')")
    page.click("#files :text-is('club')")
    page.click("#idle :text('Put them in force')")
    page.click("#files :text-is('a')")
    page.click("#idle :text('Make it the battle')")
    assert (work_in(page)["main"], work_in(page)["with"]) == ("a.skirm", ["club.skirm"])
    assert (status(page), page.locator(".layer.idle").count()) == ("No mistakes", 0)


def test_a_sheet_that_is_edited_while_it_is_made_is_made_again(page):
    page.evaluate("hold(/^(?!sheet)/)")
    show(page, "sheets")
    page.wait_for_selector("#sheets .progress")
    type_at_the_end(page, "    Latecomer: Chump at (20, 20)\n")
    assert status(page) == "No mistakes"
    page.evaluate("release()")
    page.wait_for_selector("#print:enabled")
    assert "Latecomer" in page.frame_locator("#sheets iframe").locator("body").inner_text()
    assert page.is_hidden("#sheets .outdated")


def test_a_full_browser_is_told_of_until_there_is_room_and_empties_the_bin_first(page):
    open_files(page, club=CLUB + "#" * 20_000)
    pick(page, "#file-menu", "Delete")
    page.evaluate("""() => {
        for (let size = 2 ** 23, number = 0; size >= 1; )
            try { localStorage["filler" + number++] = "x".repeat(size); } catch { size /= 2; }
    }""")
    type_at_the_end(page, "#" * 100)
    assert (page.locator(".notice").count(), kept(page)[0]["files"]) == (0, work_in(page)["files"])
    type_at_the_end(page, "#" * 50_000)
    show(page, "watch")
    assert "will not keep your work" in page.inner_text(".notice.trouble")
    page.evaluate("localStorage.clear()")
    type_at_the_end(page, "#")
    assert (page.locator(".notice").count(), kept(page)[0]["files"]) == (0, work_in(page)["files"])


def test_a_bad_link_leaves_the_work_as_it_is(page):
    for fragment, reason in (("v1.AAAA", "damaged"), ("v99.AAAA", "newer playground")):
        page.evaluate("(fragment) => (location.hash = fragment)", fragment)
        page.wait_for_selector(f"#dialog .error:has-text('{reason}')")
        assert text_of(page) == DUEL


def test_two_tabs_change_the_same_work_and_both_changes_are_kept(page, site):
    other = without_python(page, site)
    type_at_the_end(other, "# theirs")
    type_at_the_end(page, "# mine")
    assert "Another tab" in page.inner_text(".notice")
    page.click(".notice [aria-label=Close]")
    texts = {each["files"]["a.skirm"] for each in kept(page)}
    assert texts == {DUEL + "# theirs", DUEL + "# mine"}


def test_what_version_1_stored_opens_and_what_a_later_one_stored_is_left_alone(page, site):
    other = without_python(page, site)
    stored = (format_version(1) / "work.json").read_text()
    for entry in (stored, json.dumps({"version": 2})):
        other.evaluate(
            """(entry) => {
                localStorage["skirmishlang.work.kept"] = entry;
                sessionStorage["skirmishlang.open"] = "kept";
            }""",
            entry,
        )
        other.reload()
        if entry is stored:
            assert text_of(other) == 'house rules "Club"\n'
    assert "newer playground" in other.inner_text(".notice")
    type_at_the_end(other, "# more")
    assert other.evaluate("localStorage['skirmishlang.work.kept']") == entry

"""Balance, army lists, what changed and the rulebook. test_browser.py runs these on its page."""

from tests.playground.asking import DUEL, work_of
from tests.playground.test_lists import FORCE
from tests.playground.test_versions import TOUGH
from tests.playground.visiting import (
    open_files,
    open_work,
    pick,
    show,
    status,
    tile,
    type_at_the_end,
    work_in,
)

# Red wins at `edge` 3 on half the dice, and nobody has to move.
TOSS = """\
scenario "Toss"
uses simplified
set check_forces = no
setting edge = 1
board 12" x 12"
side Red:
    Hawk: Chump at (1, 1)
side Blue:
    Mob: Chump at (11, 11)
at start of turn:
    if roll(d6) <= edge: win(Red)
    else: win(Blue)
"""


def press(page, words):
    page.get_by_role("button", name=words, exact=True).click()


def open_dialog(page, opener, words):
    page.evaluate("(id) => document.getElementById(id).click()", opener)
    tile(page, words).click()


def read_a_list(page):
    open_dialog(page, "new-file", "From an army list")
    page.wait_for_selector("#import")
    page.evaluate("""() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["Chumps (5)"], "mob.txt"));
        dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }""")
    page.select_option("#import [name=make]", "force:Blue")
    press(page, "Read the list")
    page.get_by_label("is 5 the number of models").select_option("models")
    press(page, "Read the list")
    page.wait_for_selector("#import pre")


def compare_with_no_house_rules(page):
    open_work(page, work_of(DUEL, ["club.skirm"], club=TOUGH))
    open_dialog(page, "file-menu", "What changed")
    yield "versions"
    tile(page, "No house rules").click()
    page.wait_for_selector("#dialog .changes")
    yield "changes"


def screens_of_the_tools(page):
    show(page, "simulate")
    for sort in ("balance", "prices", "wins"):
        page.select_option("#simulate [name=sort]", sort)
        yield sort
    read_a_list(page)
    yield "a list"
    page.keyboard.press("Escape")
    yield from compare_with_no_house_rules(page)
    press(page, "As house rules")
    page.wait_for_selector("#dialog pre.card")
    yield "changes as house rules"
    page.keyboard.press("Escape")


def test_the_even_value_is_found_and_is_not_put_into_work_that_has_changed(page):
    open_work(page, work_of(TOSS))
    show(page, "simulate")
    page.select_option("#simulate [name=sort]", "balance")
    press(page, "edge=1..3")
    page.fill("#simulate [name=seed]", "1")
    page.click("#simulate .primary")
    page.wait_for_selector("#simulate iframe")
    assert (
        "edge=3 makes it even"
        in page.frame_locator("#simulate iframe").locator("main").inner_text()
    )
    page.evaluate("hold()")
    press(page, "Play with edge=3")
    page.evaluate("ours('work').then(({ work }) => work.change({ set: ['edge=2'] }))")
    page.evaluate("release()")
    assert "has changed" in page.inner_text("#dialog-mistakes .error")
    assert work_in(page)["set"] == ["edge=2"]
    assert page.is_hidden("#simulate .while-fresh")


def test_a_dropped_list_and_an_opened_force_each_take_a_side(page):
    read_a_list(page)
    press(page, "Add it to my work")
    page.wait_for_selector("#forces :text('Chumps')")
    open_files(page, fen=FORCE)
    pick(page, "#idle button", "Red")
    status(page)
    assert "Waders" in page.inner_text("#forces .card:has(h3:text('Red'))")
    assert not {"Hawk", "Mob"} & set(page.inner_text("#forces").split())


def test_what_changed_is_told_and_can_be_taken_back_by_house_rules(page):
    list(compare_with_no_house_rules(page))
    assert "Boss: wounds 3 → 4" in page.inner_text("#dialog-body")
    press(page, "The other way round")
    page.wait_for_selector("#dialog :text('wounds 4 → 3')")
    press(page, "As house rules")
    press(page, "Add them to my work")
    page.wait_for_selector("#dialog", state="hidden")
    assert "wounds = 3" in work_in(page)["files"]["changes.skirm"]


def test_the_rulebook_follows_the_text_and_its_links_stay_in_it(page):
    type_at_the_end(page, 'chapter "Our Ways"\n"We shake hands first."\n')
    show(page, "sheets")
    page.select_option("#sheets [name=sort]", "rulebook")
    page.wait_for_selector("#sheets:has(iframe[title=Rulebook]) #print:enabled")
    book = page.frame_locator("#sheets iframe")
    book.locator("a[href^='#']", has_text="Our Ways").first.click()
    assert 0 <= book.get_by_text("We shake hands first.").bounding_box()["y"] < 800
    page.select_option("#sheets [name=sort]", "sheets")

"""The sheets, printed by a browser."""
# ruff: noqa: F811

import re

import pytest

from skirmishlang.loading import load
from skirmishlang.views.book.build import rulebook_of
from skirmishlang.views.sheet.build import sheet_html
from tests.browser import PHONE, chromium, scrolls_sideways, visit  # noqa: F401

POINTS = {"a4": (595, 842), "letter": (612, 792)}
WITHIN_MARGINS = {"a4": 703, "letter": 720}  # pixels
GAMES = {
    "old_wall": ["weather", "armour_saves", "overwatch"],
    "crossroads": ["alternating_units", "break_and_run"],
    "landing_field": ["command_dice", "cover_and_range"],
    "lost_temple": ["aces_high", "cliffhanger"],
}
SHOW_ONLY = """(id) => document.querySelectorAll(".sheet").forEach((each) => {
    each.hidden = each.id !== id;
    each.style.breakBefore = "auto";
})"""
STICKS_OUT = """() => [...document.querySelectorAll("table")].filter((each) =>
    each.offsetWidth > each.parentElement.offsetWidth + 1).map((each) => each.innerText)"""


def printed(page, sheet):
    """The size of each page of one sheet."""
    page.evaluate(SHOW_ONLY, sheet)
    boxes = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", page.pdf(prefer_css_page_size=True))
    return [pytest.approx(tuple(map(float, each)), abs=1.5) for each in boxes]


@pytest.mark.parametrize(
    ("scenario", "house_rules", "paper"),
    [
        *((each, [], "a4") for each in GAMES),
        *((each, house_rules, "letter") for each, house_rules in GAMES.items()),
        *((each, [], "letter") for each in ("river_crossing", "cropley_heath")),
    ],
)
def test_a_reference_is_two_pages_at_most_and_a_handout_one(
    visit, tmp_path, scenario, house_rules, paper
):
    path = tmp_path / "sheets.html"
    path.write_text(sheet_html(load(scenario, house_rules), paper), encoding="utf-8")
    page = visit(path, PHONE, offline=True)
    assert not scrolls_sideways(page)
    page.set_viewport_size({"width": WITHIN_MARGINS[paper], "height": 1000})
    page.emulate_media(media="print")
    assert page.evaluate(STICKS_OUT) == []
    assert printed(page, "reference") in ([POINTS[paper]], [POINTS[paper]] * 2)
    assert printed(page, "handout") == [POINTS[paper]]
    assert page.requests == [path.as_uri()]


def test_the_longest_reference_is_two_pages_in_a_wide_typeface(visit, tmp_path):
    """A Linux machine may have no other."""
    text = sheet_html(load("lost_temple", GAMES["lost_temple"]), "letter")
    text, count = re.subn(r"(--(sans|serif)):[^;]+", r'\1: "DejaVu \2"', text)
    assert count == 2
    (tmp_path / "sheets.html").write_text(text, encoding="utf-8")
    page = visit(tmp_path / "sheets.html", offline=True, bypass_csp=True)
    page.emulate_media(media="print")
    assert printed(page, "reference") == [POINTS["letter"]] * 2


def test_each_player_has_a_page_and_gear_has_its_whole_width(visit, tmp_path):
    path = tmp_path / "sheets.html"
    path.write_text(sheet_html(load("lost_temple"), sheets=["rosters"]), encoding="utf-8")
    page = visit(path, offline=True)
    widths = page.evaluate(
        """() => [...document.querySelectorAll(".kit")].map((each) =>
            each.offsetWidth / each.closest("table").offsetWidth)"""
    )
    assert widths and min(widths) > 0.95
    assert page.pdf(prefer_css_page_size=True).count(b"/MediaBox") == 2


def test_the_rulebook_fits_its_paper_and_a_phone(visit, tmp_path):
    path = tmp_path / "book.html"
    path.write_text(rulebook_of(load("inradic"), "letter").html, encoding="utf-8")
    page = visit(path, PHONE, offline=True)
    assert not scrolls_sideways(page)
    page.set_viewport_size({"width": 680, "height": 1000})
    page.emulate_media(media="print")
    assert page.evaluate(STICKS_OUT) == []
    assert printed(page, "front") == [POINTS["letter"]]
    assert page.requests == [path.as_uri()]

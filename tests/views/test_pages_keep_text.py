"""Whatever a stranger's file calls things, it is only words in a page, picture or account."""
# ruff: noqa: F811

import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from skirmishlang.views.book.build import rulebook_of
from skirmishlang.views.report.build import report_html, report_markdown, report_svg
from skirmishlang.views.sheet.build import SHEETS, sheet_html
from tests.browser import PHONE, chromium, scrolls_sideways, visit  # noqa: F401
from tests.cases import fought, game_of
from tests.views.pages import Page

# Each @ is the stranger's text, in every place where a file has a name or words of its own.
SCENARIO = """
scenario "@title"
author "@author"
licence "@licence"
"@summary"
uses simplified
set check_forces = no

kind "@kind": "@word", "@other"
setting "@setting" = 1
    "@wording"
setting motto = "@motto"
stat "@stat" = 2
    "@gloss"
state side."@score" = 0
state model."@flag" = no
deck "@deck" = ["@card"]
die "@die": 1, 2
profile "@profile" like Veteran:
    "@about"
    "@stat" = 3
marker "@marker":
    "@about"
weapon "@weapon" like Bow:
    "@about"
terrain "@ground" like Woods:
    "@about"
table "@table":
    | "@word"  | say "@cell" |
    | "@other" | say "@cell" |
modify hit_bonus by "@setting" as "@modifier"
change action shoot:
    require shooter."@stat" > 0 else "@reason"
after shoot as "@trigger":
    # @comment
    say "@said"
    let card = draw from "@deck"
    let face = roll "@die"
    "@table"("@word")
    add 1 to shooter.side."@score"
    set target."@flag" = yes
add phase "@phase" after melee:
    "@wording {motto}"
    say "@said"

board 30" x 20":
    "@wood": "@ground" circle (24, 12) radius 2"
    "@flagpole": "@marker" at (3, 3)
side "@red":
    "@brief"
    zone = rectangle (0, 0) to (30, 5)
    "@hawk": "@profile" with "@weapon" at (10, 4)
side "@blue":
    "@mob": 2 Chump at (10, 10)
"""
NASTY = {
    "element": "</script></style></title></svg><img src=x onerror=alert(1)><u>",
    "attribute": "' onclick='alert(1)' x='&quot; &amp; ]]><!--<script>",
    "markdown": "![a](x) [b](x) *c* `d` | ~~e~~ <x:y> # \\",
    "style": "url(x);}}body{{display:none}}{{{{7*7}}}}",
    "long": "W" * 60,
}


def written(text):
    """The report, the sheets, the rulebook, the picture and the account."""
    game = game_of(SCENARIO.replace("@", text))
    assert not game.errors
    recording = fought(game, max_turns=6)
    return (
        report_html(recording),
        sheet_html(game, sheets=SHEETS),
        rulebook_of(game, steps=True).html,
        report_svg(recording),
        report_markdown(recording),
    )


def rendered(markdown):
    return Page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))


@pytest.fixture(scope="module")
def harmless():
    return written("Plain ")


@pytest.mark.parametrize("text", NASTY.values(), ids=NASTY)
def test_it_adds_no_markup_and_reads_as_it_was_typed(harmless, text):
    *pages, markdown = written(text)
    title = text.replace("{{", "{").replace("}}", "}")[:30]
    for page, plain in zip(pages, harmless, strict=False):
        assert Page(page).names <= Page(plain).names | {"i"}  # wording in backticks is italic
        assert title in Page(page).words or text[:30] in Page(page).words
        for code in ("<style>.*?</style>", '<script type="module">.*?</script>'):
            assert re.findall(code, page, re.S) == re.findall(code, plain, re.S)
    ElementTree.fromstring(pages[3])
    assert rendered(markdown).names == rendered(harmless[4]).names
    assert f"{text}title" in rendered(markdown).words


@pytest.mark.parametrize("text", [NASTY["element"], NASTY["attribute"], NASTY["long"]])
def test_a_browser_runs_and_fetches_none_of_it_even_without_the_policy(visit, tmp_path, text):
    for name, html in zip(("book", "sheet", "report"), written(text)[2::-1], strict=True):
        path = tmp_path / f"{name}.html"
        path.write_text(html, encoding="utf-8")
        page = visit(path, PHONE, bypass_csp=True, offline=True)
        assert name == "book" or page.inner_text("h1 >> nth=-1") == f"{text}title"
        assert not scrolls_sideways(page)
    for _ in range(8):
        page.keyboard.press("ArrowRight")
        assert page.locator("img, u, [onclick], [onerror]").count() == 0
        assert not scrolls_sideways(page)
    with page.expect_download() as download:
        page.click("#save-turn")
    assert re.fullmatch(r"[\w-]+\.svg", download.value.suggested_filename)
    picture = ElementTree.parse(download.value.path())
    assert any(each.startswith(text[:20]) for each in picture.getroot().itertext())
    assert page.requests == [path.as_uri()]


def test_the_policy_would_stop_a_script_that_got_in(visit, tmp_path, harmless):
    path = tmp_path / "r.html"
    extra = "<script>document.title = 'ran'</script></main>"
    path.write_text(harmless[0].replace("</main>", extra), encoding="utf-8")
    page = visit(path)
    assert page.title() != "ran"
    assert "Content Security Policy" in page.complaints.pop()


def test_characters_that_break_xml_or_reverse_a_line_are_replaced():
    recording = fought(game_of(SCENARIO.replace("@", "Plain ")), max_turns=2)
    state = recording.state  # as a log may have them, though no .skirm file can
    state.title = state.board.sides[0].name = "a\x00\x1b[31m\u202e\ud800\n# b"
    for text in (report_html(recording), report_svg(recording), report_markdown(recording)):
        assert "a\ufffd\ufffd[31m\ufffd\ufffd" in text.replace("\\[", "[")
        assert not re.search(r"[\x00\x1b\u202e\ud800]|\\u(0000|001b|202e|d800)", text)
    assert "\n# b" not in report_markdown(recording)

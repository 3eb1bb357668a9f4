"""The built site in Chromium. Python is slow to start, so a module's tests share one `page`:

from tests.playground.visiting import built, chromium, page, site, started  # noqa: F401
"""

import shutil

import pytest

from skirmishlang.playground.site.build import build_site
from tests.browser import DESKTOP, chromium, missing, opened  # noqa: F401
from tests.playground.asking import DUEL, work_of
from tests.playground.hosting import hosting

PATIENCE = 240_000  # milliseconds, for a machine that is busy with other tests
FOLDER = "our club/rules"
# `ours("work")` is one of the page's modules. Between `hold()` and `release()`, Python gets no
# requests, as while it starts up, `but` those that match.
TOOLS = """
window.ours = (name) => import(new URL(`${name}.js`, document.querySelector("script[src]").src));
{
    const post = Worker.prototype.postMessage;
    let held = null;
    Worker.prototype.postMessage = function (message) {
        if (held && !message.request.match(held.but)) held.push(() => post.call(this, message));
        else post.call(this, message);
    };
    window.hold = (but = /^$/) => { held = Object.assign([], { but }); };
    window.release = () => { held?.forEach((each) => each()); held = null; };
}
"""


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A host's folder, which has the site in FOLDER."""
    if not shutil.which("npm"):
        missing("there is no npm on the PATH")
    host = tmp_path_factory.mktemp("host")
    (host / FOLDER).parent.mkdir()
    build_site(host / FOLDER)
    return host


@pytest.fixture(scope="module")
def site(built):
    with hosting(built) as address:
        yield address + FOLDER.replace(" ", "%20") + "/"


def entered(browser, address, **options):
    tab = opened(browser, address, script=TOOLS, **options)
    tab.context.set_default_timeout(PATIENCE)
    return tab


@pytest.fixture(scope="module")
def started(chromium, site):  # noqa: F811
    """Nothing may be asked of anywhere but the site."""
    tab = entered(chromium, site, has_touch=True)
    yield tab
    tab.context.close()
    assert any(each.endswith("python.zip") for each in tab.requests)
    assert [each for each in tab.requests if not each.startswith((site, "blob:", "data:"))] == []


@pytest.fixture
def page(started):
    """With the duel open, and nothing else kept."""
    started.set_viewport_size(DESKTOP)
    started.evaluate(
        "release(), localStorage.clear(), ours('dialog').then((it) => it.closeDialog())"
    )
    show(started, "board")
    open_work(started, work_of(DUEL))
    yield started
    for each in started.context.pages[1:]:
        each.close()
    complaints, started.complaints[:] = [*started.complaints], []
    assert complaints == []


def open_work(page, work):
    page.evaluate("(work) => ours('work').then((it) => it.work.open(work))", work)
    status(page)


def work_in(page):
    return page.evaluate("ours('work').then((it) => it.work.content)")


def without_python(page, address):
    """Another tab, which is quick to open and starts up for ever."""
    other = page.context.new_page()
    other.add_init_script("Worker = class { postMessage() {} };")
    other.goto(address)
    return other


def status(page):
    return page.locator("#status:not(.busy)").text_content()


def text_of(page):
    return page.evaluate("ours('editor').then((it) => it.view.state.doc.toString())")


def show(page, pane):
    page.click(f"#tabs [data-pane={pane}]")


def tile(page, words):
    return page.locator("#dialog .tile").filter(has=page.get_by_text(words, exact=True)).first


def pick(page, opener, words):
    page.click(opener)
    tile(page, words).click()
    page.wait_for_selector("#dialog", state="hidden")


def open_files(page, **texts):
    files = [
        {"name": f"{name}.skirm", "mimeType": "text/plain", "buffer": text.encode()}
        for name, text in texts.items()
    ]
    page.set_input_files("#picker", files)
    page.wait_for_selector(f"#files [title='{files[0]['name']}']", state="attached")
    status(page)


def type_at_the_end(page, text):
    page.focus(".cm-content")
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(text)


def on_screen(page, holder, x, y):
    """Where a point of the board is."""
    return page.locator(f"{holder} > svg").evaluate(
        """(map, [x, y]) => {
            const { scale, depth } = map.dataset;
            const drawn = new DOMPoint(x * scale, (depth - y) * scale);
            const at = drawn.matrixTransform(map.getScreenCTM());
            return { x: at.x, y: at.y };
        }""",
        [x, y],
    )


def fight(page, seed):
    """Gives the state's hash."""
    show(page, "watch")
    page.fill("#watch [name=seed]", str(seed))
    page.click("#watch .primary")
    page.wait_for_selector("#watch .progress", state="hidden")
    return page.get_attribute("#fought", "title").split()[-1]

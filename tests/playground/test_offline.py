"""In Chromium: the site works with no network, can be installed, and gives way to a newer one."""

import json
import shutil
from contextlib import ExitStack

import pytest

from skirmishlang.playground.site import build
from tests.playground.hosting import hosting
from tests.playground.visiting import (  # noqa: F401
    FOLDER,
    built,
    chromium,
    entered,
    fight,
    status,
    text_of,
    type_at_the_end,
    without_python,
)

pytestmark = pytest.mark.timeout(900)
_UPDATE = """async () => {
    const found = await (await navigator.serviceWorker.ready).update();
    const worker = found.installing ?? found.waiting ?? found.active;
    while (!["activated", "redundant"].includes(worker.state))
        await new Promise((resolve) => (worker.onstatechange = resolve));
    return worker.state;
}"""


def edition_of(page):
    return page.get_attribute("script[src]", "src").split("/")[0]


def test_a_visit_an_upload_and_a_night_in_the_club_hall(chromium, built, tmp_path, monkeypatch):  # noqa: F811
    site, newer = shutil.copytree(built / FOLDER, tmp_path / "site"), tmp_path / "newer"
    own_files = build._own_files()
    monkeypatch.setattr(build, "_own_files", lambda: own_files | {"page/news.txt": b"news"})
    build.build_site(newer)
    with ExitStack() as network:
        address = network.enter_context(hosting(tmp_path)) + "site/"
        page = entered(chromium, address)
        page.wait_for_function("() => navigator.serviceWorker.controller")
        type_at_the_end(page, "# mine")
        mine, first = text_of(page), edition_of(page)
        page.click("#help")
        assert "works with no network" in page.inner_text("#offline")
        page.keyboard.press("Escape")
        faults = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")
        assert {each["errorId"] for each in faults["installabilityErrors"]} <= {"in-incognito"}

        # A site that is half uploaded is not taken up.
        shutil.rmtree(site)
        shutil.copytree(newer, site)
        (archive,) = site.glob("*/python.zip")
        archive.write_bytes(archive.read_bytes()[:1000])
        assert page.evaluate(_UPDATE) == "redundant"
        other = without_python(page, address)
        assert (edition_of(other), page.locator(".notice").count()) == (first, 0)

        shutil.copytree(newer, site, dirs_exist_ok=True)
        assert page.evaluate(_UPDATE) == "activated"
        page.wait_for_selector(".notice:has-text('A newer playground')")

    # The host is gone. The tab that stayed open starts another Python, from its own edition.
    other.reload()
    assert edition_of(other) == archive.parent.name != first
    other.close()
    assert fight(page, 1)

    with page.expect_navigation():
        page.click(".notice :text('Reload')")
    assert (edition_of(page), text_of(page)) == (archive.parent.name, mine)
    while len(kept := page.evaluate("caches.keys()")) > 1:
        page.wait_for_timeout(50)
    (cache,) = kept
    assert cache.endswith(archive.parent.name)
    manifest = json.loads(page.evaluate("fetch('manifest.json').then((it) => it.text())"))
    size = "(it) => fetch(it).then((it) => it.blob()).then(({ size }) => size)"
    for path in (archive, site / manifest["icons"][0]["src"]):
        assert page.evaluate(size, path.relative_to(site).as_posix()) == path.stat().st_size
    page.context.close()
    assert page.complaints == []

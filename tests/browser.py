"""Headless Chromium for tests. A test module takes its fixtures with

from tests.browser import chromium, visit  # noqa: F401
"""

import os
import shutil
from contextlib import contextmanager

import pytest

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 360, "height": 740}
_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "chrome")


def missing(reason):
    if os.environ.get("SKIRMISH_NO_SKIPS"):
        pytest.fail(f"{reason}, and SKIRMISH_NO_SKIPS is set")
    pytest.skip(reason)


@contextmanager
def launched():
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program is None:
        missing("there is no Chromium on the PATH")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("playwright is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


# Not for the whole session: while playwright runs, no other test can start an asyncio loop.
@pytest.fixture(scope="module")
def chromium():
    with launched() as browser:
        yield browser


def opened(browser, where, viewport=DESKTOP, script="", **options):
    """A file or an address in a fresh profile. Options go to playwright's `new_context`.

    The page has `.requests`, every address that it asked for, and `.complaints`: console errors,
    exceptions and dialogs. `script` runs before those of each page.
    """
    page = browser.new_context(viewport=viewport, **options).new_page()
    if script:
        page.context.add_init_script(script)
    page.requests, page.complaints = [], []
    complain = page.complaints.append
    page.context.on("request", lambda request: page.requests.append(request.url))
    page.on("console", lambda said: said.type == "error" and complain(said.text))
    page.on("pageerror", lambda error: complain(str(error)))
    page.on("dialog", lambda dialog: (complain(dialog.message), dialog.dismiss()))
    page.goto(where if isinstance(where, str) else where.absolute().as_uri())
    return page


@pytest.fixture
def visit(chromium):
    """Gives pages as `opened` does. The test fails if any complaints are left when it ends."""
    pages = []

    def open_page(where, *arguments, **options):
        pages.append(opened(chromium, where, *arguments, **options))
        return pages[-1]

    yield open_page
    for page in pages:
        page.context.close()
    assert [each for page in pages for each in page.complaints] == []


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > window.innerWidth")

"""The main path in Firefox, through Selenium, since Playwright drives only a Firefox of its own."""

import shutil
from contextlib import ExitStack
from urllib.parse import quote

import pytest

from tests.browser import missing
from tests.playground.asking import DUEL
from tests.playground.hosting import hosting
from tests.playground.visiting import FOLDER, PATIENCE, built  # noqa: F401

pytestmark = pytest.mark.timeout(900)
CSS, XPATH = "css selector", "xpath"


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = shutil.which("geckodriver")
    if not (program and driver):
        missing("Firefox and geckodriver are not both on the PATH")
    try:
        from selenium import webdriver
    except ImportError:
        missing("selenium is not installed")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(tmp_path))
    options.set_preference("browser.cache.disk.enable", False)  # It could hide a missing file.
    options.set_preference("browser.cache.memory.enable", False)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.set_window_size(1280, 900)
        browser.implicitly_wait(PATIENCE / 1000)
        yield browser


def test_write_watch_play_save_and_share(firefox, built, skirmish, tmp_path):  # noqa: F811
    from selenium.webdriver import ActionChains, Keys
    from selenium.webdriver.support.wait import WebDriverWait

    def find(selector):
        return firefox.find_element(CSS, selector)

    def until(is_so):
        return WebDriverWait(firefox, PATIENCE / 1000, 0.1).until(lambda _: is_so())

    def reads(selector, words):
        script = "return document.querySelector(arguments[0])?.textContent ?? ''"
        until(lambda: words in firefox.execute_script(script, selector))

    def pick(opener, words):
        find(opener).click()
        firefox.find_element(XPATH, f"//dialog//button[b='{words}']").click()
        find("#dialog:not([open])")

    def press(pane, **fields):
        find(f"#tabs [data-pane={pane}]").click()
        for name, value in fields.items():
            find(f"#{pane} [name={name}]").clear()
            find(f"#{pane} [name={name}]").send_keys(value)
        find(f"#{pane} form .primary").click()

    with ExitStack() as network:
        firefox.get(network.enter_context(hosting(built)) + quote(FOLDER) + "/")
        # The page would do this itself, once Python had started.
        firefox.execute_script("navigator.serviceWorker.register('keeper.js')")
        until(lambda: firefox.execute_script("return !!navigator.serviceWorker.controller"))

    # From here on there is no host.
    # Selenium's own `refresh` is a forced one, which goes past the service worker.
    firefox.execute_script("window.isOld = true; location.reload()")
    until(
        lambda: firefox.execute_script(
            "return !window.isOld && !!document.querySelector('.cm-line')"
        )
    )
    (tmp_path / "duel.skirm").write_text(DUEL)
    find("#picker").send_keys(str(tmp_path / "duel.skirm"))
    reads("#title", "Duel")
    find(".cm-line:last-child").click()
    ActionChains(firefox).send_keys("set melee_hit = 2+x").perform()
    reads("#status", "1 mistake")
    ActionChains(firefox).send_keys(Keys.BACKSPACE).perform()
    reads("#status", "No mistakes")
    ActionChains(firefox).drag_and_drop_by_offset(find("#board-map .terrain"), 60, 0).perform()
    until(lambda: "circle (14, 6)" not in find(".cm-content").text)
    pick("#add-rules", "Armour Saves")

    press("watch", seed="5")
    fought = find("#fought").get_attribute("title").split()[-1]
    until(lambda: firefox.switch_to.active_element.tag_name == "iframe")
    ActionChains(firefox).send_keys(Keys.ARROW_RIGHT).perform()
    firefox.switch_to.frame(find("#watch iframe"))
    reads("#turn", "Turn 1")
    assert firefox.execute_script("return now.getBoundingClientRect().bottom <= innerHeight")
    firefox.switch_to.default_content()

    press("simulate", battles="5")
    reads("#simulate .caption", "Typical")
    find("#tabs [data-pane=odds]").click()
    for index in (0, 1):
        ActionChains(firefox).click(find(f"#odds-map [data-model='{index}'] .base")).perform()
    reads("#odds tbody", "50.00%")
    find("#tabs [data-pane=sheets]").click()
    find("#print:enabled")

    pick("#save", "duel.skirmz")
    bundle = tmp_path / "duel.skirmz"
    until(lambda: bundle.exists() and bundle.stat().st_size)
    assert skirmish("run", bundle, "--seed", 5, "--json").json["state_hash"] == fought

    find("#share").click()
    link = find("#link").get_attribute("value")
    find("#dialog-close").click()
    find(".layer button").click()
    firefox.get(link)
    find("[aria-label='Play without armour saves']")
    reads("#status", "No mistakes")
    press("play", seed="1")
    reads("#prompt", "Hawk")

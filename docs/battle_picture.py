"""Makes docs/battle.png: a report, stopped at a shot. Needs Chromium, playwright and pillow."""

import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

SCENARIO, SEED, TURN = "lost_temple", "2", "Turn 3"
# The last step of that turn in which cards were drawn and a shot told.
FIND_STEP = """(turn) => {
    const { steps } = JSON.parse(document.getElementById("film").textContent);
    return [...document.querySelectorAll(`.step[data-turn="${turn}"]:has(.playing-card)`)]
        .map((each) => each.dataset.go).findLast((n) => steps[n].over.includes("shot hit"));
}"""

with TemporaryDirectory() as folder, sync_playwright() as playwright:
    report = Path(folder, "report.html")
    command = ["run", SCENARIO, "--seed", SEED, "--short", "--report", report]
    subprocess.run([sys.executable, "-m", "skirmishlang", *command], check=True)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1200, "height": 860}, device_scale_factor=1.25)
    page.goto(report.as_uri())
    step = page.evaluate(FIND_STEP, TURN) or sys.exit(f"No shot tells in {TURN}: pick another.")
    page.fill("#scrub", step)
    page.evaluate("document.activeElement.blur()")
    picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
    smaller = picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE)
    smaller.save(Path(__file__).with_name("battle.png"), optimize=True)

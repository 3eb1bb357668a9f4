"""Plays in the page as a person does, who knows only what is drawn there."""

from pathlib import Path

from tests.playground.asking import shipped_work

STRANGERS = Path(__file__).parents[2] / "benchmarks" / "games"

# Where to click next on the board. It takes up whatever is offered, and so never has to pass.
_NEXT_CLICK = """(count) => {
    const frame = document.querySelector("#match-map").getBoundingClientRect();
    const middle = (each) => {
        const { x, y, width, height } = each.getBoundingClientRect();
        return { x: x + width / 2, y: y + height / 2 };
    };
    const isClear = ({ x, y }, within = "#match-map") =>
        y > frame.top && y < frame.bottom && document.elementFromPoint(x, y)?.closest(within);
    const found = (selector, within) =>
        [...document.querySelectorAll(selector)].map(middle).filter((at) => isClear(at, within));
    const dots = document.querySelector(".open-spots");
    const spots = [...(dots?.getAttribute("d").matchAll(/M(\\S+) (\\S+?)h/g) ?? [])]
        .map(([, x, y]) => new DOMPoint(+x, +y).matrixTransform(dots.getScreenCTM()))
        .map(({ x, y }) => ({ x, y }))
        .concat(found(".open-cells > *"))
        .filter((at) => isClear(at) && !isClear(at, ".model"));
    const centre = middle(document.querySelector("#match-map .board"));
    const gap = ({ x, y }) => Math.hypot(x - centre.x, y - centre.y);
    const choices = [
        found(".mark :is(.pinned > :first-child, .area)"),
        found("#match-map .model.target .base"),
        spots.sort((a, b) => gap(a) - gap(b)).slice(0, 9),
        found("#callout button", "#callout"),
        document.querySelector(".wants-a-place") ? [centre] : found("#match-map .ready .base"),
    ].find((each) => each.length);
    return choices?.[count % choices.length];
}"""
_STATE = """() => Object.fromEntries([
    ...["when", "prompt", "how"].map((id) => [id, document.getElementById(id).textContent]),
    ["waits", document.querySelector("#confirm").ariaDisabled === "false"],
    ["is_over", document.querySelector("#confirm").textContent === "Report"],
])"""


def strangers_work(name):
    names = f"{name}.skirm", f"rules/{name}.skirm"
    files = {each: (STRANGERS / each).read_text("utf-8") for each in names}
    return {"files": files, "main": names[0], "with": [], "set": []}


def work_named(name):
    return strangers_work(name) if (STRANGERS / f"{name}.skirm").exists() else shipped_work(name)


def start(page, work, **options):
    given = {"work": work, "bot": "instinct", "seed": "1"} | options
    page.click("#tabs [data-pane=play]")
    page.evaluate(
        "(given) => ours('lobby').then((it) => it.startMatch('match.begin', given))",
        given,
    )
    return settled(page)


def settled(page):
    """What the page says, once Python has answered."""
    page.wait_for_function(
        """() => document.querySelector("#match[aria-busy=false]:not([hidden])")
            && !document.querySelector(".wants-a-place .layer-spots:empty")""",
        polling=10,
    )
    return page.evaluate(_STATE)


def click(page, at, by_touch=False):
    (page.touchscreen.tap if by_touch else page.mouse.click)(**at)
    return settled(page)


def play_by_the_board(page, until, by_touch=False, look=None):
    """Gives the questions that were asked. `look` is called on each screen."""
    now, asked = settled(page), []
    while not (now["is_over"] or until(now)):
        asked.append(now["prompt"])
        assert len(asked) < 2000 and len(set(asked[-60:])) > (len(asked) > 60), now
        at = page.evaluate(_NEXT_CLICK, len(asked))
        assert at, f"nothing on the board answers {now}"
        before, now = now, click(page, at, by_touch)
        if look:
            look(now)
        if now["waits"] and not now["is_over"] and now != before:
            now = click(page, at, by_touch)
            if look:
                look(now)
    return asked

"""Has a release write its own fixtures, and list its own public surface.

    python tests/release/make_fixtures.py RELEASE

RELEASE is a checkout of the release. It writes a folder in fixtures/ that is named for the version,
and refuses to write over one. Chromium and playwright are needed, for the browser's storage.
"""

import gzip
import json
import shlex
import shutil
import sys
import tempfile
import tomllib
from contextlib import chdir
from pathlib import Path

HERE = Path(__file__).resolve().parent

# What follows `skirmish run`.
LOGS = {
    "simplified": "old_wall --max-turns 4",
    "basic_hammer": "crossroads --max-turns 4",
    "fast_rules": "landing_field --max-turns 3",
    "inradic": "lost_temple --max-turns 2",
    "front_line": "river_crossing --max-turns 3",
    "heads_down": "three_farms --max-turns 3",
    "sealed_orders": "cropley_heath --max-turns 3",
    "squares": "the_labyrinth --max-turns 3",
    "reserves": "relief_column --max-turns 5",
    "all_in_reserve": "late.skirm",
    "house_rules": "old_wall --with overwatch --with weather --set melee_hit=3+ --max-turns 4",
    "hidden_things": "old_wall --with night_fight --with rough_ground --max-turns 3",
    "search": "ford.skirm --bot Red=search --bot Blue=search --max-turns 4",
    "search_with_units": "crossroads --bot Green=search --max-turns 3",
    "random": "old_wall --bot Rangers=random --bot Raiders=random --max-turns 3",
    "random_on_hexes": "river_crossing --bot Blue=random --max-turns 2",
    "orders_simplified": "first_blood",
    "orders_basic_hammer": "first_volley",
    "orders_fast_rules": "first_foothold",
    "orders_inradic": "first_cards",
    "nested_dice": "ford.skirm --with omens.skirm --with lucky_shots --max-turns 3",
    "vehicles": "convoy.skirm --bot Patrol=standard --bot Cult=standard --max-turns 5",
}
# What follows `skirmish pack`.
BUNDLES = {
    "plain": "crossroads",
    "with_and_set": "ford.skirm --with overwatch --with injuries --set melee_hit=5+",
    "parts_and_orders": "first_cards",
}
# What follows `skirmish play`, and the lines that are typed before the input ends.
_OPENING = ["Hawk: move to (10, 8)", "undo", "Hawk: move to (10, 9)", "roll-off"]
_CORRECTIONS = ["correct Mob[1] at (3, 20)", "correct Hawk.wounds = 2"]
SAVES = {
    "against_a_bot": ("old_wall --as Rangers", ["auto phase"] * 4 + ["1", "1", "1"] * 2),
    "against_search": ("ford.skirm --as Red --bot Blue=search", ["auto phase"] * 3 + ["auto"]),
    "against_random": ("crossroads --as Green --bot Tan=random", ["auto phase"] * 3 + ["auto"]),
    "corrections": ("ford.skirm --as Red", [*_OPENING, *_CORRECTIONS]),
    "own_dice": (
        "ford.skirm --as Red --own-dice",
        ["4 4", "6 1", *_OPENING, "pass", "Hawk: shoot Mob[1]", "6", "auto"],
    ),
    "own_cards": ("convoy.skirm --as Patrol --own-dice", ["auto"] * 30),
    "two_people_and_secrets": ("cropley_heath --as King --as Parliament", ["auto", ""] * 14),
    "overwatch": ("ford.skirm --as Blue --with overwatch", ["auto phase"] * 3 + ["auto"]),
    "nested_dice": ("ford.skirm --as Red --with omens.skirm", ["auto phase"] * 2 + ["auto"]),
    "nested_dice_earlier": (
        "ford.skirm --as Red --with omens.skirm",
        ["auto phase"] * 3 + ["auto"],
    ),
    "river_crossing": ("river_crossing --as Blue", ["auto phase"] * 3 + ["auto"] * 2),
}
SEED, SHORT = "--seed 3", "--max-turns 5"

_KEEP_IN_THE_BROWSER = """async ([code, entry, log]) => {
    const storage = await import("data:text/javascript," + encodeURIComponent(code));
    if (storage.keptWork) storage.keptWork.write("kept", entry);
    else storage.writeWork("kept", entry);
    storage.noteOpened("kept");
    if (storage.writeGame) storage.writeGame(entry.title, log);
    else new storage.Shelf("game").write("kept", { title: entry.title, log, note: "" });
    return { ...localStorage };
}"""


def answer(command, lines=()):
    from click.testing import CliRunner

    from skirmishlang.cli import main

    typed = "".join(f"{line}\n" for line in lines)
    result = CliRunner().invoke(main, [*shlex.split(command), "--json"], input=typed)
    if result.exit_code:
        sys.exit(f"`skirmish {command}` failed:\n{result.output}")
    said = json.loads(result.stdout)
    return {key: said[key] for key in ("turns", "outcome", "winner", "state_hash") if key in said}


def keep(folder, name, content):
    (path := folder / f"{name}.gz").parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress(content, mtime=0))


def write_files(folder):
    results = {}

    def made(name, result):
        keep(folder, name, Path(name).read_bytes())
        results[name] = result

    for kind in ("logs", "bundles", "saves"):
        Path(kind).mkdir()
    for stem, rest in LOGS.items():
        name = f"logs/{stem}.log"
        made(name, answer(f"run {rest} {SEED} --log {name}"))
    for stem, rest in BUNDLES.items():
        name = f"bundles/{stem}.skirmz"
        answer(f"pack {rest} -o {name}")
        made(name, answer(f"run {name} {SEED} {SHORT}"))
    for stem, (rest, lines) in SAVES.items():
        name = f"saves/{stem}.log"
        made(name, answer(f"play {rest} {SEED} {SHORT} --save {name}", lines))
    return results


def write_playground(release, folder):
    from playwright.sync_api import sync_playwright

    from tests.playground.asking import Page

    page = Page()
    files = {"ford.skirm": Path("ford.skirm").read_text("utf-8")}
    files["club.skirm"] = 'house rules "Café 🎲"\nchange profile Boss:\n    wounds = 4\n'
    work = {"files": files, "main": "ford.skirm", "with": ["club.skirm"], "set": ["melee_hit=3+"]}
    (folder / "link.txt").write_text(page.ask("share", work=work) + "\n")
    has_friends = (release / "skirmishlang/playground/page/games.js").exists()
    who = {"people": ["Red"]} if has_friends else {"side": "Red"}
    page.ask("match.begin", work=work, seed="3", **who)
    for _ in range(8):
        page.ask("match.auto")
    entry = work | {"title": "The Ford", "shown": "club.skirm", "changed": 1798185600000}
    code = (release / "skirmishlang/playground/page/storage.js").read_text("utf-8")
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tab.goto(Path.cwd().as_uri())
        stored = tab.evaluate(_KEEP_IN_THE_BROWSER, [code, entry, page.ask("match.log")])
    keep(folder, "storage.json", json.dumps(stored, sort_keys=True).encode())
    return {"work": work}


def main(release):
    sys.path.insert(0, str(release))
    import surface

    import skirmishlang

    if not Path(skirmishlang.__file__).is_relative_to(release):
        sys.exit(f"{release} is not a checkout of skirmishlang")
    version = tomllib.loads((release / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    (folder := HERE / "fixtures" / version).mkdir()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        shutil.copytree(HERE / "sources", ".", dirs_exist_ok=True)
        results = write_files(folder) | {"playground": write_playground(release, folder)}
    (folder / "results.json").write_text(json.dumps(results, indent=1) + "\n")
    lines = (f"{part}: {line}\n" for part in surface.PARTS for line in surface.released(part))
    (folder / "surface.txt").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())

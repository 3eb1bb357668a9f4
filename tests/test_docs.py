"""Every example in the README and the docs works, as it would for a reader in an empty folder.

A `skirm` block is a whole file. If it starts `# name.skirm` it is saved under that name, as is a
`csv` or `text` block with a name after the fence. Each `skirmish` line of an `sh` block is run,
and each line of an `output` block after it is among what that printed. `…` stands for anything.

An example in a table is a scrap, with names that nothing declares. A `uses` or `amends` line on any
page must load, and the forms that the language reference lists must parse.
"""

import re
import runpy
import shlex
from pathlib import Path

import pytest

from skirmishlang.diagnostics import Report, Source
from skirmishlang.limits import Limits
from skirmishlang.syntax.parser import parse

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*) ?(.*)\n((?:.*\n)*?)```$", re.MULTILINE)
NOT_RUN = {"text", "json", "toml", "lua", "elisp", "output"}
FEW_BATTLES = {"simulate": "2", "balance": "2", "price": "24"}
CODE = re.compile(r"`([^`]+)`")
# By the heading of a column of language.md: the places where one of its scraps may stand.
DECLARATION, STATEMENT, VALUE = "{}", "rule r:\n    {}", "define d = {}"
OPERATOR = "define d = a {} b"
PLACES = {
    "First line": [DECLARATION],
    "Line": [DECLARATION, STATEMENT, "tactics t:\n  move:\n    {}"],
    "Type": ["state s: {} = none"],
    "Examples": [VALUE, OPERATOR, DECLARATION],
    "After a unit": ["side S:\n    U: P {}", "side S:\n  U: P\n    {}"],
    "Declaration": [DECLARATION, "weapon W {}"],
    "Statement": [STATEMENT, "rule r:\n    if a: stop\n    {}"],
    "Name": [VALUE, STATEMENT, DECLARATION],
    "Form": [VALUE, OPERATOR, "define d = {} a"],
}
EXPLANATIONS = {"Meaning", "What it is", "Under", "It is told", "It sees"}
BLOCKS = ["stop", "a = 1", "| 1 | 2 |", "a"]  # one of these can follow any colon
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def try_file(skirmish, text, is_wrong):
    named = re.match(r"# ([\w/]+\.skirm)\n", text)
    path = Path(named[1] if named else "example.skirm")
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, "utf-8")
    said = skirmish("check", path, "--json", status=int(is_wrong)).json["diagnostics"]
    assert bool(said) == is_wrong, said
    if re.search("^scenario ", text, re.MULTILINE) and not is_wrong:
        skirmish("test", path, "--seed", 1)


def try_commands(skirmish, text, shown):
    printed = ""
    for line in text.replace("\\\n", " ").splitlines():
        words = shlex.split(line, comments=True)
        if words[:1] != ["skirmish"]:
            continue
        if (few := FEW_BATTLES.get(words[1])) and not shown:
            words += ["--battles", few]  # nothing rests on how many
        printed += skirmish(*words[1:], status=int(shown.startswith("error")), input="").output
    for line in shown.splitlines():
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in line.split("…"))
        assert re.search(pattern, " ".join(printed.split())), f"{line!r} is not in:\n{printed}"


@each_page
def test_its_examples_work(page, skirmish):
    blocks = BLOCK.findall(page.read_text("utf-8"))
    for (language, note, text), following in zip(blocks, [*blocks[1:], [""]], strict=False):
        if language == "skirm":
            try_file(skirmish, text, is_wrong=note == "wrong")
        elif language == "sh":
            try_commands(skirmish, text, following[2] if following[0] == "output" else "")
        elif language in ("csv", "text") and note:
            Path(note).write_text(text, "utf-8")
        elif language == "python":
            Path("example.py").write_text(text, "utf-8")
            runpy.run_path("example.py")
        else:
            assert language in NOT_RUN, f"no test would run this block:\n{text}"


def cells_of(page):
    """The heading of each cell's column, and its text."""
    for table in re.findall(r"(?:^\|.*\n)+", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE):
        headings, _, *rows = (re.split(r"(?<!\\)\|", row)[1:-1] for row in table.splitlines())
        for row in rows:
            yield from zip(map(str.strip, headings), row, strict=True)


@each_page
def test_the_files_that_its_tables_use_are_there(page, skirmish):
    for line in (each for _, cell in cells_of(page) for each in CODE.findall(cell)):
        if re.match("(uses|amends) ", line):
            for name in re.findall(r'"(.*)"', line):
                try_file(skirmish, f'# {name}\nlibrary "Ours"\n', is_wrong=False)
            try_file(skirmish, f'house rules "Example"\n{line}\n', is_wrong=False)


def parses(scrap, column):
    def is_sound(text):
        report = Report()
        parse(Source("example.skirm", text), report, Limits())
        return not report.in_order()

    scrap = scrap.removeprefix("… ").replace("state …", "state a = 1").replace("…", "a")
    endings = [f"\n{' ' * 8}{each}" for each in BLOCKS] if scrap.endswith(":") else [""]
    return any(is_sound(place.format(scrap) + end) for place in PLACES[column] for end in endings)


def test_the_forms_in_the_language_reference_parse():
    cells = (each for each in cells_of(ROOT / "docs/language.md") if each[0] not in EXPLANATIONS)
    scraps = [
        (scrap, column)
        for column, cell in cells
        for code in CODE.findall(cell)
        for scrap in (code.split() if re.fullmatch("[-+*/=!<> ]+", code) else [code])
    ]
    assert len(scraps) > 150
    assert [each for each in scraps if not parses(*each)] == []


@pytest.mark.parametrize(
    ("scrap", "column"),
    [("repeat 3:", "Statement"), ("setting hit_on 4+", "Declaration"), ("roll d6 iz 4+", "Form")],
)
def test_a_wrong_form_would_be_caught(scrap, column):
    assert not parses(scrap, column)


def test_the_modules_that_are_named_are_there():
    modules = [each.as_posix() for each in ROOT.glob("[a-z]*/**/*.py")]
    modules += [each.as_posix() for each in (*ROOT.glob("*.py"), *ROOT.glob(".ci/*.py"))]
    texts = [each.read_text("utf-8") for each in (*PAGES, ROOT / "grammar/skirmish.lark")]
    names = {name for text in texts for name in re.findall(r"[\w/.]*\w\.py\b", text)}
    assert names
    assert [
        name
        for name in names
        if not any(it.endswith(f"/{name.removeprefix('../')}") for it in modules)
    ] == []


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@each_page
def test_its_links_lead_somewhere(page):
    for link in re.findall(r"\]\(([^)\s]+)\)", BLOCK.sub("", page.read_text("utf-8"))):
        if "://" not in link:
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [p.name for p in (ROOT / "docs").glob("*.md") if f"(docs/{p.name})" not in readme] == []

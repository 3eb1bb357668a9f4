"""Every example in the README and the docs works, as it would for a reader in an empty folder.

A `skirm` block is a whole file. If it starts `# name.skirm` it is saved under that name, as is a
`csv` block with a name after the fence. Each `skirmish` line of an `sh` block is run, and each line
of an `output` block after it is among what that printed. `…` stands for anything.
"""

import re
import runpy
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*) ?(.*)\n((?:.*\n)*?)```$", re.MULTILINE)
NOT_RUN = {"text", "json", "toml", "lua", "elisp", "output"}
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def try_file(skirmish, text, is_wrong):
    named = re.match(r"# ([\w/]+\.skirm)\n", text)
    path = Path(named[1] if named else "example.skirm")
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, "utf-8")
    said = skirmish("check", path, "--json", status=int(is_wrong)).json["diagnostics"]
    assert bool(said) == is_wrong, said
    if re.search("^scenario", text, re.MULTILINE) and not is_wrong:
        skirmish("test", path, "--seed", 1)


def try_commands(skirmish, text, shown):
    printed = ""
    for line in text.replace("\\\n", " ").splitlines():
        words = shlex.split(line, comments=True)
        if words[:1] != ["skirmish"]:
            continue
        if words[1] == "simulate" and not shown:
            words += ["--battles", "2"]  # nothing rests on how many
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
        elif language == "csv":
            Path(note).write_text(text, "utf-8")
        elif language == "python":
            Path("example.py").write_text(text, "utf-8")
            runpy.run_path("example.py")
        else:
            assert language in NOT_RUN, f"no test would run this block:\n{text}"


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

"""Starts a file. The rules that were in force stay in force, and no others come in unasked."""

from __future__ import annotations

import posixpath
import re
from pathlib import Path

from attrs import evolve

from skirmishlang.advice import Facility, for_the_command_line
from skirmishlang.diagnostics import Fault
from skirmishlang.formats.file_tree import check_apart, check_path
from skirmishlang.playground.worker.editor_help import header_of, kind_of
from skirmishlang.playground.worker.files import is_for_another_game, with_suffix
from skirmishlang.playground.worker.mistakes import for_the_page
from skirmishlang.playground.worker.work import Json, Work
from skirmishlang.tools.new import starter

_ADVICE_ON_COMMANDS = re.compile(r"\A(#.*\n)+\n")
_LINE_OF_CODE = re.compile(r"^(?=[^#\n])", re.MULTILINE)
_HOW_TO_BEGIN = "# Type `set ` or `change `, and pick from the list of what this game has.\n"
_HOW_TO_TRY = "# Or take the `# ` off the lines of an example. Until then it changes nothing.\n"


def new_file(work: Work, kind: str, name: str) -> Json:
    """House rules join the battle, and a scenario takes its place. The rest are new work."""
    shown = free_name(work, name)
    started = starter(kind, Path(shown)).texts
    texts = {path.as_posix(): _without_commands(text) for path, text in started.items()}
    notes: list[str] = []
    if kind == "house-rules":
        work = _with_house_rules(work, shown, texts[shown])
    elif kind == "scenario":
        work, notes = _with_scenario(work, shown, texts[shown])
        shown = work.main
    elif kind == "campaign":
        work = Work(tuple(texts.items()), shown)
        notes = ["Begin a season of it under Play. What you had before is under Open."]
    else:
        battle = next(name for name, text in texts.items() if kind_of(text) == "scenario")
        work = Work(tuple(texts.items()), battle)
        notes = ["Your game is a piece of work of its own. What you had before is under Open."]
    is_new = kind in ("ruleset", "campaign")
    return {"work": work.checked().as_json(), "is_new": is_new, "shown": shown, "notes": notes}


def free_name(work: Work, name: str) -> str:
    """What someone typed, as the name of a file that is not yet there."""
    if not name.strip():
        raise Fault("unsafe-name", "a file needs a name")
    name = with_suffix(name.strip())
    check_path(name)
    if name.casefold() in map(str.casefold, work.texts):
        raise Fault("file-exists", f"there is a file {name} already", "give another name")
    check_apart([*work.texts, name])
    return name


def _without_commands(starter_text: str) -> str:
    """The comments of a starter are written for the command line."""
    listing = Facility.LIST_SHIPPED
    text = _ADVICE_ON_COMMANDS.sub("", starter_text)
    return text.replace(for_the_command_line(listing), for_the_page(listing))


def _with_house_rules(work: Work, name: str, text: str) -> Work:
    """The starter's examples are switched off. They are for one game, and left out of another."""
    heading, game, examples = text.split("\n\n", 2)
    added = evolve(work, house_rules=(*work.house_rules, name))
    switched_off = _LINE_OF_CODE.sub("# ", examples)
    whole = added.with_texts(
        {name: f"{heading}\n\n{game}\n\n{_HOW_TO_BEGIN}{_HOW_TO_TRY}\n{switched_off}"}
    )
    if work.game.checker and _rules_of(whole) == {*_rules_of(work), name}:
        return whole
    return added.with_texts({name: f"{heading}\n\n{_HOW_TO_BEGIN}"})


def _with_scenario(work: Work, name: str, text: str) -> tuple[Work, list[str]]:
    """The starter is for one game. To keep to other rules, the present battle is copied."""
    fresh, old = evolve(work, main=name).with_texts({name: text}), work.texts[work.main]
    ours, theirs = header_of(text), header_of(old)
    if theirs and theirs.kind in ("house rules", "library"):
        with_it = evolve(fresh, house_rules=(work.main, *work.house_rules))
        if not is_for_another_game(with_it):
            return with_it, []
    if not (ours and theirs and theirs.kind == "scenario"):
        return fresh, [f"This scenario is for a shipped game, and does not use {work.main}."]
    if _rules_of(fresh) == _rules_of(work) and not fresh.game.errors:
        return fresh, []
    # It lies beside the old one, so that its `uses` lines find the same files.
    name = free_name(work, posixpath.join(posixpath.dirname(work.main), posixpath.basename(name)))
    line = theirs.span.source.text
    first_line = re.compile(f"^{re.escape(line)}", re.MULTILINE)
    copy = first_line.sub(lambda _: ours.span.source.text, old, count=1)
    note = f"It starts as a copy of {work.main}, so that it is played by the same rules."
    return evolve(work, main=name).with_texts({name: copy}), [note]


def _rules_of(work: Work) -> set[str]:
    return set(work.game.sources.texts) - {work.main}

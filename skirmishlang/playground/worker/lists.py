"""Imports army lists, by the rules of the open work."""

from __future__ import annotations

import posixpath
import re
from base64 import b64decode
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import Factory, evolve, frozen

from skirmishlang.diagnostics import Fault
from skirmishlang.formats.file_tree import path_from
from skirmishlang.formats.roster.importing import Imported, Request, import_lists
from skirmishlang.layers.sources import SUFFIX
from skirmishlang.loading import Game
from skirmishlang.names import listed
from skirmishlang.playground.worker.forces import now_fights, with_force
from skirmishlang.playground.worker.mistakes import as_sentence, as_shown
from skirmishlang.playground.worker.work import Json, Work, file_stem
from skirmishlang.syntax import declarations as written
from skirmishlang.views.pages import printable

_PASTED = "Pasted list"


@frozen
class _Form:
    """What was filled in."""

    files: Sequence[tuple[str, str]] = ()  # Each is a name, and its content in Base64.
    pasted: str = ""
    as_force: bool = False
    fights_as: str = ""  # The force takes this side's place.
    side: str = ""
    columns: str = ""
    brackets: Mapping[str, str] = Factory(dict)

    def contents(self) -> dict[str, bytes]:
        found = {name: b64decode(content) for name, content in self.files}
        if len(found) < len(self.files):
            raise Fault("unsafe-name", "two of these lists have the same name", "rename one")
        if self.pasted.strip():
            found[_PASTED] = self.pasted.encode(errors="replace")
        if not found:
            raise Fault("empty-roster", "there is no list", "choose a file, or paste a list")
        return found

    def meanings(self) -> dict[str, str]:
        typed = (each for each in re.split("[,;]", self.columns) if each.strip())
        pairs = [[part.strip(' "`') for part in each.rpartition("=")] for each in typed]
        if not all(map(all, pairs)):
            advice = "write a heading, `=` and what it holds, as in `Move=speed, F=notes`"
            raise Fault("unknown-column", "“Columns” cannot be read", advice)
        return {heading: meaning for heading, _, meaning in pairs}


def read_lists(work: Work, **form: Any) -> Json:
    """What `add_lists` would make. There is no `text` while there is an error or a question."""
    imported, after, _, _ = _imported(work, _Form(**form))
    told = {each.message for each in (*imported.diagnostics, *work.game.diagnostics)}
    found = [each for each in imported.diagnostics if each.code != "unclear-bracket"]
    found += [each for each in after.game.diagnostics if each.message not in told]
    return {
        "text": imported.text and printable(imported.text),
        "sides": [printable(f"{name}: {totals}") for name, totals in imported.sides.items()],
        "questions": [{"key": it.key, "text": as_sentence(it.text)} for it in imported.questions],
        "mistakes": as_shown(found),
    }


def add_lists(work: Work, **form: Any) -> Json:
    imported, after, name, notes = _imported(work, _Form(**form))
    if imported.text is None:
        raise Fault("not-a-roster", "this list no longer fits the rules", "read it again")
    return after.as_changed(name, notes)


def _imported(work: Work, form: _Form) -> tuple[Imported, Work, str, list[str]]:
    """Also gives the work with the new file in it, that file's name, and what to say of it."""
    rules = _Rules(work)
    used: tuple[str, ...] = ()
    imported = rules.read(form, used)
    if imported.text is None and not imported.questions and rules.house_rules:
        # The list may have troops that only the house rules declare, and must then name them.
        imported, used = rules.read(form, rules.house_rules), rules.house_rules
    if imported.text is None:
        return imported, work, "", []
    stem = file_stem(" v ".join(imported.sides), "army")
    kind = "force" if form.as_force else "battle"
    name = work.unused_name(posixpath.join(rules.folder, f"{stem}_{kind}{SUFFIX}"))
    after = work.with_texts({name: imported.text})
    notes = [f"{name} uses {listed(used)}, in force wherever it fights."] if used else []
    if form.fights_as:
        after = with_force(after, name, form.fights_as)
        notes.append(now_fights(name, form.fights_as))
    elif form.as_force:
        notes.append(f"{name} stays out of the battle until you give it a side.")
    else:
        kept = () if used else rules.house_rules
        after = evolve(after, main=name, house_rules=kept, settings=rules.settings)
        notes.append("This is now the battle. Its board is bare: change that to suit.")
        old = {*rules.house_rules, *rules.settings}
        if gone := [each for each in (*work.house_rules, *work.settings) if each not in old]:
            notes.append(f"It is without {listed(gone)}, which only the old battle can have.")
    return imported, after, name, notes


class _Rules:
    """The open work without its scenario, and without whatever rests on that."""

    def __init__(self, work: Work) -> None:
        self._work, top = work, work.game.checked.top
        self.folder = "" if top.source.is_shipped else posixpath.dirname(work.main)
        self._draft = work.unused_name(posixpath.join(self.folder, f"list{SUFFIX}"))
        if top.kind in ("scenario", "campaign", "force"):
            lines = (each for each in top.declarations if isinstance(each, written.Uses))
            self._uses = [name.text for line in lines for name in line.names]
        else:
            self._uses = [path_from(self.folder, work.main)]
        if not self._uses:
            message = f"{work.main} holds all its own rules, so another file cannot use them"
            raise Fault("not-rules", message, "move them to a ruleset, which the scenario `uses`")
        self.house_rules: tuple[str, ...] = ()
        self.settings: tuple[str, ...] = ()
        for name in work.house_rules:
            if not self._alone((*self.house_rules, name), ()).errors:
                self.house_rules += (name,)
        for setting in work.settings:
            if not self._alone(self.house_rules, (*self.settings, setting)).errors:
                self.settings += (setting,)

    def _alone(self, house_rules: tuple[str, ...], settings: tuple[str, ...]) -> Game:
        text = 'library "Rules"\n' + "".join(f'uses "{each}"\n' for each in self._uses)
        return self._game_of(text, house_rules, settings)

    def _game_of(self, text: str, house_rules: tuple[str, ...], settings: tuple[str, ...]) -> Game:
        files = (*self._work.files, (self._draft, text))
        return Work(files, self._draft, house_rules, settings).game

    def read(self, form: _Form, used: tuple[str, ...]) -> Imported:
        """The house rules that are `used` are named in the new text."""
        on_top = () if used else self.house_rules
        request = Request(
            self._alone(self.house_rules, self.settings),
            [*self._uses, *(path_from(self.folder, each) for each in used)],
            lambda text: self._game_of(text, on_top, self.settings),
            form.side.strip() or None,
            form.meanings(),
            form.brackets,
            form.as_force,
        )
        return import_lists(form.contents(), request)

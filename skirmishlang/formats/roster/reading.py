"""Tells from a file's bytes what format it is, and hands it to the reader of that."""

from __future__ import annotations

import re
from pathlib import PurePath

from skirmishlang.advice import Facility, Help, advise
from skirmishlang.diagnostics import Fault, Report, Source
from skirmishlang.formats.archives import SIGNS_OF_DAMAGE, is_zip, open_zip, read_entry
from skirmishlang.formats.roster.army import ArmyList, ListedSide
from skirmishlang.formats.roster.army_forge import read_army_forge
from skirmishlang.formats.roster.army_forge_text import army_forge_tree
from skirmishlang.formats.roster.battlescribe import read_battlescribe
from skirmishlang.formats.roster.brackets import Brackets
from skirmishlang.formats.roster.cells import SAVE_AS, Sheet, read_csv
from skirmishlang.formats.roster.columns import Headings
from skirmishlang.formats.roster.documents import read_json, read_xml
from skirmishlang.formats.roster.excerpts import Excerpt, tidied
from skirmishlang.formats.roster.loadouts import Quartermaster
from skirmishlang.formats.roster.spreadsheet import SpreadsheetReader
from skirmishlang.formats.roster.text_list import TextReader
from skirmishlang.formats.roster.text_tables import table_in
from skirmishlang.formats.roster.workbooks import read_workbook
from skirmishlang.limits import Limits
from skirmishlang.syntax.encoding import decode

_UNNAMED = "Roster"
_WE_READ = (
    "the formats are BattleScribe and New Recruit (.ros, .rosz, .json), Army Forge's JSON, CSV, "
    ".xlsx and plain text"
)
_AS_TEXT = "copy the list out of it, and save that as plain text"
_CATALOGUE = (
    "BattleScribe's data for a game, not a list",
    "make a list from it, and save that as .rosz",
)
_BY_START = {
    b"%PDF": ("a PDF", _AS_TEXT),
    b"{\\rtf": ("a word processor's file", _AS_TEXT),
    b"\xd0\xcf\x11\xe0": ("an old Excel or Word file, and neither CSV nor .xlsx", SAVE_AS),
    b"\x89PNG": ("a picture", "type the list out, and save it as plain text"),
    b"\xff\xd8\xff": ("a picture", "type the list out, and save it as plain text"),
}
_BY_ENTRY = {
    "word/document.xml": ("a Word document", _AS_TEXT),
    "content.xml": ("an OpenDocument file", f"{SAVE_AS}, or as plain text"),
    ".iwa": ("a Numbers or Pages file", f"{SAVE_AS}, or as plain text"),
    ".cat": _CATALOGUE,
    ".gst": _CATALOGUE,
}
_WEB_PAGE = re.compile(r"<(!doctype html|html|head|body|div|table)\b", re.IGNORECASE)
_OUR_OWN = re.compile(r'(#.*\n|\s)*(scenario|force|ruleset|house rules|library) "')


class ListReader:
    def __init__(self, headings: Headings, brackets: Brackets, limits: Limits, report: Report):
        self._headings, self._brackets = headings, brackets
        self._limits, self._report = limits, report

    def read(self, data: bytes, name: str, side: str | None) -> ArmyList:
        """Raises a Fault or a SkirmishError if nothing can be made of it."""
        title, stores = tidied(PurePath(name).stem) or _UNNAMED, Quartermaster(self._limits)
        if (inside := self._unzipped(data) if is_zip(data) else data) is None:
            sheets = read_workbook(data, Source(name, ""), self._limits)
            return self._table([each for each in sheets if each.rows], title, side)
        text = self._decoded(inside)
        place, start = Excerpt(Source(name, ""), title), text.lstrip()
        if _WEB_PAGE.match(start):
            raise _not_read("a web page", _AS_TEXT)
        if _OUR_OWN.match(text[:2000]):
            raise _not_read("in skirmishlang already", advise(Facility.OPEN_AS_IT_IS))
        if re.match(r"<[?!a-zA-Z]", start):
            sides = [self._xml(start, place, stores)]
        elif re.match(r'\{\s*("|\}|$)|\[\s*[{\["]', start):
            sides = [self._json(text, place, stores)]
        elif len(inside) > self._limits.file_bytes:
            raise self._limits.exceeded("file_bytes", "this roster has too many bytes")
        elif tree := army_forge_tree(text, self._limits):
            sides = [read_army_forge(tree, place, stores)]
        elif name.lower().endswith((".csv", ".tsv")) and re.search("[,;\t|]", text):
            return self._table([read_csv(text, place.source, self._headings.merit)], title, side)
        elif sheet := table_in(text, place.source, self._headings):
            return self._table([sheet], title, side)
        else:
            reader = TextReader(self._headings.vocabulary, self._brackets, stores, self._report)
            sides = reader.read(Excerpt(Source(name, text), title), self._limits)
        if not any(each.units for each in sides):
            advice = "a unit's line is like `10 Spearmen with shields (80 pts)`; " + _WE_READ
            raise Fault("empty-roster", "no unit can be found in this list", advice)
        stores.tell(self._report)
        title = " against ".join(each.name.text for each in sides)
        if side and len(sides) == 1:
            sides[0].name, sides[0].may_join = sides[0].name.saying(side), True
        return ArmyList(title, sides)

    def _unzipped(self, data: bytes) -> bytes | None:
        """The roster in it, or None if it is a workbook."""
        try:
            archive = open_zip(data, self._limits)
            entries = [e for e in archive.infolist() if not e.filename.startswith("__MACOSX/")]
            names = [each.filename.lower() for each in entries]
            if any(each.startswith("xl/") for each in names):
                return None
            for ending, words in _BY_ENTRY.items():
                if any(each.endswith(ending) for each in names):
                    raise _not_read(*words)
            rosters = [
                each for each in entries if each.filename.lower().endswith(".ros")
            ] or entries
            if len(rosters) != 1:
                raise _not_read(
                    f"a zip of {len(rosters)} files", "unzip it, and name the lists in it"
                )
            if rosters[0].file_size > self._limits.source_bytes:
                raise self._limits.exceeded(
                    "source_bytes", "this list is too big when it is unzipped"
                )
            return read_entry(archive, rosters[0])
        except SIGNS_OF_DAMAGE:
            message = "this .rosz or .xlsx file is damaged or cut short"
            raise Fault("not-a-roster", message, "save it again, or ask for another copy") from None

    def _decoded(self, data: bytes) -> str:
        for start, words in _BY_START.items():
            if data.startswith(start):
                raise _not_read(*words)
        if len(data) > self._limits.source_bytes:
            raise self._limits.exceeded("source_bytes", "this list has too many bytes")
        try:
            return decode(data)
        except Fault:
            raise _not_read("not text, and of no kind that is known here") from None

    def _xml(self, text: str, place: Excerpt, stores: Quartermaster) -> ListedSide:
        tag, root = read_xml(text, self._limits)
        if tag in ("catalogue", "gameSystem"):
            raise _not_read(*_CATALOGUE)
        if tag != "roster" or "forces" not in root.fields:
            raise _not_read("XML, but not a BattleScribe roster with forces in it")
        return read_battlescribe(root, place, stores)

    def _json(self, text: str, place: Excerpt, stores: Quartermaster) -> ListedSide:
        top = read_json(text, self._limits)
        for root in (top.part("roster"), top):
            if "forces" in root.fields:
                return read_battlescribe(root, place, stores)
        for root in (top, top.part("list")):
            units = root.each("units") if isinstance(root.fields.get("units"), list) else []
            if any("quality" in each.fields for each in units):
                return read_army_forge(root, place, stores)
            if any("selectionId" in each.fields for each in units):
                what = "Army Forge's own save file, which has no names or stats in it"
                raise _not_read(what, "in Army Forge, choose Share as Text, and save that text")
        if top.part("catalogue").fields or top.part("gameSystem").fields:
            raise _not_read(*_CATALOGUE)
        raise _not_read("JSON, but not from New Recruit or Army Forge", "export the list as text")

    def _table(self, sheets: list[Sheet], title: str, side: str | None) -> ArmyList:
        if sum(len(sheet.rows) for sheet in sheets) > self._limits.models:
            raise self._limits.exceeded("models", "this roster has too many rows")
        reader = SpreadsheetReader(self._headings, self._brackets, self._report)
        return reader.read(sheets, title, side)


def _not_read(what: str, advice: Help = _WE_READ) -> Fault:
    return Fault("not-a-roster", f"this is {what}: `roster` does not read that", advice)

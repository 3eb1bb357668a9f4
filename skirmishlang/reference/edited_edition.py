"""An edition in which an edit to a copy of the shipped rules is the club's, like any house rule."""

from __future__ import annotations

from skirmishlang.checker.checker import Checker
from skirmishlang.diagnostics import Report, Source, Span
from skirmishlang.layers.rulebook import Entry
from skirmishlang.names import key_of
from skirmishlang.reference.changes.changes import Change
from skirmishlang.reference.changes.shipped_edits import original_texts, shipped_edits
from skirmishlang.reference.edition import TEMPLATES, Edition, declared
from skirmishlang.reference.origins import contains
from skirmishlang.syntax import declarations as written
from skirmishlang.syntax.parser import parse


class EditedEdition(Edition):
    def __init__(self, checker: Checker) -> None:
        super().__init__(checker)
        self.edits = shipped_edits(checker)
        self._edited = [span for each in self.edits for span in _places(each)]
        # What was only changed is still the author's, by name.
        self._names = {it.entry.name.span for it in self.edits if it.entry and it.how != "new"}

    def is_clubs(self, span: Span) -> bool:
        is_edited = span not in self._names and any(contains(it, span) for it in self._edited)
        return is_edited or super().is_clubs(span)

    def edit_of(self, entry: Entry, field: str = "") -> Change | None:
        """One that changes play: to one field of a profile or the like, or else to any of it."""
        found = (it for it in self.edits if it.entry is entry and it.how == "changed")
        found = (it for it in found if not field or key_of(it.part) == key_of(field))
        return next((each for each in found if not each.is_wording), None)

    def shipped_table(self, table: written.Table) -> written.Table | None:
        """As its author wrote it, if its file has been edited."""
        source = table.span.source
        if not (self.edits and (text := original_texts(self.checker).get(source.name))):
            return None
        lines = parse(Source(source.name, text), Report(), self.checker.limits).declarations
        tables = (each for each in map(declared, lines) if isinstance(each, written.Table))
        return next((each for each in tables if each.name.key == table.name.key), None)


def _places(edit: Change) -> list[Span]:
    entry = edit.entry
    if entry is None:
        return [edit.span] if edit.span else []
    versions = [each for each in entry.versions if each.span.source.is_shipped]
    if entry.category not in TEMPLATES or edit.how == "new":
        return [each.span for each in (*versions, *entry.restrictions)]
    lines = (line for each in versions for line in getattr(each, "body", ()))
    fields = (each for each in lines if isinstance(each, written.FieldValue))
    return [each.span for each in fields if each.name.key == key_of(edit.part)]

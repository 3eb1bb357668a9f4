"""What there is to print."""

from __future__ import annotations

from collections.abc import Sequence

from skirmishlang.diagnostics import Diagnostic, Fault, whole_file
from skirmishlang.names import counted, listed
from skirmishlang.playground.worker.mistakes import as_shown
from skirmishlang.playground.worker.work import Json, Work
from skirmishlang.views.book.build import rulebook_of
from skirmishlang.views.sheet.build import sheet_html, usual_sheets


def sheets(work: Work, paper: str, wanted: Sequence[str], side: str = "") -> Json:
    """Only a scenario has a map and rosters."""
    possible = (*usual_sheets(work.game), "cards")
    if not (chosen := [each for each in wanted if each in possible]):
        raise Fault("nothing-to-print", "there is nothing to print", "tick a sheet")
    return {"page": sheet_html(work.game, paper, chosen, side or None), "mistakes": []}


def rulebook(work: Work, paper: str, steps: bool = False) -> Json:
    book = rulebook_of(work.game, paper, steps, work.texts)
    mistakes = as_shown(book.warnings)
    if book.left_out:
        rules = f"{counted(len(book.left_out), 'helping rule')} with no wording"
        message = f"the prose stands for {rules}: {listed(book.left_out, most=6)}"
        note = Diagnostic("left-out", message, whole_file(""), "“Every rule step by step” has them")
        mistakes += [each | {"severity": "note"} for each in as_shown([note])]
    return {"page": book.html, "mistakes": mistakes}

"""A game's rulebook as one page of HTML."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import frozen

from skirmishlang.diagnostics import Diagnostic, SkirmishError
from skirmishlang.limits import deep_stack
from skirmishlang.loading import Game
from skirmishlang.reference.examples import examples_of
from skirmishlang.views.book.chapters import Chapters
from skirmishlang.views.book.index import index_of
from skirmishlang.views.pages import page
from skirmishlang.views.sheet.reference import edits_of, source_of
from skirmishlang.views.sheet.survey import Survey


@frozen
class PrintedBook:
    html: str
    warnings: tuple[Diagnostic, ...]
    left_out: tuple[str, ...]  # These helping rules have no wording, and are left to the prose.


def rulebook_of(
    game: Game, paper: str = "a4", steps: bool = False, files: Mapping[str, str] | None = None
) -> PrintedBook:
    """Raises a SkirmishError if an example does not play as it is written.

    With `steps`, every rule is also given step by step. `files` are as for `examples_of`.
    """
    _ = game.program
    examples = examples_of(game, files)
    if any(each.severity == "error" for each in examples.diagnostics):
        raise SkirmishError(*examples.diagnostics)
    with deep_stack():
        survey = Survey(game)
        chapters = Chapters(survey, examples, steps)
        imprint = source_of(survey, chapters.outline.main)
        html = page(
            "book/book.html",
            imprint.title,
            styles=["sheet/sheet.css", "report/luck.css", "book/book.css", f"book/{paper}.css"],
            scripts=["book/tables.js"],
            imprint=imprint,
            played_with=survey.edition.ruleset
            if survey.edition.ruleset in chapters.outline.elsewhere
            else None,
            introduction=chapters.introduction,
            chapters=chapters.all,
            edits=edits_of(survey),
            index=index_of(chapters.all),
        )
    left_out = tuple(each.name.text for each in chapters.selection.left_to_the_prose)
    return PrintedBook(html, examples.diagnostics, left_out)

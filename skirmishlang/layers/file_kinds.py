"""What each kind of file must hold, and what it may not."""

from __future__ import annotations

from skirmishlang.categories import Category
from skirmishlang.diagnostics import Report, Span
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written

_SCENARIO_ONLY = (written.Board, written.Orders, written.Expect)
# A force is a player's own file, so it can add to a game but change nothing in it.
FORCE_DECLARES = (written.Template, written.Field, written.WordKind)
_IN_A_FORCE = (
    *(written.Header, written.Credit, written.Uses, ast.Wording, written.Side),
    *FORCE_DECLARES,
)
_ALTERS_PLAY = (
    *(written.Trigger, written.Modifier, written.Amendment, written.Assignment, written.Removal),
    *(written.NewPhase, written.Schedule, written.Alongside, written.Lasts, written.Die),
)


def alters_play(line: ast.Node) -> bool:
    """Whether a line takes effect by itself, though nothing names it."""
    is_a_goal = isinstance(line, written.Routine) and line.kind == Category.VICTORY
    return is_a_goal or isinstance(line, _ALTERS_PLAY)


def check_contents(file: ast.File, kind: str, span: Span, report: Report) -> None:
    for line in file.declarations:
        if isinstance(line, _SCENARIO_ONLY) and kind != "scenario":
            advice = "move it to a file that starts with `scenario`"
            if isinstance(line, written.Board) and kind != "force":
                advice += ", or write `board:` with no size to add to any scenario's board"
            report.error("not-here", "this belongs in a scenario", line.span, advice)
        elif kind == "force" and not isinstance(line, _IN_A_FORCE):
            message = "a force can list figures and declare profiles and gear, but change no rule"
            report.error("not-here", message, line.span, "move this to a file of house rules")
        elif isinstance(line, written.Credit) and line.kind == "player" and kind != "force":
            report.error("not-here", "only a force has a player", line.span, "write `author`")
    if kind == "force" and not file.unread:
        _check_force(file, span, report)


def _check_force(file: ast.File, span: Span, report: Report) -> None:
    sides = [each for each in file.declarations if isinstance(each, written.Side)]
    if not sides:
        advice = "add `side Name:`, and under it one unit a line: `Name: 5 Profile with Gear`"
        report.error("incomplete", "this force lists nobody", span, advice)
    for extra in sides[1:]:
        advice = "give each force a file of its own"
        report.error("not-here", "a force has only one side", extra.name.span, advice)
    for line in (each for side in sides for each in side.body):
        if isinstance(line, written.UsesForce):
            advice = "list its figures here"
            report.error("not-here", "a force cannot use another force", line.span, advice)
        elif isinstance(line, written.Force) and isinstance(line.whereabouts, tuple):
            message = "a force has no positions, since it can fight on any board"
            report.error("not-here", message, line.whereabouts[0].span, "take out `at` and this")

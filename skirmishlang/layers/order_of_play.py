"""The phases of the set-up and of a turn, as the layers arrange them."""

from __future__ import annotations

from skirmishlang.categories import Category
from skirmishlang.layers.rulebook import BATTLE, Rulebook, Stage
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written


def change_schedule(book: Rulebook, line: written.Schedule) -> None:
    if line.kind not in book.schedules:
        advice = "put it in a file that starts with `campaign`, or add `uses campaigns`"
        book.report.error("not-here", f"only a campaign has its {line.kind}", line.span, advice)
        return
    book.superseded.append(book.schedules[line.kind])
    book.schedules[line.kind] = _stages(line.body)


def _stages(body: tuple[ast.Node, ...]) -> list[Stage]:
    stages = []
    for part in body:
        if isinstance(part, written.PhaseList):
            stages += [
                Stage(each.name, call=each) if isinstance(each, ast.Call) else Stage(each)
                for each in part.phases
            ]
        elif isinstance(part, written.StageGroup):
            stages.append(Stage(None, part, _stages(part.body)))
    return stages


def insert_phase(book: Rulebook, line: written.NewPhase) -> None:
    after = line.moment in ("after", "at end of")
    if (stretch := book.stretch_named(line.anchor)) in book.schedules:
        stages = book.schedules[line.anchor.key]
        stages.insert(len(stages) if after else 0, Stage(line.name))
    elif stretch:
        book.added_at[f"{'end' if after else 'start'}_of_{stretch}"].append(Stage(line.name))
    elif line.anchor.key == BATTLE and not book.find(BATTLE, line.anchor.span.source):
        message = "a phase belongs to the set-up or to the turn"
        advice = f"write `at {'end' if after else 'start'} of battle:` in place of this line"
        book.report.error("not-here", message, line.anchor.span, advice)
    elif book.need(line.anchor, "phase", (Category.PHASE,)):
        every_order = (*book.schedules.values(), *book.added_at.values())
        placed = [_insert(stages, line, after) for stages in every_order]
        if not any(placed):
            message = f"the phase {line.anchor.text} is not in the order of play"
            advice = "name a phase that is, or write `at end of turn`"
            book.report.error("unplayed-phase", message, line.anchor.span, advice)


def _insert(stages: list[Stage], line: written.NewPhase, after: bool) -> bool:
    placed = False
    for position, stage in reversed(list(enumerate(stages))):
        if stage.phase and stage.phase.key == line.anchor.key:
            stages.insert(position + after, Stage(line.name))
            placed = True
        placed |= _insert(stage.stages, line, after)
    return placed

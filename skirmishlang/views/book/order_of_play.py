"""The set-up and the turn at a glance, with the number of the rule for each step."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from markupsafe import Markup

from skirmishlang.layers.rulebook import Stage
from skirmishlang.program.core_names import Occasion
from skirmishlang.reference.english.steps import Instructor
from skirmishlang.reference.english.terms import capitalised
from skirmishlang.views.sheet.reference import PlayStep
from skirmishlang.views.sheet.rules import Passage, Rule, changes_play
from skirmishlang.views.sheet.survey import Survey, heading

_OF_A_BATTLE = {"setup": "The set-up", "turn": "Each turn"}
_OF_A_CAMPAIGN = {
    "campaign": "The campaign",
    "round": "Each round",
    Occasion.PREPARATION: "Before each battle",
    Occasion.AFTERMATH: "After each battle",
}
SCHEDULES = _OF_A_BATTLE | _OF_A_CAMPAIGN
_MIDDLES = {"campaign": "Play the rounds", "round": "Fight the round’s battles"}


def schedules_of(survey: Survey) -> list[str]:
    return [*(_OF_A_CAMPAIGN if survey.checker.top.kind == "campaign" else _OF_A_BATTLE)]


def stages_of(survey: Survey, schedule: str) -> tuple[Sequence[Stage], Sequence[Stage]]:
    """Those before and after its middle. Only a round and a campaign have one."""
    book = survey.book
    if schedule in book.schedules:
        return book.schedules[schedule], ()
    return book.added_at[f"start_of_{schedule}"], book.added_at[f"end_of_{schedule}"]


def sequence_of(survey: Survey, schedule: str) -> list[PlayStep]:
    start, end = (list(_edge(survey, f"{it}_of_{schedule}")) for it in ("start", "end"))
    voice = Instructor(survey.reckoner)
    early, late = (list(_steps(survey, each, voice)) for each in stages_of(survey, schedule))
    if schedule in _MIDDLES and (start or early or end or late):
        return [*start, *early, PlayStep(Rule(_MIDDLES[schedule])), *end, *late]
    return [*start, *early, *end]


def _edge(survey: Survey, name: str) -> Iterator[PlayStep]:
    for trigger in filter(changes_play, survey.edge(name).triggers):
        is_clubs = survey.edition.is_clubs(trigger.versions[0].span)
        link = survey.link(trigger, heading(trigger.name.text or name))
        yield PlayStep(Rule(link, Passage(is_clubs=is_clubs)))


def _steps(survey: Survey, stages: Sequence[Stage], voice: Instructor) -> Iterator[PlayStep]:
    for stage in stages:
        if stage.phase and not (phase := survey.phase(stage.phase)).removed:
            name = survey.link(phase, heading(phase.name.text))
            if stage.call:
                given = survey.sentence(voice.all_of(stage.call.arguments))
                name = Markup("{}, for {}").format(name, given)
            yield PlayStep(Rule(name, Passage(is_clubs=survey.edition.is_clubs(stage.phase.span))))
        elif stage.header:
            with voice.block():
                lead = survey.sentence(capitalised(voice.loop(stage.header)))
                inner = list(_steps(survey, stage.stages, voice))
            yield from [PlayStep(Rule(lead), inner)] if inner else ()

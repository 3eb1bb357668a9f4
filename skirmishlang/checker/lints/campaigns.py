"""Tells a campaign's battles from what lies between them, and warns of lines in the wrong one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from skirmishlang.categories import Category
from skirmishlang.checker.lints.survey import CodeSurvey
from skirmishlang.diagnostics import Span
from skirmishlang.program import code, whole
from skirmishlang.program.code import Trait, applies
from skirmishlang.program.core_names import CoreField, CoreRule, Occasion

# A result tells of these in its own words, or they are the roster's.
_NOT_REPORTED = (
    *(CoreField.GEAR, CoreField.KILLER, CoreField.CAPTOR, CoreField.LEFT_WITH),
    *(CoreField.STRUCK_BY, CoreField.HAS_LOST),
)


def survey_the_campaign(survey: CodeSurvey) -> None:
    campaign, program = survey.program.campaign, survey.program
    in_battle = survey.run_by_all(survey.run_in_battle)
    _warn_of_what_needs_a_campaign(survey, in_battle)
    if campaign is None:
        return
    core = {program.core_fields.get(name) for name in _NOT_REPORTED}
    after = survey.run_by(survey.stages_of(Occasion.AFTERMATH))
    read = {each.field for each in after if isinstance(each, code.Read | code.Draw)}
    written = dict(_writes(in_battle))
    campaign.reported = [
        field
        for fields in program.fields.values()
        for field in fields
        if field in written and field not in core
        if field.lasts or (field in read and field.category == Category.STATE)
    ]
    campaign.parts_with = {
        action
        for action in survey.run_between_battles
        if any(_is_a_loss(program, each) for each in survey.run_by(survey.code_of(action)))
    }
    between = survey.run_by_all(survey.run_between_battles)
    campaign.shifts = {it.span for it in between if isinstance(it, code.Write) and _builds_on(it)}
    captor = program.core_fields.get(CoreField.CAPTOR)
    campaign.minds_prisoners = captor in read or any(
        applies(it, Trait.LISTS_CAPTIVES) for it in after
    )
    campaign.minds_cargo = any(applies(each, Trait.READS_CARGO) for each in after)
    _refuse_setting_the_modified(survey, written)
    _warn_of_the_board(survey, between)
    _warn_of_forgetting(survey, core)
    _warn_of_aftermaths_in_battle(survey)
    is_whole = survey.checker.top.kind == "campaign"
    if is_whole and not any(applies(each, Trait.ARRANGES) for each in between):
        advice = (
            "add `at start of round:`, and under it a line such as `meet(all of in_turn, NAME)`"
        )
        survey.warn("no-battles", "this campaign arranges no battles", program.span, advice)


def set_the_campaign_apart(survey: CodeSurvey) -> None:
    """To bots, and to all else that studies a battle, the rest of a campaign is not there."""
    if survey.program.campaign:
        apart = survey.run_between_battles - survey.run_in_battle - survey.run_beforehand
        kept = survey.program.routines
        kept[:] = (it for it in kept if it not in apart or it.category == Category.SETTING)


def _writes(nodes: Iterable[code.Code]) -> Iterator[tuple[code.Field, Span]]:
    return ((it.field, it.span) for it in nodes if isinstance(it, code.Write | code.Draw))


def _refuse_setting_the_modified(survey: CodeSurvey, written: dict[code.Field, Span]) -> None:
    for field, span in written.items():
        if field.modified:
            message = f"{field.name} is set in a battle, at {span}, so it takes no `modify`"
            advice = "change it between battles, or have the modifier go by a `state` that you set"
            where = next((each.span for each in field.modified.modifiers), span)
            survey.checker.report.error("not-settable", message, where, advice)


def _builds_on(write: code.Write) -> bool:
    reads = (each for each in code.walk(write.value) if isinstance(each, code.Read))
    return any(each.field is write.field for each in reads)


def _is_a_loss(program: whole.Program, node: code.Code) -> bool:
    if isinstance(node, code.Write) and node.field is program.core_fields[CoreField.GEAR]:
        return code.changes_by(node, Trait.SHORTENS)
    return applies(node, Trait.STRIKES_OFF)


def _own_lines_that_lead_to(
    survey: CodeSurvey, nodes: Iterable[code.Code], trait: Trait
) -> Iterator[code.Code]:
    """The writer's own calls of such a built-in, or of a shipped rule that uses one."""
    for node in (each for each in nodes if not each.span.source.is_shipped):
        is_shipped = isinstance(node, code.Invoke) and node.routine.span.source.is_shipped
        if applies(node, trait) or (is_shipped and code.uses(node, trait)):
            yield node


def _warn_of_what_needs_a_campaign(survey: CodeSurvey, in_battle: list[code.Code]) -> None:
    for node in _own_lines_that_lead_to(survey, in_battle, Trait.BETWEEN_BATTLES):
        message = "this can be done only between battles, and a battle comes to this line"
        advice = "move it to a phase of the campaign's `aftermath`, or to `at end of round:`"
        survey.warn("not-in-a-battle", message, node.span, advice)


def _warn_of_the_board(survey: CodeSurvey, between: list[code.Code]) -> None:
    for node in _own_lines_that_lead_to(survey, between, Trait.NEEDS_A_BOARD):
        advice = (
            "for a death, write `kill(model)`. To go by where things stood, note that in a "
            "`state` under `at end of battle:`, and look at the state here"
        )
        survey.warn("no-board", "there is no board between battles", node.span, advice)


def _warn_of_forgetting(survey: CodeSurvey, core: set[code.Field | None]) -> None:
    """What the preparation sets is for the battle that follows, so that need not last."""
    occasions = (each for each in Occasion if each != Occasion.PREPARATION)
    nodes = survey.run_by(node for each in occasions for node in survey.stages_of(each))
    nodes += survey.run_by_all(survey.run_on_coming_and_going)
    is_for_now = {field for field, _ in survey.checker.expiries}
    for field, span in dict(_writes(reversed(nodes))).items():
        if field.category == Category.STATE and not (field.lasts or field in core | is_for_now):
            message = f"{field.name} is changed between battles, and then forgotten"
            advice = (
                f"to keep it, declare it with `lasting state` at {field.span}. If it is needed "
                "only for the moment, add `until end of battle` there"
            )
            survey.warn("forgotten-state", message, span, advice)


def _warn_of_aftermaths_in_battle(survey: CodeSurvey) -> None:
    ending = survey.program.core_routines.get(CoreRule.END_OF_BATTLE)
    for trigger in (*ending.before, *ending.after) if ending else ():
        nodes = survey.run_by(code.walk(trigger.body))
        is_by_chance = any(isinstance(it, code.Ask | code.Offer) or _rolls(it) for it in nodes)
        if is_by_chance and any(field.lasts for field, _ in _writes(nodes)):
            message = "this is not played after a battle on a real table, so nothing is rolled"
            advice = "make it a phase of the `aftermath`, which follows every battle"
            survey.warn("aftermath-in-battle", message, trigger.span, advice)


def _rolls(node: code.Code) -> bool:
    return not isinstance(node, code.Invoke) and code.may_take_luck(node)

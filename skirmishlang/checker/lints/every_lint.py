"""Runs the lints on a program that has no errors."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skirmishlang.checker.lints import (
    absentees,
    amending,
    campaigns,
    chain_reactions,
    chances,
    conditions,
    dice,
    endings,
    expiries,
    gear_clashes,
    idle_amendments,
    idle_state,
    lines,
    modifier_order,
    moments,
    stats,
    tactics,
    unused_names,
    weapons,
    words,
)
from skirmishlang.checker.lints.survey import CodeSurvey

if TYPE_CHECKING:
    from skirmishlang.checker.checker import Checker

_LINTS = (
    campaigns.survey_the_campaign,
    unused_names.warn_of_unused_fields,
    unused_names.warn_of_unused_routines,
    unused_names.warn_of_idle_namesakes,
    absentees.warn_of_seeking_the_absent,
    absentees.warn_of_finding_oneself,
    stats.warn_of_wounds_set_by_hand,
    stats.warn_of_gear_without_its_stats,
    stats.warn_of_signed_values,
    absentees.warn_of_shares_of_the_survivors,
    lines.warn_of_rules_for_every_go,
    chain_reactions.warn_of_chain_reactions,
    stats.warn_of_shared_supplies,
    lines.warn_of_idle_stops,
    lines.warn_of_lets_for_sets,
    lines.warn_of_rolling_again,
    lines.warn_of_rolling_the_actions_die,
    chances.warn_of_unclear_signs,
    chances.warn_of_scaled_chances,
    modifier_order.warn_of_modifiers_out_of_order,
    endings.warn_of_late_scores,
    endings.warn_of_early_time_up,
    endings.warn_of_wins_by_order,
    moments.warn_of_lists_before_deployment,
    moments.warn_of_results_before_the_action,
    moments.warn_of_the_enemys_move,
    expiries.warn_of_early_expiries,
    idle_amendments.warn_of_idle_amendments,
    amending.warn_of_profiles_that_are_alike,
    amending.warn_of_barring_only_the_actor,
    idle_state.warn_of_idle_state,
    words.warn_of_words_never_given,
    conditions.warn_of_false_conditions,
    weapons.warn_of_weapon_stats,
    gear_clashes.warn_of_gear_that_clashes,
    tactics.warn_of_shadowed_tactics,
    tactics.warn_of_actions_that_come_too_late,
)


def warn_of_the_unlikely(checker: Checker) -> None:
    survey = CodeSurvey(checker)
    for lint in _LINTS:
        lint(survey)
    dice.warn_of_impossible_rolls(checker)
    campaigns.set_the_campaign_apart(survey)

"""Why a model was still waiting when the set-up ended."""

from __future__ import annotations

from skirmishlang.board.pieces import Model
from skirmishlang.diagnostics import Fault
from skirmishlang.program import code, whole
from skirmishlang.program.code import Trait
from skirmishlang.program.core_names import CoreRule


def not_deployed(program: whole.Program, model: Model) -> Fault:
    if _deploys(program):
        why = "the rules found no place for it"
        advice = "give it a position with `at`, keep it `in reserve`, or widen its side's zone"
    else:
        why = "these rules have no deployment phase"
        advice = (
            "give each unit a position with `at`, as in `at (5, 5)`. "
            "A zone counts only in a game whose `setup:` sets models down"
        )
    return Fault("not-deployed", f"{model.name} was not deployed: {why}", advice)


def _deploys(program: whole.Program) -> bool:
    """Whether anything that the set-up can come to sets a model down."""
    edges = (CoreRule.START_OF_SETUP, CoreRule.END_OF_SETUP)
    routines = [program.core_routines[each] for each in edges]
    routines += [it.phase for it in code.walk(program.setup) if isinstance(it, whole.PlayPhase)]
    seen: set[code.Routine] = set()
    while routines:
        routine = routines.pop()
        if routine in seen or routine.removed:
            continue
        seen.add(routine)
        for part in code.walk((routine.body, *(it.body for it in routine.before + routine.after))):
            if code.applies(part, Trait.MOVES):
                return True
            if isinstance(part, code.Invoke):
                routines.append(part.routine)
            elif isinstance(part, code.Offer):
                routines += part.actions
    return False

"""An organiser's correction: one statement of the language, played between battles."""

from __future__ import annotations

from attrs import evolve

from skirmishlang.campaign.camp import Camp, Stages
from skirmishlang.campaign.rules import Rules
from skirmishlang.campaign.season import Figure, Force, Season, Troop
from skirmishlang.names import as_written, key_of
from skirmishlang.program import code
from skirmishlang.syntax.scanner import scan

_FILE, _RULE = "the correction", "organisers_correction"
_TYPES = {Force: "Side", Troop: "Unit", Figure: "Model"}


def correction(season: Season, rules: Rules, line: str) -> tuple[Rules, Stages]:
    """It becomes a rule, whose parameters are the pieces that it names."""
    line = " ".join(line.split())
    tokens = scan(line, 1, rules.limits)
    words = {key_of(each.value if each.kind == "STRING" else each.text) for each in tokens}
    pieces = {}
    for part in (each for force in season.forces for each in force.parts):
        if key_of(part.name) in words:
            pieces[key_of(part.name)] = f"{as_written(part.name)}: {_TYPES[type(part)]}", part.id
    parameters = ", ".join(parameter for parameter, _ in pieces.values())
    text = f'house rules "Correction"\nrule {_RULE}({parameters}):\n    {line}\n'
    ruled = rules.ruled
    ruled = evolve(ruled, extras=(*ruled.extras, _FILE), texts=ruled.texts | {_FILE: text})

    def stages(camp: Camp) -> code.Block:
        checker = camp.venue.checker
        rule = checker.routine(checker.book.named(_RULE)[0])
        return camp.call(rule, [ref for _, ref in pieces.values()])

    return Rules(ruled, (each.joined for each in season.all_forces.values()), rules.limits), stages

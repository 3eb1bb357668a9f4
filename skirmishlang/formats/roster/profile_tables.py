"""A table of profiles, given beside the lists that field them, is no side of its own."""

from __future__ import annotations

from skirmishlang.diagnostics import Report
from skirmishlang.formats.roster.army import PRICES, ArmyList, ListedSquad
from skirmishlang.formats.roster.vocabulary import Vocabulary, named, stems
from skirmishlang.names import clipped, key_of, listed


def without_tables(lists: list[ArmyList], vocabulary: Vocabulary, report: Report) -> list[ArmyList]:
    """The lists that are armies, with the stats and gear that the tables give their models."""
    fielded = [squad for each in lists if not each.may_be_table for squad in _squads(each)]
    bare = [each for each in fielded if all(stat.key in PRICES for stat in each.stats)]
    armies = []
    for each in lists:
        rows = {key_of(row.profile.text): row for row in _squads(each)}
        wanted = [squad for squad in bare if named(squad.profile.text, rows)]
        # Two warbands that are listed by name may well each have the game's Boss.
        if not each.names_profiles:
            wanted = [e for e in wanted if not named(e.profile.text, vocabulary.profiles)]
        if not (each.may_be_table and wanted and len(rows) == len(_squads(each))):
            armies.append(each)
            continue
        lent = [(squad, row) for squad in fielded if (row := named(squad.profile.text, rows))]
        for squad, row in lent:
            _lend(row, squad)
        names = listed(dict.fromkeys(clipped(row.profile.text, 40) for _, row in lent), most=8)
        message = f"this file is taken to be a table of profiles, and no side: it describes {names}"
        advice = "if it is a side, give it a Count or a Side column"
        report.extend([lent[0][1].profile.warning("taken-as-profiles", message, advice)])
    return armies


def _squads(army: ArmyList) -> list[ListedSquad]:
    return [squad for side in army.sides for unit in side.units for squad in unit.squads]


def _lend(row: ListedSquad, squad: ListedSquad) -> None:
    """What the list itself says of a model comes first."""
    own = {each.key for each in squad.stats}
    if squad.points is not None or own.intersection(PRICES):
        own.update(PRICES)
    else:
        squad.points = row.points
    carried = [stems(each.name.text) for each in squad.gear]
    squad.gear = [*(e for e in row.gear if stems(e.name.text) not in carried), *squad.gear]
    squad.stats = [*(each for each in row.stats if each.key not in own), *squad.stats]
    squad.profile, squad.like = squad.profile.saying(row.profile.text), squad.like or row.like
    squad.is_bare = squad.is_only_a_name = False

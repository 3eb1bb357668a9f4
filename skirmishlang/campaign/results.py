"""What a campaign keeps of a battle that was played here, or that a log holds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

from skirmishlang.board.pieces import Model, Status
from skirmishlang.campaign import changes as c
from skirmishlang.campaign.muster import Muster
from skirmishlang.campaign.season import Season
from skirmishlang.campaign.values import kept, ref_of, refs_in, shown
from skirmishlang.engine.state import Owner, Picture, State, owner_word
from skirmishlang.formats.interventions import interventions_in
from skirmishlang.formats.recording import Recording
from skirmishlang.names import key_of, listed, spaced
from skirmishlang.program import whole
from skirmishlang.program.core_names import CoreField

_HOW = {
    "bots": "Bots fought it.",
    "live": "It was played here.",
    "log": "It was taken from a log.",
    "table": "It was fought on a real table.",
    "walkover": "It was not fought, since a force had nobody to send.",
}
_FATES = {
    Status.REMOVED: ("falls", "to"),
    Status.CAPTURED: ("is taken prisoner", "by"),
    Status.LEFT: ("leaves the board", ""),
    Status.RESERVE: ("takes no part", ""),
}


def result_of(
    muster: Muster, state: State, opening: Picture, how: Literal["bots", "live", "log"]
) -> c.Fought:
    board = state.board
    by_name = {(owner_word(it), it.name): it for it in (*board.models, *state.others())}
    ids: dict[Owner, str] = {}
    for ref, name in muster.names.items():
        if piece := by_name.get((owner_word(muster.camp.pieces[ref]), name)):
            ids[piece] = ref
    fates = [*absentees(muster), *filter(None, (_fate(it, state, ids) for it in board.models))]
    winner = ref_of(state.winner, ids) if state.winner else None
    values = tuple(_reported(muster, state, opening, ids))
    return c.Fought(muster.meeting.id, how, winner, tuple(fates), values)


def absentees(muster: Muster) -> Iterator[c.Fate]:
    for force, fighters in muster.fighters.items():
        yield from (c.Fate(it.id, Status.RESERVE) for it in force.figures if it not in fighters)


def walkover(muster: Muster) -> c.Fought | None:
    """If a force has nobody to send, nobody fights, and the other wins."""
    ready = [force for force, fighters in muster.fighters.items() if fighters]
    if len(ready) == len(muster.fighters) or len(ready) > 1:
        return None
    fates = (c.Fate(it.id, Status.RESERVE) for force in muster.fighters for it in force.figures)
    return c.Fought(muster.meeting.id, "walkover", ready[0].id if ready else None, tuple(fates))


def _fate(model: Model, state: State, ids: dict[Owner, str]) -> c.Fate | None:
    status = Status.RESERVE if model.status is Status.WAITING else model.status
    fields = {Status.REMOVED: CoreField.KILLER, Status.CAPTURED: CoreField.CAPTOR}
    by = state.field_of(model, fields[status]) if status in fields else None
    has_left = status is Status.LEFT
    cargo = state.field_of(model, CoreField.LEFT_WITH) if has_left else state.board.cargo(model)
    if status is Status.ON_BOARD and not cargo:
        return None
    carried = tuple(ref_of(each, ids) for each in cargo or ())
    return c.Fate(ref_of(model, ids), status, by and ref_of(by, ids), carried)


def _reported(
    muster: Muster, state: State, opening: Picture, ids: dict[Owner, str]
) -> Iterator[c.Noted]:
    pieces: list[Owner | None] = [None, *state.board.models, *state.others()]
    began = [opening.fields, *(each[-1] for each in opening.models), *opening.others]
    for field in muster.camp.backdrop.campaign.reported:
        names = state.field_names[field.owner]
        slot = max((n for n, each in enumerate(names) if each == field.name), default=None)
        for piece, before in zip(pieces, began, strict=True) if slot is not None else ():
            now = (piece or state).fields
            if slot is not None and owner_word(piece) == field.owner and now[slot] != before[slot]:
                ref = ref_of(piece, ids) if piece else c.CAMPAIGN
                value = _with_the_absent(muster, ref, field.name, kept(now[slot], ids))
                yield c.Noted(ref, key_of(field.name), value)


def _with_the_absent(muster: Muster, ref: str, name: str, value: Any) -> Any:
    """A list came to the battle without the pieces that were not in it."""
    stored = (
        None if ref.startswith("@") else muster.camp.season.holder(ref).values.get(key_of(name))
    )
    if not (isinstance(stored, list) and isinstance(value, list)):
        return value
    return [each for each in stored if {*refs_in(each)} - muster.names.keys()] + value


def remarks_on(logged: Recording, has_the_same_files: bool) -> Iterator[str]:
    if not has_the_same_files:
        yield "Its rules or forces were not those that the ledger has now."
    yield from (each.text for each in interventions_in(logged))


def unheeded(campaign: whole.Campaign, result: c.Fought) -> Iterator[str]:
    """What a result tells of, and the campaign's rules take no notice of."""
    own = [each for each in result.fates if not each.model.startswith("@")]
    if not campaign.minds_prisoners and any(each.status is Status.CAPTURED for each in own):
        yield "These rules do nothing with prisoners, so those who were taken come back."
    if not campaign.minds_cargo and result.how == "table" and any(each.carried for each in own):
        yield "These rules do nothing with what is carried off."


def verdict(season: Season, result: c.Fought) -> str:
    forces = [each.name for each in season.meetings[result.battle].forces]
    if result.winner is None:
        return f"{listed(forces)}: a draw"
    winner = season.name_of(result.winner)
    losers = [each for each in forces if each != winner]
    return f"{winner} beat {listed(losers)}" if losers else f"{winner} won"


def account(season: Season, result: c.Fought) -> list[str]:
    """The result in sentences, for the history."""
    lines = [_HOW[result.how], *result.notes]
    for fate in result.fates if result.how != "walkover" else ():
        name = season.name_of(fate.model)
        is_news = not fate.model.startswith("@") or fate.by
        if fate.status in _FATES and is_news:
            words, by = _FATES[fate.status]
            lines.append(f"{name} {words}{f' {by} {season.name_of(fate.by)}' if fate.by else ''}.")
        if fate.carried:
            lines.append(f"{name} carries off {listed(map(season.name_of, fate.carried))}.")
    for each in result.values:
        whose = f"{season.name_of(each.owner)}: " if each.owner else ""
        lines.append(f"{whose}{spaced(each.field)} {_in_words(season, each.value)}.")
    return lines


def _in_words(season: Season, data: Any) -> str:
    if isinstance(data, list):
        return listed(_in_words(season, each) for each in data) or "nothing"
    if refs := refs_in(data):
        return season.name_of(refs[0])
    return shown(data)

"""A short account of a battle: who met, the turning points, and how it ended."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import frozen

from skirmishlang.board.pieces import Model, Side, Status, Unit
from skirmishlang.engine.display import show
from skirmishlang.engine.state import State
from skirmishlang.formats.interventions import Intervention, in_short, interventions_in
from skirmishlang.formats.recording import Recording
from skirmishlang.names import clipped, counted, listed, spaced
from skirmishlang.views.pages import printable
from skirmishlang.views.report.scenes import Deed, Scene
from skirmishlang.views.story import clauses
from skirmishlang.views.story.sentences import Clause, merged
from skirmishlang.views.svg_map.tokens import Tokens, is_number, name_of

MOST_SIDES = 12
_MOST_CAPTURES, _MOST_GREAT_LOSSES, _MOST_FIELDS = 3, 2, 20
_MARKUP = re.compile(r"[\\`*_\[\]{}#|~!$@^]|:(?=\S)|(?<=www)\.", re.IGNORECASE)


class Highlight(NamedTuple):
    step: int
    turn: int
    heading: str
    words: str


class SideLosses(NamedTuple):
    side: Side
    fielded: int
    lost: int
    left: int


@frozen
class Account:
    title: str
    opening: str
    moments: list[Highlight]
    verdict: str
    remarks: str
    tallies: list[SideLosses]
    seed: int
    interventions: list[Intervention]
    hottest_turn: int  # This turn is the one most worth a picture.


def turn_name(turn: int) -> str:
    return f"Turn {turn}" if turn else "Set-up"


def account_of(recording: Recording, scenes: Sequence[Scene], tokens: Tokens) -> Account:
    """The recording must stand at its end."""
    state = recording.state
    deeds = [(step, scene, deed) for step, scene in enumerate(scenes) for deed in scene.deeds]
    losses = [(step, scene, deed) for step, scene, deed in deeds if scene.turn and deed.fallen]
    lost = Counter(model.side for _, _, deed in losses for model in deed.fallen)
    by_turn = Counter(scene.turn for _, scene, deed in losses for _ in deed.fallen)
    tallies = [
        SideLosses(side, len(_figures(side)), lost[side], len(side.models))
        for side in state.board.sides[:MOST_SIDES]
    ]
    found = [
        *(_moment(each, "The first loss falls on {}") for each in losses[:1]),
        *_bloodiest(losses, by_turn),
        *_great_losses(losses, tokens),
        *_captures(deeds),
        *_tide(scenes, state),
        *(_moment(each, "The last loss falls on {}") for each in losses[1:][-1:]),
    ]
    moments = sorted({each.step: each for each in reversed(found)}.values())
    hottest = max(by_turn, key=by_turn.__getitem__, default=scenes[-1].turn)
    title, verdict = clipped(state.title, 200), clipped(clauses.verdict(state), 200)
    opening = _opening(state, tallies)
    remarks = " ".join(filter(None, (*_scores(recording), _honours(losses))))
    seed, interventions = recording.terms.seed, interventions_in(recording)
    return Account(title, opening, moments, verdict, remarks, tallies, seed, interventions, hottest)


_Told = tuple[int, Scene, Deed]


def _figures(side: Side) -> list[Model]:
    models = (model for unit in side.roster for model in unit.roster)
    return [each for each in models if not each.is_marker and each.status is not Status.ABSENT]


def _opening(state: State, tallies: list[SideLosses]) -> str:
    board, grid = state.board, state.board.grid
    size = f"{show(board.width, state)} × {show(board.depth, state)}"
    size = f"{grid.columns} × {grid.rows} {grid.kind}" if grid else size
    forces = listed(f"{name_of(it.side)} ({counted(it.fielded, 'model')})" for it in tallies)
    return f"{forces or 'Nobody'} took the field, on a board of {size}."


def _moment(told: _Told, heading: str, fallen: Sequence[Model] = ()) -> Highlight:
    step, scene, deed = told
    fallen = fallen or [*deed.fallen]
    falls = merged(deed.fallen[model] for model in fallen)
    fate = listed((_fall(each) for each in falls if each.words), most=4)
    fate = fate or f"{listed(map(name_of, fallen), most=4)} {'are' if fallen[1:] else 'is'} lost"
    names = listed(map(name_of, fallen), most=4)
    if not deed.action:
        phase = scene.phase.partition(" (")[0].lower()
        how = f"{fate} in the {phase} phase" if phase else fate
    elif deed.lead.endswith(f" {names}") and fate.startswith(f"{names} "):
        how = f"{deed.lead}, who {fate.removeprefix(f'{names} ')}"
    else:
        how = f"{deed.lead}, and {fate}"
    sides = listed(dict.fromkeys(name_of(model.side) for model in fallen if model.side), most=3)
    return Highlight(step, scene.turn, heading.replace("{}", sides, 1), how + ".")


def _fall(clause: Clause) -> str:
    """The board has moved on since, so models go by their own names, and not by their unit's."""
    words = clipped(clause.plural if clause.subjects[1:] else clause.words, 200)
    return f"{listed(map(name_of, clause.subjects), most=4)} {words}".lstrip()


def _bloodiest(losses: list[_Told], by_turn: Counter[int]) -> Iterator[Highlight]:
    for turn, total in by_turn.most_common(1):
        told = [each for each in losses if each[1].turn == turn]
        if total >= 3 and len(by_turn) > 1:
            lost = Counter(m.side for _, _, deed in told for m in deed.fallen if m.side)
            tolls = listed(f"{count} for {name_of(side)}" for side, count in lost.most_common())
            yield Highlight(told[-1][0], turn, "The bloodiest turn", f"The losses come to {tolls}.")


def _great_losses(losses: list[_Told], tokens: Tokens) -> Iterator[Highlight]:
    """The fall of the toughest models, or else the first units to be wiped out."""
    great = [
        (tokens.full_wounds(model), told, model)
        for told in losses
        for model in told[2].fallen
        if tokens.full_wounds(model) > 1
    ]
    great.sort(key=lambda each: -each[0])
    for _, told, model in great[:_MOST_GREAT_LOSSES]:
        yield _moment(told, "A heavy loss for {}", [model])
    last = {model.unit: told for told in losses for model in told[2].fallen}
    gone = [unit for unit in last if unit.roster[2:] and _is_wiped_out(unit)]
    gone.sort(key=lambda unit: last[unit][0])
    for unit in gone[: max(0, _MOST_GREAT_LOSSES - len(great))]:
        yield _moment(last[unit], "")._replace(heading=f"The end of {name_of(unit)}")


def _is_wiped_out(unit: Unit) -> bool:
    return all(
        model.status in (Status.REMOVED, Status.CAPTURED, Status.ABSENT) for model in unit.roster
    )


def _captures(deeds: list[_Told]) -> list[Highlight]:
    taken = [
        Highlight(step, scene.turn, "Ground won", f"{name_of(marker)} passes to {name_of(side)}.")
        for step, scene, deed in deeds
        for marker, side in deed.taken
        if scene.turn
    ]
    return taken[:1] + taken[1:][1 - _MOST_CAPTURES :]


def _tide(scenes: Sequence[Scene], state: State) -> Iterator[Highlight]:
    """Where a winner that had been outnumbered went ahead for good."""
    if state.winner is None:
        return
    winner, strengths = state.winner.index, dict[int, int]()
    worst, moment, setup = (0, 0), None, sum(scene.turn == 0 for scene in scenes)
    for step, scene in enumerate(scenes):
        strengths |= scene.strengths
        if step < setup - 1:
            continue
        own = strengths.get(winner, 0)
        rival = max((n for side, n in strengths.items() if side != winner), default=0)
        if own <= rival:
            worst, moment = min(worst, (own, rival), key=lambda it: it[0] - it[1]), None
        elif moment is None and rival and worst[0] + 1 < worst[1]:
            words = (
                f"Once outnumbered by {worst[1]} to {worst[0]}, {name_of(state.winner)} "
                f"can now count {own} against {rival}, and will stay ahead."
            )
            moment = Highlight(step, scene.turn, "The tide turns", words)
    yield from filter(None, [moment])


def _scores(recording: Recording) -> Iterator[str]:
    """The numbers that the sides keep, where play has changed them."""
    state, board = recording.state, recording.state.board
    first = recording.opening.others[len(board.units) :]
    sides = board.sides[:MOST_SIDES]
    for slot, name in enumerate(state.field_names["side"][:_MOST_FIELDS]):
        is_score = all(is_number(side.fields[slot]) for side in sides)
        has_changed = any(side.fields[slot] != first[side.index][slot] for side in sides)
        if is_score and has_changed and ("side", slot) not in state.quiet:
            scores = (f"{name_of(side)} {clipped(show(side.fields[slot]))}" for side in sides)
            yield f"{clipped(spaced(name)).capitalize()}: {', '.join(scores)}."


def _honours(losses: list[_Told]) -> str:
    kills = Counter(
        deed.actor
        for _, _, deed in losses
        for model in deed.fallen
        if isinstance(deed.actor, Model | Unit) and deed.actor.side is not model.side
    )
    most = max(kills.values(), default=0)
    best = [name_of(actor) for actor, count in kills.items() if count == most]
    if most < 2:
        return ""
    each = " each" if best[1:] else ""
    return f"The honours go to {listed(best, most=4)}, with {most} of the enemy{each}."


def as_markdown(account: Account) -> str:
    lines = [f"# {_inert(account.title)}", "", f"**{_inert(account.verdict)}**", ""]
    lines += [f"*The forces.* {_inert(account.opening)}", ""]
    lines += [
        f"- **{turn_name(it.turn)}. {_inert(it.heading)}.** {_inert(it.words)}"
        for it in account.moments
    ]
    lines += ["", _inert(account.remarks), ""] if account.remarks else [""]
    lines += ["| Side | Fielded | Lost | On the board at the end |", "|---|--:|--:|--:|"]
    lines += [
        f"| {_inert(name_of(it.side))} | {it.fielded} | {it.lost} | {it.left} |"
        for it in account.tallies
    ]
    if account.interventions:
        lines += ["", f"*This game had {in_short(account.interventions)}.*", ""]
        lines += [f"- {_inert(each.text)}" for each in account.interventions]
    lines += ["", f"Fought with skirmishlang, seed {account.seed}."]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)) + "\n"


def _inert(text: str) -> str:
    """Text in which a forum finds no markup, tag, link or mention."""
    text = _MARKUP.sub(r"\\\g<0>", printable(" ".join(text.split())))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")

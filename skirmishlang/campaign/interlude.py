"""Plays one stretch of a campaign's own rules, and works out what it has changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from skirmishlang.board.pieces import Kind, Model, Side, Status, Unit
from skirmishlang.campaign import changes as c
from skirmishlang.campaign.camp import Camp, Recruit, Stages
from skirmishlang.campaign.clerk import Answers, Clerk
from skirmishlang.campaign.rules import Rules
from skirmishlang.campaign.season import Meeting, Season
from skirmishlang.campaign.values import SHIFTABLE, amount_of, kept, refs_in, shift_in
from skirmishlang.categories import Category
from skirmishlang.diagnostics import Diagnostic, Fault, Span
from skirmishlang.engine import events
from skirmishlang.engine.referee import BattleOver
from skirmishlang.engine.state import Owner, owner_word
from skirmishlang.live.luck import reason
from skirmishlang.names import counted, key_of, spaced
from skirmishlang.program import code
from skirmishlang.program.core_names import CampaignName, CoreField
from skirmishlang.views.story.story import Narrator

_MOST_RECRUITS = 50
_LUCK = (events.Rolled, events.Drew, events.Picked)
_OF_THE_BOARD = (events.Moved, events.Placed, events.Lifted, events.Faced, events.Loaded)


class Upshot(NamedTuple):
    story: tuple[str, ...]
    changes: tuple[c.Change, ...]
    for_now: tuple[c.Noted, ...]  # These are the states that were set, and that do not last.
    remarks: tuple[Diagnostic, ...]
    guessed: frozenset[str]  # What bots answered by chance, for want of tactics.
    gains: dict[str, float]  # All that was added to each tally, whatever was then spent.
    camp: Camp


class _NoSuchRecruit(Exception):
    """A table has all its models from the first, so the rules start again with one more."""


def play(
    season: Season,
    rules: Rules,
    meeting: Meeting | None,
    stages: Stages,
    answers: Answers,
    seed: int,
    entry: int,
) -> Upshot:
    """It raises `NeedsAnswer` if a person must answer. `entry` makes the ids of what is new."""
    recruits: list[Recruit] = []
    while True:
        try:
            camp = Camp(season, rules, meeting, stages, recruits)
            return _Interlude(camp, recruits, entry).play(answers, seed)
        except _NoSuchRecruit:
            continue


def free_name(wanted: str, taken: Iterable[str], is_numbered: bool = False) -> str:
    keys = set(map(key_of, taken))
    names = (f"{wanted} {n}" if n > 1 or is_numbered else wanted for n in count(1))
    return next(each for each in names if key_of(each) not in keys)


class _Interlude:
    def __init__(self, camp: Camp, recruits: list[Recruit], entry: int) -> None:
        self.camp, self.battle, self.season = camp, camp.battle, camp.season
        self._recruits, self._hired = recruits, 0
        self._ids = (f"{entry}.{number}" for number in count(1))
        self._changes: list[c.Change] = []
        self._leaving: list[tuple[Model, bool | Side, int]] = []  # Each with its line of the story.
        self._story: list[str] = []
        self._is_moving_a_figure = False
        self._set_outright: set[tuple[Owner | None, int]] = set()
        self._tallies = {(it.owner, it.slot): spaced(it.name) for it in camp.backdrop.tallies}
        self._gains = dict.fromkeys(self._tallies.values(), 0.0)

    def play(self, answers: Answers, seed: int) -> Upshot:
        camp, battle = self.camp, self.battle
        before = self._fields()
        self._latest = before.copy()
        result = camp.meeting and camp.meeting.result
        ending = None
        if result:
            battle.listen(lambda event, cause: self._count(event), story=False)
            camp.bring_in(result)
            winner = camp.pieces.get(result.winner or "")
            ending = BattleOver("victory" if winner else "draw", winner)
        self._narrator = Narrator(battle.state, tells_lists=True)
        battle.reseed(seed)
        clerk = Clerk(camp, answers, self)
        battle.hand_to(self, ending)
        battle.listen(self._hear, story=True)
        battle.play()
        clerk.finish()
        notes = list(self._notes(before))
        changes = [*self._changes, *self._gear(before), *(it for it, lasts in notes if lasts)]
        changes += (*self._departures(), *self._endings())
        for_now = tuple(note for note, lasts in notes if not lasts)
        remarks, guessed = tuple(battle.remarks), frozenset(clerk.guessed)
        return Upshot(
            tuple(self._story), tuple(changes), for_now, remarks, guessed, self._gains, camp
        )

    def _count(self, event: events.Event) -> None:
        if isinstance(event, events.Changed) and (owner := event.owner) in self.camp.ids:
            if name := self._tallies.get((owner_word(owner), event.slot)):
                gain = (event.value or 0) - (self._latest[owner][event.slot] or 0)
                self._gains[name] += float(max(0, gain))
            self._latest[owner] = (owner or self.battle.state).fields

    def _hear(self, event: events.Event, cause: Span) -> None:
        self._count(event)
        if isinstance(event, _OF_THE_BOARD) and not self._is_moving_a_figure:
            advice = "for a death, write `kill(model)`"
            raise Fault("no-board", "there is no board between battles", advice).at(cause)
        if isinstance(event, events.Changed) and cause not in self.camp.backdrop.campaign.shifts:
            self._set_outright.add((event.owner, event.slot))
        narrator, lines = self._narrator, []
        if isinstance(event, _LUCK) and not self.battle.under_way:
            lines = narrator.begin_a_line(reason(self.battle, narrator.doing))
        if not isinstance(event, events.Placed):
            lines += narrator.tell(events.Happening(event, cause))
        self._story += (each.text for each in lines if each.kind == "deed")

    @property
    def doing(self) -> str:
        return self._narrator.doing

    def broken_off(self) -> tuple[str, ...]:
        self._story += (each.text for each in self._narrator.flush())
        return tuple(self._story)

    # What the rules ask of it

    def fate_of(self, model: Model) -> Status:
        return self.camp.fates[model]

    def meet(self, sides: Sequence[Side], scenario: str) -> None:
        if not self.season.is_in_a_round:
            raise Fault("not-here", "no round is under way", "move this to `at start of round:`")
        forces = tuple(map(self._id_of, sides))
        if len(set(forces)) < len(forces):
            raise Fault("same-force", "a force cannot fight itself")
        away = {each.id for each in self.season.forces} - {each.id for each in self.season.present}
        if away.isdisjoint(forces):
            arranged = c.Arranged(next(self._ids), forces, str(scenario))
            self._changes.append(arranged if sides else c.Opened(str(scenario)))

    def enlist(self, into: Side | Unit, profile: Kind, name: str) -> Model:
        home = self._id_of(into)
        if self._hired == len(self._recruits):
            if self._hired == _MOST_RECRUITS:
                message = f"these rules hire more than {counted(_MOST_RECRUITS, 'figure')} at once"
                raise Fault("too-many", message, "make hiring cost something, or limit it")
            taken = (*self.season.names_taken(), *(each.name for each in self._recruits))
            name = free_name(spaced(name).strip() or profile.name, taken, name == profile.name)
            self._recruits.append(Recruit(home, profile, name))
            raise _NoSuchRecruit
        model, self._hired = self.camp.recruits[self._hired], self._hired + 1
        unit = home if isinstance(into, Unit) else self._form(model.unit, home)
        self.camp.ids[model] = next(self._ids)
        self._changes.append(c.Enlisted(self.camp.ids[model], unit, model.name, profile.name, ()))
        self._move(model, Status.ON_BOARD)
        self.battle.emit(events.Worded("lifting", model, f"{model.name} joins"))
        return model

    def strike_off(self, model: Model, is_dead: bool) -> None:
        self._part_with(model, is_dead, "dies" if is_dead else "leaves the force")

    def hand_over(self, model: Model, side: Side) -> None:
        self._id_of(side)
        if side is not model.side:
            self._part_with(model, side, f"goes over to {side.name}")

    def _part_with(self, model: Model, how: bool | Side, words: str) -> None:
        self._id_of(model)
        if model.status is not Status.ABSENT:
            self._move(model, Status.ABSENT)
            self.battle.emit(events.Worded("lifting", model, f"{model.name} {words}"))
            self._leaving.append((model, how, len(self._story)))

    def _move(self, model: Model, status: Status) -> None:
        self._is_moving_a_figure = True
        fate = self.camp.fates[model]
        self.camp.put(model, status)
        if status is Status.ABSENT and fate is not Status.RESERVE:
            self.camp.fates[model] = fate  # The dead are still among the battle's casualties.
        self._is_moving_a_figure = False

    def _form(self, unit: Unit, force: str) -> str:
        self.camp.ids[unit] = made = next(self._ids)
        self._changes.append(c.Formed(made, force, unit.name))
        return made

    def _id_of(self, piece: Owner) -> str:
        if piece not in self.camp.ids:
            advice = "only the players' forces and their figures go on from battle to battle"
            raise Fault("not-a-force", f"{piece.name} belongs to the scenario", advice)
        return self.camp.ids[piece]

    # What has changed

    def _fields(self) -> dict[Owner | None, tuple[Any, ...]]:
        state = self.battle.state
        pieces: list[Owner | None] = [None, *state.board.models, *state.others()]
        return {each: (each or state).fields for each in pieces}

    def _notes(self, before: dict[Owner | None, tuple[Any, ...]]) -> Iterator[tuple[c.Noted, bool]]:
        """Each with whether it lasts. What lasts is noted at once, so that it stays as it began."""
        backdrop, ids = self.camp.backdrop, self.camp.ids
        ours = {
            backdrop.campaign.fields[name] for name in (CampaignName.ROUND, CampaignName.PLAYER)
        }
        ours.add(backdrop.program.core_fields[CoreField.GEAR])
        known = {c.CAMPAIGN, *self.season.all_forces, *self.season.units, *self.season.figures}
        owners: list[tuple[Owner | None, str]] = [(None, c.CAMPAIGN), *ids.items()]
        for owner, ref in owners:
            stored = self.season.holder(ref).values if ref in known else {}
            now, word = (owner or self.battle.state).fields, owner_word(owner)
            for field in (it for it in backdrop.fields_of[word] if it not in ours):
                value = now[field.slot]
                is_new = field.lasts and key_of(field.name) not in stored
                if is_new or value != before[owner][field.slot]:
                    data = _for_good(kept(value, ids))
                    if (owner, field.slot) not in self._set_outright:
                        data = (
                            self._as_a_shift(field, before[owner][field.slot], value, stored)
                            or data
                        )
                    note = c.Noted(ref, key_of(field.name), data)
                    yield note, field.lasts or field.category == Category.STAT

    def _as_a_shift(
        self, field: code.Field, old: Any, new: Any, stored: Mapping[str, Any]
    ) -> dict[str, Any] | None:
        """An advance is kept as a difference, so that it still tells when the gear changes."""
        data, old = stored.get(key_of(field.name)), self.camp.in_force(field, old)
        so_far = 0 if data is None else shift_in(data)
        can_shift = field.category == Category.STAT and field.type in SHIFTABLE and not field.lasts
        if not can_shift or None in (so_far, old, new):
            return None
        return {"shift": kept(so_far + amount_of(new) - amount_of(old), {})}

    def _gear(self, before: dict[Owner | None, tuple[Any, ...]]) -> Iterator[c.Change]:
        """A model's gear is that of its profile, and then that which is listed for it."""
        slot = self.camp.backdrop.program.core_fields[CoreField.GEAR].slot
        for model, ref in self.camp.ids.items():
            if (
                not isinstance(model, Model)
                or (now := model.fields[slot] or ()) == before[model][slot]
            ):
                continue
            figure = self.season.figures.get(ref)
            had = before[model][slot]
            inborn = Counter(had[: len(had) - len(figure.gear if figure else ())])
            left, listed = inborn & Counter(now), [each for each in now if each]
            for item in left.elements():
                listed.remove(item)
            yield c.Equipped(ref, tuple(each.name for each in listed))
            if left != inborn:
                yield c.Noted(ref, CoreField.GEAR, kept(tuple(left.elements()), {}))

    def _departures(self) -> Iterator[c.Change]:
        ids = self.camp.ids
        for model, how, line in self._leaving:
            if isinstance(how, Side):
                unit = next(self._ids)
                yield from (c.Formed(unit, ids[how], model.name), c.Transferred(ids[model], unit))
            else:
                yield c.StruckOff(ids[model], how, "".join(self._story[line : line + 1]))

    def _endings(self) -> Iterator[c.Change]:
        state, ids = self.battle.state, self.camp.ids
        for force in self.season.forces:
            if state.field_of(self.camp.side_of(force), CoreField.HAS_LOST):
                yield c.Retired(force.id)
        if state.outcome != "unfinished":
            yield c.Decided(ids.get(state.winner) if state.winner else None)


def _for_good(data: Any) -> Any:
    """The scenario's own pieces go with it."""
    if isinstance(data, list):
        return [_for_good(it) for it in data if isinstance(it, list) or _for_good(it) == it]
    return None if any(each.startswith("@") for each in refs_in(data)) else data

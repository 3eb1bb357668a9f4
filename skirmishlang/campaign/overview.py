"""A season as it is shown: the table, the rosters and the history, in plain values and words."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from skirmishlang.board.pieces import Status
from skirmishlang.campaign import changes as c
from skirmishlang.campaign.camp import Camp
from skirmishlang.campaign.league import League
from skirmishlang.campaign.results import verdict
from skirmishlang.campaign.season import Figure, Force, Meeting
from skirmishlang.categories import Category
from skirmishlang.diagnostics import Fault, SkirmishError
from skirmishlang.engine.display import show
from skirmishlang.engine.state import Owner, owner_word
from skirmishlang.names import counted, key_of, listed, spaced
from skirmishlang.program import code
from skirmishlang.program.core_names import CampaignName, CoreField
from skirmishlang.syntax import declarations as written

_LEFT_OFF = (CoreField.BASE, CoreField.BASE_DEPTH, CoreField.GEAR, CoreField.HIDDEN)
_COUNTS = (CampaignName.WON, CampaignName.DRAWN, CampaignName.LOST, CampaignName.LEAGUE_POINTS)


class Value(NamedTuple):
    words: str
    plain: object  # It is a number or a truth where it can be, and otherwise the words.
    is_changed: bool = False  # A modifier has changed it.


class FigureRow(NamedTuple):
    name: str
    unit: str  # It is empty for a figure that is a unit by itself.
    profile: str
    gear: tuple[str, ...]
    values: dict[str, Value]
    takes_part: bool
    wounds: int


class Played(NamedTuple):
    round: int
    scenario: str
    against: str
    outcome: str  # won, drew or lost
    fallen: int


class Roster(NamedTuple):
    name: str
    title: str
    player: str
    won: Value
    drawn: Value
    lost: Value
    points: Value
    values: dict[str, Value]
    figures: list[FigureRow]
    battles: list[Played]

    @property
    def columns(self) -> list[str]:
        values = (pair for each in self.figures for pair in each.values.items())
        return [*dict.fromkeys(name for name, it in values if type(it.plain) is not bool)]

    def kit_of(self, figure: FigureRow) -> list[str]:
        """Its gear, and then what is so of it but not of the whole force."""
        marks = (name for name, each in figure.values.items() if each.plain is True)
        others = [each.values for each in self.figures if each is not figure]
        own = (
            it
            for it in marks
            if not others or any(each.get(it) != figure.values[it] for each in others)
        )
        return [*figure.gear, *own]

    @property
    def has_modified_values(self) -> bool:
        return any(it.is_changed for each in self.figures for it in each.values.values())


class Grave(NamedTuple):
    name: str
    profile: str
    force: str
    round: int
    cause: str


class Overview:
    def __init__(self, league: League) -> None:
        self.league, self.season = league, league.season
        self._camp: Camp = league.camp()
        backdrop = self._camp.backdrop
        self.title = backdrop.program.title
        self.summary = " ".join(
            it.text for it in written.introduction(backdrop.checker.top.files[0].declarations)
        )
        self.rounds = self._camp.value(CampaignName.ROUNDS)
        by_side = {self._camp.side_of(each): each for each in self.season.forces}
        order = [
            by_side[it] for it in self._camp.value(CampaignName.STANDINGS) or () if it in by_side
        ]
        self.rosters = [*map(self._roster, dict.fromkeys([*order, *self.season.forces]))]
        self.values = self._values(None)
        self.entries = league.entries
        self.taken_back = {n: each.number for each in self.entries for n in each.takes_back}

    @property
    def state_of_play(self) -> str:
        season = self.season
        if season.is_over:
            champion = f"{season.champion.name} won it" if season.champion else "it is a draw"
            return f"The campaign is over after {counted(season.round, 'round')}, and {champion}."
        if not season.round:
            return "The campaign has not begun."
        return f"Round {season.round}" + (f" of {show(self.rounds)}." if self.rounds else ".")

    @property
    def graveyard(self) -> list[Grave]:
        forces = self.season.all_forces.values()
        graves = (
            Grave(it.figure.name, spaced(it.figure.profile), force.name, it.round, it.cause)
            for force in forces
            for it in force.departures
            if it.is_dead
        )
        return sorted(graves, key=lambda each: each.round)

    @property
    def history(self) -> list[c.LedgerEntry]:
        """Rules that were played and had nothing to say are left out."""
        return [each for each in self.entries if each.story or not each.follows]

    @property
    def idle(self) -> list[str]:
        """The forces with no battle in this round."""
        season = self.season
        busy = {force for each in season.this_round for force in each.forces}
        is_arranged = season.is_in_a_round and not (season.is_over or season.open_to_all)
        return [each.name for each in season.forces if is_arranged and each not in busy]

    @property
    def to_report(self) -> list[str]:
        """What the organiser will want to be told of the next battles."""
        stages = (self.league.rules.backdrop(each.scenario) for each in self.season.to_fight)
        asked = ((backdrop, field) for backdrop in stages for field in backdrop.campaign.reported)
        return [
            *{
                f"{spaced(it.name).capitalize()}. {backdrop.about(it)}": None
                for backdrop, it in asked
            }
        ]

    def verdict(self, meeting: Meeting) -> str:
        return verdict(self.season, meeting.result) if meeting.result else ""

    def gear_notes(self, roster: Roster) -> dict[str, str]:
        """The wording of each piece of its gear, and the stats that stay with the gear."""
        backdrop, battle = self._camp.backdrop, self._camp.battle
        names, notes = {it for each in roster.figures for it in each.gear}, {}
        for entry, kind in backdrop.checker.kinds.items():
            if spaced(kind.name) in names and kind in battle.kind_fields:
                values = battle.kind_fields[kind]
                own = [it for it in backdrop.program.templates[kind].values if it.owner == "gear"]
                stats = ", ".join(
                    f"{spaced(it.name)} {show(values[it.slot], battle.state)}" for it in own
                )
                notes[spaced(kind.name)] = (
                    f"{backdrop.words_of(entry)} {stats}{'.' * bool(stats)}".strip()
                )
        return {name: words for name, words in notes.items() if words}

    def _roster(self, force: Force) -> Roster:
        side, fighters = self._camp.side_of(force), self._camp.fighters(force)
        won, drawn, lost, points = (self._value(self._camp.value(it, side)) for it in _COUNTS)
        figures = [self._figure(each, each in fighters) for each in force.figures]
        battles = [self._played(it, force) for it in self.season.fought if force in it.forces]
        joined = force.joined
        return Roster(
            *(force.name, joined.title, joined.player, won, drawn, lost, points),
            *(self._values(side), figures, battles),
        )

    def _played(self, meeting: Meeting, force: Force) -> Played:
        result = meeting.result
        assert result
        outcome = "won" if result.winner == force.id else "lost" if result.winner else "drew"
        against = listed(each.name for each in meeting.forces if each is not force)
        fallen = (each for each in result.fates if each.status == Status.REMOVED)
        own = sum(self.season.force_of(each.model) is force for each in fallen)
        return Played(meeting.round, spaced(meeting.scenario), against, outcome, own)

    def _figure(self, figure: Figure, takes_part: bool) -> FigureRow:
        model, unit = self._camp.pieces[figure.id], figure.unit
        state = self._camp.battle.state
        gear = tuple(
            spaced(each.name) for each in state.field_of(model, CoreField.GEAR) or () if each
        )
        values = self._values(model) | self._values(model.unit)
        wounds = state.field_of(model, CoreField.WOUNDS)
        of, profile = "" if unit.name == figure.name else unit.name, spaced(figure.profile)
        boxes = wounds if isinstance(wounds, int) else 0
        return FigureRow(figure.name, of, profile, gear, values, takes_part, boxes)

    def _values(self, owner: Owner | None) -> dict[str, Value]:
        found = {}
        for field in self._shown(owner):
            plain = value = (owner or self._camp.battle.state).fields[field.slot]
            reader = field.modified or (field.general if value is None else None)
            with suppress(SkirmishError, Fault):  # A modifier may need a battle.
                given = [owner] if reader and reader.parameters else []
                value = self._camp.battle.value_of(reader, *given) if reader else value
            if value not in (None, ()) or not field.span.source.is_shipped:
                found[spaced(field.name)] = self._value(value, plain is not None and value != plain)
        return found

    def _shown(self, owner: Owner | None) -> Iterator[code.Field]:
        """What lasts, and those stats of a figure that differ from one to another."""
        backdrop = self._camp.backdrop
        left_off = {backdrop.program.core_fields[name] for name in _LEFT_OFF}
        for field in backdrop.fields_of[owner_word(owner)]:
            is_a_stat = field.owner == "model" and field.category == Category.STAT
            varies = field.is_given or field.is_set or field.modified
            if (field.lasts or (is_a_stat and varies)) and not (field.quiet or field.secret):
                yield from () if field in left_off else (field,)

    def _value(self, value: Any, is_changed: bool = False) -> Value:
        words = "–" if value in (None, ()) else spaced(show(value, self._camp.battle.state))
        plain = float(value) if isinstance(value, Fraction) else value
        return Value(
            words,
            plain if type(value) in (int, bool, Fraction) or value is None else words,
            is_changed,
        )

    def as_json(self) -> dict[str, object]:
        season, due = self.season, self.league.due
        return {
            "title": self.title,
            "round": season.round,
            "is_over": season.is_over,
            "champion": season.champion and season.champion.name,
            "battles_played": len(season.fought),
            "waiting_for": due and due.title,
            "to_fight": [
                {"forces": [each.name for each in it.forces], "scenario": it.scenario}
                for it in season.to_fight
            ],
            "standings": [
                {"force": it.name, "player": it.player, "battles": len(it.battles)}
                | {key: getattr(it, key).plain for key in ("won", "drawn", "lost", "points")}
                for it in self.rosters
            ],
            "forces": {each.name: _force_as_json(each) for each in self.rosters},
            "values": _plain(self.values),
            "graveyard": [each._asdict() for each in self.graveyard],
        }


def _plain(values: dict[str, Value]) -> dict[str, object]:
    return {key_of(name): each.plain for name, each in values.items()}


def _force_as_json(roster: Roster) -> dict[str, object]:
    figures = [
        {
            "name": each.name,
            "unit": each.unit or each.name,
            "profile": each.profile,
            "gear": each.gear,
            "takes_part": each.takes_part,
            "values": _plain(each.values),
        }
        for each in roster.figures
    ]
    return {"player": roster.player, "values": _plain(roster.values), "figures": figures}

"""The table on which the rules between battles are played: every force is on it, and no board."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from attrs import evolve

from skirmishlang.battle.battle import Battle
from skirmishlang.board.pieces import Kind, Model, Side, Status, Unit
from skirmishlang.builtins import BUILTINS
from skirmishlang.campaign import changes as c
from skirmishlang.campaign.rules import Backdrop, Rules
from skirmishlang.campaign.season import Figure, Force, Meeting, Season
from skirmishlang.campaign.values import SHIFTABLE, UNFIT, refs_in, restored, shift_in, shifted
from skirmishlang.categories import Category
from skirmishlang.diagnostics import Diagnostic, Span, error
from skirmishlang.engine.events import Changed, Lifted, Placed
from skirmishlang.engine.state import Owner, owner_word
from skirmishlang.geometry.shapes import Point
from skirmishlang.layers.rulebook import GEAR, PROFILES
from skirmishlang.limits import deep_stack
from skirmishlang.names import counted
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.program.core_names import CampaignName, CoreField, CoreRule
from skirmishlang.syntax.ast import altered

_Values = dict[code.Field, whole.Formula]
Stages = Callable[["Camp"], code.Block]  # It is called while the camp is being made.
_OF_BLOWS = (CoreField.KILLER, CoreField.STRUCK_BY)
_OF_A_BATTLE = (CoreRule.START_OF_SETUP, CoreRule.END_OF_SETUP)


class Recruit(NamedTuple):
    """A figure that the rules are about to hire. It is on the table from the first, but absent."""

    into: str  # The id of a unit, or of a force in which it is to be a unit by itself.
    profile: Kind
    name: str


class Camp:
    """With a meeting, it holds that scenario's own pieces too, and only its forces are `sides`."""

    def __init__(
        self,
        season: Season,
        rules: Rules,
        meeting: Meeting | None = None,
        stages: Stages | None = None,
        recruits: Sequence[Recruit] = (),
    ) -> None:
        self.season, self.meeting = season, meeting
        self.backdrop: Backdrop = rules.backdrop(meeting.scenario if meeting else None)
        self.forgotten: list[Diagnostic] = []  # Of kept values that these rules have no field for.
        self._span, self._recruits = self.backdrop.program.span, recruits
        self._for_now = _by_owner((meeting.prepared if meeting else None) or ())
        self._late: list[tuple[str, code.Field, Any]] = []  # These speak of pieces, or are shifts.
        self._sides: dict[str, int] = {}
        self._units: dict[str, int] = {}
        self._models: dict[
            str | int, tuple[int, int]
        ] = {}  # By a figure's id or a recruit's number.
        self.battle = Battle(self._program(stages), rules.limits, max_turns=0)
        self.battle.begin(0)
        self.battle.random_squads.clear()
        board = self.battle.board
        models = {key: board.units[unit].roster[n] for key, (unit, n) in self._models.items()}
        self.recruits = [models[number] for number in range(len(recruits))]
        self.pieces: dict[str, Any] = {
            key: it for key, it in models.items() if isinstance(key, str)
        }
        self.pieces |= {key: board.sides[number] for key, number in self._sides.items()}
        self.pieces |= {key: board.units[number] for key, number in self._units.items()}
        self.ids: dict[Owner, str] = {piece: key for key, piece in self.pieces.items()}
        others: list[Owner] = [*board.terrain, *board.sides, *board.units, *board.models]
        self.own_pieces = [each for each in others if self._is_the_scenarios(each)]
        self.fates: dict[Model, Status] = {}
        self._set_out()

    # The program

    def _program(self, stages: Stages | None) -> whole.Program:
        program, pieces = self.backdrop.program, self.backdrop.checker.pieces
        core = program.core_routines.copy()
        core.pop(CoreRule.END_OF_BATTLE, None)
        core |= {name: evolve(core[name], body=(), before=(), after=()) for name in _OF_A_BATTLE}
        armies = self._armies(pieces.armies)
        seats = set(self._sides.values())
        forces = [
            altered(
                each, positions=(), in_reserve=True, side=None if each.side in seats else each.side
            )
            for each in pieces.forces
        ]
        for force in self.season.forces:
            forces += self._units_of(force, len(forces))
        scenario = whole.Scenario(
            pieces.span, pieces.size, pieces.grid, pieces.features, armies, forces
        )
        setup, routines = stages(self) if stages else (), [*self.backdrop.checker.routines.values()]
        program = evolve(program, scenario=scenario, setup=setup, turn=(), lasts=None)
        # Nobody is harmed here, so the table need not work out who deals blows.
        fields = {name: it for name, it in program.core_fields.items() if name not in _OF_BLOWS}
        program = evolve(program, core_fields=fields, reads_blows=False)
        return evolve(program, core_routines=core, routines=routines)

    def call(self, routine: code.Routine, refs: Sequence[str]) -> code.Block:
        """The stages that play one rule for some forces, units or figures."""
        return (whole.PlayPhase(routine.span, routine, tuple(map(self._naming, refs))),)

    def _naming(self, ref: str) -> code.Expression:
        span = self._span
        if ref in self._sides:
            return code.Named(span, t.SIDE, self._sides[ref])
        if ref in self._units:
            return code.Named(span, t.UNIT, self._units[ref])
        unit, place = self._models[ref]
        parts = code.Named(span, t.UNIT, unit), code.Constant(span, t.NUMBER, place + 1)
        return code.Apply(span, t.MODEL, BUILTINS["$member"][0], parts)

    def _armies(self, own: Sequence[whole.Army]) -> list[whole.Army]:
        neutral = self.backdrop.program.core_fields[CoreField.NEUTRAL]
        player = self.backdrop.campaign.fields[CampaignName.PLAYER]
        armies = [altered(it, values=it.values | self._given({neutral: True})) for it in own]
        there = self.meeting.forces if self.meeting else self.season.present
        seats = dict(zip(there, self.backdrop.seats, strict=False)) if self.meeting else {}
        if self.meeting and len(seats) < len(there):
            message = (
                f"this scenario has {counted(len(seats), 'side')}, and {len(there)} forces meet"
            )
            raise error("wrong-count", message, self._span, "give it a side for each")
        for force in self.season.forces:
            values = self._values(force.id, "side", force.values)
            values |= self._given({neutral: force not in there, player: force.joined.player})
            army = whole.Army(force.name, self._span, force.joined.tactics, values)
            seat = self._sides[force.id] = seats.get(force, len(armies))
            if force in seats:
                armies[seat] = altered(army, values=own[seat].values | values)
            else:
                armies.append(army)
        return armies

    def _units_of(self, force: Force, first: int) -> Iterator[whole.Force]:
        lone = [(n, it) for n, it in enumerate(self._recruits) if it.into == force.id]
        for number, unit in enumerate(force.units, first):
            self._units[unit.id] = number
            added = [(n, it) for n, it in enumerate(self._recruits) if it.into == unit.id]
            keys: list[str | int] = [*(it.id for it in unit.figures), *(n for n, _ in added)]
            self._models |= {key: (number, n) for n, key in enumerate(keys)}
            squads = [*map(self._squad, unit.figures), *(_squad_of(it) for _, it in added)]
            yield self._unit(unit.name, force, squads, self._values(unit.id, "unit", unit.values))
        for number, (key, recruit) in enumerate(lone, first + len(force.units)):
            self._models[key] = number, 0
            yield self._unit(recruit.name, force, [_squad_of(recruit)], {})

    def _unit(
        self, name: str, force: Force, squads: Sequence[whole.Squad], values: _Values
    ) -> whole.Force:
        side = self._sides[force.id]
        return whole.Force(name, self._span, side, tuple(squads), (), True, None, values)

    def _squad(self, figure: Figure) -> whole.Squad:
        profile = self._kind(figure, figure.profile, PROFILES)
        values = self._values(figure.id, "model", figure.values)
        return whole.Squad(None, profile, self.gear_of(figure), values, figure.name)

    def gear_of(self, figure: Figure) -> tuple[Kind, ...]:
        return tuple(self._kind(figure, each, GEAR) for each in figure.gear)

    def _kind(self, figure: Figure, name: str, among: tuple[Category, ...]) -> Kind:
        if found := self.backdrop.kind(name, among, figure.file):
            return found
        message = (
            f"these rules have no {name}, and {figure.name} ({figure.unit.force.name}) needs it"
        )
        raise error("still-used", message, self._span, "keep it until no figure has it")

    def _values(self, ref: str, owner: str, stored: Mapping[str, Any]) -> _Values:
        found = {}
        for field, data in self._fields(ref, owner, stored):
            if refs_in(data) or shift_in(data) is not None:
                self._late.append((ref, field, data))
            else:
                found[field] = restored(data, field.type, self.backdrop.state, {})
        return self._given(found)

    def _fields(
        self, ref: str, owner: str, stored: Mapping[str, Any]
    ) -> Iterator[tuple[code.Field, Any]]:
        for name, data in {**stored, **self._for_now.get(ref, {})}.items():
            field = self.backdrop.field(owner, name)
            if field and self._fits(field, data):
                yield field, data
            else:
                message = f"these rules have no use for the {name} that the ledger has kept"
                advice = f"it comes back if a later change of rules declares {name} as it was"
                self.forgotten.append(
                    Diagnostic("lost-value", message, self._span, advice, "warning")
                )

    def _fits(self, field: code.Field, data: Any) -> bool:
        if (shift := shift_in(data)) is not None:
            return field.type in SHIFTABLE and isinstance(shift, float) == (field.type == t.LENGTH)
        return restored(data, field.type, self.backdrop.state, {}) is not UNFIT

    def _given(self, values: Mapping[code.Field, Any]) -> _Values:
        return {field: _constant(self._span, field, value) for field, value in values.items()}

    # The pieces

    def _is_the_scenarios(self, piece: Owner) -> bool:
        """A side's own figures are not, where a force has taken their place."""
        unit = piece.unit if isinstance(piece, Model) else piece
        if not isinstance(unit, Unit):
            return piece not in self.ids
        if unit.index >= len(self.backdrop.checker.pieces.forces):
            return False
        is_of_a_seat = self.backdrop.checker.pieces.forces[unit.index].side in self._sides.values()
        are_markers = all(each.is_marker for each in unit.roster)
        return not is_of_a_seat or are_markers or unit.index in self.backdrop.units_spoken_of

    def _set_out(self) -> None:
        """A piece of the scenario's is known by its name, until this battle is over."""
        self.pieces |= {f"@{each.name}": each for each in self.own_pieces}
        own = self._fields(c.CAMPAIGN, "", self.season.values)
        for ref, field, data in (*self._late, *((c.CAMPAIGN, *each) for each in own)):
            self._note(ref, field, data)
        self.write(None, self.backdrop.campaign.fields[CampaignName.ROUND], self.season.round)
        figures, there = set(self.ids), {*self.own_pieces}
        for model in self.battle.board.models:
            is_there = model in there or (
                model in figures and model.side and not model.side.neutral
            )
            status = Status.RESERVE if model in figures else Status.ABSENT
            self.put(model, Status.ON_BOARD if is_there else status)

    def _note(self, ref: str, field: code.Field, data: Any) -> None:
        value = restored(data, field.type, self.battle.state, self.pieces)
        if (shift := shift_in(data)) is not None and ref in self.pieces:
            usual = self.in_force(field, self.pieces[ref].fields[field.slot])
            value = UNFIT if usual is None else shifted(usual, shift)
        if value is not UNFIT and (ref == c.CAMPAIGN or ref in self.pieces):
            self.write(self.pieces.get(ref), field, value)

    def write(self, owner: Owner | None, field: code.Field, value: Any) -> None:
        self.battle.emit(Changed(owner, field.slot, value))

    def put(self, model: Model, fate: Status) -> None:
        """Whoever did not stand is in reserve, where rules can still offer it things."""
        self.fates[model] = fate
        if fate is Status.ON_BOARD:
            self.battle.emit(Placed(model, Point(0.0, 0.0)))
        else:
            self.battle.emit(Lifted(model, fate if fate is Status.ABSENT else Status.RESERVE))

    def bring_in(self, result: c.Fought) -> None:
        """Leave the table as the battle left it."""
        core = self.backdrop.program.core_fields
        for fate in (each for each in result.fates if each.model in self.pieces):
            model = self.pieces[fate.model]
            self.put(model, fate.status)
            by = CoreField.CAPTOR if fate.status is Status.CAPTURED else CoreField.KILLER
            self.write(model, core[by], self.pieces.get(fate.by or ""))
            cargo = tuple(self.pieces[each] for each in fate.carried if each in self.pieces)
            self.write(model, core[CoreField.LEFT_WITH], cargo)
        for ref, values in _by_owner(result.values).items():
            piece = self.pieces.get(ref)
            for name, data in values.items():
                field = self.backdrop.field(owner_word(piece), name)
                if field:
                    self._note(ref, field, data)

    # Looking

    def value(self, name: CampaignName, *arguments: Any) -> Any:
        campaign = self.backdrop.campaign
        if name in campaign.fields:
            return (arguments[0] if arguments else self.battle.state).fields[
                campaign.fields[name].slot
            ]
        with deep_stack():
            return self.battle.value_of(campaign.routines[name], *arguments)

    def in_force(self, field: code.Field, value: Any) -> Any:
        """A piece with no value of its own for a setting has the setting's."""
        return self.battle.value_of(field.general) if value is None and field.general else value

    def own_value(self, owner: Owner | None, field: code.Field) -> Any:
        """As a file would give it. A model's listed gear comes after what it has by that field."""
        value = (owner or self.battle.state).fields[field.slot]
        if owner and field is self.backdrop.program.core_fields[CoreField.GEAR]:
            return value[: len(value) - len(self.season.figures[self.ids[owner]].gear)]
        return value

    def side_of(self, force: Force) -> Side:
        side: Side = self.pieces[force.id]
        return side

    def fighters(self, force: Force) -> list[Figure]:
        taking_part = CampaignName.TAKES_PART
        return [it for it in force.figures if self.value(taking_part, self.pieces[it.id])]


def _by_owner(notes: Iterable[c.Noted]) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for each in notes:
        found.setdefault(each.owner, {})[each.field] = each.value
    return found


def _squad_of(recruit: Recruit) -> whole.Squad:
    return whole.Squad(None, recruit.profile, (), {}, recruit.name)


def _constant(span: Span, field: code.Field, value: Any) -> whole.Formula:
    body = (code.Give(span, code.Constant(span, field.type, value)),)
    parameters = (code.Parameter(field.owner, t.OWNER_TYPES[field.owner]),)
    return code.Routine(field.name, Category.VALUE, span, parameters, field.type, 1, body=body)

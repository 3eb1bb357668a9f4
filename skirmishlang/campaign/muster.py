"""A campaign's battle as ordinary files, which are played, logged and sent like any others."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from skirmishlang.board.pieces import Model
from skirmishlang.campaign import changes as c
from skirmishlang.campaign.camp import Camp
from skirmishlang.campaign.rules import Rules
from skirmishlang.campaign.season import Figure, Force, RosterUnit
from skirmishlang.campaign.values import refs_in
from skirmishlang.diagnostics import Fault, SkirmishError
from skirmishlang.engine.state import Owner, owner_word
from skirmishlang.live.literals import spelt
from skirmishlang.loading import Game
from skirmishlang.names import as_written, key_of

SEATING = "campaign_battle.skirm"
_INDENT = "    "


class Muster:
    """`mark` tells this battle's log from any other."""

    def __init__(self, camp: Camp, rules: Rules, mark: str) -> None:
        assert camp.meeting
        self.camp, self.rules, self.meeting, self.mark = camp, rules, camp.meeting, mark
        self.fighters = {force: camp.fighters(force) for force in self.meeting.forces}
        sides = camp.backdrop.state.board.sides
        self.seats = {force: sides[camp.side_of(force).index].name for force in self.fighters}
        taken = {key_of(it.name) for it in camp.own_pieces} | {key_of(it.name) for it in sides}
        # What each piece is called in the battle, by its id.
        self.names = {force.id: seat for force, seat in self.seats.items()}
        for force, figures in self.fighters.items():
            parts: list[Figure | RosterUnit] = [*figures, *(each.unit for each in figures)]
            for each in parts:
                is_taken = key_of(each.name) in taken
                self.names[each.id] = f"{force.name} {each.name}" if is_taken else each.name
        self._about_pieces: list[str] = []

    def seat_of(self, force: Force) -> str:
        if force not in self.seats:
            raise Fault(
                "unknown-force", f"{force.name} are not in this battle, {self.meeting.title}"
            )
        return self.seats[force]

    def files(self) -> dict[str, str]:
        self._about_pieces = []
        files, lines = {}, [self.mark, f"house rules {_text(self.meeting.title)}"]
        for number, (force, seat) in enumerate(self.seats.items(), 1):
            name = f"campaign_force_{number}.skirm"
            files[name] = self.force_text(force, self.fighters[force], self.rules.force_files)
            lines += [f"change side {as_written(seat)}:", f'{_INDENT}uses "{name}"']
        season = self.camp.season
        lines += (f"set {each}" for each in self._values(None, season.values | {"round": 0}))
        return files | {SEATING: "\n".join([*lines, *self._about_pieces, ""])}

    def game(self) -> Game:
        """A force may outgrow the limits that it began under."""
        game = self.rules.game(self.meeting.scenario, self.files(), SEATING, "check_forces=no")
        if game.errors:
            raise SkirmishError(*game.errors)
        return game

    def force_text(self, force: Force, figures: Sequence[Figure], uses: Sequence[str]) -> str:
        own = sorted(uses, key=lambda each: each == force.joined.file)
        lines = [f"force {_text(force.joined.title)}", *(f'uses "{each}"' for each in own)]
        lines.append(f"side {as_written(force.name)}:")
        body = [f"tactics = {as_written(force.joined.tactics)}"] if force.joined.tactics else []
        body += self._values(self.camp.side_of(force), force.values | {"player": None})
        for unit in dict.fromkeys(each.unit for each in figures):
            body += self._unit(unit, [each for each in figures if each.unit is unit])
        return "\n".join([*lines, *_indented(body), ""])

    def _unit(self, unit: RosterUnit, figures: Sequence[Figure]) -> list[str]:
        where = " in reserve" if unit.in_reserve else ""
        values = self._values(self.camp.pieces[unit.id], unit.values)
        lines = [line for each in figures for line in self._figure(each)]
        if [each.name for each in figures] == [unit.name]:
            return [lines[0] + where, *lines[1:], *_indented(values)]
        name = self.names[unit.id]
        if any(each.name == unit.name for each in figures):  # It began as one figure.
            name = self.names[unit.id] = f"{name}'s unit"
        return [f"{as_written(name)}:{where}", *_indented([*values, *lines])]

    def _figure(self, figure: Figure) -> list[str]:
        model: Model = self.camp.pieces[figure.id]
        backdrop, gear, in_brackets = self.camp.backdrop, [], set()
        for kind in self.camp.gear_of(figure):
            fields = backdrop.program.templates[kind].parameters
            given = ", ".join(self._spelt(model.fields[each.slot]) for each in fields)
            gear.append(as_written(kind.name) + (f"({given})" if fields else ""))
            in_brackets |= {key_of(each.name) for each in fields}
        kit = f" with {' and '.join(gear)}" if gear else ""
        line = f"{as_written(self.names[figure.id])}: {as_written(figure.profile)}{kit}"
        own = {name: value for name, value in figure.values.items() if name not in in_brackets}
        return [line, *_indented(self._values(model, own))]

    def _values(self, owner: Owner | None, stored: Mapping[str, Any]) -> list[str]:
        """Those that speak of pieces are set afterwards, where all the pieces are known."""
        ref = self.camp.ids[owner] if owner else c.CAMPAIGN
        for_now = {it.field: it.value for it in self.meeting.prepared or () if it.owner == ref}
        lines = []
        for name, data in {**stored, **for_now}.items():
            if field := self.camp.backdrop.field(owner_word(owner), name):
                value = self.camp.own_value(owner, field)
                line = f"{as_written(field.name)} = {self._spelt(value)}"
                if owner and refs_in(data):
                    self._about_pieces.append(f"set {as_written(self.names[ref])}.{line}")
                else:
                    lines.append(line)
        return lines

    def _spelt(self, value: Any) -> str:
        """A piece that is not in this battle is none, or is left out of its list."""
        if type(value) is tuple:
            items = (it for it in value if not isinstance(it, Owner) or self._name_of(it))
            return f"[{', '.join(map(self._spelt, items))}]"
        if isinstance(value, Owner):
            return as_written(name) if (name := self._name_of(value)) else "none"
        return _text(value) if type(value) is str else spelt(value, self.camp.battle.state)

    def _name_of(self, piece: Owner) -> str | None:
        return self.names.get(self.camp.ids.get(piece, ""))


def _text(words: str) -> str:
    return '"' + words.replace('"', "″").replace("{", "{{").replace("}", "}}") + '"'


def _indented(lines: Sequence[str]) -> Iterator[str]:
    return (_INDENT + each for each in lines)

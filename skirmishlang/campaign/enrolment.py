"""Takes a force from its file into a season."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from attrs import evolve

from skirmishlang.battle.battle import Battle
from skirmishlang.board.pieces import Model
from skirmishlang.campaign import changes as c
from skirmishlang.campaign.interlude import free_name
from skirmishlang.campaign.rules import Rules
from skirmishlang.campaign.season import Season
from skirmishlang.campaign.values import kept
from skirmishlang.diagnostics import Diagnostic, SkirmishError, Source, Span, error
from skirmishlang.engine.display import show
from skirmishlang.engine.state import Owner, owner_word
from skirmishlang.formats.file_tree import plain_name
from skirmishlang.layers.sources import SUFFIX
from skirmishlang.loading import Game
from skirmishlang.names import key_of, listed, spaced
from skirmishlang.program import code, whole
from skirmishlang.program.core_names import CoreField
from skirmishlang.syntax import declarations as written

_DECLARES = (written.Template, written.Field, written.WordKind)


class Enrolled(NamedTuple):
    joined: c.Joined
    changes: tuple[c.Change, ...]
    story: tuple[str, ...]
    warnings: tuple[Diagnostic, ...]


def enrol(
    season: Season, rules: Rules, source: Source, player: str | None, entry: int, leaving: set[str]
) -> Enrolled:
    """The names in `leaving` are free again, since their force gives way to this one."""
    stem = posixpath.basename(source.name).rpartition(".")[0]
    file = f"force_{entry}/{plain_name(stem)}{SUFFIX}"
    game = rules.game(None, {file: source.text}, file)
    found = tuple(_as_found(each, file, source) for each in game.diagnostics)
    if game.errors:
        raise SkirmishError(*(each for each in found if each.severity == "error"))
    assert game.checker
    layer = game.checker.top
    if not layer.is_a_force:
        advice = "a force's file starts with `force`; `skirmish new force` writes one"
        raise error("not-a-force", f"{source.shown} is not a force", Span(source), advice)
    credits = (it for it in layer.declarations if isinstance(it, written.Credit))
    player = player or next((it.text.text for it in credits if it.kind == "player"), None)
    brought = {name: text for name, text in game.sources.texts.items() if name not in rules.texts}
    is_needed = len(brought) > 1 or any(isinstance(it, _DECLARES) for it in layer.declarations)
    taken = {*season.names_taken()} - leaving
    roll = _Roll(game, entry, taken, source)
    joined = c.Joined(
        roll.ids[roll.side],
        player or roll.name,
        roll.name,
        layer.title,
        roll.army.tactics,
        file if is_needed else None,
        brought if is_needed else {},
    )
    changes = (joined, *roll.changes())
    return Enrolled(
        joined, changes, tuple(roll.story), tuple(it for it in found if it.span.source is source)
    )


def _as_found(diagnostic: Diagnostic, file: str, source: Source) -> Diagnostic:
    is_its_own = diagnostic.span.source.name == file
    return (
        evolve(diagnostic, span=evolve(diagnostic.span, source=source))
        if is_its_own
        else diagnostic
    )


class _Roll:
    """Each figure is given a name that is its own in the whole season."""

    def __init__(self, game: Game, entry: int, taken: set[str], source: Source) -> None:
        assert game.checker
        self.program, self.pieces = game.program, game.checker.pieces
        self._battle = battle = Battle(evolve(self.program, scenario=self.pieces), game.limits)
        for formula, _ in battle.random_squads:
            message = "a force in a campaign has the figures that it lists, so none are rolled for"
            raise error("not-here", message, evolve(formula.span, source=source), "give a number")
        own = game.checker.top.source
        (self.side,) = (it for it in battle.board.sides if battle.places_of[it].source is own)
        self.army = self.pieces.armies[self.side.index]
        units = [it for it in self.side.roster if battle.places_of[it].source is own]
        self.units = [each for each in units if each.roster]
        models = (model for each in self.units for model in each.roster)
        everyone: list[Owner] = [self.side, *self.units, *models]
        self.ids: dict[Owner, str] = {it: f"{entry}.{n}" for n, it in zip(count(1), everyone)}
        self.name = free_name(self.side.name, taken)
        self._taken = {*taken, self.name}
        self.story: list[str] = []

    def changes(self) -> Iterator[c.Change]:
        force = self.ids[self.side]
        yield from self._notes(self.side, self.name, self.army.values, 0)
        for unit in self.units:
            line, name = self.pieces.forces[unit.index], self._free(unit.name)
            yield c.Formed(self.ids[unit], force, name, line.in_reserve)
            yield from self._notes(unit, name, line.values, 0)
            for model, squad in zip(unit.roster, self._squads(line), strict=True):
                yield from self._figure(model, name, squad, line)

    def _squads(self, line: whole.Force) -> list[whole.Squad]:
        battle = self._battle
        return [
            it for it in line.squads for _ in range(battle.value_of(it.count) if it.count else 1)
        ]

    def _figure(
        self, model: Model, unit: str, squad: whole.Squad, line: whole.Force
    ) -> Iterator[c.Change]:
        is_alone = model.name == model.unit.name
        number = f"{unit} {model.unit.roster.index(model) + 1}"
        name = unit if is_alone else self._free(squad.name or number)
        gear = tuple(each.name for each in squad.gear)
        yield c.Enlisted(self.ids[model], self.ids[model.unit], name, squad.profile.name, gear)
        kit = f" with {listed(map(spaced, gear))}" if gear else ""
        self.story.append(f"{name}: {spaced(squad.profile.name)}{kit}")
        yield from self._notes(model, name, line.values | squad.values, len(gear))

    def _notes(
        self, owner: Owner, name: str, given: dict[code.Field, whole.Formula], listed_gear: int
    ) -> Iterator[c.Noted]:
        for field in (each for each in given if each.owner == owner_word(owner)):
            value = owner.fields[field.slot]
            if field is self.program.core_fields[CoreField.GEAR]:
                value = value[: len(value) - listed_gear]
            if not field.secret:
                self.story.append(f"{name}: {spaced(field.name)} {show(value)}")
            yield c.Noted(self.ids[owner], key_of(field.name), kept(value, self.ids))

    def _free(self, name: str) -> str:
        is_taken = key_of(name) in map(key_of, self._taken)
        name = free_name(f"{self.name} {name}" if is_taken else name, self._taken)
        self._taken.add(name)
        return name

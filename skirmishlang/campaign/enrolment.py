"""Takes a force from its file into a season."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from itertools import chain, count
from typing import NamedTuple

from attrs import evolve

from skirmishlang.advice import ByCommand, advise
from skirmishlang.battle.battle import Battle
from skirmishlang.board.pieces import Model
from skirmishlang.campaign import changes as c
from skirmishlang.campaign.interlude import free_name
from skirmishlang.campaign.rules import Rules
from skirmishlang.campaign.values import kept
from skirmishlang.diagnostics import Diagnostic, SkirmishError, Source, Span, error
from skirmishlang.engine.display import show
from skirmishlang.engine.state import Owner, owner_word
from skirmishlang.formats.file_tree import plain_name
from skirmishlang.layers.file_kinds import FORCE_DECLARES
from skirmishlang.layers.sources import SUFFIX
from skirmishlang.layers.stack import Layer
from skirmishlang.loading import Game
from skirmishlang.names import key_of, listed, spaced
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.program.core_names import CoreField
from skirmishlang.syntax import declarations as written

_ONLY_THE_CAMPAIGNS = advise(
    "take that out of the force's `uses`, or first amend the campaign to have it",
    ByCommand(", with `campaign amend --with`"),
)


class Enrolled(NamedTuple):
    joined: c.Joined
    changes: tuple[c.Change, ...]
    story: tuple[str, ...]


def read_force(rules: Rules, source: Source, entry: int) -> Game:
    """The force under the season's rules. Its diagnostics are those of its own file."""
    stem = posixpath.basename(source.name).rpartition(".")[0]
    file = f"force_{entry}/{plain_name(stem)}{SUFFIX}"
    game = rules.game(None, {file: source.text}, file)
    found = tuple(_as_found(_for_a_player(each), file, source) for each in game.diagnostics)
    if game.errors:
        raise SkirmishError(*(each for each in found if each.severity == "error"))
    if not _layer(game).is_a_force:
        advice = "a force's file starts with `force`"
        raise error("not-a-force", f"{source.shown} is not a force", Span(source), advice)
    layers = _layer(game).sees
    if new := [
        it.title for it in layers if it.adds_rules and it.source.name not in rules.ruled.texts
    ]:
        message = f"this force would bring the rules of {listed(new)} into the campaign"
        span = evolve(_layer(game).span, source=source)
        raise error("rules-in-force", message, span, _ONLY_THE_CAMPAIGNS)
    for unit in _pieces(game).forces:
        for dice in (it.count for it in unit.squads if it.count and it.count.gives == t.DICE):
            if dice.span.source.name == file:
                message = "a force in a campaign has the figures that it lists, and rolls for none"
                raise error("not-here", message, evolve(dice.span, source=source), "give a number")
    return evolve(game, diagnostics=tuple(each for each in found if each.span.source is source))


def _layer(game: Game) -> Layer:
    assert game.checker
    return game.checker.top


def _pieces(game: Game) -> whole.Scenario:
    assert game.checker
    return game.checker.pieces


def player_of(force: Game) -> str:
    """If its file names none, the player goes by the force's name."""
    lines = _layer(force).declarations
    credits = (it.text for it in lines if isinstance(it, written.Credit) and it.kind == "player")
    sides = (it.name for it in lines if isinstance(it, written.Side))
    return next(chain(credits, sides)).text


def enrol(force: Game, rules: Rules, player: str, entry: int, taken: set[str]) -> Enrolled:
    layer, roll = _layer(force), _Roll(force, entry, taken)
    brought = {name: text for name, text in force.sources.texts.items() if name not in rules.texts}
    is_needed = len(brought) > 1 or any(isinstance(it, FORCE_DECLARES) for it in layer.declarations)
    file, texts = (layer.source.name, brought) if is_needed else (None, {})
    tactics = roll.army.tactics
    joined = c.Joined(roll.ids[roll.side], player, roll.name, layer.title, tactics, file, texts)
    changes = (joined, *roll.changes())
    return Enrolled(joined, changes, tuple(roll.story))


def _for_a_player(diagnostic: Diagnostic) -> Diagnostic:
    """A force is read under the season's own files, wherever its own file lies."""
    if diagnostic.code != "missing-file":
        return diagnostic
    message = f"the campaign has no file {diagnostic.span.text}, and a force can use no other"
    return evolve(diagnostic, message=message, advice=_ONLY_THE_CAMPAIGNS)


def _as_found(diagnostic: Diagnostic, file: str, source: Source) -> Diagnostic:
    is_its_own = diagnostic.span.source.name == file
    return (
        evolve(diagnostic, span=evolve(diagnostic.span, source=source))
        if is_its_own
        else diagnostic
    )


class _Roll:
    """Each figure is given a name that is its own in the whole season."""

    def __init__(self, game: Game, entry: int, taken: set[str]) -> None:
        self.program, self.pieces = game.program, _pieces(game)
        self._battle = battle = Battle(evolve(self.program, scenario=self.pieces), game.limits)
        own = _layer(game).source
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

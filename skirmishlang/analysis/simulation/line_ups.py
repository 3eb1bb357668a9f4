"""A scenario's table, with other forces in the places of its own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

from attrs import evolve, frozen

from skirmishlang.battle.battle import Battle
from skirmishlang.battle.extra_models import set_down_near
from skirmishlang.board.pieces import Side, Unit
from skirmishlang.categories import Category
from skirmishlang.diagnostics import SkirmishError, Span, error
from skirmishlang.geometry.shapes import Point
from skirmishlang.layers.own_fields import SIZE
from skirmishlang.layers.rulebook import FIELDS, Entry
from skirmishlang.layers.stack import COMMAND_LINE
from skirmishlang.loading import Game, load_sources
from skirmishlang.names import key_of
from skirmishlang.program import whole
from skirmishlang.program.core_names import CoreField
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written


@frozen
class LineUp:
    """For each of two seats, its units as a scenario lists them, such as `5 Archer with Bow`."""

    seats: tuple[tuple[str, ...], tuple[str, ...]]

    def __str__(self) -> str:
        def force(units: Sequence[str]) -> str:
            alike = Counter(units).items()
            return ", ".join(f"{n} units of {it}" if n > 1 else it for it, n in alike)

        return " against ".join(map(force, self.seats))


class _Place(NamedTuple):
    """What a new unit takes over from one of the scenario's."""

    words: str  # These follow its models: whether it is in reserve, and its facing.
    fields: list[str]
    anchor: Point | None


class Venue:
    """Two sides get new units. Markers, neutral sides and units that a rule names stay as they are.

    Orders and expectations go, and so does any further side.
    """

    def __init__(self, game: Game) -> None:
        self._game, self._book = game, game.checked.book
        self._table = game.battle(follows_orders=False)
        board, book = self._table.board, self._book
        lines = [line for layer in book.layers for line in layer.declarations]
        self._dropped = [it.span for it in lines if isinstance(it, written.Orders | written.Expect)]
        self._sides = dict(zip(board.sides, book.pieces(Category.SIDE), strict=True))
        self._units = dict(zip(board.units, book.pieces(Category.UNIT), strict=True))
        playing = [each for each in board.sides if not each.neutral]
        self.seats, self.left_out = playing[:2], playing[2:]
        self.has_orders = self._table.scenario.has_orders
        self._named = self._named_by_rules()
        troops = [
            unit
            for side in self.seats
            for unit in side.roster
            if self._units[unit].layer.is_a_force or not self._units[unit].side
            if any(not each.is_marker for each in unit.roster)
        ]
        self.listed = {unit: self._line_of(unit) for unit in troops}
        self.kept = [unit for unit in troops if self._named.intersection(self._entries(unit))]
        self._check_sides()
        self._replaced = [unit for unit in troops if unit not in self.kept]
        gone = [entry for unit in self._replaced for entry in self._entries(unit)]
        for side in self.left_out:
            gone += [self._sides[side], *(self._units[unit] for unit in side.roster)]
        self._dropped += [version.span for entry in gone for version in entry.versions[1:]]

    def _entries(self, unit: Unit) -> list[Entry]:
        return [self._units[unit], *self._units[unit].figures.values()]

    def _block_of(self, side: Side) -> written.Side:
        """Where its units go: under the side, unless it was given a force in place of its own."""
        entry = self._sides[side]
        line = entry.versions[0]
        assert isinstance(line, written.Side)
        changes = (it for layer in self._book.layers for it in layer.declarations)
        is_given = any(
            isinstance(it, written.NewForce) and it.side.key == entry.key for it in changes
        )
        return entry.forces[-1] if is_given and entry.forces else line

    def _named_by_rules(self) -> set[Entry]:
        return {
            meaning
            for span, meaning in self._game.checked.mentions.items()
            if isinstance(meaning, Entry) and span != meaning.name.span
            if not any(_is_within(span, each) for each in self._dropped)
        }

    def _check_sides(self) -> None:
        span = self._table.scenario.span
        if len(self.seats) < 2 or {each.side for each in self.listed} != set(self.seats):
            message = "prices need a scenario with two sides that each list some troops"
            raise error("no-prices", message, span, "add a side, with any unit under it")
        if self._block_of(self.seats[0]) is self._block_of(self.seats[1]):
            message = "prices need two sides that have not both been given the same force"
            raise error("no-prices", message, span, "give the force to one of them only")
        for side in self.left_out:
            entries = (self._sides[side], *(self._units[unit] for unit in side.roster))
            if self._named.intersection(entries):
                message = f"prices come from battles of two sides, but the rules need {side.name}"
                advice = "use a plainer scenario of the same game"
                raise error("no-prices", message, self._sides[side].name.span, advice)

    def _line_of(self, unit: Unit) -> written.Force:
        line = self._units[unit].versions[0]
        assert isinstance(line, written.Force)
        return line

    def cannot_field(self, name: str) -> Side | None:
        """A side that does not know the name, since it is another force's own."""
        sources = ((side, self._block_of(side).span.source) for side in self.seats)
        return next((it for it, own in sources if not self._book.find(key_of(name), own)), None)

    def check_both_can_field(self, name: str) -> None:
        if side := self.cannot_field(name):
            entry = self._book.named(name)[0]
            message = f"{name} belongs to {entry.layer.title}, so {side.name} cannot field it"
            advice = "to price it, move it into a file that the scenario `uses`"
            raise error("no-prices", message, entry.name.span, advice)

    @property
    def dropped_settings(self) -> list[Span]:
        """Those that are for the units whose place is taken. A size still guides the new ones."""
        typed = (each for each in self._dropped if each.source.name == COMMAND_LINE)
        return [it for it in typed if not key_of(it.text.partition("=")[0]).endswith(f".{SIZE}")]

    def has_side(self, name: str) -> bool:
        return key_of(name) not in (key_of(each.name) for each in self.left_out)

    def force_of(self, unit: Unit) -> whole.Force:
        return self._table.scenario.forces[unit.index]

    def game_for(self, line_up: LineUp) -> Game:
        """Each side is written afresh at the end of its file, so no rule changes its line."""
        game, sources = self._game, self._game.sources
        texts = {name: text.split("\n") for name, text in sources.texts.items()}
        texts[COMMAND_LINE] = list(game.settings)
        anchors: dict[str, Point] = {}
        old = [self.listed[each].span for each in self._replaced]
        blocks = [each.versions[0] for each in self._sides.values()]
        hosts = dict(zip(map(self._block_of, self.seats), self.seats, strict=True))
        for span in (*self._dropped, *old):
            _blank(texts, span)
        for span in old:  # The block of a force must not be left empty.
            texts[span.source.name][span.line - 1] = _indent(span) + '"Stood down."'
        for block in dict.fromkeys((*blocks, *hosts)):
            assert isinstance(block, written.Side)
            lines = texts[block.span.source.name]
            written_out = ["", *lines[block.span.line - 1 : block.span.end_line]]
            _blank(texts, block.span)
            if side := hosts.get(block):
                units = line_up.seats[self.seats.index(side)]
                written_out += self._unit_lines(side, units, _indent(block.body[0].span), anchors)
            if all(block is not self._sides[each].versions[0] for each in self.left_out):
                lines += written_out
        settings = [*filter(None, texts.pop(COMMAND_LINE)), "check_forces = no"]
        sources = evolve(sources, texts={name: "\n".join(it) + "\n" for name, it in texts.items()})
        new = load_sources(sources, settings, game.limits)
        if new.errors:
            raise SkirmishError(*new.errors)
        if anchors:
            table = new.table()
            numbers = {key_of(each.name): each.index for each in table.board.units}
            set_down_near(table, {numbers[key_of(name)]: it for name, it in anchors.items()})
        return new

    def _unit_lines(
        self, side: Side, units: Sequence[str], indent: str, anchors: dict[str, Point]
    ) -> Iterator[str]:
        for n, (models, place) in enumerate(zip(units, cycle(self._places(side))), 1):
            name = f"Trial_{side.index + 1}_{n}"
            yield f"{indent}{name}: {models}{place.words}"
            yield from (indent * 2 + each for each in place.fields)
            anchors |= {name: place.anchor} if place.anchor else {}

    def _places(self, side: Side) -> list[_Place]:
        """Units start in reserve only if all of the side's do, or some would always be late."""
        own = [each for each in self.listed if each.side is side]
        own = [each for each in own if each not in self.kept] or own
        early = [each for each in own if not self.force_of(each).in_reserve]
        return [self._place(each) for each in early or own]

    def _place(self, unit: Unit) -> _Place:
        line, force, first = self.listed[unit], self.force_of(unit), unit.roster[0]
        words = " in reserve" * force.in_reserve
        words += f" facing ({line.facing.span.text})" if line.facing else ""
        # Only what says where and when it comes on is kept. The rest would alter its worth.
        fields = [
            f"{each.name.span.text} = {each.value.span.text}"
            for each in line.overrides
            if each.name.key == CoreField.ZONE
            or (force.in_reserve and self._is_of_units(each.name))
        ]
        return _Place(words, fields, Point(first.x, first.y) if force.positions else None)

    def _is_of_units(self, name: ast.Name) -> bool:
        find, source = self._book.find, name.span.source
        return not find(f"model.{name.key}", source, FIELDS)


def skip_practice(battle: Battle) -> None:
    """It would take far longer than the few battles that this table is wanted for."""
    if pupils := [each for each in battle.players if hasattr(each, "study")]:
        from skirmishlang.bots.general.bot import GeneralBot, Lessons
        from skirmishlang.bots.general.habits import Style
        from skirmishlang.bots.general.knowledge import Knowledge

        styles = (Style(),) * len(battle.board.sides)
        lessons = Lessons(Knowledge(battle.program, battle.limits), styles)
        for pupil in pupils:
            assert isinstance(pupil, GeneralBot)
            pupil.study = lambda progress: lessons


def _is_within(span: Span, outer: Span) -> bool:
    return span.source is outer.source and outer.line <= span.line <= outer.end_line


def _blank(texts: dict[str, list[str]], span: Span) -> None:
    texts[span.source.name][span.line - 1 : span.end_line] = [""] * (span.end_line - span.line + 1)


def _indent(span: Span) -> str:
    return span.source.line(span.line)[: span.column - 1]

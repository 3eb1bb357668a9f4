"""The battle in the middle of a rule, taken note of and put back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Final

from skirmishlang.analysis.odds.effort import Effort
from skirmishlang.analysis.odds.merging.cards import Dealer, Drawn
from skirmishlang.battle.battle import Asides, Snapshot
from skirmishlang.board.board import Lists
from skirmishlang.diagnostics import Span
from skirmishlang.engine.events import Changed
from skirmishlang.engine.state import Picture
from skirmishlang.program import types as t

SMALL: Final = (t.NUMBER, t.TRUTH)  # A battle's own fields of these types are set most often.
_STEPS_FOR_ASIDES: Final = 8


class RuleSituation:
    """All but the frames of the rules that are running, and the turn. Equal ones are one object."""

    __slots__ = ("answers", "asides", "drawn", "picture")

    def __init__(
        self, picture: Picture, asides: Asides, answers: tuple[Any, ...], drawn: Drawn
    ) -> None:
        self.picture, self.asides, self.answers, self.drawn = picture, asides, answers, drawn


@dataclass(slots=True)
class Bearings:
    """The counts that all the ways through a stretch of a rule set out from."""

    steps: int
    depth: int
    actions: int
    changes: int
    decisions: int


class SituationBook:
    def __init__(self, effort: Effort) -> None:
        self._effort, self._battle, self._board = effort, effort.battle, effort.battle.board
        self.dealer = Dealer(effort.chance, effort.spend, self._note_cards)
        self.answers: list[Any] = []  # A player who uses up given answers keeps them here.
        self._steps_to_copy = effort.state_size.least // 2  # That is for a copy out and one back.
        self._pictures: dict[tuple[Any, ...], Picture] = {}
        fields = self._battle.program.fields[""]
        self._small = [each.slot for each in fields if each.type in SMALL]
        self._large = [each.slot for each in fields if each.type not in SMALL]
        self._bulks: dict[tuple[Any, ...], Picture] = {}
        self._bulks_of: dict[int, Picture] = {}  # by the identity of a picture
        self._models: dict[tuple[Any, ...], tuple[Any, ...]] = {}  # Pictures share them.
        self._lists: dict[int, Lists] = {}  # by the identity of a picture's models
        self._known: dict[tuple[Any, ...], RuleSituation] = {}
        # The picture that the battle has, for as long as the board's version is this one.
        self._picture: Picture | None = None
        self._version = self._version_but_for_fields = -1

    def _note_cards(self) -> None:
        """What was remembered of a `define` may not hold now, though the picture is the same."""
        self._version += self._version == self._board.version
        self._board.version += 1

    def set_field(self, slot: int, value: Any, at: Span) -> None:
        """Set one of the battle's small fields."""
        battle = self._battle
        if battle.state.fields[slot] != value:
            was_known = self._board.version in (self._version, self._version_but_for_fields)
            battle.note_change()
            battle.emit(Changed(None, slot, value), at)
            if was_known:
                self._version_but_for_fields = self._board.version

    def picture(self) -> Picture:
        state, version, last = self._battle.state, self._board.version, self._picture
        if last and version == self._version:
            return last
        small = [state.fields[slot] for slot in self._small]
        if last and version == self._version_but_for_fields:
            bulk = self._bulks_of[id(last)]
        else:
            bulk = self._bulk()
        if (picture := self._pictures.get(key := (id(bulk), *small))) is None:
            picture = self._pictures[key] = bulk._replace(fields=state.fields)
            self._bulks_of[id(picture)] = bulk
        self._picture, self._version = picture, version
        return picture

    def _bulk(self) -> Picture:
        """The first picture that was like the present one, but for the battle's small fields."""
        picture = self._battle.state.picture()
        self._effort.spend(self._steps_to_copy + self._effort.state_size.contents())
        key = *picture[1:3], *picture[4:], *[picture.fields[slot] for slot in self._large]
        if (bulk := self._bulks.get(key)) is None:
            models = tuple([self._models.setdefault(each, each) for each in picture.models])
            bulk = self._bulks[key] = picture._replace(models=models)
            self._lists[id(models)] = self._board.lists()
        return bulk

    def now(self, drawn: Drawn) -> RuleSituation:
        picture, asides, answers = self.picture(), self._battle.asides(), tuple(self.answers)
        self._effort.spend(_STEPS_FOR_ASIDES)
        key = id(picture), asides, answers, drawn
        if (found := self._known.get(key)) is None:
            found = self._known[key] = RuleSituation(picture, asides, answers, drawn)
        return found

    def bearings(self) -> Bearings:
        battle, meter = self._battle, self._battle.meter
        actions = len(battle.under_way)
        return Bearings(meter.steps, meter.depth, actions, battle.changes, battle.decisions)

    def go_to(self, situation: RuleSituation, bearings: Bearings, has_changed: bool) -> None:
        battle, picture = self._battle, situation.picture
        board, state = self._board, battle.state
        if picture is not self._picture or board.version != self._version:
            is_known = board.version in (self._version, self._version_but_for_fields)
            now = self._picture if is_known else None
            if now and self._bulks_of[id(now)] is self._bulks_of[id(picture)]:
                state.fields = picture.fields
                board.version += 1
            else:
                self._effort.spend(self._steps_to_copy // 2)
                turn = state.turn
                state.restore(picture, self._lists[id(picture.models)], now)
                state.turn = turn
            self._picture, self._version = picture, board.version
        if situation.drawn is not self.dealer.drawn:
            self.set_drawn(situation.drawn)
        battle.meter.steps, battle.meter.depth = bearings.steps, bearings.depth
        del battle.under_way[bearings.actions :]
        battle.take_up(situation.asides, bearings.changes + has_changed, bearings.decisions)
        self.answers[:] = situation.answers

    def restore(self, snapshot: Snapshot, turn: int, drawn: Drawn) -> None:
        """Go to a snapshot whose picture came from here, in any turn."""
        picture = snapshot.picture
        self._battle.restore(
            snapshot._replace(picture=Picture(turn, *picture[1:])), self._lists[id(picture.models)]
        )
        self._picture, self._version = picture, self._board.version
        self.set_drawn(drawn)

    def set_drawn(self, drawn: Drawn) -> None:
        if drawn != self.dealer.drawn:
            self._note_cards()
        self.dealer.drawn = drawn

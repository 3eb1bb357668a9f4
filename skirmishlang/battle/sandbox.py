"""A second battle, on which a side can try things out with only what it knows of the first."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final

from skirmishlang.battle.ask import BY_RULES
from skirmishlang.battle.battle import Battle, Compiling, Snapshot
from skirmishlang.battle.orders.dice import ScriptedChance, Supply
from skirmishlang.battle.questions import Answer, Offer, Player, Question
from skirmishlang.battle.replay import Cue, Moment, Rehearsal, Ruling
from skirmishlang.battle.state_size import StateSize
from skirmishlang.battle.tactics.tactician import Tactician
from skirmishlang.board.pieces import Model, Side
from skirmishlang.categories import Category
from skirmishlang.diagnostics import SkirmishError
from skirmishlang.engine import events
from skirmishlang.engine.chance import Chance, Faces, Reading
from skirmishlang.engine.state import Owner, Picture, owner_word, side_of
from skirmishlang.values import Number

_STEPS_TO_SETTLE: Final = 30_000


class Astray(Exception):
    """The imagined phase did not come to the question that the real one is at."""


class NeedsDice(Exception):
    """Nothing more follows without dice."""


class _NoDice(Chance):
    def dice(self, die: str, faces: Faces, count: int, reading: Reading) -> list[Number]:
        raise NeedsDice

    def card(self, deck: str, cards: Sequence[Any]) -> int:
        raise NeedsDice


class _Idle(Tactician):
    """Makes choices, but takes no action even when one is demanded."""

    def act(self, offer: Offer) -> None:
        return None


class _Arrival:
    """Is asked the first question for which there is no recorded answer."""

    name = ""

    def __init__(self, arrive: Callable[[Question], Any]) -> None:
        self._arrive = arrive

    def answer(self, question: Question) -> Any:
        return self._arrive(question)


class Sandbox:
    """It has no orders, no dice of the real battle's, and no secrets of the other sides."""

    def __init__(self, real: Battle, compiling: Compiling | None = None) -> None:
        self.real = real
        battle = self.battle = Battle(
            real.program,
            real.limits,
            max_turns=real.max_turns,
            follows_orders=False,
            checks_expectations=False,
            compiling=compiling,
        )
        battle.begin(0)
        self.opening = battle.snapshot()
        self.standard, self._idle = battle.standard, _Idle(battle)
        self._rehearsal = Rehearsal(battle)
        self._understudies = battle.players
        self._actions = {each.name: each for each in real.program.all_of(Category.ACTION)}
        self._true_starts = dict(battle.opening_fields)
        self._side = battle.board.sides[0]
        self.now = self.opening
        self.size = 0  # The steps that it takes to copy the present state.
        self._state_size = StateSize(real)

    def look(self, side: Side) -> Side:
        """Take in the real battle as a side sees it. Gives that side's double."""
        battle = self.battle
        self._side = battle.board.sides[side.index]
        now = self.real.snapshot()
        self.size = self._state_size.least + self._state_size.contents(now)
        if battle.hides:
            self._disguise()
        self.now = self.as_seen(now)
        self.seat(self.standard, _NoDice())
        battle.restore(self.now)
        return self._side

    def seat(self, player: Player | None, chance: Chance) -> None:
        """From here on, this player answers for every side, and these are the dice."""
        battle = self.battle
        battle.stand_in([player] * len(battle.players), self.standard)
        battle.use_chance(chance)

    def stand_idle(self, chance: Chance | None = None, but_for: Player | None = None) -> None:
        """Let the rules run on with nobody acting. With no dice, a roll raises NeedsDice."""
        battle = self.battle
        self.seat(but_for, chance or _NoDice())
        battle.stand_in(battle.players, self._idle)
        battle.meter.allow(_STEPS_TO_SETTLE)

    def play_through(
        self,
        start: Snapshot,
        since: Sequence[events.Event],
        wanted: Question,
        answer: Callable[[Any], Any],
    ) -> None:
        """Play the present phase to its end. `answer` gets the open question, and must `seat`.

        If the way to the question turned on a secret, this raises Astray.
        """
        battle, rehearsal, arrived = self.battle, self._rehearsal, False

        def arrive(question: Question) -> Any:
            nonlocal arrived
            if question.identity != wanted.identity:
                raise Astray
            arrived = True
            battle.state.restore(self.now.picture)
            return answer(question)

        battle.use_chance(_NoDice())  # Going back must not rewind the dice of the last try.
        rehearsal.go_to(Moment(self.as_seen(start), tuple(self._cues(since)), 0))
        rehearsal.open_phase()
        rehearsal.players = [_Arrival(arrive)] * len(self._understudies)
        battle.stand_in(self._understudies, self.standard)
        battle.use_chance(self._dice_of(since))
        try:
            battle.play_phase()
        except (SkirmishError, NeedsDice):
            if arrived:
                raise
        if not arrived:
            raise Astray

    def _cues(self, since: Sequence[events.Event]) -> Iterator[Cue]:
        for number, event in enumerate(since, 1):
            if isinstance(event, events.Acted) and event.by != BY_RULES:
                yield Answer(event.by, self._actions[event.action], event.arguments)
            elif isinstance(event, events.Passed | events.Chose):
                yield Answer(event.by, None, (getattr(event, "answer", None),))
            elif isinstance(event, events.Corrected):
                changes = since[number - 1 : number + event.changes]
                yield Ruling(
                    tuple(events.Happening(each, self.battle.meter.at) for each in changes)
                )

    def _dice_of(self, since: Sequence[events.Event]) -> Chance:
        faces: list[Any] = []
        cards: list[Any] = []
        for event in since:
            if isinstance(event, events.Rolled | events.RolledOff):
                faces += event.faces
            elif isinstance(event, events.Picked):
                faces.append(event.number)
            elif isinstance(event, events.Drew):
                cards.append(self.battle.state.own(event.card))
        dice, span = ScriptedChance(_NoDice()), self.battle.meter.at
        dice.supplies = [Supply(span, "die", faces), Supply(span, "card", cards)]
        return dice

    # What may not be seen

    def _translated(self, snapshot: Snapshot) -> Snapshot:
        state = self.battle.state
        picture = Picture(*state.own(tuple(snapshot.picture)))
        return self.opening._replace(
            picture=picture, step=snapshot.step, loops=state.own(snapshot.loops)
        )

    def as_seen(self, snapshot: Snapshot) -> Snapshot:
        battle, snapshot = self.battle, self._translated(snapshot)
        if not battle.hides:
            return snapshot
        picture = snapshot.picture
        models = zip(battle.board.models, picture.models, strict=True)
        others = zip(battle.state.others(), picture.others, strict=True)
        picture = picture._replace(
            fields=self._visible(None, picture.fields),
            models=tuple((*saved[:-1], self._visible(model, saved[-1])) for model, saved in models),
            others=tuple(self._visible(piece, fields) for piece, fields in others),
        )
        return snapshot._replace(picture=picture)

    def _is_concealed(self, owner: Owner | None) -> bool:
        if not isinstance(owner, Model) or owner.side is self._side:
            return False
        return bool(self.real.board.models[owner.index].fields[self.battle.hidden_slot])

    def _visible(self, owner: Owner | None, values: tuple[Any, ...]) -> tuple[Any, ...]:
        battle = self.battle
        is_theirs = owner is None or side_of(owner) is not self._side
        concealed = self._is_concealed(owner)
        seen = list(values)
        for field in battle.program.fields[owner_word(owner)]:
            hidden = concealed and field.slot != battle.hidden_slot
            if hidden or (field.secret and is_theirs):
                seen[field.slot] = battle.blank(field)
            elif field.category == Category.DECK:  # what is left in it would tell what is in a hand
                seen[field.slot] = self._true_starts[owner][field.slot]
        return tuple(seen)

    def _disguise(self) -> None:
        """A hidden model's profile, and how it began, are in no snapshot."""
        battle = self.battle
        profiles = (kind for kind in battle.program.templates if kind.category == Category.PROFILE)
        stand_in = next(profiles, None)
        for model, real in zip(battle.board.models, self.real.board.models, strict=True):
            model.profile = stand_in if stand_in and self._is_concealed(model) else real.profile
        for owner, fields in self._true_starts.items():
            battle.opening_fields[owner] = self._visible(owner, fields)

"""Turns events into lines that a player can follow: one for each action, with its dice."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

from attrs import define, field

from skirmishlang.board.pieces import Model, Status
from skirmishlang.board.places import ends_of
from skirmishlang.diagnostics import Span
from skirmishlang.engine import events
from skirmishlang.engine.display import show
from skirmishlang.engine.state import Owner, State, owner_word
from skirmishlang.formats.interventions import has_typed_dice, undoing
from skirmishlang.formats.recording import Recording
from skirmishlang.geometry.shapes import Point, length
from skirmishlang.names import spaced
from skirmishlang.program.core_names import CoreField
from skirmishlang.views.story import clauses
from skirmishlang.views.story.journeys import Journey, facing, rough
from skirmishlang.views.story.purposes import purpose
from skirmishlang.views.story.sentences import Clause
from skirmishlang.views.story.sentences import StoryLine as StoryLine

Detail = Literal["short", "usual", "full"]
_DEEPEST = 6
_AROUND = 6.0  # Models that are set down within so many inches are told of together.


@define
class _Draft:
    """A line that may yet go on."""

    line: StoryLine
    doing: str = ""  # how its action was first told
    place: tuple[Point, ...] = ()  # where its action was to go
    journeys: list[tuple[Journey, Clause]] = field(factory=list)
    notes: set[tuple[str, Span | None]] = field(factory=set)
    liftings: dict[Model, Clause] = field(factory=dict)
    last_wounds: dict[Model, Clause] = field(factory=dict)  # A fall makes them go without saying.
    set_down: tuple[Model, Point, Clause] | None = None  # the latest, and where it is near
    lead_lists_more: bool = False
    has_placed_its_actor: bool = False


class Narrator:
    """Is given each event just after it is applied, and gives the lines that are then complete.

    For a `real_table`, it says exactly where each model is to be put.
    """

    def __init__(
        self, state: State, full: bool = False, real_table: bool = False, tells_lists: bool = False
    ) -> None:
        self._tells_lists = tells_lists  # What goes into a list or out of it is news.
        self.state, self.full, self._real_table = state, full, real_table
        self._known: dict[Owner | None, tuple[Any, ...]] = {None: state.fields}
        self._known |= {each: each.fields for each in (*state.board.models, *state.others())}
        self._first = self._known.copy()
        self._positions = {model: model.position for model in state.board.models}
        self._facings = {model: model.facing for model in state.board.models}
        self._open: list[_Draft] = []  # the actions that are under way
        self._loose: _Draft | None = None  # what happens outside any action
        self._phase = self._lead = ""
        self._last_stir = state.turn  # The latest turn in which a model moved, came or went.
        self._last_change: Clause | None = None  # The game's own words may take its place.
        # These are the titles of the house rules at work. Each is emptied once it is told.
        self._credits: list[str] = []

    @property
    def doing(self) -> str:
        """The action that is under way, or else the phase."""
        return self._open[-1].doing if self._open else self._phase

    def tell(self, happening: events.Happening) -> list[StoryLine]:
        return [line if line.text else line.finished() for line in self._lines(happening)]

    def give_reason(self, reason: str) -> None:
        """For the answer that was just told."""
        if draft := self._open[-1] if self._open else self._loose:
            draft.line.reasons.append(reason)

    def _lines(self, happening: events.Happening) -> list[StoryLine]:
        event, cause = happening
        is_a_move = isinstance(event, events.Moved) and any(event.lengths)
        if is_a_move or isinstance(event, events.Placed | events.Lifted):
            self._last_stir = self.state.turn
        match event:
            case events.TurnBegan():
                self._phase = ""
                return [*self._close(), StoryLine("turn", f"Turn {event.turn}", cause)]
            case events.PhaseBegan():
                done, self._phase = self._close(), spaced(event.phase).capitalize()
                whose = f" ({show(event.subjects, self.state)})" if event.subjects else ""
                return done + [StoryLine("phase", self._phase + whose, cause)] * self.full
            case events.Ended():
                verdict = clauses.verdict(self.state) + clauses.standstill(
                    self.state, self._last_stir
                )
                return [*self._close(), StoryLine("end", verdict, cause)]
            case events.Acted():
                done, depth = self.flush(), min(len(self._open), _DEEPEST)
                lead, actor = clauses.action(event, self.state), event.arguments[0]
                line = StoryLine("deed", lead, cause, event.side, depth, actor, event.action)
                place = next(filter(None, map(ends_of, event.arguments)), ())
                self._open.append(_Draft(line, lead, place))
                self._open[-1].lead_lists_more = not event.told and len(event.arguments) > 1 + bool(
                    place
                )
                if has_typed_dice(event):
                    line.is_an_intervention, line.only_moves = True, False
                    _add(self._open[-1], Clause("note", "[dice typed in]"))
                self._credit(self._open[-1])
                return done
            case events.Undone():
                line = StoryLine(
                    "deed", undoing(event), cause, depth=min(len(self._open), _DEEPEST)
                )
                line.is_an_intervention, line.text = True, line.lead
                return [*self.flush(), line]
            case events.Finished():
                done = self._put_into_words(action_is_over=True)
                del self._open[-1:]
                return done
            case events.Triggered():
                self._credits.append(event.label)
                return []
            case events.Resolved():
                del self._credits[-1:]
                return []
        if not (self._open or self._loose):
            lead, self._lead = self._lead or ("" if self.full else self._phase), ""
            self._loose = _Draft(StoryLine("deed", lead, cause))
        draft = self._open[-1] if self._open else self._loose
        assert draft
        if clause := self._clause(draft, event, cause):
            is_distance = isinstance(event, events.Rolled) and event.needs is None
            is_unsaid = isinstance(event, events.Changed) and not clause.words
            if not is_unsaid:
                self._credit(draft)
            _add(draft, clause, cause)
            draft.line.only_moves &= clause.role == "journey" or is_distance or is_unsaid
        return []

    def begin_a_line(self, lead: str) -> list[StoryLine]:
        """Outside any action, end the line so far, and begin the next with these words."""
        done, self._lead = self.flush(), lead
        return done

    def flush(self) -> list[StoryLine]:
        """What has been gathered of a line that may yet go on."""
        return self._put_into_words(action_is_over=False)

    def _close(self) -> list[StoryLine]:
        """A battle can be won in the middle of an action, which then never finishes."""
        done = self.flush()
        self._open, self._credits = [], []
        return done

    def _put_into_words(self, action_is_over: bool) -> list[StoryLine]:
        draft, self._loose, self._last_change = self._loose, None, None
        if self._open:
            draft = self._open[-1]
            old, lead = draft.line, f"… {show(draft.line.actor, self.state)}"
            rest = StoryLine("deed", lead, old.cause, old.side, old.depth, old.actor, resumed=True)
            self._open[-1] = _Draft(rest, draft.doing, draft.place)
        if draft is None:
            return []
        line = draft.line
        line.has_a_move = bool(draft.journeys)
        for journey, clause in draft.journeys:
            clause.words = self._journey_words(draft, journey, clause, action_is_over)
        # A modifier is news only where it bears on something that happens.
        is_news = any(each.words and (self.full or each.role != "note") for each in line.clauses)
        return [line.finished()] if line.action or is_news else []

    def _credit(self, draft: _Draft) -> None:
        for label in filter(None, self._credits):
            _add(draft, Clause("note", f"[{label}]"))
        self._credits = [""] * len(self._credits)

    def _clause(self, draft: _Draft, event: events.Event, cause: Span) -> Clause | None:
        state = self.state
        match event:
            case events.Rolled():
                return Clause("dice", clauses.roll(event, state), purpose=purpose(cause))
            case events.RolledOff():
                return Clause("dice", clauses.roll_off(event, state))
            case events.Picked():
                return Clause("dice", f"chance picks {show(event.item, state)}")
            case events.Drew():
                return Clause("dice", "draws", objects=[show(event.card, state)])
            case events.Said():
                return Clause("reason", event.text)
            case events.Worded():
                return self._worded(draft, event)
            case events.Modified() if type(event.amount) is bool and not self._open:
                return None  # Outside an action, it only sifts who is still in or who counts.
            case events.Modified():
                return Clause("note", clauses.modifier(event, state))
            case events.Changed():
                self._last_change = self._changed(draft, event, cause)
                return self._last_change
            case events.Corrected():
                draft.line.is_an_intervention = True
                return Clause("result", f"The umpire corrects: {event.text}")
            case events.Placed():
                return self._placed(draft, event)
            case events.Moved() if event.models:
                return self._moved(draft, event, cause)
            case events.Lifted():
                return _lifted(draft, event)
            case events.Loaded():
                return Clause("result", f"{event.carrier.name} now carries", objects=[event.model])
            case events.Faced():
                return self._faced(draft, event)
            case events.Chose() if self.full:
                answer = event.answer[0] if ends_of(event.answer) else event.answer
                return Clause("reason", f"{event.side.name} picks {show(answer, state)}")
            case events.Passed() if self.full:
                return Clause("result", f"{event.side.name}: nothing more")
        return None

    def _worded(self, draft: _Draft, event: events.Worded) -> Clause | None:
        if event.of == "value":
            return Clause("verdict", event.text) if event.text else None
        subject, own = event.subject, clauses.in_own_words(event)
        if event.of == "change":
            usual = self._last_change
        else:
            usual = draft.liftings.get(subject) if isinstance(subject, Model) else None
        if usual:
            usual.words, usual.plural, usual.subjects = own.words, own.plural, own.subjects
            usual.stands_alone = own.stands_alone
        return own if event.of == "lifting" and not usual else None

    def _changed(self, draft: _Draft, event: events.Changed, cause: Span) -> Clause | None:
        owner, word = event.owner, owner_word(event.owner)
        before = self._known[owner][event.slot]
        self._known[owner] = (owner or self.state).fields
        is_quiet = (word, event.slot) in self.state.quiet or isinstance(event, events.Expired)
        is_wounds = self.state.field_names[word][event.slot] == CoreField.WOUNDS
        is_offstage = isinstance(owner, Model) and owner.status is not Status.ON_BOARD
        if (is_quiet or (is_wounds and is_offstage)) and not self.full:
            return None
        clause = clauses.change(event, before, self.state, self._first[owner][event.slot])
        is_gear = (word, self.state.field_names[word][event.slot]) == ("model", CoreField.GEAR)
        if is_gear and not (self.full or cause.source.is_shipped):
            return clauses.change_of_gear(event, before)
        if self._tells_lists and type(event.value) is tuple and not is_gear:
            return clauses.change_of_a_list(event, before, self.state)
        if type(event.value) is tuple and not self.full:
            clause.words = ""  # A list is told only in the game's own words.
        if is_wounds and isinstance(owner, Model) and event.value == 0:
            draft.last_wounds[owner] = clause
        return clause

    def _placed(self, draft: _Draft, event: events.Placed) -> Clause | None:
        model, point = event.model, event.point
        self._positions[model], where = point, self._position(point)
        if draft.line.actor in (model, model.unit):
            is_first, draft.has_placed_its_actor = not draft.has_placed_its_actor, True
            return Clause("journey", f"at {where}") if is_first else None
        other, spot, _ = draft.set_down or (model, point, None)
        if other.unit is not model.unit or length(spot.x - point.x, spot.y - point.y) > _AROUND:
            spot = point
        plural = f"are set down around {self._position(spot)}"
        clause = Clause("result", f"is set down at {where}", plural, [model])
        clause.stands_alone, draft.set_down = self.full or self._real_table, (model, spot, clause)
        return clause

    def _position(self, point: Point) -> str:
        return show(point, self.state) if self.full else rough(point, self.state)

    def _faced(self, draft: _Draft, event: events.Faced) -> Clause | None:
        model, way, line = event.model, facing(event.degrees), draft.line
        has_turned, self._facings[model] = self._facings[model] != event.degrees, event.degrees
        placed, _, clause = draft.set_down or (None, None, None)
        if clause and placed is model and line.clauses[-1] is clause:
            clause.words, clause.plural = (
                f"{e}, facing {way}" for e in (clause.words, clause.plural)
            )
        elif has_turned or self.full:
            if line.actor in (model, model.unit):
                return Clause("reason", f"now facing {way}")
            return Clause("result", f"faces {way}", f"face {way}", [model])
        return None

    def _moved(self, draft: _Draft, event: events.Moved, cause: Span) -> Clause | None:
        first, line = event.models[0], draft.line
        is_actors = line.actor in (first, first.unit)
        journey, clause = draft.journeys[-1] if draft.journeys else (None, None)
        # What happens between the strides of one move does not make it two moves.
        is_next = clause is not None and line.clauses[-1] is clause
        goes_on = (
            journey
            and journey.first.unit is first.unit
            and (is_next or (is_actors and journey.cause == cause))
        )
        if not (journey and goes_on):
            journey, clause = Journey(cause), Clause("journey" if is_actors else "result", "")
            draft.journeys.append((journey, clause))
        for model, end, cost, corners in zip(
            event.models, event.points, event.lengths, event.paths, strict=True
        ):
            journey.add(model, [self._positions[model], *corners, end], cost, self.state)
            self._positions |= {e: e.position for e in (model, *self.state.board.cargo(model))}
        return None if goes_on else clause

    def _journey_words(
        self, draft: _Draft, journey: Journey, clause: Clause, action_is_over: bool
    ) -> str:
        state, line, first, leader = self.state, draft.line, journey.first, journey.leader
        earlier = [e for e in line.clauses[: line.clauses.index(clause)] if e.words]
        # After `Hawk: move 90, fast` a distance would pass for one more part of the order.
        is_next_to_lead = not (earlier or line.resumed or draft.lead_lists_more)
        if earlier and earlier[-1].role == "result":
            clause.role = "result"
        words = rough(journey.covered, state)
        if clause.role == "result":
            is_unit = len(journey.trips) > 1 or line.actor is first.unit
            clause.subjects = [first.unit if is_unit else first]
            clause.stands_alone = True
        if not journey.covered:
            clause.plural = "stay put"
            return "on the spot" if is_next_to_lead and clause.role == "journey" else "stays put"
        if self.full and rough(journey.cost, state) != words:
            words += f" (counting as {rough(journey.cost, state)})"
        if leader:
            way = self._way(draft, journey, leader, action_is_over)
            is_anothers = leader is not first and self._real_table
            words += f" ({leader.name}{way})" if is_anothers else way
        if clause.role == "result":
            clause.plural = f"move {words}"
            return f"moves {words}"
        return words if is_next_to_lead else f"goes {words}"

    def _way(self, draft: _Draft, journey: Journey, leader: Model, action_is_over: bool) -> str:
        line, end = draft.line, journey.trips[leader].end
        how, landmark = journey.way(self.state, by_model=self._real_table)
        way = f" {how} {landmark}".rstrip()
        is_known = line.lead.endswith(f" {landmark}") and how == "toward"
        is_said = any(e.role == "reason" and e.words.startswith(f"{how} ") for e in line.clauses)
        way = "" if landmark and (is_known or is_said) else way
        is_last = action_is_over and journey is draft.journeys[-1][0]
        if is_last and line.actor is leader and draft.place and draft.place != (end,):
            return f"{way}, stopping at {self._position(end)}"
        is_exact = self.full or self._real_table or self.state.board.grid
        return f"{way}, to {self._position(end)}" if is_exact else way


def _add(draft: _Draft, clause: Clause, cause: Span | None = None) -> None:
    """A note is told once, but two modifiers that have the same words are two notes."""
    if clause.role == "note":
        if (clause.words, cause) in draft.notes:
            return
        draft.notes.add((clause.words, cause))
    draft.line.clauses.append(clause)


def _lifted(draft: _Draft, event: events.Lifted) -> Clause:
    model, clause = event.model, clauses.lifting(event.model, event.status)
    if model in draft.last_wounds:
        draft.last_wounds.pop(model).words = ""
    if event.status in (Status.REMOVED, Status.CAPTURED, Status.RESERVE) and not model.is_marker:
        draft.line.fallen[model] = clause
    draft.liftings[model] = clause
    return clause


def story_of(recording: Recording, full: bool = False) -> Iterator[StoryLine]:
    narrator = Narrator(recording.rewind(), full)
    for number, happening in enumerate(recording.retell()):
        yield from narrator.tell(happening)
        if full and number in recording.reasons:
            narrator.give_reason(recording.reasons[number])
    yield from narrator.flush()

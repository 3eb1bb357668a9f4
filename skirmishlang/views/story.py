"""Turns events into lines that a player can follow: one for each action, with its dice."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

from attrs import define, field

from skirmishlang.board.pieces import Model, Side, Status
from skirmishlang.diagnostics import Span
from skirmishlang.engine import events
from skirmishlang.engine.showing import show
from skirmishlang.engine.state import Owner, State, owner_word
from skirmishlang.formats.recording import Recording
from skirmishlang.views import clauses

Detail = Literal["short", "usual", "full"]
_DEEPEST = 6


@define
class Line:
    kind: Literal["turn", "phase", "deed", "end"]
    lead: str  # a heading, or who did what
    cause: Span
    side: Side | None = None
    depth: int = 0  # how many actions it interrupts
    actor: Any = None
    action: str = ""
    parts: list[tuple[str, Any]] = field(factory=list)  # each with its role in the sentence
    fallen: list[Model] = field(factory=list)
    only_moves: bool = True
    resumed: bool = False  # the rest of an action that was interrupted

    @property
    def text(self) -> str:
        """`Hawk shoots at Mob: 7", in cover: needs 5+, rolls 6. Mob falls`."""
        text, last = self.lead, "lead"
        for role, words in self.parts:
            if role == "lifted":
                role, words = "result", clauses.lifting(words[1], words[0])
            elif role == "moved":
                role, words = "journey", words.text
            if role == "journey" and last == "lead":
                joint = " "
            elif (last, role) == ("reason", "dice"):
                joint = ", " if words.startswith("rolls") and "needs" in text[-20:] else ": "
            elif last == "lead":
                joint = ": "
            elif role == "result":
                joint = ". "
            else:
                joint = ", " if role == "journey" or last == "reason" else "; "
            text, last = text + joint + words if text else words, role
        return text


@define
class _Journey:
    """The strides of a move, added up."""

    lengths: dict[Model, float] = field(factory=dict)
    text: str = ""


class Narrator:
    """Is given each event just after it is applied, and gives the lines that are then complete."""

    def __init__(self, state: State, full: bool = False) -> None:
        self.state, self.full = state, full
        self._known: dict[Owner | None, tuple[Any, ...]] = {None: state.fields}
        self._known |= {each: each.fields for each in (*state.board.models, *state.others())}
        self._open: list[Line] = []  # the actions that are under way
        self._loose: Line | None = None  # what happens outside any action
        self._phase = ""

    def tell(self, happening: events.Happening) -> list[Line]:
        event, cause = happening
        match event:
            case events.TurnBegan():
                self._phase = ""
                return [*self.flush(), Line("turn", f"Turn {event.turn}", cause)]
            case events.PhaseBegan():
                self._phase = clauses.spaced(event.phase).capitalize()
                whose = f" ({show(event.subjects, self.state)})" if event.subjects else ""
                return self.flush() + [Line("phase", self._phase + whose, cause)] * self.full
            case events.Ended():
                return [*self.flush(), Line("end", clauses.verdict(self.state), cause)]
            case events.Acted():
                done, depth = self.flush(), min(len(self._open), _DEEPEST)
                lead, actor = clauses.action(event, self.state), event.arguments[0]
                self._open.append(Line("deed", lead, cause, event.side, depth, actor, event.action))
                return done
            case events.Finished():
                done = self.flush()
                del self._open[-1:]
                return done
        if self._open:
            self._add(self._open[-1], event)
        else:
            self._loose = self._loose or Line("deed", "" if self.full else self._phase, cause)
            self._add(self._loose, event)
        return []

    def flush(self) -> list[Line]:
        """What has been gathered of a line that may yet go on."""
        line, self._loose = self._loose, None
        if self._open:
            line = self._open[-1]
            lead = f"… {show(line.actor, self.state)}"
            self._open[-1] = Line(
                "deed", lead, line.cause, line.side, line.depth, line.actor, resumed=True
            )
            if not line.resumed:
                return [line]
        return [line] if line and line.parts else []

    def _add(self, line: Line, event: events.Event) -> None:
        if isinstance(event, events.Moved):
            self._moved(line, event)
        elif isinstance(event, events.Lifted):
            self._lifted(line, event)
        elif (part := self._part(line, event)) and (part[0] != "note" or part not in line.parts):
            line.parts.append(part)
            is_distance = isinstance(event, events.Rolled) and event.needs is None
            line.only_moves &= part[0] == "journey" or is_distance

    def _part(self, line: Line, event: events.Event) -> tuple[str, str] | None:
        state = self.state
        match event:
            case events.Rolled():
                return "dice", clauses.roll(event, state)
            case events.RolledOff():
                return "dice", clauses.roll_off(event, state)
            case events.Picked():
                return "dice", f"chance picks {show(event.item, state)}"
            case events.Drew():
                return "dice", f"draws {show(event.card, state)}"
            case events.Said():
                return "reason", event.text
            case events.Modified():
                return "note", clauses.modifier(event, state)
            case events.Triggered():
                return "note", f"[{event.label}]"
            case events.Changed():
                return self._changed(event)
            case events.Corrected():
                return "result", f"The umpire corrects: {event.text}"
            case events.Placed():
                return self._placed(line, event)
            case events.Loaded():
                return "result", f"{event.carrier.name} now carries {event.model.name}"
            case events.Faced():
                return "result", f"{event.model.name} faces {round(event.degrees)}°"
            case events.Chose() if self.full:
                return "reason", f"{event.side.name} picks {show(event.answer, state)}"
            case events.Passed() if self.full:
                return "result", f"{event.side.name}: nothing more"
        return None

    def _changed(self, event: events.Changed) -> tuple[str, str] | None:
        before = self._known[event.owner][event.slot]
        self._known[event.owner] = (event.owner or self.state).fields
        is_quiet = (owner_word(event.owner), event.slot) in self.state.quiet
        is_routine = is_quiet or isinstance(event, events.Expired) or type(event.value) is tuple
        is_offstage = isinstance(event.owner, Model) and event.owner.status is not Status.ON_BOARD
        if (is_routine or is_offstage) and not self.full:
            return None
        return "result", clauses.change(event, before, self.state)

    def _placed(self, line: Line, event: events.Placed) -> tuple[str, str] | None:
        model, where = event.model, show(event.point, self.state)
        if line.actor not in (model, model.unit):
            return "result", f"{model.name} is set down at {where}"
        is_first = not any(role == "journey" for role, _ in line.parts)
        return ("journey", f"at {where}") if is_first else None

    def _moved(self, line: Line, event: events.Moved) -> None:
        if not line.parts or line.parts[-1][0] != "moved":
            line.parts.append(("moved", _Journey()))
        journey: _Journey = line.parts[-1][1]
        for model, length in zip(event.models, event.lengths, strict=True):
            journey.lengths[model] = journey.lengths.get(model, 0.0) + length
        if not journey.lengths:
            line.parts.pop()
            return
        first = next(iter(journey.lengths))
        journey.text = show(round(max(journey.lengths.values()), 1) + 0.0, self.state)
        if self.full:
            journey.text += f" to {show(first.position, self.state)}"
        if line.actor not in (first, first.unit):
            who = first.unit if len(journey.lengths) > 1 else first
            journey.text = f"{who.name} moves {journey.text}"
            line.only_moves = False
        elif len(line.parts) > 1:
            journey.text = f"goes {journey.text}"

    def _lifted(self, line: Line, event: events.Lifted) -> None:
        model, line.only_moves = event.model, False
        if line.parts[-1:] == [("result", f"{model.name} is wounded (0 left)")]:
            line.parts.pop()
        if line.parts and line.parts[-1][0] == "lifted" and line.parts[-1][1][0] is event.status:
            line.parts[-1][1][1].append(model)
        else:
            line.parts.append(("lifted", (event.status, [model])))
        if event.status in (Status.REMOVED, Status.RESERVE) and not model.is_marker:
            line.fallen.append(model)


def story_of(recording: Recording, full: bool = False) -> Iterator[Line]:
    narrator = Narrator(recording.rewind(), full)
    for happening in recording.replay():
        yield from narrator.tell(happening)
    yield from narrator.flush()

"""Where people, and not the rules or the seed, settled what happened in a battle."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from skirmishlang.engine import events
from skirmishlang.engine.display import show
from skirmishlang.formats.recording import Recording
from skirmishlang.names import clipped, counted, listed, spaced

Sort = Literal["dice", "correction", "undo"]
_LONGEST = 300
_MOST_FACES = 20


class Intervention(NamedTuple):
    kind: Sort
    turn: int | None  # With none, it holds for the whole game.
    words: str

    @property
    def text(self) -> str:
        if self.turn is None:
            return f"{self.words}."
        return f"{f'Turn {self.turn}' if self.turn else 'Set-up'}: {self.words}."

    def as_json(self) -> dict[str, object]:
        return {"kind": self.kind, "turn": self.turn, "text": self.text}


def interventions_in(recording: Recording) -> list[Intervention]:
    """Not those of a scenario's own orders, which are there for all to read."""
    found, turn, happenings = list[Intervention](), 0, recording.happenings
    if recording.terms.own_dice:
        found.append(Intervention("dice", None, "The dice and cards were typed in, not the seed's"))
    for number, (event, _) in enumerate(happenings):
        if isinstance(event, events.TurnBegan):
            turn = event.turn
        elif isinstance(event, events.Corrected) and recording.terms.people:
            found.append(Intervention("correction", turn, f"the umpire corrects {event.text}"))
        elif isinstance(event, events.Undone):
            found.append(Intervention("undo", turn, undoing(event)))
        elif has_typed_dice(event) and not recording.terms.own_dice:
            assert isinstance(event, events.Acted)
            order = f"the order to {show(event.arguments[0])} to {spaced(event.action)}"
            luck = _luck_of(happenings, number)
            found.append(Intervention("dice", turn, f"dice were typed in for {order}{luck}"))
    return [each._replace(words=clipped(each.words, _LONGEST)) for each in found]


def has_typed_dice(event: events.Event) -> bool:
    """Whether this opens an action in which no die or card is the seed's."""
    return isinstance(event, events.Acted) and event.by == events.BY_PERSON_ROLLING


def undoing(event: events.Undone) -> str:
    who = event.side.name if event.side else "A player"
    return f"{who} takes back {event.answer}, after seeing {event.seen}"


def _luck_of(happenings: Sequence[events.Happening], start: int) -> str:
    """The faces and cards of the action that begins here."""
    shown: list[object] = []
    depth = 0
    for number in range(start, len(happenings)):
        event = happenings[number].event
        depth += isinstance(event, events.Acted) - isinstance(event, events.Finished)
        if not depth or isinstance(event, events.PhaseBegan) or len(shown) > _MOST_FACES:
            break
        shown += [event.card] if isinstance(event, events.Drew) else events.faces_of(event)
    more = " …" * (len(shown) > _MOST_FACES)
    return f" ({' '.join(map(show, shown[:_MOST_FACES]))}{more})" if shown else ""


def in_short(found: Sequence[Intervention]) -> str:
    """Such as `typed dice and 2 corrections`."""
    counts = Counter(each.kind for each in found)
    words = {
        "dice": "typed dice",
        "correction": counted(counts["correction"], "correction"),
        "undo": f"{counted(counts['undo'], 'undo')} after seeing a roll or a secret",
    }
    return listed(text for kind, text in words.items() if kind in counts)

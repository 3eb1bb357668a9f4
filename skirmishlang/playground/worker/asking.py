"""One question as the page puts it: words, buttons, and what a click on the board does."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from attrs import field, frozen

from skirmishlang.board.pieces import Model, Terrain, Unit, is_on_board
from skirmishlang.geometry.shapes import XY, Point
from skirmishlang.live.background import RuleWords
from skirmishlang.live.session.questions import Refused
from skirmishlang.playground.worker.work import Json
from skirmishlang.views.pages import printable
from skirmishlang.views.svg_map.canvas import Canvas


@frozen
class Click:
    at: Point
    model: Model | None = None
    terrain: Terrain | None = None
    slack: float = 0.0  # A finger may miss by this many inches.
    is_corner: bool = False


@frozen
class Button:
    words: str
    press: Callable[[], object]
    note: str = ""
    pieces: Sequence[Model | Terrain] = ()  # These stand for it on the board.
    is_listed: bool = False  # Otherwise nothing on the board stands for it, so it is put there.
    has_odds: bool = False
    is_picked: bool | None = None

    def as_json(self) -> Json:
        return {
            "words": printable(self.words),
            "note": printable(self.note),
            "models": [each.index for each in self.pieces if isinstance(each, Model)],
            "terrain": [each.index for each in self.pieces if isinstance(each, Terrain)],
            "is_listed": self.is_listed,
            "has_odds": self.has_odds,
            "is_picked": self.is_picked,
        }


@frozen(kw_only=True)
class Poster:
    """All that is shown of a question. Positions are in inches, and drawings are SVG."""

    prompt: str
    how: str = ""  # It says how to answer.
    occasion: str = ""
    rules: Sequence[RuleWords] = ()
    entries: Sequence[Button] = ()
    tools: Sequence[Button] = ()
    rings: dict[str, Sequence[Model | Terrain]] = field(factory=dict)  # by their look
    marks: str = ""
    focus: Sequence[XY] = ()  # A small screen zooms in on these.
    beside: XY | None = None  # The buttons that are put on the board go here.
    plan: str = ""  # It shows the answer that waits to be confirmed.
    plan_words: str = ""
    typed: str = ""  # It labels a box for a typed answer.
    wants_a_place: bool = False
    can_confirm: bool = False
    can_pass: bool = False
    can_go_back: bool = False

    def as_json(self, canvas: Canvas) -> Json:
        words = ("prompt", "how", "occasion", "plan_words", "typed")
        flags = ("wants_a_place", "can_confirm", "can_pass", "can_go_back")
        return {
            **{name: printable(getattr(self, name)) for name in words},
            **{name: getattr(self, name) for name in flags},
            "rules": rules_json(self.rules),
            "entries": [each.as_json() for each in self.entries],
            "tools": [each.as_json() for each in self.tools],
            "rings": {
                look: [each.index for each in pieces if isinstance(each, Model)]
                for look, pieces in self.rings.items()
            },
            "marks": str(self.marks),
            "plan": str(self.plan),
            "focus": [canvas.at(*each) for each in self.focus],
            "beside": self.beside and canvas.at(*self.beside),
        }


def rules_json(rules: Sequence[RuleWords]) -> list[Json]:
    return [{name: printable(it) for name, it in each._asdict().items()} for each in rules]


class Asking(ABC):
    """It lasts until the game has another question. What it cannot do, it refuses."""

    step = 0  # It goes up whenever other answers are on offer.

    @abstractmethod
    def poster(self) -> Poster: ...

    def click(self, click: Click) -> bool:
        """Whether the click meant anything."""
        return False

    def why_not(self, model: Model) -> str:
        return ""

    def confirm(self) -> None:
        raise Refused("there is nothing to confirm")

    def back(self) -> None:
        raise Refused("there is nothing to go back to")

    def decline(self) -> None:
        raise Refused("there is no passing at this point")

    def auto(self) -> None:
        raise Refused("there is nothing to decide at this point")

    def hint(self) -> str:
        raise Refused("there is nothing to decide at this point")

    def type(self, text: str) -> None:
        raise Refused("nothing typed is wanted here")

    # These take longer, so the page asks for them once the question is on the screen.

    def spots(self) -> str:
        return ""

    def odds(self, number: int, is_patient: bool) -> Json | None:
        return None

    def preview(self, pointed: Click | int) -> str:
        """What a click would propose, or an entry would do."""
        return ""


class Notice(Asking):
    """Nothing is asked, though there may be a button to go on."""

    def __init__(self, poster: Poster) -> None:
        self._poster = poster

    def poster(self) -> Poster:
        return self._poster


def pieces_of(value: Any) -> tuple[Model | Terrain, ...]:
    """What stands for a value on the board."""
    if isinstance(value, Terrain):
        return (value,)
    return shown_models(value)


def shown_models(value: Any) -> tuple[Model, ...]:
    models = value.models if isinstance(value, Unit) else [value] * isinstance(value, Model)
    return tuple(each for each in models if is_on_board(each) and not each.carrier)

"""A question to a person between battles, and what may be typed in answer."""

from __future__ import annotations

from typing import Any

from attrs import frozen

from skirmishlang.battle.orders.dice import no_such_face
from skirmishlang.diagnostics import Fault
from skirmishlang.engine.chance import Faces
from skirmishlang.engine.display import show
from skirmishlang.names import closest, counted, key_of

AUTO, PASS = "auto", "pass"


@frozen
class Enquiry:
    force: str | None  # Dice and cards are anyone's.
    text: str
    story: tuple[str, ...]  # All that has been told since this stretch of the rules began.
    options: tuple[tuple[str, str], ...] = ()  # Each is a name, and some words about it.
    may_pass: bool = False
    dice: tuple[str, Faces, int] | None = None  # The die, its faces, and how many.

    @property
    def is_numbered(self) -> bool:
        """Where the answers are numbers themselves, a place in the list would be taken for one."""
        return not any(name.isdecimal() for name, _ in self.options)

    def answer(self, typed: str) -> Any:
        """None for `auto`, the faces of a roll, or the place of an option. A pass is the last."""
        if key_of(typed) == AUTO:
            return None
        if self.dice:
            return _faces(typed, *self.dice)
        names = [name for name, _ in self.options] + [PASS] * self.may_pass
        for place, name in enumerate(names):
            if key_of(typed) == key_of(name) or (self.is_numbered and typed == str(place + 1)):
                return place
        match = closest(typed, names)
        advice = f"did you mean {match}?" if match else "type a name from the list, or its number"
        raise Fault("no-answer", "that is none of the answers", advice)


def _faces(typed: str, die: str, faces: Faces, count: int) -> tuple[Any, ...]:
    words = typed.replace(",", " ").split()
    if len(words) != count:
        message = f"the rules need {counted(count, 'die', 'dice')} here"
        raise Fault("wrong-count", message, "type each die, with spaces between them")
    known = {} if isinstance(faces, range) else {show(each): each for each in faces}
    shown = []
    for word in words:
        is_whole = word.isdecimal() and len(word) < 10
        face = known.get(word, int(word) if is_whole else None)
        if face is None:
            raise Fault("no-answer", f"{word} is not a number")
        if face not in faces:
            raise no_such_face(die, faces, face)
        shown.append(face)
    return tuple(shown)


class NeedsAnswer(Exception):
    """The rules are played again from the start of their stretch, once this has its answer."""

    def __init__(self, question: Enquiry) -> None:
        super().__init__(question.text)
        self.question = question

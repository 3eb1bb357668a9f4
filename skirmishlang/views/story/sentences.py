"""A line of the story, and how its clauses are joined."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal

from attrs import define, evolve, field

from skirmishlang.board.pieces import Model, Side, Unit
from skirmishlang.diagnostics import Span
from skirmishlang.names import listed
from skirmishlang.views.story.english import as_a_purpose, sounds_plural

Role = Literal["lead", "reason", "dice", "verdict", "note", "journey", "result"]
_MOST_NAMED = 5  # more models than this are counted by their units


@define(eq=False)
class Clause:
    """Words with subjects before them, or objects after. Clauses alike in a row are told as one."""

    role: Role
    words: str
    plural: str = ""  # the words for several subjects
    subjects: list[Any] = field(factory=list)
    objects: list[Any] = field(factory=list)
    stands_alone: bool = False  # Its words would not do for several subjects.
    purpose: str = ""  # What its dice were rolled for, if the rules give that a name.

    def is_like(self, other: Clause) -> bool:
        ours, theirs = ((it.role, it.plural or it.words) for it in (self, other))
        return ours == theirs and bool(other.subjects or other.objects) and not self.stands_alone

    @property
    def text(self) -> str:
        subjects, objects = _names([*dict.fromkeys(self.subjects)]), _names(self.objects)
        are_many = len(subjects) > 1 or any(map(self._is_plural, subjects))
        words = self.plural if are_many else self.words
        after = " ".join(objects) if self.role == "dice" else listed(objects)
        return " ".join(filter(None, (listed(subjects), words, after)))

    def _is_plural(self, name: str) -> bool:
        """Of the one name that stands for all the subjects."""
        first = self.subjects[0]
        unit = first.unit if isinstance(first, Model) else first
        return sounds_plural(unit) if name == unit.name else len(set(self.subjects)) > 1


def merged(clauses: Iterable[Clause]) -> list[Clause]:
    found: list[Clause] = []
    for clause in clauses:
        if found and found[-1].is_like(clause):
            found[-1].subjects += clause.subjects
            found[-1].objects += clause.objects
        else:
            found.append(evolve(clause, subjects=[*clause.subjects], objects=[*clause.objects]))
    return found


def _names(things: list[Any]) -> list[str]:
    """All the models of a unit that are on the board go by the unit's name."""
    among = set(things)
    names = []
    for thing in things:
        unit = thing.unit if isinstance(thing, Model) else None
        is_whole = (
            unit and len(unit.models) > 1 and thing in unit.models and among >= {*unit.models}
        )
        name = unit.name if unit and is_whole else getattr(thing, "name", thing)
        if not (is_whole and name in names):
            names.append(name)
    return _by_the_unit(things, names) if len(names) > _MOST_NAMED else names


def _by_the_unit(things: list[Any], names: list[str]) -> list[str]:
    if not all(isinstance(thing, Model) for thing in things):
        return names
    units: dict[Unit, list[Model]] = {}
    for model in things:
        units.setdefault(model.unit, []).append(model)
    return [
        f"{len(some)} of {unit.name}" if some[1:] else some[0].name for unit, some in units.items()
    ]


@define
class StoryLine:
    kind: Literal["turn", "phase", "deed", "end"]
    lead: str  # a heading, or who did what
    cause: Span
    side: Side | None = None
    depth: int = 0  # how many actions it interrupts
    actor: Any = None
    action: str = ""
    clauses: list[Clause] = field(factory=list)
    fallen: dict[Model, Clause] = field(factory=dict)  # with the words for each fall
    reasons: list[str] = field(factory=list)  # These are a bot's own, for what it decided.
    only_moves: bool = True
    has_a_move: bool = False
    is_an_intervention: bool = False  # It tells of typed dice, a correction or an undo.
    resumed: bool = False  # the rest of an action that was interrupted
    text: str = ""  # `Hawk shoots at Mob: 7", in cover: needs 5+, rolls 6. Mob falls`

    def finished(self) -> StoryLine:
        """Put it into words, while the board is still as the words say."""
        text, last = self.lead, "lead"
        clauses = merged(each for each in self.clauses if each.words)
        # Rolls are told apart by what they are for, where nothing else has been said of them.
        are_named = len({each.purpose for each in clauses if each.role == "dice"}) > 1
        for clause in clauses:
            words = clause.text
            if are_named and clause.purpose and last != "reason":
                needs, comma, rolls = words.partition(", ")
                words = f"{needs} {as_a_purpose(clause.purpose)}{comma}{rolls}"
            text += (_joint(last, clause.role, text, words) if text else "") + words
            last = clause.role
        self.text = text
        return self


def _joint(last: str, role: Role, before: str, words: str) -> str:
    if last == "lead":
        is_apart = words.startswith(("goes", "stays")) and not before.startswith("…")
        return ": " if role != "journey" else ", " if is_apart else " "
    if (last, role) == ("reason", "dice"):
        return ", " if words.startswith(("rolls", "draws")) and "needs" in before[-24:] else ": "
    if last == "note" and before.endswith("]"):
        return " "
    if role == "result":
        return ". "
    if role == "verdict":
        return {"dice": ": ", "verdict": ", "}.get(last, "; ")
    return ", " if role == "journey" or last == "reason" else "; "

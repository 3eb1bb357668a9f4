"""A battle that has been fought: what it began from, and all that happened."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from attrs import define, field, frozen

from skirmishlang.diagnostics import Diagnostic
from skirmishlang.engine.events import Happening
from skirmishlang.engine.state import Picture, State
from skirmishlang.formats.runaway import LEFT_OUT, worth_telling
from skirmishlang.formats.stored_post import Correspondence
from skirmishlang.layers.sources import SourceSet

# Raise this when a correction makes the same rules, seed and answers give other events. A saved
# game of another revision then still resumes where it parts from the rules, and is not refused.
REVISION = 2


@frozen
class Terms:
    """All that is needed to fight the same battle again."""

    sources: SourceSet
    seed: int
    max_turns: int
    settings: tuple[str, ...] = ()  # These come from `--set`.
    # These come from `--bot`. The key is a side's name.
    bots: Mapping[str, str] = field(factory=dict)
    people: tuple[str, ...] = ()  # the sides that were played live
    own_dice: bool = False  # the rolls and cards were typed in from a real table
    revision: int = field(factory=lambda: REVISION)  # A game keeps the one under which it began.
    log_version: int | None = None  # So does its log keep its format. With none, it is the newest.
    post: Correspondence | None = None  # if this is one player's copy of a game by post

    @property
    def is_of_this_revision(self) -> bool:
        return self.revision == REVISION


@define(eq=False, repr=False)
class Recording:
    terms: Terms
    state: State  # It stands as after the last happening, except during `replay`.
    opening: Picture
    happenings: list[Happening] = field(factory=list)
    diagnostics: list[Diagnostic] = field(factory=list)  # an error here broke the battle off
    # Why a bot gave an answer, by the number of the happening. A log does not keep these.
    reasons: dict[int, str] = field(factory=dict)

    def rewind(self) -> State:
        self.state.restore(self.opening)
        return self.state

    def replay(self) -> Iterator[Happening]:
        """Go through the battle again. Each happening is given just after it is applied."""
        state = self.rewind()
        for happening in self.happenings:
            happening.event.apply(state)
            yield happening

    def retell(self) -> Iterator[Happening]:
        """Like `replay`, but most of an endless loop is applied without being given."""
        told = worth_telling(self.happenings, self.diagnostics)
        for number, happening in enumerate(self.replay()):
            if number <= told:
                yield happening if number < told else Happening(LEFT_OUT, happening.cause)

"""Fights one battle, and keeps its record."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from attrs import field, frozen

from skirmishlang.battle.battle import MAX_TURNS, Battle
from skirmishlang.board.pieces import Side
from skirmishlang.diagnostics import Diagnostic, SkirmishError, Span
from skirmishlang.engine.events import Acted, Chose, Event, Happening
from skirmishlang.formats.interventions import Intervention, interventions_in
from skirmishlang.formats.recording import Recording, Terms
from skirmishlang.formats.stored_state import state_hash
from skirmishlang.loading import Game
from skirmishlang.unused import Unused

_SEEDS_TO_PICK_FROM = 1_000_000  # short enough to read out


@frozen
class Result:
    """How a battle ended."""

    seed: int
    turns: int
    outcome: str  # victory, draw or unfinished
    winner: str | None
    sides: Mapping[str, int]  # how many models each has on the board
    state_hash: str
    diagnostics: tuple[Diagnostic, ...]
    unused: tuple[Unused, ...] = field(default=(), eq=False)  # A replay, which is equal, has none.
    interventions: tuple[Intervention, ...] = ()  # typed dice, corrections and undos

    @staticmethod
    def of(recording: Recording, unused: tuple[Unused, ...] = ()) -> Result:
        state = recording.state
        return Result(
            recording.terms.seed,
            state.turn,
            state.outcome or "unfinished",
            state.winner.name if state.winner else None,
            {side.name: len(side.models) for side in state.board.sides},
            state_hash(state),
            tuple(recording.diagnostics),
            unused,
            tuple(interventions_in(recording)),
        )

    def as_json(self) -> dict[str, object]:
        found = [each.as_json() for each in self.interventions]
        return {
            "seed": self.seed,
            "turns": self.turns,
            "outcome": self.outcome,
            "winner": self.winner,
            "sides": {name: {"models": count} for name, count in self.sides.items()},
            "state_hash": self.state_hash,
            **({"interventions": found} if found else {}),
        }


def fresh_seed() -> int:
    return int.from_bytes(os.urandom(8)) % _SEEDS_TO_PICK_FROM


def terms_of(
    game: Game, seed: int, bots: Mapping[str, str] | None = None, max_turns: int = MAX_TURNS
) -> Terms:
    return Terms(game.sources, seed, max_turns, game.settings, dict(bots or {}))


def begin_recording(battle: Battle, terms: Terms) -> Recording:
    """Set a battle at its opening position, with a record that grows as it is played."""
    happenings: list[Happening] = []
    reasons: dict[int, str] = {}
    seats = zip(battle.board.sides, battle.players, strict=True)
    thinkers: dict[Side | None, Any] = {side: bot for side, bot in seats if hasattr(bot, "reason")}

    def hear(event: Event, cause: Span) -> None:
        if thinkers and isinstance(event, Acted | Chose):
            bot = thinkers.get(event.side)
            if bot and event.by == bot.name and bot.reason:
                reasons[len(happenings)] = bot.reason
        happenings.append(Happening(event, cause))

    battle.listen(hear, story=True)
    battle.begin(terms.seed)
    return Recording(terms, battle.state, battle.state.picture(), happenings, reasons=reasons)


def record(battle: Battle, terms: Terms) -> Recording:
    """Play to the end. False expectations, and a fault that breaks it off, become diagnostics."""
    recording = begin_recording(battle, terms)
    faults: tuple[Diagnostic, ...] = ()
    try:
        battle.play()
    except SkirmishError as failure:
        faults = failure.diagnostics
    false = [verdict for verdict in battle.verdicts.values() if verdict]
    recording.diagnostics += [*battle.remarks, *false, *faults]
    return recording


def tally(battle: Battle) -> dict[str, int]:
    """The score of the scenario's `expect` lines."""
    failed = sum(verdict is not None for verdict in battle.verdicts.values())
    return {"passed": len(battle.verdicts) - failed, "failed": failed}

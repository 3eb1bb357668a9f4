"""One battle, fought by bots."""

from __future__ import annotations

import re

from skirmishlang.bots.seats import played_by, seats_of
from skirmishlang.diagnostics import Fault
from skirmishlang.engine.chance import SEEDS
from skirmishlang.playground.worker.mistakes import as_notes, as_shown
from skirmishlang.playground.worker.work import Json, Work
from skirmishlang.recorder import Result, fresh_seed, record, terms_of
from skirmishlang.unused import SafetyNet
from skirmishlang.views.pages import printable
from skirmishlang.views.report.build import report_html


def seed_in(typed: str) -> int:
    """It travels as text, since JavaScript would round a long one."""
    if not typed.strip():
        return fresh_seed()
    if not re.fullmatch("[0-9]{1,19}", typed.strip()) or int(typed) >= SEEDS:
        raise Fault("bad-seed", "a seed is a whole number", "leave it empty for fresh dice")
    return int(typed)


def run(work: Work, seed: str = "") -> Json:
    game = work.game
    net = SafetyNet(game)
    recording = record(net.battle, terms_of(game, seed_in(seed)))
    result = Result.of(recording)
    return result.as_json() | {
        "seed": str(result.seed),
        "page": report_html(recording),
        "mistakes": as_shown(result.diagnostics),
        "bots": printable(played_by(seats_of([net.battle]))),
        "unused": as_notes(net.unused()),
    }

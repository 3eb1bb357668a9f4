"""Opens whatever a command is given to play: a file, or the name of something shipped."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from skirmishlang.limits import Limits
from skirmishlang.loading import Game, load


def open_game(
    scenario: str | Path, house_rules: Sequence[str | Path], settings: Sequence[str], limits: Limits
) -> Game:
    """Mistakes go into the game's `diagnostics`."""
    return load(scenario, house_rules, settings, limits)

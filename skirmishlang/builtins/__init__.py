"""The functions that are built into the language."""

from skirmishlang.builtins import (
    arithmetic,
    campaigns,
    cells,
    dice,
    dice_algebra,
    endings,
    lists,
    movement,
    pieces,
    routes,
    shapes,
    spatial,
)
from skirmishlang.builtins.registry import BUILTINS

__all__ = [
    "BUILTINS",
    "arithmetic",
    "campaigns",
    "cells",
    "dice",
    "dice_algebra",
    "endings",
    "lists",
    "movement",
    "pieces",
    "routes",
    "shapes",
    "spatial",
]

"""A language for tabletop miniatures games.

The names in `__all__` are the whole of the Python API (see docs/python.md). All else is private.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from skirmishlang import (
    build as build,
)  # It must choose between the builds before any other import.

if TYPE_CHECKING:
    from skirmishlang.api import (
        SkirmishError,
        balance,
        check,
        load,
        odds,
        price,
        replay,
        run,
        simulate,
    )

__all__ = [
    "SkirmishError",
    "balance",
    "check",
    "load",
    "odds",
    "price",
    "replay",
    "run",
    "simulate",
]


def __getattr__(name: str) -> object:
    """The API is imported when it is first used, so that each command loads only what it needs."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from skirmishlang import api

    return getattr(api, name)

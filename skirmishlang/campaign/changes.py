"""What can happen in a season. A ledger stores these by their names and fields, so both must stay.

Forces, units and figures go by an id. A piece of the scenario's own goes by `@` and its name. A
value is stored as in a log, but a piece is `{"ref": id}`.
"""

from __future__ import annotations

from typing import Any, Literal

from attrs import frozen

from skirmishlang.board.pieces import Status

CAMPAIGN = ""  # This id owns the campaign's own fields.


@frozen
class Ruled:
    """These are the rules from now on."""

    main: str
    extras: tuple[str, ...]
    settings: tuple[str, ...]
    aliases: dict[str, str]
    texts: dict[str, str]


@frozen
class Joined:
    force: str
    player: str
    name: str
    title: str
    tactics: str | None
    # The force's file, if it declares anything of its own, and any shipped rules that it brought.
    file: str | None
    texts: dict[str, str]


@frozen
class Welcomed:
    """The rules for a force that joins have been played."""

    force: str


@frozen
class Retired:
    force: str


@frozen
class Excused:
    force: str
    round: int


@frozen
class Formed:
    unit: str
    force: str
    name: str
    in_reserve: bool = False  # It begins each battle there.


@frozen
class Enlisted:
    figure: str
    unit: str
    name: str
    profile: str
    gear: tuple[str, ...]


@frozen
class Equipped:
    figure: str
    gear: tuple[str, ...]


@frozen
class Noted:
    owner: str
    field: str
    value: Any


@frozen
class Renamed:
    figure: str
    name: str


@frozen
class Transferred:
    figure: str
    unit: str


@frozen
class StruckOff:
    figure: str
    is_dead: bool
    cause: str


@frozen
class Began:
    pass


@frozen
class RoundBegan:
    round: int


@frozen
class Arranged:
    battle: str
    forces: tuple[str, ...]
    scenario: str


@frozen
class Opened:
    """Any forces may meet in this round."""

    scenario: str


@frozen
class CalledOff:
    battle: str


@frozen
class Prepared:
    battle: str
    values: tuple[Noted, ...]  # These hold for this battle alone.


@frozen
class Fate:
    model: str
    status: Status
    by: str | None = None  # The killer, or the side that took it prisoner.
    carried: tuple[str, ...] = ()


@frozen
class Fought:
    battle: str
    how: Literal["bots", "live", "log", "table", "walkover"]
    winner: str | None
    fates: tuple[Fate, ...] = ()  # Whoever has none stood to the end, and carried nothing.
    values: tuple[Noted, ...] = ()
    digest: str = ""  # That of the text that it was entered from, so that a repeat is known.
    notes: tuple[str, ...] = ()  # What the organiser should know of its log.


@frozen
class Settled:
    """The battle's aftermath is over."""

    battle: str


@frozen
class RoundEnded:
    is_last: bool


@frozen
class Decided:
    champion: str | None


Change = (
    Ruled
    | Joined
    | Welcomed
    | Retired
    | Excused
    | Formed
    | Enlisted
    | Equipped
    | Noted
    | Renamed
    | Transferred
    | StruckOff
    | Began
    | RoundBegan
    | Arranged
    | Opened
    | CalledOff
    | Prepared
    | Fought
    | Settled
    | RoundEnded
    | Decided
)


@frozen
class LedgerEntry:
    """One line of a ledger. It happens whole or not at all, and is taken back whole."""

    number: int
    title: str
    story: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()
    # The forces that it rests on or changes. With none, it concerns the whole season.
    concerns: tuple[str, ...] | None = None
    follows: bool = False  # The rules made it, after an entry that someone asked for.
    takes_back: tuple[int, ...] = ()

"""A campaign as it stands. It is the fold of a ledger's entries, and takes no rule to work out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from typing import Any, NamedTuple, assert_never

from attrs import define, field

from skirmishlang.campaign import changes as c
from skirmishlang.diagnostics import Fault
from skirmishlang.names import key_of, suggestion


@define(eq=False, repr=False)
class Force:
    id: str
    name: str
    joined: c.Joined
    values: dict[str, Any] = field(factory=dict)
    units: list[RosterUnit] = field(factory=list)
    is_welcomed: bool = False
    is_retired: bool = False
    rounds_away: set[int] = field(factory=set)
    departures: list[Departure] = field(factory=list)

    @property
    def figures(self) -> list[Figure]:
        return [figure for unit in self.units for figure in unit.figures]

    @property
    def parts(self) -> list[Force | RosterUnit | Figure]:
        """A figure comes after its unit, so it wins where the two share a name."""
        return [self, *self.units, *self.figures]


@define(eq=False, repr=False)
class RosterUnit:
    """One of a force's units. It is on the roster while it has a figure."""

    id: str
    name: str
    force: Force
    in_reserve: bool
    values: dict[str, Any] = field(factory=dict)
    figures: list[Figure] = field(factory=list)


@define(eq=False, repr=False)
class Figure:
    id: str
    name: str
    unit: RosterUnit
    profile: str
    gear: tuple[str, ...]
    file: str | None  # Its profile and gear may be declared in this.
    values: dict[str, Any] = field(factory=dict)


class Departure(NamedTuple):
    figure: Figure
    round: int
    is_dead: bool
    cause: str


@define(eq=False, repr=False)
class Meeting:
    """A battle that has been arranged."""

    id: str
    round: int
    forces: tuple[Force, ...]
    scenario: str
    prepared: tuple[c.Noted, ...] | None = None
    result: c.Fought | None = None
    entry: int = 0  # That of its result.
    is_settled: bool = False

    @property
    def title(self) -> str:
        return " v ".join(each.name for each in self.forces)


class Season:
    rules: c.Ruled

    def __init__(self, entries: Iterable[c.LedgerEntry]) -> None:
        """A change that does not fit raises a LookupError or a ValueError."""
        self.values: dict[str, Any] = {}
        self.all_forces: dict[str, Force] = {}
        self.units: dict[str, RosterUnit] = {}
        self.figures: dict[str, Figure] = {}  # These are all that there have ever been.
        self.meetings: dict[str, Meeting] = {}
        self.this_round: list[Meeting] = []
        self.round, self.has_begun, self.is_in_a_round, self.is_last = 0, False, False, False
        self.open_to_all: str | None = None  # The scenario for whoever turns up.
        self.is_over = False
        self.champion: Force | None = None
        for entry in entries:
            self.apply(entry)

    @property
    def forces(self) -> list[Force]:
        return [each for each in self.all_forces.values() if not each.is_retired]

    @property
    def present(self) -> list[Force]:
        return [each for each in self.forces if self.round not in each.rounds_away]

    @property
    def to_fight(self) -> list[Meeting]:
        return [each for each in self.this_round if not (each.result or self.is_over)]

    @property
    def fought(self) -> list[Meeting]:
        return [each for each in self.meetings.values() if each.result]

    def names_taken(self, forces: Iterable[Force] | None = None) -> Iterator[str]:
        """The dead keep theirs, so that the history is never about two."""
        for force in self.forces if forces is None else forces:
            yield from (each.name for each in force.parts)
            yield from (each.figure.name for each in force.departures)

    def about_to_begin_a_round(self) -> Season:
        """A view for the rules that begin it. It shares the forces, so nothing is applied to it."""
        view = copy(self)
        view.round, view.is_in_a_round = self.round + 1, True
        return view

    def force_named(self, name: str) -> Force:
        """By its own name, or by its player's."""
        for force in self.forces:
            if key_of(name) in (key_of(force.name), key_of(force.joined.player)):
                return force
        advice = suggestion(name, (each.name for each in self.forces), "The forces are")
        raise Fault("unknown-force", f"there is no force or player called {name}", advice)

    def holder(self, ref: str) -> Season | Force | RosterUnit | Figure:
        if ref == c.CAMPAIGN:
            return self
        return self.figures.get(ref) or self.units.get(ref) or self.all_forces[ref]

    def name_of(self, ref: str) -> str:
        return ref[1:] if ref.startswith("@") else getattr(self.holder(ref), "name", "")

    def force_of(self, ref: str) -> Force | None:
        holder = None if ref.startswith("@") else self.holder(ref)
        if isinstance(holder, Figure):
            return holder.unit.force
        if isinstance(holder, RosterUnit):
            return holder.force
        return holder if isinstance(holder, Force) else None

    def apply(self, entry: c.LedgerEntry) -> None:
        for change in entry.changes:
            self._apply(change, entry.number)

    def _apply(self, change: c.Change, entry: int) -> None:
        forces, figures = self.all_forces, self.figures
        match change:
            case c.Ruled():
                self.rules = change
            case c.Joined():
                forces[change.force] = Force(change.force, change.name, change)
            case c.Welcomed():
                forces[change.force].is_welcomed = True
            case c.Retired():
                force = forces[change.force]
                force.is_retired = True
                for meeting in [each for each in self.to_fight if force in each.forces]:
                    self._apply(c.CalledOff(meeting.id), entry)
            case c.Excused():
                forces[change.force].rounds_away.add(change.round)
            case c.Formed():
                unit = RosterUnit(change.unit, change.name, forces[change.force], change.in_reserve)
                self.units[unit.id] = unit
                unit.force.units.append(unit)
            case c.Enlisted():
                unit = self.units[change.unit]
                kit = change.profile, change.gear, unit.force.joined.file
                figures[change.figure] = Figure(change.figure, change.name, unit, *kit)
                unit.figures.append(figures[change.figure])
            case c.Equipped():
                figures[change.figure].gear = change.gear
            case c.Noted():
                self.holder(change.owner).values[change.field] = change.value
            case c.Renamed():
                figure = figures[change.figure]
                if figure.unit.name == figure.name:
                    figure.unit.name = change.name
                figure.name = change.name
            case c.Transferred():
                figure = _mustered_out(figures[change.figure])
                figure.unit = self.units[change.unit]
                figure.unit.figures.append(figure)
            case c.StruckOff():
                figure = _mustered_out(figures[change.figure])
                departure = Departure(figure, self.round, change.is_dead, change.cause)
                figure.unit.force.departures.append(departure)
            case c.Began():
                self.has_begun = True
            case c.RoundBegan():
                self.round, self.is_in_a_round = change.round, True
            case c.Arranged():
                meeting = self.meetings[change.battle] = self.meeting_of(change)
                self.this_round.append(meeting)
            case c.Opened():
                self.open_to_all = change.scenario
            case c.CalledOff():
                self.this_round.remove(self.meetings.pop(change.battle))
            case c.Prepared():
                self.meetings[change.battle].prepared = change.values
            case c.Fought():
                self._check_names(change)
                meeting = self.meetings[change.battle]
                meeting.result, meeting.entry = change, entry
            case c.Settled():
                self.meetings[change.battle].is_settled = True
            case c.RoundEnded():
                self.is_in_a_round, self.is_last = False, change.is_last
                self.this_round, self.open_to_all = [], None
            case c.Decided():
                self.is_over = True
                self.champion = forces[change.champion] if change.champion else None
            case _:
                assert_never(change)

    def meeting_of(self, arranged: c.Arranged) -> Meeting:
        forces = tuple(self.all_forces[each] for each in arranged.forces)
        return Meeting(arranged.battle, self.round, forces, arranged.scenario)

    def _check_names(self, result: c.Fought) -> None:
        refs = [ref for each in result.fates for ref in (each.model, each.by, *each.carried)]
        for ref in filter(None, (result.winner, *refs, *(each.owner for each in result.values))):
            self.name_of(ref)


def _mustered_out(figure: Figure) -> Figure:
    unit = figure.unit
    unit.figures.remove(figure)
    if not unit.figures:
        unit.force.units.remove(unit)
    return figure


def standing(entries: Sequence[c.LedgerEntry]) -> list[c.LedgerEntry]:
    """Those that have not been taken back, and that take nothing back."""
    gone = {number for entry in entries for number in entry.takes_back}
    return [each for each in entries if each.number not in gone and not each.takes_back]


def resting_on(entries: Sequence[c.LedgerEntry], first: c.LedgerEntry) -> list[c.LedgerEntry]:
    """An entry, and the later ones that could not stand without it."""
    found = [first]
    is_everyones, forces = first.concerns is None, {*(first.concerns or ())}
    for entry in (each for each in entries if each.number > first.number):
        if is_everyones or entry.concerns is None or forces & {*entry.concerns}:
            found.append(entry)
            is_everyones |= entry.concerns is None
            forces |= {*(entry.concerns or ())}
    return found

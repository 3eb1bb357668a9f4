"""Finds each of a list's profiles among the game's, and declares those that the game lacks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import Factory, define

from skirmishlang.diagnostics import Report, SkirmishError
from skirmishlang.formats.roster.armoury import Carried
from skirmishlang.formats.roster.army import ListedSquad
from skirmishlang.formats.roster.excerpts import Excerpt
from skirmishlang.formats.roster.stats import StatColumn, StatLine, Values
from skirmishlang.formats.roster.vocabulary import UNKNOWN, FreeNames, Vocabulary, named
from skirmishlang.names import clipped, closest, key_of, listed, suggestion
from skirmishlang.program import whole


@define(eq=False)
class Profile:
    name: str
    place: Excerpt | None = None  # It is None for a profile that the rules declare.
    like: Profile | None = None
    line: StatLine = Factory(StatLine)
    template: whole.Template | None = None

    def lineage(self) -> list[Profile]:
        found = [self]
        while found[-1].like:
            found.append(found[-1].like)
        return found


@define(eq=False)
class MusteredSquad:
    """A squad of the list, in the words of the game."""

    listed: ListedSquad
    profile: Profile
    line: StatLine
    gear: list[Carried] = Factory(list)


class Profiles:
    def __init__(self, vocabulary: Vocabulary, names: FreeNames, report: Report) -> None:
        self._vocabulary, self._names, self._report = vocabulary, names, report
        self._games = {k: Profile(e.kind.name, template=e) for k, e in vocabulary.profiles.items()}
        self._new: dict[str, Profile] = {}
        self._variants: dict[object, Profile] = {}

    @property
    def declared(self) -> list[Profile]:
        return [*self._new.values(), *self._variants.values()]

    def called(self, name: Excerpt) -> Profile:
        """It is new if there is none of that name."""
        key = key_of(name.text)
        found = self._find(name) if name.is_cell else named(key, self._games) or self._new.get(key)
        if found is None:
            free = self._names.take(name.text, f"{name.text} model")
            found = self._new[key] = Profile(free, name)
        return found

    def _find(self, name: Excerpt) -> Profile | None:
        key = key_of(name.text)
        return (
            self._games.get(key)
            or self._new.get(key)
            or named(key, self._games)
            or named(key, self._new)
        )

    def describe(self, troops: Sequence[MusteredSquad]) -> None:
        """Give each new profile its stats, from all the troops that have it."""
        by_profile: dict[Profile, list[MusteredSquad]] = {}
        for troop in troops:
            by_profile.setdefault(troop.profile, []).append(troop)
        for profile, having in by_profile.items():
            try:
                for like in filter(None, (each.listed.like for each in having)):
                    self._liken(profile, like)
                if profile.place:
                    self._fill(profile, profile.place, having)
            except SkirmishError as failure:
                self._report.extend(failure.diagnostics)
        self._tell(troops)

    def _liken(self, profile: Profile, like: Excerpt) -> None:
        if (parent := self._find(like)) is None:
            raise self._unknown(like)
        if profile.place and not profile.like and profile not in parent.lineage():
            profile.like = parent
        elif parent not in (profile, profile.like or (None if profile.place else profile)):
            message = f"{profile.name} is a profile already, and is not like {like.text}"
            raise like.error("ambiguous-cell", message, "give this row's profile a new name")

    def _fill(self, profile: Profile, place: Excerpt, troops: list[MusteredSquad]) -> None:
        """It takes only the stats that all of them give, so that a blank never borrows a value."""
        giving = [each for each in troops if not each.listed.is_bare] or troops
        first = giving[0].line
        profile.line = StatLine(
            {
                column: given
                for column, given in first.values.items()
                if column.owner == "model" and all(column in each.line.values for each in giving)
            },
            [note for note in first.notes if all(note in each.line.notes for each in giving)],
        )
        if not place.is_cell:
            return
        given = dict.fromkeys(c for each in giving for c in each.line.values if c.owner == "model")
        for troop in giving:
            blank = [column.name for column in given if column not in troop.line.values]
            if blank and not troop.line.notes:
                message = f"this row gives no {listed(blank, 'or')}, "
                message += f"and takes none from other rows of {profile.name}"
                self._warn(
                    troop.listed.profile, "blank-cell", message, "fill it in if it is the same"
                )
        match = None if profile.like else closest(place.text, self._known())
        if not (profile.like or given or first.notes) and (
            match or troops[0].listed.is_only_a_name
        ):
            raise self._unknown(place)
        if match:
            advice = f"if {match} is meant, correct it; to start from that, add a Like column"
            self._warn(place, "new-profile", f"{profile.name} is taken to be a new profile", advice)

    def _known(self) -> list[str]:
        return [each.name for each in self._games.values()]

    def _unknown(self, name: Excerpt) -> SkirmishError:
        advice = f"{suggestion(name.text, self._known(), 'They have') or ''} A new profile needs "
        advice += "stats or a Like column, a side goes in a Side column, and a remark "
        advice += "starts with #."
        message = f"these rules have no profile called {name.text}"
        return name.error("unknown-profile", message, advice.lstrip())

    def _tell(self, troops: Sequence[MusteredSquad]) -> None:
        new = [each for each in self._new.values() if not each.like]
        if not new or self._report.failed or new[0].place is None:
            return
        given = {
            column.field for each in troops if each.profile in new for column in each.line.values
        }
        lacking = [each.name for each in self._vocabulary.own_stats() if each not in given]
        if new[0].place.is_cell and not lacking and all(each.line.values for each in new):
            return
        names = listed((clipped(each.name, 40) for each in new), most=8)
        advice = (
            f"The list gives them no {listed(lacking, 'or')}, so they have the rules' default. "
        )
        advice = advice * bool(lacking)
        if known := self._known():
            advice += f"To start one from the game's own, write `like {known[0]}` after its name."
        message = f"profiles that these rules lack have been declared: {names}"
        self._report.extend([new[0].place.warning("new-profiles", message, advice or None)])

    def variant(self, troop: MusteredSquad, values: Values, *names: str) -> Profile:
        """Like the troop's own profile, but for these values."""
        key = troop.profile, names[0], *((column, v.text) for column, (_, v) in values.items())
        if key not in self._variants:
            name = self._names.take(*names)
            self._variants[key] = Profile(
                name, troop.listed.profile, troop.profile, StatLine(values)
            )
        return self._variants[key]

    def usual(self, column: StatColumn, troop: MusteredSquad) -> Any:
        """What a model of this profile, with this gear, would have anyway."""
        lineage, gear = troop.profile.lineage(), givers(column, troop)
        for profile in () if gear else lineage:
            if column in profile.line.values:
                return profile.line.values[column][1].value
        if column.field is None:
            return UNKNOWN
        template = gear[-1] if gear else lineage[-1].template
        given = template.values.get(column.field) if template else None
        return self._vocabulary.value(given or column.field.initial)

    def _warn(self, cell: Excerpt, code: str, message: str, advice: str | None = None) -> None:
        self._report.extend([cell.warning(code, message, advice)])


def givers(column: StatColumn, troop: MusteredSquad) -> list[whole.Template]:
    """Its gear that gives it this stat."""
    return [e.template for e in troop.gear if e.template and column.field in e.template.values]

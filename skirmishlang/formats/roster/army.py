"""An army list as its own file gives it, whatever the game. Every reader fills this."""

from __future__ import annotations

from fractions import Fraction

from attrs import Factory, define, frozen

from skirmishlang.categories import Category
from skirmishlang.formats.roster.excerpts import Excerpt
from skirmishlang.formats.roster.vocabulary import stat_key

POINTS = "points"
# A spreadsheet's column of costs keeps its own name, which may be any of these.
PRICES = (POINTS, "pts", "point", "cost", "points_cost", "point_cost", "cost_pts", "price")


@frozen
class ListedStat:
    heading: Excerpt
    key: str
    value: Excerpt
    unit: str = ""  # This is the unit of length, if the list gives one apart from the value.

    @classmethod
    def of(cls, place: Excerpt, name: str, value: str, unit: str = "") -> ListedStat:
        return cls(Excerpt(place.source, name), stat_key(name), place.saying(value), unit)

    def __str__(self) -> str:
        return f"{self.heading.text or self.key}: {self.value.text}"


@frozen
class ListedItem:
    name: Excerpt  # It may have arguments, as in Tough(3).
    category: Category = Category.GEAR
    stats: tuple[ListedStat, ...] = ()
    notes: tuple[str, ...] = ()


@define
class ListedSquad:
    """Models that are alike. The gear, stats and points are those of each."""

    profile: Excerpt
    count: int | str = 1  # Dice are text.
    gear: list[ListedItem] = Factory(list)
    stats: list[ListedStat] = Factory(list)
    points: Fraction | None = None
    notes: list[str] = Factory(list)
    like: Excerpt | None = None
    is_bare: bool = False  # It only names its profile, whose stats are given elsewhere.
    is_only_a_name: bool = False  # Its row has no other cell, so it may be a heading or a remark.


@define(eq=False)
class ListedUnit:
    name: Excerpt
    squads: list[ListedSquad] = Factory(list)
    is_named: bool = False  # The player chose its name, so must hear of any change to it.
    position: str = ""  # This is as it is written after a unit.
    notes: list[str] = Factory(list)


@define(eq=False)
class ListedSide:
    name: Excerpt
    units: list[ListedUnit] = Factory(list)
    stats: list[ListedStat] = Factory(list)
    notes: list[str] = Factory(list)
    other_points: Fraction = Fraction(0)  # These are spent on what is no model.
    stated_points: Fraction | None = None
    stated_models: int | None = None
    may_join: bool = False  # A side of the same name in another file is the same side.


@define(eq=False)
class ArmyList:
    title: str
    sides: list[ListedSide]
    notes: list[str] = Factory(list)
    spare: list[ListedSquad] = Factory(list)  # Profiles of which it fields no model.
    may_be_table: bool = False  # It gives stats, but no sides and no numbers of models.
    names_profiles: bool = False  # Its names are headed as profiles, and not as units.

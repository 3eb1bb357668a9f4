"""What is to be priced, and the sorts of model that are fielded to find out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median_low

from attrs import frozen

from skirmishlang.analysis.simulation.line_ups import Venue
from skirmishlang.categories import Category
from skirmishlang.diagnostics import SkirmishError, Source, Span, error
from skirmishlang.layers.rulebook import GEAR, Entry
from skirmishlang.loading import Game
from skirmishlang.names import as_written, key_of, suggestion
from skirmishlang.syntax import ast

_MOST_ITEMS = 24
_FEWEST_HEADS, _MOST_HEADS = 6, 40
_PRICED = (Category.PROFILE, *GEAR)


@frozen
class Priced:
    """A profile or a piece of gear."""

    name: str
    is_gear: bool
    written: str  # This is as a unit lists it, with any values in brackets.


@frozen
class Troop:
    """A profile with the kit that its price includes, and perhaps one piece of gear besides."""

    profile: Priced
    kit: tuple[Priced, ...]
    gear: Priced | None
    unit_size: int

    @property
    def name(self) -> str:
        return f"{self.profile.name} with {self.gear.name}" if self.gear else self.profile.name

    def units(self, models: int) -> Iterator[str]:
        """In units of about the size that the scenario has."""
        carried = " and ".join(each.written for each in (*self.kit, self.gear) if each)
        count = max(1, round(models / self.unit_size))
        for n in range(count):
            size = (models + n) // count
            yield f"{size} {self.profile.written}{' with ' * bool(carried)}{carried}"


@frozen
class _Listing:
    profile: Priced
    gear: tuple[Priced, ...]
    models: int
    unit_size: int


class Catalogue:
    """With no names, it has all the profiles and gear of the scenario's troops. `base` is first."""

    def __init__(self, game: Game, venue: Venue, names: Sequence[str], base: str | None) -> None:
        self._book = game.checked.book
        self._listings = listings = list(self._listed(venue))
        heads: Counter[Priced] = Counter()
        for each in listings:
            heads[each.profile] += each.models
        self.heads = min(_MOST_HEADS, max(_FEWEST_HEADS, heads.total() // 2))
        self.base = self._named(base, "--base") if base else heads.most_common(1)[0][0]
        if self.base.is_gear:
            message = f"{self.base.name} is gear, and the base of the prices must be a profile"
            raise _mistake("--base", base or "", message, "name the commonest sort of model")
        named = [self._named(each, "NAME") for each in names]
        wanted = [self.base, *(named or heads)]
        # What gear adds depends on who carries it, so its bearers are priced along with it.
        for bearer in (it for gear in named for it in self._having(gear)):
            if len({*wanted}) < _MOST_ITEMS and not venue.cannot_field(bearer.name):
                wanted.append(bearer)
        self.kits = {each: self._kit(each, named) for each in wanted if not each.is_gear}
        if not named:
            wanted += [it for each in listings for it in each.gear if it not in self.included]
        self.items = list({each.name: each for each in wanted}.values())
        self._check_the_count(game.program.span)
        for item in (*self.items, *self.included):
            venue.check_both_can_field(item.name)
        self.troops = [self._troop(profile, None) for profile in self.kits]
        for gear in (each for each in self.items if each.is_gear):
            self.troops += [self._troop(profile, gear) for profile in self._bearers(gear)]

    @property
    def included(self) -> list[Priced]:
        """The gear that has no price of its own, since it comes with a profile."""
        return list(dict.fromkeys(item for kit in self.kits.values() for item in kit))

    def _listed(self, venue: Venue) -> Iterator[_Listing]:
        for unit, line in venue.listed.items():
            calls = {
                it.name.key: it.span.text
                for it in ast.walk(line.squads)
                if isinstance(it, ast.Call)
            }
            for squad in venue.force_of(unit).squads:
                if squad.profile.category == Category.PROFILE:
                    gear = tuple(
                        Priced(it.name, True, calls.get(key_of(it.name)) or as_written(it.name))
                        for it in squad.gear
                    )
                    profile = Priced(squad.profile.name, False, as_written(squad.profile.name))
                    models = sum(each.profile is squad.profile for each in unit.roster)
                    alike = sum(
                        each.profile is squad.profile for each in venue.force_of(unit).squads
                    )
                    yield _Listing(profile, gear, models // alike, max(1, models))

    def _named(self, text: str, flag: str) -> Priced:
        name, bracket, values = (each.strip() for each in " ".join(text.split()).partition("("))
        found = [it for it in self._book.named(name.strip('"')) if _can_be_priced(it)]
        if not found:
            known = [each.name.text for each in self._book.entries if _can_be_priced(each)]
            advice = suggestion(name, known, "These rules have")
            raise _mistake(flag, text, f"there is no profile or gear called {name}", advice)
        name, is_gear = found[0].name.text, found[0].category in GEAR
        listed = (it for each in self._listings for it in each.gear if it.name == name)
        if is_gear and not bracket and (usual := next(listed, None)):
            return usual
        if bool(bracket) != bool(getattr(found[0].versions[0], "parameters", None)):
            how = f"{name} takes no value" if bracket else f"{name} needs a value in brackets"
            raise _mistake(flag, text, how, f"write {name}" if bracket else f"write '{name}(3)'")
        return Priced(name, is_gear, as_written(name) + bracket + values)

    def _kit(self, profile: Priced, named: Sequence[Priced]) -> tuple[Priced, ...]:
        """Where every model is listed with gear, one without could hardly fight.

        A profile then has the kit of its plainest listing, less what is priced apart.
        """
        if not all(each.gear for each in self._listings):
            return ()
        own = [it for it in self._listings if it.profile == profile]
        like_the_base = [it for it in self._listings if it.profile == self.base]
        plainest = min(
            own or like_the_base or self._listings, key=lambda it: (len(it.gear), -it.models)
        )
        return tuple(it for it in plainest.gear if it.name not in {each.name for each in named})

    def _having(self, gear: Priced) -> list[Priced]:
        return [it.profile for it in self._listings if gear.name in (g.name for g in it.gear)]

    def _bearers(self, gear: Priced) -> list[Priced]:
        """The profiles that have it in the scenario, or else the base."""
        return [each for each in self.kits if each in self._having(gear)] or [self.base]

    def untried_bearers(self, gear: Priced) -> list[Priced]:
        """Those that have it in the scenario, but could not be priced."""
        return [each for each in dict.fromkeys(self._having(gear)) if each not in self.kits]

    def _troop(self, profile: Priced, gear: Priced | None) -> Troop:
        own = [each for each in self._listings if each.profile == profile] or self._listings
        kit = self.kits[profile]
        having = [it for it in own if gear and gear.name in (each.name for each in it.gear)]
        if having and profile == having[0].profile:  # The gear may take the place of some kit.
            plainest = min(having, key=lambda each: len(each.gear))
            kit = tuple(each for each in plainest.gear if each in self.included)
        return Troop(profile, kit, gear, median_low(each.unit_size for each in own))

    def _check_the_count(self, span: Span) -> None:
        if len(self.items) < 2:
            message = f"there is nothing to price but {self.base.name}, which is the base"
            raise error("no-prices", message, span, "name another profile, or some gear")
        if len(self.items) > _MOST_ITEMS:
            message = f"{len(self.items)} things are too many to price at once"
            raise error("no-prices", message, span, f"name at most {_MOST_ITEMS} of them")


def _can_be_priced(entry: Entry) -> bool:
    return entry.category in _PRICED and not entry.removed


def _mistake(flag: str, text: str, message: str, advice: str | None) -> SkirmishError:
    span = Span(Source(flag, text), 1, 1, 1, len(text) + 1)
    return error("unknown-profile", message, span, advice)

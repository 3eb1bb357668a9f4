"""Opens whatever a command is given to play: a file, a bundle, or the name of something shipped."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from pathlib import Path

from attrs import evolve

from skirmishlang.catalogue import kind_of_text
from skirmishlang.diagnostics import Fault, SkirmishError, Source, error, whole_file
from skirmishlang.formats.bundle import Bundle, is_bundle, read_bundle
from skirmishlang.layers.sources import DiskShelf, MemoryShelf, SourceSet, joined
from skirmishlang.limits import Limits
from skirmishlang.loading import Game, _checked, _open, load, load_sources, open_house_rules
from skirmishlang.names import key_of


def open_game(
    scenario: str | Path, house_rules: Sequence[str | Path], settings: Sequence[str], limits: Limits
) -> Game:
    """Mistakes go into the game's `diagnostics`."""
    try:
        for each in filter(is_bundle, house_rules):
            message = f"{each} is a bundle, and only a file of house rules can be added to a battle"
            raise error("not-house-rules", message, whole_file(each), "`skirmish unpack` it first")
        if not is_bundle(scenario):
            return load(scenario, house_rules, settings, limits)
        game = bundled_game(read_bundle(Path(scenario), limits), house_rules, settings, limits)
    except SkirmishError as failure:
        return Game(failure.diagnostics, limits, SourceSet({}, str(scenario)))
    return evolve(game, inputs=(Path(scenario), *game.inputs))


def is_a_battle(name: str, limits: Limits) -> bool:
    """Whether it names a bundle or a scenario. If it cannot be read, `open_game` will say so."""
    if is_bundle(name):
        return True
    try:
        source = _open(DiskShelf(limits), name, "", ("scenarios", "stdlib"))
    except SkirmishError:
        return False
    return kind_of_text(source.text) == "scenario"


def bundled_game(
    bundle: Bundle, house_rules: Sequence[str | Path], settings: Sequence[str], limits: Limits
) -> Game:
    """House rules and settings go on top of those that were packed."""
    settings = with_settings(bundle.settings, settings)
    sources = bundle.sources
    if not house_rules:
        return load_sources(sources, settings, limits)
    shelf = _ShelfOverBundle(sources, limits)
    try:
        main, *packed = map(shelf.packed.open, (sources.main, *sources.extras))
    except Fault as fault:
        raise fault.at(whole_file(sources.main)) from None
    extras = [*packed, *open_house_rules(shelf, house_rules)]
    return evolve(_checked(shelf, main, extras, settings, limits), inputs=shelf.paths())


def with_settings(earlier: Sequence[str], later: Sequence[str]) -> tuple[str, ...]:
    changed = set(map(_name_set_by, later))
    return (*(each for each in earlier if _name_set_by(each) not in changed), *later)


def _name_set_by(setting: str) -> str:
    return key_of(setting.partition("=")[0])


class _ShelfOverBundle(DiskShelf):
    """House rules from the disk amend the bundle's rules. The bundle's paths stay inside it."""

    def __init__(self, sources: SourceSet, limits: Limits) -> None:
        super().__init__(limits)
        self.packed = MemoryShelf(sources, limits)
        self.aliases |= sources.aliases
        self._main = sources.main
        self._is_a_campaign = kind_of_text(sources.texts.get(sources.main, "")) == "campaign"
        self.extras_before = len(sources.extras)

    def by_name(self, name: str) -> Source:
        try:
            return self.packed.by_name(name)
        except Fault:
            return super().by_name(name)

    def by_path(self, path: str, beside: Source) -> Source:
        is_main = posixpath.basename(path).casefold() == posixpath.basename(self._main).casefold()
        if is_main and beside.path and self._is_a_campaign:
            self.aliases[joined(path, beside)] = self._main  # These amend the one that is packed.
            return self.packed.open(self._main)
        is_on_disk = bool(beside.path)
        return super().by_path(path, beside) if is_on_disk else self.packed.by_path(path, beside)

"""A season's rules, loaded from the texts in its ledger."""

from __future__ import annotations

import posixpath
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

from skirmishlang.board.pieces import Kind
from skirmishlang.campaign.changes import Joined, Ruled
from skirmishlang.categories import Category
from skirmishlang.checker.checker import Checker
from skirmishlang.diagnostics import Fault, Report, SkirmishError, Source
from skirmishlang.engine.state import State
from skirmishlang.layers.forces import names_in_the_rules
from skirmishlang.layers.rulebook import FIELDS, Entry
from skirmishlang.layers.sources import SUFFIX, SourceSet
from skirmishlang.limits import Limits
from skirmishlang.loading import Game, load_sources
from skirmishlang.names import key_of, spaced, suggestion
from skirmishlang.program import code, whole
from skirmishlang.program import types as t
from skirmishlang.program.core_names import Occasion
from skirmishlang.reference.changes.changes import changes_between
from skirmishlang.reference.values import Reckoner
from skirmishlang.reference.wording import filled_in
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written
from skirmishlang.syntax.parser import parse

_DECLARATIONS = "campaign_declarations.skirm"
_Pairs = tuple[tuple[str, str], ...]


def rules_of(game: Game) -> Ruled:
    files = game.sources
    return Ruled(files.main, files.extras, game.settings, dict(files.aliases), dict(files.texts))


class Backdrop:
    """The campaign's rules, over one of its scenarios or over none, with no forces yet."""

    def __init__(self, game: Game) -> None:
        self.game, self.program = game, game.program
        assert game.checker
        self.checker: Checker = game.checker
        if self.program.campaign is None:
            fault = Fault("not-a-campaign", "this file is not a campaign")
            raise fault.at(self.program.span)
        self.campaign: whole.Campaign = self.program.campaign

    @cached_property
    def state(self) -> State:
        """The table as the scenario lays it out."""
        return self.game.table().state

    @cached_property
    def seats(self) -> list[int]:
        return [side.index for side in self.state.board.sides if not side.neutral]

    @cached_property
    def fields(self) -> dict[tuple[str, str], code.Field]:
        """By owner and name. Of two with one name, a season keeps that of the later file."""
        entries = (each for each in self.checker.book.entries if each.category in FIELDS)
        return {(it.owner, it.name.key): self.checker.field(it) for it in entries}

    @cached_property
    def fields_of(self) -> dict[str, list[code.Field]]:
        pairs = self.fields.items()
        return {word: [it for key, it in pairs if key[0] == word] for word in self.program.fields}

    def field(self, owner: str, name: str) -> code.Field | None:
        return self.fields.get((owner, key_of(name)))

    @cached_property
    def units_spoken_of(self) -> set[int]:
        """These stay on a side when a force takes it over."""
        book = self.checker.book
        needed, units = set(names_in_the_rules(book)), enumerate(book.pieces(Category.UNIT))
        return {n for n, it in units if needed & {e.name.key for e in (it, *it.figures.values())}}

    @cached_property
    def prepares(self) -> bool:
        """Whether there is anything to be played before a battle."""
        stages = self.campaign.stages[Occasion.PREPARATION]
        phases = [each.phase for each in stages if isinstance(each, whole.PlayPhase)]
        return len(phases) < len(stages) or any(it.body or it.before or it.after for it in phases)

    @cached_property
    def tallies(self) -> list[code.Field]:
        """The numbers that a campaign's own rules keep for its forces."""
        book = self.checker.book
        lasting = (it for it in self.fields.values() if it.lasts and it.owner)
        own = (it for it in lasting if book.layer_of(it.span.source) is not book.campaigns)
        return [each for each in own if each.type == t.NUMBER]

    @cached_property
    def reckoner(self) -> Reckoner:
        return Reckoner(self.checker)

    def wording(self, routine: code.Routine) -> str:
        return filled_in(self.reckoner, self.checker.wordings.get(routine, ()))

    def about(self, field: code.Field) -> str:
        return self.words_of(next(it for it, each in self.checker.fields.items() if each is field))

    def words_of(self, entry: Entry) -> str:
        """The wording under a declaration, or under the latest change to it that has any."""
        found = (ast.wording_of(getattr(each, "body", ())) for each in reversed(entry.versions))
        return filled_in(self.reckoner, next(filter(None, found), ()))

    def kind(self, name: str, among: Container[Category], file: str | None) -> Kind | None:
        """A figure's own file has the first say in what a name means."""
        found = (it for it in self.checker.book.named(name) if it.category in among)
        ranked = sorted(found, key=lambda it: (it.layer.source.name != file, it.layer.is_a_force))
        return next((self.checker.kinds[it] for it in ranked if not it.removed), None)


class Rules:
    def __init__(self, ruled: Ruled, forces: Iterable[Joined], limits: Limits) -> None:
        self.ruled, self.limits = ruled, limits
        joined = list(forces)
        self.force_files = [each.file for each in joined if each.file]
        brought = {name: text for each in joined for name, text in each.texts.items()}
        self.texts = brought | ruled.texts

    @property
    def sources(self) -> SourceSet:
        ruled = self.ruled
        return SourceSet(ruled.texts, ruled.main, ruled.extras, ruled.aliases)

    def changes_in(self, new: Rules) -> list[str]:
        """What is otherwise in some new rules, and then in each scenario that both have."""
        found: dict[str, str] = {}
        before, after = (each.backdrop().campaign.scenarios for each in (self, new))
        for name in (None, *(each for each in before if each in after)):
            for change in changes_between(self.backdrop(name).checker, new.backdrop(name).checker):
                lines = [f"{sign} {line.strip()}" for sign, line in change.lines if sign != " "]
                text = "; ".join([change.text, *lines])
                found.setdefault(text, f"{spaced(name)}: {text}" if name else text)
        return [*found.values()]

    def backdrop(self, scenario: str | None = None) -> Backdrop:
        uses = "".join(f'uses "{each}"\n' for each in self.force_files)
        added = {_DECLARATIONS: f'house rules "Forces"\n{uses}'}
        sources = self._sources(scenario, added, [_DECLARATIONS])
        texts, aliases = tuple(sources.texts.items()), tuple(sources.aliases.items())
        return _backdrop(
            texts, sources.main, sources.extras, aliases, self.ruled.settings, self.limits
        )

    def game(
        self, scenario: str | None, added: Mapping[str, str], on_top: str, *settings: str
    ) -> Game:
        """With some more files, of which one goes on top. They may use any shipped rules."""
        sources = self._sources(scenario, added, [on_top])
        taken = {key_of(each.partition("=")[0]) for each in settings}
        own = (it for it in self.ruled.settings if key_of(it.partition("=")[0]) not in taken)
        return load_sources(sources, (*own, *settings), self.limits, installed=True)

    def _sources(
        self, scenario: str | None, added: Mapping[str, str], on_top: Sequence[str]
    ) -> SourceSet:
        ruled, texts = self.ruled, {**self.texts, **added}
        layers = [ruled.main, *ruled.extras, *on_top]
        if scenario is not None:
            layers.insert(0, self.scenario_named(scenario)[1].name)
        aliases = dict(ruled.aliases)
        for file in (*self.force_files, *on_top):
            aliases |= self._ways_from(file, texts[file])
        return SourceSet(texts, layers[0], tuple(layers[1:]), aliases)

    def _ways_from(self, file: str, text: str) -> dict[str, str]:
        """A force is read under the season's own copy of any file that it uses."""
        own = {posixpath.basename(each).casefold(): each for each in self.ruled.texts}
        folder = posixpath.dirname(file)
        paths = (posixpath.join(folder, each) for each in _paths_in(text, self.limits) if folder)
        found = {path: own.get(posixpath.basename(path).casefold()) for path in paths}
        return {posixpath.normpath(path): name for path, name in found.items() if name}

    def scenario_named(self, name: str) -> tuple[str, Source]:
        scenarios = self.backdrop().campaign.scenarios
        for known, source in scenarios.items():
            if key_of(known) == key_of(name):
                return known, source
        advice = suggestion(name, scenarios, "Its scenarios are")
        raise Fault("unknown-scenario", f"the campaign has no scenario called {name}", advice)


@lru_cache(maxsize=64)
def _paths_in(text: str, limits: Limits) -> tuple[str, ...]:
    lines = parse(Source("", text), Report(), limits).declarations
    names = (name.text for each in lines if isinstance(each, written.Uses) for name in each.names)
    return tuple(each.replace("\\", "/") for each in names if each.lower().endswith(SUFFIX))


@lru_cache(maxsize=16)
def _backdrop(
    texts: _Pairs,
    main: str,
    extras: tuple[str, ...],
    aliases: _Pairs,
    settings: tuple[str, ...],
    limits: Limits,
) -> Backdrop:
    sources = SourceSet(dict(texts), main, extras, dict(aliases))
    game = load_sources(sources, settings, limits, awaits_forces=True)
    if game.errors:
        raise SkirmishError(*game.errors)
    return Backdrop(game)

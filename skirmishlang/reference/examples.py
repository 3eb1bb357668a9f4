"""The worked examples of a rulebook, each played under the book's own rules."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from skirmishlang.battle.battle import Battle
from skirmishlang.categories import Category
from skirmishlang.checker.checker import Checker
from skirmishlang.diagnostics import Diagnostic, Fault, SkirmishError, Source, Span, error
from skirmishlang.engine import events
from skirmishlang.engine.chance import Chance, Faces, Reading
from skirmishlang.formats.recording import Recording
from skirmishlang.layers.rulebook import Entry
from skirmishlang.layers.sources import SUFFIX, DiskShelf, MemoryShelf
from skirmishlang.layers.stack import COMMAND_LINE, Layer
from skirmishlang.loading import Game, _checked
from skirmishlang.names import spaced
from skirmishlang.recorder import begin_recording, terms_of
from skirmishlang.reference.changes.shipped_edits import original_texts
from skirmishlang.reference.edition import Edition, declarations
from skirmishlang.reference.origins import contains
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written
from skirmishlang.values import Number

_STAGING = (
    *(written.Uses, written.Board, written.Scenery, written.Side, written.EachSide),
    *(written.Lasts, written.Orders, written.Expect, written.Tactics, written.Example),
)


@frozen
class WorkedExample:
    game: Game
    recording: Recording


@frozen
class Examples:
    """There is no book to print if any of the diagnostics is an error."""

    worked: Mapping[Span, WorkedExample]  # The key is the place of its `example` line.
    diagnostics: tuple[Diagnostic, ...]


def examples_of(
    game: Game, files: Mapping[str, str] | None = None, own_only: bool = False
) -> Examples:
    """`files` are texts that travelled with a game that is not on the disk, as in a bundle.

    With `own_only`, those of the shipped rules are passed over.
    """
    worked, diagnostics = {}, []
    for line in _lines(game):
        if own_only and line.span.source.is_shipped:
            continue
        shelf = _ExampleShelf(game, files or {})
        try:
            source = shelf.example(line)
        except Fault as fault:
            is_absent = (
                fault.code == "missing-file" and not line.span.source.path and files is not None
            )
            if is_absent:
                diagnostics.append(_left_out(line, "its file did not come with these rules"))
            else:
                diagnostics += fault.at(line.path.span).diagnostics
            continue
        try:
            worked[line.span] = _played(game, shelf, line, source, None)
        except SkirmishError as failure:
            diagnostics += _blame(game, shelf, line, source, failure)
    return Examples(worked, tuple(dict.fromkeys(diagnostics)))


def example_texts(game: Game, files: Mapping[str, str] | None = None) -> dict[str, str]:
    """The examples' files and all that only they use, by name, for a bundle to carry."""
    texts: dict[str, str] = {}
    for line in _lines(game):
        shelf = _ExampleShelf(game, files or {})
        with suppress(Fault):
            texts |= _checked(shelf, shelf.example(line), (), (), game.limits).sources.texts
    return {name: text for name, text in texts.items() if name not in game.sources.texts}


def _lines(game: Game) -> list[written.Example]:
    lines = declarations(game.checker.book) if game.checker else ()
    return [each for each in lines if isinstance(each, written.Example)]


def _left_out(line: written.Example, reason: str, advice: str | None = None) -> Diagnostic:
    message = f"this example is left out of the book: {reason}"
    return Diagnostic("example-left-out", message, line.path.span, advice, "warning")


def _blame(
    game: Game, shelf: _ExampleShelf, line: written.Example, source: Source, failure: SkirmishError
) -> Sequence[Diagnostic]:
    """An example that plays under its own writer's rules is not at fault."""
    assert game.checker
    faults = [each for each in failure.diagnostics if each.severity == "error"]
    reason = "it does not hold under the changes in force"
    warning = _left_out(line, reason, f"{faults[0].span}: {faults[0].message}")
    if source.is_shipped and original_texts(game.checker):
        return [warning]
    with suppress(SkirmishError):
        _played(game, shelf, line, source, game.checker.book.layer_of(line.span.source))
        return [warning]
    if any(each.span.source.name == source.name for each in faults):
        return faults
    message = "this example cannot be played"
    return [Diagnostic("bad-example", message, line.path.span), *faults]


def _played(
    game: Game, shelf: _ExampleShelf, line: written.Example, source: Source, last: Layer | None
) -> WorkedExample:
    """Under all the book's layers, or only those up to `last`."""
    assert game.checker
    layers = game.checker.book.layers
    layers = layers[: layers.index(last) + 1] if last else layers
    edition = Edition(game.checker)
    extras = [
        _rules_of(game.checker, each) if each.kind == "scenario" else each.source
        for each in layers
        if each.source.name != COMMAND_LINE and each.kind != "force"
        if each not in edition.game_layers or (each.kind == "scenario" and edition.ruleset)
    ]
    staged = _checked(shelf, source, extras, () if last else game.settings, game.limits)
    if not (scenario := staged.program.scenario):
        advice = "an example is a scenario, with `orders` that give every die"
        raise error("bad-example", f"{line.path.text} is not a scenario", line.path.span, advice)
    own = edition.ruleset or game.checker.top
    if own.kind != "scenario" and own.source.name not in staged.sources.texts:
        way = posixpath.relpath(f"/{own.source.name}", f"/{posixpath.dirname(source.name)}")
        message = f"this example is not played under {own.title}"
        raise error("bad-example", message, staged.program.span, f'write `uses "{way}"` in it')
    if not scenario.has_orders:
        advice = "add `orders:`, and say what each side does and what it rolls"
        raise error("bad-example", "an example needs orders", staged.program.span, advice)
    return WorkedExample(staged, _recorded(staged))


def _recorded(staged: Game) -> Recording:
    battle = staged.battle()
    recording = begin_recording(battle, terms_of(staged, 0))
    battle.use_chance(_NoLuck(battle, recording))
    battle.play()
    faults = [*filter(None, battle.verdicts.values()), *battle.remarks]
    if faults := [each for each in faults if each.severity == "error"]:
        raise SkirmishError(*faults)
    return recording


class _NoLuck(Chance):
    """It is asked only for what the script does not give."""

    def __init__(self, battle: Battle, recording: Recording) -> None:
        self.battle, self.recording = battle, recording

    def dice(self, die: str, faces: Faces, count: int, reading: Reading) -> list[Number]:
        if not count:
            return []
        raise self._refusal(f"a {die} is rolled", "rolling")

    def card(self, deck: str, cards: Sequence[Any]) -> int:
        raise self._refusal(f"a card is drawn from the {spaced(deck)}", "drawing")

    def _refusal(self, what: str, word: str) -> SkirmishError:
        happened = (each.event for each in reversed(self.recording.happenings))
        phase = next((each.phase for each in happened if isinstance(each, events.PhaseBegan)), "")
        running = self.battle.script.running if self.battle.script else []
        turn, order = self.battle.state.turn, running[-1].listed.order.span if running else None
        when, group = (f"turn {turn}",) * 2 if turn else ("the set-up", "setup")
        advice = (
            f"add `{word} ...` to this order"
            if order
            else f"under `{group}:`, add `{phase} {word} ...`"
        )
        message = f"in {when} {what}, and this example does not say how it falls"
        return error("unscripted", message, order or self.battle.program.span, advice)


def _rules_of(checker: Checker, scenario: Layer) -> Source:
    """A scenario's own rules as house rules, less those that speak of its table."""
    lines = scenario.files[0].declarations
    gone: list[ast.Node] = [each for each in lines if isinstance(each, _STAGING)]
    named = [(span, it) for span, it in checker.mentions.items() if isinstance(it, Entry)]
    named = [(span, it) for span, it in named if span.source is scenario.source]
    for line in gone:  # It grows, as what rests on a line that has gone goes too.
        lost = [
            span
            for span, it in named
            if contains(line.span, it.name.span) and it.category != Category.TACTICS
        ]
        gone += [it for it in lines if it not in gone and any(contains(it.span, at) for at in lost)]
    text = scenario.source.text.split("\n")
    for line in (*gone, *(each for each in lines if isinstance(each, written.Header))):
        first, last = line.span.line - 1, line.span.end_line
        text[first:last] = [""] * (last - first)
        if isinstance(line, written.Header):
            text[first] = f"house rules {line.title.span.text}"
    return evolve(scenario.source, text="\n".join(text))


class _ExampleShelf:
    """It gives the book's own files as they were loaded, however an example names them."""

    def __init__(self, game: Game, files: Mapping[str, str]) -> None:
        assert game.checker
        own = [file.source for layer in game.checker.book.layers for file in layer.files]
        self._own = {each.name: each for each in own}
        self._on_disk = {Path(each.path).resolve(): each for each in own if each.path}
        texts = {**files, **game.sources.texts}
        self._packed = MemoryShelf(evolve(game.sources, texts=texts), game.limits, installed=True)
        self._disk = DiskShelf(game.limits)
        self.aliases: dict[str, str] = {}

    def example(self, line: written.Example) -> Source:
        if not line.path.text.lower().endswith(SUFFIX):
            message = f"an example is a scenario's file, whose name ends in {SUFFIX}"
            raise Fault("bad-example", message, 'write `example "examples/long_shot.skirm"`')
        return self.by_path(line.path.text, line.span.source)

    def by_name(self, name: str) -> Source:
        return self._as_loaded(self._packed.by_name(name))

    def by_path(self, path: str, beside: Source) -> Source:
        if not beside.path:
            return self._as_loaded(self._packed.by_path(path, beside))
        here = self._disk.open(Path(beside.path), posixpath.dirname(beside.name))
        return self._as_loaded(self._disk.by_path(path, here))

    def _as_loaded(self, source: Source) -> Source:
        same_file = self._on_disk.get(Path(source.path).resolve()) if source.path else None
        return same_file or self._own.get(source.name, source)

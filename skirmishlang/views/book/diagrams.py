"""A worked example in the book: who takes part, and each turn's diagram, dice and story."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import frozen
from markupsafe import Markup

from skirmishlang.engine import events
from skirmishlang.engine.display import show
from skirmishlang.formats.recording import Recording
from skirmishlang.geometry.shapes import XY, Box, box_round
from skirmishlang.layers.rulebook import Entry
from skirmishlang.names import clipped, listed, spaced
from skirmishlang.reference.edition import declared
from skirmishlang.reference.examples import WorkedExample
from skirmishlang.reference.expressions import value_words
from skirmishlang.syntax import declarations as written
from skirmishlang.views.book.outline import paragraphs
from skirmishlang.views.report.attempts import Attempt
from skirmishlang.views.report.scenes import Deed, Scene, scenes_of
from skirmishlang.views.sheet.survey import Survey
from skirmishlang.views.svg_map.build import map_svg, view_box
from skirmishlang.views.svg_map.elements import INK, label, number, tag
from skirmishlang.views.svg_map.side_styles import chip
from skirmishlang.views.svg_map.tokens import Tokens

_MOST_DIAGRAMS, _MOST_MEASURED, _MOST_UNITS = 6, 4, 24
_NARROWEST, _MARGIN = 420.0, 55.0  # These are in the picture's units.
_WORTH_MEASURING = 1.01  # inches


@frozen
class ExampleTurn:
    title: str
    diagram: str
    deeds: list[Deed]


@frozen
class Illustration:
    title: str
    words: list[str]
    forces: list[tuple[str, str, str]]  # Each unit has its counter, its name and its make-up.
    turns: list[ExampleTurn]
    exceptions: str  # This says where it is played under rules that are not the book's.


def illustration_of(survey: Survey, line: written.Example, example: WorkedExample) -> Illustration:
    recording, own = example.recording, Survey(example.game)
    tokens = Tokens(recording.rewind())
    units = [each for each in tokens.state.board.units if each.roster][:_MOST_UNITS]
    forces: list[tuple[str, str, str]] = []
    for unit in units:
        builds = [tokens.build(model) for model in unit.roster]
        counts = (f"{builds.count(it)} × {it}".removeprefix("1 × ") for it in dict.fromkeys(builds))
        name = clipped(unit.name) + (f" ({clipped(unit.side.name)})" if unit.side else "")
        forces.append((chip(tokens.sample(unit)), name, listed(counts)))
    words = [survey.worded(each.lines) for each in paragraphs(line.body)]
    words = words or [own.worded(written.introduction(own.checker.top.files[0].declarations))]
    turns = list(_turns(recording, scenes_of(recording, tokens), tokens))
    title = clipped(example.game.program.title, 200)
    return Illustration(title, [*filter(None, words)], forces, turns, _exceptions(survey, own))


def _turns(recording: Recording, scenes: Sequence[Scene], tokens: Tokens) -> Iterator[ExampleTurn]:
    """The end is told only if somebody has won, since an example just stops."""
    has_result = recording.state.outcome != "unfinished"
    told = scenes if has_result else scenes[:-1]
    by_turn = [(turn, list(each)) for turn, each in groupby(told, lambda scene: scene.turn)]
    by_turn = [(turn, each) for turn, each in by_turn if any(it.deeds for it in each)] or by_turn[
        -1:
    ]
    frame = _frame(scenes, tokens)
    with_diagrams = [turn for turn, each in by_turn if any(it.under or it.over for it in each)]
    for turn, own in by_turn:
        is_drawn = turn in (with_diagrams[:_MOST_DIAGRAMS] or [by_turn[-1][0]])
        title = "" if not by_turn[1:] else f"Turn {turn}" if turn else "The set-up"
        diagram = _diagram(recording, turn, own, tokens, frame) if is_drawn else ""
        yield ExampleTurn(title, diagram, [deed for scene in own for deed in scene.deeds])


def _frame(scenes: Sequence[Scene], tokens: Tokens) -> Box:
    """Left, top, width and height of the part of the board that holds all the models."""
    spots = (spot for scene in scenes for spot in scene.spots.values() if spot.look)
    points: list[XY] = [at for spot in spots for at in ((spot.x, spot.y), *spot.path)]
    points += (at for scene in scenes for at in scene.focus)
    whole = view_box(tokens.canvas)
    if not points:
        return whole
    widest = max((model.radius for model in tokens.state.board.models), default=0.0)
    margin, (left, top, right, low) = _MARGIN + widest * tokens.canvas.scale, box_round(points)
    wide, tall = right - left + 2 * margin, low - top + 2 * margin
    wide = min(whole[2], max(wide, tall * 1.4, _NARROWEST))
    tall = min(whole[3], max(tall, wide * 0.55))
    x = max(whole[0], min((left + right - wide) / 2, whole[0] + whole[2] - wide))
    y = max(whole[1], min((top + low - tall) / 2, whole[1] + whole[3] - tall))
    return x, y, wide, tall


def _diagram(
    recording: Recording, turn: int, scenes: Sequence[Scene], tokens: Tokens, frame: Box
) -> Markup:
    """The board as the turn ends, with its moves and shots, and how long they were."""
    state, canvas = recording.state, tokens.canvas
    lengths: list[tuple[XY, XY, float]] = []
    for event, _ in recording.replay():
        if isinstance(event, events.TurnBegan) and event.turn > turn:
            break
        if isinstance(event, events.Acted) and state.turn == turn and event.by != "rules":
            attempt = Attempt.of(event, state.board)
            pairs = attempt.pairs[:1] if attempt.aimed_at == "enemy" else []
            lengths += [(it.start, it.end, it.gap) for it in pairs if it.gap > _WORTH_MEASURING]
    under = Markup().join(mark for scene in scenes for mark in (*scene.under, *scene.flashes))
    over = Markup().join(mark for scene in scenes for mark in scene.over)
    # A grid is measured by counting its cells.
    for (x0, y0), (x1, y1), gap in [] if state.board.grid else lengths[:_MOST_MEASURED]:
        x, y = canvas.at(x0 * 0.6 + x1 * 0.4, y0 * 0.6 + y1 * 0.4)
        over += label(show(round(gap, 1), state), x, y, frame[2] / 20, fill=INK, font_weight=700)
    left, top, width, height = view_box(canvas)
    board = map_svg(state, recording.opening, zones=(), under=under, over=over)
    placed = tag("svg", board, x=left, y=top, width=width, height=height)
    return tag("svg", placed, class_="diagram", viewBox=" ".join(map(number, frame)))


def _exceptions(book: Survey, own: Survey) -> str:
    """Whatever an example's own file, or one that only it uses, does to the rules."""
    known = {file.source.name for layer in book.book.layers for file in layer.files}
    titles = [each.title for each in own.book.layers if each.source.name not in known]
    notes = [f"the rules of {clipped(each)}" for each in titles if each != own.checker.top.title]
    source, in_play = own.checker.top.source, own.reached_in("setup") | own.reached_in("turn")
    in_play |= {*own.entries("victory", "profile", "weapon", "gear", "keyword", "terrain")}
    for entry in own.book.entries:
        is_books = entry.name.span.source.name in known
        added = (*entry.modifiers, *entry.triggers)
        lines = (*entry.versions[-1:], *entry.restrictions, *(it.versions[0] for it in added))
        places = [*(each.span for each in lines), *filter(None, [entry.removed])]
        is_here = any(each.source is source for each in places)
        if is_here and is_books and (entry in in_play or entry.removed or entry.triggers):
            notes.append(_exception(own, entry))
    others = [*own.book.changed_dice, *own.checker.top.declarations]
    if any(
        isinstance(it, written.Die | written.Schedule | written.NewPhase)
        and it.span.source is source
        for it in map(declared, others)
    ):
        notes.append("dice or an order of play of its own")
    return f"Played with {listed(notes)}." if notes else ""


def _exception(own: Survey, entry: Entry) -> str:
    name, last = clipped(spaced(entry.name.text)), entry.versions[-1]
    if entry.removed:
        return f"no {name}"
    if isinstance(last, written.Assignment) and last.span.source is own.checker.top.source:
        return f"{name} set to {value_words(own.reckoner, last.value)}"
    return f"a change to {name}"

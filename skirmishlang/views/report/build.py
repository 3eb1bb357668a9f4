"""A recording as a page, as a picture, or as Markdown."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from markupsafe import Markup

from skirmishlang.engine import events
from skirmishlang.formats.interventions import in_short
from skirmishlang.formats.recording import Recording
from skirmishlang.geometry.shapes import box_round
from skirmishlang.views.pages import page, printable
from skirmishlang.views.report.account import MOST_SIDES, account_of, as_markdown, turn_name
from skirmishlang.views.report.chart import chart_of
from skirmishlang.views.report.citations import Citations
from skirmishlang.views.report.scenes import Scene, scenes_of
from skirmishlang.views.report.snapshot_svg import plate_svg, signs
from skirmishlang.views.svg_map.build import map_svg
from skirmishlang.views.svg_map.side_styles import chip
from skirmishlang.views.svg_map.tokens import Tokens


def report_html(recording: Recording) -> str:
    """Like the others here, this leaves the recording at its end."""
    tokens, scenes = _cut(recording)
    account, state = account_of(recording, scenes, tokens), recording.state
    # A viewer without scripts, such as a phone's preview, shows the board as the first turn begins.
    board = _map_after(recording, 0)
    citations = Citations(recording.terms)
    steps = [
        (step, scene, [(deed, citations.cite(deed.causes)) for deed in scene.deeds])
        for step, scene in enumerate(scenes)
    ]
    return page(
        "report/report.html",
        f"{account.title}: battle report",
        styles=["report/report.css", "report/luck.css"],
        scripts=["report/table.js", "report/camera.js", "report/viewer.js"],
        account=account,
        recording=recording,
        board=board,
        plate=plate_svg(tokens, ""),
        signs=signs(),
        chart=chart_of(scenes, tokens.canvas.liveries[:MOST_SIDES]),
        turns=[(turn, list(each)) for turn, each in groupby(steps, key=lambda it: it[1].turn)],
        last_step=len(scenes) - 1,
        quotes=list(citations.quotes.values()),
        tokens=tokens,
        loose_markers=[unit for unit in state.board.units if unit.side is None],
        film=_film(scenes) | {"markdown": as_markdown(account), "title": printable(account.title)},
        turn_name=turn_name,
        in_short=in_short,
        side_chip=tokens.side_chip,
        chip=chip,
    )


def report_markdown(recording: Recording) -> str:
    tokens, scenes = _cut(recording)
    return as_markdown(account_of(recording, scenes, tokens))


def report_svg(recording: Recording) -> str:
    """The turn with the most losses."""
    tokens, scenes = _cut(recording)
    turn = account_of(recording, scenes, tokens).hottest_turn
    board = _map_after(recording, turn, [scene for scene in scenes if scene.turn == turn])
    return printable(str(plate_svg(tokens, turn_name(turn), board))) + "\n"


def _cut(recording: Recording) -> tuple[Tokens, list[Scene]]:
    tokens = Tokens(recording.rewind())
    tokens.shows_facing |= any(isinstance(it.event, events.Faced) for it in recording.happenings)
    return tokens, scenes_of(recording, tokens)


def _map_after(recording: Recording, turn: int, scenes: Sequence[Scene] = ()) -> Markup:
    end = recording.state.picture()
    for happening in recording.retell():
        if isinstance(happening.event, events.TurnBegan) and happening.event.turn > turn:
            break
    under = Markup().join(mark for scene in scenes for mark in scene.under)
    over = Markup().join(mark for scene in scenes for mark in scene.over)
    drawn = map_svg(recording.state, recording.opening, under=under, over=over)
    recording.state.restore(end)
    return drawn


def _film(scenes: Sequence[Scene]) -> dict[str, Any]:
    """What table.js plays. Each look is stored once, and a model off the board has none."""
    looks: dict[Markup, int] = {}
    steps = [
        {
            "turn": scene.turn,
            "spots": [
                [model, x, y, None if look is None else looks.setdefault(look, len(looks)), path]
                for model, x, y, look, path in scene.spots.values()
            ],
            "under": printable("".join(scene.under)),
            "flashes": printable("".join(scene.flashes)),
            "over": printable("".join(scene.over)),
            "focus": box_round(scene.focus) if scene.focus else None,
            "actors": list(dict.fromkeys(scene.actors)),
            "strengths": scene.strengths,
            "scores": {side: printable(each) for side, each in scene.scores.items()},
        }
        for scene in scenes
    ]
    return {"steps": steps, "looks": [printable(each) for each in looks]}

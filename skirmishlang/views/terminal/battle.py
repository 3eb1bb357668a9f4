"""Prints a battle in the terminal: the map, the story and the result."""

from __future__ import annotations

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from skirmishlang.engine.state import State
from skirmishlang.formats.recording import Recording
from skirmishlang.names import counted, listed
from skirmishlang.views.story.sentences import merged
from skirmishlang.views.story.story import Detail, StoryLine, story_of
from skirmishlang.views.terminal.board_map import draw_map
from skirmishlang.views.terminal.console import plain, safe, side_style


def tell_battle(console: Console, recording: Recording, detail: Detail) -> None:
    state, terms = recording.state, recording.terms
    dice = "dice typed in from a real table" if terms.own_dice else f"seed {terms.seed}"
    console.print(plain(state.title, "bold").append(f"  ({dice})", "dim"))
    held: list[StoryLine] = []
    for line in story_of(recording, full=detail == "full"):
        if line.kind in ("deed", "phase"):
            held.append(line)
            continue
        _print_turn(console, held, detail)
        if detail == "usual" and not held and state.turn > (line.kind == "turn"):
            print_hanging(console, plain("Nothing happens.", "italic"), 2)
        held = []
        if detail == "short":
            held = [line]
        elif line.kind == "end" or detail == "full" or state.turn == 1:
            console.print(Text("\n") + draw_map(state, console.width))
        if detail != "short" or line.kind == "end":
            console.print(Text("\n") + plain(line.lead, "bold"))
    _print_turn(console, held, detail)
    console.print(standing(state))


def standing(state: State) -> Text:
    """What each side has left."""
    return Text(", ").join(
        plain(side.name, side_style(side)).append(f": {counted(len(side.models), 'model')} left")
        for side in state.board.sides
    )


def _print_turn(console: Console, lines: list[StoryLine], detail: Detail) -> None:
    if detail != "short":
        print_lines(console, lines, full=detail == "full")
    elif lines and lines[0].kind == "turn":
        lost = [model.name for line in lines for model in line.fallen]
        losses = f"lost {listed(lost)}" if lost else "no losses"
        print_hanging(console, plain(lines[0].lead, "bold").append(f": {safe(losses)}"), 0)
    if detail == "short":
        print_lines(console, (line for line in lines if line.is_an_intervention))


def print_lines(console: Console, lines: Iterable[StoryLine], full: bool = False) -> None:
    """Unless the telling is full, a side's plain moves share one paragraph."""
    paragraphs: list[tuple[StoryLine, Text]] = []
    whose_go = None
    for line in lines:
        text = _styled(line, full)
        if line.side and line.side is not whose_go and not line.depth:
            whose_go = line.side
            if line.actor is not whose_go:  # Colour alone would not show who acts.
                text = Text.assemble(plain(f"{whose_go.name}: ", "bold"), text)
        if paragraphs and not full and _are_alike_moves(paragraphs[-1][0], line):
            paragraphs[-1][1].append("; ").append_text(text)
        else:
            paragraphs.append((line, text))
    for line, text in paragraphs:
        indent = 0 if line.kind in ("turn", "end") else 2 * (line.depth + 1)
        print_hanging(console, text, indent + 2 * (full and line.kind == "deed"))


def _are_alike_moves(last: StoryLine, line: StoryLine) -> bool:
    alike = (last.side, last.action, last.depth) == (line.side, line.action, line.depth)
    return alike and bool(line.action) and last.only_moves and line.only_moves


def _styled(line: StoryLine, full: bool) -> Text:
    text = plain(line.text, {"deed": "", "phase": "underline"}.get(line.kind, "bold"))
    if line.kind == "deed":
        text.stylize(side_style(line.side) if line.side else "italic", 0, len(line.lead))
        text.highlight_words([each.text for each in merged(line.fallen.values())], "bold")
        if line.reasons:
            text.append(safe(f" ({'; '.join(dict.fromkeys(line.reasons))})"), "italic")
        if full and line.action:
            text.append(
                safe(f"  {line.cause.source.name.rpartition('/')[2]}:{line.cause.line}"), "dim"
            )
    return text


def print_hanging(console: Console, text: Text, indent: int) -> None:
    rows = text.wrap(console, max(20, console.width - indent - 2))
    for number, row in enumerate(rows):
        row.rstrip()
        console.print(Text(" " * (indent + 2 * bool(number))) + row, soft_wrap=True)

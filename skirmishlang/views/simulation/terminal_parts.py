"""What `simulate`, `balance` and `price` share in the terminal."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from skirmishlang.analysis.simulation.caveats import Caveat
from skirmishlang.views.terminal.console import plain

BAR = 24


def opening(console: Console, title: str, extent: str, caveats: Sequence[Caveat]) -> None:
    console.print(plain(title, "bold").append(f"  ({extent})", "dim"))
    if caveats:
        console.print(Text("\nReasons for doubt", "bold"))
    for each in caveats:
        console.print(plain(f"  - {each.words}", "yellow" * each.is_grave), soft_wrap=True)


def closing(console: Console, verdict: Sequence[str]) -> None:
    console.print()
    for number, sentence in enumerate(verdict):
        console.print(plain(sentence, "" if number else "bold"), soft_wrap=True)


def note(console: Console, words: str) -> None:
    console.print(plain(f"  {words}", "dim"), soft_wrap=True)


def section(console: Console, heading: str, table: Table) -> None:
    console.print(Text("\n") + plain(heading, "bold"), soft_wrap=True)
    console.print(Padding(table, (0, 0, 0, 2), expand=False))


def columns(alignment: str, rows: Iterable[Sequence[str | Text]], *headings: str) -> Table:
    table = Table(box=None, pad_edge=False, show_header=bool(headings), header_style="dim")
    for sign, heading in zip(alignment, headings or [""] * len(alignment), strict=True):
        table.add_column(heading, justify="right" if sign == ">" else "left", overflow="fold")
    for row in rows:
        table.add_row(*(plain(cell) if isinstance(cell, str) else cell for cell in row))
    return table


def bar(console: Console, fraction: float, style: str, width: int = BAR) -> Text:
    block, sliver = ("#", ".") if console.options.ascii_only else ("█", "▏")
    return Text(block * round(fraction * width) or sliver * (fraction > 0), style)

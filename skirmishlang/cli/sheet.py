from __future__ import annotations

from pathlib import Path

import click

from skirmishlang.cli.options import FILE, Layers, layered
from skirmishlang.cli.output import Reply, replying
from skirmishlang.formats.safe_write import write_whole
from skirmishlang.names import counted, listed

_SHEETS = ("reference", "handout", "rosters", "cards")


def _sheets(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    choice = click.Choice(_SHEETS, case_sensitive=False)
    return tuple(choice.convert(it.strip(), param, ctx) for each in given for it in each.split(","))


@click.command("sheet")
@click.argument("file")
@click.option(
    "-o", "--output", type=FILE, required=True, metavar="FILE.html", help="The page to write."
)
@click.option("--rulebook", is_flag=True, help="Write the rulebook, in place of the sheets.")
@click.option("--steps", is_flag=True, help="In the rulebook, give every rule step by step.")
@click.option("--cards", is_flag=True, help="Add a card for each unit.")
@click.option(
    "--only",
    multiple=True,
    callback=_sheets,
    metavar="SHEETS",
    help=f"Write just these, with commas between: {', '.join(_SHEETS)}.",
)
@click.option("--side", metavar="SIDE", help="Give only this side's roster and cards.")
@click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    default="a4",
    show_default=True,
    help="The size of paper to print on.",
)
@layered
@replying
def command(
    reply: Reply,
    file: str,
    output: Path,
    rulebook: bool,
    steps: bool,
    cards: bool,
    only: tuple[str, ...],
    side: str | None,
    paper: str,
    layers: Layers,
) -> None:
    """Write a quick reference, a map and rosters, or a rulebook, to print.

    FILE is a scenario, a ruleset or house rules: a file, a bundle, or a shipped name.
    """
    from skirmishlang.views.sheet.build import sheet_html, usual_sheets  # Jinja is slow to import.

    if output.suffix.lower() in (".pdf", ".skirm"):
        raise click.UsageError(
            "The sheets are a web page: name FILE.html, and print it from there."
        )
    if rulebook and (cards or only or side):
        raise click.UsageError(
            "The rulebook is a file of its own: leave out --cards, --only and --side."
        )
    if steps and not rulebook:
        raise click.UsageError("--steps is for the rulebook: add --rulebook.")
    if side and only and not cards and not {"rosters", "cards"} & {*only}:
        raise click.UsageError("--side picks a roster or cards: add one of those to --only.")
    if rulebook:
        return _write_book(reply, file, output, paper, steps, layers)
    game = layers.open(file, reply)
    sheets = (*(only or usual_sheets(game)), *["cards"] * cards)
    write_whole(output, sheet_html(game, paper, sheets, side), game.inputs)
    reply.say(f"The sheets are in {output}. Open it in a browser, and print from there.")


def _write_book(
    reply: Reply, file: str, output: Path, paper: str, steps: bool, layers: Layers
) -> None:
    from skirmishlang.formats.bundle import is_bundle, read_bundle
    from skirmishlang.views.book.build import rulebook_of

    game = layers.open(file, reply)
    files = read_bundle(Path(file), reply.limits).sources.texts if is_bundle(file) else None
    book = rulebook_of(game, paper, steps, files)
    reply.report(book.warnings)
    write_whole(output, book.html, game.inputs)
    reply.keys["left_out"] = list(book.left_out)
    reply.say(f"The rulebook is in {output}. Open it in a browser, and print from there.")
    if book.left_out:
        reply.say(
            f"Your prose stands for {counted(len(book.left_out), 'helping rule')} with no wording: "
            f"{listed(book.left_out, most=6)}. Add --steps to print every rule step by step."
        )

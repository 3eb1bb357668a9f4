from __future__ import annotations

import os
import sys
from pathlib import Path

import click
from attrs import evolve

from skirmishlang.cli.options import FILE, Layers, with_house_rules
from skirmishlang.cli.output import Reply, replying
from skirmishlang.diagnostics import Fault, error, whole_file
from skirmishlang.formats.bundle import is_bundle
from skirmishlang.formats.roster.brackets import MEANINGS, SHAPES
from skirmishlang.formats.roster.importing import Request, import_lists
from skirmishlang.formats.safe_write import write_whole
from skirmishlang.layers.sources import SUFFIX, read_bytes
from skirmishlang.loading import Game, load
from skirmishlang.names import key_of, listed
from skirmishlang.shipped_files import shipped
from skirmishlang.views.terminal.console import safe


def _columns(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [each.rpartition("=") for each in given]
    if not all(part.strip() for pair in pairs for part in pair):
        raise click.BadParameter("write HEADING=MEANING, as in Move=speed")
    return {heading: meaning for heading, _, meaning in pairs}


def _brackets(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    answers = {shape: meaning for shape, _, meaning in (e.lower().rpartition("=") for e in given)}
    if answers.keys() - {"", *SHAPES} or set(answers.values()) - set(MEANINGS):
        shapes = listed((f"{each}=" for each in SHAPES), "or")
        raise click.BadParameter(f"write {listed(MEANINGS, 'or')}, perhaps after {shapes}")
    return answers


@click.command("roster")
@click.argument("files", type=FILE, nargs=-1, required=True, metavar="FILE...")
@click.option("--rules", required=True, metavar="RULESET", help="The game, by name or as a file.")
@with_house_rules
@click.option(
    "--force", "as_force", is_flag=True, help="Write one side as a force, for any scenario."
)
@click.option(
    "--side",
    metavar="NAME",
    help="The side of a list, or of the rows that name none. With --force, the side to keep.",
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    callback=_columns,
    metavar="HEADING=MEANING",
    help="What a column or a list's stat holds: unit, count, gear, notes, a stat, and so on.",
)
@click.option(
    "--brackets",
    multiple=True,
    callback=_brackets,
    metavar="MEANING",
    help="What the number in `Spears (10)` is: models, points, or part of the name.",
)
@click.option("-o", "--output", type=FILE, metavar="FILE", help="Write a new file, and not print.")
@replying
def command(
    reply: Reply,
    files: tuple[Path, ...],
    rules: str,
    house_rules: tuple[str, ...],
    as_force: bool,
    side: str | None,
    columns: dict[str, str],
    brackets: dict[str, str],
    output: Path | None,
) -> None:
    """Turn army lists into a scenario or a force.

    Each FILE is from BattleScribe or New Recruit (.ros, .rosz, .json) or Army Forge (.json), or is
    a list as text, or a spreadsheet (CSV, .xlsx) with headings such as Unit, Count and Gear. Each
    is a side, unless it names several. Give - to paste a list.
    """
    if output and os.path.lexists(output):
        message = f"{output} cannot be written: it is there already"
        raise error("unwritable-file", message, whole_file(output), "give a new name")
    game = Layers(house_rules, ()).open(rules, reply)
    if game.program.scenario or is_bundle(rules):
        advice = "name a ruleset, or house rules that amend one"
        raise error("not-rules", f"{rules} is not a file of rules", whole_file(rules), advice)
    contents = dict(_read(file, reply) for file in files)
    place = output or Path(files[0].name + SUFFIX)
    uses = [_as_used_from(place, each) for each in (rules, *house_rules)]

    def check(text: str) -> Game:
        return load(place, limits=reply.limits, unsaved={place: text})

    request = Request(game, uses, check, side, columns, brackets, as_force)
    result = import_lists(contents, request)
    while result.questions and not reply.as_json and sys.stdin.isatty():
        question = result.questions[0]
        words = safe(question.text[0].upper() + question.text[1:])
        answer = click.prompt(words, type=click.Choice(MEANINGS, case_sensitive=False), err=True)
        request = evolve(request, brackets={**request.brackets, question.key: answer})
        result = import_lists(contents, request)
    reply.report(result.diagnostics)
    reply.keys["text"] = result.text
    reply.keys["sides"] = {name: each.as_json() for name, each in result.sides.items()}
    if result.text and output:
        write_whole(output, result.text)
        for name, totals in result.sides.items():
            reply.say(f"{name}: {totals}")
        sequel = "Its board is bare and 4' square: change that to suit."
        if as_force:
            sequel = f"Fight with it by: skirmish run SCENARIO --force SIDE={output}"
        reply.say(f"Wrote {output}. {sequel}")
    elif result.text and not reply.as_json:
        click.echo(result.text.encode(), nl=False)  # It may be going into a file, so it is UTF-8.


def _read(file: Path, reply: Reply) -> tuple[str, bytes]:
    if str(file) == "-":
        if sys.stdin.isatty():
            click.echo(
                "Paste the list, then press Ctrl-D (on Windows, Ctrl-Z and Enter).", err=True
            )
        return "Pasted list", sys.stdin.buffer.read(reply.limits.bundle_bytes + 1)
    try:
        return str(file), read_bytes(file, reply.limits, "bundle_bytes")
    except Fault as fault:
        raise fault.at(whole_file(file)) from None


def _as_used_from(scenario: Path, rules: str) -> str:
    if not os.path.isfile(rules):
        if key_of(rules) in shipped("stdlib"):
            return key_of(rules)
        rules += SUFFIX
    try:
        return Path(os.path.relpath(rules, scenario.parent)).as_posix()
    except ValueError:  # It is on another drive, and `uses` will say so.
        return rules

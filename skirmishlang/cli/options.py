"""The options that several commands share."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any

import click
from attrs import frozen

from skirmishlang.battle.battle import MAX_TURNS
from skirmishlang.cli.output import Reply
from skirmishlang.cli.unpacked import as_flags, is_same, left_out, note_of
from skirmishlang.diagnostics import SkirmishError
from skirmishlang.engine.chance import SEEDS
from skirmishlang.inputs import open_game, with_settings
from skirmishlang.loading import ForceFor, Game

# Our own messages tell what is wrong with a file.
FILE = click.Path(path_type=Path, readable=False)
Body = Callable[..., None]
with_house_rules = click.option(
    "--with",
    "house_rules",
    multiple=True,
    metavar="HOUSE_RULES",
    help="Add house rules, from a file or by name.",
)


@frozen
class Layers:
    """What `--with` and `--set` put on top of a file."""

    house_rules: tuple[str, ...]
    settings: tuple[str, ...]

    def as_unpacked(self, scenario: str, reply: Reply) -> Layers:
        """With those that it came with. These go on top, as they would on the bundle."""
        note = note_of(scenario, reply.limits)
        if note is None or not is_same(note.scenario, scenario):
            return self
        flags = as_flags(note.house_rules, note.settings)
        reply.say(f"{scenario} keeps {flags}, as {note.path} says.")
        added = (it for it in self.house_rules if not any(is_same(e, it) for e in note.house_rules))
        return Layers((*note.house_rules, *added), with_settings(note.settings, self.settings))

    def warn_of_left_out(self, scenario: str | Path, reply: Reply) -> None:
        reply.report(left_out(scenario, self.house_rules, self.settings, reply.limits))

    def check(self, scenario: str | Path, reply: Reply) -> Game:
        """Load a game and tell of its mistakes."""
        game = open_game(scenario, self.house_rules, self.settings, reply.limits)
        self.warn_of_left_out(scenario, reply)
        reply.report(game.diagnostics)
        return game

    def open(self, scenario: str | Path, reply: Reply) -> Game:
        """The same, but an error ends the command."""
        game = self.check(scenario, reply)
        if game.errors:
            raise SkirmishError(*game.errors)
        return game


@frozen
class Playing:
    seed: int
    bots: Mapping[str, str]
    max_turns: int


def _pairs(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    for each in given:
        if not all(part.strip() for part in each.partition("=")):
            raise click.BadParameter(f"write {param.metavar}, not {each!r}")
    return given


def layered(body: Body) -> Body:
    """Adds `--with`, `--force` and `--set`, and hands them to the command as `layers`."""

    @with_house_rules
    @click.option(
        "--force",
        "forces",
        multiple=True,
        callback=_pairs,
        metavar="SIDE=FILE",
        help="Have a side fought by a force, in place of its own figures.",
    )
    @click.option(
        "--set",
        "settings",
        multiple=True,
        callback=_pairs,
        metavar="NAME=VALUE",
        help="Change a setting.",
    )
    @wraps(body)
    def command(
        house_rules: tuple[str, ...],
        forces: tuple[str, ...],
        settings: tuple[str, ...],
        **rest: Any,
    ) -> None:
        body(layers=Layers((*house_rules, *map(ForceFor, forces)), settings), **rest)

    return command


seed_option = click.option(
    "--seed",
    type=click.IntRange(0, SEEDS - 1),
    metavar="N",
    help="The same seed gives the same dice.",
)
bots_option = click.option(
    "--bot",
    "bots",
    multiple=True,
    callback=_pairs,
    metavar="SIDE=NAME",
    help="Who plays a side: standard, random, search, or other tactics of the rules.",
)
max_turns_option = click.option(
    "--max-turns",
    type=click.IntRange(1),
    default=MAX_TURNS,
    show_default=True,
    metavar="N",
    help="Leave a battle unfinished after this many turns.",
)


def seated(bots: tuple[str, ...]) -> dict[str, str]:
    return {side.strip(): bot.strip() for side, _, bot in (each.rpartition("=") for each in bots)}


def plays(body: Body) -> Body:
    """Adds `--seed`, `--bot` and `--max-turns` as `playing`, and all that `layered` does."""

    @seed_option
    @bots_option
    @max_turns_option
    @wraps(body)
    def command(seed: int | None, bots: tuple[str, ...], max_turns: int, **rest: Any) -> None:
        from skirmishlang.recorder import fresh_seed

        body(
            playing=Playing(fresh_seed() if seed is None else seed, seated(bots), max_turns), **rest
        )

    return layered(command)

"""The `skirmish` command. Each subcommand has a module, which is imported only when it is used."""

from __future__ import annotations

from importlib import import_module
from typing import Any

import click

from skirmishlang import build
from skirmishlang.cli.standard_output import guarded_output

# In the order in which a newcomer needs them.
_COMMANDS = (
    "run",
    "list",
    "new",
    "check",
    "test",
    "explain",
    "fmt",
    "simulate",
    "balance",
    "price",
    "odds",
    "play",
    "post",
    "campaign",
    "replay",
    "export",
    "sheet",
    "roster",
    "pack",
    "unpack",
    "diff",
    "playground",
    "lsp",
)


def _warn_of_repeats(command: click.Command | None, arguments: list[str]) -> None:
    """Click takes the last value of an option, and drops the others without a word."""
    given = [each.partition("=")[0] for each in arguments]
    for option in command.params if command else ():
        is_single = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
        if is_single and sum(map(given.count, option.opts)) > 1:
            name = max(option.opts, key=len)
            click.echo(f"warning: {name} takes one value, so only the last counts", err=True)


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        with guarded_output():
            return super().main(*arguments, **options)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if isinstance(command, click.Group) and rest:
            _warn_of_repeats(command.get_command(ctx, rest[0]), rest)
        else:
            _warn_of_repeats(command, rest)
        return name, command, rest

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_COMMANDS]  # Here `list` may be the module of that command.

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            from skirmishlang.names import closest

            if match := closest(cmd_name, _COMMANDS):
                ctx.fail(f"There is no command {cmd_name!r}. Did you mean {match}?")
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(
    package_name="skirmishlang", message=f"%(prog)s, version %(version)s ({build.description()})"
)
def main() -> None:
    """Play, test and share tabletop battles whose rules are text files.

    To see one, try: skirmish run old_wall
    """

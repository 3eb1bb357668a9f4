"""The public surface of whichever skirmishlang is imported, as lines of text.

Each line is one promise, and is worded so that an addition to the product only adds lines.
"""

import inspect
import json
import shlex
import shutil
import tempfile
from contextlib import chdir, contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from unittest import mock

import attrs
import click
from click.testing import CliRunner

import skirmishlang
from skirmishlang.cli import main
from skirmishlang.diagnostics import Report, Source
from skirmishlang.limits import Limits
from skirmishlang.shipped_files import shipped
from skirmishlang.syntax import ast
from skirmishlang.syntax import declarations as written
from skirmishlang.syntax.parser import parse
from skirmishlang.syntax.tables import tables

SOURCES = Path(__file__).resolve().parent / "sources"
_FEW = "--seed 1 --battles 6 --jobs 1"
# Between them these bring out every key of every command's --json.
JSON_COMMANDS = (
    "run first_blood --seed 1 --log battle.log",
    "replay battle.log",
    "export battle.log -o exported.skirm",
    "list",
    "new scenario fresh",
    "check missing.skirm",
    "test first_blood --seed 1",
    "explain old_wall melee_hit",
    "fmt ford.skirm",
    f"simulate ford.skirm {_FEW}",
    f"simulate ford.skirm {_FEW} --against weather",
    f"simulate ford.skirm {_FEW} --sweep melee_hit=3+,4+",
    f"balance ford.skirm {_FEW} --vary melee_hit=3+..4+",
    "price ford.skirm --seed 1 --battles 24 --jobs 1",
    "odds simplified --of 2d6",
    "odds simplified --of 'roll 300d100 * roll 300d100' --seed 1 --samples 5",
    "play ford.skirm --as Red --seed 1",
    "post start ford.skirm --as Red --seed 1 --save post.log",
    "new campaign border",
    "campaign start border.skirm border.ledger --seed 1",
    "campaign status border.ledger",
    "sheet ford.skirm -o sheet.html",
    "roster forces.csv --rules simplified",
    "pack ford.skirm",
    "unpack ford.skirmz unpacked",
    "diff ford.skirm --set melee_hit=3+ -o difference.skirm",
    "playground site",
)
# What docs/python.md promises of the objects that the API gives. The rest of them is private.
_RESULT = "seed turns outcome winner sides state_hash diagnostics"
ATTRIBUTES = {
    "load()": "diagnostics",
    "check()[0]": "severity code message help file line column",
    "run()": _RESULT,
    "replay()": _RESULT,
    "simulate()": "seed battles wins draws unfinished mean_turns intervals diagnostics",
    "odds()": "method unresolved mean chance_of outcomes",
    "odds().outcomes[0]": "value probability fraction",
    "SkirmishError": "diagnostics",
}


def _module(*names):
    """A private module, under whichever of its names this version has."""
    package = Path(skirmishlang.__file__).parent
    name = next(each for each in names if (package / f"{each.replace('.', '/')}.py").exists())
    return import_module(f"skirmishlang.{name}")


@contextmanager
def _among_the_sources():
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        shutil.copytree(SOURCES, ".", dirs_exist_ok=True)
        yield


def _commands(group=main, lead=""):
    context, found = click.Context(group), {}
    for name in group.list_commands(context):
        command = found[lead + name] = group.get_command(context, name)
        if isinstance(command, click.Group):
            found |= _commands(command, f"{lead}{name} ")
    return found


def commands():
    for name, command in ({"skirmish": main} | _commands()).items():
        flags = [each for each in command.params if isinstance(each, click.Option)]
        arguments = [each for each in command.params if each not in flags]
        needed = [each.opts[-1] for each in flags if each.required]
        count = sum(each.required for each in arguments)
        yield " and ".join([f"{name} needs {count} argument{'s' * (count != 1)}", *needed])
        for each in command.params:
            labels = each.opts if each in flags else [f"argument {arguments.index(each) + 1}"]
            for label in labels:
                is_switch = getattr(each, "is_flag", False)
                yield f"{name} {label} {'is a switch' if is_switch else 'takes a value'}"
                if each.multiple or each.nargs < 0:
                    yield f"{name} {label} may be repeated"
                for choice in getattr(each.type, "choices", ()):
                    yield f"{name} {label} may be {choice}"


def _paths(data, path=""):
    if isinstance(data, dict):
        for key, value in data.items():
            yield f"{path}.{key}"
            yield from _paths(value, f"{path}.{key}")
    elif isinstance(data, list):
        for item in data:
            yield from _paths(item, f"{path}[]")


def json_keys():
    site = _module("playground.site.build", "playground.site.building")
    # Building the site takes a minute and needs npm, and adds nothing to the answer.
    with _among_the_sources(), mock.patch.object(site, "build_site"):
        for command in JSON_COMMANDS:
            words = shlex.split(command)
            result = CliRunner().invoke(main, [*words, "--json"], input="")
            assert result.exit_code == (words[0] == "check"), f"{command}\n{result.output}"
            yield from (f"{words[0]} {path}" for path in _paths(json.loads(result.stdout)))


def _parameters(name, function):
    parameters = inspect.signature(function).parameters.values()
    needed = [each.name for each in parameters if each.default is each.empty]
    yield f"{name}() needs {', '.join(needed)}"
    for position, each in enumerate(parameters, 1):
        default = "" if each.default is each.empty else f"={each.default!r}"
        if each.kind is not each.POSITIONAL_ONLY:
            yield f"{name}() takes {each.name}{default} by name"
        if each.kind is not each.KEYWORD_ONLY:
            yield f"{name}() takes {each.name} in place {position}"


def api():
    for name in skirmishlang.__all__:
        yield f"skirmishlang.{name}"
        if inspect.isfunction(function := getattr(skirmishlang, name)):
            yield from _parameters(name, function)
    with _among_the_sources():
        Path("wrong.skirm").write_text('scenario "Wrong"\nuses nothing_of_this_name\n')
        game, odds = skirmishlang.load("ford.skirm"), skirmishlang.odds("simplified", "2d6")
        given = {
            "load()": game,
            "check()[0]": skirmishlang.check("wrong.skirm")[0],
            "run()": skirmishlang.run(game, seed=1, log="battle.log"),
            "replay()": skirmishlang.replay("battle.log"),
            "simulate()": skirmishlang.simulate(game, 2, seed=1),
            "odds()": odds,
            "odds().outcomes[0]": odds.outcomes[0],
        }
        try:
            skirmishlang.load("wrong.skirm")
        except skirmishlang.SkirmishError as failure:
            given["SkirmishError"] = failure
    for label, thing in given.items():
        yield from (f"{label}.{name}" for name in ATTRIBUTES[label].split() if hasattr(thing, name))
    yield from _parameters("odds().chance_of", odds.chance_of)


def built_ins():
    for name, forms in _module("builtins.registry", "library.registry").BUILTINS.items():
        # The names that start with $ are the checker's own, and nobody can write them.
        for form in () if name.startswith("$") else forms:
            yield f"{form.signature} -> {form.gives}"


def keywords():
    return sorted(tables().spellings)


def limits():
    return attrs.fields_dict(Limits)


def shipped_names():
    listed = json.loads(CliRunner().invoke(main, ["list", "--json"]).stdout)
    return (f"{each['name']} is in {shelf}" for shelf in listed for each in listed[shelf])


@cache
def _tree(path):
    return parse(Source(path.name, path.read_text("utf-8")), Report(), Limits()).declarations


def _files(path, with_used):
    """The file and its parts. A name may also move into a shipped file that it uses."""
    yield path
    for name in (n for each in _tree(path) if isinstance(each, written.Uses) for n in each.names):
        if name.quoted:
            yield from _files(path.parent / name.text, with_used)
        elif with_used:
            yield from _files(shipped("stdlib")[name.key], with_used)


def _type(name):
    return name.name.text + (f" of {_type(name.item)}" if name.item else "")


def _asks(node):
    if isinstance(node, ast.Ask) and node.name:
        yield node.name.text
    parts = attrs.astuple(node, recurse=False) if isinstance(node, ast.Node) else node
    for part in parts if isinstance(parts, tuple) else ():
        yield from _asks(part)


def _declared(node):
    if isinstance(node, written.Amendment):
        yield from _declared(node.declaration) if node.kind == "add" else ()
        return
    kind = {
        written.Setting: "setting",
        written.WordKind: "kind",
        written.Die: "die",
        written.Deck: "deck",
        written.Table: "table",
        written.Value: "define",
        written.Tactics: "tactics",
        written.Modifier: "modifier",
        written.Trigger: "trigger",
        written.NewPhase: "phase",
    }.get(type(node))
    if isinstance(node, written.Field | written.Template | written.Routine):
        # Neither of these changes what a file may write.
        kind = node.kind.removeprefix("shared ").removeprefix("quiet ")
    if isinstance(node, written.Field | written.Value):
        name = ".".join(each.text for each in (node.dotted.owner, node.dotted.name) if each)
    elif kind and node.name:
        name = node.name.span.text
    else:
        return
    if parameters := getattr(node, "parameters", None):
        name += f"({', '.join(f'{each.name.text}: {_type(each.type)}' for each in parameters)})"
    yield f"{kind} {name}"
    yield from (f"{kind} {name} has {word.text}" for word in getattr(node, "words", ()))
    yield from (f"{kind} {name} asks for {choice}" for choice in _asks(node))


def stdlib(with_used=True):
    for name, path in shipped("stdlib").items():
        for file in _files(path, with_used):
            yield from (f"{name}: {line}" for node in _tree(file) for line in _declared(node))


PARTS = {
    "command": commands,
    "json": json_keys,
    "api": api,
    "built-in": built_ins,
    "keyword": keywords,
    "limit": limits,
    "shipped": shipped_names,
    "stdlib": stdlib,
}


def released(part):
    """What goes on the list of a release. Each name of stdlib/ stands once, under its own file."""
    return list(dict.fromkeys(stdlib(with_used=False) if part == "stdlib" else PARTS[part]()))

"""docs/built-ins.md is made from the built-ins' own help. SKIRMISH_UPDATE=1 writes it afresh."""

import inspect
import os
from pathlib import Path

from skirmishlang.builtins import BUILTINS
from skirmishlang.program.code import Notation
from skirmishlang.program.types import VOID

PAGE = Path(__file__).parents[2] / "docs" / "built-ins.md"
OPENING = """# Built-ins

What every file can use without declaring it. `skirmish explain old_wall NAME` shows one with its
types. `T` is any type. Those with a star roll dice or change something, so a `define`, a
`require`, a `modify` and tactics cannot use them.

Every file also has the rules and values of [`stdlib/core.skirm`](../stdlib/core.skirm): `wound`,
`remove`, `can_see`, `in_cover`, `height_of`, `whole_board`, `board_centre`, the four edges, the
eight bearings, and the types of terrain.
"""
HEADINGS = {
    "pieces": "The battle",
    "model": "Of a model",
    "unit": "Of a unit",
    "side": "Of a side",
    "other": "Of other things",
    "spatial": "Measuring and sight",
    "cells": "Hexes and squares",
    "moving": "Moving",
    "campaigns": "Between the battles of a campaign",
    "dice": "Dice and cards",
    "lists": "Lists",
    "arithmetic": "Numbers",
}


def heading_of(builtin):
    owner, is_field, _ = builtin.name.partition(".")
    if is_field:
        return owner if owner in ("model", "unit", "side") else "other"
    return builtin.topic


def row(forms):
    """One for all the forms that share a function."""
    first, calls = forms[0], []
    for form in forms:
        names = ", ".join(name for name, _ in form.parameters)
        calls.append(
            f"`{form.name}({names})`" if names and "." not in form.name else f"`{form.name}`"
        )
    gives = list(dict.fromkeys(str(form.gives) for form in forms if form.gives != VOID))
    star = "\\*" if first.effect == "acts" else ""
    shown = ", ".join(gives) if len(gives) < 4 else "Of the same type as `among`"
    return f"| {', '.join(dict.fromkeys(calls))}{star} | {shown} | {first.help} |"


def test_the_page_lists_every_built_in():
    sections = {key: {} for key in HEADINGS}
    for name, forms in BUILTINS.items():
        if forms[0].notation in (Notation.CALL, Notation.FIELD):
            for form in forms:
                sections[heading_of(form)].setdefault((name, form.run), []).append(form)
    text = OPENING
    for key, entries in sections.items():
        text += f"\n## {HEADINGS[key]}\n\n| Name | Gives | Meaning |\n|---|---|---|\n"
        text += "".join(row(forms) + "\n" for forms in entries.values())
    if os.environ.get("SKIRMISH_UPDATE"):
        PAGE.write_text(text, "utf-8")
    assert PAGE.read_text("utf-8") == text


def test_each_built_in_takes_what_its_signature_says():
    for form in (form for forms in BUILTINS.values() for form in forms):
        signature = inspect.signature(form.run) if inspect.isfunction(form.run) else None
        if signature:
            signature.bind(*[None] * (form.takes_referee + len(form.parameters)))
            assert (list(signature.parameters)[:1] == ["referee"]) == form.takes_referee, form.name

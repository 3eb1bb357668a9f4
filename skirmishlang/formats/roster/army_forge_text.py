"""Turns the text that Army Forge shares into the tree of its JSON, so one reader serves both."""

from __future__ import annotations

import re
from typing import Any

from skirmishlang.diagnostics import Fault
from skirmishlang.formats.roster.brackets import PRICE, amount
from skirmishlang.formats.roster.documents import Record
from skirmishlang.formats.roster.text_lines import plain_line, split_items
from skirmishlang.limits import Limits
from skirmishlang.names import clipped

_UNIT = re.compile(
    r"(?:(?P<copies>\d\d?)x )?(?P<name>.+?) \[(?P<size>\d{1,9})\]"
    r" Q(?P<quality>\d)\+ D(?P<defense>\d)\+(?P<rest>.*)"
)
_ITEM = re.compile(
    r'(?:(?P<count>\d{1,9})x )?(?:(?P<range>\d{1,3})" )?'
    r"(?P<name>[^(]*[^( ]) ?(?:\((?P<inside>.*)\))?"
)
_ATTACKS = re.compile(r"A(\d{1,3})")
_RANGE = re.compile(r"""(\d{1,3})(?:["”″]|'')""")
_DEEPEST = 4


def army_forge_tree(text: str, limits: Limits) -> Record | None:
    """None if the text is not Army Forge's."""
    lines = [plain_line(each) for each in text.split("\n")]
    if not any(map(_UNIT.fullmatch, lines)):
        return None
    top: dict[str, Any] = {"units": []}
    notes, last, joining = [], list[dict[str, Any]](), list[dict[str, Any]]()
    for line in lines:
        if found := _UNIT.fullmatch(line):
            numbers = range(len(top["units"]), len(top["units"]) + int(found["copies"] or 1))
            pattern = _unit(found)
            last = [pattern | {"selectionId": f"unit {n}", "loadout": []} for n in numbers]
            for hero, host in zip(joining, last, strict=False):
                hero["joinToUnit"] = host["selectionId"]
            top["units"] += last
            joining = []
            if len(top["units"]) > limits.models:
                raise limits.exceeded("models", "this list has too many units")
        elif "joined to" in line.lower():
            joining = last
        elif last and _ATTACKS.search(line) and "(" in line:
            weapons = [{"count": 1} | _item(each) for each in split_items(line)]
            for unit in last:
                unit["loadout"] += weapons
        elif line.startswith("++") and "name" not in top:
            top["name"] = re.split(r" \(v\d| \[", line.strip("+ "))[0]
            if price := PRICE.search(line):
                top["listPoints"] = float(amount(price[1]))
            notes.append(line.strip("+ "))
        elif line:
            notes.append(line)
    return Record(top | {"description": "; ".join(notes)})


def _unit(found: re.Match[str]) -> dict[str, Any]:
    unit: dict[str, Any] = {key: found[key] for key in ("name", "size", "quality", "defense")}
    unit["rules"] = []
    for part in filter(None, map(str.strip, found["rest"].split("|"))):
        if price := PRICE.fullmatch(part):
            unit["cost"] = float(amount(price[1]))
        elif experience := re.fullmatch(r"(\d{1,9}) ?XP", part):
            unit["xp"] = experience[1]
        else:
            unit["rules"] += map(_item, split_items(part))
    return unit


def _item(text: str, depth: int = 0) -> dict[str, Any]:
    if depth > _DEEPEST:
        raise Fault("bad-list", f"there are too many brackets in `{clipped(text)}`")
    if (found := _ITEM.fullmatch(text)) is None:
        return {"name": text}
    item: dict[str, Any] = {key: found[key] for key in ("name", "count", "range") if found[key]}
    parts = split_items(found["inside"] or "")
    if any(map(_ATTACKS.fullmatch, parts)):
        item["specialRules"] = []
        for part in parts:
            if stat := _ATTACKS.fullmatch(part) or _RANGE.fullmatch(part):
                item["attacks" if stat.re is _ATTACKS else "range"] = stat[1]
            else:
                item["specialRules"].append(_item(part, depth + 1))
    elif len(parts) == 1 and re.fullmatch(r"\+?\d+", parts[0]):
        item["rating"] = parts[0]
    elif parts:
        item["content"] = [_item(each, depth + 1) for each in parts]
    return item

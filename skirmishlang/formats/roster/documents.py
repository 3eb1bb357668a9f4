"""Reads XML and JSON into one shape of tree, under the limits on nesting."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from attrs import frozen

from skirmishlang.diagnostics import Fault
from skirmishlang.formats.roster.excerpts import tidied
from skirmishlang.limits import Limits
from skirmishlang.names import clipped

TEXT = "$text"  # New Recruit's JSON has the text of an element under this key.
_MARKUP = re.compile(r"\*\*|\^\^")
_NUMBER = re.compile(r"[+-]?[0-9]{1,9}(\.[0-9]{1,20})?")
_AGAIN = "export it again from the program that made it"


@frozen(eq=False)
class Record:
    """An element or an object. What it lacks is empty, and what is of the wrong sort is a Fault."""

    fields: dict[str, Any]

    def text(self, *keys: str) -> str:
        """That of the first of these keys to have any."""
        for key in keys:
            if isinstance(value := self.fields.get(key), dict):
                value = value.get(TEXT)
            if isinstance(value, str | int | float) and (
                found := tidied(_MARKUP.sub("", str(value)))
            ):
                return found
        return ""

    def number(self, key: str) -> Fraction | None:
        if self.fields.get(key) in (None, ""):
            return None
        if not _NUMBER.fullmatch(text := self.text(key)):
            raise self._damaged(key, "a number")
        return round(Fraction(text), 4)

    def count(self, key: str, usual: int = 1) -> int:
        found = self.number(key)
        if found is not None and (found < 0 or found.denominator != 1):
            raise self._damaged(key, "a whole number")
        return usual if found is None else int(found)

    def part(self, key: str) -> Record:
        value = self.fields.get(key)
        return Record(value if isinstance(value, dict) else {})

    def each(self, key: str) -> list[Record]:
        found = self.fields.get(key) or []
        if isinstance(found, dict) and not found.get(TEXT, "?").strip():
            return []  # It is an element with nothing in it.
        if not isinstance(found, list) or not all(isinstance(e, dict | str) for e in found):
            raise self._damaged(key, "a list")
        return [Record(each if isinstance(each, dict) else {"name": each}) for each in found]

    def _damaged(self, key: str, wanted: str) -> Fault:
        whose = f" of {clipped(name)}" if (name := self.text("name")) else ""
        return Fault("bad-list", f"this list is damaged: `{key}`{whose} is not {wanted}", _AGAIN)


def read_json(text: str, limits: Limits) -> Record:
    try:
        top = json.loads(text)
    except RecursionError:
        raise _too_deep(limits) from None
    except ValueError as failure:
        where = f" at line {failure.lineno}" if isinstance(failure, json.JSONDecodeError) else ""
        raise Fault("bad-list", f"this JSON is damaged or cut short{where}", _AGAIN) from None
    level = [top]
    for _ in range(limits.nesting):
        if not (level := [part for each in level for part in _parts(each)]):
            return Record(top if isinstance(top, dict) else {})
    raise _too_deep(limits)


def _parts(value: Any) -> Iterator[Any]:
    yield from (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    )


def read_xml(text: str, limits: Limits) -> tuple[str, Record]:
    """The name of its root, and the tree. `<costs><cost/></costs>` becomes a list, as in JSON."""
    from defusedxml import DefusedXmlException, ElementTree  # type: ignore[import-untyped]

    above: list[list[tuple[str, Any]]] = [[]]
    try:
        for event, element in ElementTree.iterparse(
            io.StringIO(text), ("start", "end"), forbid_dtd=True
        ):
            if event == "start":
                above.append([])
                if len(above) > limits.nesting + 1:
                    raise _too_deep(limits)
                continue
            tag, parts = element.tag.rpartition("}")[2], above.pop()
            is_list = parts and len(above) > 1 and tag.endswith("s") and not element.attrib
            fields = {TEXT: element.text or "", **dict(parts), **element.attrib}
            above[-1].append((tag, [part for _, part in parts] if is_list else fields))
    except DefusedXmlException:
        message = "this XML declares a document type, which no army list does, so it is not read"
        raise Fault("bad-list", message, _AGAIN) from None
    except ElementTree.ParseError as failure:
        message = f"this XML is damaged or cut short at line {failure.position[0]}"
        raise Fault("bad-list", message, _AGAIN) from None
    tag, fields = above[0][0]
    return tag, Record(fields)


def _too_deep(limits: Limits) -> Fault:
    return limits.exceeded("nesting", "this list is nested too deeply")

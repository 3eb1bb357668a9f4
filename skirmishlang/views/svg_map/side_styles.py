"""How a side looks. Each has a shape and a line of its own, for those who cannot use the colour."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle
from math import pi

from attrs import frozen
from markupsafe import Markup

from skirmishlang.board.pieces import Side
from skirmishlang.names import key_of
from skirmishlang.views.svg_map.elements import INK, PAPER, number, tag

_COLOURS = {
    "blue": "#1d4684",
    "red": "#b5301c",
    "purple": "#6a3a92",
    "green": "#1c6234",
    "brown": "#7d4e1c",
    "pink": "#b02c74",
    "black": "#24262a",
    "grey": "#565d66",
    "orange": "#b85400",
    "gold": "#8f6d00",
}
_SHADES = {"gray": "grey", "tan": "brown", "khaki": "brown", "yellow": "gold", "white": "grey"}
_DASHES = (None, "7 4", "2 4", "10 3 2 3", "14 6", "4 2")
# A trim is all at the rim, so that the letters have the whole middle to themselves.
_BASES = [(pattern, trim) for trim in ("", "ring", "notches") for pattern in ("solid", "hollow")]
_NOTCHES = 4


@frozen
class Livery:
    colour: str
    pattern: str
    dashes: str | None = None
    trim: str = ""

    @property
    def letters(self) -> str:
        return self.colour if self.pattern == "hollow" else PAPER

    def base(self, across: float, deep: float | None = None) -> Markup:
        """Round, or with `deep` oblong. Its rim lies inside it, so that it is true to scale."""
        half, is_pale = min(across, deep or across) / 2, self.pattern == "hollow"

        def outline(inset: float, width: float, fill: str = "none", **look: object) -> Markup:
            look = {"fill": fill, **look, "stroke_width": half * width}
            if deep is None:
                return tag("circle", r=half * (1 - inset), **look)
            wide, tall = across - 2 * half * inset, deep - 2 * half * inset
            return tag("rect", x=-wide / 2, y=-tall / 2, width=wide, height=tall, **look)

        if self.trim == "ring":
            fill, edge = (PAPER, self.colour) if is_pale else (self.colour, INK)
            return outline(0.04, 0.08, fill, stroke=edge) + outline(0.17, 0.07, stroke=self.letters)
        rim = 0.24 if is_pale else 0.1
        fill, edge = (PAPER, self.colour) if is_pale else (self.colour, "#00000080")
        base = outline(rim / 2, rim, fill, stroke=edge)
        if self.trim == "notches":
            gap, each = half * 0.45, half * 0.88 * 2 * pi / _NOTCHES
            cuts = {"stroke_dasharray": f"{number(gap)} {number(each - gap)}"}
            base += outline(0.12, 0.26, stroke=PAPER, stroke_linecap="butt", **cuts)
        return base


NOBODYS = Livery("#6b665a", "hollow")


def liveries_of(sides: Sequence[Side]) -> tuple[Livery, ...]:
    """A side that is named for a colour wears it."""
    named = [_colour_in(side.name) for side in sides]
    spare = cycle([each for each in _COLOURS.values() if each not in named] or _COLOURS.values())
    styles = cycle(zip(_BASES, _DASHES, strict=True))
    return tuple(
        Livery(colour or next(spare), pattern, dashes, trim)
        for colour, ((pattern, trim), dashes) in zip(named, styles, strict=False)
    )


def _colour_in(name: str) -> str | None:
    words = (word.removesuffix("s") for word in key_of(name[:80]).split("_"))
    return next(filter(None, (_COLOURS.get(_SHADES.get(word, word)) for word in words)), None)


def chip(*drawing: Markup) -> Markup:
    """A drawing 20 across as a picture of its own, to stand in a line of text."""
    return tag("svg", *drawing, class_="chip", viewBox="-11 -11 22 22", aria_hidden="true")

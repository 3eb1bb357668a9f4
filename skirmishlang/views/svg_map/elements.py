"""Writes the elements of an SVG picture."""

from __future__ import annotations

from collections.abc import Iterable

from markupsafe import Markup, escape

from skirmishlang.geometry.shapes import XY

INK, PAPER, ALARM = "#26241f", "#fffdf8", "#ffcf3d"


def number(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}".rstrip("0").rstrip(".")


def points(corners: Iterable[XY]) -> str:
    return " ".join(f"{number(x)},{number(y)}" for x, y in corners)


def translate(x: float, y: float) -> str:
    return f"translate({number(x)} {number(y)})"


def tag(name: str, /, *children: object, **attributes: object) -> Markup:
    """`stroke_width` is written `stroke-width`, and `class_` is `class`. All text is escaped."""
    opening = name + "".join(
        f' {key.strip("_").replace("_", "-")}="{number(it) if type(it) is float else escape(it)}"'
        for key, it in attributes.items()
        if it is not None
    )
    inside = Markup().join(children)  # type: ignore[arg-type]
    return Markup(f"<{opening}>{inside}</{name}>" if inside else f"<{opening}/>")


def lettering(words: str, x: float, y: float, size: float, **look: object) -> Markup:
    """Centred on a point. Not every viewer knows `dominant-baseline`, so it is moved by hand."""
    return tag("text", words, x=x, y=y + size * 0.35, font_size=size, **look)


def label(words: str, x: float, y: float, size: float, **look: object) -> Markup:
    """Lettering with a pale rim, which can be read on any ground."""
    rim = {"stroke": PAPER, "stroke_width": size / 4, "stroke_opacity": 0.85}
    return lettering(words, x, y, size, **rim, paint_order="stroke", **look)

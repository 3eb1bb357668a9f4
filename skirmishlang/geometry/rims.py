"""The circles and segments that bound an area. The best free spot is where two of them cross."""

from __future__ import annotations

from math import sqrt

from skirmishlang.geometry.shapes import XY, Segment, crossing, direction, length, on_segment

Ring = tuple[float, float, float]  # centre and radius
Rim = Ring | Segment


def nearest_on(rim: Rim, x: float, y: float) -> XY:
    if len(rim) == 4:
        return on_segment(x, y, *rim)
    cx, cy, radius = rim
    ux, uy = direction(x - cx, y - cy)
    return cx + ux * radius, cy + uy * radius


def to_rim(rim: Rim, x: float, y: float) -> float:
    px, py = nearest_on(rim, x, y)
    return length(px - x, py - y)


def junctions(a: Rim, b: Rim) -> tuple[XY, ...]:
    if len(a) == 3:
        return ring_junctions(*a, *b) if len(b) == 3 else _ring_and_segment(a, b)
    if len(b) == 3:
        return _ring_and_segment(b, a)
    point = crossing(a, b)
    return () if point is None else (point,)


def ring_junctions(
    ax: float, ay: float, a_radius: float, bx: float, by: float, b_radius: float
) -> tuple[XY, ...]:
    dx, dy = bx - ax, by - ay
    square = dx * dx + dy * dy
    if square < 1e-18:
        return ()
    along = (square + a_radius * a_radius - b_radius * b_radius) / (square + square)
    across = a_radius * a_radius / square - along * along
    if across < -1e-12:
        return ()
    across = sqrt(across) if across > 0.0 else 0.0
    x, y = ax + dx * along, ay + dy * along
    return (x - dy * across, y + dx * across), (x + dy * across, y - dx * across)


def _ring_and_segment(ring: Ring, segment: Segment) -> tuple[XY, ...]:
    cx, cy, radius = ring
    ax, ay, bx, by = segment
    ux, uy = direction(bx - ax, by - ay)
    along, across = (cx - ax) * ux + (cy - ay) * uy, (cx - ax) * uy - (cy - ay) * ux
    square = radius * radius - across * across
    if square < -1e-12:
        return ()
    half, size = sqrt(max(square, 0.0)), length(bx - ax, by - ay)
    return tuple(
        (ax + ux * t, ay + uy * t) for t in (along - half, along + half) if 0.0 <= t <= size
    )

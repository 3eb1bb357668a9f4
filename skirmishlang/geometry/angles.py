"""Compass bearings, by our own series: the platforms' trigonometry differs in the last digit."""

from math import pi, sqrt


def bearing(ax: float, ay: float, bx: float, by: float) -> float:
    """Degrees clockwise from north (+y) of b as seen from a, from 0 up to 360."""
    dx, dy = bx - ax, by - ay
    east, north = abs(dx), abs(dy)
    if east == north:
        angle = 45.0 if east else 0.0
    elif east < north:
        angle = _arctangent(east / north)
    else:
        angle = 90.0 - _arctangent(north / east)
    if dy < 0.0:
        angle = 180.0 - angle
    if dx < 0.0:
        angle = 360.0 - angle
    return angle if angle < 360.0 else 0.0


def heading(degrees: float) -> tuple[float, float]:
    """One inch along a bearing."""
    quarters, angle = divmod(degrees % 360.0, 90.0)
    if angle == 45.0:
        x = y = sqrt(0.5)
    elif angle < 45.0:
        x, y = _sine_and_cosine(angle)
    else:
        y, x = _sine_and_cosine(90.0 - angle)
    for _ in range(int(quarters)):
        x, y = y, 0.0 - x
    return x, y


def _arctangent(slope: float) -> float:
    for _ in range(2):  # halving the angle twice makes the series short
        slope /= 1.0 + sqrt(1.0 + slope * slope)
    total = 0.0
    for odd in range(25, 0, -2):
        total = 1.0 / odd - slope * slope * total
    return slope * total * 720.0 / pi


def _sine_and_cosine(degrees: float) -> tuple[float, float]:
    if not degrees:
        return 0.0, 1.0
    radians = degrees * pi / 180.0
    square = radians * radians
    sine = cosine = 1.0
    for even in range(18, 0, -2):
        sine = 1.0 - square * sine / (even * (even + 1))
        cosine = 1.0 - square * cosine / (even * (even - 1))
    return radians * sine, cosine

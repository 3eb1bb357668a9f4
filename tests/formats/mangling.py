"""Seeded ways to spoil a file: as bytes, and as the JSON that it holds.

SKIRMISH_FUZZ_ROUNDS sets how many files each test tries, and SKIRMISH_FUZZ_FROM the first seed.
"""

import copy
import os

TEXTS = ["", " ", "a", "..", "/", "a/b", "\ud800", "\x1b[2J", "[/bold]", "</script>", "{", "x=("]
NUMBERS = [-1, 0, 1, 2, 7, 1000, 10**9, 10**30, 10**400, 0.0, 0.5, -3.0, 1e-300, 9e4, 1e17]
VALUES = [
    *(None, True, [], {}, [[]], [None], "a" * 5000, float("nan"), {"endless": True}),
    *({"fraction": [10**400, 3]}, {"fraction": [10**400 + 1, 2]}, {"target": 10**400}),
    *({"point": [1e17, -1e17]}, {"circle": [1.0, 1.0, 0.0]}, {"polygon": [[1.0, 1.0]] * 3}),
    *({"model": 0}, {"unit": 0}, {"side": 0}, {"terrain": 0}, {"word": ""}, {"card": "joker"}),
    {"dice": [-1, 10**30, "", 0, 10**400, [], [], 5]},
]


def seeds(usual):
    first = int(os.environ.get("SKIRMISH_FUZZ_FROM", 0))
    return range(first, first + int(os.environ.get("SKIRMISH_FUZZ_ROUNDS", usual)))


def mangled_bytes(data, chance):
    """Both ends get more than their share, since that is where a format keeps its structure."""
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        at = chance.choice(
            [chance.randrange(len(data)), -chance.randint(1, 400), chance.randrange(50)]
        )
        patch = chance.choice([chance.randbytes(1), b"\xff" * 4, b"", b"9"])
        data[at : at + chance.choice([0, 1, 1, 1, 4])] = patch
    return bytes(data)


def places(data):
    """Each (container, key) in some JSON."""
    for key in list(data) if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from places(data[key])


def mangle_json(data, chance, others=()):
    """Changes one place, mostly to a value of its own type, which gets past the first checks."""
    if not (found := list(places(data))):
        return
    holder, key = chance.choice(found)
    old, how = holder[key], chance.random()
    nearby = [each[name] for each, name in (*found, *places(list(others)))]
    if how < 0.1:
        del holder[key]
    elif how < 0.15 and isinstance(holder, list):
        holder += copy.deepcopy([old] * chance.choice([1, 50]))
    elif how < 0.15:
        holder[chance.choice(TEXTS) + key] = holder.pop(key)
    else:
        pool = chance.choice([nearby, [*TEXTS, *NUMBERS, *VALUES]])
        alike = [each for each in pool if type(each) is type(old)]
        holder[key] = copy.deepcopy(chance.choice(alike if alike and how < 0.7 else pool))

"""A small campaign, and a small game by post."""

from tests.playground.asking import work_of

CAMPAIGN = """\
campaign "Feud"
uses simplified
set check_forces = no
players:
    Ann: "otters.skirm"
    Bob: "stoats.skirm"
    Cat: "voles.skirm"
    Dan: "rats.skirm"
scenarios:
    Yard: "yard.skirm"
lasts 2 rounds
at start of round:
    meet(all of in_turn, Yard)
setting price = 5
lasting state side.gold = 10
lasting state model.kills = 0
state side.sacks = 0
    "How many sacks it came away with."
aftermath:
    for each side in sides:
        pay
phase pay:
    for each model in side.roster:
        add count(model.victims) + 10 * count(model.cargo) to model.kills
    add roll 2d6 + 100 * side.sacks to side.gold
    offer recruit to side
action recruit(side: Side):
    "A Chump costs {price} gold."
    take price from side.gold
    hire(side, Chump)
tactics standard:
    recruit: never
"""
YARD = """\
scenario "Yard"
uses "a.skirm"
marker Chest
board 12" x 12":
    Box: Chest at (6, 6)
lasts 1 turns
at end of turn:
    for each side in sides:
        set side.sacks = 0
side West:
    One: Chump at (2, 6)
side East:
    Two: Chump at (10, 6)
"""


def force(name, *figures):
    lines = "".join(f"    {each}: Chump\n" for each in figures)
    return f'force "{name}"\nuses simplified\nside {name}:\n{lines}'


def feud(text=CAMPAIGN):
    return work_of(
        text,
        yard=YARD,
        otters=force("Otters", "Slick", "Holt"),
        stoats=force("Stoats", "Fang"),
        voles=force("Voles", "Dig"),
        rats=force("Rats", "Gnaw"),
    )

"""A small game and a campaign of it, whose battles take a few milliseconds."""

from pathlib import Path

from skirmishlang.campaign.ledger import parse_ledger

GAME = """ruleset "Scrap"
uses last_side_standing
turn:
    for each side in sides:
        brawl
stat hits_on = 4+
profile Brawler:
    wounds = 1
profile Chief:
    wounds = 2
gear Club:
    hits_on = 3+
keyword Tough(toughness: Number)
marker Chest
phase brawl:
    offer punch to each of side.models
action punch(model: Model, target: Model in model.enemies):
    if roll d6 is model.hits_on + target.toughness:
        wound(target, 1)
tactics standard:
    punch: always
"""
SCENARIO = """scenario "The Yard"
uses "scrap.skirm"
board 24" x 24":
    Loot: 2 Chest at (12, 12)
side Left:
    zone = rectangle (0, 0) to (24, 8)
side Right:
    zone = rectangle (0, 16) to (24, 24)
lasts 2 turns
"""
HEAD = """campaign "Club Nights"
uses "scrap.skirm"
players:
{players}
scenarios:
    Yard: "yard.skirm"
"""
RULES = """
lasts 3 rounds
at start of round:
    meet(all of in_turn, Yard)
lasting state side.gold = 10
lasting state model.experience = 0
aftermath:
    for each side in sides:
        injuries, pay
phase injuries:
    for each model in side.casualties:
        if roll d6 = 1:
            kill(model)
    for each model in side.roster:
        add count(model.victims) to model.experience
phase pay:
    add 5 + 10 * sum(count(model.cargo) for each model in side.roster) to side.gold
    offer buy, recruit to side
action buy(side: Side, model: Model in side.roster):
    require side.gold >= 15 else "{side} have only {side.gold} gold"
    require model has no Club else "{model} has one"
    take 15 from side.gold
    add Club to model.gear
action recruit(side: Side):
    require side.gold >= 20 else "{side} have only {side.gold} gold"
    take 20 from side.gold
    hire(side, Brawler)
tactics standard:
    buy: always
    recruit: never
"""
FORCES = ("Reds", "Blues", "Greens", "Golds", "Greys", "Pinks", "Tans", "Teals")


def force(name, more=""):
    one = name.removesuffix("s")
    return (
        f'force "The {name}"\nuses "scrap.skirm"\nside {name}:\n'
        f'    "{one} Chief": Chief\n    "{one} Mob": 2 Brawler\n{more}'
    )


def write(rules=RULES, players=4, scenario=SCENARIO, folder=Path()):
    """The files, with the campaign in club.skirm."""
    names = [*FORCES, *(f"Team{n}s" for n in range(players))][:players]
    listed = "\n".join(f'    P{n}: "{name}.skirm"' for n, name in enumerate(names, 1))
    head = HEAD.format(players=listed) if names else HEAD.replace("players:\n{players}\n", "")
    files = {"scrap": GAME, "yard": scenario, "club": head + rules}
    for name, text in (files | {name: force(name) for name in names}).items():
        (folder / f"{name}.skirm").write_text(text, "utf-8")


class Club:
    """The `campaign` commands, on one ledger."""

    def __init__(self, skirmish, ledger="club.ledger"):
        self.skirmish, self.ledger = skirmish, ledger

    def start(self, rules=RULES, *options, **more):
        write(rules, **more)
        self.skirmish("campaign", "start", "club.skirm", self.ledger, "--seed", 1, *options)
        return self

    def __call__(self, verb, *arguments, **options):
        return self.skirmish("campaign", verb, self.ledger, *arguments, **options)

    def enter(self, text, *arguments, **options):
        Path("result.txt").write_text(text, "utf-8")
        return self("enter", "result.txt", *arguments, **options)

    def refused(self, verb, *arguments):
        """The first error of a command, which must leave the ledger as it was."""
        before = self.bytes
        call = self.enter if verb == "text" else lambda *rest, **more: self(verb, *rest, **more)
        said = call(*arguments, "--json", status=1).json["diagnostics"]
        assert self.bytes == before
        return next(each for each in said if each["severity"] == "error")

    @property
    def bytes(self):
        return Path(self.ledger).read_bytes()

    @property
    def season(self):
        return parse_ledger(self.bytes, self.ledger)[1]

    @property
    def status(self):
        return self("status", "--json").json

    @property
    def pairings(self):
        return [tuple(each["forces"]) for each in self.status["to_fight"]]

    def figures(self, name):
        return {each["name"]: each for each in self.status["forces"][name]["figures"]}

    def value(self, name, field):
        return self.status["forces"][name]["values"].get(field)

    def finish(self):
        while not self("fight", "--json").json["is_over"]:
            pass

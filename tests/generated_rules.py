"""Small rules made up by chance, which roll and draw in every way that people write."""

from random import Random

HEAD = """scenario "Generated"
profile Grunt:
    wounds = 2
state score = 0
state other = 0
state scratch = 0
state kept: List of Number = []
state held: List of Card = []
state model.marks = 0
deck pack = [AH, 2H, 2S, KD, joker]
deck chits = [1, 2, 1, 3]
define bar = if score > 1 then 3 else 2
define good(dice: List of Number, needed: Number) = every d in dice where d >= needed
define beats(one: Card, two: Card) = one = joker or one.rank > two.rank
define tally(dice: List of Number):
    let found = 0
    for each d in dice:
        if d = 3:
            add 2 to found
        else if d = 2:
            take 1 from found
    give found
table graded:
    | 1 | 0 |
    | 2 | roll d2 |
    | otherwise | 3 |
rule burst(left: Number):
    if left <= 0 or roll d2 = 1:
        give 0
    give 1 + burst(left - 1)
rule handful(how_many: Number):
    if how_many = 0:
        give [2]
    give handful(how_many - 1) + roll d3
rule three_dice(least: Number):
    give every d in rolls(3, d3) where d >= least
rule one_by_one(dice: List of Number):
    for each d in dice:
        if d > 1:
            set other = other * 2 + d
rule hurt(unit: Unit, hits: Number):
    let strength = hits
    repeat hits times:
        if unit.size > 0:
            wound(ask unit.side to choose casualty from unit.models, 1)
tactics standard:
    hurt: prefer highest casualty.wounds * (if strength > 1 then 1 else -1)
    strike: prefer nearest
    jab when score < 3: always
victory alone:
    for each side in sides where count(side.enemies) = 0:
        win(side)
board 12" x 12"
side Red:
    Reds: 2 Grunt at (2, 2)
side Blue:
    Blues: 2 Grunt at (2, 8)
turn: first_part, second_part
"""
VALUE = (
    "[score, other, Reds.wounds, Blues.wounds, Blues.size, Reds.roster[1].wounds, count(pack), "
    "Blues.roster[1].marks, if winner = Red then 1 else 0{more}]"
)
OPENINGS = {
    "numbers": ("n!", ["roll d3", "roll d4", "burst(3)"]),
    "lists": ("ns!", ["rolls(3, d3)", "rolls(2, d2)", "rolls(roll d2, d3)", "three_dice(1)"]),
    "cards": ("c!", ["draw from pack", "draw from pack"]),
}


class Writer:
    def __init__(self, seed):
        self.random = Random(seed)
        self.luck = self.random.randint(1, 4)  # Plain enumeration must be able to keep up.
        self.names = 0
        self.likes = self.random.choice(["lists", "lists", "cards", "numbers"])

    def one_of(self, *ways):
        way = self.random.choice([each for each in ways if each])
        return way() if callable(way) else way

    def lucky(self, cost, text):
        """A way to write something that is open only while there is luck to spare."""

        def spent():
            self.luck -= cost
            return text() if callable(text) else text

        return self.luck >= cost and spent

    def name(self, scope, kind):
        names = [name for name, its in scope.items() if its.rstrip("!") == kind]
        return names and (lambda: self.random.choice(names))

    def number(self, scope, depth=2):
        def inner():
            return self.number(scope, depth - 1)

        def items():
            return self.items(scope, depth - 1)

        simple = [self.name(scope, "n")] * 3 + ["1", "2", "3", "score", "bar", "turn"]
        simple += [self.lucky(1, "roll d2"), self.lucky(1, "roll d3")]
        if depth <= 0:
            return self.one_of(*simple)
        of_lists = [
            lambda: f"count({items()})",
            lambda: f"sum({items()})",
            lambda: f"tally({items()})",
            lambda: f"{self.one_of('max', 'min', 'first', 'last')}({items()} + 2)",
        ]
        of_cards = [
            lambda: f"({self.card(scope)}).rank",
            lambda: f"count({self.cards(scope)})",
            "count(pack)",
        ]
        return self.one_of(
            lambda: self.one_of(*simple),
            lambda: f"({inner()} {self.one_of('+', '-', '*')} {inner()})",
            lambda: f"(if {self.test(scope, depth - 1)} then {inner()} else {inner()})",
            lambda: self.one_of(
                "other",
                self.lucky(1, "burst(2)"),
                self.lucky(1, lambda: f"graded({inner()})"),
                self.lucky(1, "(draw from chits)"),
                self.lucky(2, "successes(2, d3, 2+)"),
            ),
            *of_lists * (2 if self.likes == "lists" else self.random.random() < 0.3),
            *of_cards * (self.likes == "cards"),
        )

    def test(self, scope, depth=1):
        def number():
            return self.number(scope, depth)

        def about_cards():
            return self.one_of(
                lambda: f"beats({self.card(scope)}, {self.card(scope)})",
                lambda: f"({self.card(scope)}).suit = hearts",
                lambda: f"{self.card(scope)} = {self.card(scope)}",
                lambda: f"{self.card(scope)} is in {self.one_of('pack', self.cards(scope))}",
            )

        def some():
            item = self.fresh()
            items = self.items(scope, depth - 1)
            return f"(any {item} in {items} where {self.about(item, scope)})"

        return self.one_of(
            lambda: f"{number()} {self.one_of('>', '=', '<=')} {number()}",
            lambda: f"{number()} is 2+",
            depth > 0 and (lambda: f"({self.test(scope, 0)} and {self.test(scope, 0)})"),
            depth > 0 and self.likes == "lists" and some,
            depth > 0 and self.likes == "lists" and (lambda: f"2 is in {self.items(scope, 0)}"),
            *[about_cards] * 3 * (self.likes == "cards"),
        )

    def about(self, item, scope):
        return f"{item} {self.one_of('>=', '=', '<')} {self.number(scope, 0)}"

    def fresh(self):
        self.names += 1
        return f"x{self.names}"

    def card(self, scope):
        named = self.name(scope, "c")
        return self.one_of(
            named, named, named, self.lucky(2, "(draw from pack)"), not named and "2H"
        )

    def cards(self, scope):
        item, named = self.fresh(), self.name(scope, "cs")
        items = self.one_of(
            named,
            named,
            self.lucky(4, f"[draw from pack for each {self.fresh()} in [1, 2]]"),
            lambda: f"[{self.card(scope)}, {self.card(scope)}]",
        )
        test = self.one_of(f"{item}.rank > 1", f"beats({item}, {self.card(scope)})")
        return self.one_of(items, f"(every {item} in {items} where {test})")

    def items(self, scope, depth=2):
        named = self.name(scope, "ns")
        simple = [named] * 6 + [self.lucky(2, "rolls(2, d3)"), self.lucky(3, "rolls(3, d3)")] * 2
        simple += [self.lucky(3, "three_dice(2)")]
        simple += [self.lucky(2, "handful(2)"), not named and self.one_of("[3, 1]", "kept")]
        if depth <= 0 or self.random.random() < 0.4:
            return self.one_of(*simple)
        item, items = self.fresh(), self.items(scope, depth - 1)
        inside = scope | {item: "n"}
        return self.one_of(
            lambda: f"(every {item} in {items} where {self.about(item, scope)})",
            lambda: f"(every {item} in {items} where {self.about(item, scope)})",
            lambda: f"[{self.number(inside, 1)} for each {item} in {items}]",
            self.lucky(2, f"[if {item} = 1 then roll d3 else {item} for each {item} in {items}]"),
            lambda: f"good({items}, {self.number(scope, 0)})",
            lambda: f"({items} {self.one_of('+', '-')} {self.items(scope, 0)})",
            lambda: f"({items} {self.one_of('+', '-')} {self.number(scope, 0)})",
            lambda: (
                f"keep_{self.one_of('highest', 'lowest')}({items}, abs({self.number(scope, 0)}))"
            ),
            f"(every {item} in {items} by highest {item})",
            f"{self.one_of('reversed', 'distinct')}({items})",
        )

    def lines(self, scope, depth, most=4, leaving=("stop",)):
        scope, lines = dict(scope), []
        if most > 4:  # The main rule begins with some luck in hand, and ends by showing some of it.
            kind, luck = OPENINGS[self.likes]
            for text in self.random.sample(luck, self.one_of(1, 2)):
                scope[name := self.fresh()] = kind
                lines.append(f"let {name} = {text}")
        for _ in range(self.random.randint(1 + most // 3, most)):
            lines += self.line(scope, depth, leaving)
        if most > 4 or self.random.random() < 0.3:
            lines.append(f"set other = other * 3 + {self.number(scope)}")
        return lines

    def line(self, scope, depth, leaving):
        def let(kind, write):
            def made():
                name, value = self.fresh(), write(scope)
                scope[name] = kind + "!"
                return [f"let {name} = {value}"]

            return made

        def change(kind, write, *forms):
            names = [name for name, its in scope.items() if its == kind + "!"]
            form, pick = self.one_of(*forms), self.random.choice
            return names and (lambda: [form.format(pick(names), write(scope))])

        def under(head, more=None, most=3):
            return [
                f"{head}:",
                *indented(self.lines(scope | (more or {}), depth - 1, most, leaving)),
            ]

        def looping(head, more=None):
            spare = self.luck - self.luck // 2
            self.luck -= spare
            before, lines = self.luck, under(head, more)
            self.luck += spare - (before - self.luck)
            return lines

        def for_each():
            item, is_cards = self.fresh(), self.likes == "cards"
            items = self.cards(scope) if is_cards else self.items(scope, 1)
            where = "" if is_cards else self.one_of(" ", f" where {self.about(item, scope)}")
            return looping(f"for each {item} in {items}{where}", {item: "c" if is_cards else "n"})

        def while_loop():
            count = self.fresh()
            head, *body = looping(f"while {count} < 2 and {self.test(scope, 0)}")
            return [f"let {count} = 0", head, f"    add 1 to {count}", *body]

        def number():
            return self.number(scope)

        simple = [
            let("n", self.number),
            change("n", self.number, "set {} = {}", "add {1} to {0}"),
            lambda: [f"add {number()} to {self.one_of('score', 'other')}"],
            lambda: [f"set other = other * 2 + {number()}"],
            lambda: [
                self.one_of(
                    lambda: f"set scratch = {number()}",
                    lambda: f"set score = {number()}",
                    lambda: f"add {number()} to Blues.roster[1].marks",
                    lambda: f"hurt({self.one_of('Reds', 'Blues')}, min(4, abs({number()})))",
                    lambda: f'say "{{{self.one_of(self.name(scope, "n"), "score")}}}"',
                )
            ],
        ]
        if self.likes == "lists":
            simple += [let("ns", self.items)] * (1 if self.name(scope, "ns") else 5)
            simple += [change("ns", self.number, "add {1} to {0}")]
            simple += [lambda: [f"one_by_one({self.items(scope, 1)})"]]
            simple += [change("ns", self.items, "set {} = {}")]
            simple += [self.random.random() < 0.3 and (lambda: [f"set kept = {self.items(scope)}"])]
        if self.likes == "cards":
            simple += [let("c", self.card), let("c", self.card), let("cs", self.cards)]
            simple += [change("c", self.card, "set {} = {}")]
            keeping = ("add {} to held", "add {} to pack", "shuffle(pack)", "set pack = [{}, 2S]")
            simple += [lambda: [self.one_of(*keeping).format(self.card(scope))]]
        nested = [
            lambda: (
                under(f"if {self.test(scope)}") + (under("else") if self.one_of(1, 2) > 1 else [])
            ),
            lambda: [f"if {self.test(scope)}:", f"    {self.one_of(*leaving)}"],
            lambda: looping("repeat 2 times"),
            while_loop,
            *[for_each] * (3 if self.likes == "lists" else 1),
        ]
        return self.one_of(*simple, *nested * (depth > 0))


def indented(lines):
    return [f"    {line}" for line in lines]


def generated(seed):
    """The text of a scenario, and an expression for how it ends."""
    writer = Writer(seed)
    shape = writer.one_of("phases", "phases", "action", "models", "triggers", "turns")
    main = indented(writer.lines({}, 2, 6))
    lines = ["lasts 2 turns" if shape == "turns" else "lasts 1 turn"]
    lines += ["phase second_part:", *indented(writer.lines({}, 1, 2))]
    lines += ["action strike(unit: Unit, foe: Unit in unit.enemy_units):"]
    if shape == "models":
        lines += ["    stop", "action jab(model: Model):", *indented(writer.lines({}, 1, 1))]
        lines += ["    if roll d2 = 1:", "        wound(last(model.enemies + model), 2)"]
        verb = writer.one_of("offer jab to each", "demand jab from each", "offer jab to one")
        actors = writer.one_of("models", "Red.models", "reversed(models)")
        lines += ["phase first_part:", f"    {verb} of {actors}"]
    elif shape == "action":
        lines += [*main, "phase first_part:", "    offer strike to each of Red.units + Blue.units"]
        orders = [
            "orders:",
            "    every turn:",
            "        Blues: strike Reds",
            "        Reds: strike Blues",
        ]
        lines += orders[: writer.random.choice([0, 3, 4])]
    else:
        lines += ["    stop", "phase first_part:", *main]
    if shape != "models":
        lines += ["action jab(model: Model):", "    stop"]
    if shape == "triggers":
        lines += ["before first_part:", *indented(writer.lines({}, 1, 2, ("stop", "cancel")))]
        lines += [f"after {writer.one_of('first_part', 'remove')}:"]
        lines += indented(writer.lines({}, 1, 2))
    more = writer.one_of(" ", " ", ", first(kept + 0), (first(held + AH)).rank, first(chits + 0)")
    return HEAD + "\n".join(lines) + "\n", VALUE.format(more=more)

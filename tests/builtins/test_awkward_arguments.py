"""Every built-in, given the most awkward values of its types, gives a value or a message."""

import os
import random

import pytest

from skirmishlang.builtins import BUILTINS
from skirmishlang.diagnostics import SkirmishError
from skirmishlang.engine.display import show
from skirmishlang.engine.referee import BattleOver
from skirmishlang.limits import Limits, deep_stack
from tests.cases import game_of

ROUNDS = int(os.environ.get("SKIRMISH_FUZZ_ROUNDS", "4"))
SCENARIO = """scenario "Awkward"
profile Pawn
profile Block:
    base = 2" x 1"
marker Flag
gear Shield
board BOARD:
    Crag: Rock circle (5, 5) radius 1"
    Copse: Woods rectangle (7, 2) to (9, 4)
    Banner: Flag at (8, 8)
side Red:
    Line: 2 Pawn at (2, 2), (3, 2)
    Wagon: Block at (3, 8)
    Late: 2 Pawn in reserve
side Blue:
    Away: Pawn in reserve
state nobody: Model = none
state nowhere: Scenario = none
state no_models: List of Model = []
state no_numbers: List of Number = []
"""
HUGE = "9" * 99
MODELS = ["Line[1]", "Line[2]", "Wagon[1]", "Late[1]", "Banner[1]", "nobody"]
UNITS = ["Line", "Wagon", "Late", "Banner"]
POINTS = ["(2, 2)", "(5, 5)", "(-9, 999)", "(7, 7)", "Late.position"]
SHAPES = ["whole_board", "north_edge", "Crag.shape", "(rectangle (3, 3) to (3, 3))"]
SHAPES += ['(circle (99, 99) radius 1")', '(circle (1, 1) radius 99999999")']
REGIONS = ['reach(Line[1], 3")', 'reach(Line, 0")', 'reach(Late, 3")', 'reach(Wagon, 99999")']
REGIONS += ["room(Late)", "room(Late[1], north_edge)", "room_beside(Late, Away[1])", "room(Banner)"]
AWKWARD = {
    "Number": ["0", "1", "-1", "1/3", "-7/2", "360", HUGE, f"-{HUGE}", f"1/{HUGE}"],
    "Length": ['0"', '1"', '-2"', '0.000000001"', '99999999999"', "distance(Line, Late)"],
    "Target": ["4+", "at_least(0)", f"at_least({HUGE})", "at_least(1/2)"],
    "Truth": ["yes", "no"],
    "Text": ['""', '"x"'],
    "Dice": [
        "d6",
        "d1",
        "d66",
        "(0 * d6)",
        "(3d6 - 1/2)",
        "exploding(d2, 1)",
        "keep_lowest(2d6, 9)",
        "(d6 - d8 * 0)",
        "(if yes then 2 else d6)",
        "exploding(keep_highest(2 * keep_lowest(2d6, 1), 1), 6)",
        "max(0 * (0d6 + d3), 1/3)",
    ],
    "Length_Dice": ['d6"', 'd6+2"'],
    "Card": ["joker", "7H"],
    "Model": MODELS,
    "Unit": UNITS,
    "Piece": MODELS + UNITS,
    "Side": ["Red", "Blue", "Banner.side"],
    "Terrain": ["Crag", "Copse"],
    "Profile": ["Pawn"],
    "Gear": ["Shield"],
    "Scenario": ["nowhere"],
    "Terrain_Type": ["Rock"],
    "Point": POINTS,
    "Shape": SHAPES,
    "Region": REGIONS,
    "Place": [f"toward({each}, (9, 9))" for each in REGIONS],
    "Location": [
        *MODELS,
        *UNITS,
        *POINTS,
        *SHAPES,
        "Crag",
        "no_models",
        "toward(room(Late), Crag)",
    ],
}


def awkward(kind, luck, anything):
    kind = anything if kind in ("T", "Anything") else kind
    if not kind.startswith("List of "):
        return luck.choice(AWKWARD[kind])
    items = [awkward(kind.removeprefix("List of "), luck, anything) for _ in range(3)]
    return f"first([{', '.join(items)}], {luck.choice([0, 1, 3, 3])})"


def call_of(form, luck):
    anything = luck.choice(["Number", "Length", "Model", "Side"])
    values = [awkward(str(kind), luck, anything) for _, kind in form.parameters]
    if "." in form.name:
        return f"({values[0]}).{form.name.partition('.')[2]}"
    if not form.name.isidentifier() or form.name == "is":
        return f"({values[0]}) {form.name} ({values[1]})"
    return f"{form.name}({', '.join(values)})" if values else form.name


@pytest.mark.parametrize("board", ['10" x 10"', "10 x 10 hexes"])
def test_no_built_in_crashes(board):
    forms = [
        form for name, each in BUILTINS.items() if name[0] != "$" and name != "has" for form in each
    ]
    luck, played = random.Random(1), 0
    for _ in range(ROUNDS):
        calls = [call_of(form, luck) for form in forms]
        rules = "".join(
            f"rule try_{n}:\n    {'' if str(form.gives) == 'Void' else 'give '}{call}\n"
            for n, (form, call) in enumerate(zip(forms, calls, strict=True))
        )
        game = game_of(SCENARIO.replace("BOARD", board) + rules, limits=Limits(turn_steps=200_000))
        played += tried(game, calls)
    assert played > ROUNDS * len(forms) / 2


def tried(game, calls):
    assert not game.errors, [(each.message, each.span.text) for each in game.errors]
    battle, played = game.battle(), 0
    rules = {each.name: each for each in game.program.all_of("rule")}
    for number, call in enumerate(calls):
        battle.begin(1)
        try:
            with deep_stack():
                show(battle.compiler.call(rules[f"try_{number}"]), battle.state)
            played += 1
        except (SkirmishError, BattleOver):
            continue
        except Exception as crash:
            crash.add_note(call)
            raise
    return played

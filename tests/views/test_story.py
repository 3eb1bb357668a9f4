from skirmishlang.views.board_map import draw_map
from skirmishlang.views.story import story_of
from tests.cases import fought, game_of

TABLE = """scenario "Story"
profile Figure:
    wounds = 2
board 24" x 12":
    Fence: Wall rectangle (2, 6) to (10, 6.1)
side Red:
    Ann: Figure at (5, 1)
side Blue:
    Mob: 3 Figure at (5, 11)
lasts 1 turn
"""


def told(rules, full=False):
    lines = story_of(fought(game_of(TABLE + rules)), full)
    return [line.text for line in lines if line.kind == "deed"]


def test_like_results_share_a_sentence():
    rules = "at start of turn:\n  wound(Ann, 1)\n  wound(Mob[1], 2)\n  wound(Mob[3], 2)"
    assert told(rules) == ["Start of turn: Ann is wounded (1 left). Mob[1] and Mob[3] fall"]


def test_a_whole_unit_goes_by_its_name():
    rules = (
        "state model.pinned = no\nat start of turn:\n  for each m in Mob:\n    set m.pinned = yes"
    )
    assert told(rules) == ["Start of turn: Mob is pinned"]


def test_quiet_state_shows_only_in_the_full_story():
    rules = "quiet state tally = 0\nat start of turn as counting:\n  add 1 to tally"
    assert told(rules) == []
    assert told(rules, full=True) == ["[counting] tally is now 1"]


def test_a_modifier_is_told_with_its_source():
    rules = "define harm = 0\nmodify harm by 1 as poison\nat start of turn:\n  wound(Ann, harm)"
    assert told(rules) == ["Start of turn: harm +1 (poison). Ann is wounded (1 left)"]


def test_an_interrupted_move_is_told_in_order():
    rules = """
action run(model: Model):
    told "{model} runs"
    move_to(model, toward(reach(model, 5"), Mob))
action shout(model: Model):
    told "{model} shouts"
after step when model.travelled = 2":
    shout(Mob)
at start of turn:
    run(Ann)
"""
    assert told(rules) == ['Ann runs 2"', "Mob[1] shouts", '… Ann 3"']


def test_the_map_shows_a_thin_wall_and_fits_its_width():
    rows = draw_map(game_of(TABLE).battle().state, 40).plain.splitlines()
    assert max(map(len, rows)) <= 40
    board = rows[1 : next(n for n, row in enumerate(rows) if "└" in row)]
    at = {glyph: [n for n, row in enumerate(board) if glyph in row] for glyph in "m=A"}
    assert at["m"] == [0]
    assert at["m"] < at["="] < at["A"]
    assert board[0].count("m") == 3

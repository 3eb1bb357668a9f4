"""A game that takes no time to play, and whose odds are known."""

# Each turn, every Red model shoots and then every Blue one does. With one a side on 4+, Red wins
# 1/2 + 1/8 + ... = 2/3 of the battles, in 4/3 turns on average.
DUEL = """\
scenario "Duel"
uses last_side_standing
turn:
    for each side in sides:
        shooting
setting reds = 1
setting hit_on = 4+
profile Duellist
phase shooting:
    offer shoot to each of side.models
action shoot(model: Model, target: Model in model.enemies):
    if roll d6 is hit_on:
        wound(target, 1)
tactics standard:
    shoot: prefer nearest
board 20" x 20"
side Red:
    Ann: reds Duellist at (2, 2)
side Blue:
    Bob: Duellist at (2, 12)
"""
# About one battle in twenty divides by zero, on the last line.
FAULTY = DUEL + "at start of turn:\n    let share = 1 / (roll d20 - 1)\n"


def figures(answer):
    """The JSON, without the one key that may differ between two runs."""
    return {key: value for key, value in answer.items() if key != "seconds"}

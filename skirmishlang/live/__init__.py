"""Games in which people answer for some of the sides, and writing any battle out as orders.

The game, which neither reads nor prints: session, with person, own_dice, trail and umpire.
What a side may do and know: legal, menu, aids, veil, viewpoint.
What people type: loose, typed, ordering, picking, hints.
The terminal: prompt, keyboard, screen, saving.
A log as a scenario: exporting, transcript, restaging.
"""

"""Games in which people answer for some of the sides.

`session/` is the game itself, which neither reads nor prints.
`builder` puts an answer together: `legal` says what can be finished, `entries` what is worth
listing, and `menu` holds the result. `orders` and `parse` read what is typed.
`background` says what a question is about, `foresight` what an answer would do, and `placing`
where models go for a spot that is pointed at.
`terminal/` is the prompt. The playground draws the same menus as buttons.
"""

"""What the tests of reports and sheets share."""

from html.parser import HTMLParser

# Two shots and a move, with every die given, so that a test knows what each step must show.
DUEL = """
scenario "A Duel"
uses simplified
set check_forces = no

board 30" x 20":
    Crag: Rock circle (24, 12) radius 2"
    Fence: Wall rectangle (2, 15) to (6, 15.5)

side Red:
    Hawk: Boss with Bow at (10, 4)
side Blue:
    Vex: Veteran at (10, 16)

orders:
    setup:
        initiative rolling 6, 1
    turn 1:
        Hawk: move to (10, 9)
        Hawk: shoot Vex rolling 5
    turn 2:
        Hawk: shoot Vex rolling 2
    turn 3:
        Hawk: shoot Vex rolling 6
"""


class Page(HTMLParser):
    """The names of a page's elements and attributes, and the words that a reader sees."""

    def __init__(self, html):
        super().__init__()
        self.names, self._words, self._is_hidden = set(), [], False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.names |= {tag, *(f"{tag} {name}" for name, _ in attrs)}
        self._is_hidden = tag in ("script", "style")
        self._words.append(" " * (tag in ("td", "th", "p", "div", "text")))

    def handle_endtag(self, tag):
        self._is_hidden = False

    def handle_data(self, data):
        self._words += [] if self._is_hidden else [data]

    @property
    def words(self):
        return " ".join("".join(self._words).split())

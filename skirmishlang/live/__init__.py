"""Games in which people answer for some of the sides, and writing any battle out as orders."""

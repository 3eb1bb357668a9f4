"""A language and interpreter for tabletop miniatures games."""

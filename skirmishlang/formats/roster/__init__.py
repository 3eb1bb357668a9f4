"""Forces from a spreadsheet: its cells, what its columns mean, and the scenario that they give."""

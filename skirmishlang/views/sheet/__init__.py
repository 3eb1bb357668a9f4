"""Pages to print: the quick reference, the scenario's handout and the rosters."""

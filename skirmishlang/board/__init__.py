"""The pieces on the table, and the questions that a tape measure answers."""

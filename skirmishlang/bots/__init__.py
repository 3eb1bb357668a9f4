"""The players that need no person, by name."""

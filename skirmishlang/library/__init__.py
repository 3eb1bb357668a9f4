"""The functions that are built into the language."""

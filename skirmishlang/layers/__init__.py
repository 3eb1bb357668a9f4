"""Finds the files that a file uses, and lays each one's changes over those before."""

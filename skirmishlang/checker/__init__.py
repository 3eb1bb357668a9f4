"""Resolves names and types, and turns the layered rules into a typed program."""

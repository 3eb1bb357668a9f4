"""Battles and rules as people read them."""

"""Puts the playground together as a folder of static files."""

"""Plane geometry in plain floats, with the same results on every platform."""

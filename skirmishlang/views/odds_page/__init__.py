"""Odds as one HTML page."""

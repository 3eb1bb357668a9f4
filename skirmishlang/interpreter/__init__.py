"""Runs a typed program: turns, offers, orders and tactics."""

"""Campaigns: a season of battles, kept in a ledger."""

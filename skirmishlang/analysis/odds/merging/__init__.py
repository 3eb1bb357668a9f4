"""Merges equal ways inside a rule, so that dice which are rolled one by one stay few."""

"""State, the events that change it, and chance."""

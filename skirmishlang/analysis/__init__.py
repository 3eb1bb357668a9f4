"""Questions about many battles at once: simulation and odds."""

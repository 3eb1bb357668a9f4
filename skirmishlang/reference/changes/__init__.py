"""What differs between two games, once all their layers are merged."""

"""Army lists from other programs. Each reader fills `army.py`, and `importing.py` is the way in."""

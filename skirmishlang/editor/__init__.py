"""Help in writing files: explaining, tidying, starters, and what an editor asks for."""

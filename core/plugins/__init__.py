"""A user's own methods and their parts, in plain Python, adapted to the contracts."""

"""Random play, the floor for every result."""

"""Private. What a network sees of a game."""

"""Private. The game contract, and the games that keep it."""

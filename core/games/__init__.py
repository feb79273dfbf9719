"""Private. One folder for each family of games. Its `family` module registers it."""

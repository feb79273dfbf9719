"""Private. Agents that decide each tick with a forward model."""

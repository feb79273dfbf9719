"""Private. What methods, families of games and runs promise each other, and the registry."""

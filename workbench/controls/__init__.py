"""Private. The bars and small widgets around the panels."""

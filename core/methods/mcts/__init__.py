"""Monte Carlo tree search (the rhNEAT paper, section 1.1.1)."""

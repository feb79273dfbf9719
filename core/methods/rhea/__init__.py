"""The rolling horizon evolutionary algorithm (the rhNEAT paper, section 1.4)."""

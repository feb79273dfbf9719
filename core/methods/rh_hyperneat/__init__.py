"""Rolling Horizon HyperNEAT, which the rhNEAT paper proposes in its chapter 6."""

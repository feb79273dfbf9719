"""Private. A game, a sensor and a policy, run forward in batches."""

"""Private. Agents that learn over generations."""

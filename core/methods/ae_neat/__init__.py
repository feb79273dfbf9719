"""AE-NEAT (Tupper and Neshatian, 2020)."""

"""Private. One NEAT for both methods: genomes as arrays, their operators, and networks."""

"""NEAT for every method: genomes as arrays, their operators, speciation and networks."""

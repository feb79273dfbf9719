"""HyperNEAT (Stanley and others, 2009; on Atari, Hausknecht and others, 2014)."""

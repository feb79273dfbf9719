"""NEAT over generations (Stanley and Miikkulainen, 2002), then tuning of its weights."""

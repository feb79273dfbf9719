"""Real-time NEAT (Stanley, Bryant and Miikkulainen, 2005)."""

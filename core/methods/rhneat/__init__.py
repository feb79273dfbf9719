"""Rolling Horizon NEAT (Alam, Applying NEAT in a Rolling Horizon Way, 2020, chapter 3)."""

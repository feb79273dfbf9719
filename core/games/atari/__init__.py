"""Atari 2600 cartridges, on ale-py's emulator."""

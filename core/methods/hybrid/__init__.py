"""Hybrid Self-Attention NEAT (Khamesian and Malek, section III). It builds on plain NEAT."""

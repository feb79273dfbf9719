"""neatbench without its window."""

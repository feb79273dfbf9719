"""A user's own planners, sensors, heuristics and mutations, in plain Python."""

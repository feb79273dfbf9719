"""Private. GVGAI's grid games: parsed, compiled to tables, stepped by kernels, and drawn."""

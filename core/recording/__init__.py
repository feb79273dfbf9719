"""Private. The session file, and exports of its data."""

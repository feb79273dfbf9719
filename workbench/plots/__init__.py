"""Private. Painting that the panels share, on the screen and in exports alike."""

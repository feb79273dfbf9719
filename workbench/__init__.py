"""Private. The window, pictures and video, and the command line."""

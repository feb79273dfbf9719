"""What the window is about, without its widgets: the run, its thread and the time cursor."""

"""Private. The window in which a study is set up and watched."""

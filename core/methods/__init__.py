"""Private. One folder for each method. Its `method` module declares and registers it."""

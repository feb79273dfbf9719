"""Private. Many runs, on many cores or a cluster, and their statistics."""

"""Private. A run that is stepped, edited, snapshotted and forked."""

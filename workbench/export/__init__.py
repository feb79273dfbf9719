"""Private. Pictures and video of a recording, and the dialog for every export."""

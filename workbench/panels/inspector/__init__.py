"""The Inspector panel: details of the selection, a page for each kind."""

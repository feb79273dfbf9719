"""Private. The main window: its menus, docks and theme."""

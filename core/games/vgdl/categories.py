"""GVGAI's kinds of sprite, in the engine's order, as the inputs' names spell them."""

CATEGORIES = ("NPC", "immovable", "movable", "resource", "portal", "own sprite")

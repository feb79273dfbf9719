"""Private. Bundled games, art and presets."""

from pathlib import Path

ASSETS = Path(__file__).parent
# A wheel carries the sample recordings in here; a checkout has them at its top.
SAMPLES = ASSETS / "sessions" if (ASSETS / "sessions").is_dir() else ASSETS.parent / "sessions"
# Likewise the pages of the manual that the Help menu shows.
DOCS = ASSETS / "docs" if (ASSETS / "docs").is_dir() else ASSETS.parent / "docs"

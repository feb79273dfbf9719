"""Where neatbench keeps things. `NEATBENCH_HOME` and `NEATBENCH_CACHE` move them."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """Added games, the window's layout and, outside a checkout, recordings."""
    return Path(os.environ.get("NEATBENCH_HOME") or platformdirs.user_data_dir("neatbench", False))


def cache_folder() -> Path:
    """Compiled kernels. Safe to delete."""
    return Path(
        os.environ.get("NEATBENCH_CACHE") or platformdirs.user_cache_dir("neatbench", False)
    )

"""Load the kernels that explain distances on another thread: it takes seconds."""

import sys
from concurrent.futures import Future, ThreadPoolExecutor

_loading: Future[None] | None = None


def are_loaded() -> bool:
    """Starts to load them, unless a run has: its warm-up left them quick to fetch."""
    global _loading
    if _loading is None:
        if "core.neat.species" in sys.modules:
            return True
        executor = ThreadPoolExecutor(1, "species kernels")
        _loading = executor.submit(_load)
        executor.shutdown(wait=False)
    return _loading.done()  # a failure shows again where they are called


def _load() -> None:
    from core.neat import species

    species.load_kernels()

"""Turn settings into a run."""

from core.runs.records import Setup
from core.runs.run import Run
from core.runs.settings import Settings


def start(settings: Settings, *, workers: int = 1, setup: Setup | None = None) -> Run:
    """Start a run. With the `setup` of an earlier run, the game comes from there, not from disk.

    `workers` is the number of processes that play training episodes; it never changes a result.
    """
    raise NotImplementedError

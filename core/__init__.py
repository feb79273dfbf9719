"""neatbench without a window. What is exported here is the public API; the modules are private."""

from importlib import import_module
from typing import Any

from core.registration import register_environment as _register_environment

_register_environment()

# Each name is loaded on first use, so that `import core` stays quick.
_HOMES = {
    "NeatbenchError": "core.errors",
    "Settings": "core.runs.settings",
    "resolve": "core.runs.presets",
    "start": "core.runs.start",
    "Run": "core.runs.run",
    "Edit": "core.runs.records",
    "Moment": "core.runs.records",
    "Recorder": "core.recording.recorder",
    "Recording": "core.recording.reader",
    "fork": "core.recording.branches",
    "resume": "core.recording.branches",
    "compare": "core.recording.compare",
    "load_plugin": "core.plugins.loading",
    **dict.fromkeys(
        ("planner", "learner", "sensor", "heuristic", "mutation", "patch_features", "parameter"),
        "core.plugins.declare",
    ),
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'core' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__

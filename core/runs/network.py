"""How a run's networks compute, found from its setup alone."""

from collections.abc import Mapping
from functools import lru_cache

from core.contracts.agent import Agent, NetworkKind
from core.execution.agent_file import read_agent
from core.parameters import Value
from core.runs.records import Setup
from core.runs.settings import recorded_settings


def network_of(setup: Setup, values: Mapping[str, Value] | None = None) -> NetworkKind | None:
    """At the start, or under the `values` of a later time. None if its method has no networks."""
    if setup.plays_saved_agent:
        return saved_agent(setup).policy.network
    settings = recorded_settings(values) if values else setup.first_settings
    return settings.method.network(settings) if settings.method else None


def saved_agent(setup: Setup) -> Agent:
    return _read(setup.files["agent"])


_read = lru_cache(maxsize=1)(read_agent)

"""How a run's networks compute, found from its setup alone."""

from collections.abc import Mapping
from functools import lru_cache

from core.execution.agent_file import read_agent
from core.parameters import Value
from core.runs.records import Setup


def network_of(setup: Setup, settings: Mapping[str, Value] | None = None) -> tuple[str, bool]:
    """The activation, at the start or under later `settings`, and whether links may loop."""
    if setup.plays_saved_agent:
        return _saved_network(setup.files["agent"])
    if setup.training:
        settings = settings or setup.settings
        return str(settings["neat.activation"]), bool(settings["neat.recurrent"])
    return "logistic", False


@lru_cache(maxsize=1)
def _saved_network(text: str) -> tuple[str, bool]:
    agent = read_agent(text)
    return agent.activation, agent.recurrent

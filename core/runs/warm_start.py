"""The saved agent that a training run starts from."""

from core.contracts import registry
from core.contracts.agent import Agent
from core.contracts.family import Files
from core.contracts.method import LearnerMethod
from core.errors import NeatbenchError
from core.execution.agent_file import read_agent, write_agent
from core.runs.games import agent_for, require_game
from core.runs.settings import Settings

_FILE = "start"


def load_start(settings: Settings) -> Agent | None:
    if not (name := settings.training.start.strip()):
        return None
    agent = agent_for(name, settings)
    require_game(agent.game, settings.run.game, name)
    return agent


def start_files(start: Agent | None) -> dict[str, str]:
    return {_FILE: write_agent(start)} if start else {}


def read_start(files: Files) -> Agent | None:
    return read_agent(files[_FILE]) if _FILE in files else None


def learner_for(agent: Agent, settings: Settings) -> str:
    """The settings' method if it can train an agent further, and else the first that can."""
    able = [
        method.name
        for method in (settings.method, *registry.methods().values())
        if isinstance(method, LearnerMethod) and method.can_start_from(agent)
    ]
    if not able:
        raise NeatbenchError(
            "No method can train this agent further. If a plugin trained it, load that with "
            "--plugin."
        )
    if settings.learns and "run.agent" in settings.given.keys and settings.run.agent != able[0]:
        raise NeatbenchError(
            f"{settings.run.agent} cannot train this agent's kind of network, and {able[0]} can."
        )
    return able[0]


def fitted(settings: Settings, start: Agent) -> Settings:
    """The settings, with all that the agent needs to play as it did."""
    values = start.values() | {"run.agent": learner_for(start, settings)}
    if not settings.family.has_levels:  # training may go on in another level
        values |= start.game.under(settings).values()
    return settings.changed(values)

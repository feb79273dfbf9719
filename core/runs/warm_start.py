"""The saved agent that a training run starts from."""

from collections.abc import Mapping

from core.contracts.agent import Agent
from core.execution.agent_file import load_agent, read_agent, write_agent
from core.parameters import Value
from core.runs.games import require_game, rule_values, under_rules
from core.runs.settings import Settings
from core.sensors.settings import SIGHT


def find_start(settings: Settings, files: Mapping[str, str] | None) -> Agent | None:
    """With the `files` of an earlier run's setup, the agent comes from them, not from disk."""
    if files is not None:
        return read_agent(files["start"]) if "start" in files else None
    if not (name := settings.training.start.strip()):
        return None
    agent = load_agent(name)
    require_game(agent.task, settings.run.game, name)
    return agent


def start_files(start: Agent | None) -> dict[str, str]:
    return {"start": write_agent(start)} if start else {}


def fixed_values(agent: Agent) -> dict[str, Value]:
    """The settings that are a part of an agent: its kind of network, and what it sees."""
    values = {f"neat.{key}": getattr(agent, key) for key in ("activation", "recurrent", "joystick")}
    if agent.attention is not None:
        values |= {f"attention.{key}": getattr(agent.attention, key) for key in SIGHT}
    return values


def fitted(settings: Settings, start: Agent) -> Settings:
    """The settings, with all that the agent needs to play as it did."""
    values = fixed_values(start) | {"run.agent": "hybrid" if start.attention else "neat"}
    if start.task.grid is None:
        values |= rule_values(under_rules(start, settings).task)
    return settings.changed(values)

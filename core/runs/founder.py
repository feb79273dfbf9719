"""The saved agent that a training run starts from."""

from collections.abc import Mapping

from core.rollouts.agent import Agent
from core.runs.settings import Settings
from core.runs.tasks import require_game, under_rules
from core.sensors.settings import SIGHT
from core.training.agent_file import load_agent, read_agent, write_agent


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


def fitted(settings: Settings, start: Agent) -> Settings:
    """The settings, with all that the agent needs to play as it did."""
    values = {f"neat.{key}": getattr(start, key) for key in ("activation", "recurrent", "joystick")}
    if start.attention is not None:
        values |= {f"attention.{key}": getattr(start.attention, key) for key in SIGHT}
    if start.task.grid is None:
        values |= {f"atari.{key}": value for key, value in under_rules(start, settings).task.rules}
    return settings.changed(values)

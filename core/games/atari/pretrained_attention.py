"""The attention through which a planner sees an Atari game: a trained agent's, or untrained."""

from core.contracts.agent import Sensor
from core.contracts.family import Files
from core.contracts.settings import SettingsView
from core.errors import NeatbenchError
from core.execution.agent_file import load_agent, read_agent, write_agent
from core.games.atari.settings import BUNDLED, LookaheadSettings
from core.sensors.attention_sensor import AttentionSensor
from core.sensors.settings import AttentionSettings

_FILE = "attention"


def attention_files(game: str, settings: SettingsView) -> dict[str, str]:
    """The agent that `lookahead.attention` names, for a `Setup`, which then needs no disk."""
    if (lookahead := settings.section(LookaheadSettings)).is_untrained:
        return {}
    name = lookahead.attention.strip()
    try:
        agent = load_agent(game if name.lower() == BUNDLED else name)
    except NeatbenchError as error:
        raise NeatbenchError(f"lookahead.attention: {error}") from None
    if not (agent.sensor and agent.sensor.attends):
        raise NeatbenchError(
            f"lookahead.attention: {name} is an agent for {agent.game.name}, and has no attention."
        )
    return {_FILE: write_agent(agent)}


def planning_sensor(settings: SettingsView, files: Files) -> Sensor:
    from core.streams import derive

    if _FILE not in files:
        seed = derive(settings.run.seed, "untrained attention")
        return AttentionSensor.untrained(settings.section(AttentionSettings), seed)
    if (sensor := read_agent(files[_FILE]).sensor) is None or not sensor.attends:
        raise NeatbenchError("The agent that this run takes its attention from has none.")
    return sensor

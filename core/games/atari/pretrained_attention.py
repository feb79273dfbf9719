"""The attention that a planner borrows from a trained agent. Nothing slow is imported."""

import numpy as np

from core.errors import NeatbenchError
from core.execution.agent_file import load_agent, read_agent, write_agent
from core.methods.rhneat.settings import BUNDLED
from core.runs.settings import Settings
from core.sensors.settings import AttentionSettings

_FILE = "attention"


def attention_files(settings: Settings) -> dict[str, str]:
    """The agent that `lookahead.attention` names, for a `Setup`, which then needs no disk."""
    if not settings.plans_by_sight or settings.lookahead.is_untrained:
        return {}
    name = settings.lookahead.attention.strip()
    try:
        agent = load_agent(settings.run.game if name.lower() == BUNDLED else name)
    except NeatbenchError as error:
        raise NeatbenchError(f"lookahead.attention: {error}") from None
    if agent.attention is None:
        raise NeatbenchError(
            f"lookahead.attention: {name} is an agent for {agent.task.game}, and has no attention."
        )
    return {_FILE: write_agent(agent)}


def read_attention(files: dict[str, str]) -> tuple[AttentionSettings, np.ndarray] | None:
    """The settings and parameters in `attention_files`, or None if attention is untrained."""
    if _FILE not in files:
        return None
    agent = read_agent(files[_FILE])
    if agent.attention is None or agent.attention_parameters is None:
        raise NeatbenchError("The agent that this run borrows its attention from has none.")
    return agent.attention, agent.attention_parameters

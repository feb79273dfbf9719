"""Whether two trained agents are the same one."""

import json

from core.contracts.agent import Agent
from core.execution.agent_file import write_agent


def is_same_player(one: Agent, other: Agent) -> bool:
    """Whether they have the same network and attention, whatever their game and history."""
    first, second = (json.loads(write_agent(agent)) for agent in (one, other))
    return all(first.get(part) == second.get(part) for part in ("network", "attention"))

"""Turn settings into a run. Nothing slow is imported until a run needs it."""

from concurrent.futures import Executor
from pathlib import Path

from core.contracts import registry
from core.errors import NeatbenchError, suggestion
from core.plugins.parts import require_source
from core.runs.games import find_game, require_support
from core.runs.records import Setup
from core.runs.run import Run
from core.runs.settings import Settings
from core.runs.sources import Sources, gather_sources


def start(
    settings: Settings,
    *,
    workers: int | Executor = 1,
    setup: Setup | None = None,
    genomes: bool = True,
    episodes: bool = True,
) -> Run:
    """Start a run. No argument but the first changes a result.

    Args:
        settings: From `resolve`.
        workers: The number of processes that play training episodes or slow rollouts, 0 to play
            them in this one, or an executor to borrow for them.
        setup: That of an earlier run. The game then comes from there, not from disk.
        genomes: Whether a planner's moments hold its genomes. It is faster without.
        episodes: Whether training's moments hold the champion's episode. It is faster without.

    Raises:
        NeatbenchError: If the game or the agent cannot be found, or they do not fit each other.

    Example:
        >>> with start(resolve({"run.game": "starfall"})) as run:
        ...     moment = run.step()
    """
    for part in settings.parts:
        require_source(part)
    if settings.method is None:
        if setup is None:
            check_saved_agent(settings.run.agent)
        from core.runs.agent_run import AgentRun

        return AgentRun(settings, setup=setup)
    if setup is None:
        sources = gather_sources(settings)
    else:
        sources = Sources(settings, find_game(settings, setup.files), setup.files)
        require_support(settings.method, sources.game)
    if settings.plans:
        from core.runs.planning import PlanningRun

        return PlanningRun(sources, setup, workers, genomes)
    from core.runs.training import TrainingRun

    return TrainingRun(sources, setup, workers, episodes)


def check_saved_agent(agent: str) -> None:
    """Refuse a name that is neither a file nor a game's id, as a misspelt method would be."""
    if not (Path(agent).is_file() or registry.is_game_id(agent)):
        known = registry.methods()
        hint = suggestion(agent, known) or f" Give one of {', '.join(known)}, or an agent's file."
        raise NeatbenchError(f"There is no agent {agent!r}.{hint}")

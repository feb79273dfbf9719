"""Load and save trained agents, wherever they are kept."""

from pathlib import Path

from core.contracts.agent import Agent
from core.execution import agent_file
from core.file_kinds import is_recording
from core.outputs import check_output, writing
from core.runs.games import agent_for
from core.runs.settings import Settings


def load_agent(name: str | Path, game: str | Settings = "") -> Agent:
    """Load a trained agent.

    Args:
        name: An agent's file; a training recording, for its last champion; the id of a game
            for which an agent is bundled; or a network in neat-python's JSON.
        game: The game of such a network, by its name or in settings. Others bring their own.

    Raises:
        NeatbenchError: If there is no such agent, or its file is damaged. A recording also needs
            its plugins loaded and, for a game of your own, that game's module imported.

    Example:
        >>> agent = load_agent("ALE/Seaquest-v5")
        >>> agent.game.title
        'Seaquest'
    """
    if not (Path(name).is_file() and is_recording(Path(name))):
        named = game if isinstance(game, Settings) else Settings().changed({"run.game": game})
        return agent_for(name, named)
    from core.recording.branches import champion
    from core.recording.reader import Recording

    with Recording(name) as recording:
        return champion(recording)


def save_agent(agent: Agent, path: str | Path, *, overwrite: bool = False) -> None:
    """Write an agent's file, whole or not at all.

    Args:
        agent: From `load_agent`, or a training run's `agent`.
        path: Where to write it.
        overwrite: Whether to replace a file that is there. A recording is never replaced.

    Raises:
        NeatbenchError: If a file is in the way, or the file cannot be written.

    Example:
        >>> save_agent(load_agent("training.neatbench"), "champion.json")
    """
    check_output(Path(path), overwrite=overwrite)
    with writing(Path(path)) as temporary:
        temporary.write_text(agent_file.write_agent(agent), "utf-8")

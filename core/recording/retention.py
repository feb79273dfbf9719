"""Which plays may be deleted to make room: only those that nobody would miss."""

from contextlib import suppress

from core.errors import NeatbenchError
from core.execution.agent_file import load_agent, read_agent
from core.execution.agent_identity import is_same_player
from core.games.names import own_module
from core.games.vgdl.catalogue import find_grid_game
from core.recording.reader import Recording
from core.runs.records import Setup
from core.runs.settings import PLUGINS


def is_disposable(recording: Recording) -> bool:
    """Whether nobody has touched this play, and its seed can make it again."""
    about = recording.about()
    if about.get("kept", 1) or recording.setup.training:
        return False
    # A file that does not hold its first name may have been renamed or forked unnoticed.
    if about.get("file") != recording.path.name or "revision" in about:  # a branch, or resumed
        return False
    with recording.database.reading():  # parameters, the keyboard, or a wall-clock budget
        if recording.database.value("SELECT 1 FROM edits LIMIT 1"):
            return False
    with suppress(NeatbenchError, OSError):
        return _has_its_sources(recording.setup)
    return False


def _has_its_sources(setup: Setup) -> bool:
    """The recording may hold the last copy of a game or an agent that has since been changed."""
    game, level, agent = (str(setup.settings.get(f"run.{k}")) for k in ("game", "level", "agent"))
    if PLUGINS in setup.settings or own_module(game):  # code cannot be checked without running it
        return False
    if setup.plays_saved_agent:
        return is_same_player(read_agent(setup.files["agent"]), load_agent(agent))
    if "rules" in setup.files:
        source = find_grid_game(game, level)
        return (source.rules, source.level) == (setup.files["rules"], setup.files.get("level"))
    return True

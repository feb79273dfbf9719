"""Which plays may be deleted to make room: only those that nobody would miss."""

from contextlib import suppress

from core.errors import NeatbenchError
from core.plugins.parts import PLUGINS
from core.recording.reader import Recording
from core.runs.games import agent_for
from core.runs.network import saved_agent
from core.runs.records import Setup
from core.runs.sources import gather_sources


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
    settings = setup.first_settings
    if PLUGINS in setup.settings or settings.family.runs_user_code(settings.run.game):
        return False  # code cannot be checked without running it
    if setup.plays_saved_agent:
        return saved_agent(setup).plays_as(agent_for(settings.run.agent, settings))
    return gather_sources(settings).files == setup.files

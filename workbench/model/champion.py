"""Saving the champion of the generation on show."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from core.contracts.agent import Agent
from core.execution.agent_file import write_agent
from core.outputs import writing
from core.recording import branches
from core.recording.reader import Recording
from workbench.model.bench import Bench
from workbench.model.notice import Notice


def save_champion(bench: Bench, file: Path) -> None:
    """The background thread does it, and a notice says when it is done."""
    if (playhead := bench.playhead) is None or (place := playhead.place()) is None:
        return
    find: Callable[[], Agent]
    if playhead.live is not None and not playhead.past:
        find = playhead.live.champion
    else:
        assert playhead.recording is not None
        find = partial(_recorded, playhead.recording.path, playhead.branch_point(place[1]))
    bench.runs.if_trusted(bench.settings, partial(bench.driver.send, _save, find, file))


def _recorded(path: Path, at: int) -> Agent:
    """With a reader of its own, since the window may close the one on show at any time."""
    with Recording(path) as recording:
        return branches.champion(recording, at)


def _save(find: Callable[[], Agent], file: Path) -> Notice:
    agent = find()
    with writing(file) as draft:
        draft.write_text(write_agent(agent), "utf-8")
    return Notice(f"Saved the champion as {file}.")

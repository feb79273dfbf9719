"""The file of `train --out`, which replaces only an agent of the same run."""

from bisect import bisect_left
from contextlib import suppress
from pathlib import Path

from core.agents import save_agent
from core.contracts.agent import Agent
from core.errors import NeatbenchError
from core.execution.agent_file import load_agent
from core.file_kinds import Kind, kind_of
from core.outputs import check_output
from core.recording.branches import champion
from core.recording.reader import Recording
from core.runs.games import find_game
from core.runs.records import Setup


class ChampionFile:
    """An agent is the run's own if it has the run's settings, and the run had that very champion.

    The settings are checked before training. The same command can still give another champion,
    if the game's code was edited, and that shows only when training gets as far as the old agent.
    """

    def __init__(self, path: Path, overwrite: bool) -> None:
        self.path, self._overwrite = path, overwrite
        check_output(path, overwrite=overwrite, may_replace=lambda _: self._read() is not None)
        self._old = None if overwrite else self._read()
        self._is_own = False

    def check_start(self, setup: Setup) -> None:
        """For a run from its beginning, or one that has not yet come as far as the agent."""
        if (old := self._old) is None:
            return
        game = find_game(setup.first_settings, setup.files)
        settings = old.origin.get("settings")
        if not (
            old.game.seen_as(game).digest == game.digest
            and isinstance(settings, dict)
            and settings.items() <= setup.settings.items()
            and not old.origin.get("edits")
        ):
            raise self._refusal()

    def check_resume(self, recording: Recording) -> None:
        if (old := self._old) is None:
            return

        def steps_after(generation: int) -> int:
            progress = recording[recording.at_generation(generation)].progress
            return progress.steps if progress else 0

        generations = range(recording.generations)
        if (place := bisect_left(generations, _steps(old), key=steps_after)) not in generations:
            self.check_start(recording.setup)
            return
        self.notice(champion(recording, place + 1))
        if not self._is_own:
            raise self._refusal()

    def notice(self, agent: Agent | None) -> None:
        """Take the champion of a generation of this run."""
        if agent and self._old and _steps(agent) == _steps(self._old):
            self._is_own = agent.plays_as(self._old)

    def is_ahead_of(self, agent: Agent) -> bool:
        """Whether the file holds more training than a run that was stopped early."""
        return self._old is not None and _steps(agent) < _steps(self._old)

    def save(self, agent: Agent) -> None:
        """Checks again, since another run may have written there meanwhile."""
        own = [agent, *([self._old] if self._old and self._is_own else [])]
        there = self._read()
        if there and not (self._overwrite or any(map(there.plays_as, own))):
            raise self._refusal()
        save_agent(agent, self.path, overwrite=self._overwrite or there is not None)

    def rescue(self, agent: Agent | None) -> None:
        """After a failure, save the last champion, but only where it replaces nothing."""
        if agent is not None and not self.path.exists():
            with suppress(NeatbenchError):  # the failure itself is the news
                self.save(agent)

    def _read(self) -> Agent | None:
        with suppress(NeatbenchError, OSError):
            if kind_of(self.path) is Kind.AGENT:
                return load_agent(self.path)
        return None

    def _refusal(self) -> NeatbenchError:
        return NeatbenchError(
            f"{self.path} is the agent of another run; choose another name, or give --overwrite."
        )


def _steps(agent: Agent) -> int:
    """Its age. Its generations would not do, since those of tuning can start again from 0."""
    return steps if isinstance(steps := agent.origin.get("steps"), int) else 0

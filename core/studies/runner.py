"""Hand a study's missing plays to workers, and store each result as it arrives."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from datetime import timedelta
from time import monotonic

from core.errors import NeatbenchError
from core.studies.fingerprint import libraries_of
from core.studies.plan import Plan, Play
from core.studies.play import play as job
from core.studies.result import Result
from core.studies.store import Store
from core.studies.user_code import changed


class Runner:
    """The caller drives, with `step`. Stopping between steps loses only the plays under way."""

    def __init__(self, plan: Plan, store: Store, executor: Executor) -> None:
        self._plan, self._store, self._executor = plan, store, executor
        cells = [cell for cells in plan.cells.values() for cell in cells]
        self._alike = Counter(cell.key for cell in cells)  # equal variants share their plays
        counts = [store.count(cell, plan.study.seeds) for cell in cells]
        self.done = self.reused = sum(current for current, _ in counts)
        self.outdated = sum(other for _, other in counts)  # stored, but by other code
        self.finished = self.done == plan.total
        self._missing = self._missing_plays()
        self._running: dict[Future[Result], Play] = {}
        self._started = 0.0

    def step(self, workers: int, timeout: float = 0.1) -> list[tuple[Play, Result]]:
        """Keep this many workers busy, and wait a little for results."""
        self._started = self._started or monotonic()
        # A play in reserve for each worker hides the time that its result takes to be stored.
        while len(self._running) < 2 * max(workers, 1) and (play := next(self._missing, None)):
            cell = play.cell
            arguments = (
                play.settings,
                cell.files,
                libraries_of(cell.settings),
                cell.our_code,
                cell.user_code,
                cell.variant.edits(self._plan.study.training),
            )
            self._running[self._executor.submit(job, *arguments)] = play
        if not self._running:
            self.done, self.finished = self._plan.total, True
            return []
        ended = wait(self._running, timeout, FIRST_COMPLETED).done
        arrived = []
        for future in sorted(ended, key=lambda future: future.exception() is not None):
            play = self._running.pop(future)
            try:
                result = future.result()
                for name, state in result.loaded.items():
                    if play.cell.snapshot.state(name) != state:
                        raise changed(name)
            except NeatbenchError as error:
                raise NeatbenchError(f"{play}: {error}") from None
            self._store.add(play, result)
            self.done += self._alike[play.cell.key]
            arrived.append((play, result))
        return arrived

    def close(self) -> None:
        """Withdraw the plays that wait for a worker."""
        for future in self._running:
            future.cancel()

    @property
    def status(self) -> str:
        """With the time left at the pace so far, which is fair as all repeats are alike."""
        total = self._plan.total
        text = f"{self.done:,} of {total:,} plays"
        if self.reused < self.done < total:
            pace = (monotonic() - self._started) / (self.done - self.reused)
            text += f", {timedelta(seconds=round(pace * (total - self.done)))} left"
        return text

    @property
    def notices(self) -> list[str]:
        """What the games say of themselves, and what was in the store at the start."""
        found = {
            "Stored already": self.reused,
            "Stored by another version of the code, and so not used": self.outdated,
        }
        total = self._plan.total
        counts = [f"{what}: {n:,} of {total:,} plays." for what, n in found.items() if n]
        return self.game_notices + counts

    @property
    def game_notices(self) -> list[str]:
        texts = (notice for level in self._plan.cells for notice in level.spec.notices())
        return list(dict.fromkeys(line for text in texts for line in text.splitlines()))

    def _missing_plays(self) -> Iterator[Play]:
        for play in self._plan.plays():
            running = ((each.cell.key, each.repeat) for each in self._running.values())
            if self._store.get(play) is None and (play.cell.key, play.repeat) not in running:
                yield play

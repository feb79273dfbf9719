"""A run on its way: compiled in a child process if need be, then started in the background."""

from concurrent.futures import Future

from core.runs.settings import Settings
from core.runs.warm_up import is_warm
from workbench.model.driver import Driver, Opener
from workbench.model.live import LiveRun
from workbench.model.notice import Notice
from workbench.model.warming import Warmer


class Opening:
    def __init__(self, driver: Driver, settings: Settings, opener: Opener) -> None:
        self.settings = settings
        self.warmer: Warmer | None = None
        self.by_player = False  # whether the keyboard takes over at once
        self.greeting: Notice | None = None  # to show when the run has started
        self._driver, self._opener = driver, opener
        self._future: Future[LiveRun] | None = None

    def begin(self) -> None:
        if is_warm(self.settings):
            self._future = self._driver.open(self._opener)
        else:
            self.warmer = Warmer(self.settings)

    def poll(self) -> LiveRun | None:
        """The run, once it is there. Raises whatever kept it from starting."""
        if self.warmer is not None and self.warmer.done:
            self.warmer, self._future = None, self._driver.open(self._opener)
        return self._future.result() if self._future and self._future.done() else None

    def cancel(self) -> None:
        if self.warmer is not None:
            self.warmer.stop()
        if self._future is not None:
            self._driver.abandon(self._future)

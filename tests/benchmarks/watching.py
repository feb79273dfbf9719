"""The real window on a run, for benchmarks to watch."""

from contextlib import contextmanager

from PySide6.QtCore import QEventLoop, Qt, QTimer

from workbench.model.bench import Bench
from workbench.shell.app import favour_the_window
from workbench.shell.window import MainWindow


def wait(seconds):
    loop = QEventLoop()
    timer = QTimer(loop, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(loop.quit)
    timer.start(round(1000 * seconds))
    loop.exec()


@contextmanager
def running(settings, speed, recording=True, workers=None):
    """A window of 1366 by 768 with every panel open, once its run is under way."""
    favour_the_window()
    window = MainWindow(Bench(recording=recording))
    window.showNormal()
    window.resize(1366, 768)
    window.activateWindow()
    window.docks.reset()
    window.docks["evolution"].toggleViewAction().trigger()
    window.bench.speed = speed
    window.bench.workers = workers or window.bench.workers
    window.bench.runs.start(settings)
    try:
        while not (window.stage.moment and window.bench.live and window.stage.moment.generation):
            assert not [card.notice for card in window.notices.cards if card.notice.kind != "info"]
            wait(0.2)
        yield window
    finally:
        window.close()
        window.deleteLater()

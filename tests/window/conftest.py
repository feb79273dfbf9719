import psutil
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from core.runs.presets import resolve
from core.runs.warm_up import is_warm, warm_up
from tests.window.user import User
from workbench.shell.theme import DARK, apply_theme, current_theme
from workbench.shell.window import MainWindow


@pytest.fixture(scope="session")
def compiled():
    for settings in (resolve({"run.game": "starfall"}), resolve({"run.game": "xor"})):
        if not is_warm(settings):
            warm_up(settings, lambda *_: None)


@pytest.fixture
def new_user(qtbot, compiled):
    """Opens windows, and checks that closing them leaves no process."""
    users, before = [], set(psutil.Process().children())

    def make():
        window = MainWindow()
        window.resize(1100, 640)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        users.append(User(window, qtbot))
        return users[-1]

    yield make
    for user in users:
        user.window.close()
        user.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if current_theme() is not DARK:  # it is the application's, so later tests would get it
        apply_theme(DARK)
    assert set(psutil.Process().children()) <= before


@pytest.fixture
def user(new_user):
    return new_user()

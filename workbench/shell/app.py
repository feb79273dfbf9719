"""Start Qt and show the window."""

import ctypes
import gc
import os
import re
import signal
import sys
from pathlib import Path

from core.errors import NeatbenchError
from core.execution.agent_file import load_agent
from core.runs.games import find_game
from core.runs.settings import Settings
from core.runs.start import check_saved_agent

# Debian's and Ubuntu's packages, by the library that the loader reports as missing.
_PACKAGES = {
    "libEGL": "libegl1", "libGL": "libgl1", "libxkbcommon": "libxkbcommon0",
    "libdbus-1": "libdbus-1-3", "libfontconfig": "libfontconfig1", "libglib-2.0": "libglib2.0-0",
    "libxkbcommon-x11": "libxkbcommon-x11-0", "libX11-xcb": "libx11-xcb1",
    "libxcb-cursor": "libxcb-cursor0", "libxcb-icccm": "libxcb-icccm4",
    "libxcb-keysyms": "libxcb-keysyms1", "libxcb-shape": "libxcb-shape0",
    "libxcb-randr": "libxcb-randr0", "libxcb-sync": "libxcb-sync1",
    "libxcb-xfixes": "libxcb-xfixes0",
}  # fmt: skip
_HEADLESS = "`neatbench play` and `neatbench train` need no window."


def launch(
    settings: Settings | None = None, preset: str = "paper", session: Path | None = None
) -> int:
    """Open the window on a recording, on a run of these settings, or else on the demo."""
    favour_the_window()
    if settings is not None:
        settings = _with_known_game(settings)
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise NeatbenchError(missing_library(str(error))) from None
    from workbench.shell.window import MainWindow

    if QApplication.instance() is None:
        _start_qt()
    window = MainWindow()
    window.closed.connect(QApplication.exit)  # which also ends any dialog's own event loop
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: window.close_soon())
    window.show()
    window.safeguards.offer_interrupted()
    if session is not None:
        window.attempt(window.bench.runs.open_recording, session)
    elif settings is not None:
        window.attempt(window.bench.runs.start, settings, preset)
    else:
        window.attempt(window.bench.runs.start_demo)
        if window.docks.is_first_start:
            window.docks.bring("welcome")
    return QApplication.exec()


def favour_the_window() -> None:
    """Two of the interpreter's habits would each hold up the window's thread for many frames."""
    gc.set_threshold(10_000)  # or a run's records set off a full collection every few seconds
    sys.setswitchinterval(0.001)  # a frame asks for the GIL many times, and waits this long for it


def missing_library(reason: str) -> str:
    """What to say when the loader gave this reason for not loading a part of Qt."""
    found = re.search(r"(lib[\w.+-]+?)\.so[.\d]*: cannot open", reason)
    if found is None or found[1] not in _PACKAGES:
        return f"Qt cannot start: {reason}. {_HEADLESS}"
    return (
        f"Qt cannot start without the system package {_PACKAGES[found[1]]}. On Debian or Ubuntu, "
        f"this installs all that it needs: sudo apt install {' '.join(_PACKAGES.values())}"
    )


def _with_known_game(settings: Settings) -> Settings:
    """A misspelt name is refused before any window opens. With no name, the method picks one."""
    from workbench.model.examples import game_for

    game, agent = settings.run.game, settings.run.agent
    if settings.method is None:
        check_saved_agent(agent)
        game = game or load_agent(agent).game.name
    else:
        game = game or game_for(settings.method)
    named = settings.changed({"run.game": game})
    found = find_game(named)
    return named if named.family.has_levels else settings.changed({"run.game": found.name})


def _start_qt() -> None:
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    said: list[str] = []

    def listen(kind: QtMsgType, _: object, text: str) -> None:
        said.append(text)
        if kind == QtMsgType.QtFatalMsg:  # Qt aborts when this returns, so nothing can be raised
            print(f"neatbench: {_why_no_window(said)}", file=sys.stderr, flush=True)
            os._exit(2)

    qInstallMessageHandler(listen)
    QApplication(["neatbench"]).setApplicationName("neatbench")
    qInstallMessageHandler(None)


def _why_no_window(said: list[str]) -> str:
    from PySide6.QtCore import QLibraryInfo

    if sys.platform != "linux" or os.environ.get("QT_QPA_PLATFORM", "xcb") != "xcb":
        return missing_library(said[0].rstrip("."))
    if not (display := os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return f"There is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. {_HEADLESS}"
    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
    try:
        ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
    except OSError as error:
        return missing_library(str(error))
    return f"Cannot connect to the display {display}. {_HEADLESS}"

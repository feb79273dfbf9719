"""The theme, the size of text, full screen and a maximised panel: how the window presents."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from workbench.model.preferences import preferences
from workbench.shell.layout import Docks
from workbench.shell.theme import (
    DARK,
    LIGHT,
    apply_text_scale,
    apply_theme,
    current_theme,
    text_scale,
)

_FULL = Qt.WindowState.WindowFullScreen
_TALL = 900  # pixels of a screen that has room for the larger of two scales


def use_stored_theme() -> None:
    _use_theme(preferences().value("theme") == LIGHT.name)


class Appearance:
    """Only the theme outlasts the window: the next start is for work, and not for a talk."""

    def __init__(self, window: QMainWindow, docks: Docks, restyled: Callable[[], None]) -> None:
        self._window, self._docks, self._restyled = window, docks, restyled
        self._geometry = window.saveGeometry()  # from before it filled the screen

    def handlers(self) -> dict[str, Callable[..., object]]:
        return {
            "light": self._switch_theme,
            "present": self._present,
            "large_text": self._enlarge,
            "full_screen": self._fill_screen,
            "maximise": lambda on: self._docks.maximise(self._docks.current() if on else ""),
            "next_panel": self._docks.focus_next,
            "reset_layout": self._docks.reset,
        }

    def switched_on(self) -> dict[str, bool]:
        is_large, is_full = text_scale() > 1, self._window.isFullScreen()
        return {
            "light": current_theme() is LIGHT,
            "present": is_large and is_full,
            "large_text": is_large,
            "full_screen": is_full,
            "maximise": bool(self._docks.maximised),
        }

    def panel_menu(self) -> QMenu:
        """For the pointer, which is on the menu and so on no panel."""
        menu = QMenu("Maximise a panel", self._window)

        def fill() -> None:
            menu.clear()
            for name, switch in self._docks.switches.items():
                if switch.isVisible():
                    menu.addAction(switch.text(), partial(self._docks.maximise, name))

        menu.aboutToShow.connect(fill)
        return menu

    def store(self) -> None:
        is_full = self._window.isFullScreen()
        self._enlarge(False)
        preferences().setValue(
            "geometry", self._geometry if is_full else self._window.saveGeometry()
        )

    def _present(self, on: bool) -> None:
        self._enlarge(on)
        self._fill_screen(on)

    def _enlarge(self, on: bool) -> None:
        before = text_scale()
        if on != (before > 1):
            large = 1.5 if self._window.screen().size().height() >= _TALL else 1.25
            apply_text_scale(large if on else 1.0)
            self._restyled()
            self._docks.fit_text(text_scale() / before)

    def _fill_screen(self, on: bool) -> None:
        state = self._window.windowState()
        if on and not self._window.isFullScreen():
            self._geometry = self._window.saveGeometry()
        self._window.setWindowState(state | _FULL if on else state & ~_FULL)

    def _switch_theme(self, light: bool) -> None:
        _use_theme(light)
        preferences().setValue("theme", current_theme().name)
        self._restyled()


def _use_theme(light: bool) -> None:
    application = QApplication.instance()
    theme = LIGHT if light else DARK
    if application is not None and application.property("theme") != theme.name:
        apply_theme(theme)

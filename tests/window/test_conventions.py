"""What holds for every control, command and window."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QLineEdit,
    QMenu,
    QSlider,
    QTabBar,
    QWidget,
)

from core.recording import sessions
from tests.window import scaled
from tests.window.user import HALL
from workbench.controls.palette import Palette
from workbench.shell.actions import COMMANDS

CONTROLS = (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QSlider, QTabBar)
ROOM = (1366, 768 - 70)  # less a title bar and a task bar


@pytest.fixture
def windows(user):
    """The main window with every panel, and each window that it opens."""
    user.opens(user.drop, sample := sessions.sample("play"))
    for name in user.window.docks:
        user.window.docks.bring(name)
    user.window.tools.compare(sample, sample)
    user.window.tools.edit_game((Path(HALL),))
    for name in ("tour", "recordings", "export", "study", "palette", "gallery"):
        user.command(name)
    user.frames(2)
    opened = [each for each in user.window.findChildren(QWidget) if each.isWindow()]
    shown = [user.window, *(each for each in opened if each.isVisible())]
    assert len(shown) == 9
    return shown


def has_tooltip(widget):
    """Qt shows the nearest one among a widget's parents."""
    if isinstance(widget, QTabBar) and all(map(widget.tabToolTip, range(widget.count()))):
        return True
    return bool(widget.toolTip()) or (not widget.isWindow() and has_tooltip(widget.parentWidget()))


def test_every_control_has_a_tooltip_and_every_window_fits_a_small_screen(windows):
    bare = [
        (control.window().windowTitle(), control, control.property("text"))
        for control in windows[0].findChildren(QWidget)
        if isinstance(control, CONTROLS)
        and not has_tooltip(control)
        and control.window() in windows
        and not control.objectName().startswith(("qt_", "Scroll"))  # Qt's own, such as arrows
        and not control.inherits("QTableCornerButton")
    ]
    assert bare == []
    for window in windows:
        least = window.minimumSizeHint()
        assert least.width() <= ROOM[0] and least.height() <= ROOM[1], window.windowTitle()


def test_every_command_is_in_a_menu_and_in_the_palette(user):
    window = user.window
    assert set(window.commands) == set(COMMANDS)
    actions = [*window.commands.values(), *window.docks.switches.values()]
    menus = window.menuBar().findChildren(QMenu)
    assert set(actions) <= {action for menu in menus for action in menu.actions()}
    keys = [each.toString() for action in actions for each in action.shortcuts()]
    assert len(keys) == len(set(keys))
    user.press("Ctrl+K")
    palette = window.findChild(Palette)
    for action in (each for each in actions if each.isVisible()):
        palette.search.setText(action.text())
        rows = map(palette.list.topLevelItem, range(palette.list.topLevelItemCount()))
        found = {row.text(0): not row.isDisabled() for row in rows}
        assert found[action.text()] == action.isEnabled() and action.toolTip() != action.text()
    palette.search.setText("video")  # which only its meaning mentions
    assert palette.list.topLevelItem(0).text(0) == "Export…"
    user.type(palette.search, "export")  # there is nothing to export yet
    assert window.findChildren(QDialog) == [palette] and palette.isVisible()


def test_the_palette_searches_a_meaning_as_it_reads_and_not_its_markup(user):
    user.press("Ctrl+K")
    palette = user.window.findChild(Palette)
    palette.search.setText("qt")
    assert palette.list.topLevelItemCount() == 0
    palette.search.setText("preset's")
    assert palette.list.topLevelItem(0).text(0) == "Reset all parameters"


@pytest.mark.parametrize("factor", [1.5, 2])
def test_a_scaled_screen_gets_the_same_chart_with_more_detail(qapp, tmp_path, factor):
    scaled.grab(tmp_path / "plain.png")
    subprocess.run(
        [sys.executable, "-m", scaled.__name__, tmp_path / "scaled.png"],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"QT_SCALE_FACTOR": str(factor)},
        check=True,
    )
    plain, large = (Image.open(tmp_path / f"{n}.png").convert("L") for n in ("plain", "scaled"))
    assert large.size == (plain.width * factor, plain.height * factor)
    small, usual = np.array(large.resize(plain.size, Image.Resampling.BOX), float), np.array(plain)
    shifts = [(x, y) for x in range(-3, 4) for y in range(-3, 4)]
    best = min(shifts, key=lambda shift: np.abs(np.roll(small, shift, (0, 1)) - usual).mean())
    assert best == (0, 0)
    enlarged = plain.resize(large.size, Image.Resampling.BILINEAR)
    sharp, blurred = ((np.diff(np.array(each, float)) ** 2).sum() for each in (large, enlarged))
    assert sharp > 1.5 * blurred

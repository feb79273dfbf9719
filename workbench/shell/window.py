"""The main window: it assembles the parts, and keeps them up to date with the bench."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QColor, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton, QWidget

from workbench.controls.banner import Banner
from workbench.controls.icons import icon
from workbench.controls.notices import NoticeStack
from workbench.controls.setup_bar import SetupBar
from workbench.controls.transport import Transport
from workbench.controls.widgets import owns_key, styled
from workbench.model import handlers
from workbench.model.bench import Bench
from workbench.model.keyboard import MEANINGS
from workbench.model.notice import failure
from workbench.model.safeguards import Safeguards
from workbench.panels import PANELS, Records, offered
from workbench.panels.parameters import ParametersPanel
from workbench.shell.actions import Actions
from workbench.shell.appearance import Appearance, use_stored_theme
from workbench.shell.bookmarks import Bookmarks
from workbench.shell.files import Files
from workbench.shell.layout import Docks
from workbench.shell.stage import Stage
from workbench.shell.theme import DARK, text_scale
from workbench.shell.tools import Tools
from workbench.shell.welcome import Welcome

FRAME_MILLISECONDS = 16
_FRAMES_TO_REFRESH = 8  # words and buttons change less often than pictures
_FRAMES_TO_LOOK_AROUND = 25
_NARROWEST, _ROOMY = 860, 1240  # widths of the window; between them, buttons have no words


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, bench: Bench | None = None) -> None:
        use_stored_theme()
        super().__init__()
        self.bench = bench = bench or Bench()
        self.stage, self.safeguards = Stage(bench), Safeguards(bench)
        self.tools = Tools(self, bench, self.stage, self.attempt)
        self.files = Files(self, bench, self.tools)
        self.bookmarks = Bookmarks(self, bench)
        self.notices = NoticeStack(self.attempt)
        self.welcome = Welcome(bench, self.files, self.attempt)
        panels: dict[str, QWidget] = {**self.stage.views, "game": self.stage.game_page}
        panels |= {"inspector": self.stage.inquiry.panel, "welcome": self.welcome}
        self.docks = Docks(self, panels)
        for name, view in self.stage.views.items():
            self.docks[name].visibilityChanged.connect(view.set_in_front)
        self.appearance = Appearance(self, self.docks, self._restyle)
        own: dict[str, Callable[..., object]] = {
            "quit": self.close,
            "whole": self.stage.time.show_whole,
            "fit": self.stage.time.show_whole,
            "keyboard": self._take_over,
            "welcome": partial(self._go_to, "welcome"),
            "find": partial(self._in_parameters, ParametersPanel.begin_search),
            "differing": partial(self._in_parameters, ParametersPanel.show_differing),
            "edits": partial(self._in_parameters, ParametersPanel.show_edits),
            "dismiss": self.notices.dismiss_all,
        }
        parts = (self.files, self.tools, self.bookmarks, self.appearance, self.stage.inquiry)
        theirs = {name: each for part in parts for name, each in part.handlers().items()}
        self.commands: Actions = Actions(self, handlers.of(bench) | theirs | own, self.attempt)

        self.setup_bar = SetupBar(bench, self.commands, self.attempt)
        self.banner = Banner(bench)
        self.transport = Transport(bench, self.commands)
        self.parameters = ParametersPanel(bench, self.commands, self.attempt)
        self.parameters.sweep_asked.connect(lambda key: self.attempt(self.tools.sweep, key))
        self.docks["parameters"].setWidget(self.parameters)
        self.stage.inquiry.attach(self.docks["inspector"].toggleViewAction(), self.attempt)
        self._add_bar("setup", self.setup_bar, Qt.ToolBarArea.TopToolBarArea)
        self.addToolBarBreak()
        self.addToolBar(self.banner)
        self._add_bar("transport", self.transport, Qt.ToolBarArea.BottomToolBarArea)
        self.addToolBarBreak(Qt.ToolBarArea.BottomToolBarArea)
        self.addToolBar(Qt.ToolBarArea.BottomToolBarArea, self.notices)
        self._worded = [
            button
            for bar in (self.setup_bar, self.transport)
            for button in bar.findChildren(QToolButton)
            if button.toolButtonStyle() != Qt.ToolButtonStyle.ToolButtonIconOnly
        ]
        self._fill_menus()
        self.setWindowIcon(icon("network", QColor(DARK.accent)))
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click on a panel leaves any text field
        self.setFocus()
        self.docks.restore()
        usual = Records.NETWORKS | Records.GENERATIONS | Records.GENOMES
        self.docks.offer([name for name, panel in PANELS.items() if panel.needs in usual])

        bench.noticed.connect(self.notices.add)
        bench.mended.connect(self.notices.withdraw)
        bench.opened.connect(self._look_around)
        bench.opened.connect(lambda: self._guarded(self.refresh))
        self.setup_bar.file_asked.connect(lambda: self.attempt(self.files.ask_for_agent))
        self.setup_bar.add_panels(list(self.docks.switches.values()))
        self.stage.export_asked.connect(lambda panel: self.attempt(self.tools.export, panel))
        self.frames = 0
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._frame)
        self._timer.start()
        self.refresh()

    def attempt(self, work: Callable[..., object], *arguments: object) -> None:
        """Do what the user asked for. A failure becomes a notice, and the window lives on."""
        try:
            work(*arguments)
        except Exception as error:
            self.notices.add(failure(error))
        if self._timer.isActive():
            self._guarded(self.refresh)

    def refresh(self) -> None:
        """Bring the words, buttons and commands up to date."""
        bars = self.setup_bar, self.banner, self.transport, self.notices
        for part in (*bars, self.parameters, self.welcome, self.docks):
            part.refresh()
        possible = handlers.possible(self.bench) | {"dismiss": bool(self.notices.cards)}
        for part_with_commands in (self.bookmarks, self.tools, self.files):
            possible |= part_with_commands.possible()
        for name, is_possible in possible.items():
            self.commands[name].setEnabled(is_possible)
        switched_on = self.appearance.switched_on()
        switched_on["whole"] = self.stage.time.whole
        switched_on["hold"] = self.bench.settings.planner.hold
        switched_on["keyboard"] = self.bench.keyboard is not None
        for name, is_on in switched_on.items():
            self.commands[name].setChecked(is_on)

    def createPopupMenu(self) -> QMenu:
        """On a right click on a bar or a title. Qt's own would offer every panel."""
        menu = QMenu(self)
        menu.addActions(list(self.docks.switches.values()))
        return menu

    def close_soon(self) -> None:
        """Close from a signal's handler, which may have interrupted anything."""
        QTimer.singleShot(0, self, self.close)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._timer.isActive():
            if not self.tools.close_editor():
                event.ignore()
                return
            self._timer.stop()
            self.appearance.store()
            self.docks.store()
            self.hide()  # the run may take a moment to end
            self.tools.close()
            self.welcome.stop()
            self.bench.close()
        event.accept()
        self.closed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_buttons()

    def _fit_buttons(self) -> None:
        styles, is_roomy = Qt.ToolButtonStyle, self.width() >= _ROOMY * text_scale()
        style = styles.ToolButtonTextBesideIcon if is_roomy else styles.ToolButtonIconOnly
        for button in self._worded:
            button.setToolButtonStyle(style)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if paths:  # by name, a game's rules come before its levels
            event.acceptProposedAction()
            self.attempt(self.files.open, min(paths))

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            if event.type() == QEvent.Type.WindowDeactivate and self.bench.keyboard:
                self.bench.keyboard.let_go()  # the releases will go to another window
            return super().event(event)
        if event.type() == QEvent.Type.ShortcutOverride and owns_key(self.focusWidget(), event):
            event.accept()
            return True
        return self._take_key(event) or super().event(event)

    def _take_key(self, event: QKeyEvent) -> bool:
        """While the user plays, the game's keys are not shortcuts."""
        keyboard, key = self.bench.keyboard, event.key()
        is_plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if keyboard is None or not (key in MEANINGS or key == Qt.Key.Key_Escape):
            return False
        if event.type() == QEvent.Type.KeyRelease:
            if not event.isAutoRepeat():
                keyboard.release(key)
        elif not is_plain or (self.bench.playhead and self.bench.playhead.past):
            return False
        elif event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat():
            if key == Qt.Key.Key_Escape:
                self.attempt(self.bench.playback.take_over, False)
            else:
                self.bench.playback.press(key)
        event.accept()
        return True

    def _take_over(self, taken: bool) -> None:
        self.setFocus()
        self.bench.playback.take_over(taken)

    def _go_to(self, panel: str) -> None:
        self.docks.bring(panel)
        self.refresh()  # which fills a page that is seen for the first time
        self.docks.focus(panel)

    def _in_parameters(self, show: Callable[[ParametersPanel], None]) -> None:
        self.docks.bring("parameters")
        show(self.parameters)

    def _restyle(self) -> None:
        self.commands.recolour()
        for card in self.notices.cards:
            card.recolour()
        self._fit_buttons()

    def _add_bar(self, name: str, content: QWidget, area: Qt.ToolBarArea) -> QToolBar:
        bar = styled(QToolBar(self, movable=False), objectName=name)
        bar.toggleViewAction().setVisible(False)
        content.setMinimumWidth(_NARROWEST)
        bar.addWidget(content)
        self.addToolBar(area, bar)
        return bar

    def _fill_menus(self) -> None:
        menus = self.commands.fill(self.menuBar())
        first = self.commands["whole"]
        menus["View"].insertActions(first, list(self.docks.switches.values()))
        menus["View"].insertMenu(self.commands["maximise"], self.appearance.panel_menu())
        menus["View"].insertSeparator(first)
        recent = QMenu("Open recent", self)
        recent.aboutToShow.connect(partial(self.files.list_recent_in, recent, self.attempt))
        menus["File"].insertMenu(self.commands["recordings"], recent)
        self.bookmarks.list_in(menus["Time"])

    def _frame(self) -> None:
        self.frames += 1
        self._guarded(self.bench.poll)
        self._guarded(self.stage.refresh, lambda: self.transport.show_moment(self.stage.moment))
        if self.bench.playhead and self.bench.playhead.past:
            self._guarded(self.transport.show_time)
        if self.frames % _FRAMES_TO_REFRESH == 0:
            self._guarded(self.refresh)
        if self.frames % _FRAMES_TO_LOOK_AROUND == 0:
            self._look_around()

    def _offer_panels(self) -> None:
        if playhead := self.bench.playhead:
            metrics = playhead.recording.metric_names() if playhead.recording else None
            self.docks.offer({panel.name for panel in offered(playhead.setup, metrics)})

    def _look_around(self) -> None:
        self._guarded(
            self.bench.look_around, self.safeguards.watch_size, self._show_title, self._offer_panels
        )

    def _show_title(self) -> None:
        recording = self.bench.recording
        name = f"{recording.name} – " if recording else ""
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}neatbench")

    def _guarded(self, *steps: Callable[[], object]) -> None:
        """A damaged part of a recording would fail in every frame, so playback stops at it."""
        try:
            for step in steps:
                step()
        except Exception as error:
            self.bench.trip(error)

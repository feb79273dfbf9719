"""The Parameters panel: a handful of sliders, all that bears on the run, or the run's edits."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QScrollArea,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from core.contracts.registry import section_of
from core.plugins.parts import LOADED
from core.runs.settings import PARAMETERS, Settings
from workbench.controls.edit_list import EditList
from workbench.controls.editor import Editor
from workbench.controls.widgets import label, push_button, styled, tab_stops, tip, tool_button
from workbench.model.bench import Bench
from workbench.model.choices import HOLD
from workbench.model.search import matching
from workbench.shell.actions import Actions
from workbench.shell.theme import text_scale

# These have their own controls.
_ELSEWHERE = ("run.game", "run.level", "run.agent", "run.seed", HOLD)
_NARROWEST = 230
_TABS = {
    "Main": "The few that matter most.",
    "All": "Every parameter.",
    "Edits": "What was changed during this run, and when.",
}
MAIN, ALL, EDITS = range(len(_TABS))


class ParametersPanel(QWidget):
    sweep_asked = Signal(str)  # a parameter's key

    def __init__(self, bench: Bench, actions: Actions, attempt: Callable[..., None]) -> None:
        super().__init__()
        self._bench, self._actions, self._attempt = bench, actions, attempt
        self.editors: dict[str, Editor] = {}
        self._headings: dict[str, QLabel] = {}
        self._listed: object = None
        self._shown: object = None
        self._edits_shown: object = None
        self.tabs = styled(
            QTabBar(expanding=False, usesScrollButtons=False), focusPolicy=Qt.FocusPolicy.TabFocus
        )
        for text, meaning in _TABS.items():
            self.tabs.setTabToolTip(self.tabs.addTab(text), tip(meaning))
        self.tabs.currentChanged.connect(self._turn_to)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setToolTip(
            tip("Find any parameter by its name, its meaning or its symbol, such as μl or mu_l.")
        )
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._go_to_first)
        self.differing = styled(
            QCheckBox("Differs from the paper"), focusPolicy=Qt.FocusPolicy.TabFocus
        )
        self.differing.setToolTip(
            tip("Only those that are not at the paper's value or, where it has none, the default.")
        )
        self.differing.toggled.connect(self._filter)
        self._area = styled(QScrollArea(widgetResizable=True), focusPolicy=Qt.FocusPolicy.NoFocus)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.edit_list = EditList()
        self.edit_list.sought.connect(lambda time: attempt(bench.playback.seek_time, time))
        self.nothing = label(role="muted", wrap=True)
        self.waiting = label(role="warning", wrap=True)
        self.go_on = push_button("", "")
        self.go_on.clicked.connect(lambda: actions[self._remedy()].trigger())
        self.discard = push_button("Discard", "Forget the changes that wait.")
        self.discard.clicked.connect(lambda: attempt(bench.edits.discard))
        self._lay_out()
        self._filter()

    def sizeHint(self) -> QSize:
        return QSize(270, 500)

    def begin_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def show_differing(self) -> None:
        self.search.clear()
        self.tabs.setCurrentIndex(ALL)
        self.differing.setChecked(True)

    def show_edits(self) -> None:
        self.search.clear()
        self.tabs.setCurrentIndex(EDITS)
        self.edit_list.setFocus()

    def refresh(self) -> None:
        bench = self._bench
        shown = (bench.settings, dict(bench.drafts), bench.opening, [*LOADED], text_scale())
        if (shown, remedy := self._remedy()) != self._shown:
            self._shown = shown, remedy
            self._show_settings(bench.wanted)
            self._show_waiting(0 if bench.opening else len(bench.drafts), remedy)
        self._show_edits()

    def _lay_out(self) -> None:
        top, filters, waiting, bottom = (QHBoxLayout() for _ in range(4))
        top.addWidget(self.tabs)
        top.addWidget(self.search, 1)
        filters.addWidget(self.differing)
        waiting.addWidget(self.go_on, 1)
        waiting.addWidget(self.discard)
        bottom.setSpacing(0)
        for name in ("load_settings", "save_settings", "undo", "redo", "defaults"):
            bottom.addWidget(tool_button(self._actions[name]))
        bottom.insertStretch(2)
        for row in (top, waiting, bottom):
            row.setContentsMargins(6, 0, 8, 0)
        for part in (filters, self.nothing, self.waiting):
            part.setContentsMargins(10, 2, 8, 0)
        rows = QVBoxLayout(self)
        rows.setContentsMargins(0, 5, 0, 3)
        rows.setSpacing(4)
        rows.addLayout(top)
        rows.addLayout(filters)
        rows.addWidget(self.nothing)
        rows.addWidget(self._area, 1)
        rows.addWidget(self.edit_list, 1)
        rows.addWidget(self.waiting)
        rows.addLayout(waiting)
        rows.addLayout(bottom)
        self.setStyleSheet("ParametersPanel, #rows { background: palette(base); }")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setMinimumWidth(_NARROWEST)

    def _show_settings(self, wanted: Settings) -> None:
        keys = [*wanted.bearing(), *(() if wanted.learns else wanted.run.values())]
        # A plugin adds to the choices, and so does a game.
        game = wanted.run.game * any(PARAMETERS[k].names_sprite for k in keys if k in PARAMETERS)
        is_new = (listed := (keys, game, wanted.parts, [*LOADED], text_scale())) != self._listed
        if is_new:
            self._listed = listed
            self._list(keys, wanted)
        for key, editor in self.editors.items():
            editor.show_value(wanted[key])
        if is_new or self.differing.isChecked():
            self._filter()

    def _show_waiting(self, count: int, remedy: str) -> None:
        for part in (self.waiting, self.go_on, self.discard):
            part.setVisible(count > 0)
        changes = "1 change waits" if count == 1 else f"{count} changes wait"
        self.waiting.setText(f"{changes} for a {remedy}.")
        self.go_on.setText(self._actions[remedy].text())
        self.go_on.setToolTip(self._actions[remedy].toolTip())

    def _show_edits(self) -> None:
        """The recording is read only while the list is open, and when it may have more."""
        bench, playhead = self._bench, self._bench.playhead
        if self.edit_list.isHidden():
            return
        is_waiting = any(change.time is None for change in self.edit_list.changes)
        length = playhead.length() if playhead and is_waiting else 0
        marks = [mark for mark in playhead.marks if mark.kind == "edit"] if playhead else []
        if (state := (playhead, self._shown, length, marks)) != self._edits_shown:
            self._edits_shown, changes = state, bench.edits.changes()
            self.edit_list.show_changes(changes, playhead.unit if playhead else "", bench.settings)
        self.nothing.setText("No parameter has been changed during this run.")
        self.nothing.setVisible(not self.edit_list.changes)

    def _remedy(self) -> str:
        """The command that would make the waiting changes count."""
        bench = self._bench
        can_fork = bench.playhead and bench.playhead.past and bench.recording is not None
        needs_restart = any(map(bench.edits.needs_restart, bench.drafts))
        return "fork" if can_fork and not needs_restart else "restart"

    def _list(self, keys: list[str], settings: Settings) -> None:
        self.editors, self._headings = {}, {}
        self.setMinimumWidth(round(_NARROWEST * text_scale()))
        titles = {part.name: f"{part.name}, a {part.kind}" for part in settings.parts}
        sections: dict[str, list[Editor]] = {}
        for key in keys:
            parameter = settings.declared(key)
            if key in _ELSEWHERE or len(parameter.choices) == 1:
                continue
            if parameter.chooses:  # of interest as soon as there is a choice
                parameter = replace(parameter, basic=True)
            if key in PARAMETERS:
                title = section_of(key).title()
            else:  # its label repeats its plugin's name, which the heading gives
                table, _, name = key.partition(".")
                title = titles[table]
                parameter = replace(parameter, label=name.replace("_", " ").capitalize())
            editor = self.editors[key] = Editor(parameter)
            editor.asked.connect(self._ask)
            editor.sweep_asked.connect(self.sweep_asked)
            sections.setdefault(title, []).append(editor)
        page = styled(QWidget(), objectName="rows")
        rows = QVBoxLayout(page)
        rows.setContentsMargins(10, 0, 8, 6)
        rows.setSpacing(3)
        for title, editors in sections.items():
            rows.addWidget(heading := label(title, "heading", wrap=True))
            heading.setContentsMargins(0, 8, 0, 0)
            for editor in editors:
                self._headings[editor.parameter.key] = heading
                rows.addWidget(editor)
        rows.addStretch()
        self._area.setWidget(page)
        # Qt puts new controls at the end of the window's order, after all the other panels.
        stops = [stop for each in sections.values() for editor in each for stop in editor.stops]
        for one, other in pairwise([self.tabs, self.search, self.differing, *stops]):
            self.setTabOrder(one, other)

    def _turn_to(self, tab: int) -> None:
        self.search.clear()
        self._filter()

    def _filter(self) -> None:
        typed, tab = self.search.text().strip(), self.tabs.currentIndex()
        lists_edits = tab == EDITS and not typed
        self._area.setVisible(not lists_edits)
        self.edit_list.setVisible(lists_edits)
        self.differing.setVisible(tab == ALL)
        if lists_edits:
            self._show_edits()
            return
        only_differing = tab == ALL and self.differing.isChecked()
        parameters = [editor.parameter for editor in self.editors.values()]
        if only_differing:
            parameters = [each for each in parameters if self._differs(each.key)]
        if typed:
            parameters = matching(parameters, typed)
        shown = {each.key for each in parameters if typed or tab == ALL or each.basic}
        for key, editor in self.editors.items():
            editor.setVisible(key in shown)
            editor.meaning.setVisible(bool(typed) or only_differing or tab == MAIN)
        has_headings = typed or tab == ALL or not shown <= PARAMETERS.keys()
        headed = {self._headings[key] for key in shown if has_headings}
        for heading in self._headings.values():
            heading.setVisible(heading in headed)
        if typed:
            self.nothing.setText("No parameter matches.")
        elif only_differing:
            self.nothing.setText("Every parameter is as in the paper.")
        else:
            self.nothing.setText("This agent has nothing to tune.")
        self.nothing.setVisible(not shown)

    def _differs(self, key: str) -> bool:
        """One that is being edited stays, even as its value passes through the paper's."""
        editor, wanted = self.editors[key], self._bench.wanted
        if key in wanted.run.values():  # how long it goes on is no part of a method
            return False
        is_dragged = editor.scale is not None and editor.scale.isSliderDown()
        return editor.value != editor.usual or is_dragged or any(s.hasFocus() for s in editor.stops)

    def _go_to_first(self) -> None:
        self.search.clearFocus()
        for stop in tab_stops(self._area)[:1]:
            stop.setFocus(Qt.FocusReason.TabFocusReason)

    def _ask(self, key: str, value: object) -> None:
        self._shown = None  # so that a refused value does not stay on show
        self._attempt(self._bench.edits.edit, key, value)

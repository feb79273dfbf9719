"""The Parameters panel: a handful of sliders, or everything that bears on this game and agent."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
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
from workbench.controls.editor import Editor
from workbench.controls.widgets import label, push_button, styled, tip, tool_button
from workbench.model.bench import Bench
from workbench.model.choices import HOLD
from workbench.shell.actions import Actions

# These have their own controls.
_ELSEWHERE = ("run.game", "run.level", "run.agent", "run.seed", HOLD)


class ParametersPanel(QWidget):
    def __init__(self, bench: Bench, actions: Actions, attempt: Callable[..., None]) -> None:
        super().__init__()
        self._bench, self._actions, self._attempt = bench, actions, attempt
        self.editors: dict[str, Editor] = {}
        self._headings: dict[str, QLabel] = {}
        self._listed: list[str] | None = None
        self._shown: object = None
        self.tabs = styled(QTabBar(expanding=False), focusPolicy=Qt.FocusPolicy.TabFocus)
        for text, meaning in (("Main", "The few that matter most."), ("All", "Every parameter.")):
            self.tabs.setTabToolTip(self.tabs.addTab(text), tip(meaning))
        self.tabs.currentChanged.connect(self._filter)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setToolTip(tip("Find any parameter by its name, symbol or meaning."))
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self.search.clearFocus)
        self._area = styled(QScrollArea(widgetResizable=True), focusPolicy=Qt.FocusPolicy.NoFocus)
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._nothing = label()
        self.waiting = label(role="warning", wrap=True)
        self.go_on = push_button("", "")
        self.go_on.clicked.connect(lambda: actions[self._remedy()].trigger())
        self.discard = push_button("Discard", "Forget the changes that wait.")
        self.discard.clicked.connect(lambda: attempt(bench.edits.discard))

        top, waiting, bottom = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        top.addWidget(self.tabs)
        top.addWidget(self.search, 1)
        waiting.addWidget(self.go_on, 1)
        waiting.addWidget(self.discard)
        for name in ("load_settings", "save_settings", "defaults"):
            bottom.addWidget(tool_button(actions[name]))
        bottom.insertStretch(2)
        rows = QVBoxLayout(self)
        rows.setContentsMargins(0, 5, 0, 3)
        rows.setSpacing(4)
        for row in (top, waiting, bottom):
            row.setContentsMargins(6, 0, 8, 0)
        self.waiting.setContentsMargins(10, 2, 8, 0)
        rows.addLayout(top)
        rows.addWidget(self._area, 1)
        rows.addWidget(self.waiting)
        rows.addLayout(waiting)
        rows.addLayout(bottom)
        self.setStyleSheet("ParametersPanel, #rows { background: palette(base); }")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setMinimumWidth(230)

    def sizeHint(self) -> QSize:
        return QSize(270, 500)

    def refresh(self) -> None:
        bench = self._bench
        if (shown := (bench.settings, dict(bench.drafts), bench.opening)) == self._shown:
            return
        self._shown, wanted = shown, bench.wanted
        keys = [*wanted.bearing(), *(() if wanted.learns else wanted.run.values())]
        if (listed := [*keys, *LOADED]) != self._listed:  # a plugin adds to the choices
            self._listed = listed
            self._list(keys, wanted)
        for key, editor in self.editors.items():
            editor.show_value(wanted[key])
        count = 0 if bench.opening else len(bench.drafts)
        for part in (self.waiting, self.go_on, self.discard):
            part.setVisible(count > 0)
        changes = "1 change waits" if count == 1 else f"{count} changes wait"
        self.waiting.setText(f"{changes} for a {self._remedy()}.")
        self.go_on.setText(self._actions[self._remedy()].text())
        self.go_on.setToolTip(self._actions[self._remedy()].toolTip())

    def _remedy(self) -> str:
        """The command that would make the waiting changes count."""
        bench = self._bench
        can_fork = bench.playhead and bench.playhead.past and bench.recording is not None
        needs_restart = any(map(bench.edits.needs_restart, bench.drafts))
        return "fork" if can_fork and not needs_restart else "restart"

    def _list(self, keys: list[str], settings: Settings) -> None:
        self.editors, self._headings = {}, {}
        titles = {part.name: f"{part.name}, a {part.kind}" for part in settings.parts}
        page = styled(QWidget(), objectName="rows")
        rows = QVBoxLayout(page)
        rows.setContentsMargins(10, 0, 8, 6)
        rows.setSpacing(3)
        for key in keys:
            parameter = settings.declared(key)
            if key in _ELSEWHERE or len(parameter.choices) == 1:
                continue
            if parameter.chooses:  # of interest as soon as there is a choice
                parameter = replace(parameter, basic=True)
            if (table := key.partition(".")[0]) not in self._headings:
                title = section_of(key).title() if key in PARAMETERS else titles[table]
                heading = self._headings[table] = label(title, "heading", wrap=True)
                heading.setContentsMargins(0, 8, 0, 0)
                rows.addWidget(heading)
            editor = self.editors[key] = Editor(parameter)
            editor.asked.connect(self._ask)
            rows.addWidget(editor)
        self._nothing = label(role="muted", wrap=True)
        rows.addWidget(self._nothing)
        rows.addStretch()
        self._area.setWidget(page)
        self._filter()

    def _filter(self) -> None:
        words = self.search.text().lower().split()
        everything = self.tabs.currentIndex() == 1
        shown = []
        for key, editor in self.editors.items():
            each = editor.parameter
            about = f"{key} {each.label} {each.symbol} {each.meaning}".lower()
            fits = all(word in about for word in words) if words else everything or each.basic
            editor.setVisible(fits)
            editor.meaning.setVisible(bool(words) or not everything)
            shown += [key.partition(".")[0]] * fits
        for section, heading in self._headings.items():
            heading.setVisible(section in shown and (everything or bool(words)))
        self._nothing.setText(
            "No parameter matches." if words else "This agent has nothing to tune."
        )
        self._nothing.setVisible(not shown)

    def _ask(self, key: str, value: object) -> None:
        self._shown = None  # so that a refused value does not stay on show
        self._attempt(self._bench.edits.edit, key, value)

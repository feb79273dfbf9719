"""Set up a study, watch its tables fill, and pick a play to watch again."""

from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, Qt, QUrl, Signal
from PySide6.QtGui import QCloseEvent, QDesktopServices
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QMenu,
    QMessageBox,
    QProgressBar,
    QSplitter,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from core.errors import NeatbenchError
from core.outputs import writing
from core.runs.settings import Settings
from core.studies.earlier import NOTICE
from core.studies.file import bundled, load_study, to_toml
from core.studies.plan import Plan, Play
from core.studies.report import in_the_way, obstacles, saved_champion, write_report
from core.studies.result import Result
from core.studies.store import Store, default_folder
from core.studies.study import Study
from core.studies.summary import Summary
from workbench.controls.widgets import label, push_button, say, styled
from workbench.dialogs.study.charts import StudyCharts
from workbench.dialogs.study.form import Schedules, StudyForm, agent_name, study_of, sweep_of
from workbench.dialogs.study.tables import PlaysModel, VariantsModel
from workbench.dialogs.study.thread import StudyThread

_NOTHING = "Pick one under Other studies, or study the main window's settings from its Study menu."
_BEFORE = "Press Start, and each play appears here as it ends."
_AFTER = (
    "Double-click a play to watch it in the main window. Brackets hold 95% intervals.",
    "Double-click a finished run to watch its champion play. Brackets hold 95% intervals.",
)
_NAMED = 8  # variants, before a study starts
_ROWS = 5  # variants that are seen without scrolling


class StudyWindow(QWidget):
    play_asked = Signal(object, object)  # the Settings and the Edits of a run that repeats a play
    agent_asked = Signal(object)  # the Path of a finished training's champion

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Study")
        self.resize(1180, 680)
        self._thread: StudyThread | None = None
        self._plays: PlaysModel | None = None
        self._variants = VariantsModel(self)
        self._summary: Summary | None = None
        self._files: dict[str, Path] = {}  # of the latest report
        self._report_asked = False

        self.heading, self.problem = _selectable("heading"), _selectable("error")
        self.hint, self.status = _selectable("muted"), _selectable("muted")
        self.status.setWordWrap(False)
        self.form = StudyForm()
        self.variants, self.plays = _table(), _table()
        self.charts = StudyCharts()
        self.variants.setModel(self._variants)
        self.variants.setWordWrap(True)
        queued = Qt.ConnectionType.QueuedConnection  # the stretched column has its width by then
        self.variants.horizontalHeader().sectionResized.connect(self._fit_variants, queued)
        self.variants.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.plays.activated.connect(self._replay)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setMaximumHeight(8)
        self.start_button = push_button(
            "Start", "Results are kept, so Start goes on where Stop ended."
        )
        self.start_button.setDefault(True)
        self.start_button.clicked.connect(lambda: self.stop() if self._thread else self.start())
        self.earlier_button = push_button(
            "Earlier results", "What an earlier release stored for this study. Nothing is played."
        )
        self.earlier_button.clicked.connect(lambda: self.start(earlier=True))
        self.report_button = push_button(
            "Open report", "Tables and charts so far, in your browser."
        )
        self.report_button.clicked.connect(self._open_report)
        self.save_button = push_button(
            "Save the set-up…", "A file for `neatbench study`, or for a cluster."
        )
        self.save_button.clicked.connect(self._save)
        self.copy_button = push_button("Copy table", "The variants and their intervals, as text.")
        self.copy_button.clicked.connect(
            lambda: QApplication.clipboard().setText(self._variants.text())
        )
        self.export_button = push_button(
            "Export…",
            "Into a folder: the report, tables as LaTeX and CSV, and charts as SVG and PDF.",
        )
        self.export_button.clicked.connect(self._export)
        self.other_button = push_button("Other studies", "A bundled study, or one from a file.")
        self.other_button.setMenu(self._other_studies())
        self._lay_out()
        self._reset(None)

    def propose(self, settings: Settings) -> None:
        """Offer a study of these settings."""
        self._offer(partial(study_of, {f"{agent_name(settings)} as set now": settings}))

    def propose_sweep(self, settings: Settings, key: str) -> None:
        if self._offer(partial(sweep_of, settings, key)):
            self.form.values.setFocus()

    def propose_comparison(
        self, sides: Mapping[str, Settings], schedules: Schedules | None = None
    ) -> None:
        """Offer to repeat each side, by its name, over 20 seeds."""
        is_offered = self._offer(partial(study_of, sides, schedules))
        if is_offered and len({(each.run.game, each.run.level) for each in sides.values()}) > 1:
            self._complain("The sides differ in game or level. Both will play the first side's.")

    def start(self, *, earlier: bool = False) -> None:
        try:
            study = self.form.study()
        except NeatbenchError as error:
            self._complain(str(error))
            return
        self._reset(study)
        self._thread = thread = StudyThread(
            study, default_folder(), self.form.workers.value(), self, earlier=earlier
        )
        thread.planned.connect(self._show_plan)
        thread.arrived.connect(self._show_results)
        thread.summed.connect(self._show_summary)
        thread.reported.connect(self._take_report)
        thread.failed.connect(self._complain)
        thread.finished.connect(self._end)
        self.status.setText("Starting")
        self._show_running(True)
        thread.start()

    def stop(self) -> None:
        if self._thread is not None:
            self._thread.requestInterruption()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._thread is not None:
            self.stop()
            self._thread.wait()
        super().closeEvent(event)

    def _lay_out(self) -> None:
        buttons = QHBoxLayout()
        for button in (self.other_button, self.save_button, self.earlier_button):
            buttons.addWidget(button)
        buttons.addStretch()
        for widget in (self.copy_button, self.export_button, self.report_button, self.start_button):
            buttons.addWidget(widget)
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 14, 16, 14)
        column.setSpacing(10)
        for part in (self.heading, self.form, self.problem, self.variants, self.hint):
            column.addWidget(part)
        sides = QSplitter(childrenCollapsible=False, handleWidth=10)
        for side in (self.charts, self.plays):
            sides.addWidget(side)
        sides.setSizes([10_000, 10_000])
        column.addWidget(sides, 1)
        progress = QHBoxLayout()
        progress.addWidget(self.progress, 1)
        progress.addWidget(self.status)
        column.addLayout(progress)
        column.addLayout(buttons)

    def _other_studies(self) -> QMenu:
        menu = QMenu(self)
        for name, title in bundled().items():
            menu.addAction(title, partial(self._offer, partial(load_study, name)))
        menu.addSeparator()
        menu.addAction("From a file…", self._load)
        return menu

    def _load(self) -> None:
        file, _ = QFileDialog.getOpenFileName(self, "Open a study", "", "Studies (*.toml)")
        if file:
            self._offer(partial(load_study, Path(file)))

    def _save(self) -> None:
        file, _ = QFileDialog.getSaveFileName(self, "Save", "study.toml", "Studies (*.toml)")
        try:
            if file:
                with writing(file) as draft:
                    draft.write_text(to_toml(self.form.study()), "utf-8")
        except NeatbenchError as error:
            self._complain(str(error))

    def _export(self) -> None:
        if not (folder := QFileDialog.getExistingDirectory(self, "Export the results into")):
            return
        assert self._summary is not None
        try:
            theirs = obstacles(self._summary, Path(folder), default_folder())
            if theirs and not self._may_replace(theirs):
                return
            with closing(Store(default_folder())) as store:
                write_report(self._summary, store, Path(folder), overwrite=bool(theirs))
        except NeatbenchError as error:
            self._complain(str(error))
        else:
            self.problem.hide()
            self.status.setText(f"Exported {self._files['report'].stem}.*")

    def _may_replace(self, files: list[Path]) -> bool:
        box = styled(QMessageBox(self), windowTitle="Export", text=in_the_way(files))
        box.setTextFormat(Qt.TextFormat.PlainText)
        if files[1:]:
            box.setDetailedText("\n".join(map(str, files)))
        replace = box.addButton("Replace", QMessageBox.ButtonRole.DestructiveRole)
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
        box.exec()
        box.deleteLater()
        return box.clickedButton() is replace

    def _offer(self, make: Callable[[], Study]) -> bool:
        if self._thread is not None:
            self._complain("This study is still running. Stop it to set up another.")
            return False
        try:
            study = make()
            self.form.offer(study)
        except NeatbenchError as error:
            self._reset(None)
            self._complain(str(error))
            return False
        self._reset(study)
        return True

    def _reset(self, study: Study | None) -> None:
        self.heading.setText(study.title if study else "No study is set up")
        self.hint.setText(_outline(study) if study else _NOTHING)
        self.status.clear()
        self.problem.hide()
        self.variants.hide()
        self.charts.hide()
        self.charts.show_summary(None)
        self._variants.clear()
        self.plays.setModel(None)
        if self._plays is not None:
            self._plays.deleteLater()
        self._plays, self._summary, self._files = None, None, {}
        self._report_asked = False
        self.progress.reset()
        for button in (self.copy_button, self.export_button, self.report_button):
            button.setEnabled(False)
        for widget in (self.form, self.start_button, self.save_button, self.earlier_button):
            widget.setEnabled(study is not None)

    def _show_running(self, running: bool) -> None:
        self.start_button.setText("Stop" if running else "Start")
        self.form.setEnabled(not running)
        self.other_button.setEnabled(not running)
        self.earlier_button.setEnabled(not running)

    def _show_plan(self, plan: Plan) -> None:
        if self._plays is not None:
            self._plays.deleteLater()
        self._plays = PlaysModel(plan, self)
        self.plays.setModel(self._plays)
        header = self.plays.horizontalHeader()
        for column, width in enumerate((140, 60, 110)):
            header.resizeSection(column, width)
        for column in range(3, header.count()):
            header.resizeSection(column, max(200, header.sectionSizeHint(column)))
        self.plays.setColumnHidden(1, not plan.has_levels)
        self.hint.setText(NOTICE if plan.is_earlier else _AFTER[plan.study.training])

    def _show_results(self, results: list[tuple[Play, Result]]) -> None:
        assert self._plays is not None
        self._plays.add(results)

    def _show_summary(self, summary: Summary, status: str) -> None:
        self._summary = summary
        self._variants.show(summary)
        table, header = self.variants, self.variants.horizontalHeader()
        for column in range(header.count() - 1):
            wanted = max(table.sizeHintForColumn(column), header.sectionSizeHint(column)) + 24
            wanted = min(wanted, table.width() // 4)
            header.resizeSection(column, max(wanted, header.sectionSize(column)))  # no jitter
        self._fit_variants()
        table.show()
        self.charts.show_summary(summary)
        self.charts.show()
        self.progress.setRange(0, summary.planned)
        self.progress.setValue(summary.done)
        self.status.setText(status)
        self.report_button.setEnabled(True)
        self.copy_button.setEnabled(True)

    def _fit_variants(self) -> None:
        """A verdict or a name that is wider than its column wraps, and the table grows for it."""
        table = self.variants
        table.resizeRowsToContents()
        rows = sum(map(table.rowHeight, range(min(self._variants.rowCount(), _ROWS))))
        heads = table.horizontalHeader().sizeHint().height()
        table.setFixedHeight(heads + rows + 2 * table.frameWidth() + 10)

    def _open_report(self) -> None:
        self._report_asked = True
        if self._thread is not None:
            self._thread.wants_report = True
        elif self._files:
            self._take_report(self._files)

    def _take_report(self, files: dict[str, Path]) -> None:
        self._files, report = files, files["report"]
        if self._report_asked and not QDesktopServices.openUrl(QUrl.fromLocalFile(report)):
            self._complain(f"No browser opened the report. It is at {report}.")
        self._report_asked = False

    def _end(self) -> None:
        assert self._thread is not None
        self._thread.wait()
        self._thread.deleteLater()
        self._thread = None
        self._show_running(False)
        self.report_button.setEnabled(bool(self._files))
        self.export_button.setEnabled(bool(self._files))
        if not self._files:
            self.status.setText("" if self._plays is None else "Failed")
        elif self._report_asked:
            self._take_report(self._files)

    def _replay(self, index: QModelIndex) -> None:
        assert self._plays is not None
        plan, play = self._plays.plan, self._plays.play(index)
        if (result := self._plays.result(play)) and result.training:
            try:
                self.agent_asked.emit(saved_champion(plan, play, result.training, default_folder()))
            except NeatbenchError as error:
                self._complain(str(error))
            return
        if plan.is_earlier:
            self._complain("This is the play as this release makes it, which may go another way.")
        self.play_asked.emit(play.settings, play.cell.variant.edits(plan.study.training))

    def _complain(self, text: str) -> None:
        say(self.problem, text)


def _outline(study: Study) -> str:
    names = [variant.name for variant in study.variants]
    more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
    variants = f"Variants: {', '.join(names[:_NAMED])}{more}." if study.name else ""
    return "\n".join(filter(None, (study.description, variants, _BEFORE)))


def _selectable(role: str) -> QLabel:
    made = label(role=role, wrap=True)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def _table() -> QTableView:
    table = QTableView(showGrid=False)
    table.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.setWordWrap(False)
    table.verticalHeader().hide()
    table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 8)
    header = table.horizontalHeader()
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    header.setHighlightSections(False)
    header.setStretchLastSection(True)
    return table

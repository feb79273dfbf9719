"""The dialog for every export."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QCoreApplication, Signal
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QHBoxLayout,
    QLineEdit,
    QProgressBar,
    QVBoxLayout,
    QWidget,
)

from core.errors import NeatbenchError
from core.file_kinds import Kind, kind_of
from core.files import expanded
from core.outputs import check_output
from core.recording.database import SUFFIX
from core.recording.reader import Recording
from workbench.controls.widgets import label, push_button, say, tip
from workbench.export.choices import checked_range
from workbench.export.form import FORMATS, ExportForm
from workbench.export.job import ExportJob

_STEPS = 1000


class ExportDialog(QDialog):
    """Exports a session, starting from what the window shows. Closing it cancels.

    Raises NeatbenchError if the session cannot be read, or is empty.
    """

    exported = Signal(Path)
    folder: Path | None = None  # of the last export

    def __init__(
        self,
        session: Path,
        parent: QWidget | None = None,
        *,
        index: int | None = None,
        episode_tick: int | None = None,
        panel: str = "",
        genome: int | None = None,
        overlays: Mapping[str, bool] | None = None,
        other: Path | Sequence[Path] = (),
    ) -> None:
        recording = Recording(session)
        try:
            checked_range(recording, None, None)
        except NeatbenchError:
            recording.close()
            raise
        super().__init__(parent)
        self._recording, self._episode_tick = recording, episode_tick
        self._others = [other] if isinstance(other, Path) else other
        self._agreed: Path | None = None  # the file that the user has been asked about replacing
        self.setWindowTitle(f"Export {recording.name}")
        index = len(recording) - 1 if index is None else min(index, len(recording) - 1)
        self.form = form = ExportForm(recording, index, genome, overlays or {}, bool(self._others))
        if panel in form.panels:
            form.choose_format(".png")
            form.choose_panels([panel])
        stem = "-".join(re.findall(r"\w+", f"{recording.setup.title} {panel}".lower())) or "export"
        self.path = QLineEdit(str((self.folder or Path.cwd()) / f"{stem}{form.suffix}"))
        self.path.setMinimumWidth(300)
        self.path.setAccessibleName("File")
        self.path.setToolTip(tip("Where to write. Typing a suffix picks its format."))
        browse = push_button("&Browse…", "Choose the folder and the name.")
        place = QHBoxLayout()
        place.addWidget(self.path)
        place.addWidget(browse)
        form.form.addRow("File", place)
        self.bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self.bar.setFixedHeight(8)
        self.status = label(wrap=True)
        buttons = QDialogButtonBox()
        self.export_button = buttons.addButton("Export", QDialogButtonBox.ButtonRole.ActionRole)
        self.close_button = buttons.addButton("Close", QDialogButtonBox.ButtonRole.ActionRole)
        self.export_button.setDefault(True)
        self.export_button.setToolTip(tip("Write the file. The run can go on meanwhile."))
        self.close_button.setToolTip(tip("An export that is under way is cancelled."))
        layout = QVBoxLayout(self)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetFixedSize)
        for widget in (form, self.bar, self.status, buttons):
            layout.addWidget(widget)

        self.job = ExportJob(self)
        self.job.progressed.connect(self._show_progress)
        self.job.ended.connect(self._end)
        browse.clicked.connect(self._browse)
        form.format.currentIndexChanged.connect(self._follow_format)
        self.path.textEdited.connect(self._follow_path)
        self.path.textChanged.connect(self._forget_agreement)
        self.export_button.clicked.connect(self._export)
        self.close_button.clicked.connect(self._cancel_or_close)
        if app := QCoreApplication.instance():
            app.aboutToQuit.connect(self.job.stop)
        self._set_busy(False)

    def done(self, result: int) -> None:
        self.job.stop()
        self._recording.close()
        super().done(result)

    def _target(self) -> Path:
        """The file as typed, with the format's suffix."""
        typed = expanded(self.path.text().strip())
        if not typed.name or typed.is_dir():
            raise NeatbenchError("Give the file a name.")
        if typed.suffix.lower() == SUFFIX:
            raise NeatbenchError(f"{SUFFIX} is for recordings; choose another name.")
        if typed.suffix.lower() == self.form.suffix:
            return typed
        stem = typed.stem if typed.suffix.lower() in FORMATS else typed.name
        return typed.with_name(stem + self.form.suffix)

    def _follow_format(self) -> None:
        with suppress(NeatbenchError, OSError):
            if (target := self._target()) != expanded(self.path.text()):
                self.path.setText(str(target))

    def _follow_path(self, text: str) -> None:
        self.form.choose_format(Path(text).suffix.lower())

    def _forget_agreement(self) -> None:
        self._agreed = None
        self.export_button.setText("Export")

    def _browse(self) -> None:
        kind = f"{FORMATS[self.form.suffix].partition(' (')[0]} (*{self.form.suffix})"
        if chosen := QFileDialog.getSaveFileName(self, "Export", self.path.text(), kind)[0]:
            self.path.setText(chosen)
            self._follow_path(chosen)
            with suppress(OSError):
                if kind_of(Path(chosen)) is Kind.OTHER:  # that dialog has asked, but knew no more
                    self._agreed = Path(chosen)

    def _export(self) -> None:
        try:
            target, options = self._target(), self.form.options()
            check_output(target, overwrite=True)
            kind = kind_of(target)
        except (NeatbenchError, OSError, RuntimeError) as error:  # the last is for "~nobody"
            say(self.status, str(error))
            return
        self.path.setText(str(target))
        if kind and target != self._agreed:
            self._agreed = target
            self.export_button.setText("Replace")
            loss = "" if kind is Kind.OTHER else f" It is {kind.value}, and would be lost."
            say(self.status, f"{target.name} already exists.{loss}", "warning")
            return
        if "panels" in options:
            options["episode_tick"] = self._episode_tick
            if self._others and self.form.compare.isChecked():
                options["other"] = [str(each.absolute()) for each in self._others]
        self._forget_agreement()
        self._set_busy(True)
        say(self.status, f"Writing {target.name}…", "muted")
        self.job.start(self._recording.path, target, options)

    def _cancel_or_close(self) -> None:
        if self.job.running:
            self.job.cancel()
        else:
            self.reject()

    def _show_progress(self, done: float) -> None:
        self.bar.setMaximum(_STEPS if done else 0)
        self.bar.setValue(round(done * _STEPS))

    def _end(self, written: bool, error: str) -> None:
        self._set_busy(False)
        target = Path(self.path.text()).absolute()
        if written:
            ExportDialog.folder = target.parent
            say(self.status, f"Saved {target}.", "good")
            self.exported.emit(target)
        elif error:
            say(self.status, error)
        else:
            say(self.status, "Cancelled. Nothing was written.", "muted")

    def _set_busy(self, busy: bool) -> None:
        self.form.setEnabled(not busy)
        self.export_button.setEnabled(not busy)
        self.close_button.setText("Cancel" if busy else "Close")
        self.bar.setVisible(busy)
        self._show_progress(0)

"""An export in the background. It gets a process, since painting would hold the window's GIL."""

import json
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QProcess, Signal

from core.outputs import discard_drafts
from workbench.model.children import start_module

_TIDYING_MILLISECONDS = 5000


class ExportJob(QObject):
    progressed = Signal(float)
    ended = Signal(bool, str)  # whether the file was written, and if it failed, why

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._written = self._cancelled = False
        self._error = ""
        self._process = process = QProcess(self)
        process.readyReadStandardOutput.connect(self._read)
        process.finished.connect(self._finish)
        process.errorOccurred.connect(self._fail)

    @property
    def running(self) -> bool:
        return self._process.state() != QProcess.ProcessState.NotRunning

    def start(self, session: Path, out: Path, options: dict[str, Any]) -> None:
        """`options` are the keywords of `export_media` or `export_data`, as plain data."""
        self._written = self._cancelled = False
        self._error, self._out = "", out
        order = [str(session.absolute()), str(out.absolute()), options]
        start_module(self._process, "workbench.export.child", order)

    def cancel(self) -> None:
        self._cancelled = True
        self._process.closeWriteChannel()

    def stop(self) -> None:
        """Cancel, and wait until the process has gone."""
        if self.running:
            self.cancel()
            if not self._process.waitForFinished(_TIDYING_MILLISECONDS):
                self._process.kill()
                self._process.waitForFinished()

    def _read(self) -> None:
        while self._process.canReadLine():
            match json.loads(bytes(self._process.readLine().data())):
                case "progress", done:
                    self.progressed.emit(done)
                case "error", text:
                    self._error = text
                case "done", _:
                    self._written = True

    def _fail(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self.ended.emit(False, f"The export could not start: {self._process.errorString()}")

    def _finish(self) -> None:
        self._read()
        said = bytes(self._process.readAllStandardError().data()).decode(errors="replace")
        if not (self._written or self._cancelled or self._error):
            self._error = f"The export failed. {said.strip().rpartition(chr(10))[2]}"
        if self._process.exitStatus() == QProcess.ExitStatus.CrashExit:
            discard_drafts(self._out)
        self.ended.emit(self._written, self._error)

"""Compile a run's kernels in a child process: compiling here would freeze the window."""

import json

from PySide6.QtCore import QObject, QProcess

from core.runs.settings import Settings
from core.runs.warm_up import stand_in
from workbench.model.children import start_module


class Warmer(QObject):
    """One compilation. Mistakes in the game are left for the run itself to report."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.fraction, self.text = 0.0, "Starting the compiler"
        self._process = QProcess(self)
        self._process.readyReadStandardOutput.connect(self._read)
        start_module(self._process, "workbench.model.warming_child", stand_in(settings))

    @property
    def done(self) -> bool:
        return self._process.state() == QProcess.ProcessState.NotRunning

    def stop(self) -> None:
        self._process.blockSignals(True)
        self._process.kill()
        self._process.waitForFinished()

    def _read(self) -> None:
        while self._process.canReadLine():
            line = bytes(self._process.readLine().data())
            if line.startswith(b"["):
                self.fraction, self.text = json.loads(line)

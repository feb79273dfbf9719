"""Compile a run's kernels in a child process: compiling here would freeze the window."""

import json
import os
import sys
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, QProcessEnvironment

from core.parameters import Value
from core.plugins.parts import CHOOSERS
from core.runs.settings import PARAMETERS, Settings


class Warmer(QObject):
    """One compilation. Mistakes in the game are left for the run itself to report."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.fraction, self.text = 0.0, "Starting the compiler"
        environment = QProcessEnvironment.systemEnvironment()
        places = [str(Path(__file__).parents[2]), environment.value("PYTHONPATH")]
        environment.insert("PYTHONPATH", os.pathsep.join(filter(None, places)))
        self._process = QProcess(self)
        self._process.setProcessEnvironment(environment)
        self._process.readyReadStandardOutput.connect(self._read)
        self._process.start(sys.executable, ["-P", "-m", "workbench.model.warming_child"])
        self._process.write(json.dumps(_without_plugins(settings)).encode() + b"\n")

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


def _without_plugins(settings: Settings) -> dict[str, Value]:
    """They have no kernels, and the child has not loaded them."""
    values = {key: settings[key] for key in PARAMETERS if key not in CHOOSERS}
    return values | ({"run.agent": "rhea"} if settings.part("planner") else {})

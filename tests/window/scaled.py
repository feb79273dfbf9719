"""Saves what a chart shows on screen. Qt reads its scale once, so another needs a new process."""

import sys

from PySide6.QtWidgets import QApplication

from core.recording import sessions
from core.recording.reader import Recording
from workbench.panels.fitness import FitnessPanel


def grab(file):
    with Recording(sessions.sample("play")) as recording:
        panel = FitnessPanel()
        panel.resize(480, 300)
        panel.show_setup(recording.setup)
        panel.show_series(recording.series())
        assert panel.grab().save(str(file))


if __name__ == "__main__":
    application = QApplication([])
    grab(sys.argv[1])

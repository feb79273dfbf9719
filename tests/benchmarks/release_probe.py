"""One measure, printed as JSON. It is run in this checkout and in an earlier one, in turn."""

import json
import math
import sys
import tempfile
import time
from pathlib import Path

from core import Recorder, Recording, resolve, start

PLAY = {"run.game": "starfall", "run.episodes": 0}
HYBRID = {"run.game": "ALE/Seaquest-v5", "training.generations": 3, "training.tune": 0}
RUNS = {
    "rhNEAT": (PLAY, "paper", 300),
    "RHEA": (PLAY | {"run.agent": "rhea"}, "paper", 300),
    "MCTS": (PLAY | {"run.agent": "mcts"}, "paper", 300),
    "XOR": ({"run.game": "xor", "training.tune": 0}, "paper", 15),
    "CartPole": ({"run.game": "CartPole-v1", "training.tune": 0}, "paper", 6),
    "Hybrid": (HYBRID | {"training.episode_steps": 60, "training.patience": 60}, "quick", 2),
}


def seconds(name, file=None):
    """Of this process's CPU, for the same ticks or generations in both checkouts."""
    values, preset, length = RUNS[name]
    with start(resolve(values, preset), workers=0, genomes=file is not None) as run:
        recorder, began = file and Recorder(run, file), time.process_time()
        while (run.generation if run.setup.training else run.tick) < length:
            moment = run.step()
            if recorder:
                recorder.add(moment)
        if recorder:
            recorder.close()
        return time.process_time() - began


def runs():
    found = {name: min(seconds(name) for _ in range(3)) for name in RUNS}
    with tempfile.TemporaryDirectory() as folder:
        found["rhNEAT, recorded"] = min(seconds("rhNEAT", Path(folder, str(n))) for n in range(3))
        with Recording(Path(folder, "0")) as recording:
            began = time.process_time()
            for tick in range(0, 300 * 97, 97):
                recording[recording.at_tick(tick % 300)], recording.series(limit=600)
            found["Seeking"] = time.process_time() - began
    return found


def frames():
    """The different moments that the Game panel draws in a second, with every panel open."""
    from PySide6.QtWidgets import QApplication, QDockWidget

    from tests.benchmarks.watching import running, wait
    from workbench.panels.game import GamePanel

    _application, drawn, found = QApplication([]), set(), {}
    hook = "draw_picture" if hasattr(GamePanel, "draw_picture") else "draw"
    draw = getattr(GamePanel, hook)

    def counted(panel, *arguments):
        draw(panel, *arguments)
        drawn.add(panel.moment and (panel.moment.tick, panel.moment.generation))

    setattr(GamePanel, hook, counted)
    for preset, speed in ("demo", 4.0), ("demo", math.inf), ("paper", math.inf):
        with running(resolve(PLAY, preset), speed) as window:
            for dock in window.findChildren(QDockWidget):
                dock.setVisible(dock.windowTitle() != "Welcome")
            window.docks["game"].raise_()
            wait(2)
            drawn.clear()
            began = time.monotonic()
            wait(6)
            found[f"{preset} at {speed:g}×"] = len(drawn) / (time.monotonic() - began)
    return found


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]]()))

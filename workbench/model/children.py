"""Child processes that run one of this package's modules."""

import json
import os
import sys
from pathlib import Path

from PySide6.QtCore import QProcess, QProcessEnvironment


def start_module(process: QProcess, module: str, order: object) -> None:
    """Give it the order as a line of JSON. It imports our code, never the working folder's."""
    environment = QProcessEnvironment.systemEnvironment()
    places = [str(Path(__file__).parents[2]), environment.value("PYTHONPATH")]
    environment.insert("PYTHONPATH", os.pathsep.join(filter(None, places)))
    process.setProcessEnvironment(environment)
    process.start(sys.executable, ["-P", "-m", module])
    process.write(json.dumps(order).encode() + b"\n")

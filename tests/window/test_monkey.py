"""MONKEY_SEED and MONKEY_ACTIONS choose another walk, or a longer one."""

import itertools
import os
import threading
import traceback

import pytest
from PySide6.QtGui import QDesktopServices

from core.execution.workers import Workers
from core.runs.settings import PARAMETERS
from tests.window.monkey import Monkey
from workbench.dialogs.study import thread
from workbench.export.dialog import ExportDialog
from workbench.export.job import ExportJob
from workbench.shell.actions import COMMANDS

SEED, ACTIONS = int(os.environ.get("MONKEY_SEED", 0)), int(os.environ.get("MONKEY_ACTIONS", 2000))


def threads():
    """Python lists a QThread for ever, under a dummy's name."""
    return {each for each in threading.enumerate() if not each.name.startswith("Dummy")}


def has_tried_enough(monkey):
    given = {name for name, each in COMMANDS.items() if monkey.done["command", each.text]}
    return (
        given >= {"play", "fork", "export", "quit"}
        and len(given) > 0.8 * len(COMMANDS)
        and all(monkey.done["edit", key] for key in PARAMETERS)
    )


@pytest.fixture
def faults(monkeypatch, tmp_path):
    """Every error that is not a user's mistake, wherever the window would have survived it."""
    found, finish = [], ExportJob._finish

    def finish_export(job):
        finish(job)
        if job._error.startswith("The export failed"):
            found.append(job._error)

    monkeypatch.setattr(
        traceback,
        "print_exception",
        lambda *a, **_: found.append("".join(traceback.format_exception(*a))),
    )
    monkeypatch.setattr(ExportJob, "_finish", finish_export)
    monkeypatch.setattr(ExportDialog, "folder", None)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
    monkeypatch.setattr(thread, "Workers", lambda _: Workers(1))
    monkeypatch.chdir(tmp_path)
    return found


@pytest.mark.timeout(ACTIONS / 2)
def test_random_actions_cause_no_exception_hang_or_leftover_process(new_user, qtbot, faults):
    """`new_user` looks for processes, and every wait has a limit."""
    before, monkey = threads(), Monkey(new_user, SEED)
    try:
        with qtbot.captureExceptions() as raised:
            # Timing changes what the monkey meets, so it goes on until it has tried enough.
            for count in itertools.count():
                if count >= ACTIONS and has_tried_enough(monkey):
                    break
                monkey.act()
                assert not (faults or raised), "".join(faults)
            monkey.window.close()
    finally:
        monkey.stop()
        print("The last actions:", *monkey.trail[-60:], sep="\n")
    assert not (faults or raised) and threads() <= before

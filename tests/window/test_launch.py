"""Starting and closing, mostly of the real command in a process of its own."""

import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from core.recording import sessions
from core.runs.presets import resolve
from tests.recording.helpers import record
from tests.window.user import PLAY
from workbench.model import opening
from workbench.shell.app import missing_library

COMMAND = [sys.executable, "-m", "workbench.cli"]
ROOT = Path(__file__).parents[2]


def launched(*arguments, **environment):
    return psutil.Popen(
        [*COMMAND, *arguments],
        cwd=ROOT,
        env=os.environ | environment,
        stderr=subprocess.PIPE,
        text=True,
    )


def wait(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def assert_ends_cleanly(process):
    children = process.children(recursive=True)
    process.terminate()  # which closes the window
    complaints = process.communicate(timeout=60)[1].splitlines()
    assert process.returncode == 0
    assert [line for line in complaints if "propagateSizeHints" not in line] == []
    assert [child for child in children if child.is_running()] == []


def test_the_command_plays_the_demo_and_closes_its_recording(compiled):
    process = launched()
    wait(lambda: any(session.ticks > 2 and not session.sample for session in sessions.listing()))
    assert_ends_cleanly(process)
    session = sessions.listing()[0]
    assert session.title == "Starfall" and not (session.crashed or session.being_written)


def test_closing_while_it_compiles_leaves_no_process(tmp_path):
    process = launched("--game", "vault", NEATBENCH_CACHE=str(tmp_path))
    wait(lambda: any("warming_child" in child.cmdline()[-1] for child in process.children()))
    assert_ends_cleanly(process)


def test_closing_while_workers_train_leaves_no_process(compiled):
    process = launched("--game", "ALE/Seaquest-v5", "--preset", "quick")
    wait(lambda: sessions.listing()[:1] and process.children())
    assert_ends_cleanly(process)


def test_a_labelled_sample_plays_while_a_child_compiles(user, tmp_path, monkeypatch):
    record(sample := tmp_path / "sample.neatbench", PLAY, 3)
    monkeypatch.setattr(sessions, "sample", lambda kind: sample)
    monkeypatch.setattr(opening, "is_warm", lambda settings: False)
    user.bench.runs.start(resolve({"run.game": "vault"}))
    user.wait(lambda: user.moment and user.moment.tick > 0 and user.state == "Sample")
    banner = user.window.banner
    assert banner.isVisible() and "sample recording" in banner.text.text()
    assert not user.window.commands["fork"].isEnabled()
    user.wait(lambda: user.state == "Live")
    assert not banner.isVisible() and user.bench.playhead.setup.title == "Vault"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--game", "starfal"], "Did you mean 'starfall'?"),
        (["--agent", "rhneet"], "Did you mean 'rhneat'?"),
        (["open", "README.md"], "not a neatbench recording"),
        pytest.param(
            [],
            "There is no display",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="X11"),
        ),
    ],
)
def test_what_cannot_open_ends_with_its_cause(arguments, cause):
    process = launched(*arguments, QT_QPA_PLATFORM="xcb", DISPLAY="", WAYLAND_DISPLAY="")
    complaint = process.communicate(timeout=60)[1]
    assert process.returncode == 2 and cause in complaint and complaint.count("\n") == 1


def test_a_missing_library_names_its_package():
    reason = "libxcb-cursor.so.0: cannot open shared object file: No such file or directory"
    assert "without the system package libxcb-cursor0" in missing_library(reason)

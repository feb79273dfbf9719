import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def gvgai():
    """The folder of GVGAI's games and traces, which is not part of the project."""
    folder = Path(__file__).parents[2] / "shared" / "gvgai"
    if not folder.is_dir():
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"GVGAI's games and traces are not in {folder}")
    return folder


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps tests out of the user's own folders. Compiled kernels stay shared."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("NEATBENCH_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def hall():
    """A tiny game. Level 0: a pit, a coin and the goal. 1: coins and a bat, and no way to win.
    2: a bat hatches after a few ticks. 3: a goal far beyond any rollout."""
    return str(Path(__file__).parent / "data" / "hall.txt")


@pytest.fixture
def neatbench(monkeypatch, capsys):
    """Runs a command in this process, and gives its exit code, its output and its errors."""
    from workbench.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["neatbench", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def no_plugins():
    """What a test loads is forgotten after it."""
    from core.plugins.loading import forget_plugins

    yield
    forget_plugins()


def pytest_collection_modifyitems(items):
    """The long walks go first, or one core would finish them while the other stands idle."""
    items.sort(key=lambda item: not item.path.name.startswith("test_monkey"))

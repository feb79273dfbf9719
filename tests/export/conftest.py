import pytest

from core.recording.reader import Recording
from core.recording.recorder import Recorder
from core.runs.presets import resolve
from core.runs.start import start


def recorded(folder, values, preset="paper", ticks=None):
    path = folder.mktemp("recorded") / "run.neatbench"
    with start(resolve(values, preset, None), workers=0) as run, Recorder(run, path) as recorder:
        while not run.finished and run.tick != ticks:
            recorder.add(run.step())
    return Recording(path)


@pytest.fixture(scope="session")
def play(tmp_path_factory):
    """Twelve ticks of rhNEAT, each of three generations."""
    budget = {"planner.budget_unit": "generations", "planner.generations": 3}
    with recorded(tmp_path_factory, {"run.game": "starfall", **budget}, ticks=12) as recording:
        yield recording


@pytest.fixture(scope="session")
def search(tmp_path_factory):
    values = {"run.game": "starfall", "run.agent": "mcts"}
    with recorded(tmp_path_factory, values, ticks=3) as recording:
        yield recording


@pytest.fixture(scope="session")
def training(tmp_path_factory):
    values = {"run.game": "xor", "training.generations": 6, "training.tune": 0}
    with recorded(tmp_path_factory, values) as recording:
        yield recording


@pytest.fixture(scope="session")
def seeds(tmp_path_factory):
    """Two trainings that end with tuning, and differ only in their seeds."""
    values = {"run.game": "xor", "neat.population": 10, "training.generations": 3}
    values |= {"training.tune": 2}
    with (
        recorded(tmp_path_factory, values | {"run.seed": 1}) as one,
        recorded(tmp_path_factory, values | {"run.seed": 2}) as other,
    ):
        yield one, other

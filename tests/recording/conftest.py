import shutil

import pytest

from core import Recording
from tests.recording.helpers import PLAY, TEN_EDITS, TRAINING, record


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """A file of 130 ticks with ten edits, and the moments that went into it. Do not change it."""
    path = tmp_path_factory.mktemp("played") / "play.neatbench"
    return path, record(path, PLAY, until=130, edits=TEN_EDITS)


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """The same for eight generations of NEAT, with one edit, and four of CMA-ES."""
    path = tmp_path_factory.mktemp("trained") / "training.neatbench"
    return path, record(path, TRAINING, edits={6: ("neat.population", 24)})


@pytest.fixture
def play(played, tmp_path):
    """A copy of `played`, open."""
    with Recording(shutil.copy(played[0], tmp_path)) as recording:
        yield recording


@pytest.fixture
def training(trained, tmp_path):
    with Recording(shutil.copy(trained[0], tmp_path)) as recording:
        yield recording

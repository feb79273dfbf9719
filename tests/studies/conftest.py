import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from core.studies.file import load_study
from core.studies.plan import Plan
from core.studies.runner import Runner
from core.studies.store import Store

RULES = """\
BasicGame square_size=10
    SpriteSet
        wall > Immovable
        fly > RandomNPC
        avatar > MovingAvatar
    LevelMapping
        w > wall
        f > fly
        A > avatar
    InteractionSet
        avatar wall > stepBack
        fly wall > stepBack
        fly avatar > killSprite scoreChange=1
    TerminationSet
        SpriteCounter stype=fly limit=0 win=True
        Timeout limit=15 win=False
"""
LEVELS = ["wwwwww\nwA  fw\nw  f w\nwwwwww\n", "wwwwwww\nwf A fw\nwwwwwww\n"]
PLANNING = """\
games = ["flies.txt"]
repeats = 3
agents = ["rhneat", "random"]

[settings]
planner.calls = 60
planner.rollout_length = 4
"""
TRAINING = """\
games = ["xor"]
repeats = 3
agents = ["neat"]

[settings]
neat.population = 12
training.generations = 3
training.tune = 0

[grid]
neat.add_link = [0.1, 0.9]
"""


@pytest.fixture
def study_file(tmp_path):
    """Writes a study, by default a quick one of planners, beside a tiny game called flies."""
    folder = tmp_path / "my stüdies"
    folder.mkdir()
    (folder / "flies.txt").write_text(RULES)
    for number, level in enumerate(LEVELS):
        (folder / f"flies_lvl{number}.txt").write_text(level)

    def write(text=PLANNING, name="mine"):
        file = folder / f"{name}.toml"
        file.write_bytes(text.encode())
        return file

    return write


@pytest.fixture
def training_file(study_file):
    return study_file(TRAINING, "training")


@pytest.fixture
def plan_of(study_file):
    return lambda text=PLANNING, **options: Plan(load_study(study_file(text), **options))


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "out")) as store:
        yield store


@pytest.fixture
def run():
    """Runs a plan in this process, to its end or for so many plays, and gives those it played."""

    def run(plan, store, stop_after=None):
        played = []
        with ThreadPoolExecutor(1) as executor:
            runner = Runner(plan, store, executor)
            while not runner.finished and (stop_after is None or len(played) < stop_after):
                played += [play for play, _ in runner.step(1)]
        return played

    return run


@pytest.fixture
def wait_for():
    def wait_for(condition, seconds=300):
        end = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < end, "waited in vain"
            time.sleep(0.05)

    return wait_for

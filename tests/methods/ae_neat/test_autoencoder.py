import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from core import NeatbenchError, Recorder, Recording, resolve, start
from core.execution.agent_file import read_agent, write_agent
from core.methods.ae_neat import fitting
from core.methods.ae_neat.autoencoder import Autoencoder
from core.methods.ae_neat.frames import random_frames
from tests.plugins.test_learner import generations

ROOT = Path(__file__).parents[3]
TRAINING = {"run.game": "pantry", "run.agent": "ae_neat", "neat.population": 2}
TRAINING |= {"training.generations": 1, "training.patience": 20, "training.unseen_episodes": 1}
TRAINING |= {"autoencoder.frames": 200, "autoencoder.updates": 400}


@pytest.fixture(scope="module")
def agent():
    generations(run := start(resolve(TRAINING, "quick"), workers=0, episodes=False))
    return run.agent


@pytest.mark.parametrize("size", ["small", "large"])
def test_it_plays_the_function_that_jax_trains(size, agent):
    sensor, game = Autoencoder.untrained(size, 5, seed=1), agent.game.open()
    noise = np.random.default_rng(0).normal(0, 0.02, len(sensor.weights))  # so biases count too
    sensor = replace(sensor, weights=(sensor.weights + noise).astype("f2"))
    sensor = replace(sensor, background=sensor.background + 60)
    code = (reader := sensor.start(game)).read(game)
    changes = (np.rint(255 * reader._cells[None, ..., 0]) - 60).astype("f4") / 255
    [theirs] = fitting.reconstruct(sensor.shape, sensor.weights.astype("f4"), changes)
    expected = np.clip(60 + 255 * theirs, 0, 255)
    assert expected.std() > 8
    assert np.abs(sensor.reconstruct(code).rgb[..., 0] - expected).max() <= 4.01  # its shades


def test_it_rebuilds_new_frames_better_than_the_background_does(agent):
    sensor = agent.sensor
    frames = random_frames(agent.game, sensor.shape.side, 100, seed=123)
    changes = (frames.astype("f4") - sensor.background) / 255
    rebuilt = fitting.reconstruct(sensor.shape, sensor.weights.astype("f4"), changes)
    assert ((rebuilt - changes) ** 2).mean() < 0.9 * (changes**2).mean()
    assert agent.origin["steps"] > 4 * 200


def test_without_jax_an_agent_plays_and_training_names_the_extra(agent, tmp_path):
    (file := tmp_path / "a.json").write_text(write_agent(agent))
    code = (
        "import sys; sys.modules['jax'] = None; from core import resolve, start\n"
        "print(start(resolve({'run.agent': sys.argv[1]})).step().scene.reconstruction.rgb.shape)\n"
        f"start(resolve({TRAINING}, 'quick'), workers=0).step()"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, file], cwd=ROOT, capture_output=True, text=True
    )
    assert done.stdout == "(48, 48, 3)\n" and "--extra autoencoder" in done.stderr


def test_a_play_is_recorded_with_its_reconstructions(agent, tmp_path):
    (file := tmp_path / "a.json").write_text(write_agent(agent))
    with (
        start(resolve({"run.agent": str(file)})) as run,
        Recorder(run, tmp_path / "a.neatbench") as recorder,
    ):
        for moment in (moments := [run.step() for _ in range(40)]):
            recorder.add(moment)
    with Recording(tmp_path / "a.neatbench") as recording:
        for place, moment in enumerate(moments):
            assert np.array_equal(
                recording[place].scene.reconstruction.rgb, moment.scene.reconstruction.rgb
            )
            assert np.array_equal(recording[place].scene.frame.rgb, moment.scene.frame.rgb)


@pytest.mark.parametrize("damage", [{"code": 17}, {"weights": "AAAA"}, {"background": "A"}])
def test_a_damaged_file_is_refused(agent, damage):
    data = json.loads(write_agent(agent))
    data["autoencoder"] |= damage
    with pytest.raises(NeatbenchError, match="damaged at autoencoder"):
        read_agent(json.dumps(data))

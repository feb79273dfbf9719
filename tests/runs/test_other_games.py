"""Training beyond Atari: continuous actions, other pictures, and a user's own games."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from core import resolve, start
from core.execution.agent_file import read_agent, write_agent
from core.execution.trials import Trial, play_and_keep
from tests.recording.helpers import drive

BRIEF = {
    "neat.population": 4, "attention.candidates": 4, "training.generations": 2,
    "training.tune": 1, "training.tuning_candidates": 4, "training.unseen_episodes": 1,
    "training.episode_steps": 10, "training.patience": 10,
}  # fmt: skip


def trained(values):
    with start(resolve(BRIEF | values, "quick"), workers=0) as run:
        return drive(run)[-1].episode, read_agent(write_agent(run.agent))


def test_continuous_outputs_stay_within_the_games_range():
    episode, agent = trained({"run.game": "Pendulum-v1"})
    assert episode.amounts.shape == (200, 1) and 0 < np.abs(episode.amounts).max() <= 2
    assert play_and_keep(Trial(agent, episode.seed)).score == episode.score


def test_a_car_is_steered_by_its_patches():
    with start(resolve({"run.game": "CarRacing-v3"}), workers=0) as run:
        run.step()
        agent = run._learner.agent(run._learner.population.genomes[0])
    episode = play_and_keep(Trial(read_agent(write_agent(agent)), 0, max_steps=5))
    scene, decision = episode[3]
    assert run.setup.actions == ("steer", "gas", "brake") and scene.frame.rgb.shape == (96, 96, 3)
    assert len(scene.sight.patches) == 10
    assert (decision.amounts >= [-1, 0, 0]).all() and (decision.amounts <= 1).all()


def test_an_agent_for_a_grid_games_picture_carries_the_game(hall, tmp_path):
    for file in Path(hall).parent.glob("hall*"):
        shutil.copy(file, tmp_path)
    values = {"run.game": str(tmp_path / "hall.txt"), "run.agent": "hybrid"}
    episode, agent = trained(values | {"attention.patches": 2})
    for file in tmp_path.glob("hall*"):
        file.unlink()
    assert (play_and_keep(Trial(agent, episode.seed, patience=10)).inputs == episode.inputs).all()
    assert max(episode[0][0].frame.rgb.shape) <= 256


@pytest.fixture
def neatbench(tmp_path):
    """In a process of its own, beside the user's module."""
    shutil.copy(Path(__file__).parents[1] / "data" / "own_games.py", tmp_path)
    root = str(Path(__file__).parents[2])
    code = f"import sys; sys.path[0] = {root!r}; from workbench.cli import main; main()"

    def run(line):
        words = [sys.executable, "-c", code, *line.split(), "--workers", "1"]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)

    return run


def test_a_users_own_game_is_learnt_and_runs_only_where_it_is_named(neatbench):
    options = "--preset quick --set attention.patches=1 --set training.episodes=2 --tune 8"
    done = neatbench(f"train own_games:Lamp-v0 --generations 8 {options} --out a.json --json")
    result = json.loads(done.stdout)
    assert result["unseen_score"] > 18 and result["random_score"] < 15
    refused = neatbench("evaluate a.json")
    assert refused.returncode == 2 and "would run the Python module own_games" in refused.stderr


def test_a_fault_in_a_users_game_names_its_line(neatbench):
    done = neatbench("train own_games:Broken-v0 --preset quick")
    assert done.returncode == 2 and "Traceback" not in done.stderr
    assert "KeyError: 'lamp'" in done.stderr and "own_games.py, line" in done.stderr

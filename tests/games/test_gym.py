"""Gymnasium games as people write and name them."""

import json
import random
import shutil
import subprocess
import sys
from importlib.metadata import EntryPoint
from pathlib import Path

import gymnasium
import numpy as np
import pytest

from core import NeatbenchError, Recorder, Recording, fork, resolve, start
from core.contracts.agent import Control
from core.execution.agent_file import load_agent, read_agent, write_agent
from core.execution.trials import Trial, play
from core.games.gymnasium import lookup as gym_registry
from core.games.gymnasium.game import open_gym
from core.games.gymnasium.own_module import import_game
from core.recording.branches import champion
from tests.games.specs import spec
from tests.recording.helpers import drive
from tests.runs.scores import evaluate

GAMES = Path(__file__).parents[1] / "data" / "odd_games.py"
RELEASED = Path(__file__).parent / "data" / "release-1"
BRIEF = {"neat.population": 6, "training.generations": 2, "training.tune": 0}


@pytest.fixture(autouse=True)
def games():
    import_game(f"{GAMES}:Side-v0")


def train(name, values=BRIEF, workers=0):
    with start(
        resolve({"run.game": f"odd_games:{name}-v0"} | values, "quick"), workers=workers
    ) as run:
        return drive(run), run.agent


def fitness(moments):
    return [moment.scored.fitness.tolist() for moment in moments if moment.scored]


def test_one_seed_is_one_run_for_any_number_of_workers():
    here, one, two = (fitness(train("Global", workers=count)[0]) for count in (0, 1, 2))
    assert here == one == two and len(set(here[0])) > 1


def test_the_callers_generators_are_left_as_they_were():
    def draws(between):
        random.seed(5), np.random.seed(5), random.gauss(), np.random.normal()
        between()
        return random.gauss(), np.random.normal(size=3).tolist()

    assert draws(lambda: train("Global")) == draws(lambda: None)


def test_interleaved_games_play_as_they_do_alone():
    games = {seed: open_gym("odd_games:Global-v0") for seed in (1, 2)}
    for seed, game in games.items():
        game.reset(seed)
    for _ in range(20):
        for game in games.values():
            game.step(0)
            random.random()
    alone = [play(Trial(Control(spec("odd_games:Global-v0"), 0), seed))[0] for seed in games]
    assert [game.score for game in games.values()] == alone and alone[0] != alone[1]


def test_a_play_its_fork_and_an_evaluation_agree(tmp_path):
    (file := tmp_path / "agent.json").write_text(write_agent(agent := train("Global")[1]))
    run = start(resolve({"run.game": agent.game.name, "run.agent": str(file), "run.episodes": 2}))
    with Recorder(run) as recorder:
        while not run.finished:
            recorder.add(run.step())
    with Recording(recorder.path) as recording:
        branch, again = fork(recording, 27)
    with again:
        drive(branch)
    assert branch.scene.score == run.scene.score == evaluate(agent, 2, seed=0)[1]


def test_the_walker_forgets_its_earlier_episodes():
    pytest.importorskip("Box2D")
    scores = [play(Trial(Control(spec("BipedalWalker-v3")), seed, 150)) for seed in (0, 1, 2) * 3]
    assert scores[:3] == scores[3:6] == scores[6:]


def test_generators_made_without_a_seed_follow_the_episodes():
    scores = [play(Trial(Control(spec("odd_games:Unseeded-v0")), seed))[0] for seed in (1, 2, 1)]
    assert scores[0] == scores[2] != scores[1]
    assert np.random.bit_generator.randbits.__self__.__class__ is random.SystemRandom


def test_a_game_that_needs_a_short_seed_trains():
    assert fitness(train("Seeded")[0]) == fitness(train("Seeded")[0]) != []


@pytest.mark.parametrize("name", ["Layers", "Mixed", "Errand"])
def test_what_is_needed_to_win_reaches_the_network(name):
    values = {"training.generations": 6, "training.tune": 0, "neat.population": 60}
    values |= {"neat.recurrent": False, "attention.patches": 1, "attention.learning": False}
    moments, agent = train(name, values)
    assert evaluate(read_agent(write_agent(agent)), 3, seed=0).mean() > 17
    told = [text for moment in moments for text in moment.notices if "Left out" in text]
    assert ["'task' (Space)" in text for text in told] == [True] * (name == "Errand")


def test_a_board_is_shown_with_a_colour_for_each_layer():
    scene, _ = train("Layers")[0][-1].episode[3]
    cells, board = scene.frame.rgb[::8, ::8], scene.inputs.reshape(10, 10, 6)
    assert (cells.any(axis=2) == board.any(axis=2)).all()
    assert len(np.unique(cells.reshape(-1, 3), axis=0)) == 3


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Words", r"no numbers, only 'task' \(Text\)"), ("OldStep", "four values.*old API"),
        ("OldReset", "no info.*old API"), ("OldSeed", "no seed.*old API"),
        ("Sied", "Did you mean 'Side-v0'"),
    ],
)  # fmt: skip
def test_a_game_that_cannot_be_trained_is_told_why(name, message):
    with pytest.raises(NeatbenchError, match=message):
        train(name)


@pytest.mark.parametrize(
    ("typed", "game"),
    [
        ("odd_games.py:Side-v0", "odd_games:Side-v0"), (f"{GAMES}:side", "odd_games:Side-v0"),
        ("odd_games:Side", "odd_games:Side-v0"), ("odd_games:Unregistered",) * 2,
        ("blackjack-v1", "Blackjack-v1"), ("ALE/Blackjack-v5",) * 2, ("Odd/Breakout-v1",) * 2,
    ],
)  # fmt: skip
def test_a_name_gives_its_own_game(typed, game):
    assert spec(typed).name == game
    assert play(Trial(Control(spec(game), 0), 0, max_steps=1))[1] == 1


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Toss-v0", "as module:Toss-v0"), ("Nowhere/Breakout-v1", "namespace"),
        ("Nowhere/Breakout-v5", "namespace"), ("Blackjack-v0", "Did you mean 'Blackjack-v1'"),
        ("Breakout-v1", "no Gymnasium game"),
    ],
)  # fmt: skip
def test_an_unknown_id_plays_no_cartridge(typed, message):
    with pytest.raises(NeatbenchError, match=message):
        spec(typed)


def test_an_installed_package_registers_its_namespace(tmp_path, monkeypatch):
    code = "import gymnasium\ndef add(): gymnasium.register('Mini/Breakout-v1', 'odd_games:Side')"
    (tmp_path / "mini_games.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    entry = EntryPoint("Mini", "mini_games:add", "gymnasium.envs")
    monkeypatch.setattr(gym_registry, "entry_points", lambda group: [entry])
    assert open_gym(spec("mini/breakout-v1").name).observation_names == ("input 0",)
    del gymnasium.registry["Mini/Breakout-v1"]


def test_a_file_is_not_mistaken_for_a_module_of_its_name(tmp_path):
    (tmp_path / "random.py").touch()
    with pytest.raises(NeatbenchError, match="Rename"):
        import_game(f"{tmp_path / 'random.py'}:Side-v0")


def test_no_print_of_a_game_spoils_the_json(tmp_path):
    loud = "\nprint('on import')\nimport atexit\natexit.register(print, 'at exit')\n"
    (tmp_path / "loud.py").write_text(GAMES.read_text() + loud)
    line = "train loud.py:Talker --preset quick --generations 1 --tune 0 --workers 1 --json"
    words = [sys.executable, "-m", "workbench.cli", *line.split()]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert json.loads(done.stdout)["generations"] == 1
    assert all(text in done.stderr for text in ("on import", "from Python", "the desc", "at exit"))


@pytest.mark.parametrize(
    ("name", "scores"), [("layers", [10, 13, 10, 9]), ("mixed", [11, 10, 12, 13])]
)
def test_a_released_agent_keeps_its_view_and_its_scores(name, scores):
    agent = read_agent(write_agent(load_agent(file := RELEASED / f"{name}.json")))
    assert evaluate(agent, 4, seed=0).tolist() == scores
    further = train(name.title(), BRIEF | {"training.start": str(file)})[1]
    assert further.game.legacy and further.policy.genome.head["inputs"] == 3


def test_a_released_training_goes_on_with_its_view(tmp_path):
    with Recording(shutil.copy(RELEASED / "layers.neatbench", tmp_path)) as recording:
        assert evaluate(champion(recording), 4, seed=0).tolist() == [10, 13, 10, 9]
        run, recorder = fork(recording, 0, workers=0)
    with run, recorder:
        while not run.finished:
            recorder.add(run.step())
    with Recording(recorder.path) as branch:
        assert evaluate(champion(branch), 4, seed=0).tolist() == [10, 13, 10, 9]


@pytest.mark.parametrize("name", ["cartpole", "breakout"])
def test_a_released_play_forks(name, tmp_path):
    with Recording(shutil.copy(RELEASED / f"{name}.neatbench", tmp_path)) as recording:
        actions = recording.tick_rows(20, 30)["action"].tolist()
        run, recorder = fork(recording, 20)
    with recorder:
        assert [run.step().decision.action for _ in actions] == actions

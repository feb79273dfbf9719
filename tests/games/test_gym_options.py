"""Gymnasium's games: their arguments, their pictures, and their list."""

import gymnasium
import numpy as np
import pytest

from core import NeatbenchError, Recording, load_agent, resolve
from core.execution.agent_file import read_agent, write_agent
from core.execution.trials import Trial, play, play_and_keep
from core.games.gymnasium import making
from core.games.gymnasium.installed import installed
from core.games.gymnasium.rendering import Renderer
from core.runs.games import find_game
from tests.recording.helpers import record

BRIEF = {"neat.population": 4, "training.generations": 1, "training.tune": 0}


def with_arguments(game, text):
    return find_game(resolve({"run.game": game, "gymnasium.arguments": text}))


def test_arguments_reach_the_game_in_one_spelling():
    one, other = (with_arguments("Pendulum-v1", text) for text in ("g=2.5", " g = 2.50 ,"))
    assert one == other and one.open().env.unwrapped.g == 2.5
    lake = with_arguments("FrozenLake-v1", "map_name=8x8, is_slippery=false").open()
    assert len(lake.observation_names) == 64


@pytest.mark.parametrize(
    ("text", "words"),
    [("g", "name=value"), ("g=print(1)", "Cannot read"), ("g=1, g=2", "twice"),
     ("render_mode=human", "cannot set"), ("gravity=1", "unexpected keyword argument")],
)  # fmt: skip
def test_wrong_arguments_are_refused(text, words):
    with pytest.raises(NeatbenchError, match=words):
        with_arguments("Pendulum-v1", text).open()


def test_only_the_episode_on_show_is_rendered_and_it_scores_the_same(monkeypatch):
    agent, drawn, picture = load_agent("LunarLander-v3"), [], Renderer.picture
    monkeypatch.setattr(Renderer, "picture", lambda *all: drawn.append(1) or picture(*all))
    score, steps = play(trial := Trial(agent, 3, max_steps=40))
    assert not drawn
    episode = play_and_keep(trial)
    assert episode.score == score and len(drawn) == steps + 1
    env = gymnasium.make("LunarLander-v3", render_mode="rgb_array")
    env.reset(seed=3)
    assert np.array_equal(episode[0][0].frame.rgb, env.render())


def test_a_recording_keeps_pictures_and_arguments_and_opens_without_the_game(tmp_path, monkeypatch):
    values = {"run.game": "Pendulum-v1", "gymnasium.arguments": "max_episode_steps=7"}
    record(path := tmp_path / "run.neatbench", values | BRIEF)
    assert read_agent(write_agent(load_agent(path))).game.arguments == "max_episode_steps=7"
    monkeypatch.delitem(gymnasium.registry, "Pendulum-v1")
    with Recording(path) as recording:
        episode = recording[-1].episode
    assert len(episode) == 8 and episode[3][0].frame.rgb.shape == (500, 500, 3)


def test_the_list_names_the_extra_that_a_game_lacks(monkeypatch):
    monkeypatch.setattr(making, "find_spec", lambda module: None)
    problems = {entry.name: entry.problem for entry in installed()}
    assert "box2d extra" in problems["LunarLander-v3"] and "mujoco" in problems["Hopper-v5"]
    assert not problems["Acrobot-v1"] and not any("ALE/" in name for name in problems)

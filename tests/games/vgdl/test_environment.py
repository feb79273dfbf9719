import gzip
import json
import subprocess
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from core import NeatbenchError
from core.games.vgdl.catalogue import entries

ID = "core:neatbench/VGDL-v0"


@pytest.mark.parametrize("observation", ["features", "pixels"])
def test_bundled_games_pass_gymnasiums_checker(observation):
    names = [entry.name for entry in entries() if entry.group.name == "bundled"]
    assert names
    for name in names:
        with warnings.catch_warnings(action="error"):
            check_env(gymnasium.make(ID, game=name, level=1, observation=observation).unwrapped)


def test_a_seed_and_action_names_repeat_gvgais_episodes(gvgai):
    with gzip.open(gvgai / "traces" / "butterflies.jsonl.gz", "rt") as lines:
        episodes = [episode for episode in map(json.loads, lines) if episode["ended"]][:6]
    for number, episode in enumerate(episodes):
        env = gymnasium.make(ID, game=gvgai / "games" / "butterflies.txt", level=episode["level"])
        meanings = env.unwrapped.get_action_meanings()
        assert meanings == [*episode["available_actions"], "ACTION_NIL"]
        env.reset(seed=episode["seed"] + (number % 3 - 1) * 2**32)
        steps = [env.step(meanings.index(action)) for action in episode["actions"]]
        seen, rewards, terminated, _, infos = zip(*steps, strict=True)
        assert all(each in env.observation_space for each in seen)
        assert terminated.index(True) == len(steps) - 1
        assert infos[-1]["score"] == sum(rewards) == episode["final_score"]
        assert infos[-1]["win"] == (episode["ticks"][-1]["winner"] == 1)
        last = {k: v for tick in episode["ticks"] for k, v in tick.get("sprites", {}).items()}
        expected = {name: list(map(tuple, places)) for name, places in last.items() if places}
        assert env.unwrapped.sprite_positions() == expected


def test_features_keep_their_number_when_a_category_appears(hall):
    env = gymnasium.make(ID, game=hall, level=2)
    near = env.unwrapped.get_feature_meanings().index("NPC near")
    seen = [env.reset(seed=0)[0], *(env.step(env.action_space.n - 1)[0] for _ in range(12))]
    assert np.stack(seen)[0, near] == 1 > seen[-1][near]


def test_unseeded_resets_differ_but_follow_from_the_last_seed(hall):
    def episodes():
        env = gymnasium.make(ID, game=hall, level=1)
        for seed in (5, None, None):
            env.reset(seed=seed)
            yield [env.step(env.action_space.n - 1)[0].tolist() for _ in range(10)]

    first, second, third = episodes()
    assert first != second != third
    assert list(episodes()) == [first, second, third]


def test_pixels_are_the_rendered_picture(hall):
    env = gymnasium.make(ID, game=hall, observation="pixels", side=5, render_mode="rgb_array")
    before, after = env.reset(seed=0)[0], env.step(1)[0]
    assert (before != after).any() and (after == env.render()).all()
    assert before.shape[0] % 5 == 0


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"observation": "pixel"}, "Did you mean 'pixels'"),
        ({"side": 0}, "from 1 to 64"),
        ({"level": 99}, "no level 99"),
        ({"game": "starfal"}, "Did you mean 'starfall'"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(NeatbenchError, match=message):
        gymnasium.make(ID, **mistake)


@pytest.mark.parametrize(
    "imports", ["import gymnasium, core", "import core; assert 'numpy' not in sys.modules"]
)
def test_it_is_registered_lightly_whichever_is_imported_first(imports):
    check = (
        "import gymnasium; gymnasium.spec('neatbench/VGDL-v0'); assert 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", f"import sys; {imports}; {check}"], check=True)

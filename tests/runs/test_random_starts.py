"""Episodes that begin with random actions."""

import json

from core.contracts.agent import Control
from core.execution.agent_file import load_agent
from core.execution.trials import Trial, play
from tests.games.specs import spec

GAME = """
import gymnasium, numpy as np

class Tally(gymnasium.Env):
    '''Forty steps, and a point for each that is not action 0.'''
    observation_space = gymnasium.spaces.Box(0, 1, (1,))
    action_space = gymnasium.spaces.Discrete(500)
    def reset(self, seed=None, options=None):
        return np.zeros(1, "f4"), {}
    def step(self, action):
        return np.zeros(1, "f4"), float(action != 0), False, False, {}

gymnasium.register("Tally-v0", Tally, max_episode_steps=40)
"""


def test_one_to_n_random_actions_come_first(tmp_path, monkeypatch):
    (tmp_path / "tally_game.py").write_text(GAME)
    monkeypatch.syspath_prepend(tmp_path)
    __import__("tally_game")
    idle = Control(spec("tally_game:Tally-v0"), 0)
    played = [play(Trial(idle, seed, random_starts=5)) for seed in range(60)]
    assert {score for score, _ in played} - {0} == {1, 2, 3, 4, 5}
    assert {steps for _, steps in played} == {40}
    assert play(Trial(idle, 0)) == (0, 40)


def test_a_random_start_breaks_a_habit():
    """Berzerk unfolds alike on every seed, for an agent that ignores what it sees."""
    agent = load_agent("ALE/Berzerk-v5")
    plain, started = (
        {play(Trial(agent, seed, 250, random_starts=starts))[0] for seed in range(6)}
        for starts in (0, 30)
    )
    assert len(plain) < len(started)


def test_the_agent_and_its_controls_get_the_same_starts(neatbench):
    """A pole that falls during its random start gives each player the same score."""
    brief = "evaluate", "CartPole-v1", "--episodes", 4, "--workers", 1, "--json"
    result = json.loads(neatbench(*brief, "--random-starts", 10_000)[1])
    assert result["random_starts"] == 10_000
    controls = {result[f"{name}_score"] for name in ("random", "constant", "frozen")}
    assert controls == {result["mean"]} and result["mean"] < 100

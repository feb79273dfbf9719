from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.contracts.agent import Agent, Control
from core.contracts.game import RUNNING
from core.errors import NeatbenchError
from core.execution.agent_file import load_agent
from core.execution.frame_codec import pack_frames, unpack_frame
from core.execution.player import Player
from core.execution.trials import Trial, play, play_and_keep
from core.methods.neat.policy import GenomePolicy
from core.methods.neat.population import Population
from core.methods.neat.settings import NeatSettings
from tests.games.specs import spec

ATARI_AGENT = Path(__file__).parent / "data" / "agent-v1.json"


def test_a_recurrent_network_moves_signals_one_link_a_step():
    neat = NeatSettings(population=4, elites=0, add_node=1, add_link=1)
    population = Population(neat, 4, 2, seed=0)
    for generation in range(8):
        population.breed(neat, generation)
        population.score(np.arange(4.0))
    genome, game = population.genomes[3], (task := spec("CartPole-v1")).open()
    assert len(genome.nodes) > 8
    player = Player(Agent(task, GenomePolicy(genome, "tanh", True)), game)
    values = np.zeros(len(genome.nodes))
    weights, links = np.zeros((len(values),) * 2), genome.links
    weights[links["target"], links["source"]] = links["weight"] * links["enabled"]
    for _ in range(6):
        values[:4] = game.observe()
        values[4:] = np.tanh(2.5 * (weights @ values + genome.nodes["bias"]))[4:]
        player.think()
        useful = genome.useful_nodes()
        assert np.allclose(player.memory[0][useful], values[useful])
        player.play()


def test_a_kept_episode_is_the_one_that_was_scored():
    trial = Trial(agent := load_agent(ATARI_AGENT), seed=3, max_steps=70)
    episode = play_and_keep(trial)
    assert (episode.score, len(episode) - 1) == play(trial)
    game = agent.game.open()
    game.reset(3)
    for tick in range(70):
        scene, decision = episode[tick]
        assert (scene.frame.rgb == game.frame().rgb).all() and scene.score == game.score
        assert scene.sight.importance.flat[scene.sight.patches[0]] == 255
        game.step(decision.action)
    assert episode[-1][1] is None and episode.outcome == RUNNING


def test_a_frozen_trial_is_kept_frozen():
    trial = Trial(load_agent("CartPole-v1"), seed=1, frozen=True)
    episode = play_and_keep(trial)
    assert (episode.score, len(episode) - 1) == play(trial)
    assert (episode.inputs == episode.inputs[0]).all()


def test_patience_ends_an_idle_episode_and_no_other():
    assert play(Trial(Control(spec("ALE/Seaquest-v5"), 0), 0, patience=25)) == (0, 25)
    scoring = Control(spec("CartPole-v1"))
    assert play(Trial(scoring, 0, patience=1)) == play(Trial(scoring, 0))


@settings(max_examples=20)
@given(st.integers(0, 2**32), st.sampled_from([1, 200, 5000]), st.integers(1, 5))
def test_packed_pictures_lose_nothing(seed, colours, count):
    rng = np.random.default_rng(seed)
    palette = rng.integers(256, size=(colours, 3), dtype=np.uint8)
    frames = [palette[rng.integers(colours, size=(20, 17))] for _ in range(count)]
    reel = pack_frames(frames)
    assert all((unpack_frame(reel, place) == frame).all() for place, frame in enumerate(frames))
    with pytest.raises(NeatbenchError, match="damaged"):
        unpack_frame(reel[:-3], 0)

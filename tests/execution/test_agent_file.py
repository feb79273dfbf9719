import json
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.contracts.agent import Agent
from core.errors import NeatbenchError
from core.execution.agent_file import MAX_FILE_BYTES, load_agent, read_agent, write_agent
from core.methods.neat.policy import GenomePolicy
from core.methods.neat.population import Population
from core.methods.neat.settings import NeatSettings
from tests.games.specs import spec
from tests.runs.scores import evaluate

GOLDEN = Path(__file__).parent / "data" / "agent-v1.json"
TEXT = GOLDEN.read_text()


def holds(written, stored):
    """Keys that a file lacks are written with their defaults."""
    if isinstance(stored, dict):
        return all(holds(written[key], value) for key, value in stored.items())
    return written == stored


def test_version_1_still_reads_whole():
    agent = load_agent(GOLDEN)
    assert (agent.game.name, agent.game.rules.max_steps) == ("ALE/SpaceInvaders-v5", 200)
    assert agent.sensor.parameters.shape == (26,) and agent.policy.genome.head["inputs"] == 3
    assert holds(json.loads(write_agent(agent)), json.loads(TEXT))


@pytest.mark.parametrize(("game", "least"), [("XOR", 3.99), ("CartPole-v1", 475)])
def test_bundled_agents_solve_their_games(game, least):
    assert evaluate(load_agent(game), 5).mean() >= least


@settings(max_examples=15)
@given(st.integers(0, 2**32), st.booleans())
def test_any_evolved_agent_plays_the_same_after_saving(seed, recurrent):
    neat = NeatSettings(
        population=5, add_node=0.7, add_link=1, toggle_link=0.2, recurrent=recurrent
    )
    population = Population(neat, 2, 1, seed)
    for generation in range(12):
        population.breed(neat, generation)
        population.score(np.arange(5.0))
    agent = Agent(spec("xor"), GenomePolicy(population.genomes[4], "sin", recurrent))
    loaded = read_agent(text := write_agent(agent))
    assert write_agent(loaded) == text and evaluate(loaded, 1) == evaluate(agent, 1)


def test_a_file_saved_by_another_editor_reads_the_same(tmp_path):
    (file := tmp_path / "a.json").write_text(
        TEXT.replace("\n ", "\n\t"), "utf-8-sig", newline="\r\n"
    )
    assert write_agent(load_agent(file)) == write_agent(load_agent(GOLDEN))


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["format"], "other", "not an agent's file"),
        (["version"], 3, "version 3"),
        (["game"], "ALE/Nothing-v5", "no Gymnasium game"),
        (["network", "activation"], "step", "network.activation"),
        (["network", "recurrent"], False, "leads back"),
        (["network", "outputs"], 900, "must be the outputs"),
        (["network", "links", 0, "source"], 999, "missing node"),
        (["network", "links", 0, "target"], 0, "leads to an input"),
        (["network", "links", 0, "weight"], float("nan"), "links.0.weight"),
        (["attention", "parameters"], [0.0], "take 26 parameters, not 1"),
        (["atari", "min_skip"], 9, "must not exceed"),
    ],
)
def test_a_damaged_agent_is_refused_with_the_cause(path, value, message):
    reduce(getitem, path[:-1], data := json.loads(TEXT))[path[-1]] = value
    with pytest.raises(NeatbenchError, match=message):
        read_agent(json.dumps(data))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TEXT[:500].encode(), "cut off"),
        (b"[" * 100_000, "not an agent's file"),
        (TEXT.encode("utf-16"), "UTF-8"),
        (bytes(MAX_FILE_BYTES + 1), "larger than"),
    ],
    ids=["cut", "deep", "utf-16", "large"],
)
def test_other_files_are_refused_by_name(tmp_path, content, message):
    (file := tmp_path / "mine.json").write_bytes(content)
    with pytest.raises(NeatbenchError, match=f"mine.json.*{message}"):
        load_agent(file)


def test_an_agent_that_does_not_fit_its_game_is_refused():
    agent = read_agent(TEXT.replace('"all_actions": false', '"all_actions": true'))
    with pytest.raises(NeatbenchError, match=r"6 outputs, but .* takes 3 and 18"):
        evaluate(agent, 1)

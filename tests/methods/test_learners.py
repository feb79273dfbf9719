"""What each learner beside NEAT and Hybrid must do, on numbers and on a picture."""

import json

import numpy as np
import pytest

from core import NeatbenchError, Recorder, Recording, evaluate, fork, resolve, resume, start
from core.execution.agent_file import read_agent, write_agent
from core.execution.workers import Workers
from core.recording.exports import export_data
from tests.plugins.test_learner import generations

SMALL = {
    "deep_ga": {"deep_ga.population": 5, "deep_ga.finalists": 2, "deep_ga.playoff_episodes": 2},
    "openai_es": {"openai_es.pairs": 3},
    "hyperneat": {"neat.population": 6},
    "rtneat": {"neat.population": 6, "rtneat.minimum_age": 9, "rtneat.ticks": 9},
    "ae_neat": {"neat.population": 4, "autoencoder.frames": 20, "autoencoder.updates": 2},
}
EDITS = {
    "deep_ga": {"deep_ga.sigma": 2.0},
    "openai_es": {"openai_es.sigma": 2.0},
    "hyperneat": {"neat.shift_strength": 3.0},
    "rtneat": {"rtneat.survival": 1.0},
}
BRIEF = {"training.generations": 4, "training.episodes": 1, "training.unseen_episodes": 1}
GAMES = {"xor": {}, "ALE/Asteroids-v5": {"atari.max_steps": 30}}
GAMES |= {"pantry": {"training.episode_steps": 7, "training.random_starts": 2}}
ON_NUMBERS = list(EDITS)
CASES = [(name, "xor") for name in ON_NUMBERS]
CASES += [(name, "pantry" if name == "rtneat" else "ALE/Asteroids-v5") for name in SMALL]


def settings_of(agent, game, **more):
    values = {"run.game": game, "run.agent": agent} | BRIEF | SMALL[agent] | GAMES.get(game, {})
    return resolve(values | more, "quick")


def fitness_of(found):
    return [np.nan_to_num(each.fitness, nan=-1e9).tolist() for each in found]


def recorded(path, settings):
    run = start(settings, workers=0)
    return generations(run, Recorder(run, path)), run.agent


@pytest.fixture(scope="module")
def workers():
    yield (made := Workers(2))
    made.close()


@pytest.mark.parametrize(("name", "game"), CASES)
def test_one_result_in_workers_after_a_fork_and_after_a_resume(name, game, workers, tmp_path):
    whole, agent = recorded(tmp_path / "whole.neatbench", settings_of(name, game))

    def assert_goes_on(run, recorder=None, first=2):
        later = [each for each in whole if each.number >= first]
        assert fitness_of(generations(run, recorder)) == fitness_of(later)
        assert run.agent.plays_as(agent)

    assert_goes_on(start(settings_of(name, game), workers=workers, episodes=False), first=0)
    recorded(tmp_path / "half.neatbench", settings_of(name, game, **{"training.generations": 2}))
    assert_goes_on(*resume(tmp_path / "half.neatbench", {"training.generations": 4}, workers=0))
    with Recording(tmp_path / "whole.neatbench") as recording:
        assert_goes_on(*fork(recording, 2, workers=0))
        stored = recording[-1].scored
        assert np.array_equal(stored.pulls, whole[-1].pulls)
        assert (stored.seed_lists is None) == (name != "deep_ga")
        assert recording.setup.substrate == agent.policy.substrate
        is_whole = agent.sensor is not None and agent.sensor.is_whole
        assert recording[-1].episode.inputs.shape[1] == (0 if is_whole else agent.policy.shape[0])
        assert (recording[-1].episode[0][0].reconstruction is None) == (name != "ae_neat")


@pytest.mark.parametrize("name", ON_NUMBERS)
def test_an_edit_tells_from_its_generation_on(name, tmp_path):
    whole, _ = recorded(tmp_path / "whole.neatbench", settings_of(name, "xor"))
    with Recording(tmp_path / "whole.neatbench") as recording:
        edited = generations(*fork(recording, 3, EDITS[name], workers=0))
    assert edited[-1].number == 3 and fitness_of(edited)[-1] != fitness_of(whole)[-1]


@pytest.mark.parametrize(("name", "game"), CASES)
def test_its_agent_is_saved_plays_rewinds_and_trains_further(name, game, tmp_path):
    generations(run := start(settings_of(name, game), workers=0, episodes=False))
    (file := tmp_path / "agent.json").write_text(write_agent(run.agent))
    assert read_agent(file.read_text()).plays_as(run.agent)
    with start(resolve({"run.agent": str(file)})) as play:
        moments = [play.step()]
        snapshot, rest = play.snapshot(), [play.step().decision.action for _ in range(2)]
        play.restore(snapshot)
        assert [play.step().decision.action for _ in range(2)] == rest
        while not play.finished:
            moments.append(play.step())
    scores = evaluate(run.agent, episodes=1, controls=False, workers=0).scores
    assert moments[-1].scene.score == scores[0]

    values = {"run.game": game, "training.start": str(file), "run.agent": name}
    with start(
        resolve(values | BRIEF | SMALL[name] | GAMES[game]), workers=0, episodes=False
    ) as further:
        while not further.generation:
            further.step()
        assert further.agent.policy.shape == run.agent.policy.shape
        assert further.agent.origin["steps"] > run.agent.origin["steps"]
    if game.startswith("ALE"):
        with pytest.raises(NeatbenchError, match="has no attention"):
            start(
                resolve(
                    {
                        "run.game": game,
                        "run.agent": "rhneat",
                        "lookahead.attention": file.as_posix(),
                    }
                )
            )


@pytest.mark.parametrize("name", ON_NUMBERS)
def test_it_trains_on_a_compiled_game_by_steps(name):
    found = generations(
        run := start(settings_of(name, "xor", **{"training.steps": 200}), workers=0)
    )
    assert 200 <= run.agent.origin["steps"] < 255
    assert found[-1].unseen == evaluate(run.agent, episodes=1, controls=False, workers=0).mean


def test_a_cppn_is_exported_under_its_own_names(tmp_path):
    recorded(tmp_path / "a.neatbench", settings_of("hyperneat", "xor"))
    with Recording(tmp_path / "a.neatbench") as recording:
        export_data(recording, tmp_path / "a.json")
        export_data(recording, tmp_path / "a.py")
    names = {node["name"] for node in json.loads((tmp_path / "a.json").read_text())["nodes"]}
    assert names >= {"from x", "distance", "from inputs", "bias", "to actions"}
    assert "def act(" not in (tmp_path / "a.py").read_text()


@pytest.mark.parametrize("name", ["deep_ga", "openai_es", "hyperneat"])
def test_its_outputs_set_the_amounts_of_continuous_actions(name):
    settings = settings_of(name, "Pendulum-v1", **{"training.generations": 1})
    [scored] = generations(start(settings, workers=0, episodes=False))
    assert len(set(scored.fitness)) > 2  # on one seed, so they did different things

"""Training beyond the paper: the strong preset, and a start from a saved agent."""

import numpy as np
import pytest

from core import NeatbenchError, Recorder, Recording, fork, resolve, start
from core.contracts.joystick import AXES
from core.execution.agent_file import load_agent, read_agent, write_agent
from core.execution.batch import finish
from core.execution.trials import Trial, play_and_keep
from core.recording.plain import pack, unpack
from core.runs.evaluation import score_frozen
from core.sensors.settings import AttentionSettings
from core.sensors.zones import ZONES
from tests.recording.helpers import course, drive
from tests.runs.scores import evaluate
from tests.sensors.untrained import input_names

BRIEF = {
    "run.game": "ALE/Asteroids-v5", "atari.max_steps": 80, "attention.priming": 8,
    "attention.learning": True, "attention.candidates": 4, "attention.movement": True,
    "neat.population": 4, "training.generations": 2, "training.tune": 2,
    "training.tuning_candidates": 4, "training.unseen_episodes": 1, "training.episodes": 1,
    "training.covariance": "diagonal",
}  # fmt: skip


@pytest.fixture(scope="module")
def strong(tmp_path_factory):
    """A brief run's moments, its recording and its agent's file."""
    folder = tmp_path_factory.mktemp("strong")
    session, file = folder / "run.neatbench", folder / "agent.json"
    with start(resolve(BRIEF, "strong"), workers=0) as run, Recorder(run, session) as recorder:
        moments = drive(run, recorder)
    file.write_text(write_agent(run.agent))
    return moments, session, file


def test_priming_comes_first_and_its_steps_count(strong):
    moments, session, _ = strong
    stages = [moment.progress.stage for moment in moments]
    assert stages.index("priming") < stages.index("neat") < stages.index("tuning")
    assert moments[stages.index("neat")].progress.steps > 300
    with Recording(session) as recording:
        assert recording.setup.output_names == AXES and len(recording.setup.actions) == 14


def test_the_mean_of_tuning_is_the_champion(strong):
    last = strong[0][-1]
    assert last.episode.genome.head["id"] > last.scored.genomes.heads["id"].max()
    weights = np.array([genome.links["weight"] for genome in last.scored.genomes])
    kept = last.episode.genome.links["weight"]
    assert (weights.min(axis=0) - 1e-9 <= kept).all() and (kept <= weights.max(axis=0) + 1e-9).all()


def test_a_fork_repeats_the_run(strong, tmp_path):
    moments, session, file = strong
    with Recording(session) as recording:
        run, recorder = fork(recording, 1, {}, path=tmp_path / "fork.neatbench", workers=0)
    with run, recorder:
        assert course(drive(run)) == [each for each in course(moments) if each[1] >= 1]
    assert write_agent(run.agent) == file.read_text()


def test_a_saved_agent_plays_as_it_did_and_goes_on_from_a_snapshot(strong):
    moments, _, file = strong
    episode = moments[-1].episode
    assert (play_and_keep(Trial(load_agent(file), episode.seed)).inputs == episode.inputs).all()
    settings = resolve({"run.agent": str(file)})
    with start(settings) as run, start(settings) as other:
        drive(run, until=30)
        other.restore(unpack(pack(run.snapshot())))
        assert course(drive(other)) == course(drive(run))


def test_training_goes_on_from_an_agent_with_its_sight_rules_and_steps(strong, tmp_path):
    before, copy = load_agent(strong[2]), tmp_path / "start.json"
    copy.write_text(strong[2].read_text())
    values = {"run.game": "ALE/Asteroids-v5", "training.start": str(copy), "neat.population": 4}
    values |= {"training.generations": 0, "training.tune": 2, "training.tuning_sigma": 0.001}
    with (
        start(resolve(values, "quick"), workers=0) as run,
        Recorder(run, session := tmp_path / "on.neatbench") as recorder,
    ):
        moments = drive(run, recorder)
    after = run.agent
    assert [m.scored.stage for m in moments if m.scored] == ["tuning", "tuning"]
    assert after.policy.joystick and after.game.rules.max_steps == 80
    assert (after.sensor.parameters == before.sensor.parameters).all()
    assert np.allclose(
        after.policy.genome.links["weight"], before.policy.genome.links["weight"], atol=0.01
    )
    assert after.origin["steps"] == before.origin["steps"] + 2 * 8 * 80
    assert after.origin["start"] == before.origin

    copy.unlink()  # the recording holds it
    with Recording(session) as recording:
        again, recorder = fork(recording, 1, {}, path=tmp_path / "fork.neatbench", workers=0)
    with again, recorder:
        drive(again)
    assert write_agent(again.agent) == write_agent(after)


def test_neat_grows_on_from_a_bundled_agent():
    values = {"run.game": "xor", "training.start": "xor", "neat.max_hidden": 0}
    for more in ({}, {"neat.max_hidden": 30, "neat.add_node": 0.9}):
        with start(resolve(values | more | {"training.generations": 8}), workers=0) as run:
            first, *_, last = (m.scored for m in drive(run, until=8) if m.scored)
        assert first.fitness[0] == pytest.approx(evaluate(load_agent("xor"), 1)[0])
        assert last.fitness.max() >= first.fitness[0]
        for genome in last.genomes:
            assert len(set(genome.nodes["id"])) == len(genome.nodes)
            assert (np.diff(genome.links["innovation"]) > 0).all()
        assert read_agent(write_agent(run.agent)).origin["start"]


def test_frozen_inputs_drop_the_pole():
    agent = load_agent("CartPole-v1")
    assert finish(score_frozen(None, agent, [1, 2, 3])) < 50 < evaluate(agent, 3).mean()


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"run.game": "CartPole-v1", "training.start": "xor"}, "an agent for xor, not for"),
        ({"run.game": "xor", "training.start": "nowhere.json"}, "Cannot read nowhere.json"),
        ({"run.game": "Pendulum-v1", "neat.joystick": True}, "neat.joystick needs a game with"),
        ({"run.game": "CarRacing-v3", "attention.priming": 5}, "attention.priming needs a game"),
    ],
)
def test_what_cannot_work_is_refused(values, cause):
    with pytest.raises(NeatbenchError, match=cause):
        start(resolve(values), workers=0)


@pytest.mark.parametrize("loops", [False, True])
def test_first_links_by_axis_join_each_coordinate_to_its_own_output(loops):
    values = {"run.game": "ALE/Berzerk-v5", "attention.priming": 0, "neat.population": 4}
    values |= {"training.episode_steps": 5, "neat.axis_loops": loops}
    with start(resolve(values, "strong"), workers=0) as run:
        while not (moment := run.step()).scored:
            pass
    names = [*input_names(run.settings.section(AttentionSettings)), "y", "x", "?"]
    for genome in moment.scored.genomes:
        links = genome.links[genome.links["enabled"] == 1][["source", "target"]].tolist()
        wanted = {"patch 1 y", "patch 1 x", *ZONES, *names[-3:] * loops}
        assert {names[source] for source, _ in links} == wanted
        assert all(names[source].endswith(names[target]) for source, target in links)


def test_tuning_moves_biases_by_their_share_of_a_step():
    def spread(share):
        values = {"run.game": "xor", "training.generations": 1, "training.tune": 1}
        with start(resolve(values | {"training.tuning_bias_share": share}), workers=0) as run:
            while not ((scored := run.step().scored) and scored.stage == "tuning"):
                pass
        return np.std([genome.nodes["bias"][-1] for genome in scored.genomes])

    assert spread(0.1) == pytest.approx(spread(1.0) / 10)

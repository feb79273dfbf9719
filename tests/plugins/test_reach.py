"""Plugins steer rollouts with networks, see the time, and give the features of a patch."""

import numpy as np
import pytest

from core import NeatbenchError, Recorder, Recording, fork, load_plugin, resolve, start
from core.contracts.observed_game import unpacked
from core.execution.agent_file import read_agent, write_agent
from core.execution.trials import Trial, play, play_and_keep
from core.plugins.loading import forget_plugins

PLUGIN = """
import numpy as np
from core import heuristic, mutation, parameter, patch_features, planner

@planner(inputs=True)
def reflex(model, rng, tick, generation):
    weights = rng.normal(size=(3, len(model.actions), len(model.inputs)))
    networks = [lambda inputs, w=w: (w @ inputs).argmax() for w in weights]
    fitness = model.steer(networks)
    model.record(at_tick=tick, at_generation=generation)
    return networks[fitness.argmax()](model.inputs)

@planner(inputs=True)
def twice(model, rng):
    seen = []
    steered = model.steer([lambda inputs: seen.append(inputs) or 0])[0]
    planned = model.roll_out([[0] * model.length])[0]
    first_is_real = (seen[0] == model.inputs).all() and len(model.input_names) == len(seen[0])
    model.record(gap=steered - planned, first_is_real=first_is_real)
    return 0

@planner
def blind(model, rng):
    return model.steer([lambda inputs: 0])

@planner(inputs=True)
def wild(model, rng):
    return model.steer([lambda inputs: 99])

@heuristic
def lateness(state, tick):
    return tick

@mutation
def stamp(genome, rng, generation):
    genome.biases[genome.outputs] = generation

@patch_features
def shade(patch, gain=parameter(1.0, within=(0, 9))):
    return {"light": gain * patch.pixels.mean() / 255, "across": patch.x}
"""
HYBRID = {
    "run.game": "ALE/Seaquest-v5", "neat.population": 4, "attention.candidates": 4,
    "attention.patches": 2, "training.generations": 2, "training.tune": 0,
    "training.episode_steps": 5, "training.patience": 5, "training.unseen_episodes": 1,
    "attention.features": "shade", "shade.gain": 2,
}  # fmt: skip


@pytest.fixture(autouse=True)
def plugin(tmp_path, no_plugins):
    (file := tmp_path / "idea.py").write_text(PLUGIN)
    load_plugin(file)
    return file


def moments(run, ticks, recorder=None):
    found = []
    with run:
        while not run.finished and (not ticks or run.tick < ticks):
            found.append(run.step())
            if recorder:
                recorder.add(found[-1])
    if recorder:
        recorder.close()
    return found


@pytest.mark.parametrize("game", ["starfall", "ALE/Seaquest-v5"])
def test_its_own_networks_steer_rollouts_within_the_budget(game, tmp_path):
    values = {"run.game": game, "run.agent": "reflex", "planner.rollout_length": 4}
    run = start(resolve(values | {"planner.calls": 9, "lookahead.repeat": 2}), workers=1)
    found = moments(run, 6, Recorder(run, tmp_path / "a.neatbench"))
    for moment in (scored := [each for each in found if each.scored]):
        assert moment.scored.rollouts.lengths.tolist() == [4, 4]
        assert moment.scored.metrics == {"at_tick": moment.tick, "at_generation": moment.generation}
    assert len(scored) >= 3 and len(found[0].scene.inputs) > 4
    with Recording(tmp_path / "a.neatbench") as recording:
        branch, recorder = fork(recording, 4, workers=0)
        again = moments(branch, 6, recorder)
    actions = [[each.decision.action for each in side if each.decision] for side in (found, again)]
    assert actions[0][4:] == actions[1]


def test_a_steered_rollout_is_worth_what_the_plan_of_its_actions_is(hall):
    for level in (0, 3):
        values = {"run.game": hall, "run.level": level, "run.agent": "twice", "planner.novelty": 1}
        metrics = moments(start(resolve(values)), 1)[0].scored.metrics
        assert (metrics["gap"], metrics["first_is_real"]) == (0, 1)


@pytest.mark.parametrize(
    ("agent", "message"),
    [("blind", r"line \d+: A planner that reads inputs says so"), ("wild", "A network gave 99")],
)
def test_a_mistake_in_steering_is_named(agent, message):
    with pytest.raises(NeatbenchError, match=message):
        moments(start(resolve({"run.game": "starfall", "run.agent": agent})), 1)


def test_any_part_may_ask_for_the_time():
    values = {"run.game": "starfall", "planner.heuristic": "lateness", "planner.calls": 30}
    for moment in moments(start(resolve(values)), 3):
        assert not moment.scored or np.nanmax(moment.scored.fitness) == moment.tick
    values = {"run.game": "xor", "neat.mutation": "stamp", "neat.population": 20}
    values |= {"training.generations": 3, "training.tune": 0}
    genomes = moments(start(resolve(values), workers=0), 0)[-1].scored.genomes
    assert {each.nodes["bias"][2] for each in genomes if each.head["born"] == 2} == {2}


def test_a_patch_has_the_features_that_a_plugin_gives(plugin):
    here, there = (moments(run := start(resolve(HYBRID), workers=n), 0) for n in (0, 1))
    assert (here[-1].episode.inputs == there[-1].episode.inputs).all()
    agent = read_agent(text := write_agent(run.agent))
    scene = play_and_keep(Trial(agent, 0, max_steps=1))[0][0]
    inputs, game = dict(zip(scene.input_names, scene.inputs, strict=True)), agent.game.open()
    for rank, place in enumerate(scene.sight.patches, 1):
        top, left = (5 * each for each in divmod(place, scene.sight.importance.shape[1]))
        light = 2 * unpacked(game.observe())[top : top + 10, left : left + 10].mean() / 255
        assert inputs[f"patch {rank} light"] == pytest.approx(light)
        assert inputs[f"patch {rank} across"] == inputs[f"patch {rank} x"]
    forget_plugins()
    with pytest.raises(NeatbenchError, match=r"needs the patch features shade of the plugin idea"):
        play(Trial(read_agent(text), 0))


def test_training_further_keeps_an_agents_features(tmp_path):
    moments(run := start(resolve(HYBRID | {"training.generations": 1}), workers=0), 0)
    (file := tmp_path / "agent.json").write_text(write_agent(run.agent))
    plain = {key: value for key, value in HYBRID.items() if "shade" not in f"{key} {value}"}
    with start(resolve(plain | {"training.start": str(file)}), workers=0) as further:
        assert (further.settings["attention.features"], further.settings["shade.gain"]) == (
            "shade",
            2,
        )
        with pytest.raises(NeatbenchError, match="cannot change during a run"):
            further.edit("shade.gain", 3)

"""An explanation repeats what was played, and masking what gave nothing changes nothing."""

from dataclasses import replace

import numpy as np
import pytest

from core.contracts.agent import NetworkKind
from core.contracts.joystick import Stick
from core.explanation.decision import Question, explain, replay_decision
from core.explanation.replay import episode_of
from core.games.classic.family import XorSpec
from core.runs.network import network_of
from core.runs.presets import resolve
from core.runs.start import start
from tests.recording.helpers import PLAY, TRAINING, begin, drive
from workbench.plots.sources import share_figures

AGENTS = [f"ALE/{game}-v5" for game in ("Asteroids", "Berzerk", "Seaquest", "SpaceInvaders")]
AGENTS += ["CartPole-v1", "xor"]


def steps(settings, ticks):
    """A play's setup, then each decision with its scene and the network's step, repeated."""
    with start(settings, workers=0) as run:
        setup, moments = run.setup, [each for each in drive(run, until=ticks) if each.decision]
    kind, memory = network_of(setup), None
    for moment in moments:
        scene, decision = moment.scene, moment.decision
        if scene.ticks == 0:
            memory = np.zeros(len(decision.activations))
        forward = replay_decision(
            scene, decision, kind.activation, memory if kind.recurrent else None
        )
        assert forward.activation == kind.activation
        yield setup, scene, decision, forward
        memory = decision.activations


def check(setup, scene, decision, forward):
    """Returns the number of sources that gave nothing."""
    outputs, idle = forward.outputs, 0
    assert forward.values[outputs] == pytest.approx(decision.activations[outputs], abs=1e-9)
    why = explain(scene, setup, forward, Question(), None)  # not told what was played
    assert why.choice == (decision.action if len(setup.actions) > 1 else None)
    given = np.sum([why.shares(source) for source in why.sources], axis=0)
    wanted = [trace.total - trace.memory - trace.rest for trace in why.traces]
    assert given == pytest.approx(wanted, abs=1e-9)
    every = [forward.trace(node) for node in range(outputs.start, outputs.stop)]
    for source in why.sources:
        is_zero = set(share_figures(why, source)) == {"0"}
        assert is_zero or any(replace(why, traces=every).shares(source))
        if is_zero:
            question = Question(masked=frozenset({source.name}))
            without = explain(scene, setup, forward, question, decision)
            assert without.altered_choice == why.choice
            assert without.altered.values[outputs].tolist() == forward.values[outputs].tolist()
            idle += 1
    return idle


@pytest.mark.parametrize("game", AGENTS)
def test_a_bundled_agent(game):
    played = list(steps(resolve({"run.game": game, "run.agent": game}), 160))
    idle = [check(*step) for step in played[:: 1 + len(played) // 30]]
    assert len(idle) >= 4 and (sum(idle) or not played[0][0].outputs)


@pytest.mark.parametrize("more", [{}, {"rhneat.first_links": 10, "rhneat.caution": 1.0}])
def test_rhneat(more):
    assert sum(check(*step) for step in steps(resolve(PLAY | more), 25)) > 25


def test_a_joysticks_action_comes_from_all_three_outputs():
    changed = 0
    settings = resolve({"run.game": AGENTS[3], "run.agent": AGENTS[3]})
    for setup, scene, decision, forward in list(steps(settings, 120))[::6]:
        for name in ("patch 1", "patch 2", "constant"):
            why = explain(scene, setup, forward, Question(masked=frozenset({name})), decision)
            assert [trace.total for trace in why.traces] == forward.sums[forward.outputs].tolist()
            values = why.altered.values[forward.outputs]
            assert why.altered_choice == Stick(setup.actions, signed=True).action(values)
            changed += why.altered_choice != why.choice
    assert changed


@pytest.mark.parametrize("recurrent", [False, True])
def test_any_genomes_xor_episode_scores_its_fitness(recurrent):
    with begin(TRAINING | {"neat.recurrent": recurrent, "neat.add_link": 0.9}) as run:
        population = drive(run, until=6)[-1].population
    kind = NetworkKind("sigmoid", recurrent)
    scores = [episode_of(genome, XorSpec(), kind).score for genome in population.genomes]
    assert scores == pytest.approx(population.fitness) and len(set(scores)) > 5

"""Planners with an emulator as their forward model."""

import pytest

from core import NeatbenchError, resolve, start
from core.games.atari.game import AtariGame
from core.games.atari.settings import AtariSettings
from core.recording.plain import pack, unpack
from tests.recording.helpers import course, drive

BRIEF = {
    "run.game": "ALE/Asteroids-v5", "run.agent": "rhneat", "atari.max_steps": 40,
    "lookahead.repeat": 4,
    "planner.calls": 24, "planner.rollout_length": 2, "rhneat.population": 4,
    "attention.movement": True, "attention.centred": True, "attention.patches": 3,
}  # fmt: skip


def played(values, workers=0):
    with start(resolve(BRIEF | values), workers=workers) as run:
        return drive(run)


@pytest.fixture(scope="module")
def rhneat():
    return played({})


def test_rhneat_sees_patches_and_keeps_to_its_budget(rhneat):
    decided = [moment for moment in rhneat if moment.decision]
    assert [moment.decision.model_calls for moment in decided[:8]] == [24, 0, 0, 0] * 2
    assert len({moment.decision.action for moment in decided[:4]}) == 1
    assert all(len(moment.scene.sight.patches) == 3 for moment in decided)
    assert decided[0].scene.input_names[0] == "patch 1 y"


def test_planning_leaves_the_real_game_alone(rhneat):
    game = AtariGame("ALE/Asteroids-v5", resolve(BRIEF).section(AtariSettings))
    game.reset(rhneat[0].scene.seed)
    for moment in rhneat:
        if moment.decision:
            assert (game.frame().rgb == moment.scene.frame.rgb).all()
            game.step(moment.decision.action)
    assert game.ticks == 40 and game.score == rhneat[-1].scene.score


def test_workers_and_snapshots_change_nothing(rhneat):
    assert course(played({}, workers=2)) == course(rhneat)
    with start(resolve(BRIEF), workers=0) as run, start(resolve(BRIEF), workers=0) as other:
        drive(run, until=20)
        other.restore(unpack(pack(run.snapshot())))
        assert course(drive(other)) == course(drive(run))


@pytest.mark.parametrize("agent", ["rhea", "mcts", "random"])
def test_the_baselines_play_with_no_attention(agent):
    last = played({"run.agent": agent, "atari.max_steps": 12})[-1].scene
    assert last.ticks == 12 and last.sight is None


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"run.game": "ALE/Qbert-v5"}, "does not go on exactly from a snapshot"),
        ({"run.game": "Pendulum-v1"}, "cannot be copied and has no forward model"),
        ({"lookahead.attention": "xor"}, "has no attention"),
    ],
)
def test_what_cannot_be_planned_says_why(values, cause):
    with pytest.raises(NeatbenchError, match=cause):
        played(values)

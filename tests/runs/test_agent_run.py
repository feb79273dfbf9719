import shutil
from pathlib import Path

import pytest

from core import NeatbenchError, resolve, start
from core.contracts.game import RUNNING
from core.execution.agent_file import load_agent
from core.recording.plain import pack, unpack
from tests.recording.helpers import course, drive
from tests.runs.scores import evaluate

AGENT = Path(__file__).parents[1] / "execution" / "data" / "agent-v1.json"
VALUES = {"run.game": "SpaceInvaders-v0", "run.agent": str(AGENT), "run.seed": 4, "run.episodes": 2}


def test_it_shows_the_episodes_that_evaluate_scores():
    moments = drive(start(resolve(VALUES)))
    ends = [moment.scene for moment in moments if moment.scene.outcome != RUNNING]
    assert [scene.score for scene in ends] == evaluate(load_agent(AGENT), 2, seed=4).tolist()
    assert [scene.ticks for scene in ends] == [200, 200] and len(moments) == 402
    assert moments[9].scene.sight is not None and moments[9].decision.activations.any()


def test_it_resumes_with_the_networks_memory_and_without_the_file(tmp_path):
    file = Path(shutil.copy(AGENT, tmp_path))
    run = start(settings := resolve(VALUES | {"run.agent": str(file), "atari.max_steps": 40}))
    drive(run, until=25)
    snapshot = pack(run.snapshot())
    file.unlink()
    again = start(settings, setup=run.setup)
    again.restore(unpack(snapshot))
    assert course(drive(again)) == course(drive(run)) and run.tick == 80


def test_a_player_can_take_over():
    run = start(resolve({"run.game": "CartPole-v1", "run.agent": "CartPole-v1"}))
    while run.scene.outcome == RUNNING:
        run.act(1)
        assert run.step().decision.by_player
    assert run.scene.score < 20


def test_another_games_agent_is_refused():
    with pytest.raises(NeatbenchError, match="an agent for ALE/SpaceInvaders-v5, not for xor"):
        start(resolve(VALUES | {"run.game": "xor"}))

"""A plugin's parts in the window."""

from pathlib import Path

import pytest

from core.execution.agent_file import load_agent
from core.plugins.loading import forget_plugins
from tests.window.user import XOR

EXAMPLES = Path(__file__).parents[2] / "examples"
NUDGER = """
import numpy as np
from core import learner, parameter

@learner
def nudger(training, rng, step=parameter(0.3, "Size of a nudge.", within=(0, 3))):
    "Keeps the best of some noisy copies."
    best = training.memory.setdefault("best", np.zeros((training.outputs, training.inputs + 1)))
    tries = [best] + [best + step * rng.normal(size=best.shape) for _ in range(7)]
    fitness = yield [training.network(each) for each in tries]
    training.memory["best"] = tries[fitness.argmax()]
    training.record(size=np.abs(best).mean())
"""


@pytest.mark.usefixtures("no_plugins")
def test_a_plugins_learner_trains_rewinds_forks_resumes_and_saves_an_agent(user, tmp_path):
    def fitness():
        return [moment.scored.fitness.tolist() for moment in user.bench.recording if moment.scored]

    def finish():
        user.wait(lambda: user.state == "Finished")
        user.settle()

    (file := tmp_path / "nudging.py").write_text(NUDGER)
    user.start(XOR)
    user.window.files.plug_in(file)
    user.press("Ctrl+0")
    assert "nudger on XOR" in user.window.welcome.entries()
    user.press("Ctrl+1")
    user.opens(user.choose, user.window.setup_bar.agent, "nudger")
    finish()
    whole, path, switches = fitness(), user.bench.recording.path, user.window.docks.switches
    assert len(whole) == 8 and user.window.parameters.editors["nudger.step"].isVisible()
    assert "neat.population" not in user.window.parameters.editors
    assert switches["fitness"].isVisible() and not switches["species"].isVisible()

    user.scrub(3)
    user.command("save_agent", tmp_path / "third")
    user.wait((tmp_path / "third.json").exists)
    assert load_agent(tmp_path / "third.json").parameter_count == 3
    user.set("nudger.step", "2")
    user.opens(user.press, "F")
    finish()
    assert fitness()[:4] == whole[:4] and fitness()[4] != whole[4]

    user.opens(user.bench.runs.open_recording, path)
    user.opens(user.command, "resume")
    user.set("training.generations", "10")
    user.wait(lambda: user.bench.recording.generations == 10)
    assert fitness()[:8] == whole

    user.opens(user.drop, tmp_path / "third.json")
    user.opens(user.command, "train")
    assert (user.bench.settings.run.agent, user.bench.settings["nudger.step"]) == ("nudger", 0.3)
    user.opens(user.bench.runs.choose_game, "CartPole-v1")
    assert user.bench.settings.run.agent == "nudger"
    assert [
        card.notice.text for card in user.window.notices.cards if card.notice.kind != "info"
    ] == []


@pytest.mark.usefixtures("no_plugins")
def test_a_loaded_plugin_is_offered_and_its_recording_shows_without_it(user):
    user.start({"run.game": str(EXAMPLES / "orchard.txt"), "planner.calls": 100}, speed=1)
    assert "planner.heuristic" not in user.window.parameters.editors
    user.window.files.plug_in(EXAMPLES / "my_idea.py")
    user.frames()
    user.bench.edits.edit("planner.heuristic", "hungry")
    user.opens(user.choose, user.window.setup_bar.agent, "cross_entropy")
    user.set("cross_entropy.plans", "3")
    user.wait(lambda: user.moment.population and len(user.moment.population.fitness) <= 3)
    assert {"hungry.pull", "planner.heuristic"} <= user.window.parameters.editors.keys()

    path = user.bench.recording.path
    user.opens(user.bench.runs.start_demo)
    forget_plugins()
    user.opens(user.bench.runs.open_recording, path)
    user.frames()
    assert user.bench.settings.plans and "hungry.pull" in user.window.parameters.editors
    user.command("restart")
    user.wait(lambda: any("my_idea.py" in text for text in user.notices))

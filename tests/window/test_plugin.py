"""A plugin's parts in the window."""

from pathlib import Path

import pytest

from core.execution.agent_file import load_agent
from core.plugins.loading import forget_plugins
from tests.window.user import XOR

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.usefixtures("no_plugins")
def test_the_hill_climber_trains_charts_rewinds_forks_resumes_and_saves_an_agent(user, tmp_path):
    def fitness():
        return [moment.scored.fitness.tolist() for moment in user.bench.recording if moment.scored]

    def finish():
        user.wait(lambda: user.state == "Finished")
        user.settle()

    user.start(XOR)
    user.window.files.plug_in(EXAMPLES / "hill_climber.py")
    user.press("Ctrl+0")
    assert "hill_climber on XOR" in user.window.welcome.entries()
    user.press("Ctrl+1")
    user.opens(user.choose, user.window.setup_bar.agent, "hill_climber")
    finish()
    whole, path, switches = fitness(), user.bench.recording.path, user.window.docks.switches
    assert len(whole) == 8 and user.window.parameters.editors["hill_climber.least_step"].isVisible()
    assert "neat.population" not in user.window.parameters.editors
    assert switches["fitness"].isVisible() and not switches["species"].isVisible()
    chart = user.window.stage.views["metrics"]
    user.wait(chart.isVisible)
    chart.controls.show_parts([chart.own("metric step_size")])
    steps = [moment.scored.metrics["step_size"] for moment in user.bench.recording if moment.scored]
    user.wait(lambda: [c.y.tolist() for plot in chart.plotted for c in plot.curves] == [steps])

    user.scrub(3)
    assert user.moment.generation == chart.time.cursor == 3
    user.command("save_agent", tmp_path / "third")
    user.wait((tmp_path / "third.json").exists)
    assert load_agent(tmp_path / "third.json").parameter_count == 6 * 3 + 7
    user.set("hill_climber.least_step", "1")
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
    assert (user.bench.settings.run.agent, user.bench.settings["hill_climber.least_step"]) == (
        "hill_climber",
        0.2,
    )
    user.opens(user.bench.runs.choose_game, "CartPole-v1")
    assert user.bench.settings.run.agent == "hill_climber"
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

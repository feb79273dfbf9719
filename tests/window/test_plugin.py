"""A plugin's parts in the window."""

from pathlib import Path

import pytest

from core.plugins.parts import LOADED

EXAMPLES = Path(__file__).parents[2] / "examples"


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
    LOADED.clear()
    user.opens(user.bench.runs.open_recording, path)
    user.frames()
    assert user.bench.settings.plans and "hungry.pull" in user.window.parameters.editors
    user.command("restart")
    user.wait(lambda: any("my_idea.py" in text for text in user.notices))

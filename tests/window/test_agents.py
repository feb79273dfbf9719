"""Choosing among planning, training and a trained agent."""

from core.execution.agent_file import load_agent
from core.runs.presets import resolve
from workbench.model import choices

SEAQUEST = "ALE/Seaquest-v5"


def test_a_planner_takes_over_an_atari_game_at_its_own_budget(user):
    user.start({"run.game": SEAQUEST, "run.agent": SEAQUEST}, speed=1)
    user.opens(user.choose, user.window.setup_bar.agent, "RHEA")
    user.wait(lambda: user.moment.tick >= 1)
    assert user.bench.settings == resolve({"run.game": SEAQUEST, "run.agent": "rhea"})
    assert not user.window.commands["train"].isEnabled()


def test_a_trained_agent_trains_on_from_where_it_stopped(user):
    agent = load_agent("xor")
    user.start({"run.game": "xor", "run.agent": "xor"}, speed=1)
    user.opens(user.command, "train")
    user.wait(lambda: user.moment.progress is not None)
    assert user.bench.settings.training.start == "xor"
    assert user.moment.progress.steps >= agent.origin["steps"] > 0


def test_a_choice_of_agent_carries_over_to_a_game_of_the_same_kind_only():
    planning = resolve({"run.game": SEAQUEST, "run.agent": "mcts", "planner.calls": 77})
    other, _ = choices.with_game(planning, "paper", "ALE/Berzerk-v5")
    assert (other.run.agent, other.planner.calls) == ("mcts", 77)
    grid, preset = choices.with_game(planning, "paper", "vault")
    assert (grid.run.agent, grid.planner.calls, preset) == ("rhneat", 1000, "demo")

    training, preset = choices.with_agent(grid, preset, "hybrid")
    assert preset == "quick"
    other, _ = choices.with_game(training.changed({"training.start": "a.json"}), preset, "starfall")
    assert (other.run.agent, other.training.start) == ("hybrid", "")

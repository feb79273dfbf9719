"""A plugin's rule that sees the run and edits it."""

import pytest

from core import NeatbenchError, Recorder, Recording, fork, load_plugin, resolve, start
from tests.plugins.test_plugins import course

pytestmark = pytest.mark.usefixtures("no_plugins")
XOR = {"run.game": "xor", "neat.population": 10, "training.generations": 6, "training.tune": 0}


@pytest.fixture
def ruled(tmp_path, hall):
    def ruled(body, values=None):
        (file := tmp_path / "rule.py").write_text(
            f"from core import *\n@schedule\ndef rule(run):\n    {body}\n"
        )
        load_plugin(file)
        play = {"run.game": hall, "run.level": 3, "planner.calls": 150, "planner.schedule": "rule"}
        return start(resolve(values | {"training.schedule": "rule"} if values else play), workers=0)

    return ruled


def test_it_is_asked_once_a_tick_and_its_edits_are_made_once_in_a_fork(ruled, tmp_path):
    run = ruled(
        "halved = run.settings['rhneat.add_link'] / 2 ** (run.stagnation % 2)\n"
        "    return {'rhneat.add_link': halved, 'rhneat.elites': run.species}"
    )
    with Recorder(run, path := tmp_path / "a.neatbench") as recorder:
        course(run, 4, recorder)
        rest = course(run, 7, recorder)
    halved = [(edit.tick, edit.value) for edit in run.edits if edit.key == "rhneat.add_link"]
    assert halved == [(1, 0.25), (3, 0.125), (5, 0.0625)] and run.settings["rhneat.elites"] > 0
    with Recording(path) as recording:
        branch, recorder = fork(recording, 4)
        with recorder:
            assert course(branch, 7) == rest and branch.edits == run.edits


def test_in_training_it_sees_each_generation(ruled):
    run = ruled(
        "return {'neat.add_node': round(run.best_fitness / 4, 6)} if run.generation else None", XOR
    )
    best = []
    while not run.finished:
        if (moment := run.step()).ends_generation:
            best.append(round(moment.scored.fitness.max() / 4, 6))
    assert run.edits and all(edit.value == best[edit.generation - 1] for edit in run.edits)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 3", "not a dict"),
        ("return {'rhneat.add_lnk': 1}", "Did you mean"),
        ("return {'rhneat.add_link': 7}", "from 0 to 1"),
        ("return {'rhneat.max_links': 7}", "cannot change during a run"),
        ("return {'rhea.elites': 7}", "no effect"),
        ("return {'planner.hold': True}", "never end"),
    ],
)
def test_a_mistake_names_the_plugin(ruled, body, message):
    with pytest.raises(NeatbenchError, match=rf"(?s)rule\.py.*{message}"):
        ruled(body).step()

import numpy as np
import pytest

from core import Recorder, Recording, fork, resolve, start
from core.contracts.extensions import Extensions
from core.games.vgdl.cell_sensor import sense_cells
from core.methods.rh_hyperneat.painting import Painter
from core.neat.network import network_for
from core.neat.pool import pool_of
from core.streams import new_stream
from tests.games.specs import spec
from tests.recording.helpers import course, drive

PLAY = {"run.game": "starfall", "run.agent": "rh_hyperneat", "planner.calls": 300}


@pytest.fixture(scope="module")
def evolved():
    with start(resolve(PLAY)) as run:
        genomes = list(drive(run, until=12)[-1].population.genomes)
    pool, substrate = pool_of(genomes), run.setup.substrate
    return substrate, genomes, Painter(substrate).paint(pool, network_for(pool))


def test_the_kernel_paints_what_the_views_paint_from_the_record(evolved):
    substrate, genomes, (into_hidden, into_actions) = evolved
    assert len({name for each in genomes for name in each.activations("tanh")}) > 2
    for place, genome in enumerate(genomes):
        expected = np.vstack(
            [substrate.into_hidden(genome).reshape(-1, 9), substrate.biases(genome)]
        )
        assert into_hidden[place] == pytest.approx(expected, abs=1e-9)
        assert into_actions[place] == pytest.approx(substrate.into_actions(genome), abs=1e-9)


def test_rollouts_follow_the_substrate_within_the_budget_compiled_or_not():
    random, settings, batches = np.random.default_rng(0), resolve(PLAY), []
    into_hidden, into_actions = random.normal(size=(12, 151, 9)), random.normal(size=(12, 9, 6))
    for extensions in Extensions(), Extensions(heuristic=lambda state: state.value):
        model = spec("starfall").open_model(
            settings, {}, new_stream(0, "a"), extensions, None, True
        )
        model.configure(settings)
        model.reset(3)
        model.look(0)
        model.calls_left = 160
        fitness, rollouts, count = model.run_substrates(into_hidden, into_actions)
        assert 10 <= count < 12 and model.calls_left == 160 - rollouts.lengths.sum() >= 0
        batches.append((fitness[:count].tolist(), rollouts.actions.tolist()))
    assert batches[0] == batches[1]
    sense_cells(model.game.rules, model.game.state, cells := np.zeros((5, 5, 6), bool))
    sums = np.tanh(np.append(cells, 1) @ into_hidden)[:, None] @ into_actions
    assert np.array_equal(rollouts.actions[:count, 0], sums[:count, 0].argmax(axis=1))


def test_it_is_recorded_with_its_substrate_and_forks(tmp_path):
    with start(resolve(PLAY)) as run, Recorder(run, tmp_path / "a.neatbench") as recorder:
        moments = drive(run, recorder, until=8)
    assert all(each.decision.model_calls <= 300 for each in moments if each.decision)
    with Recording(tmp_path / "a.neatbench") as recording:
        assert recording.setup.substrate == run.setup.substrate
        branch, recorder = fork(recording, 4)
        with branch, recorder:
            assert course(drive(branch, until=8)) == course([m for m in moments if m.tick >= 4])

"""CPPNs and the weights that they paint."""

import numpy as np
import pytest

from core import resolve, start
from core.contracts.substrate import Substrate
from core.methods.hyperneat.policy import PaintedNetwork
from core.methods.neat.controller import GenomeController
from core.methods.neat.policy import GenomePolicy
from core.methods.neat.population import Population
from core.methods.neat.settings import NeatSettings

SUBSTRATE = Substrate(
    sheets=("a", "b"), inputs=(2, 3), hidden=(3, 1), threshold=0.2, limit=3,
    actions=((-1, 0, False), (0, 1, False), (0, 1, True)),
)  # fmt: skip
CELLS = [(x, y) for y in (-1, 1) for x in (-1, 0, 1)]
HIDDEN = [(0, -1), (0, 0), (0, 1)]


def grown_cppns():
    """With every kind of activation and aggregation."""
    neat = NeatSettings(
        population=12, recurrent=False, add_node=0.6, add_link=0.9, weight_spread=0.4, elites=0,
        random_activation=True, random_aggregation=True, response_spread=0.2, toggle_link=0.1,
    )  # fmt: skip
    population = Population(neat, 5, 5, seed=0)
    for generation in range(12):
        population.breed(neat, generation)
        population.score(population.genomes.heads["nodes"].astype(float))
    return list(population.genomes)


def slow_weight(cppn, output, source, target):
    asked = np.array([*source, *target, np.hypot(*np.subtract(source, target))], float)
    value = GenomeController(cppn, "tanh", False).act(asked)[output]
    return np.sign(value) * 3 * max(min(abs(value), 1) - 0.2, 0) / 0.8


def test_a_substrate_plays_with_the_weights_that_its_cppn_gives_link_by_link():
    inputs = np.random.default_rng(0).normal(size=(6, 2))
    for cppn in grown_cppns():
        into = [[[slow_weight(cppn, s, c, h) for h in HIDDEN] for s in (0, 1)] for c in CELLS]
        biases = [slow_weight(cppn, 2, (0, 0), h) for h in HIDDEN]
        out = [
            [slow_weight(cppn, 3 + fire, h, (x, y)) for x, y, fire in SUBSTRATE.actions]
            for h in HIDDEN
        ]
        assert SUBSTRATE.into_hidden(cppn) == pytest.approx(np.array(into), abs=1e-9)
        assert SUBSTRATE.into_hidden(cppn, [2]) == pytest.approx(np.array(into)[..., 2:], abs=1e-9)
        hidden = np.tanh((np.tensordot(inputs, into) + biases) / np.sqrt(12))
        policy = PaintedNetwork(SUBSTRATE, GenomePolicy(cppn, "tanh", False))
        expected = np.tanh(hidden @ out / np.sqrt(3))
        assert policy.start().act(inputs.ravel()) == pytest.approx(expected, abs=1e-5)


def test_the_papers_substrate_has_its_actions_where_they_put_the_joystick():
    with start(
        resolve({"run.game": "ALE/Seaquest-v5", "run.agent": "hyperneat"}), workers=0
    ) as run:
        substrate, settings = run.setup.substrate, run.settings
    assert (substrate.sizes, substrate.inputs) == ((8 * 21 * 16, 21 * 16, 18), (21, 16))
    places = dict(zip(run.setup.actions, substrate.actions, strict=True))
    assert (places["NOOP"], places["UPRIGHTFIRE"]) == ((0, 0, False), (1, -1, True))
    keys = "population", "add_node", "add_link", "target_species"
    assert [settings[f"neat.{key}"] for key in keys] == [100, 0.03, 0.05, 8]
    assert "neat.recurrent" not in settings.bearing()

"""Large networks, their noise and what they see, each beside an obvious version."""

import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from core import NeatbenchError, load_agent
from core.execution.agent_file import read_agent, write_agent
from core.execution.dense import DenseController
from core.methods.deep_ga.architecture import Architecture
from core.methods.deep_ga.noise import add_noise, first_weights
from core.methods.deep_ga.seed_list import SeedList
from core.sensors.cells import CellReader
from core.streams import normal

DATA = Path(__file__).parents[2] / "execution" / "data"
TINY = Architecture(side=9, channels=2, convolutions=((3, 3, 2), (4, 2, 1)), hidden=(5,), outputs=3)


def slow_outputs(layers, weights, inputs, activation):
    for layer in layers:
        side, channels, size, stride, filters = layer
        own, weights = weights[: layer.weights].reshape(-1, filters), weights[layer.weights :]
        picture, corners = inputs.reshape(side, side, channels), range(0, side - size + 1, stride)
        seen = [picture[y : y + size, x : x + size].ravel() for y in corners for x in corners]
        sums = (np.array(seen) @ own[:-1] + own[-1]).ravel()
        inputs = activation(sums)
    return np.tanh(sums)


@pytest.mark.parametrize("rectified", [True, False])
@pytest.mark.parametrize("architecture", [TINY, Architecture.on_numbers(7, (), 2)])
def test_the_kernel_convolves(architecture, rectified):
    rng, layers = np.random.default_rng(0), architecture.layers
    weights = rng.normal(0, 0.3, architecture.weights).astype(np.float32)
    controller = DenseController(layers, weights, rectified)
    for _ in range(3):
        inputs = rng.normal(size=layers[0].inputs) * rng.integers(2, size=layers[0].inputs)
        activation = (lambda sums: sums.clip(0)) if rectified else np.tanh
        expected = slow_outputs(layers, weights, inputs, activation)
        assert controller.act(inputs) == pytest.approx(expected, abs=1e-5)
        assert controller.values == pytest.approx([*inputs, *expected], abs=1e-5)


def test_the_named_networks_have_the_sizes_that_their_setting_states():
    sizes = [Architecture.on_pictures(name, 18).weights for name in ("dqn", "a3c", "small")]
    assert sizes == [1_693_362, 680_770, 32_114]


def test_a_small_dense_network_plays_as_its_graph_and_as_its_weights():
    policy = SeedList(Architecture.on_numbers(4, (6, 5), 2), (1,)).mutated(2, 0.3)
    inputs, layers = np.array([0.3, -1, 0, 2]), policy.architecture.layers
    expected = slow_outputs(layers, policy.weights(), inputs, np.tanh)
    assert policy.graph and policy.start().act(inputs) == pytest.approx(expected, abs=1e-6)


def test_a_seed_is_a_stretch_of_one_stream_of_normal_numbers():
    stream = np.zeros(1, np.uint64)
    table = np.float32([normal(stream) for _ in range(60)])
    add_noise(weights := np.ones(50, np.float32), np.array([7, 2**20]), np.array([0.5, -2]))
    assert weights == pytest.approx(1 + 0.5 * table[7:57] - 2 * table[3:53], abs=1e-6)


def test_first_weights_have_the_spread_of_their_layer_and_no_bias():
    weights = first_weights(Architecture.on_numbers(100, (400,), 50), 5)
    first, biases, second, last = np.split(weights, [40_000, 40_400, 60_400])
    assert [first.std(), second.std()] == pytest.approx([0.1, 0.05], rel=0.03)
    assert not biases.any() and not last.any()


def showing(rgb):
    packed = (rgb.astype(np.uint32) << np.uint32([0, 8, 16])).sum(axis=2, dtype=np.uint32)
    return SimpleNamespace(observe_merged=lambda: packed)


def test_grey_cells_are_means_and_the_stack_ends_with_the_newest():
    frames = np.random.default_rng(0).integers(256, size=(3, 12, 8, 3))
    grey = (frames @ [0.299, 0.587, 0.114] / 255).reshape(3, 4, 3, 4, 2).mean(axis=(2, 4))
    plain, changes = (CellReader((4, 4, 1), 2, only) for only in (False, True))
    for frame, stack in zip(frames, ([0, 0], [0, 1], [1, 2]), strict=True):
        expected = np.stack(grey[stack], axis=-1)
        assert plain.read(showing(frame)) == pytest.approx(expected.ravel())
        expected = (expected - grey[0, ..., None]).ravel()
        expected /= np.sqrt(np.mean(expected**2)) or 1
        assert changes.read(showing(frame)) == pytest.approx(expected)


def test_a_colours_sheet_marks_each_cell_that_has_it_even_if_cells_are_finer_than_pixels():
    rgb = np.zeros((4, 4, 3), int)
    rgb[0, 3], rgb[2:, :2] = (200, 190, 50), (0, 30, 140)
    sheets = CellReader((2, 2, 8), 1, False).read(showing(rgb)).reshape(4, 8)
    assert [np.flatnonzero(cell).tolist() for cell in sheets] == [[0], [0, 3], [4], [0]]
    fine = CellReader((8, 8, 8), 1, False).read(showing(rgb)).reshape(8, 8, 8)
    assert np.argwhere(fine[..., 3]).tolist() == [[0, 6], [0, 7], [1, 6], [1, 7]]


@pytest.mark.parametrize("name", ["seed_list", "ascent", "substrate"])
def test_a_stored_agent_still_stands_for_the_same_network(name):
    agent = load_agent(DATA / f"{name}-v2.json")
    outputs = agent.policy.start().act(np.sin(np.arange(agent.policy.shape[0])))
    assert outputs == pytest.approx(agent.origin["outputs"], abs=1e-4)
    assert json.loads(write_agent(agent)) == json.loads((DATA / f"{name}-v2.json").read_text())


@pytest.mark.parametrize(
    ("name", "path", "value", "words"),
    [
        ("seed_list", ["sigmas"], [], "a sigma for each seed"),
        ("seed_list", ["architecture", "hidden"], [9999, 9999], "at most 5,000,000 weights"),
        ("seed_list", ["architecture", "side"], 3, "filter is larger"),
        ("ascent", ["steps", 0, "leads"], "AA==", "numbers of 16 bits"),
        ("substrate", ["layout", "hidden"], [3000, 3000], "at most 5,000,000 weights"),
        ("substrate", ["layout", "sheets"], ["one"], "its CPPN needs 5 inputs"),
        ("substrate", ["cppn", "links"], 3, "damaged at substrate.cppn"),
    ],
)
def test_a_damaged_agent_is_refused_with_the_cause(name, path, value, words):
    part = (data := json.loads((DATA / f"{name}-v2.json").read_text()))[name]
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    with pytest.raises(NeatbenchError, match=words):
        read_agent(json.dumps(data))

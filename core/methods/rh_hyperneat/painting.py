"""A whole pool of CPPNs painting their substrates, compiled. It agrees with `Substrate`."""

import numpy as np

from core.contracts.substrate import CPPN_ACTIVATION, Substrate, cell_places
from core.kernels import kernel
from core.neat.activations import ACTIVATIONS, activate
from core.neat.forward import ACTIVATION, Network
from core.neat.genome import activation_gene
from core.neat.network import wire
from core.neat.pool import Fields, Pool

_USUAL = ACTIVATIONS.index(CPPN_ACTIVATION)
_SATURATED = 8.0  # a sum beyond which tanh is 1 to the last bit
# rhNEAT's mutations choose no activation, so a hidden node has the one that its id picks here.
_GENES = np.array(
    [activation_gene(each, CPPN_ACTIVATION) for each in ("gauss", "sin", "abs", "tanh")]
)


class Painter:
    """A CPPN is asked about all links at once, node by node, which is several times as fast."""

    def __init__(self, substrate: Substrate) -> None:
        self._substrate, hidden = substrate, cell_places(*substrate.hidden)
        actions = np.array(substrate.actions, float)
        ends = (
            (cell_places(*substrate.inputs), hidden),
            (np.zeros((1, 2)), hidden),
            (hidden, actions[:, :2]),
        )
        x1, y1, x2, y2 = np.array(
            [(*a, *b) for starts, stops in ends for a in starts for b in stops]
        ).T
        self._questions = np.array([x1, y1, x2, y2, np.hypot(x2 - x1, y2 - y1)])
        self._presses = actions[:, 2].astype(np.int64)

    def paint(self, pool: Pool, network: Network) -> tuple[np.ndarray, np.ndarray]:
        """The weights, as `ForwardModel.run_substrates` takes them. `network` is spare room."""
        count, (inputs, hidden, actions) = len(pool.heads), self._substrate.sizes
        weights = np.empty((count, inputs + 1, hidden)), np.empty((count, hidden, actions))
        values = np.empty((pool.nodes.shape[1], self._questions.shape[1]))
        values[: len(self._questions)] = self._questions
        form = len(self._substrate.sheets), self._substrate.threshold
        _paint(tuple(pool), tuple(network), *form, self._presses, values, *weights)
        return weights


@kernel(_nrt=False)
def _add_up(network: Network, node: int, values: np.ndarray) -> None:
    """A node's sum for every question. rhNEAT's nodes have no bias."""
    sums = values[node]
    for place in range(len(sums)):
        sums[place] = 0.0
    for slot in range(network.starts[node], network.starts[node + 1]):
        weight, brought = network.weights[slot], values[network.sources[slot]]
        for place in range(len(sums)):
            sums[place] += weight * brought[place]


@kernel(_nrt=False, forceinline=True)
def _weight(total: float, threshold: float) -> float:
    """From an output's sum. Its tanh is written with exp, which is quicker."""
    if 2.5 * abs(total) <= threshold:
        return 0.0
    output = 1.0 - 2.0 / (np.exp(5.0 * min(total, _SATURATED)) + 1.0)
    return (output - max(-threshold, min(threshold, output))) / (1 - threshold)


@kernel(_nrt=False)
def _paint(
    pool_fields: Fields,
    network_fields: Fields,
    sheets: int,
    threshold: float,
    presses: np.ndarray,
    values: np.ndarray,
    into_hidden: np.ndarray,
    into_actions: np.ndarray,
) -> None:
    pool, network = Pool(*pool_fields), Network(*network_fields)
    cells, (_, hidden, actions) = (into_hidden.shape[1] - 1) // sheets, into_actions.shape
    for row in range(len(pool.heads)):
        head = pool.heads[row]
        for place in range(head.inputs + head.outputs, head.nodes):
            pool.nodes[row, place].activation = _GENES[pool.nodes[row, place].id % len(_GENES)]
        wire(pool, row, network)
        for turn in range(1, network.order[0] + 1):
            node = network.order[turn]
            _add_up(network, node, values)
            if node >= head.inputs + head.outputs:
                own = int(network.traits[node, ACTIVATION])
                for place in range(values.shape[1]):
                    values[node, place] = activate(values[node, place], _USUAL if own < 0 else own)
        sums = values[head.inputs :]
        for node in range(hidden):
            for cell in range(cells):
                for sheet in range(sheets):
                    weight = _weight(sums[sheet, cell * hidden + node], threshold)
                    into_hidden[row, cell * sheets + sheet, node] = weight
            into_hidden[row, cells * sheets, node] = _weight(
                sums[sheets, cells * hidden + node], threshold
            )
            for action in range(actions):
                total = sums[
                    sheets + 1 + presses[action], (cells + 1) * hidden + node * actions + action
                ]
                into_actions[row, node, action] = _weight(total, threshold)

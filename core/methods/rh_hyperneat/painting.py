"""A whole pool of CPPNs painting their substrates, compiled. It agrees with `Substrate`."""

import numpy as np

from core.contracts.substrate import CPPN_ACTIVATION, Substrate, cell_places
from core.kernels import kernel
from core.neat.activations import ACTIVATIONS
from core.neat.forward import Network
from core.neat.genome import activation_gene
from core.neat.network import propagate, wire
from core.neat.pool import Fields, Pool

_USUAL = ACTIVATIONS.index(CPPN_ACTIVATION)
# rhNEAT's mutations choose no activation, so a hidden node has the one that its id picks here.
_GENES = np.array(
    [activation_gene(each, CPPN_ACTIVATION) for each in ("gauss", "sin", "abs", "tanh")]
)


class Painter:
    def __init__(self, substrate: Substrate) -> None:
        self._substrate = substrate
        sources = np.vstack([cell_places(*substrate.inputs), (0, 0)])  # the last is the biases'
        self._places = sources, cell_places(*substrate.hidden), np.array(substrate.actions, float)

    def paint(self, pool: Pool, network: Network) -> tuple[np.ndarray, np.ndarray]:
        """The weights, as `ForwardModel.run_substrates` takes them. `network` is spare room."""
        count, (inputs, hidden, actions) = len(pool.heads), self._substrate.sizes
        weights = np.empty((count, inputs + 1, hidden)), np.empty((count, hidden, actions))
        values, threshold = np.zeros(pool.nodes.shape[1]), self._substrate.threshold
        _paint(tuple(pool), tuple(network), self._places, threshold, values, *weights)
        return weights


@kernel(_nrt=False)
def _ask(network: Network, source: np.ndarray, target: np.ndarray, values: np.ndarray) -> None:
    across, down = target[0] - source[0], target[1] - source[1]
    values[0], values[1], values[2], values[3] = source[0], source[1], target[0], target[1]
    values[4] = np.sqrt(across * across + down * down)
    propagate(network, values, values, np.int64(_USUAL))  # type: ignore[arg-type]


@kernel(_nrt=False)
def _weight(output: float, threshold: float) -> float:
    return (output - max(-threshold, min(threshold, output))) / (1 - threshold)


@kernel(_nrt=False)
def _paint(
    pool_fields: Fields,
    network_fields: Fields,
    places: tuple[np.ndarray, np.ndarray, np.ndarray],
    threshold: float,
    values: np.ndarray,
    into_hidden: np.ndarray,
    into_actions: np.ndarray,
) -> None:
    pool, network, (sources, hidden, actions) = Pool(*pool_fields), Network(*network_fields), places
    cells = len(sources) - 1
    sheets = into_hidden.shape[1] // cells
    for row in range(len(pool.heads)):
        head = pool.heads[row]
        for place in range(head.inputs + head.outputs, head.nodes):
            pool.nodes[row, place].activation = _GENES[pool.nodes[row, place].id % len(_GENES)]
        wire(pool, row, network)
        outputs = values[head.inputs :]
        for node in range(len(hidden)):
            for cell in range(cells):
                _ask(network, sources[cell], hidden[node], values)
                for sheet in range(sheets):
                    into_hidden[row, cell * sheets + sheet, node] = _weight(
                        outputs[sheet], threshold
                    )
            _ask(network, sources[cells], hidden[node], values)
            into_hidden[row, cells * sheets, node] = _weight(outputs[sheets], threshold)
            for action in range(len(actions)):
                _ask(network, hidden[node], actions[action], values)
                output = outputs[sheets + 1 + int(actions[action, 2])]
                into_actions[row, node, action] = _weight(output, threshold)

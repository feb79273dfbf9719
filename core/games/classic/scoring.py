"""A whole population's episodes in one kernel, with no Python between them."""

from collections.abc import Callable
from time import monotonic

import numpy as np

from core.contracts.agent import NetworkKind
from core.contracts.work import Work
from core.execution.batch import SLICE
from core.kernels import kernel
from core.neat.activations import ACTIVATIONS, SIGNED
from core.neat.forward import Network
from core.neat.genome import HEAD, LINK, NODE, Genomes
from core.neat.network import new_network, wire_genes

_STEPS_A_CALL = 50_000  # after which a kernel returns, so that a run can pause


def score_all(
    scorer: Callable[..., tuple[int, int]], genomes: Genomes, kind: NetworkKind, *task: object
) -> Work[tuple[np.ndarray, int]]:
    """Each genome's score, and the steps that all took.

    `scorer` scores genomes from a first one on, until it has spent some steps, and returns the
    next genome's place and those steps. It is given `task` last.
    """
    genes = tuple(
        part if part.dtype is dtype and part.flags.carray else np.array(part, dtype)
        for part, dtype in ((genomes.heads, HEAD), (genomes.nodes, NODE), (genomes.links, LINK))
    )
    nodes, links = genes[0]["nodes"], genes[0]["links"]
    ends = np.stack([nodes.cumsum(dtype=np.int64), links.cumsum(dtype=np.int64)], axis=1)
    network, values = new_network(nodes.max(), links.max()), np.zeros((2, nodes.max()))
    form = ACTIVATIONS.index(kind.activation), int(kind.recurrent), int(kind.activation in SIGNED)
    scores, done, steps, due = np.zeros(len(genomes)), 0, 0, monotonic() + SLICE
    while done < len(genomes):
        if monotonic() > due:
            yield done / len(genomes)
            due = monotonic() + SLICE
        done, spent = scorer(
            (*genes, ends), tuple(network), values, form, done, _STEPS_A_CALL, scores, *task
        )
        steps += spent
    return scores, steps


@kernel(_nrt=False)
def wired(
    genes: tuple[np.ndarray, ...], place: int, network: Network, values: np.ndarray, recurrent: int
) -> tuple[np.ndarray, np.ndarray]:
    """Wire one genome. Returns the `before` and `values` of its steps, cleared.

    It counts no references to them, so its caller must be compiled with `_nrt=False` too.
    """
    heads, nodes, links, ends = genes
    head = heads[place]
    own_nodes = nodes[ends[place, 0] - head.nodes : ends[place, 0]]
    own_links = links[ends[place, 1] - head.links : ends[place, 1]]
    wire_genes(own_nodes, own_links, np.int64(head.inputs), np.int64(head.outputs), network)  # type: ignore[arg-type]
    for node in range(head.nodes):
        values[0, node] = 0.0
    return values[recurrent, : head.nodes], values[0, : head.nodes]

"""Kernels that make the first population and each child (the Hybrid paper, section II-B)."""

import numpy as np

from core.kernels import kernel
from core.neat.crossover import crossover
from core.neat.genome import (
    ADD_LINK,
    ADD_NODE,
    CHANGE_BIAS,
    DELETE_LINK,
    DELETE_NODE,
    REPLACE_WEIGHT,
    SHIFT_WEIGHT,
    TOGGLE_LINK,
)
from core.neat.pool import Pool, assign_id, clear_genome, copy_genome
from core.neat.structure import add_axis_link, add_node, connect, delete_link, delete_node
from core.streams import normal, uniform

# The fields of `NeatSettings` that a kernel needs, as one record.
RATES = np.dtype(
    [
        (name, "f8")
        for name in (
            "add_link", "add_node", "delete_link", "delete_node", "toggle_link",
            "shift_weight", "shift_strength", "replace_weight",
            "shift_bias", "bias_strength", "replace_bias",
            "weight_spread", "weight_limit", "recurrent", "first_links",
        )
    ]
)  # fmt: skip
ELITE = -1  # in place of a mate: the genome passes on unchanged


@kernel(_nrt=False)
def _within(value: float, rates: np.record) -> float:
    return max(-rates.weight_limit, min(rates.weight_limit, value))


@kernel(_nrt=False)
def _fresh(rates: np.record, stream: np.ndarray) -> float:
    return _within(rates.weight_spread * normal(stream), rates)


@kernel(_nrt=False)
def populate(
    pool: Pool,
    inputs: int,
    outputs: int,
    rates: np.record,
    counters: np.ndarray,
    stream: np.ndarray,
) -> None:
    """Link inputs to outputs and, in a recurrent network, each output to itself."""
    clear_genome(pool, 0, inputs, outputs, counters)
    for output in range(inputs, inputs + outputs):
        for source in range(inputs + outputs):
            if source < inputs or (source == output and rates.recurrent):
                connect(pool, 0, source, output, 0.0, counters)
    for row in range(1, len(pool.heads)):
        copy_genome(pool, 0, pool, row)
        assign_id(pool, row, -1, -1, counters)
    for row in range(len(pool.heads)):
        links, kept = pool.links[row], 0
        for place in range(pool.heads[row].links):
            if uniform(stream) < rates.first_links:
                links[kept] = links[place]
                links[kept].weight = _fresh(rates, stream)
                kept += 1
        pool.heads[row].links = kept
        for output in range(inputs, inputs + outputs):
            pool.nodes[row, output].bias = _fresh(rates, stream)


@kernel(_nrt=False)
def mutate(
    pool: Pool,
    row: int,
    rates: np.record,
    axes: np.ndarray,
    counters: np.ndarray,
    stream: np.ndarray,
) -> None:
    """One coin for each change of structure, then one for each weight, switch and bias."""
    head, done = pool.heads[row], 0
    if uniform(stream) < rates.add_node:
        done |= add_node(pool, row, _fresh(rates, stream), counters, stream) << ADD_NODE
    if uniform(stream) < rates.delete_node:
        done |= delete_node(pool, row, stream) << DELETE_NODE
    if uniform(stream) < rates.add_link:
        weight, recurrent = _fresh(rates, stream), rates.recurrent > 0
        done |= add_axis_link(pool, row, weight, recurrent, axes, counters, stream) << ADD_LINK
    if uniform(stream) < rates.delete_link:
        done |= delete_link(pool, row, stream) << DELETE_LINK

    for place in range(head.links):
        link, coin = pool.links[row, place], uniform(stream)
        if coin < rates.shift_weight:
            link.weight = _within(link.weight + rates.shift_strength * normal(stream), rates)
            done |= 1 << SHIFT_WEIGHT
        elif coin < rates.shift_weight + rates.replace_weight:
            link.weight = _fresh(rates, stream)
            done |= 1 << REPLACE_WEIGHT
        if uniform(stream) < rates.toggle_link / 2:  # the coin that decides anew may agree
            link.enabled ^= 1
            done |= 1 << TOGGLE_LINK
    for place in range(head.inputs, head.nodes):
        node, coin = pool.nodes[row, place], uniform(stream)
        if coin < rates.shift_bias:
            node.bias = _within(node.bias + rates.bias_strength * normal(stream), rates)
        elif coin < rates.shift_bias + rates.replace_bias:
            node.bias = _fresh(rates, stream)
        done |= (coin < rates.shift_bias + rates.replace_bias) << CHANGE_BIAS
    head.mutations = done


@kernel(_nrt=False)
def breed(
    parents: Pool,
    pairs: np.ndarray,
    children: Pool,
    rates: np.record,
    axes: np.ndarray,
    counters: np.ndarray,
    stream: np.ndarray,
) -> None:
    """Fill each row of `children` from the two rows of `parents` that `pairs` names for it."""
    for row in range(len(pairs)):
        if pairs[row, 1] == ELITE:
            copy_genome(parents, pairs[row, 0], children, row)
        else:
            crossover(parents, pairs[row, 0], pairs[row, 1], children, row, counters, stream)
    # Only a whole pool can serve as the innovation table, so mutation comes after.
    for row in range(len(pairs)):
        if pairs[row, 1] != ELITE:
            mutate(children, row, rates, axes, counters, stream)

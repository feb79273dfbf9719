"""Kernels that make the first population and each child (the Hybrid paper, section II-B).

A setting that is off draws no random number, so it leaves a seed's run as it is without it.
"""

import numpy as np

from core.kernels import kernel
from core.neat.activations import ACTIVATIONS
from core.neat.crossover import crossover
from core.neat.genome import (
    ADD_LINK,
    ADD_NODE,
    CHANGE_BIAS,
    CHANGE_FUNCTION,
    DELETE_LINK,
    DELETE_NODE,
    REPLACE_WEIGHT,
    SHIFT_WEIGHT,
    TOGGLE_LINK,
)
from core.neat.innovations import Index, index_of
from core.neat.pool import (
    GENERATION,
    NEXT_INNOVATION,
    NEXT_NODE,
    Pool,
    clear_genome,
    copy_genome,
    set_plain_node,
)
from core.neat.structure import REVIVED, Linking, delete_link, delete_node, new_link, new_node
from core.streams import below, normal, uniform


def _numbers(*names: str) -> list[tuple[str, str]]:
    return [(name, "f8") for name in names]


# How a weight, a bias or a response is drawn and mutated.
NUMBER = np.dtype(
    _numbers("centre", "spread", "is_uniform", "low", "high", "shift", "strength", "replace")
)
# The same for an activation or an aggregation, as genes hold them. A `first` of −1 is any option.
CHOICE = np.dtype(
    [("change", "f8"), ("first", "i8"), ("count", "i8"), ("options", "i8", len(ACTIVATIONS))]
)
# The fields of `NeatSettings` that kernels take as they are.
PLAIN_RATES = (
    "add_link", "add_node", "delete_link", "delete_node", "single_change", "surer_change",
    "link_tries", "zero_bias_nodes", "toggle_link", "toggle_disabled", "toggle_enabled",
    "new_enabled", "recurrent", "first_links", "first_hidden", "add_memory",
)  # fmt: skip
RATES = np.dtype(
    [
        *_numbers(*PLAIN_RATES, "exact_share", "one_input"),
        *[(name, NUMBER) for name in ("weight", "bias", "response")],
        *[(name, CHOICE) for name in ("activation", "aggregation")],
    ]
)
ELITE = -1  # in place of a mate: the genome passes on unchanged
_FIRST_DEPTH = 0.5  # of a first genome's hidden nodes


@kernel(_nrt=False)
def _within(value: float, number: np.record) -> float:
    return max(number.low, min(number.high, value))


@kernel(_nrt=False)
def _fresh(number: np.record, stream: np.ndarray) -> float:
    mean, spread = number.centre, number.spread
    if number.is_uniform:
        low, high = _within(mean - 2 * spread, number), _within(mean + 2 * spread, number)
        return low + (high - low) * uniform(stream)
    return _within(mean + spread * normal(stream), number)


@kernel(_nrt=False)
def _mutated(value: float, coin: float, number: np.record, stream: np.ndarray) -> float:
    if coin < number.shift:
        return _within(value + number.strength * normal(stream), number)
    return _fresh(number, stream) if coin < number.shift + number.replace else value


@kernel(_nrt=False)
def _option(choice: np.record, stream: np.ndarray) -> int:
    return choice.options[below(stream, choice.count)]


@kernel(_nrt=False)
def _is_enabled_at_first(rates: np.record, stream: np.ndarray) -> bool:
    return rates.new_enabled == 1 or uniform(stream) < rates.new_enabled


@kernel(_nrt=False)
def _draw_function(node: np.record, rates: np.record, stream: np.ndarray) -> None:
    """A new node's response, activation and aggregation."""
    response, activation, aggregation = rates.response, rates.activation, rates.aggregation
    drawn = _fresh(response, stream) if response.spread else _within(response.centre, response)
    node.extra_response = drawn - 1
    node.activation = activation.first if activation.first >= 0 else _option(activation, stream)
    node.aggregation = aggregation.first if aggregation.first >= 0 else _option(aggregation, stream)


@kernel(_nrt=False)
def _mutate_function(node: np.record, rates: np.record, stream: np.ndarray) -> bool:
    before, response = (node.extra_response, node.activation, node.aggregation), rates.response
    coin = uniform(stream) if response.shift + response.replace else 1.0
    if coin < response.shift + response.replace:
        node.extra_response = _mutated(1 + node.extra_response, coin, response, stream) - 1
    if rates.activation.change and uniform(stream) < rates.activation.change:
        node.activation = _option(rates.activation, stream)
    if rates.aggregation.change and not node.gate and uniform(stream) < rates.aggregation.change:
        node.aggregation = _option(rates.aggregation, stream)
    return before != (node.extra_response, node.activation, node.aggregation)


@kernel(_nrt=False)
def populate(
    pool: Pool,
    inputs: int,
    outputs: int,
    ends: np.ndarray,
    rates: np.record,
    counters: np.ndarray,
    stream: np.ndarray,
) -> None:
    """Give each genome its share of the possible first links, whose `ends` are places."""
    for row in range(len(pool.heads)):
        head, nodes, links = pool.heads[row], pool.nodes[row], pool.links[row]
        clear_genome(pool, row, inputs, outputs, counters)
        for hidden in range(int(rates.first_hidden)):
            set_plain_node(nodes[head.nodes], counters[NEXT_NODE] + hidden, _FIRST_DEPTH, -1)
            head.nodes += 1
        only = below(stream, inputs) if rates.one_input else -1
        wanted = round(rates.first_links * len(ends))
        for place in range(len(ends)):
            share = (wanted - head.links) / (len(ends) - place)
            chance = share if rates.exact_share else rates.first_links
            if (only < 0 or ends[place, 0] == only) and uniform(stream) < chance:
                link = links[head.links]
                link.source, link.target = ends[place, 0], ends[place, 1]
                link.innovation, link.born = counters[NEXT_INNOVATION] + place, counters[GENERATION]
                link.weight = _fresh(rates.weight, stream)
                link.enabled = _is_enabled_at_first(rates, stream)
                head.links += 1
        for place in range(inputs, head.nodes):
            nodes[place].bias = _fresh(rates.bias, stream)
            _draw_function(nodes[place], rates, stream)
    counters[NEXT_NODE] += int(rates.first_hidden)
    counters[NEXT_INNOVATION] += len(ends)


@kernel(_nrt=False)
def _is_due(chance: float, earlier: float, coin: float, stream: np.ndarray) -> bool:
    """By a coin that all changes of structure share or, if that is negative, by one of its own."""
    return uniform(stream) < chance if coin < 0 else earlier <= coin < earlier + chance


@kernel(_nrt=False)
def _mutate_structure(
    pool: Pool,
    row: int,
    rates: np.record,
    axes: np.ndarray,
    counters: np.ndarray,
    stream: np.ndarray,
    index: Index,
) -> int:
    """Returns the bits of the operators that changed it."""
    of_nodes, done, needs_link = rates.add_node + rates.delete_node, 0, False
    total = of_nodes + rates.add_link + rates.delete_link
    coin = uniform(stream) * max(total, 1.0) if rates.single_change else -1.0
    if _is_due(rates.add_node, 0.0, coin, stream):
        bias = 0.0 if rates.zero_bias_nodes else _fresh(rates.bias, stream)
        place = new_node(pool, row, bias, False, counters, stream, index)
        if place >= 0:
            _draw_function(pool.nodes[row, place], rates, stream)
            done |= 1 << ADD_NODE
        needs_link = rates.surer_change > 0 and pool.heads[row].links == 0
    if _is_due(rates.delete_node, rates.add_node, coin, stream):
        done |= delete_node(pool, row, stream) << DELETE_NODE
    if _is_due(rates.add_link, of_nodes, coin, stream) or needs_link:
        linking = Linking(rates.recurrent > 0, int(rates.link_tries), rates.surer_change > 0)
        weight = _fresh(rates.weight, stream)
        place = new_link(pool, row, weight, linking, axes, counters, stream, index)
        if place >= 0:
            pool.links[row, place].enabled = _is_enabled_at_first(rates, stream)
        done |= (place >= 0) << ADD_LINK | (place == REVIVED) << TOGGLE_LINK
    if _is_due(rates.delete_link, of_nodes + rates.add_link, coin, stream):
        done |= delete_link(pool, row, stream) << DELETE_LINK
    if rates.add_memory and uniform(stream) < rates.add_memory:
        done |= (new_node(pool, row, 0.0, True, counters, stream, index) >= 0) << ADD_NODE
    return done


@kernel(_nrt=False)
def _mutate_values(pool: Pool, row: int, rates: np.record, stream: np.ndarray) -> int:
    """One coin for each weight, switch and bias. Returns bits, as above."""
    head, weight, bias, done = pool.heads[row], rates.weight, rates.bias, 0
    for place in range(head.links):
        link, coin = pool.links[row, place], uniform(stream)
        link.weight = _mutated(link.weight, coin, weight, stream)
        if coin < weight.shift + weight.replace:
            done |= 1 << (SHIFT_WEIGHT if coin < weight.shift else REPLACE_WEIGHT)
        more = rates.toggle_enabled if link.enabled else rates.toggle_disabled
        if uniform(stream) < min(rates.toggle_link + more, 1.0) / 2:  # the new draw may agree
            link.enabled ^= 1
            done |= 1 << TOGGLE_LINK
    for place in range(head.inputs, head.nodes):
        node, coin = pool.nodes[row, place], uniform(stream)
        node.bias = _mutated(node.bias, coin, bias, stream)
        done |= (coin < bias.shift + bias.replace) << CHANGE_BIAS
        done |= _mutate_function(node, rates, stream) << CHANGE_FUNCTION
    return done


@kernel(_nrt=False)
def fill_pairs(pairs: np.ndarray, elites: np.ndarray, fit: np.ndarray, stream: np.ndarray) -> None:
    """The parents of a species' places: its elites, then any two of the fit."""
    for row in range(len(pairs)):
        if row < len(elites):
            pairs[row, 0], pairs[row, 1] = elites[row], ELITE
        else:
            pairs[row, 0] = fit[below(stream, len(fit))]
            pairs[row, 1] = fit[below(stream, len(fit))]


@kernel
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
    index = index_of(children)
    for row in range(len(pairs)):
        if pairs[row, 1] != ELITE:
            done = _mutate_structure(children, row, rates, axes, counters, stream, index)
            children.heads[row].mutations = done | _mutate_values(children, row, rates, stream)

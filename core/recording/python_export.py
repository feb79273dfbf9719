"""A network as one Python file that needs only the standard library."""

from pprint import pformat
from typing import Any

from core.neat.activations import LELU_SLOPE, SELU_ALPHA, SELU_SCALE, SIGNED, VALUE_LIMIT
from core.recording.networks import Network

_ACTIVATIONS = {
    "sigmoid": "1 / (1 + math.exp(-clamp(5 * z, 60)))",
    "tanh": "math.tanh(2.5 * z)",
    "relu": "max(0.0, z)",
    "sin": "math.sin(clamp(5 * z, 60))",
    "gauss": "math.exp(-5 * clamp(z, 3.4) ** 2)",
    "clamped": "clamp(z, 1.0)",
    "logistic": "1 / (1 + math.exp(-clamp(z, 700)))",
    "identity": "z",
    "abs": "abs(z)",
    "hat": "max(0.0, 1 - abs(z))",
    "square": "z * z",
    "cube": "z * z * z",
    "inv": "1 / z if z else 0.0",
    "log": "math.log(max(1e-7, z))",
    "exp": "math.exp(clamp(z, 60))",
    "softplus": "0.2 * math.log(1 + math.exp(clamp(5 * z, 60)))",
    "elu": "z if z > 0 else math.exp(z) - 1",
    "lelu": f"max(z, {LELU_SLOPE} * z)",
    "selu": f"{SELU_SCALE} * (z if z > 0 else {SELU_ALPHA} * (math.exp(z) - 1))",
}
_AGGREGATIONS = {
    "sum": "sum(amounts)",
    "product": "math.prod(amounts)",
    "max": "max(amounts, default=0.0)",
    "min": "min(amounts, default=0.0)",
    "maxabs": "max(amounts, key=abs, default=0.0)",
    "median": "statistics.median(amounts or [0.0])",
    "mean": "sum(amounts) / (len(amounts) or 1)",
}
_FILE = '''"""A network that neatbench evolved. `activate(inputs)` gives its outputs."""

import math{imports}

GAME = {game!r}
INPUTS = {inputs}
OUTPUTS = {outputs}

ACTIVATIONS = {{
{activations}
}}
AGGREGATIONS = {{
{aggregations}
}}
# Each node's place among the values, activation, aggregation, bias, response and links.
NODES = [
{nodes}
]{gates}
values = [0.0] * {count}  # the inputs, the outputs, then the hidden nodes


def clamp(z, limit):
    return max(-limit, min(limit, z))


def reset():
    """Clear the network's memory, as before an episode."""
    values[:] = [0.0] * len(values)


def activate(inputs):
    if len(inputs) != len(INPUTS):
        raise ValueError(f"Expected {{len(INPUTS)}} inputs, not {{len(inputs)}}.")
    values[: len(INPUTS)] = map(float, inputs)
    before = {before}
    for node, activation, aggregation, bias, response, links in NODES:
        total = AGGREGATIONS[aggregation]([weight * before[source] for source, weight in links])
        values[node] = clamp(ACTIVATIONS[activation](bias + response * total), {limit}){gating}
    return values[len(INPUTS) : len(INPUTS) + len(OUTPUTS)]
'''
_GATING = """
        if node in GATES:
            source, weight = GATES[node]
            share = min(max(weight * before[source], 0.0), 1.0)
            values[node] = share * values[node] + (1 - share) * before[node]"""
_CHOICE = '''

def act(observation):
    """The game's action for an observation, which is a flat list of numbers."""
    outputs = activate(observation)
    return {first}outputs.index(max(outputs))
'''
_AMOUNTS = '''

def act(observation):
    """The game's action for an observation. Both are flat lists of numbers."""
    ranges = {ranges}
    shares = [min(max({share}, 0.0), 1.0) for output in activate(observation)]
    return [{amount} for share, (low, high) in zip(shares, ranges)]
'''


def to_python(network: Network) -> str:
    genome, nodes = network.genome, network.nodes()
    inputs, useful = int(genome.head["inputs"]), genome.useful_nodes()
    links, gates = (
        genome.links[(genome.links["enabled"] == 1) & ~genome.gate_links()],
        genome.gates(),
    )
    places = [place for place in range(inputs, len(nodes)) if useful[place]]
    rows: list[tuple[Any, ...]] = [
        (
            place,
            *(nodes[place][key] for key in ("activation", "aggregation", "bias", "response")),
            links[links["target"] == place][["source", "weight"]].tolist(),
        )
        for place in sorted(places, key=lambda place: nodes[place]["depth"])
    ]
    activations, aggregations = (sorted({row[column] for row in rows}) for column in (1, 2))
    names = {
        f"{kind}s": pformat([each["name"] for each in nodes if each["type"] == kind], compact=True)
        for kind in ("input", "output")
    }
    text = _FILE.format(
        imports="\nimport statistics" * ("median" in aggregations),
        game=network.game,
        **names,
        activations="\n".join(f"    {n!r}: lambda z: {_ACTIVATIONS[n]}," for n in activations),
        aggregations="\n".join(
            f"    {name!r}: lambda amounts: {_AGGREGATIONS[name]}," for name in aggregations
        ),
        nodes="\n".join(f"    {row!r}," for row in rows),
        gates=f"\nGATES = {gates}  # each memory node's: source, weight" * bool(gates),
        gating=_GATING * bool(gates),
        count=len(nodes),
        before="list(values)  # signals move one link a step" if network.recurrent else "values",
        limit=VALUE_LIMIT,
    )
    return text + _act(network)


def _act(network: Network) -> str:
    if (acting := network.acting) is None:
        return ""
    if not acting.ranges:
        return _CHOICE.format(first=f"{acting.first_action} + " * bool(acting.first_action))
    whole = "int(min(low + share * (high - low + 1) // 1, high))"
    return _AMOUNTS.format(
        ranges=list(acting.ranges),
        share="(output + 1) / 2" if network.activation in SIGNED else "output",
        amount=whole if acting.is_whole else "low + share * (high - low)",
    )

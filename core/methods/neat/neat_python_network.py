"""A network in neat-python's JSON, as a policy that gives the same outputs."""

from collections import Counter
from typing import Any, Literal

from pydantic import BaseModel, Field, FiniteFloat

from core.errors import NeatbenchError
from core.methods.neat.policy import GenomePolicy
from core.neat.activations import ACTIVATIONS, AGGREGATIONS

_MOST_NODES, _MOST_LINKS = 5000, 200_000


class _Function(BaseModel):
    name: str
    custom: bool = False


class _Node(BaseModel):
    id: int
    activation: _Function
    aggregation: _Function
    bias: FiniteFloat
    response: FiniteFloat


class _Link(BaseModel):
    source: int = Field(alias="from")
    target: int = Field(alias="to")
    weight: FiniteFloat
    enabled: bool = True


class _Topology(BaseModel):
    input_keys: list[int] = Field(min_length=1)
    output_keys: list[int] = Field(min_length=1)


class _File(BaseModel):
    network_type: Literal["feedforward", "recurrent"]
    topology: _Topology
    nodes: list[_Node] = Field(max_length=_MOST_NODES)
    connections: list[_Link] = Field(max_length=_MOST_LINKS)


_PLAIN = {"bias": 0.0, "activation": "identity"}  # it passes on what it gets, or else is 0


def read_network(data: dict[str, Any]) -> GenomePolicy | None:
    """None if the data is not neat-python's."""
    if not {"network_type", "topology"} <= data.keys():
        return None
    if data["network_type"] in ("ctrnn", "iznn"):
        raise NeatbenchError(
            f"This is a {data['network_type']} network of neat-python. Only its feed-forward and "
            "recurrent networks can be read."
        )
    file = _File.model_validate(data)
    inputs, outputs = file.topology.input_keys, file.topology.output_keys
    is_recurrent, ends = file.network_type == "recurrent", [*inputs, *outputs]
    nodes = {node.id: _function(node) for node in file.nodes if node.id not in inputs}
    links = [(each.source, each.target, each.weight) for each in file.connections if each.enabled]
    if len(set(ends)) < len(ends) or len({link[:2] for link in links}) < len(links):
        raise NeatbenchError("This network of neat-python names a node or a link twice.")
    usual = Counter(nodes[key]["activation"] for key in outputs if key in nodes).most_common(1)
    # neat-python leaves out the nodes that it never computes, which stay at 0.
    links = [link for link in links if link[1] in nodes]
    for key in *outputs, *(source for source, _, _ in links if source not in inputs):
        nodes.setdefault(key, _PLAIN)
    # Our outputs feed nothing in the same step, so a hidden node takes the place of one that does.
    for key in () if is_recurrent else sorted({link[0] for link in links} & set(outputs)):
        moved = {key: (hidden := max([*nodes, *inputs]) + 1)}
        links = [(moved.get(a, a), moved.get(b, b), weight) for a, b, weight in links]
        links.append((hidden, key, 1.0))
        nodes[hidden], nodes[key] = nodes[key], _PLAIN
    depths = _depths([key for key in nodes if key not in outputs], links, is_recurrent)
    ids = {key: place for place, key in enumerate([*ends, *depths])}
    return GenomePolicy.from_data(
        {
            "activation": usual[0][0] if usual else "sigmoid",
            "recurrent": is_recurrent,
            "inputs": len(inputs),
            "outputs": len(outputs),
            "nodes": [
                {"id": ids[key], "depth": depths.get(key, 1.0), **nodes[key]}
                for key in (*outputs, *depths)
            ],
            "links": [
                {"innovation": n, "source": ids[a], "target": ids[b], "weight": w, "enabled": True}
                for n, (a, b, w) in enumerate(links)
            ],
        }
    )


def _function(node: _Node) -> dict[str, Any]:
    for function, known in (node.activation, ACTIVATIONS), (node.aggregation, AGGREGATIONS):
        if function.custom or function.name not in known:
            raise NeatbenchError(
                f"Node {node.id} uses {function.name!r}, a function of your own. Only those that "
                "neat-python has built in can be read."
            )
    names = {"activation": node.activation.name, "aggregation": node.aggregation.name}
    return {"bias": node.bias, "response": node.response, **names}


def _depths(
    hidden: list[int], links: list[tuple[int, int, float]], is_recurrent: bool
) -> dict[int, float]:
    """Between 0 and 1, by layer. Nodes in one loop share a layer."""
    import networkx

    graph = networkx.DiGraph(link[:2] for link in links)
    graph.add_nodes_from(hidden)
    if not (is_recurrent or networkx.is_directed_acyclic_graph(graph)):
        raise NeatbenchError("This network of neat-python is called feed-forward, but has a loop.")
    loops = networkx.condensation(graph.subgraph(hidden))
    layers = list(networkx.topological_generations(loops))
    return {
        key: (place + 1) / (len(layers) + 1)
        for place, layer in enumerate(layers)
        for key in sorted(key for loop in layer for key in loops.nodes[loop]["members"])
    }

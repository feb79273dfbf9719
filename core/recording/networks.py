"""A genome in other tools' formats: neat-python's JSON, GraphML and Graphviz's DOT."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from core.contracts.game import Acting
from core.errors import NeatbenchError
from core.neat.genome import Genome, hidden_name

_POSITIVE, _NEGATIVE = "#0072b2", "#d55e00"


@dataclass(frozen=True)
class Network:
    """A genome, and what it takes to name and to run it."""

    genome: Genome
    input_names: Sequence[str]
    output_names: Sequence[str]
    game: str
    activation: str
    recurrent: bool
    acting: Acting | None = None  # how its outputs become an action, where that is plain

    def nodes(self) -> list[dict[str, Any]]:
        """Numbered as in neat-python: inputs -1, -2, ..., outputs 0, 1, ..."""
        inputs, outputs = (int(self.genome.head[name]) for name in ("inputs", "outputs"))
        names = {
            "input": dict(enumerate(self.input_names)),
            "output": dict(enumerate(self.output_names)),
        }
        nodes, genome = [], self.genome
        activations, aggregations = genome.activations(self.activation), genome.aggregations
        responses = genome.responses.tolist()
        for place, node in enumerate(self.genome.nodes):
            if place < inputs:
                kind, key, name = "input", -1 - place, names["input"].get(place)
            elif place < inputs + outputs:
                kind, key, name = "output", place - inputs, names["output"].get(place - inputs)
            else:
                kind, key, name = "hidden", int(node["id"]), hidden_name(int(node["id"]))
            numbers: dict[str, Any] = {"bias": float(node["bias"]), "depth": float(node["depth"])}
            if place >= inputs:
                numbers["activation"], numbers["response"] = activations[place], responses[place]
                numbers["aggregation"] = aggregations[place]
            nodes.append({"id": key, "type": kind, "name": name or f"{kind} {key}", **numbers})
        return nodes

    def links(self) -> list[dict[str, Any]]:
        keys = [node["id"] for node in self.nodes()]
        return [
            {
                "from": keys[link["source"]],
                "to": keys[link["target"]],
                "weight": float(link["weight"]),
                "enabled": bool(link["enabled"]),
                "innovation": int(link["innovation"]),
                **({"gate": True} if is_gate else {}),
            }
            for link, is_gate in zip(self.genome.links, self.genome.gate_links(), strict=True)
        ]

    def facts(self) -> dict[str, Any]:
        head = self.genome.head
        scored = {"fitness": float(head["fitness"])} if abs(head["fitness"]) < float("inf") else {}
        # Species count from 1, and an agent's file does not say when its genome was born.
        known = {"species": head["species"], "born": head["born"] or head["species"] or scored}
        facts = {name: int(head[name]) for name in (*known, "parent") if known.get(name, True)}
        return {"genome_id": int(head["id"]), **scored, **facts, "game": self.game}


def to_json(network: Network) -> str:
    if network.genome.gates():
        raise NeatbenchError(
            "This network has a memory node, which neat-python's JSON cannot hold. Export it as "
            ".py, .graphml or .dot."
        )
    nodes = sorted(network.nodes(), key=lambda node: (node["type"] == "input", node["depth"]))
    for node in nodes:
        if node["type"] == "input":
            node |= {"activation": "identity", "aggregation": "none", "bias": 0.0, "response": 1.0}
        elif node["activation"] == "logistic":  # neat-python's sigmoid is that function of 5z
            node["activation"] = "sigmoid"
            node["bias"], node["response"] = 0.2 * node["bias"], 0.2 * node["response"]
        for function in "activation", "aggregation":
            node[function] = {"name": node[function], "custom": False}
    inputs, outputs = (int(network.genome.head[name]) for name in ("inputs", "outputs"))
    document = {
        "format_version": "1.0",
        "network_type": "recurrent" if network.recurrent else "feedforward",
        "metadata": network.facts(),
        "topology": {
            "num_inputs": inputs,
            "num_outputs": outputs,
            "input_keys": list(range(-1, -1 - inputs, -1)),
            "output_keys": list(range(outputs)),
        },
        "nodes": nodes,
        "connections": network.links(),
    }
    return json.dumps(document, indent=2) + "\n"


def to_graphml(network: Network) -> str:
    import networkx

    graph = networkx.DiGraph(**network.facts(), activation=network.activation)
    graph.add_nodes_from((node.pop("id"), node) for node in network.nodes())
    graph.add_edges_from((link.pop("from"), link.pop("to"), link) for link in network.links())
    return "\n".join(networkx.generate_graphml(graph)) + "\n"


def to_dot(network: Network) -> str:
    lines = ["digraph genome {", "  rankdir=LR;"]
    nodes = network.nodes()
    for kind, rank, shape in (
        ("input", "min", "box"),
        ("hidden", "", "circle"),
        ("output", "max", "box"),
    ):
        lines.append(f"  {{ rank={rank};" if rank else "  {")
        for node in (node for node in nodes if node["type"] == kind):
            label = node["name"].replace("\\", "\\\\").replace('"', '\\"') if rank else ""
            lines.append(
                f'    "{node["id"]}" [label="{label}", shape={shape}, bias="{node["bias"]}"];'
            )
        lines.append("  }")
    for link in network.links():
        weight = link["weight"]  # not as `weight`, which is Graphviz's word for a layout hint
        lines.append(
            f'  "{link["from"]}" -> "{link["to"]}" [label="{weight:.2f}", value="{weight}", '
            f'color="{_POSITIVE if weight >= 0 else _NEGATIVE}", '
            f"penwidth={0.5 + min(abs(weight), 3):.2f}, "
            f"{'arrowhead=tee, ' * ('gate' in link)}"
            f"style={'solid' if link['enabled'] else 'dashed'}];"
        )
    return "\n".join([*lines, "}"]) + "\n"

"""Where a genome's nodes lie: in layers with few crossings, and then where they were first put."""

from collections import defaultdict
from itertools import islice
from typing import Any

import numpy as np

from core.neat.genome import Genome

Point = tuple[float, float]  # each from 0 to 1
_ROWS = 11  # of a layer, until it needs more
_NEAR = 0.07  # across: nodes that are nearer than this keep apart up and down
_SWEEPS = 4
_MOST_REFINED = 40  # new nodes at a time
_CLEAR = 0.035  # from a node to a link that is not its own
_REMEMBERED = 5000


class Layout:
    """Inputs and outputs keep their order. A hidden node is placed once, among its neighbours.

    It moves only if it meets an older node in its place, or a link would lead backwards to it.
    """

    def __init__(self) -> None:
        self.pinned: dict[int, Point] = {}  # by id: where the user has dragged a node
        self._known: dict[int, Point] = {}  # the last seen come last

    def of(self, genome: Genome, shown: np.ndarray) -> np.ndarray:
        """(x, y) for each node. Those that are not `shown` take no room."""
        inputs, ids = int(genome.head["inputs"]), genome.nodes["id"].tolist()
        named = inputs + int(genome.head["outputs"])
        points = np.full((len(ids), 2), 0.5)
        for x, first, stop in ((0, 0, inputs), (1, inputs, named)):
            column = first + np.flatnonzero(shown[first:stop])
            points[first:stop, 0] = x
            points[column, 1] = (np.arange(len(column)) + 0.5) / max(len(column), 1)
        if hidden := (named + np.flatnonzero(shown[named:])).tolist():
            self._place(_graph(genome, shown), hidden, ids, points)
        for node in np.flatnonzero(np.isin(ids, list(self.pinned))).tolist():
            points[node] = self.pinned[ids[node]]
        return points

    def _place(self, graph: Any, hidden: list[int], ids: list[int], points: np.ndarray) -> None:
        import networkx as nx

        layers = [sorted(each) for each in nx.topological_generations(graph.subgraph(hidden))]
        known = {node: self._known.pop(ids[node]) for node in hidden if ids[node] in self._known}
        kept = _apart(known, ids)
        if not _spread_across(graph, layers, kept, points):  # no room was left between layers
            _spread_across(graph, layers, kept := {}, points)
        _spread_down(graph, [node for layer in layers for node in layer], kept, points)
        if len(new := [node for node in hidden if node not in kept]) <= _MOST_REFINED:
            for node in new:
                _refine(graph, node, points)
        self._known |= {ids[node]: (points[node, 0], points[node, 1]) for node in hidden}
        for node in list(islice(self._known, max(len(self._known) - _REMEMBERED, 0))):
            del self._known[node]


def _graph(genome: Genome, shown: np.ndarray) -> Any:
    """The forward links of the hidden nodes, by place. Disabled ones may come back, and count."""
    import networkx as nx  # slow, and many networks have no hidden node

    links, named = genome.links, genome.head["inputs"] + genome.head["outputs"]
    links = links[shown[links["source"]] & shown[links["target"]] & ~genome.recurrent_links()]
    links = links[np.maximum(links["source"], links["target"]) >= named]
    graph = nx.DiGraph()
    graph.add_nodes_from(np.flatnonzero(shown).tolist())
    graph.add_edges_from(links[["source", "target"]].tolist())
    return graph


def _apart(known: dict[int, Point], ids: list[int]) -> dict[int, Point]:
    """Of two nodes that never met before and lie in one place, the older stays."""
    nodes = sorted(known, key=ids.__getitem__)
    places = np.array([known[node] for node in nodes]).reshape(-1, 2)
    across, down = np.abs(places[:, None] - places).transpose(2, 0, 1)
    beside = across < _NEAR
    room = 0.2 / np.maximum(beside.sum(axis=1), _ROWS)
    clashes = np.tril(beside & (down < room[:, None]), -1).any(axis=1)
    return {node: known[node] for node, clash in zip(nodes, clashes, strict=True) if not clash}


def _spread_across(
    graph: Any, layers: list[list[int]], kept: dict[int, Point], points: np.ndarray
) -> bool:
    """Give each node an x beyond those of its sources. Tells whether there was room for that."""
    for depth, layer in enumerate(layers, 1):
        for node in layer:
            left = max((points[each, 0] for each in graph.pred[node]), default=0.0)
            if node in kept and kept[node][0] > left + _NEAR / 4:
                points[node] = kept[node]
                continue
            kept.pop(node, None)
            beyond = (kept[each][0] for each in graph.succ[node] if each in kept)
            right = min((x for x in beyond if x > left), default=1.0)
            x = depth / (len(layers) + 1)
            if kept and not left + _NEAR < x < right - _NEAR:
                x = (left + right) / 2
                if right - left < 0.7 * _NEAR:
                    return False
            points[node, 0] = x
    return True


def _spread_down(graph: Any, hidden: list[int], kept: dict[int, Point], points: np.ndarray) -> None:
    """The barycentre method: each new node goes to the free row nearest its neighbours' mean."""
    columns: dict[float, list[int]] = defaultdict(list)
    for node in hidden:
        if node not in kept:
            columns[points[node, 0]].append(node)
    new = [node for column in columns.values() for node in column]
    neighbours = {node: [*graph.pred[node], *graph.succ[node]] or [node] for node in new}
    for node in (new + new[::-1]) * (_SWEEPS // 2):
        points[node, 1] = points[neighbours[node], 1].mean()
    placed = list(kept)
    for x, column in sorted(columns.items()):
        wishes = np.array([points[neighbours[node], 1].mean() for node in column])
        order, others = np.argsort(wishes, kind="stable"), points[placed]
        taken = others[np.abs(others[:, 0] - x) < _NEAR, 1]
        points[np.array(column)[order], 1] = _rows(wishes[order], taken)
        placed += column


def _refine(graph: Any, node: int, points: np.ndarray) -> None:
    """Move a node to the free row where fewest links cross, and none runs through a node."""
    places = points @ (1, 1j)
    others = places[[each for each in graph if each != node]]
    rows = np.append(points[node, 1], (np.arange(_ROWS) + 0.5) / _ROWS)
    beside = others[np.abs(others.real - points[node, 0]) < _NEAR].imag
    is_free = (np.abs(rows[:, None] - beside) > 0.6 / _ROWS).all(axis=1)
    tries = points[node, 0] + 1j * np.append(rows[0], rows[is_free])[:, None, None]
    own = places[[*graph.pred[node], *graph.succ[node]]][:, None]
    foreign = np.array([edge for edge in graph.edges if node not in edge], int).reshape(-1, 2)
    starts, ends = places[foreign.T]
    crossings = (_side(tries, own, starts) * _side(tries, own, ends) < -1e-12) & (
        _side(starts, ends, tries) * _side(starts, ends, own) < -1e-12
    )
    hidden = _passes(starts, ends, tries).sum(axis=(1, 2)) + _passes(tries, own, others).sum((1, 2))
    cost = crossings.sum(axis=(1, 2)) + 2 * hidden + 3 * np.abs(tries.imag.ravel() - rows[0])
    points[node, 1] = tries.imag.ravel()[cost.argmin()]


def _side(start: np.ndarray, end: np.ndarray, point: np.ndarray) -> np.ndarray:
    """Its sign tells on which side of a line a point lies. All are complex numbers."""
    return ((point - start) * (end - start).conj()).imag


def _passes(start: np.ndarray, end: np.ndarray, point: np.ndarray) -> np.ndarray:
    """Whether a link runs through a node between its ends."""
    is_between = (point.real - start.real) * (end.real - point.real) > 1e-9
    return is_between & (np.abs(_side(start, end, point)) < _CLEAR * np.abs(end - start))


def _rows(wishes: np.ndarray, taken: np.ndarray) -> np.ndarray:
    """A free row for each of some rising wishes, in the same order."""
    count = max(_ROWS, len(wishes))
    while True:
        rows = (np.arange(count) + 0.5) / count
        free = rows[(np.abs(rows[:, None] - taken) > 0.45 / count).all(axis=1)]
        if len(free) >= len(wishes):
            break
        count *= 2
    steps = np.arange(len(wishes))
    slack = np.abs(free - wishes[:, None]).argmin(axis=1) - steps
    downwards, upwards = np.maximum.accumulate(slack), np.minimum.accumulate(slack[::-1])[::-1]
    return free[((downwards + upwards) // 2).clip(0, len(free) - len(wishes)) + steps]

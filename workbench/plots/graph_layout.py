"""Where a genome's nodes lie. A node stays where it was first put, in every genome that has it."""

from itertools import count, islice

import numpy as np

from core.neat.genome import Genome

_ROWS, _COLUMNS = 13, 16
_STRIDE = 5  # rows between nodes of consecutive ids; shares no factor with _ROWS
_REMEMBERED = 5000


class Places:
    """A hidden node's column is its depth, and its row follows from its id.

    If two nodes that never met before want one place, the younger moves, once and for good.
    """

    def __init__(self) -> None:
        self._slots: dict[tuple[int, int], int] = {}  # by id and column; the last seen come last

    def of(self, genome: Genome, shown: np.ndarray) -> np.ndarray:
        """(x, y) in 0..1 for each node; hidden nodes that are not `shown` take no room."""
        inputs, outputs = int(genome.head["inputs"]), int(genome.head["outputs"])
        depth = genome.nodes["depth"]
        places = np.column_stack([0.05 + 0.9 * depth, np.full(len(depth), 0.5)])
        places[:inputs, 0], places[inputs : inputs + outputs, 0] = 0, 1
        places[:inputs, 1] = (np.arange(inputs) + 0.5) / max(inputs, 1)
        places[inputs : inputs + outputs, 1] = (np.arange(outputs) + 0.5) / outputs
        hidden = inputs + outputs + np.flatnonzero(shown[inputs + outputs :])
        columns = np.round(depth[hidden] * _COLUMNS).astype(int)
        slots = self._assign(
            list(zip(genome.nodes["id"][hidden].tolist(), columns.tolist(), strict=True))
        )
        # A column that is full starts again, between its rows and a little to the side.
        laps, rows = np.divmod(np.array(slots, int), _ROWS)
        places[hidden, 1] = (rows + (0.5 + 0.5 * laps + 0.25 * (laps // 2)) % 1) / _ROWS
        places[hidden, 0] += 0.014 * np.minimum((laps + 1) // 2, 3) * (-1) ** laps
        return places

    def _assign(self, nodes: list[tuple[int, int]]) -> list[int]:
        taken = set()
        for node in sorted(nodes, key=lambda node: (node not in self._slots, node)):
            wish = self._slots.pop(node, node[0] * _STRIDE % _ROWS)
            tries = (wish if k == 0 else _probe(wish, k) for k in count())
            self._slots[node] = next(slot for slot in tries if (node[1], slot) not in taken)
            taken.add((node[1], self._slots[node]))
        slots = [self._slots[node] for node in nodes]
        for node in list(islice(self._slots, max(len(self._slots) - _REMEMBERED, 0))):
            del self._slots[node]
        return slots


def _probe(wish: int, attempt: int) -> int:
    return attempt // _ROWS * _ROWS + (wish + attempt * _STRIDE) % _ROWS

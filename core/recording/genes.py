"""Genomes as differences: a gene is stored only where it differs from a parent's."""

from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from core.neat.genome import HEAD, LINK, NODE, Genome, Genomes, has_known_functions
from core.recording.columns import Cell, Reader, Writer
from core.recording.plain import MAX_BYTES, conformed
from core.runs.history import end_to_end

_KINDS = {"nodes": NODE, "links": LINK}


@dataclass(frozen=True)
class Genes:
    """A column of populations or, if `single`, of genomes."""

    single: bool = False

    def write(self, values: list[Any], tables: Writer) -> Any:
        given = [value for value in values if value is not None]
        heads = end_to_end([each.head if self.single else each.heads for each in given], HEAD)
        bases = _bases(heads)
        stored = {
            "counts": [
                None if each is None else 1 if self.single else len(each) for each in values
            ],
            "heads": heads,
            "back": (np.arange(len(heads)) - bases).astype("<i4"),
        }
        for kind, dtype in _KINDS.items():
            genes = end_to_end([getattr(each, kind) for each in given], dtype)
            stored[kind] = _differences(genes, _counterparts(heads[kind], bases))
        return stored

    def read(self, stored: Any, tables: Reader) -> Cell:
        heads, counts = conformed(stored["heads"], HEAD), stored["counts"]
        bases = np.arange(len(heads)) - stored["back"]
        if (stored["back"] < 0).any() or (bases < 0).any():
            raise ValueError("a genome's parent is missing")
        nodes, links = (_restored(stored[kind], heads[kind], bases, kind) for kind in _KINDS)
        _check(heads, links)
        if not has_known_functions(nodes):
            raise ValueError("a node has an unknown function")
        starts = list(accumulate((count or 0 for count in counts), initial=0))
        node_starts, link_starts = (_starts(heads[kind]) for kind in _KINDS)

        def cell(row: int) -> Genome | Genomes | None:
            if counts[row] is None:
                return None
            first, stop = starts[row], starts[row + 1]
            genomes = Genomes(
                heads[first:stop],
                nodes[node_starts[first] : node_starts[stop]],
                links[link_starts[first] : link_starts[stop]],
            )
            return genomes[0] if self.single else genomes

        return cell


def _bases(heads: np.ndarray) -> np.ndarray:
    """What each genome is compared with: itself earlier on, its parent, or else its neighbour."""
    places = np.arange(len(heads))
    bases = np.maximum(places - 1, 0)
    ids, firsts = np.unique(heads["id"], return_index=True)
    for wanted in heads["parent"], heads["id"]:
        found = np.minimum(ids.searchsorted(wanted), len(ids) - 1)
        bases = np.where((ids[found] == wanted) & (firsts[found] < places), firsts[found], bases)
    return bases


def _starts(counts: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def _counterparts(counts: np.ndarray, bases: np.ndarray) -> np.ndarray:
    """For each gene, the one at the same place in its genome's base; itself if there is none."""
    starts = _starts(counts)
    shared = np.minimum(counts, counts[bases])
    shifts = np.column_stack([starts[bases] - starts[:-1], np.zeros_like(shared)])
    runs = np.column_stack([shared, counts - shared])
    return np.arange(starts[-1]) + np.repeat(shifts.ravel(), runs.ravel())


def _words(genes: np.ndarray) -> np.ndarray:
    """Genes as rows of integers, which numpy moves and compares far faster than records."""
    return genes.view(np.uint64).reshape(len(genes), genes.itemsize // 8)


def _differences(genes: np.ndarray, counterparts: np.ndarray) -> dict[str, np.ndarray]:
    words = _words(genes)
    changed = counterparts == np.arange(len(genes))
    changed[np.flatnonzero(words != words.take(counterparts, axis=0)) // words.shape[1]] = True
    own = words.take(np.flatnonzero(changed), axis=0).ravel().view(genes.dtype)
    return {"changed": np.packbits(changed), "genes": own}


def _restored(stored: Any, counts: np.ndarray, bases: np.ndarray, kind: str) -> np.ndarray:
    dtype, total = _KINDS[kind], int(counts.sum(dtype=np.int64))
    if (counts < 0).any() or total > min(8 * len(stored["changed"]), MAX_BYTES // dtype.itemsize):
        raise ValueError("its genomes have an impossible size")
    changed = np.unpackbits(stored["changed"], count=total).view(bool)
    sources = np.where(changed, np.arange(total), _counterparts(counts, bases))
    while not np.array_equal(further := sources.take(sources), sources):  # halves every chain
        sources = further
    own = _words(conformed(stored["genes"], dtype))
    genes = own.take((np.cumsum(changed) - 1).take(sources), axis=0).ravel().view(dtype)
    genes.flags.writeable = False
    return genes


def _check(heads: np.ndarray, links: np.ndarray) -> None:
    inputs, outputs, room = heads["inputs"], heads["outputs"], heads["nodes"]
    ends = np.maximum(links["source"].view(np.uint16), links["target"].view(np.uint16))
    fits = (inputs >= 0) & (outputs >= 0) & (inputs <= room - outputs)
    if not fits.all() or (ends >= np.repeat(room, heads["links"])).any():
        raise ValueError("a genome names a node that it lacks")

"""Family trees, of a genome and of a run's species, as networkx graphs of bounded size."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.contracts.records import Generation
from core.neat.genome import Genome
from core.runs.history import Series

MOST_STEPS = 7  # of descent in one tree; an ancestor's own tree goes further back
MOST_ABREAST = 8  # ancestors at one step
# Given ids and the generation in which their child was born, those of the genomes that are known.
Lookup = Callable[[Sequence[int], int], Mapping[int, Genome]]


def parents_of(genome: Genome) -> list[int]:
    """Their ids, the fitter first."""
    ids = (int(genome.head[role]) for role in ("parent", "mate"))
    return [each for each in dict.fromkeys(ids) if each >= 0]


def ancestors(genome: Genome, lookup: Lookup) -> Any:
    """A DiGraph of ids, each with its `genome`. A link leads from a parent to its child, and
    says whether that parent was the `fitter`.

    Where a step has too many ancestors, those come first that gave their children's structure.
    """
    import networkx as nx

    tree, children = nx.DiGraph(), [genome]
    tree.add_node(int(genome.head["id"]), genome=genome)
    for _ in range(MOST_STEPS):
        wanted = [(child, each) for child in children for each in parents_of(child)]
        wanted.sort(key=lambda pair: pair[1] != pair[0].head["parent"])
        children = []
        for child, parent in wanted:
            own = int(child.head["id"])
            if parent not in tree and len(children) < MOST_ABREAST:
                found = lookup(parents_of(child), int(child.head["born"]))
                if parent in found:
                    tree.add_node(parent, genome=found[parent])
                    children.append(found[parent])
            # A damaged file could make a genome its own ancestor.
            if parent in tree and not nx.has_path(tree, own, parent):
                tree.add_edge(parent, own, fitter=parent == child.head["parent"])
    # Parents of different ages make some lines of descent longer than the search went.
    for step in list(nx.topological_generations(tree.reverse(copy=False)))[MOST_STEPS + 1 :]:
        tree.remove_nodes_from(step)
    return tree


@dataclass(frozen=True, eq=False)
class Life:
    """A species, in the generations of a series."""

    generations: np.ndarray
    sizes: np.ndarray
    after: int | None  # the series' generation before its first, unless it was there from the start

    @property
    def first(self) -> int:
        return int(self.generations[0])

    @property
    def last(self) -> int:
        return int(self.generations[-1])


def lives(series: Series, generation: int, most: int) -> dict[int, Life]:
    """By id. Those that live in a generation come first, then those with most members in all."""
    members = series.species[series.species[:, 1] > 0, :3]
    if not len(members):
        return {}
    members = members[np.argsort(members[:, 1], kind="stable")]
    numbers, sizes = series.rows["generation"][members[:, 0]], members[:, 2]
    ids, starts = np.unique(members[:, 1], return_index=True)
    stops, bred = np.append(starts[1:], len(members)), np.unique(numbers)
    now = bred[max(int(np.searchsorted(bred, generation, "right")) - 1, 0)]
    is_alive = (numbers[starts] <= now) & (now <= numbers[stops - 1])
    found = {}
    for place in np.lexsort((-np.add.reduceat(sizes, starts), ~is_alive))[:most].tolist():
        span = slice(starts[place], stops[place])
        row = np.searchsorted(bred, numbers[span][0])
        found[int(ids[place])] = Life(
            numbers[span], sizes[span], int(bred[row - 1]) if row else None
        )
    return found


def parent_species(species: int, born: Generation, before: Generation) -> int:
    """The species, in the generation `before`, of its founder or else of its founder's parent.

    It is 0 if the founder was made from nothing.
    """
    assert born.genomes is not None and before.genomes is not None
    for founder in born.genomes.heads[born.species == species][:1]:
        for role in ("id", "parent"):
            for place in np.flatnonzero(before.genomes.heads["id"] == founder[role]):
                return int(before.species[place])
    return 0


def species_tree(
    wanted: Sequence[int], known: Collection[int], parents: Mapping[int, int], most: int
) -> Any:
    """A DiGraph of at most so many of the `wanted`, the first first, with their `known` ancestors.

    Its nodes are in the order in which to list them: no branch then crosses a sibling's line.
    """
    import networkx as nx

    chosen: dict[int, None] = {}
    for step in (wanted[: most // 2], wanted):  # the first half's ancestors come before the rest
        chosen |= dict.fromkeys(step[: most // 2])
        for species in step:
            while species in known and len(chosen) < most:
                chosen[species] = None
                if (species := parents.get(species, 0)) in chosen:
                    break
    tree = nx.DiGraph()
    tree.add_nodes_from(sorted(chosen))
    youngest_first = sorted(chosen, reverse=True)
    tree.add_edges_from(
        (parents[each], each) for each in youngest_first if 0 < parents.get(each, 0) in chosen
    )
    listed = nx.DiGraph()
    for root in [each for each in tree if not tree.pred[each]]:
        listed.add_nodes_from(nx.dfs_preorder_nodes(tree, root))
    listed.add_edges_from(tree.edges)
    return listed

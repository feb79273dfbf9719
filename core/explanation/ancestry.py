"""How a genome differs from its parents."""

from dataclasses import dataclass

from core.explanation.distance import line_up
from core.neat.genome import Genome

_GENE = ["innovation", "weight", "enabled"]
_Gene = tuple[float, int]  # a weight, and whether it is enabled


@dataclass(frozen=True)
class Change:
    """One gene's difference from the fitter parent's."""

    kind: str  # one of CHANGES
    nodes: tuple[int, ...]  # by id: a node, or a link's two ends
    before: float | None = None  # its weight or bias
    after: float | None = None
    inherited: bool = False  # from the other parent, by crossover; otherwise it is a mutation


CHANGES = (
    "node added", "node deleted", "link added", "link deleted",
    "link disabled", "link enabled", "weight", "bias",
)  # fmt: skip


def changes(child: Genome, parent: Genome, mate: Genome | None = None) -> list[Change]:
    """The mutations, then what came from the mate; each in the order of CHANGES."""
    found = _link_changes(child, parent, mate) + _node_changes(child, parent, mate)
    return sorted(found, key=lambda change: (change.inherited, CHANGES.index(change.kind)))


def ends(genome: Genome, place: int) -> tuple[int, ...]:
    """The ids of a link's nodes."""
    return tuple(int(genome.nodes["id"][genome.links[end][place]]) for end in ("source", "target"))


def _link_changes(child: Genome, parent: Genome, mate: Genome | None) -> list[Change]:
    found = []
    genes = mate.links[["innovation", "weight", "enabled"]].tolist() if mate else []
    mates = {number: (weight, enabled) for number, weight, enabled in genes}
    now, then = (each.links[["weight", "enabled"]].tolist() for each in (child, parent))
    for number, ours, theirs, _ in line_up(child, parent):
        if ours is None:
            assert theirs is not None
            found.append(Change("link deleted", ends(parent, theirs), before=then[theirs][0]))
        elif theirs is None:
            found.append(Change("link added", ends(child, ours), after=now[ours][0]))
        elif now[ours] != then[theirs]:
            (after, is_on), (before, was_on) = now[ours], then[theirs]
            weight, enabled = mates.get(number, (None, None))
            nodes = ends(child, ours)
            if after != before:
                found.append(Change("weight", nodes, before, after, after == weight))
            if is_on != was_on:
                # Crossover takes a gene whole: with the parent's own weight, it was toggled.
                inherited = is_on == enabled and (after == weight or after != before)
                kind = "link enabled" if is_on else "link disabled"
                found.append(Change(kind, nodes, inherited=inherited))
    return found


def _node_changes(child: Genome, parent: Genome, mate: Genome | None) -> list[Change]:
    now, then, mates = (
        dict(each.nodes[["id", "bias"]].tolist()) if each else {} for each in (child, parent, mate)
    )
    found = [Change("node deleted", (node,)) for node in then if node not in now]
    for node, bias in now.items():
        if node not in then:
            found.append(Change("node added", (node,)))
        elif bias != then[node]:
            found.append(Change("bias", (node,), then[node], bias, bias == mates.get(node)))
    return found


@dataclass(frozen=True)
class Inherited:
    """One link of a child's or of either parent's, by its innovation number."""

    innovation: int
    places: tuple[int | None, int | None, int | None]  # in the parent, the mate and the child
    giver: str  # "parent", "mate", "both" alike or "neither"; nothing if the child lacks it
    mutation: str = ""  # one of CHANGES
    is_guess: bool = False  # its weight mutated, and `giver` is only the parent with the nearer


def inheritance(child: Genome, parent: Genome, mate: Genome | None = None) -> list[Inherited]:
    """Which parent gave each link, and what mutated. Crossover takes a gene whole."""
    tables = [
        {gene[0]: (place, gene[1:]) for place, gene in enumerate(each.links[_GENE].tolist())}
        if each
        else {}
        for each in (parent, mate, child)
    ]
    found = []
    for number in sorted(set().union(*tables)):
        (a, first), (b, second), (c, own) = (each.get(number, (None, None)) for each in tables)
        if own is None:
            found.append(Inherited(number, (a, b, c), "", "link deleted" * (first is not None)))
        elif first is None:
            found.append(Inherited(number, (a, b, c), "neither", "link added"))
        else:
            found.append(Inherited(number, (a, b, c), *_giver(own, first, second)))
    return found


def _giver(own: _Gene, first: _Gene, second: _Gene | None) -> tuple[str, str, bool]:
    offers = {"both": first} if first == second else {"parent": first, "mate": second}
    genes = {giver: gene for giver, gene in offers.items() if gene is not None}
    for giver, gene in genes.items():
        if gene == own:
            return giver, "", False
    for giver, gene in genes.items():
        if gene[0] == own[0]:
            return giver, "link enabled" if own[1] else "link disabled", False
    return min(genes, key=lambda giver: abs(genes[giver][0] - own[0])), "weight", len(genes) > 1

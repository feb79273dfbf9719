"""A best-first search for a win, through states that are each met once.

Three turns in four go to the state with the rarest fact, such as a box in a place where few
states of its score have had one. The fourth goes to the oldest, as in breadth-first search.
"""

from typing import NamedTuple

import numpy as np

from core.contracts.game import RUNNING, WON
from core.games.vgdl import layout as at
from core.games.vgdl.memory import constants, words
from core.games.vgdl.model import advance, copy_state, outcome_of, score_of
from core.games.vgdl.state_hash import mixed, state_hash, stop_idle_counters
from core.kernels import kernel, routine
from core.neat.pool import Fields

_NODE_BITS, _DEPTH_BITS = 20, 11
_MOST_NODES, _MOST_CHANGES = 1 << _NODE_BITS, 10_000_000  # at most about 150 MB in all
_BREADTH_TURN = 4
NODE = np.dtype(
    [
        ("hash", "i8"),
        ("parent", "i4"),
        ("end", "i4"),  # of its changes; they begin where those of the node before end
        ("depth", "i2"),
        ("x", "i2"),  # the avatar's place
        ("y", "i2"),
        ("action", "i1"),
        ("is_expanded", "?"),
    ]
)
COUNTS = np.dtype([(name, "i8") for name in ("nodes", "queued", "oldest", "turns", "latest")])
GOING_ON, FOUND, SPENT = range(3)


class Tree(NamedTuple):
    """Node 0 is the root. The others' states are kept as the words in which they differ from it."""

    root: np.ndarray
    parent: np.ndarray  # room for a state
    child: np.ndarray  # and for another
    nodes: np.ndarray
    changes: np.ndarray  # rows of an address and a word
    seen: np.ndarray  # a hash table of states' hashes
    frequency: np.ndarray  # of facts, by the ends of their hashes
    facts: np.ndarray  # room for those of one state
    queue: np.ndarray  # a heap of rarity, depth and node, packed in that order
    counts: np.ndarray  # one row


def new_tree(root: np.ndarray) -> Tree:
    """Its memory is only taken from the system as the search comes to use it."""
    tree = Tree(
        root, np.zeros_like(root), np.zeros_like(root), np.zeros(_MOST_NODES, NODE),
        np.zeros((_MOST_CHANGES, 2), np.int32), np.zeros(2 * _MOST_NODES, np.int64),
        np.zeros(_MOST_NODES, np.int32), room_for_facts(root), np.zeros(_MOST_NODES, np.int64),
        np.zeros(1, COUNTS),
    )  # fmt: skip
    tree.counts["nodes"] = 1
    return tree


def room_for_facts(state: np.ndarray) -> np.ndarray:
    return np.zeros(len(state), np.int64)


@kernel(_nrt=False)
def grow(rules: np.ndarray, tree_fields: Fields, is_timed: bool, calls: int) -> tuple[int, int]:
    """Expand nodes while the calls last. Returns how that ended, and the calls left.

    A win is the `latest` node. With `is_timed`, states of different ticks always differ.
    """
    tree, table = Tree(*tree_fields), constants(rules)
    counts, nodes, child = tree.counts[0], tree.nodes, tree.child
    actions = table[table[at.ACTIONS]] - table[at.ACTIONS] - 1
    while calls >= actions:
        node = _next(tree)
        is_full = counts.nodes + actions > _MOST_NODES
        if (
            node < 0
            or is_full
            or nodes[counts.nodes - 1].end + actions * len(child) > _MOST_CHANGES
        ):
            return SPENT, calls
        nodes[node].is_expanded, counts.latest = True, node
        copy_state(tree.root, tree.parent)
        for change in range(nodes[node - 1].end if node else 0, nodes[node].end):
            tree.parent[tree.changes[change, 0]] = tree.changes[change, 1]
        for action in range(actions):
            copy_state(tree.parent, child)
            advance(rules, child, action)
            calls -= 1
            value, facts = state_hash(rules, child, tree.facts)
            depth = nodes[node].depth + 1
            if outcome_of(child) == WON or (
                outcome_of(child) == RUNNING and _is_new(tree.seen, mixed(value, depth * is_timed))
            ):
                new = nodes[counts.nodes]
                new.hash, new.parent, new.action, new.depth = value, node, action, depth
                _keep(rules, tree, facts)
                if outcome_of(child) == WON:
                    counts.latest = counts.nodes - 1
                    return FOUND, calls
    return GOING_ON, calls


@routine
def _is_new(seen: np.ndarray, value: int) -> bool:
    slot = value >> 32 & len(seen) - 1
    while seen[slot] and seen[slot] != value | 1:
        slot = slot + 1 & len(seen) - 1
    is_new, seen[slot] = not seen[slot], value | 1
    return is_new


@routine
def _keep(rules: np.ndarray, tree: Tree, facts: int) -> None:
    """Store the child as the next node, and queue it."""
    counts, state, root = tree.counts[0], words(tree.child), words(tree.root)
    node, end = tree.nodes[counts.nodes], tree.nodes[counts.nodes - 1].end
    stop_idle_counters(constants(rules), state)
    for word in range(at.KEPT, state[at.TOP]):
        if word >= root[at.TOP] or state[word] != root[word]:
            tree.changes[end, 0], tree.changes[end, 1] = word, state[word]
            end += 1
    avatar = state[at.PLAYER]
    node.end, node.x, node.y = end, state[avatar + at.X], state[avatar + at.Y]

    group, rarity = mixed(score_of(tree.child) << 12, state[avatar + at.KIND]), _MOST_NODES
    for fact in range(facts):
        slot = mixed(tree.facts[fact], group) >> 32 & _MOST_NODES - 1
        rarity = min(rarity, tree.frequency[slot])
        tree.frequency[slot] += 1
    entry = (rarity << _DEPTH_BITS | node.depth) << _NODE_BITS | counts.nodes
    hole = counts.queued
    while hole and tree.queue[(hole - 1) // 2] > entry:
        tree.queue[hole], hole = tree.queue[(hole - 1) // 2], (hole - 1) // 2
    tree.queue[hole] = entry
    counts.queued += 1
    counts.nodes += 1


@routine
def _next(tree: Tree) -> int:
    """The node to expand, or −1 if none is left."""
    counts, queue = tree.counts[0], tree.queue
    counts.turns += 1
    while counts.turns % _BREADTH_TURN and counts.queued:
        node, hole = queue[0] & _MOST_NODES - 1, 0
        counts.queued -= 1
        while 2 * hole + 1 < counts.queued:
            lower = 2 * hole + 1
            lower += lower + 1 < counts.queued and queue[lower + 1] < queue[lower]
            if queue[counts.queued] <= queue[lower]:
                break
            queue[hole], hole = queue[lower], lower
        queue[hole] = queue[counts.queued]
        if not tree.nodes[node].is_expanded:
            return node
    while counts.oldest < counts.nodes and tree.nodes[counts.oldest].is_expanded:
        counts.oldest += 1
    return counts.oldest if counts.oldest < counts.nodes else -1

"""The steps of recent rollouts in which nothing came of chance, as a tree of their actions.

A later rollout that repeats such a step looks it up, if nothing comes of its own draws either. It
is charged for the step all the same, and ends as it would have.
"""

from typing import NamedTuple

import numpy as np

from core.contracts.game import RUNNING, WON
from core.contracts.records import WIN_VALUE
from core.games.vgdl import layout as at
from core.games.vgdl.memory import set_wide, words
from core.games.vgdl.model import avatar_place, copy_state, draws_of, outcome_of, score_of
from core.kernels import inlined, routine, unsigned

_NODES, _WORDS = 1024, 2**18
# A node's facts. DRAWS and FLOOR are `draws_of` the step to it, and SENSED counts its known inputs.
# ALIKE is 1 if those are its parent's.
X, Y, OUTCOME, DRAWS, FLOOR, _STATE, SENSED, ALIKE, CHILDREN = range(9)
WORTH, INPUTS = range(2)  # and its numbers
_ROOT, _ROWS, _END = range(3)


class KnownSteps(NamedTuple):
    """Row 0 is for any state outside the tree."""

    facts: np.ndarray
    numbers: np.ndarray
    states: np.ndarray  # the root and the counts of rows and words in use, then each node's state

    def forget(self) -> None:
        self.states[_ROOT] = 0


def new_tree(actions: int, inputs: int) -> KnownSteps:
    facts = np.zeros((_NODES, CHILDREN + actions), np.int32)
    return KnownSteps(facts, np.zeros((_NODES, INPUTS + inputs)), np.zeros(_WORDS, np.int32))


@routine
def find_root(tree: KnownSteps, real: np.ndarray) -> int:
    """The node of the real game's state, or 0. What is known of a move's sequel outlives it."""
    root = tree.states[_ROOT]
    if root and _holds(tree, root, real):
        return root
    has_room = 2 * tree.states[_ROWS] < _NODES and 2 * tree.states[_END] < len(tree.states)
    for fact in range(CHILDREN, tree.facts.shape[1] if root and has_room else 0):
        child = tree.facts[root, fact]
        if child and _holds(tree, child, real):
            tree.states[_ROOT] = child
            return child
    tree.states[_ROWS], tree.states[_END] = 1, _END + 1
    tree.states[_ROOT] = root = add_node(tree, real)
    return root


@inlined
def _holds(tree: KnownSteps, node: int, state: np.ndarray) -> bool:
    """Whether a node has this state, but for the random stream."""
    kept, now = words(tree.states[tree.facts[node, _STATE] :]), words(state)
    differences = 0
    for word in range(at.KEPT, at.RANDOM):
        differences |= kept[word] ^ now[word]
    for word in range(at.RANDOM + 2, 0 if differences else now[at.TOP]):
        differences |= kept[word] ^ now[word]
    return differences == 0


@inlined
def add_node(tree: KnownSteps, state: np.ndarray) -> int:
    """The new node, or 0 if there is no room."""
    node, start = unsigned(tree.states[_ROWS]), tree.states[_END]
    if node == _NODES or start + state[at.TOP] > len(tree.states):
        node = unsigned(0)
    else:
        tree.states[_ROWS], tree.states[_END] = node + 1, start + state[at.TOP]
        copy_state(state, tree.states[start:])
        tree.facts[node, DRAWS], tree.facts[node, FLOOR] = draws_of(state)
        tree.facts[node, _STATE] = start
        for fact in range(SENSED, tree.facts.shape[1]):
            tree.facts[node, fact] = 0
    note(tree, node, state)
    return node


@inlined
def note(tree: KnownSteps, node: int, state: np.ndarray) -> None:
    tree.facts[node, X], tree.facts[node, Y] = avatar_place(state)
    tree.facts[node, OUTCOME] = outcome = outcome_of(state)
    ending = WIN_VALUE if outcome == WON else -WIN_VALUE
    tree.numbers[node, WORTH] = float(score_of(state)) if outcome == RUNNING else ending


@inlined
def note_inputs(tree: KnownSteps, node: int, parent: int, values: np.ndarray, count: int) -> None:
    is_alike = tree.facts[parent, SENSED] > 0
    for place in range(count):
        tree.numbers[node, INPUTS + place] = values[place]
        is_alike &= tree.numbers[parent, INPUTS + place] == values[place]
    tree.facts[node, SENSED], tree.facts[node, ALIKE] = count, is_alike


@inlined
def leave(tree: KnownSteps, node: int, real: np.ndarray, state: np.ndarray, random: int) -> None:
    """Put a node's state in `state`, with a rollout's own generator. Node 0 is the real game."""
    copy_state(tree.states[tree.facts[node, _STATE] :] if node else real, state)
    set_wide(words(state), at.RANDOM, random)

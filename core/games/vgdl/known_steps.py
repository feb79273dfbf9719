"""The steps of this tick's rollouts in which chance had no part, as a tree of their actions.

A later rollout that repeats such steps looks them up. It is charged for them all the same, and
ends as it would have.
"""

from typing import NamedTuple

import numpy as np

from core.kernels import inlined

_NODES = 1024
X, Y, OUTCOME, SENSED, CHILDREN = range(5)  # a node's facts; SENSED counts its known inputs
WORTH, INPUTS = range(2)  # and its numbers


class KnownSteps(NamedTuple):
    """Node 1 is the real game's state. Row 0 is for any state outside the tree."""

    facts: np.ndarray
    numbers: np.ndarray
    size: np.ndarray  # the rows in use, or 0 when the real game has moved on


def new_tree(actions: int, inputs: int) -> KnownSteps:
    facts = np.zeros((_NODES, CHILDREN + actions), np.int32)
    return KnownSteps(facts, np.zeros((_NODES, INPUTS + inputs)), np.zeros(1, np.int64))


@inlined
def add_child(tree: KnownSteps, node: int, action: int) -> int:
    """The new node, or 0 if there is no room."""
    child = tree.size[0]
    if child == _NODES:
        return 0
    tree.size[0] += 1
    for fact in range(SENSED, tree.facts.shape[1]):
        tree.facts[child, fact] = 0
    if node:
        tree.facts[node, CHILDREN + action] = child
    return child

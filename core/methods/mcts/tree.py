"""The search tree: selection, expansion and backpropagation (the rhNEAT paper, section 1.1.1)."""

import math
from typing import NamedTuple

import numpy as np

from core.kernels import kernel
from core.streams import below, uniform

LOWEST, HIGHEST, SIZE = range(3)


class Tree(NamedTuple):
    """Node 0 is the root. The kernels take `tuple(tree)`, which numba takes faster from Python."""

    children: np.ndarray  # (nodes, actions); 0 where an action is untried
    visits: np.ndarray
    totals: np.ndarray  # the summed values of those visits
    summary: np.ndarray  # the LOWEST and HIGHEST values seen, and the SIZE in nodes


def new_tree(room: int, actions: int) -> Tree:
    children = np.zeros((room, actions), np.int64)
    return Tree(children, np.zeros(room), np.zeros(room), np.array([np.inf, -np.inf, 1]))


def doubled(tree: Tree) -> Tree:
    """The same tree, with twice the room."""
    children, visits, totals = (
        np.concatenate([old, np.zeros_like(old)])
        for old in (tree.children, tree.visits, tree.totals)
    )
    return Tree(children, visits, totals, tree.summary)


@kernel(_nrt=False)
def descend(
    tree_fields: tuple[np.ndarray, ...],
    exploration: float,
    plans: np.ndarray,
    row: int,
    stream: np.ndarray,
) -> None:
    """Write a plan: by UCB1 down the tree, then an untried action, then random ones."""
    tree = Tree(*tree_fields)
    low, span = tree.summary[LOWEST], tree.summary[HIGHEST] - tree.summary[LOWEST]
    node = 0
    for step in range(plans.shape[1]):
        if step > 0 and node == 0:
            plans[row, step] = below(stream, tree.children.shape[1])
            continue
        highest, log_visits = -np.inf, math.log(tree.visits[node] + 1)
        for action in range(tree.children.shape[1]):
            child = tree.children[node, action]
            if child == 0:
                bound = 1e6 + uniform(stream)
            else:
                value = (tree.totals[child] / tree.visits[child] - low) / span if span > 0 else 0.0
                bound = value + exploration * math.sqrt(log_visits / tree.visits[child])
                bound += 1e-9 * uniform(stream)  # ties go by lot
            if bound > highest:
                highest, plans[row, step] = bound, action
        node = tree.children[node, plans[row, step]]


@kernel(_nrt=False)
def back_up(
    tree_fields: tuple[np.ndarray, ...], plans: np.ndarray, row: int, length: int, value: float
) -> None:
    """Credit the nodes along the part of a plan that was played, and add the first new one."""
    tree = Tree(*tree_fields)
    tree.summary[LOWEST] = min(tree.summary[LOWEST], value)
    tree.summary[HIGHEST] = max(tree.summary[HIGHEST], value)
    node = 0
    tree.visits[0] += 1
    for step in range(length):
        if tree.children[node, plans[row, step]] == 0:
            tree.children[node, plans[row, step]] = tree.summary[SIZE]
            tree.summary[SIZE] += 1
        node = tree.children[node, plans[row, step]]
        tree.visits[node] += 1
        tree.totals[node] += value
        if tree.visits[node] == 1:
            break

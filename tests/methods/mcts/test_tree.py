"""The tree's kernels against a textbook search with a node object, on the same random numbers."""

import math
from dataclasses import dataclass, field

import numpy as np
import pytest

from core.methods.mcts.tree import SIZE, back_up, descend, doubled, new_tree
from core.streams import below, new_stream, uniform

LENGTH = 5


@dataclass
class Node:
    values: list = field(default_factory=list)
    children: dict = field(default_factory=dict)


class SlowSearch:
    def __init__(self, actions, exploration, stream):
        self.root, self.actions = Node(), actions
        self.exploration, self.stream = exploration, stream

    def bound(self, node, action):
        """UCB1, with means scaled by the range of all values seen."""
        if action not in node.children:
            return 1e6 + uniform(self.stream)
        values, low, high = (
            node.children[action].values,
            min(self.root.values),
            max(self.root.values),
        )
        mean = (sum(values) / len(values) - low) / (high - low) if high > low else 0
        bonus = self.exploration * math.sqrt(math.log(len(node.values) + 1) / len(values))
        return mean + bonus + 1e-9 * uniform(self.stream)

    def plan(self):
        node, plan = self.root, []
        while node is not None and len(plan) < LENGTH:
            plan.append(int(np.argmax([self.bound(node, each) for each in range(self.actions)])))
            node = node.children.get(plan[-1])
        return plan + [below(self.stream, self.actions) for _ in range(LENGTH - len(plan))]

    def learn(self, played, value):
        (node := self.root).values.append(value)
        for action in played:
            is_new = action not in node.children
            (node := node.children.setdefault(action, Node())).values.append(value)
            if is_new:
                break


def count_equal_nodes(node, tree, place):
    assert tree.visits[place] == len(node.values)
    assert place == 0 or tree.totals[place] == pytest.approx(sum(node.values))
    assert np.flatnonzero(tree.children[place]).tolist() == sorted(node.children)
    return 1 + sum(
        count_equal_nodes(child, tree, tree.children[place, action])
        for action, child in node.children.items()
    )


GAMES = {  # from a plan to the steps that are played and their value
    "flat": lambda plan: (LENGTH, 0.0),
    "scores": lambda plan: (LENGTH, float(plan[0] - 2 * plan[1] + plan[-1])),
    "ends early": lambda plan: (plan.index(0) + 1, -1e6) if 0 in plan else (LENGTH, 1.0 * plan[2]),
}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("exploration", [0.0, math.sqrt(2)])
@pytest.mark.parametrize("actions", [1, 2, 5])
def test_plans_and_the_tree_match_the_slow_search(game, exploration, actions):
    tree, stream = new_tree(2, actions), new_stream(actions, game)
    slow, plans = SlowSearch(actions, exploration, stream.copy()), np.zeros((200, LENGTH), np.int8)
    for row in range(len(plans)):
        if tree.summary[SIZE] == len(tree.visits):
            tree = doubled(tree)
        descend(tuple(tree), exploration, plans, row, stream)
        plan = slow.plan()
        assert plans[row].tolist() == plan
        length, value = GAMES[game](plan)
        back_up(tuple(tree), plans, row, length, value)
        slow.learn(plan[:length], value)
    assert count_equal_nodes(slow.root, tree, 0) == tree.summary[SIZE]


def test_the_best_first_action_gets_most_visits():
    tree, stream, plans = new_tree(301, 4), new_stream(0, "test"), np.zeros((1, LENGTH), np.int8)
    for _ in range(300):
        descend(tuple(tree), math.sqrt(2), plans, 0, stream)
        back_up(tuple(tree), plans, 0, LENGTH, float(plans[0, 0] == 2))
    visits = tree.visits[tree.children[0]]
    assert visits[2] > 250 and visits.min() > 1 and visits.sum() == 300

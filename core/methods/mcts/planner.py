"""Open-loop tree search (the rhNEAT paper, section 1.1.1). Ten rollouts are one generation."""

import math

import numpy as np

from core.contracts.method import PLANS
from core.contracts.planner import Planner
from core.contracts.records import Decision, Generation
from core.contracts.settings import SettingsView
from core.execution.ranking import fittest
from core.kernels import kernel
from core.methods.mcts.settings import MctsSettings
from core.streams import below, uniform

_BATCH = 10

# Each node's child for each action (0, the root, for none), its visits and its summed value;
# then the lowest and highest values seen, and the number of nodes.
Tree = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]


class Mcts(Planner):
    def configure(self, settings: SettingsView) -> None:
        self.settings = settings.section(MctsSettings)

    def begin(self, generation: int) -> None:
        room = 16 * _BATCH
        self._tree: Tree = (
            np.zeros((room, self.model.action_count), np.int64),
            np.zeros(room),
            np.zeros(room),
            np.array([np.inf, -np.inf, 1]),
        )
        self._best_paths: dict[int, tuple[float, np.ndarray]] = {}  # by first action

    def think(self, generation: int) -> Generation:
        *nodes, figures = self._tree
        if figures[2] + _BATCH > len(nodes[0]):
            children, visits, totals = (np.concatenate([old, np.zeros_like(old)]) for old in nodes)
            self._tree = children, visits, totals, figures
        fitness, rollouts = self.model.new_batch(_BATCH)
        plans = np.empty_like(rollouts.actions)
        for row in range(_BATCH):
            descend(self._tree, self.settings.exploration, plans, row, self.stream)
            if self.model.run_plans(plans, row, row + 1, fitness, rollouts) == row:
                break
            value, first = fitness.item(row), plans.item(row, 0)
            back_up(self._tree, plans, row, rollouts.lengths.item(row), value)
            if first not in self._best_paths or value > self._best_paths[first][0]:
                self._best_paths[first] = value, rollouts.path(row)
        species, best = np.zeros(_BATCH, np.int32), fittest(fitness, self.stream)
        return Generation(generation, PLANS.name, fitness, species, best, rollouts=rollouts)

    def decide(self) -> Decision:
        children, visits = self._tree[0][0], self._tree[1]
        action = fittest(visits[children] * (children > 0), self.stream)
        return Decision(action, path=self._best_paths[action][1])


@kernel(_nrt=False)
def descend(
    tree: Tree, exploration: float, plans: np.ndarray, row: int, stream: np.ndarray
) -> None:
    """Write a plan: by UCB1 down the tree, then an untried action, then random ones."""
    children, visits, totals, figures = tree
    low, span = figures[0], figures[1] - figures[0]
    node = 0
    for step in range(plans.shape[1]):
        if step > 0 and node == 0:
            plans[row, step] = below(stream, children.shape[1])
            continue
        highest, log_visits = -np.inf, math.log(visits[node] + 1)
        for action in range(children.shape[1]):
            child = children[node, action]
            if child == 0:
                bound = 1e6 + uniform(stream)
            else:
                value = (totals[child] / visits[child] - low) / span if span > 0 else 0.0
                bound = value + exploration * math.sqrt(log_visits / visits[child])
                bound += 1e-9 * uniform(stream)  # ties go by lot
            if bound > highest:
                highest, plans[row, step] = bound, action
        node = children[node, plans[row, step]]


@kernel(_nrt=False)
def back_up(tree: Tree, plans: np.ndarray, row: int, length: int, value: float) -> None:
    """Credit the nodes along the part of a plan that was played, and add the first new one."""
    children, visits, totals, figures = tree
    figures[0], figures[1] = min(figures[0], value), max(figures[1], value)
    node = 0
    visits[0] += 1
    for step in range(length):
        if children[node, plans[row, step]] == 0:
            children[node, plans[row, step]] = figures[2]
            figures[2] += 1
        node = children[node, plans[row, step]]
        visits[node] += 1
        totals[node] += value
        if visits[node] == 1:
            break

"""Open-loop tree search (the rhNEAT paper, section 1.1.1). Ten rollouts are one generation."""

import numpy as np

from core.contracts.method import PLANS
from core.contracts.planner import Planner
from core.contracts.records import Decision, Generation
from core.contracts.settings import SettingsView
from core.execution.ranking import fittest
from core.methods.mcts.settings import MctsSettings
from core.methods.mcts.tree import SIZE, back_up, descend, doubled, new_tree

_BATCH = 10


class Mcts(Planner):
    def configure(self, settings: SettingsView) -> None:
        self.settings = settings.section(MctsSettings)

    def begin(self, generation: int) -> None:
        self._tree = new_tree(16 * _BATCH, self.model.action_count)
        self._best_paths: dict[int, tuple[float, np.ndarray]] = {}  # by first action

    def think(self, generation: int) -> Generation:
        if self._tree.summary[SIZE] + _BATCH > len(self._tree.visits):
            self._tree = doubled(self._tree)
        tree, exploration = tuple(self._tree), self.settings.exploration
        fitness, rollouts = self.model.new_batch(_BATCH)
        plans = np.empty_like(rollouts.actions)
        for row in range(_BATCH):
            descend(tree, exploration, plans, row, self.stream)
            if self.model.run_plans(plans, row, row + 1, fitness, rollouts) == row:
                break
            value, first = fitness.item(row), plans.item(row, 0)
            back_up(tree, plans, row, rollouts.lengths.item(row), value)
            if first not in self._best_paths or value > self._best_paths[first][0]:
                self._best_paths[first] = value, rollouts.path(row)
        species, best = np.zeros(_BATCH, np.int32), fittest(fitness, self.stream)
        return Generation(generation, PLANS.name, fitness, species, best, rollouts=rollouts)

    def decide(self) -> Decision:
        children, visits = self._tree.children[0], self._tree.visits
        action = fittest(visits[children] * (children > 0), self.stream)
        return Decision(action, path=self._best_paths[action][1])
